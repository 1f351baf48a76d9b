"""What the referee announces. `to_json` gives the plain dictionary that the library, `--json` and /api/ promise.

A card of None was not seen.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from engine.cards import Card, card_code
from engine.piles import Pile
from engine.rules.round import Cards, Fine, Verdict

EventJson = dict[str, Any]


@dataclass(frozen=True, slots=True)
class DealEvent:
    piles: Mapping[Pile, Card | None]

    def to_json(self) -> EventJson:
        return {"event": "deal", "piles": {str(pile): card_code(card) for pile, card in self.piles.items()}}


@dataclass(frozen=True, slots=True)
class PlayEvent:
    player: str
    card: Card | None
    pile: Pile
    foul: bool = False  # it was illegal, and the table let it stand

    def to_json(self) -> EventJson:
        plain = {"event": "play", "player": self.player, "card": card_code(self.card), "pile": str(self.pile)}
        return {**plain, "foul": True} if self.foul else plain


@dataclass(frozen=True, slots=True)
class MoveEvent:
    player: str
    source: Pile
    target: Pile
    foul: bool = False

    def to_json(self) -> EventJson:
        plain = {"event": "move", "player": self.player, "from": str(self.source), "to": str(self.target)}
        return {**plain, "foul": True} if self.foul else plain


@dataclass(frozen=True, slots=True)
class DrawEvent:
    player: str

    def to_json(self) -> EventJson:
        return {"event": "draw", "player": self.player}


@dataclass(frozen=True, slots=True)
class IllegalEvent:
    """The alarm sounds. For a move, `card` is the lowest card moved and `pile` is where it landed."""

    player: str
    card: Card | None
    pile: Pile
    reason: Verdict
    text: str

    def to_json(self) -> EventJson:
        play = {"player": self.player, "card": card_code(self.card), "pile": str(self.pile)}
        return {"event": "illegal", **play, "reason": str(self.reason), "text": self.text}


@dataclass(frozen=True, slots=True)
class ClearedEvent:
    """The alarm ends, because the illegal play was taken back or because it `stands`."""

    player: str
    card: Card | None
    pile: Pile
    stands: bool

    def to_json(self) -> EventJson:
        play = {"player": self.player, "card": card_code(self.card), "pile": str(self.pile)}
        return {"event": "cleared", **play, "stands": self.stands}


@dataclass(frozen=True, slots=True)
class PenaltyEvent:
    player: str
    chips: int
    reason: str
    nth: int  # counts that player's penalties for that reason in the round

    @staticmethod
    def of(fine: Fine) -> "PenaltyEvent":
        return PenaltyEvent(fine.player, fine.chips, fine.reason, fine.nth)

    def to_json(self) -> EventJson:
        return {"event": "penalty", "player": self.player, "chips": self.chips, "reason": self.reason, "nth": self.nth}


@dataclass(frozen=True, slots=True)
class RoundEvent:
    """A round has been scored."""

    winners: tuple[str, ...]
    points: Mapping[str, int]

    def to_json(self) -> EventJson:
        return {"event": "round", "winners": list(self.winners), "points": dict(self.points)}


@dataclass(frozen=True, slots=True)
class GameEvent:
    """The game has been won."""

    winners: tuple[str, ...]

    def to_json(self) -> EventJson:
        return {"event": "game", "winners": list(self.winners)}


@dataclass(frozen=True, slots=True)
class JoinEvent:
    player: str

    def to_json(self) -> EventJson:
        return {"event": "join", "player": self.player}


@dataclass(frozen=True, slots=True)
class LeaveEvent:
    player: str

    def to_json(self) -> EventJson:
        return {"event": "leave", "player": self.player}


@dataclass(frozen=True, slots=True)
class PotEvent:
    """The camera's count of the pot after a round."""

    count: int
    sure: bool

    def to_json(self) -> EventJson:
        return {"event": "pot", "count": self.count, "sure": self.sure}


@dataclass(frozen=True, slots=True)
class NoticeEvent:
    reason: str
    text: str
    player: str | None = None
    arm: str | None = None  # who laid a card in `player`'s turn

    def to_json(self) -> EventJson:
        people = {role: name for role, name in (("player", self.player), ("arm", self.arm)) if name is not None}
        return {"event": "notice", "reason": self.reason, "text": self.text, **people}


@dataclass(frozen=True, slots=True)
class QuestionEvent:
    text: str
    choices: tuple[str, ...]  # the referee's best guess comes first

    def to_json(self) -> EventJson:
        return {"event": "question", "text": self.text, "choices": list(self.choices), "guess": self.choices[0]}


@dataclass(frozen=True, slots=True)
class UndoEvent:
    """A `Game` knows no ids, so it names the withdrawn event itself. Whoever gives out ids puts the id in its place."""

    of: "Event | str"

    def to_json(self) -> EventJson:
        return {"event": "undo", "of": self.of if isinstance(self.of, str) else self.of.to_json()}


@dataclass(frozen=True, slots=True)
class StandingEvent:
    scores: Mapping[str, int]
    chips: Mapping[str, int]
    hands: Mapping[str, int]
    pot: int
    stock: int
    piles: Mapping[Pile, Cards]
    turn: str | None

    def to_json(self) -> EventJson:
        return {
            "event": "standing",
            "scores": dict(self.scores),
            "chips": dict(self.chips),
            "hands": dict(self.hands),
            "pot": self.pot,
            "stock": self.stock,
            "piles": {str(pile): [card_code(card) for card in cards] for pile, cards in self.piles.items()},
            "turn": self.turn,
        }


Event = (
    DealEvent
    | PlayEvent
    | MoveEvent
    | DrawEvent
    | IllegalEvent
    | ClearedEvent
    | PenaltyEvent
    | RoundEvent
    | GameEvent
    | JoinEvent
    | LeaveEvent
    | PotEvent
    | NoticeEvent
    | QuestionEvent
    | UndoEvent
    | StandingEvent
)


class Announcement(NamedTuple):
    """An event with the id by which it can be withdrawn."""

    id: str
    event: Event
    t: float | None = None  # the camera's time in seconds, if the camera caused it
    is_logged: bool = True  # False if no entry of the game's log stands behind it, as with a question

    def to_json(self) -> EventJson:
        plain = self.event.to_json()
        # The id keeps the place that it has always had in a printed line, for those who compare lines as text.
        plain = {"event": plain["event"], "id": self.id, **plain} if self.is_logged else {**plain, "id": self.id}
        return plain if self.t is None else {**plain, "t": self.t}
