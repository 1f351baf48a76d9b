"""One moment at the table as plain values.

Lengths are millimetres from the middle of the picture, x to the right and y down. Angles are degrees clockwise from
the top of the picture.
"""

import math
from dataclasses import dataclass
from enum import Enum, auto

from engine.cards import Card
from engine.piles import PILES, Pile

CARD_WIDTH, CARD_HEIGHT = 63.0, 88.0
SLOT_RADIUS, STALL_RADIUS = 102.0, 134.0  # from the stock to the middle of a pile's bottom card
FOREARM_LENGTH = 420.0  # from the fingertips to the elbow
SLOT_STEP = 25.0  # how far a stand's slot sets its upper cards out from the bottom one


@dataclass(frozen=True, slots=True)
class Pose:
    x: float = 0.0
    y: float = 0.0
    angle: float = 0.0

    def moved(self, right: float = 0.0, down: float = 0.0, turn: float = 0.0) -> "Pose":
        """Step along this pose's own axes, then turn."""
        cos, sin = math.cos(math.radians(self.angle)), math.sin(math.radians(self.angle))
        return Pose(self.x + right * cos - down * sin, self.y + right * sin + down * cos, self.angle + turn)

    def then(self, step: "Pose") -> "Pose":
        return self.moved(step.x, step.y, step.angle)

    def seen_from(self, origin: "Pose") -> "Pose":
        """The step that leads from `origin` to here."""
        return Pose(angle=-origin.angle).moved(self.x - origin.x, self.y - origin.y, self.angle)

    def distance_to(self, other: "Pose") -> float:
        return math.hypot(other.x - self.x, other.y - self.y)

    def facing(self, other: "Pose") -> "Pose":
        """Here, turned so that its top edge points at `other`."""
        return Pose(self.x, self.y, math.degrees(math.atan2(other.x - self.x, self.y - other.y)))


def place_of(pile: Pile) -> Pose:
    """Where a pile's bottom card lies, seen from the stock. Its top edge points outward."""
    radius = STALL_RADIUS if pile.is_stall else SLOT_RADIUS
    return Pose(angle=360 * PILES.index(pile) / len(PILES)).moved(down=-radius)


class Prop(Enum):
    BACK = auto()
    JOKER = auto()
    STAND = auto()
    HOLDER = auto()
    CHIP = auto()
    MUG = auto()
    ARM = auto()  # posed by its fingertips
    BARE_ARM = auto()
    FOREARM = auto()  # an arm as far as its elbow
    BARE_FOREARM = auto()
    UPPER_ARM = auto()  # posed by its elbow
    HEAD = auto()
    SHEET = auto()
    SHADOW = auto()
    GLARE = auto()


@dataclass(frozen=True, slots=True)
class Fan:
    """Cards held in a hand, posed by the middle of the middle one."""

    cards: tuple[Card | Prop, ...]
    foreshortening: float = 1.0  # their seen length over their true one


Face = Card | Prop | Fan
Shift = tuple[float, float]  # along x and y


@dataclass(frozen=True, slots=True)
class Thing:
    face: Face
    pose: Pose
    variant: int = 0  # whose arm, which colour of chip
    zoom: float = 1.0  # what is lifted looks larger
    mirrored: bool = False  # a left hand
    streak: Shift = (0.0, 0.0)  # how far it travels while the shutter is open
    shadow: Shift | None = None  # where its shadow falls, from straight below it


@dataclass(frozen=True, slots=True)
class Swaying:
    """Things that move together and stay near their poses, which is far cheaper to paint than new poses."""

    things: tuple[Thing, ...]
    shift: Shift


@dataclass(frozen=True, slots=True)
class Lens:
    width: int  # pixels
    height: int
    span: float  # millimetres of table from the picture's top to its bottom
    tilt: float = 0.0  # from the vertical
    tilt_towards: float = 0.0


@dataclass(frozen=True, slots=True)
class Scene:
    """Things are listed from the lowest up. Those in `still` are painted again only where they change."""

    still: tuple[Thing, ...] = ()
    moving: tuple[Thing, ...] = ()
    swaying: tuple[Swaying, ...] = ()  # between the still and the moving
    jolt: Pose = Pose()  # how far knocks have shifted the picture
    lamp: bool = False
    exposure: float = 1.0
    warmth: float = 0.0  # the share by which red is raised and blue lowered
    blur: float = 0.0  # millimetres
