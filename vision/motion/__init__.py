"""Cheap watching of a small frame: what differs from the table at rest, and where arms reach."""
