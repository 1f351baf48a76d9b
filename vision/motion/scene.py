"""Remembers the table at rest, and lets each change join it once it has been still for long enough."""

import math
from dataclasses import dataclass, replace

import cv2
import numpy as np

from vision.motion.knock import realigned
from vision.motion.patches import JOINED_GAP, Kind, Patch, differing_pixels, is_gap, kind_of, patches_of
from vision.motion.thumbnail import distance, grow, relit, shaded

SETTLE_SECONDS = {Kind.LAID: 0.15, Kind.LIGHT: 0.15, Kind.AT_EDGE: 0.75, Kind.SCENE: 0.35, Kind.ARM: 6.0}
SECOND_THOUGHTS_SECONDS = 0.35  # still for this long, an arm may really be a gap
FIRST_SETTLE_SECONDS = 1.0  # the first frame may itself hold an arm
REFRESH_SECONDS, REALIGN_SECONDS = 0.5, 0.25
PROVISIONAL_SECONDS = 90.0
SHADOW, UPHEAVAL = 0.1, 0.25  # of the picture
WIDESPREAD = 0.015  # of each quarter of it
ONE_UPHEAVAL_SECONDS = 4.0
MOSTLY, LEFT_BEHIND_SECONDS = 0.8, 0.35
STIRRING = 0.004  # of a patch's pixels
USUAL_CARD_LENGTH = 34.0


@dataclass(frozen=True, slots=True)
class Glance:
    """`restless` masks all that is still moving or held. `changed` masks what has just come to rest."""

    image: np.ndarray
    rest: np.ndarray
    arms: tuple[Patch, ...]
    restless: np.ndarray
    changed: np.ndarray | None


class Scene:
    """`obstacles` masks what came in like an arm and then stayed: an elbow, a newspaper."""

    def __init__(self, image: np.ndarray, t: float) -> None:
        self.obstacles = np.zeros(image.shape[:2], np.uint8)
        self._provisional = self.obstacles.copy()
        self._rest = self._previous = self._beneath = image
        self._stirred_at = np.full(image.shape[:2], t, np.float64)
        self._matched_at = self._stirred_at.copy()
        self._noted_at = self._started_at = self._refreshed_at = self._aligned_at = self._doubted_at = t
        self._trusted = False
        self._earlier: np.ndarray | None = None
        self._upheaval_at = -math.inf
        self._lifted: np.ndarray | None = None

    def glance(self, image: np.ndarray, t: float, card_length: float = USUAL_CARD_LENGTH) -> Glance:
        self._rest = relit(self._rest, image)
        differing, threshold = differing_pixels(self._rest, image)
        if self._provisional.any() and self._lift_provisional(image, differing, threshold, t):
            differing, threshold = differing_pixels(self._rest, image)
        if cv2.countNonZero(differing) > UPHEAVAL * differing.size and self._recall_earlier_scene(image, differing):
            differing, threshold = differing_pixels(self._rest, image)
        if (count := cv2.countNonZero(differing)) > SHADOW * differing.size:
            in_shade = shaded(self._rest, image)
            left, _ = differing_pixels(in_shade, image)
            if 2 * cv2.countNonZero(left) < count:
                self._rest, differing = in_shade, left
        if patches := patches_of(differing):
            self._stirred_at[distance(relit(self._previous, image), image) > threshold] = t
        if t - self._noted_at >= REFRESH_SECONDS:
            self._matched_at[differing == 0], self._noted_at = t, t
        self._previous = image
        restless, settled, changed = (np.zeros_like(differing) for _ in range(3))
        arms, is_calm = [], True
        for patch in patches:
            kind, still_for = kind_of(patch, self._rest, image, card_length), self._still_for(patch, t)
            if self._settles(patch, kind, still_for, image, t):
                settled[patch.where], changed[patch.where] = 1, kind is not Kind.LIGHT
                self._keep_what_it_covers(patch, kind, image, t)
                continue
            is_calm = False
            if kind is not Kind.LIGHT:
                if kind is not Kind.LAID and self._follow_knock(image, differing, t):
                    return Glance(image, self._rest, (), differing, np.ones_like(changed))
                restless[patch.where] = 1
                arms += [self._moving_part(patch)] if kind in (Kind.ARM, Kind.AT_EDGE) else []
        self._remember(image, settled, is_calm, t)
        if self._lifted is not None:
            changed, self._lifted = changed | self._lifted, None
        return Glance(image, self._rest, tuple(arms), restless, changed if changed.any() else None)

    def _still_for(self, patch: Patch, t: float) -> float:
        times = self._stirred_at[patch.where]
        latest = len(times) - 1 - int(STIRRING * len(times))
        return t - float(np.partition(times, latest)[latest])

    def _moving_part(self, patch: Patch) -> Patch:
        """An arm's patch also holds the gap where it lifted a pile, which stayed still while the arm moved on."""
        times = self._stirred_at[patch.where]
        last_moved = np.partition(times, at := int(MOSTLY * len(times)))[at]
        return replace(patch, points=patch.points[times >= last_moved - LEFT_BEHIND_SECONDS])

    def _settles(self, patch: Patch, kind: Kind, still_for: float, image: np.ndarray, t: float) -> bool:
        if still_for >= SETTLE_SECONDS[kind]:
            return True
        if kind not in (Kind.ARM, Kind.AT_EDGE) or still_for < SECOND_THOUGHTS_SECONDS:
            return False
        # Whatever has outlasted every reach is no reach, so a wrong memory of the table heals in any pause.
        has_outstayed = t - np.median(self._matched_at[patch.where]) > SETTLE_SECONDS[Kind.ARM]
        is_first = not self._trusted and still_for >= FIRST_SETTLE_SECONDS
        return bool(has_outstayed) or is_first or is_gap(patch, self._rest, image)

    def _keep_what_it_covers(self, patch: Patch, kind: Kind, image: np.ndarray, t: float) -> None:
        """Anything that settles at the edge may be a hand after all, or a cover."""
        if kind is Kind.LAID:  # so nothing rests there after all
            self.obstacles[patch.box] = 0
        elif kind is Kind.ARM and self._trusted and not is_gap(patch, self._rest, image):
            self.obstacles[patch.where] = 1
        if kind is Kind.SCENE and t - self._upheaval_at > ONE_UPHEAVAL_SECONDS:
            self._earlier, self._upheaval_at = self._rest, t
        elif kind in (Kind.ARM, Kind.AT_EDGE):
            self._beneath = cv2.copyTo(relit(self._beneath, image), self._provisional, self._rest.copy())
            self._provisional[patch.where], self._doubted_at = 1, t

    def _remember(self, image: np.ndarray, settled: np.ndarray, is_calm: bool, t: float) -> None:
        """With nothing moving the whole picture is taken, so that changing light leaves no seams."""
        if not is_calm:
            if settled.any():
                self._rest = cv2.copyTo(image, grow(settled, JOINED_GAP), self._rest.copy())
        elif settled.any() or t - self._refreshed_at >= REFRESH_SECONDS:
            self._rest, self._refreshed_at = image, t
            self._trusted |= t - self._started_at >= FIRST_SETTLE_SECONDS

    def _recall_earlier_scene(self, image: np.ndarray, differing: np.ndarray) -> bool:
        """When a cover comes off the lens the table is known at once, even with an arm already over it."""
        if self._earlier is None:
            return False
        earlier = relit(self._earlier, image)
        if 2 * cv2.countNonZero(differing_pixels(earlier, image)[0]) > cv2.countNonZero(differing):
            return False
        self._rest, self._earlier, self._lifted = earlier, None, np.ones_like(differing)
        return True

    def _follow_knock(self, image: np.ndarray, differing: np.ndarray, t: float) -> bool:
        if t - self._aligned_at < REALIGN_SECONDS or not _is_widespread(differing):
            return False
        self._aligned_at = t
        shifted = realigned(self._rest, image)
        if shifted is None:
            return False
        left, count = differing_pixels(shifted, image)[0], cv2.countNonZero(differing)
        spoilt = left & ~grow(differing, JOINED_GAP)  # as when only the stand has moved
        if 2 * cv2.countNonZero(left) > count or cv2.countNonZero(spoilt) > WIDESPREAD * count:
            return False
        self._rest = shifted
        return True

    def _lift_provisional(self, image: np.ndarray, differing: np.ndarray, threshold: int, t: float) -> bool:
        """What settled at the edge may be a hand after all. Where it lifts, the table is known again at once."""
        if t - self._doubted_at > PROVISIONAL_SECONDS:
            self._provisional[:] = self.obstacles[:] = 0
        if not (self._provisional & differing).any():
            return False
        beneath = relit(self._beneath, image)
        showing = self._provisional & differing & (distance(beneath, image) <= threshold)
        lifted = grow(cv2.erode(showing, np.ones((2, 2), np.uint8)), JOINED_GAP)
        self._rest = cv2.copyTo(beneath, lifted, self._rest.copy())
        self._provisional[lifted > 0] = self.obstacles[lifted > 0] = 0
        self._lifted = lifted if self._lifted is None else self._lifted | lifted
        return True


def _is_widespread(differing: np.ndarray) -> bool:
    """An arm keeps to its side of the picture. A knock shows on both sides of the middle."""
    height, width = differing.shape
    quarters = differing[: height // 2 * 2, : width // 2 * 2].reshape(2, height // 2, 2, width // 2)
    return bool((quarters[:, ::3, :, ::3].mean(axis=(1, 3)) > WIDESPREAD).all())
