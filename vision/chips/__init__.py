"""Counts the chips, coins or buttons that are spread out in a picture."""

from vision.chips.counter import Chip, ChipCount, ChipCounter

__all__ = ["Chip", "ChipCount", "ChipCounter"]
