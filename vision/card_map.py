"""Every index that shows on the table, kept up to date by reading only what changed."""

import math
import statistics
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from vision.lying import LyingCard
from vision.reader import Index
from vision.reader.bodies import Body, gather

SURE = 0.9
WORTH_A_LOOK = 0.5
SAME_SPOT = 0.25  # index lengths
MISSES_TO_FORGET = 2

Region = Callable[[float, float], bool]


@dataclass(frozen=True, slots=True)
class Mark:
    index: Index
    looks: int = 1
    misses: int = 0


class CardMap:
    def __init__(self) -> None:
        self._marks: list[Mark] = []
        self.cards: tuple[LyingCard, ...] = ()

    @property
    def index_length(self) -> float | None:
        """The size of this deck's indices, once the table shows enough of them."""
        lengths = [mark.index.length for mark in self._marks if mark.index.confidence > SURE]
        return statistics.median(lengths) if len(lengths) >= 2 else None

    def update(self, found: Sequence[Index], looked_at: Region, changed: Region) -> bool:
        """Take in a reading of one region, and say whether it deserves another look."""
        unclaimed = [index for index in found if looked_at(index.x, index.y)]
        marks, doubtful = [], False
        for mark in self._marks:
            old = mark.index
            if not looked_at(old.x, old.y):
                marks.append(mark)
                continue
            again = min(unclaimed, key=lambda index: _apart(index, old), default=None)
            if again is not None and _apart(again, old) < SAME_SPOT:
                unclaimed.remove(again)
            else:
                again = None
            if revised := _revised(mark, again, changed(old.x, old.y)):
                marks.append(revised)
                doubtful |= revised.misses > 0 or revised.looks < 2
        self._marks = marks + [Mark(index) for index in unclaimed]
        looks = {mark.index: mark.looks for mark in self._marks}
        self.cards = tuple(_lying(body, looks) for body in gather(looks))
        return doubtful or any(index.confidence > WORTH_A_LOOK for index in unclaimed)


def _apart(one: Index, other: Index) -> float:
    return math.hypot(one.x - other.x, one.y - other.y) / other.length


def _revised(mark: Mark, again: Index | None, changed: bool) -> Mark | None:
    """Where nothing was laid or lifted the card is still the same one, whatever glare now makes of it."""
    old = mark.index
    if again is None:
        return None if changed or mark.misses + 1 >= MISSES_TO_FORGET else replace(mark, misses=mark.misses + 1)
    if again.card == old.card:
        confidence = (old.confidence * mark.looks + again.confidence) / (mark.looks + 1)
        return Mark(replace(again, confidence=confidence), min(mark.looks + 1, 9))
    if changed:
        return Mark(again)
    if old.confidence > SURE and mark.looks >= 2:
        return replace(mark, misses=0)
    winner, loser = sorted((old, again), key=lambda index: -index.confidence)
    return Mark(replace(winner, confidence=winner.confidence * (1 - loser.confidence / 2)))


def _lying(body: Body, looks: dict[Index, int]) -> LyingCard:
    sighting, outline = body.sighting, body.outline()
    return LyingCard(
        card=sighting.card,
        confidence=sighting.confidence,
        looks=max(looks[index] for index in sighting.indices),
        centre=(body.centre.x, body.centre.y),
        length=math.dist(outline[1], outline[2]),
        whole=sighting.diagonal is not None,
        corners=tuple((index.x, index.y) for index in sighting.indices),
    )
