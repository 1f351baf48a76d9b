"""The cards as last read, sorted into the places of the layout."""

from collections.abc import Sequence

import cv2
import numpy as np

from calibration.deal import is_solid
from calibration.layout import Layout
from calibration.sorting import sort_cards
from engine.piles import PILES, Pile
from vision.lying import LyingCard, bearing
from vision.motion.arms import Places
from vision.observations import SeenCard, Spread

# In card lengths.
ROOM_TO_GROW = 0.3
ON_STOCK = 0.7
INSET = 0.12
BARELY_COVERED = 0.02  # squared


class View:
    """`factor` is frame pixels to a thumbnail pixel. Masks and `places` are in thumbnail pixels."""

    def __init__(self, layout: Layout, cards: Sequence[LyingCard], factor: float, shape: tuple[int, ...]) -> None:
        self.layout, self.cards, self._factor = layout, cards, factor
        table = sort_cards(cards, layout)
        self._piles = table.piles
        self.seen = {pile: self._as_seen(lying) for pile, lying in table.piles.items()}
        self.has_cards = any(card.whole for card in cards)
        self.spreads = tuple(
            Spread(
                round(bearing(layout.centre, np.mean([card.centre for card in group], axis=0))), self._as_seen(group)
            )
            for group in table.loose
        )
        self._labels = np.zeros(shape, np.uint8)
        axes = {}
        for label, pile in enumerate(PILES, start=1):
            first = layout.reach(layout.anchors[pile])
            fan = max([0.0, *(layout.reach(card.centre) - first for card in table.piles[pile])])
            outline = np.array(layout.outline(pile, fan + ROOM_TO_GROW, INSET)) / factor
            cv2.fillConvexPoly(self._labels, outline.round().astype(np.int32), label)
            axes[pile] = self._small(layout.along(pile, 0)), self._small(layout.along(pile, fan + ROOM_TO_GROW))
        self.places = Places(self._small(layout.centre), layout.card_length / factor, axes)

    def area(self, pile: Pile) -> np.ndarray:
        inside = (self._labels == PILES.index(pile) + 1).view(np.uint8)
        side = 2 * round(2 * INSET * self.places.card_length) + 1
        return cv2.dilate(inside, np.ones((side, side), np.uint8))

    def lacks_top(self, pile: Pile) -> bool:
        """A top card shows opposite corners. If none of the pile's cards does, something unread lies on them."""
        return any(map(is_solid, self._piles[pile])) and not self.shows_top(pile)

    def under(self, mask: np.ndarray, least: float = BARELY_COVERED) -> set[Pile]:
        """The piles that the mask overlaps by more than so many square card lengths."""
        if not mask.any():
            return set()
        counts = np.bincount(self._labels[mask.view(bool)], minlength=len(PILES) + 1)[1:]
        return {pile for pile, count in zip(PILES, counts, strict=True) if count > least * self.places.card_length**2}

    def is_at_stock(self, changed: np.ndarray) -> bool:
        """Whether a change lies on the stock and nowhere else."""
        points = cv2.findNonZero(changed)[:, 0]
        near = np.linalg.norm(points - self.places.centre, axis=1) < ON_STOCK * self.places.card_length
        return bool(near.mean() > 0.8 and len(points) > BARELY_COVERED * self.places.card_length**2)

    def shows_top(self, pile: Pile) -> bool:
        return any(card.whole for card in self._piles[pile])

    def _small(self, point: tuple[float, float]) -> tuple[float, float]:
        return point[0] / self._factor, point[1] / self._factor

    def _as_seen(self, cards: Sequence[LyingCard]) -> tuple[SeenCard, ...]:
        surest = {card.card: card for card in sorted(cards, key=lambda card: card.confidence)}
        return tuple(
            SeenCard(
                str(card.card),
                round(card.confidence, 3),
                card.looks,
                round(self.layout.reach(card.centre), 2),
                card.whole,
            )
            for card in cards
            if surest[card.card] is card
        )
