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
