"""Counts the chips, coins or buttons that are spread out in a picture, and finds the pot among them."""

from vision.chips.counter import Chip, ChipCount, ChipCounter
from vision.chips.pot import CountedPicture, heaps, new_heap

__all__ = ["Chip", "ChipCount", "ChipCounter", "CountedPicture", "heaps", "new_heap"]
