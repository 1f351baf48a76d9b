"""Cheap watching of a small frame: what moves, whose arm it is, and what has come to rest."""
