"""A face-up card as it lies on the table, in the pixels of the frame."""

import math
from dataclasses import dataclass

from engine.cards import Card

Point = tuple[float, float]


@dataclass(frozen=True, slots=True)
class LyingCard:
    """`whole` says that opposite corners show, so that the centre and length are measured and not guessed."""

    card: Card
    confidence: float
    looks: int
    centre: Point
    length: float
    whole: bool = True
    corners: tuple[Point, ...] = ()


def bearing(origin: Point, point: Point) -> float:
    """Degrees clockwise from the top of the picture."""
    return math.degrees(math.atan2(point[0] - origin[0], origin[1] - point[1])) % 360


def distance_to_segment(point: Point, start: Point, end: Point) -> float:
    along, offset = complex(*end) - complex(*start), complex(*point) - complex(*start)
    share = min(1.0, max(0.0, (offset / along).real)) if along else 0.0
    return abs(offset - share * along)
