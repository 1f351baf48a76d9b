"""Checks the picture's quality now and then, and reports only the faults that last."""

import math
from collections import Counter, deque
from collections.abc import Sequence

import cv2
import numpy as np

from calibration.layout import Layout
from calibration.quality import COVERED, DARK, FROZEN, NO_COLOUR, assess
from vision.lying import LyingCard
from vision.observations import Fault

EVERY_SECONDS = 2.0  # while a fault shows, and half as often otherwise
CHECKS_RUNNING = 3  # a hunting focus or a passing sleeve is over by then
PLAIN_FAULTS = COVERED, DARK, NO_COLOUR  # these are named one check sooner
SUDDEN_CHANGE_LEVELS = 25
FROZEN_SECONDS = 10.0  # a live camera's noise changes some pixel long before this
BEHIND_WINDOW_SECONDS, BEHIND_SHARE, BEHIND_GAPS = 15.0, 0.3, 4
BEHIND = Fault(
    "falling_behind",
    "The referee cannot keep up with the camera, and may miss plays. Close other programs, or lower the resolution.",
)


class FaultWatch:
    """`stuck_seconds` is how long one picture had been repeated, if the latest frame ended that."""

    def __init__(self) -> None:
        self.stuck_seconds = 0.0
        self._checked_at = self._changed_at = self._t = -math.inf
        self._runs: Counter[Fault] = Counter()
        self._last: np.ndarray | None = None
        self._brightness = 0.0
        self._gaps: deque[tuple[float, float]] = deque()

    @property
    def faults(self) -> tuple[Fault, ...]:
        lasting = [fault for fault, run in self._runs.items() if run >= CHECKS_RUNNING - (fault in PLAIN_FAULTS)]
        if self._t - self._changed_at > FROZEN_SECONDS and not self.is_blind:
            lasting.append(FROZEN)
        missed = sum(seconds for _, seconds in self._gaps)
        if len(self._gaps) >= BEHIND_GAPS and missed > BEHIND_SHARE * BEHIND_WINDOW_SECONDS:
            lasting.append(BEHIND)
        return tuple(lasting)

    @property
    def is_blind(self) -> bool:
        return COVERED in self._runs or DARK in self._runs

    def note_gap(self, seconds: float, t: float) -> None:
        """No frame was looked at for this long."""
        self._gaps.append((t, seconds))

    def check(
        self, picture: np.ndarray, thumbnail: np.ndarray, layout: Layout | None, cards: Sequence[LyingCard], t: float
    ) -> None:
        self._t = t
        while self._gaps and t - self._gaps[0][0] > BEHIND_WINDOW_SECONDS:
            self._gaps.popleft()
        self.stuck_seconds = 0.0
        if self._last is None or self._last.shape != thumbnail.shape or self._last.data != thumbnail.data:
            self.stuck_seconds = 0.0 if self._last is None else t - self._changed_at
            self._last, self._changed_at = thumbnail, t
        brightness, before = sum(cv2.mean(thumbnail[::8])) / 3, self._brightness
        self._brightness, is_due = brightness, abs(t - self._checked_at) >= EVERY_SECONDS * (1 if self._runs else 2)
        if is_due or abs(brightness - before) > SUDDEN_CHANGE_LEVELS:
            found = assess(picture, layout, cards)
            if NO_COLOUR in self._runs and (COVERED in found or DARK in found):
                found += (NO_COLOUR,)  # such a picture cannot show that the colour is back
            self._runs = Counter({fault: self._runs[fault] + is_due for fault in found})
            self._checked_at = t if is_due else self._checked_at
