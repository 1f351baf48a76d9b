"""Where the nine places lie, in the pixels of the frame."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from engine.piles import PILES, SLOTS, Pile
from vision.lying import Point

STOCK = "stock"
PLACE_HALF_LENGTH_CARD_LENGTHS = 0.55  # a place's outline is a little larger than a card
PLACE_HALF_WIDTH_CARD_LENGTHS = 0.42
USUAL_FAN_CARD_LENGTHS = 0.9  # from a pile's first card to its last
OUT_OF_LINE_CARD_LENGTHS = 0.7
STALL_SHARE = 0.95  # of the way to the corner that its two slots make


@dataclass(frozen=True, slots=True)
class Layout:
    """An anchor is the centre of a pile's first card. `size` is the frame's width and height."""

    size: tuple[int, int]
    centre: Point
    anchors: Mapping[Pile, Point]
    card_length: float

    @classmethod
    def from_slots(cls, size: tuple[int, int], slots: list[Point], card_length: float) -> "Layout":
        """From the four dealt cards, north first and then clockwise."""
        points = np.array(slots)
        centre = points.mean(axis=0)
        stalls = centre + STALL_SHARE * (points + np.roll(points, -1, axis=0) - 2 * centre)
        anchors = np.stack([points, stalls], axis=1).reshape(-1, 2)
        return cls(size, _point(centre), dict(zip(PILES, map(_point, anchors), strict=True)), card_length)

    def along(self, pile: Pile, lengths: float, aside: float = 0.0) -> Point:
        """So many card lengths outward from a pile's anchor, and to its side."""
        anchor = complex(*self.anchors[pile])
        outward = anchor - complex(*self.centre) or 1
        point = anchor + outward / abs(outward) * self.card_length * complex(lengths, aside)
        return point.real, point.imag

    def reach(self, point: Point) -> float:
        """Card lengths from the stock."""
        return math.dist(point, self.centre) / self.card_length

    def outline(self, pile: Pile, fan: float = USUAL_FAN_CARD_LENGTHS, inset: float = 0.0) -> list[Point]:
        near, far, side = (
            inset - PLACE_HALF_LENGTH_CARD_LENGTHS,
            fan + PLACE_HALF_LENGTH_CARD_LENGTHS - inset,
            PLACE_HALF_WIDTH_CARD_LENGTHS - inset,
        )
        return [self.along(pile, *corner) for corner in ((near, -side), (far, -side), (far, side), (near, side))]

    def outlines(self) -> dict[str, list[Point]]:
        shift = np.subtract(self.centre, self.anchors[Pile.N])
        stock = [_point(corner + shift) for corner in np.array(self.outline(Pile.N, fan=0))]
        return {**{pile.value: self.outline(pile) for pile in PILES}, STOCK: stock}

    def is_out_of_line(self, pile: Pile) -> bool:
        """Whether this place is not opposite the one across the stock, and is the more likely of the two to be off."""
        at = PILES.index(pile)
        own, opposite, beside = (
            complex(*self.anchors[PILES[(at + step) % 8]]) - complex(*self.centre) for step in (0, 4, 2)
        )
        expected = beside * -1j
        return abs(own + opposite) > OUT_OF_LINE_CARD_LENGTHS * self.card_length and abs(own - expected) > abs(
            opposite + expected
        )

    def with_place(self, name: str, point: Point) -> "Layout":
        if name == STOCK:
            return replace(self, centre=point)
        return replace(self, anchors={**self.anchors, Pile(name): point})

    def transformed(self, matrix: np.ndarray) -> "Layout":
        def moved(point: Point) -> Point:
            return _point(matrix @ (*point, 1))

        anchors = {pile: moved(point) for pile, point in self.anchors.items()}
        return Layout(self.size, moved(self.centre), anchors, self.card_length * math.hypot(*matrix[0, :2]))

    def offset_from(self, other: "Layout") -> float:
        """How far the slots are from another layout's, in card lengths."""
        return max(math.dist(self.anchors[slot], other.anchors[slot]) for slot in SLOTS) / self.card_length


def _point(pair: np.ndarray) -> Point:
    return float(pair[0]), float(pair[1])
