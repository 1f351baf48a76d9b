"""A simulated game as plain values: who reaches where and when, and how the cards lie. It holds no pixels.

Times are seconds from the film's start. Poses and bearings are those of `referee.simulator.painter.scene`.
"""

from bisect import bisect_right
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from enum import StrEnum, auto
from typing import Any, Literal

from engine import Card, Pile
from engine.piles import PILES
from referee.simulator.painter.scene import Face, Pose, Thing, place_of
from referee.simulator.scenario import Hazard, Scenario

Cards = tuple[Thing, ...]  # from the lowest up
Place = Pile | Literal["stock", "pot", "seat"]  # "seat" is anywhere else
RIGHT, LEFT = 1, -1

# The outer and inner ends of the index in a card's top left corner. Its twin is the same, turned half round.
INDEX_ENDS = ((-26.0, -39.0), (-26.0, -25.0))


@dataclass(frozen=True, slots=True)
class Tabletop:
    origin: Pose  # the middle of the layout, turned so that N is up
    piles: Mapping[Pile, Cards] = field(default_factory=lambda: dict.fromkeys(PILES, ()))
    stock: int = 0
    stock_turn: float = 0.0
    shown: Mapping[str, Cards] = field(default_factory=dict)  # leftover hands, face up
    clutter: tuple[Thing, ...] = ()
    places: Mapping[Pile, Pose] = field(default_factory=lambda: {pile: place_of(pile) for pile in PILES})  # from origin
    stock_place: Pose = field(default_factory=Pose)  # from the origin
    heaps: Mapping[str, Cards] = field(default_factory=dict)  # dealt face down, and not yet picked up
    received: Mapping[str, tuple[Card, ...]] = field(default_factory=dict)  # picked up or drawn, even if since played
    purses: Mapping[str, tuple[Thing, ...]] = field(default_factory=dict)
    pot: tuple[Thing, ...] = ()
    is_poured: bool = False  # the pot then lies on top of any cards, and not under the stock
    mug: Thing | None = None  # standing on the layout

    @property
    def stock_pose(self) -> Pose:
        return self.origin.then(self.stock_place)

    def place(self, pile: Pile) -> Pose:
        """Where a pile's bottom card belongs."""
        return self.origin.then(self.places[pile])

    def cards(self) -> Iterator[Thing]:
        for cards in (*self.piles.values(), *self.shown.values()):
            yield from cards


class Errand(StrEnum):
    """Why an arm comes in."""

    DEAL = auto()
    PLAY = auto()
    MOVE = auto()
    TAKE_BACK = auto()
    DRAW = auto()
    PAY = auto()
    SHOW = auto()
    GATHER = auto()
    HOVER = auto()
    TIDY = auto()
    POINT = auto()
    JOKER = auto()
    PICK_UP = auto()
    LIFT_STOCK = auto()
    POUR = auto()
    REST = auto()
    INSPECT = auto()
    HOLD_OUT = auto()
    MUG = auto()


@dataclass(frozen=True, slots=True)
class ScriptedStop:
    """The hand rests here from `arrive` to `leave`. Whatever it changes, it changes at `down`."""

    place: Place
    pose: Pose
    brings: tuple[Face, ...]
    arrive: float
    down: float
    leave: float
    under: bool = False  # what it brings goes beneath the pile
    pushed: bool = False  # what it brings slides here along the table


@dataclass(frozen=True, slots=True)
class Reach:
    """One arm, in the picture from `start` to `end`. Reaches overlap only under some hazards."""

    player: str
    errand: Errand
    bearing: float
    start: float
    end: float
    stops: tuple[ScriptedStop, ...]
    takes: tuple[Face, ...] = ()  # what the hand leaves the picture with
    side: int = RIGHT


@dataclass(frozen=True, slots=True)
class Posture:
    """How a player sits between reaches. Each pose faces the middle of the table."""

    side: int  # the hand that plays; the other holds the cards
    cards: Pose
    free_hand: Pose
    purse: Pose
    face_up: bool  # whether the camera sees the faces of the cards held
    foreshortening: float


@dataclass(frozen=True, slots=True)
class Disturbance:
    """Something other than an arm. A lamp stays switched and a knock stays knocked after `end`."""

    kind: Hazard
    start: float
    end: float
    pose: Pose = field(default_factory=Pose)  # where it falls, the seat it comes from, or how far it knocks
    pile: Pile | None = None  # under glare


@dataclass(frozen=True, slots=True)
class Script:
    scenario: Scenario
    seconds: float
    span: float  # millimetres of table that the picture's height must take in
    seats: Mapping[str, float]  # each player's bearing
    tables: tuple[tuple[float, Tabletop], ...]  # each holds from its time until the next one's
    reaches: tuple[Reach, ...]
    disturbances: tuple[Disturbance, ...]
    truth: Mapping[str, Any]
    record: str
    postures: Mapping[str, Posture]

    def table_at(self, t: float) -> Tabletop:
        return self.tables[max(0, bisect_right(self.tables, t, key=lambda change: change[0]) - 1)][1]
