"""Decides which part of the picture to read next: what changed, once nothing covers it, and then once more."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np

from vision.lying import Point
from vision.motion.thumbnail import grow

# In card lengths.
AROUND_CHANGE = 0.25
NEAR_CHANGE = 0.06
CLEARANCE = 0.12
SMALLEST_CHANGE = 0.005  # squared
PATIENCE_SECONDS = 1.0  # then the uncovered part is read by itself
BETWEEN_LOOKS_SECONDS = 0.08
MOST_LOOKS = 3
AROUND_INDEX = 3  # thumbnail pixels


@dataclass(frozen=True, slots=True)
class Errand:
    """Thumbnail masks: the area to read, and where within it something was laid or lifted."""

    area: np.ndarray
    changed: np.ndarray | None = None
    look: int = 1
    due: float = -math.inf

    @property
    def is_sweep(self) -> bool:
        return self.changed is None and self.look == 1


class Rereads:
    """`changed` masks what was laid or lifted and has not been read yet."""

    def __init__(self, shape: tuple[int, ...]) -> None:
        self._stale, self.changed = np.ones(shape, np.uint8), np.ones(shape, np.uint8)
        self._stale_since = -math.inf
        self._repeats: list[Errand] = []

    @property
    def is_stale(self) -> bool:
        return bool(self._stale.any())

    def note(self, changed: np.ndarray, card_length: float, t: float) -> None:
        if cv2.countNonZero(changed) < SMALLEST_CHANGE * card_length**2:
            return
        self.prompt(grow(changed, AROUND_CHANGE * card_length), t)
        self.changed |= grow(changed, NEAR_CHANGE * card_length)

    def prompt(self, area: np.ndarray, t: float) -> None:
        """Ask for an area to be read, as where a hand has stopped: a like card on a like card changes little."""
        if not self.is_stale:
            self._stale_since = t
        self._stale = self._stale | area

    def unread(self) -> np.ndarray:
        """Where the cards on record may not be the cards on the table."""
        mask = self._stale
        for errand in self._repeats:
            mask = mask | errand.area
        return mask

    def take(self, restless: np.ndarray, card_length: float, t: float) -> Errand | None:
        if not self._repeats and not self.is_stale:
            return None
        covered = grow(restless, CLEARANCE * card_length)
        return self._take_stale(covered, t) or self._take_repeat(covered, t)

    def done(self, errand: Errand, doubtful: Sequence[Point], is_blank: bool, t: float) -> None:
        """`doubtful` spots get another look. So does the whole area if it changed and nothing came of it."""
        area = errand.area
        if doubtful and not is_blank:
            area = np.zeros_like(area)
            for x, y in doubtful:
                cv2.circle(area, (round(x), round(y)), AROUND_INDEX, 1, cv2.FILLED)
        elif not is_blank and (errand.changed is None or not errand.changed.any()):
            return
        if errand.look < MOST_LOOKS:
            self._repeats.append(Errand(area, None, errand.look + 1, t + BETWEEN_LOOKS_SECONDS))

    def _take_stale(self, covered: np.ndarray, t: float) -> Errand | None:
        if not self.is_stale:
            return None
        count, labels = cv2.connectedComponents(self._stale, ltype=cv2.CV_16U)
        for label in range(1, count):
            whole = (labels == label).view(np.uint8)
            area = whole & ~covered
            hidden, clear = cv2.countNonZero(whole & covered), cv2.countNonZero(area)
            if not hidden or (t - self._stale_since > PATIENCE_SECONDS and 3 * clear > hidden):
                errand = Errand(area, self.changed & area)
                self._stale, self.changed = self._stale & ~area, self.changed & ~area
                self._stale_since = t if hidden else self._stale_since
                return errand
        return None

    def _take_repeat(self, covered: np.ndarray, t: float) -> Errand | None:
        for number, errand in enumerate(self._repeats):
            if t >= errand.due and (t > errand.due + PATIENCE_SECONDS or not (errand.area & covered).any()):
                del self._repeats[number]
                area = errand.area & ~covered & ~self._stale
                return replace(errand, area=area) if area.any() else self._take_repeat(covered, t)
        return None
