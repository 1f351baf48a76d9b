"""Checks the picture's quality now and then, and reports only the faults that last."""

import math
from collections import Counter

import numpy as np

from calibration.layout import Layout
from calibration.quality import COVERED, DARK, assess
from vision.observations import Fault

EVERY_SECONDS = 2.0
CHECKS_RUNNING = 3  # a hunting focus or a passing sleeve is over by then


class FaultWatch:
    def __init__(self) -> None:
        self._checked_at = -math.inf
        self._runs: Counter[Fault] = Counter()

    @property
    def faults(self) -> tuple[Fault, ...]:
        return tuple(fault for fault, run in self._runs.items() if run >= CHECKS_RUNNING - (fault in (COVERED, DARK)))

    @property
    def blind(self) -> bool:
        return COVERED in self._runs or DARK in self._runs

    def check(self, frame: np.ndarray, layout: Layout | None, t: float, now: bool) -> None:
        if now or t - self._checked_at >= EVERY_SECONDS:
            step = t - self._checked_at >= EVERY_SECONDS
            self._runs = Counter({fault: self._runs[fault] + step for fault in assess(frame, layout)})
            self._checked_at = t if step else self._checked_at
