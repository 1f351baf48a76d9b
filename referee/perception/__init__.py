"""Frames to observations: joins motion, the card reader and calibration."""

from referee.perception.eyes import Eyes

__all__ = ["Eyes"]
