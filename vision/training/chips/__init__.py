"""Trains the chip counter's two networks on painted scenes: `python -m vision.training.chips WORK`."""
