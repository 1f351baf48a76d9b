"""Sorts the cards on the table into the eight piles, and the rest into loose groups."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from calibration.layout import Layout
from engine.cards import KING
from engine.piles import PILES, Pile
from vision.lying import LyingCard, bearing, distance_to_segment

IN_PILE_CARD_LENGTHS = 0.6  # a card belongs to a pile if it lies this near the pile's line, or one of its cards
LINE_START_CARD_LENGTHS = -0.15  # a pile's line runs outward from the stock, and is measured from the pile's anchor
LINE_END_CARD_LENGTHS = 0.3
KING_LINE_END_CARD_LENGTHS = 0.7  # for a king that opens a stall, whose place is only estimated
FAN_STEP_CARD_LENGTHS = 0.2  # the line runs this far past the pile's outermost card
ON_STOCK_CARD_LENGTHS = 0.5
SAME_GROUP_CARD_LENGTHS, SAME_FAN_CARD_LENGTHS = 1.15, 0.6
NEIGHBOUR_DEGREES = 24.0  # at least, between the middles of two players' hands
WRONG_SIZE_RATIO = 1.7


@dataclass(frozen=True, slots=True)
class SortedCards:
    """Each pile's cards run from the stock outward."""

    piles: dict[Pile, list[LyingCard]]
    loose: list[list[LyingCard]]


def sort_cards(
    cards: Sequence[LyingCard], layout: Layout, known: Mapping[Pile, Sequence[LyingCard]] | None = None
) -> SortedCards:
    """A card joins the pile whose place it lies at, or whose fan it continues. `known` is how the piles lay before."""
    piles: dict[Pile, list[LyingCard]] = {pile: [] for pile in PILES}
    loose: list[LyingCard] = []
    directions = {pile: bearing(layout.centre, anchor) for pile, anchor in layout.anchors.items()}
    for card in sorted(cards, key=lambda card: layout.reach(card.centre)):
        if (
            layout.reach(card.centre) < ON_STOCK_CARD_LENGTHS
            or not 1 / WRONG_SIZE_RATIO < card.length / layout.card_length < WRONG_SIZE_RATIO
        ):
            continue
        direction = bearing(layout.centre, card.centre)
        near = sorted(PILES, key=lambda pile: abs(math.remainder(directions[pile] - direction, 360)))[:2]
        gaps = {pile: _gap(card, layout, pile, [*piles[pile], *(known[pile] if known else ())]) for pile in near}
        nearest = min(gaps, key=gaps.__getitem__)
        (piles[nearest] if gaps[nearest] < IN_PILE_CARD_LENGTHS else loose).append(card)
    return SortedCards(piles, loose_groups(loose, layout))


def _gap(card: LyingCard, layout: Layout, pile: Pile, cards: list[LyingCard]) -> float:
    """A hand laid down beyond a pile does not overlap it, and so stays loose."""
    first = layout.reach(layout.anchors[pile])
    end = (
        KING_LINE_END_CARD_LENGTHS if pile.is_stall and not cards and card.card.rank == KING else LINE_END_CARD_LENGTHS
    )
    end = max([end, *(layout.reach(other.centre) - first + FAN_STEP_CARD_LENGTHS for other in cards)])
    from_axis = distance_to_segment(card.centre, layout.along(pile, LINE_START_CARD_LENGTHS), layout.along(pile, end))
    return min([from_axis, *(math.dist(card.centre, other.centre) for other in cards)]) / layout.card_length


def loose_groups(cards: Sequence[LyingCard], layout: Layout) -> list[list[LyingCard]]:
    """Cards that lie together, as those of one hand do."""
    groups = _chains(cards, SAME_GROUP_CARD_LENGTHS * layout.card_length)
    return [hand for group in groups for hand in _neighbours_apart(group, layout)]


def _neighbours_apart(group: list[LyingCard], layout: Layout) -> list[list[LyingCard]]:
    """Two tight fans that touch, each on its own side of the table, are two players' hands."""
    fans = _chains(group, SAME_FAN_CARD_LENGTHS * layout.card_length)
    if min(map(len, fans)) < 2:
        return [group]
    sides = [bearing(layout.centre, tuple(np.mean([card.centre for card in fan], axis=0))) for fan in fans]
    are_apart = all(abs(math.remainder(one - other, 360)) > NEIGHBOUR_DEGREES for one, other in combinations(sides, 2))
    return fans if are_apart else [group]


def _chains(cards: Sequence[LyingCard], gap: float) -> list[list[LyingCard]]:
    groups: list[list[LyingCard]] = []
    for card in cards:
        near = [group for group in groups if any(math.dist(card.centre, other.centre) < gap for other in group)]
        groups = [group for group in groups if group not in near]
        groups.append([card, *(other for group in near for other in group)])
    return groups
