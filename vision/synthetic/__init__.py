"""Painted cards and scenes, for training, tests and the demo."""
