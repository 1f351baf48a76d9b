"""The state of one round. Named tuples, because a search copies thousands of these a second."""

from collections.abc import Mapping, Sequence
from enum import StrEnum
from typing import NamedTuple

from engine.actions import Move, Play
from engine.cards import DECK, Card
from engine.piles import PILES, Pile
from engine.rules.chain import Chain
from engine.rules.options import Rules

HAND_SIZE = 7
Cards = tuple[Card | None, ...]


class Verdict(StrEnum):
    """Where several faults hold, the first of these is given."""

    LEGAL = "legal"
    ALREADY_PLAYED = "already_played"
    DRAW_FIRST = "draw_first"
    PILES_STAY = "piles_stay"
    PARTIAL_PILE = "partial_pile"
    NO_TUCKING = "no_tucking"
    KING_ONLY = "king_only"
    KING_BELONGS_IN_STALL = "king_belongs_in_stall"
    WRONG_RANK = "wrong_rank"
    WRONG_COLOUR = "wrong_colour"


class Alarm(NamedTuple):
    """An illegal play that has been neither taken back nor let stand. `text` says why, in simple words."""

    action: Play | Move
    player: str
    card: Card | None
    pile: Pile
    reason: Verdict
    text: str
    nth: int  # the number of its fine


class Fine(NamedTuple):
    """A penalty: the player's `nth` for that reason in the round. A foul that costs nothing has 0 `chips`."""

    player: str
    reason: str
    nth: int
    chips: int
    text: str
    waived: bool = False

    @property
    def key(self) -> tuple[str, str, int]:
        return self.player, self.reason, self.nth


class Turn(NamedTuple):
    player: str
    drawn: bool = False
    played: bool = False
    corrected: bool = False  # someone set this turn, so its draw may have gone by unrecorded


class MustPlayStep(NamedTuple):
    """A step of a round under must_play: a `draw`, a `card` from the hand, or a turn's `end` with the piles left."""

    player: str
    kind: str
    card: Card | None = None
    piles: Mapping[Pile, Cards] = {}


class Score(NamedTuple):
    winners: tuple[str, ...]
    points: Mapping[str, int]


class Round(NamedTuple):
    number: int
    rules: Rules
    dealer: str
    players: tuple[str, ...]  # those still in the round, clockwise
    shares: Mapping[str, int]  # each purse before the ante
    ante: int
    hands: Mapping[str, int]
    turn: Turn
    piles: Mapping[Pile, Cards] = dict.fromkeys(PILES, ())
    on_table: frozenset[Card | None] = frozenset()
    undealt: int = len(DECK)  # below zero while corrections claim more cards than there are
    stock_gone: bool = False
    drawer: str | None = None  # who may still lay a king as the card just drawn
    finished: frozenset[str] = frozenset()  # who has finished a turn
    idle_turns: int = 0
    alarm: Alarm | None = None
    fines: Chain[Fine] = Chain()
    tally: Mapping[tuple[str, str], int] = {}  # fines by player and reason
    waived: frozenset[tuple[str, str, int]] = frozenset()
    stood: Chain[Alarm] = Chain()  # the fouls that were let stand
    fined_kings: frozenset[Card] = frozenset()
    called_kings: tuple[str, ...] = ()  # holders already fined for a king that is still hidden
    must_play_steps: Chain[MustPlayStep] = Chain()
    ending: str | None = None  # went_out, blocked or result
    went_out: str | None = None
    shown: Mapping[str, tuple[Card, ...]] = {}
    counted_pot: int | None = None
    stated: Score | None = None  # a score that people typed in, which outranks the rules
    amendments: int = 0
    gentle: frozenset[str] = frozenset()  # who plays gently, whatever the rules say for the rest

    def is_gentle_to(self, player: str | None) -> bool:
        return self.rules.gentle or player in self.gentle

    @property
    def stock(self) -> int:
        return 0 if self.stock_gone or self.undealt < 0 else self.undealt


def left_of(player: str, players: Sequence[str]) -> str:
    """The next player clockwise."""
    return players[(players.index(player) + 1) % len(players)]


def share_out(chips: int, players: Sequence[str], dealer: str) -> dict[str, int]:
    """Equal purses, with the odd chips going one each from the dealer's left."""
    each, odd = divmod(chips, len(players))
    first = players.index(dealer) + 1
    return {name: each + ((seat - first) % len(players) < odd) for seat, name in enumerate(players)}


def undealt_round(number: int, rules: Rules, players: tuple[str, ...], dealer: str) -> Round:
    """The chips are shared out, and the cards are still in the pack."""
    shares = share_out(rules.chips, players, dealer)
    return Round(number, rules, dealer, players, shares, 0, dict.fromkeys(players, 0), Turn(left_of(dealer, players)))
