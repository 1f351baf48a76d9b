"""Tells from the cards whether a picture is mirrored, as a phone's front camera and many webcams mirror it."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import TypeVar

from vision.reader.index import Index
from vision.reader.pose import IndexPose, turn_between

Placed = TypeVar("Placed", bound=IndexPose)

LEAST_DOUBT_PROBABILITY = 0.005
LEFT_CORNER_WEIGHT, RIGHT_CORNER_WEIGHT = 3.0, 2.0  # every deck has left corners, and only some have right ones
LEAST_MIRROR_LEAD = 3.5  # most pictures are not mirrored, so the mirror image must read this much better


def reflected(pose: Placed, width: int) -> Placed:
    """The same place in the mirror image of a picture that is `width` pixels wide."""
    return replace(pose, x=width - 1 - pose.x, angle=turn_between(0, math.pi - pose.angle))


def _legibility(indices: Sequence[Index]) -> float:
    """How surely these indices were read, summed. A mirrored 5 may pass for a 2, but seldom for a sure one."""
    return sum(-math.log(max(1 - index.confidence, LEAST_DOUBT_PROBABILITY)) for index in indices)


def _surplus_of_left_corners(indices: Sequence[Index]) -> float:
    return sum(index.confidence * (2 * index.left_corner - 1) for index in indices)


def is_mirrored(as_taken: Sequence[Index], turned_back: Sequence[Index]) -> bool:
    """Compares the readings of the same places in a picture and in its mirror image."""
    lefts = (_surplus_of_left_corners(as_taken) - _surplus_of_left_corners(turned_back)) / 2
    # One right corner is nothing unusual, so only those after the first speak for a mirror.
    sides = LEFT_CORNER_WEIGHT * max(lefts, 0) + RIGHT_CORNER_WEIGHT * min(lefts + 1, 0)
    return _legibility(turned_back) - _legibility(as_taken) - sides > LEAST_MIRROR_LEAD
