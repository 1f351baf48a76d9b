"""What is wired to which pin. Numbers are GPIO (BCM) numbers, not places on the header."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum

from engine.piles import PILES

GREEN, AMBER, RED = "green", "amber", "red"
BUZZER, END_TURN, UNDO = "buzzer", "end_turn", "undo"
MOST_SEATS = 6


def seat_lamp(seat: int) -> str:
    return f"seat{seat + 1}"


TRAFFIC = (GREEN, AMBER, RED)
PILE_LAMPS = tuple(map(str, PILES))
SEATS = tuple(map(seat_lamp, range(MOST_SEATS)))
LAMPS = TRAFFIC + PILE_LAMPS + SEATS
BUTTONS = (END_TURN, UNDO)

DEFAULT_PINS: Mapping[str, int] = {
    **dict(zip(TRAFFIC, (12, 13, 7), strict=True)),
    **dict(zip(PILE_LAMPS, (17, 24, 27, 25, 22, 16, 23, 26), strict=True)),
    **dict(zip(SEATS, (9, 10, 11, 19, 20, 21), strict=True)),
    BUZZER: 18,
    END_TURN: 5,
    UNDO: 6,
}
FIRST_PIN, LAST_PIN = 2, 27  # 0 and 1 belong to a HAT's memory chip
LED_OHMS = 680


class Tier(StrEnum):
    NONE = "none"
    THREE = "three"
    FULL = "full"

    @property
    def parts(self) -> tuple[str, ...]:
        return {Tier.NONE: (), Tier.THREE: TRAFFIC, Tier.FULL: tuple(DEFAULT_PINS)}[self]


@dataclass(frozen=True, slots=True)
class Wiring:
    """The full tier is the default because a pin with nothing on it does no harm: any build works unconfigured."""

    tier: Tier = Tier.FULL
    pins: Mapping[str, int] = field(default_factory=lambda: dict(DEFAULT_PINS))
    muted: bool = False
    mains_hz: int = 50

    @property
    def in_use(self) -> dict[str, int]:
        return {name: self.pins[name] for name in self.tier.parts if name in self.pins}
