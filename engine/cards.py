"""The 52 cards and their short notation."""

from dataclasses import dataclass
from enum import StrEnum

RANKS = ("A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K")
ACE, KING = 1, 13


class Suit(StrEnum):
    CLUBS = "C"
    DIAMONDS = "D"
    HEARTS = "H"
    SPADES = "S"


@dataclass(frozen=True, slots=True, order=True)
class Card:
    rank: int
    suit: Suit

    def __post_init__(self) -> None:
        if not ACE <= self.rank <= KING:
            raise ValueError(f"No card has rank {self.rank}: use 1 for an ace, up to 13 for a king.")

    @property
    def is_red(self) -> bool:
        return self.suit in "DH"

    def __str__(self) -> str:
        return f"{RANKS[self.rank - 1]}{self.suit}"


DECK = tuple(Card(rank, suit) for rank in range(ACE, KING + 1) for suit in Suit)
