"""Finds the layout from the deal: four cards in a cross, around a middle with no face-up card in it."""

import cmath
import math
import statistics
from collections.abc import Sequence
from itertools import combinations

from calibration.layout import Layout
from engine.cards import KING
from engine.piles import Pile
from vision.lying import LyingCard, Point, bearing

WHOLE_LEGIBLE, CORNER_LEGIBLE = 0.6, 0.92
MOST_CARDS = 40
CROWD = 12  # among more cards than this, some four will make a cross by chance
# In card lengths.
NEAREST_SLOT, FARTHEST_SLOT = 0.72, 2.4
LOPSIDED = 0.5
EMPTY_MIDDLE = 0.6
SKEWED = math.radians(24)
UNEQUAL_ARMS = 1.5


def is_solid(card: LyingCard) -> bool:
    """Patterns in cloth can pass for one index, but not for two opposite ones."""
    return card.confidence > (WHOLE_LEGIBLE if card.whole else CORNER_LEGIBLE)


def find_layout(cards: Sequence[LyingCard], size: tuple[int, int], known: Layout | None = None) -> Layout | None:
    """The tightest cross among the cards. Its places keep the names that they have in `known`."""
    cards = sorted(filter(is_solid, cards), key=lambda card: -card.confidence)
    cards = cards[:MOST_CARDS]
    if len(cards) < 4:
        return None
    length = statistics.median(card.length for card in [card for card in cards if card.whole] or cards)
    arms = [arm for arm in combinations(cards, 2) if _spans_middle(arm, cards, length)]
    crosses = [(one, other) for one, other in combinations(arms, 2) if _crosses(one, other, length)]
    if not crosses:
        return None
    one, other = min(crosses, key=lambda cross: sum(abs(_span(arm)) for arm in cross))
    if all(card.card.rank == KING for card in (*one, *other)) and known:
        return None
    layout = Layout.from_slots(size, _clockwise([card.centre for card in (*one, *other)], known), length)
    is_crowded = sum(layout.reach(card.centre) < FARTHEST_SLOT for card in cards) > CROWD
    return None if is_crowded and not known else layout


Arm = tuple[LyingCard, LyingCard]


def _span(arm: Arm) -> complex:
    return complex(*arm[1].centre) - complex(*arm[0].centre)


def _middle(arm: Arm) -> complex:
    return complex(*arm[0].centre) + _span(arm) / 2


def _spans_middle(arm: Arm, cards: Sequence[LyingCard], length: float) -> bool:
    middle = _middle(arm)
    return NEAREST_SLOT < abs(_span(arm)) / 2 / length < FARTHEST_SLOT and all(
        abs(complex(*card.centre) - middle) > EMPTY_MIDDLE * length for card in cards
    )


def _crosses(one: Arm, other: Arm, length: float) -> bool:
    ratio = _span(one) / _span(other)
    return (
        abs(_middle(one) - _middle(other)) < LOPSIDED * length
        and 1 / UNEQUAL_ARMS < abs(ratio) < UNEQUAL_ARMS
        and abs(abs(cmath.phase(ratio)) - math.pi / 2) < SKEWED
    )


def _clockwise(slots: list[Point], known: Layout | None) -> list[Point]:
    centre = (statistics.mean(x for x, _ in slots), statistics.mean(y for _, y in slots))
    north = bearing(known.centre, known.anchors[Pile.N]) if known else 0.0
    first = min(slots, key=lambda slot: abs(math.remainder(bearing(centre, slot) - north, 360)))
    return sorted(slots, key=lambda slot: (bearing(centre, slot) - bearing(centre, first)) % 360)
