"""One corner index, as read."""

from dataclasses import dataclass

import numpy as np

from engine.cards import Card, Suit
from vision.reader.outputs import SUITS
from vision.reader.pose import Pose


def likeliest(ranks: tuple[float, ...] | np.ndarray, suits: tuple[float, ...] | np.ndarray) -> Card:
    return Card(int(np.argmax(ranks)) + 1, Suit(SUITS[np.argmax(suits)]))


@dataclass(frozen=True, slots=True)
class Index(Pose):
    ranks: tuple[float, ...]  # 13 probabilities, ace first
    suits: tuple[float, ...]  # clubs, diamonds, hearts, spades
    confidence: float  # the probability that this is an index, and of `card`
    left_corner: float = 1.0  # the probability that the card's body lies to the right, as one reads the index

    @property
    def card(self) -> Card:
        return likeliest(self.ranks, self.suits)
