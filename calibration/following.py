"""Keeps the layout on the cards when the stand or the camera is knocked, and finds it again at each deal."""

import math
from collections.abc import Mapping, Sequence

import cv2
import numpy as np

from calibration.deal import find_cross, is_solid
from calibration.layout import Layout
from calibration.sorting import sort_cards
from engine.cards import KING
from engine.piles import SLOTS, Pile
from vision.lying import LyingCard

FEWEST_PILES = 3  # that must move together to count as a knock
KNOCK_TOLERANCE_CARD_LENGTHS = 0.12  # how far a card may be from where the knock would put it
LEAST_KNOCK_CARD_LENGTHS = 0.05
SIZE_TOLERANCE = 0.15  # a few moved piles can pass for a zoom, but then the cards have kept their size
KNOCK_SECONDS = 8.0  # where a card lay is remembered this long, since the piles are read again one by one
NEW_LAYOUT_CARD_LENGTHS = 0.25  # a deal that is further than this from the known places replaces them
DEALING_SECONDS = 2.5  # the longest that a dealer takes over one card


class Follower:
    """`waits_until` is when a doubtful cross will be believed, if no more cards are laid."""

    def __init__(self, layout: Layout | None) -> None:
        self.layout, self.waits_until = layout, math.inf
        self._landmarks: list[list[LyingCard]] = []
        self._expecting_deal = True
        self._as_found: Layout | None = None  # before any place was moved by hand

    def forget(self) -> None:
        """Find the places afresh among the cards, as if none had been known."""
        self.layout, self._landmarks, self._expecting_deal = None, [], True

    def place_by_hand(self, layout: Layout) -> None:
        self._as_found = self._as_found or self.layout
        self.layout, self._expecting_deal = layout, False

    def undo_placing(self) -> None:
        """Go back to the places as they were found. If none was moved by hand, search the cards for them."""
        self.layout, self._as_found, self._expecting_deal = self._as_found or self.layout, None, True

    def follow(
        self,
        cards: Sequence[LyingCard],
        size: tuple[int, int],
        in_piles: Mapping[Pile, list[LyingCard]] | None = None,
        t: float = math.inf,
    ) -> bool:
        """Call when no card is listed where it used to lie. True if the cards make a new deal.

        `in_piles` saves sorting the cards again, if that is known.
        """
        cards, before = list(filter(is_solid, cards)), self.layout
        if self.layout and self.layout.size != size:
            self.layout = None
        if self.layout and not self._expecting_deal:
            self.layout = _knocked(self.layout, self._landmarks, cards)
        if self.layout is None:
            piles: Mapping[Pile, list[LyingCard]] = {}
        elif in_piles and self.layout is before and sum(map(bool, in_piles.values())) >= FEWEST_PILES:
            piles = in_piles
        else:
            piles = sort_cards(cards, self.layout).piles
        occupied = [pile for pile in piles.values() if pile]
        if len(occupied) < 2:
            self._expecting_deal = True
        found, self.waits_until = find_cross(cards, size, self.layout) if self._expecting_deal else None, math.inf
        if found and (
            self.layout is None
            or (found.layout.offset_from(self.layout) > NEW_LAYOUT_CARD_LENGTHS and not self._fits(cards))
        ):
            laid_at = max((card.since for card in cards if card.whole and card.looks > 1), default=0.0)
            if found.is_plain or t >= laid_at + DEALING_SECONDS:
                self.layout, self._as_found = found.layout, None
            else:
                found, self.waits_until = None, laid_at + DEALING_SECONDS
        if found and self.layout:
            self._expecting_deal = False
            occupied = [pile for pile in sort_cards(cards, self.layout).piles.values() if pile]
        elif len(occupied) > len(SLOTS) and self._fits(cards):
            self._expecting_deal = False
        earlier = {old.card: old for pile in self._landmarks for old in pile} if self.layout is before else {}
        self._landmarks = [
            [earlier.get(card.card, card) if t - card.since < KNOCK_SECONDS else card for card in pile]
            for pile in occupied
        ]
        return found is not None

    def _fits(self, cards: Sequence[LyingCard]) -> bool:
        """Whether a game in progress lies on the places that we know, as after a restart."""
        assert self.layout
        table = sort_cards(cards, self.layout)
        in_piles = sum(card.card.rank != KING for pile in table.piles.values() for card in pile)
        return in_piles > len(SLOTS) and sum(map(len, table.loose)) < in_piles / 2


def _knocked(layout: Layout, landmarks: list[list[LyingCard]], cards: Sequence[LyingCard]) -> Layout:
    """A knock moves most piles as one. A play or a pile move shifts one at most."""
    now = {card.card: card.centre for card in cards}
    then = {old.card: (number, old.centre) for number, pile in enumerate(landmarks) for old in pile}
    pairs = [(*then[card], now[card]) for card in then if card in now]  # each once, though two piles list a moved card
    if len(pairs) < FEWEST_PILES:
        return layout
    numbers, before, after = (np.array(column, np.float32) for column in zip(*pairs, strict=True))
    if np.median(np.linalg.norm(after - before, axis=1)) < LEAST_KNOCK_CARD_LENGTHS * layout.card_length:
        return layout
    matrix, agreeing = cv2.estimateAffinePartial2D(
        before, after, ransacReprojThreshold=KNOCK_TOLERANCE_CARD_LENGTHS * layout.card_length
    )
    if matrix is None or len(set(numbers[agreeing[:, 0] == 1])) < max(FEWEST_PILES, len(set(numbers)) / 2):
        return layout
    moved = layout.transformed(matrix)
    measured = np.median([card.length for card in cards if card.whole] or moved.card_length)
    return moved if abs(math.log(moved.card_length / measured)) < SIZE_TOLERANCE else layout
