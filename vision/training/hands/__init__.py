"""Trains the hand finder: `python -m vision.training.hands WORK`."""
