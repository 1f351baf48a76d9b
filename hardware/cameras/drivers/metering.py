"""Decides when a camera's exposure, colour and focus should change. At all other times they are held.

Left automatic, a camera hunts at every passing arm. It also exposes for the table, so that on a dark one the cards
come out as blank white. Here the cards set the exposure whenever any show, and it stays so when they are gathered up.
"""

import math

from hardware.cameras.drivers.reading import CLIPPED_LEVEL, GREEN, FrameLevels, read_levels
from hardware.frames import Frame

READING_GAP_SECONDS = 0.25
GAMMA = 2.2  # light is roughly a level raised to this power
PAPER_LEVEL, DIMMEST_PAPER_LEVEL, BRIGHTEST_PAPER_LEVEL = 210, 165, 243
FIRST_TABLE_LEVEL = 100  # until cards have shown what this table should look like
TABLE_TOLERANCE = 1.3
CLIPPED_STEP = 0.4  # a clipped level does not say by how much it is too bright
LARGEST_STEP = 4.0
TOO_BRIGHT_SECONDS = 0.5
LONGER_THAN_A_REACH_SECONDS = 3.0
TAKES_EFFECT_SECONDS = 0.6
TINT_TOLERANCE = 1.08
BLUR_RATIO = 0.6
BLUR_SECONDS = 8.0


class Spell:
    """How long a condition has held without a break."""

    def __init__(self) -> None:
        self._since: float | None = None

    def length(self, holds: bool, t: float) -> float:
        if not holds:
            self._since = None
        elif self._since is None:
            self._since = t
        return 0.0 if self._since is None else t - self._since


class FrameMeter:
    """Measures a few frames a second, which is as often as a camera's settings need a thought."""

    def __init__(self) -> None:
        self._due = -math.inf

    def take(self, frame: Frame) -> FrameLevels | None:
        if frame.t < self._due:
            return None
        self._due = frame.t + READING_GAP_SECONDS
        return read_levels(frame.image)


class Exposure:
    def __init__(self) -> None:
        self._table_level: float = FIRST_TABLE_LEVEL
        self._wrong = Spell()
        self.is_correcting = True  # at the start there is nothing to be patient about
        self._waiting_until = -math.inf

    def change(self, reading: FrameLevels, t: float) -> float | None:
        """What to multiply the exposure by, or None to hold it."""
        if t < self._waiting_until:
            return None
        if reading.paper:
            level, wanted = max(reading.paper), float(PAPER_LEVEL)
            right = DIMMEST_PAPER_LEVEL <= level <= BRIGHTEST_PAPER_LEVEL
        else:
            level, wanted = reading.table, self._table_level
            right = wanted / TABLE_TOLERANCE <= level <= min(wanted * TABLE_TOLERANCE, BRIGHTEST_PAPER_LEVEL)
        wrong_for = self._wrong.length(not right, t)
        if right:
            self.is_correcting = False
            if reading.paper:
                self._table_level = min(max(reading.table, 1), PAPER_LEVEL)
            return None
        patience = TOO_BRIGHT_SECONDS if level > BRIGHTEST_PAPER_LEVEL else LONGER_THAN_A_REACH_SECONDS
        if not self.is_correcting and wrong_for < patience:
            return None
        self.is_correcting, self._waiting_until = True, t + TAKES_EFFECT_SECONDS
        if level >= CLIPPED_LEVEL:
            return CLIPPED_STEP
        return float(min(max((wanted / max(level, 1)) ** GAMMA, 1 / LARGEST_STEP), LARGEST_STEP))


class Tint:
    """Card paper is white, which says more about the lamp than a green or brown table can."""

    def __init__(self) -> None:
        self._tinted = Spell()
        self._waiting_until = -math.inf

    def change(self, reading: FrameLevels, t: float) -> tuple[float, float] | None:
        """What to multiply the red and the blue gain by, or None to hold them."""
        if not reading.paper or max(reading.paper) >= CLIPPED_LEVEL:
            self._tinted = Spell()
            return None
        blue, _, red = (reading.paper[GREEN] / max(level, 1) for level in reading.paper)
        tinted = max(red, blue, 1 / red, 1 / blue) > TINT_TOLERANCE
        if self._tinted.length(tinted, t) < LONGER_THAN_A_REACH_SECONDS or t < self._waiting_until:
            return None
        self._waiting_until = t + TAKES_EFFECT_SECONDS
        return red, blue  # not raised to GAMMA: the camera's colour matrix makes each step about twice as strong


class Blur:
    """Says when to focus. A bare table gives nothing to focus on, so it is only ever while cards show."""

    def __init__(self) -> None:
        self._sharp = math.inf  # until the first focusing, any picture counts as blurred
        self._blurred = Spell()

    def needs_focusing(self, reading: FrameLevels, t: float) -> bool:
        patience = BLUR_SECONDS if math.isfinite(self._sharp) else LONGER_THAN_A_REACH_SECONDS
        return self._blurred.length(bool(reading.paper) and self.is_blurred(reading), t) >= patience

    def is_blurred(self, reading: FrameLevels) -> bool:
        return reading.sharpness < BLUR_RATIO * self._sharp

    def focused(self, reading: FrameLevels) -> None:
        self._sharp, self._blurred = reading.sharpness, Spell()


def flash_microseconds(mains_hz: int) -> float:
    """Lamps flash twice in each cycle of the mains. A shutter open for whole flashes shows no flicker."""
    return 1_000_000 / (2 * mains_hz)
