"""The 52 cards and their short notation."""

import unicodedata
from dataclasses import dataclass
from enum import StrEnum

from engine.errors import Refusal, quoted

RANKS = ("A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K")
ACE, KING = 1, 13
UNSEEN = "?"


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

SUIT_SYMBOLS = {Suit.CLUBS: "♣♧", Suit.DIAMONDS: "♦♢", Suit.HEARTS: "♥♡❤", Suit.SPADES: "♠♤"}
_EMOJI_MARKS = dict.fromkeys((0xFE0E, 0xFE0F))  # phone keyboards put one after a suit symbol


def _spellings(card: Card) -> list[str]:
    rank = RANKS[card.rank - 1]
    ranks = (rank, "T") if rank == "10" else (rank,)
    symbols = SUIT_SYMBOLS[card.suit]
    return [r + s for r in ranks for s in card.suit + symbols] + [s + r for r in ranks for s in symbols]


_CARDS = {spelling: card for card in DECK for spelling in _spellings(card)}


def find_card(text: str) -> Card | None:
    """The card that `text` spells, if it spells one."""
    return _CARDS.get(text) or _CARDS.get(unicodedata.normalize("NFKC", text).translate(_EMOJI_MARKS).strip().upper())


def parse_card(text: str) -> Card:
    """Read `10H`, `th` or `10♥`."""
    card = find_card(text)
    if card is None:
        raise Refusal(f"{quoted(text)} is no card. Put the rank before the suit (C, D, H, S), like AS, 10H or QD.")
    return card


def card_code(card: Card | None) -> str:
    """The short notation, where None is a card that nobody saw."""
    return UNSEEN if card is None else str(card)


def card_symbol(card: Card | None) -> str:
    """A card as it is printed on its own corner: `10♥`."""
    return "a card not seen" if card is None else RANKS[card.rank - 1] + SUIT_SYMBOLS[card.suit][0]
