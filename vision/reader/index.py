"""One corner index, as read."""

from dataclasses import dataclass

import numpy as np

from engine.cards import Card, Suit
from vision.reader.networks.outputs import SUITS
from vision.reader.pose import IndexPose


def _greatest(values: tuple[float, ...] | np.ndarray) -> int:
    """For so few values, NumPy's `argmax` spends longer making an array than this does searching."""
    return values.index(max(values)) if isinstance(values, tuple) else int(values.argmax())


def likeliest(ranks: tuple[float, ...] | np.ndarray, suits: tuple[float, ...] | np.ndarray) -> Card:
    return Card(_greatest(ranks) + 1, Suit(SUITS[_greatest(suits)]))


@dataclass(frozen=True, slots=True)
class Index(IndexPose):
    ranks: tuple[float, ...]  # 13 probabilities, ace first
    suits: tuple[float, ...]  # clubs, diamonds, hearts, spades
    confidence: float  # the probability that this is an index, and of `card`
    left_corner: float = 1.0  # the probability that the card's body lies to the right, as one reads the index

    @property
    def card(self) -> Card:
        return likeliest(self.ranks, self.suits)
