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
        new = [card for card in cards if card.card not in lying]
        pairs = [pair for pair in combinations(new, 2) if _are_neighbours(*pair)]
        # Two cards that lie askew in a pile look like a fan too, so it takes three.
        odd = [set(pair) for pair in pairs if not _make_a_run(*pair) and min(one.confidence for one in pair) > SURE]
        held = {card for one, other in combinations(odd, 2) if one & other for card in one | other}
        held |= {card for card in new if not card.whole and self._was_here(card)}
        while more := {card for pair in pairs if not held.isdisjoint(pair) for card in pair} - held:
            held |= more
        self._seen_at |= {card.card: card.centre for card in held}
        return [card for card in cards if card in held]

    def _was_here(self, card: LyingCard) -> bool:
        spot = self._seen_at.get(card.card)
        return spot is not None and math.dist(spot, card.centre) < SWAY_CARD_LENGTHS * card.length


def _make_a_run(one: LyingCard, other: LyingCard) -> bool:
    return abs(one.card.rank - other.card.rank) == 1 and one.card.is_red != other.card.is_red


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
