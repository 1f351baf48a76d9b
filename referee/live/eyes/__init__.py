"""Frames to observations: joins motion, the card reader and calibration."""

from referee.live.eyes.eyes import Eyes

__all__ = ["Eyes"]
