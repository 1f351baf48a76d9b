"""Tells a hand of cards, held or resting beside the piles, from the cards that lie in them.

Cards in a hand turn about one pivot and are in no order. Those in a pile lie about parallel, and make a run.
"""

import math
from collections.abc import Collection, Sequence
from itertools import combinations

from engine.cards import Card
from vision.lying import SURE, LyingCard, Point
from vision.reader import Index

# In index lengths.
NEAREST_NEIGHBOUR, FARTHEST_NEIGHBOUR = 0.3, 2.7  # the farthest has an unread card in between
NEAREST_PIVOT, FARTHEST_PIVOT = 2.0, 13.0
OFF_THE_ARC = 0.7
LEAST_TURN_RADIANS = math.radians(4)
SWAY_CARD_LENGTHS = 0.4


class HeldFans:
    """Remembers where each card was last seen in a fan, since the next crop may show only that one corner of it."""

    def __init__(self) -> None:
        self._seen_at: dict[Card, Point] = {}

    def among(self, cards: Sequence[LyingCard], in_piles: Collection[LyingCard]) -> list[LyingCard]:
        """Those of the cards that are in somebody's fan. `in_piles` is how the piles lay before."""
        lying = {card.card for card in in_piles}
        loose = [card for card in cards if not any(_is_unmoved(card, old) for old in in_piles)]
        neighbours = [pair for pair in combinations(loose, 2) if _are_neighbours(*pair)]
        held = {card for card in loose if card.card not in lying and not card.whole and self._was_here(card)}
        for one, other in neighbours:
            is_sure = min(one.confidence, other.confidence) > SURE
            if is_sure and lying.isdisjoint((one.card, other.card)) and not _make_a_run(one.card, other.card):
                held |= {one, other}
        while more := {card for pair in neighbours if not held.isdisjoint(pair) for card in pair} - held:
            held |= more
        self._seen_at |= {card.card: card.centre for card in held}
        return [card for card in cards if card in held]

    def _was_here(self, card: LyingCard) -> bool:
        spot = self._seen_at.get(card.card)
        return spot is not None and math.dist(spot, card.centre) < SWAY_CARD_LENGTHS * card.length


def _is_unmoved(card: LyingCard, old: LyingCard) -> bool:
    return old.card == card.card and old.whole and math.dist(old.centre, card.centre) < SWAY_CARD_LENGTHS * old.length


def _make_a_run(one: Card, other: Card) -> bool:
    return abs(one.rank - other.rank) == 1 and one.is_red != other.is_red


def _are_neighbours(one: LyingCard, other: LyingCard) -> bool:
    return any(_share_a_pivot(index, beside) for index in one.indices for beside in other.indices)


def _share_a_pivot(index: Index, beside: Index) -> bool:
    right, down = index.offset(beside.x, beside.y)
    turn = math.remainder(beside.angle - index.angle, math.tau)
    return (
        NEAREST_NEIGHBOUR < abs(right) < FARTHEST_NEIGHBOUR
        and abs(turn) > LEAST_TURN_RADIANS
        and NEAREST_PIVOT < right / turn < FARTHEST_PIVOT
        and abs(down - right * turn / 2) < OFF_THE_ARC
    )
