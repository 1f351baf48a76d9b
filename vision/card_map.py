"""Every index that shows on the table, kept up to date by reading only what changed."""

import math
import statistics
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from vision.lying import LyingCard, Point
from vision.reader import Index
from vision.reader.bodies import Body, gather

SURE, UNMISTAKABLE = 0.9, 0.98
WORTH_A_LOOK, UNPROMPTED, LONE_CORNER = 0.5, 0.8, 0.85
SAME_SPOT, SAME_CARD = 0.25, 4.5  # index lengths
OVERLAPPING = 1.0  # card lengths between centres
MISSES_TO_FORGET = 2
MOST_LOOKS = 9

Region = Callable[[float, float], bool]


@dataclass(frozen=True, slots=True)
class Mark:
    index: Index
    looks: int = 1
    misses: int = 0


class CardMap:
    """`index_length` is the size of this deck's indices, while a whole card lies on the table."""

    def __init__(self) -> None:
        self._marks: list[Mark] = []
        self._bodies: list[tuple[Body, LyingCard]] = []
        self.cards: tuple[LyingCard, ...] = ()
        self.index_length: float | None = None

    def update(self, found: Sequence[Index], looked_at: Region, changed: Region, prompted: bool) -> list[Point]:
        """Take in a reading of one region, and return the spots that deserve another look.

        `prompted` says that a hand or a change called for the reading, and not just the passing of time.
        """
        unclaimed = [index for index in found if looked_at(index.x, index.y)]
        kept = [mark for mark in self._marks if not looked_at(mark.index.x, mark.index.y)]
        looked = [mark for mark in self._marks if looked_at(mark.index.x, mark.index.y)]
        revised = []
        for mark in looked:
            again = min(unclaimed, key=lambda index: _apart(index, mark.index), default=None)
            if again is not None and _apart(again, mark.index) < SAME_SPOT:
                unclaimed.remove(again)
            else:
                again = None
            revised.append(_revised(mark, again, changed(mark.index.x, mark.index.y), prompted))
        # A faint index where nothing was laid is the tablecloth's pattern.
        new = [Mark(index) for index in unclaimed if index.confidence > UNPROMPTED or changed(index.x, index.y)]
        fresh = [*filter(None, revised), *new]
        self._marks = kept + fresh
        if looked or new:
            self._gather([mark.index for mark in looked + new])
        doubtful = [mark.index for mark in fresh if mark.misses or mark.looks < 2]
        return [(index.x, index.y) for index in doubtful if index.confidence > WORTH_A_LOOK]

    def _gather(self, touched: Sequence[Index]) -> None:
        """Sorts indices into cards afresh, but only near those that were touched."""
        looks = {mark.index: mark.looks for mark in self._marks}
        self._bodies = [
            (body, card)
            for body, card in self._bodies
            if all(math.dist(card.centre, (index.x, index.y)) > SAME_CARD * body.centre.length for index in touched)
            and all(index in looks for index in body.corners.indices)
        ]
        spoken_for = {index for body, _ in self._bodies for index in body.corners.indices}
        bodies = gather([index for index in looks if index not in spoken_for])
        self._bodies += [(body, _lying(body, looks)) for body in bodies]
        self.cards = _supported([card for _, card in self._bodies])
        lengths = [body.centre.length for body, card in self._bodies if card.whole and card.confidence > SURE]
        self.index_length = statistics.median(lengths) if lengths else None


def _apart(one: Index, other: Index) -> float:
    return math.hypot(one.x - other.x, one.y - other.y) / other.length


def _revised(mark: Mark, again: Index | None, changed: bool, prompted: bool) -> Mark | None:
    """Where nothing was laid or lifted the card is still the same one, whatever glare now makes of it."""
    old = mark.index
    if again is None:
        return None if changed or mark.misses + 1 >= MISSES_TO_FORGET else replace(mark, misses=mark.misses + 1)
    if again.card == old.card:
        confidence = (old.confidence * mark.looks + again.confidence) / (mark.looks + 1)
        return Mark(replace(again, confidence=confidence), min(mark.looks + 1, MOST_LOOKS))
    if changed or (prompted and again.confidence > SURE):
        return Mark(again)
    if old.confidence > SURE and mark.looks >= 2:
        return replace(mark, misses=0)
    winner, loser = sorted((old, again), key=lambda index: -index.confidence)
    return Mark(replace(winner, confidence=winner.confidence * (1 - loser.confidence / 2)))


def _lying(body: Body, looks: dict[Index, int]) -> LyingCard:
    corners, outline = body.corners, body.outline()
    return LyingCard(
        card=corners.card,
        confidence=corners.confidence,
        looks=max(looks[index] for index in corners.indices),
        centre=(body.centre.x, body.centre.y),
        length=math.dist(outline[1], outline[2]),
        whole=corners.diagonal is not None,
        corners=tuple((index.x, index.y) for index in corners.indices),
    )


def _supported(cards: Sequence[LyingCard]) -> tuple[LyingCard, ...]:
    """A card that shows one corner lies under another. By itself it may be a pattern, and is doubted."""
    solid = [card for card in cards if len(card.corners) > 1 or card.confidence > UNMISTAKABLE]
    supported = []
    for card in cards:
        if any(math.dist(card.centre, other.centre) < OVERLAPPING * other.length for other in solid):
            supported.append(card)
        elif card.confidence > SURE:
            supported.append(replace(card, confidence=LONE_CORNER))
    return tuple(supported)
