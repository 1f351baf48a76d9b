"""A face-up card as it lies on the table, in the pixels of the frame."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from engine.cards import Card, Suit
from vision.reader import Index
from vision.reader.grouping.bodies import Body, gather
from vision.reader.networks.outputs import SUITS

Point = tuple[float, float]

LEGIBLE_CONFIDENCE = 0.45
SURE = 0.9
UNMISTAKABLE_CONFIDENCE = 0.98
LONE_CORNER_CONFIDENCE = 0.85  # given to a card that shows one corner, when no other card is near to hide the rest
LEAST_RIVAL_PROBABILITY = 0.01
OVERLAPPING_CARD_LENGTHS = 1.0
SAME_SPOT_CARD_LENGTHS = 0.025
MOST_LOOKS = 2


@dataclass(frozen=True, slots=True)
class LyingCard:
    """`whole` says that opposite corners show, so that the centre and length are measured and not guessed."""

    card: Card
    confidence: float
    looks: int
    centre: Point
    length: float
    whole: bool = True
    indices: tuple[Index, ...] = ()
    since: float = 0.0  # when it was first seen in this spot

    @property
    def corners(self) -> tuple[Point, ...]:
        return tuple((index.x, index.y) for index in self.indices)

    @property
    def rivals(self) -> tuple[tuple[Card, float], ...]:
        """The other cards that its corners might name, each with its probability."""
        if self.confidence > 1 - LEAST_RIVAL_PROBABILITY or not self.indices:
            return ()
        count = len(self.indices)
        ranks = [sum(column) / count for column in zip(*(index.ranks for index in self.indices), strict=True)]
        suits = [sum(column) / count for column in zip(*(index.suits for index in self.indices), strict=True)]
        likely = (
            (Card(rank, Suit(suit)), round(of_rank * of_suit, 3))
            for rank, of_rank in enumerate(ranks, start=1)
            for suit, of_suit in zip(SUITS, suits, strict=True)
            if of_rank * of_suit > LEAST_RIVAL_PROBABILITY
        )
        return tuple(sorted((pair for pair in likely if pair[0] != self.card), key=lambda pair: -pair[1]))[:3]


def cards_among(indices: Iterable[Index], t: float = 0.0) -> list[LyingCard]:
    """The cards that these indices make. One that shows a single corner, and lies under no other, is doubted."""
    cards = [_lying(body, t) for body in gather(indices) if body.corners.confidence > LEGIBLE_CONFIDENCE]
    solid = [card for card in cards if len(card.indices) > 1 or card.confidence > UNMISTAKABLE_CONFIDENCE]
    supported = []
    for card in cards:
        if any(math.dist(card.centre, other.centre) < OVERLAPPING_CARD_LENGTHS * other.length for other in solid):
            supported.append(card)
        elif card.confidence > SURE:
            supported.append(replace(card, confidence=LONE_CORNER_CONFIDENCE))
    return supported


def seen_again(card: LyingCard, earlier: Sequence[LyingCard]) -> LyingCard:
    """The card with its history, if an earlier frame showed it in the very same spot."""
    for old in earlier:
        if old.card == card.card and any(
            math.dist(corner, old_corner) < SAME_SPOT_CARD_LENGTHS * card.length
            for corner in card.corners
            for old_corner in old.corners
        ):
            return replace(card, looks=min(old.looks + 1, MOST_LOOKS), since=old.since)
    return card


def _lying(body: Body, t: float) -> LyingCard:
    corners, outline = body.corners, body.outline()
    centre, length = (body.centre.x, body.centre.y), math.dist(outline[1], outline[2])
    return LyingCard(
        corners.card, float(corners.confidence), 1, centre, length, corners.diagonal is not None, corners.indices, t
    )


def bearing(origin: Point, point: Point) -> float:
    """Degrees clockwise from the top of the picture."""
    return math.degrees(math.atan2(point[0] - origin[0], origin[1] - point[1])) % 360


def distance_to_segment(point: Point, start: Point, end: Point) -> float:
    along, offset = complex(*end) - complex(*start), complex(*point) - complex(*start)
    share = min(1.0, max(0.0, (offset / along).real)) if along else 0.0
    return abs(offset - share * along)
