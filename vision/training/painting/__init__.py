"""Painted cards and scenes that the networks are trained on."""
