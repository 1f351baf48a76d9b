"""Finds the layout from the deal: four cards in a cross, around a middle with no face-up card in it."""

import cmath
import math
import statistics
from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

from calibration.layout import Layout
from engine.cards import KING
from engine.piles import Pile
from vision.held_fans import HeldFans
from vision.lying import LyingCard, Point, bearing

LEAST_WHOLE_CARD_CONFIDENCE = 0.6
LEAST_LONE_CORNER_CONFIDENCE = 0.92
MOST_CARDS_CONSIDERED = 40
CROWD_CARDS = 12  # among more cards than this, some four will make a cross by chance
NEAREST_SLOT_CARD_LENGTHS = 0.72  # from the middle of the cross
FARTHEST_SLOT_CARD_LENGTHS = 2.4
FARTHEST_LONE_SLOT_CARD_LENGTHS = 3.3  # players' hands lie as far out, so only a card that lies alone counts there
ALONE_CARD_LENGTHS = 1.1
MOST_OFF_CENTRE_CARD_LENGTHS = 0.5  # between the middles of the cross's two bars
EMPTY_MIDDLE_CARD_LENGTHS = 0.6  # no face-up card lies this near the stock
MOST_SKEW_RADIANS = math.radians(24)  # away from a right angle
MOST_BAR_RATIO = 1.5  # the longer bar over the shorter
PLAIN_CROOKEDNESS = 0.55  # as a share of those three limits
ONE_DEAL_SECONDS = 15.0


class Cross(NamedTuple):
    """A plain one is even, and was laid in one go. Spare cards and half a deal can make a cross that is neither."""

    layout: Layout
    is_plain: bool


def is_solid(card: LyingCard) -> bool:
    """Patterns in cloth can pass for one index, but not for two opposite ones."""
    return card.confidence > (LEAST_WHOLE_CARD_CONFIDENCE if card.whole else LEAST_LONE_CORNER_CONFIDENCE)


def find_layout(cards: Sequence[LyingCard], size: tuple[int, int], known: Layout | None = None) -> Layout | None:
    """The tightest and most even cross among the cards. Its places keep the names that they have in `known`."""
    cross = find_cross(cards, size, known)
    return cross.layout if cross else None


def find_cross(cards: Sequence[LyingCard], size: tuple[int, int], known: Layout | None) -> Cross | None:
    cards = sorted(filter(is_solid, cards), key=lambda card: -card.confidence)[:MOST_CARDS_CONSIDERED]
    held = HeldFans().among(cards, ())
    cards = [card for card in cards if card not in held]
    if len(cards) < 4:
        return None
    length = statistics.median(card.length for card in [card for card in cards if card.whole] or cards)
    bars = [bar for bar in combinations(cards, 2) if _spans_middle(bar, cards, length)]
    crosses = [(one, other) for one, other in combinations(bars, 2) if _crookedness(one, other, length) < 1]
    if not crosses:
        return None
    one, other = min(crosses, key=lambda cross: _sprawl(cross[0], cross[1], length))
    if all(card.card.rank == KING for card in (*one, *other)) and known:
        return None
    layout = Layout.from_slots(size, _clockwise([card.centre for card in (*one, *other)], known), length)
    is_crowded = sum(layout.reach(card.centre) < FARTHEST_SLOT_CARD_LENGTHS for card in cards) > CROWD_CARDS
    times = [card.since for card in (*one, *other)]
    is_plain = _crookedness(one, other, length) < PLAIN_CROOKEDNESS and max(times) - min(times) < ONE_DEAL_SECONDS
    return None if is_crowded and not known else Cross(layout, is_plain)


Bar = tuple[LyingCard, LyingCard]  # two cards on opposite sides of the stock


def _span(bar: Bar) -> complex:
    return complex(*bar[1].centre) - complex(*bar[0].centre)


def _middle(bar: Bar) -> complex:
    return complex(*bar[0].centre) + _span(bar) / 2


def _spans_middle(bar: Bar, cards: Sequence[LyingCard], length: float) -> bool:
    middle, reach = _middle(bar), abs(_span(bar)) / 2 / length
    if not NEAREST_SLOT_CARD_LENGTHS < reach < FARTHEST_LONE_SLOT_CARD_LENGTHS:
        return False
    if reach >= FARTHEST_SLOT_CARD_LENGTHS and not all(_lies_alone(card, cards) for card in bar):
        return False
    return all(abs(complex(*card.centre) - middle) > EMPTY_MIDDLE_CARD_LENGTHS * length for card in cards)


def _lies_alone(card: LyingCard, cards: Sequence[LyingCard]) -> bool:
    gaps = (math.dist(card.centre, other.centre) for other in cards if other is not card)
    return card.whole and min(gaps) > ALONE_CARD_LENGTHS * card.length


def _sprawl(one: Bar, other: Bar, length: float) -> float:
    return (abs(_span(one)) + abs(_span(other))) * (1 + _crookedness(one, other, length) / 2)


def _crookedness(one: Bar, other: Bar, length: float) -> float:
    """0 for a perfect cross, and 1 or more for none at all."""
    ratio = _span(one) / _span(other)
    return max(
        abs(_middle(one) - _middle(other)) / (MOST_OFF_CENTRE_CARD_LENGTHS * length),
        abs(math.log(abs(ratio), MOST_BAR_RATIO)),
        abs(abs(cmath.phase(ratio)) - math.pi / 2) / MOST_SKEW_RADIANS,
    )


def _clockwise(slots: list[Point], known: Layout | None) -> list[Point]:
    centre = (statistics.mean(x for x, _ in slots), statistics.mean(y for _, y in slots))
    north = bearing(known.centre, known.anchors[Pile.N]) if known else 0.0
    first = min(slots, key=lambda slot: abs(math.remainder(bearing(centre, slot) - north, 360)))
    return sorted(slots, key=lambda slot: (bearing(centre, slot) - bearing(centre, first)) % 360)
