"""What to simulate."""

from dataclasses import dataclass, field
from enum import StrEnum, auto

from engine import Rules


class Hazard(StrEnum):
    """Each is described in docs/simulator.md."""

    # How people play
    POT_CHIPS = auto()
    SLIDES = auto()
    WITHHELD_KINGS = auto()
    FOULS_STAND = auto()
    WRONG_MOVES = auto()
    PLAY_BEFORE_DRAW = auto()
    BLOCKED = auto()
    # How they reach
    HOVER = auto()
    TIDY = auto()
    SQUARED_STOCK = auto()
    LEAN = auto()
    TWO_ARMS = auto()
    THREE_CARDS = auto()
    EAGER = auto()
    PARENTS_SEAT = auto()
    BARE_ARMS = auto()
    # What lies on the table
    CHIPS = auto()
    MUGS = auto()
    SPARE_CARDS = auto()
    LONG_FANS = auto()
    HIDDEN_BOTTOM = auto()
    ALREADY_DEALT = auto()
    HIDDEN_TABLE = auto()
    JOKER = auto()
    STAND_KNOCK = auto()
    # The light and the camera
    SHADOW = auto()
    LAMP = auto()
    GLARE = auto()
    CAMERA_KNOCK = auto()
    EXPOSURE = auto()
    FOCUS = auto()
    DROPPED_FRAMES = auto()
    TILT = auto()
    COVERED_LENS = auto()
    # Every family
    HELD_CARDS = auto()
    ELBOWS = auto()
    EITHER_HAND = auto()
    ARM_SHADOWS = auto()
    MOTION_BLUR = auto()
    AUTO_EXPOSURE = auto()
    BRISK = auto()
    DEALING = auto()
    PURSES = auto()
    DROPPED_HANDS = auto()
    POINTING = auto()
    RESTING_ARMS = auto()
    UNEVEN_SEATS = auto()
    # Where some families keep things
    POT_UNDER_STOCK = auto()
    POURED_POT = auto()
    STOCK_ASIDE = auto()
    STOCK_OUT_OF_VIEW = auto()
    GRID = auto()
    FANS_SIDEWAYS = auto()
    FANS_INWARD = auto()
    # How some play
    SLID_UNDER = auto()
    TUCKING = auto()
    LINGERING = auto()
    REST_THEN_WRONG = auto()
    SECOND_THOUGHTS = auto()
    ASKEW = auto()
    PUSHED_CARDS = auto()
    KING_FROM_STOCK = auto()
    STUDIED_DRAW = auto()
    FORGOTTEN_DRAW = auto()
    STOCK_RUNS_OUT = auto()
    CHILD = auto()
    # What some do between plays
    INSPECTING = auto()
    SPREAD_PILE = auto()
    SQUARED_PILE = auto()
    CARDS_BY_STALL = auto()
    MOVED_MUG = auto()
    LONG_PAUSE = auto()
    # What the camera misses
    LONG_HIDING = auto()
    UNSEEN_DRAW = auto()
    LATE_START = auto()
    # Faulty cameras
    BLACK_BARS = auto()
    BLACK_RIM = auto()
    MIRRORED = auto()
    NO_COLOUR = auto()
    TORN_FRAMES = auto()
    PULSING_LIGHT = auto()
    FROZEN_STREAM = auto()


def _from_to(first: Hazard, last: Hazard) -> frozenset[Hazard]:
    hazards = list(Hazard)
    return frozenset(hazards[hazards.index(first) : hazards.index(last) + 1])


LIVELY = _from_to(Hazard.HELD_CARDS, Hazard.UNEVEN_SEATS)  # what every family does
NEED_A_BARE_TABLE = frozenset({Hazard.GRID, Hazard.FANS_SIDEWAYS, Hazard.FANS_INWARD})


@dataclass(frozen=True, slots=True)
class Scenario:
    """The same scenario always gives the same script and the same pictures."""

    seed: int = 0
    players: tuple[str, ...] = ("Ann", "Bo", "Cy")
    rules: Rules = field(default_factory=Rules)
    stand: bool = True
    rounds: int = 1  # fewer if the game is won first
    hazards: frozenset[Hazard] = frozenset()
    wrong_rate: float = 0.08  # the chance of a wrong card before each step of a turn
    wrong_by: float | None = None  # the first chance after this many seconds is taken, if none was before
    wrong_lies: float = 2.5  # seconds before a wrong card is taken back or played past
    game: int = 0  # another number deals other cards at the same table
    clears_up: bool = False  # whether the last round's cards are gathered too

    @property
    def on_stand(self) -> bool:
        return self.stand and not self.hazards & NEED_A_BARE_TABLE

    @property
    def aspect(self) -> float:
        """The width over the height of the part of the picture that shows the table."""
        return 4 / 3 if Hazard.BLACK_BARS in self.hazards else 16 / 9
