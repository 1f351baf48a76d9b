"""Remembers the table at rest, and sorts what differs from it into arms, light and things laid down.

An arm is whatever comes in from the picture's edge. Nothing here knows skin, sleeves, cards or the stand.
"""

from dataclasses import dataclass
from enum import Enum, auto

import cv2
import numpy as np

from vision.motion.knock import realigned
from vision.motion.thumbnail import distance, grow, relit

# Sizes are in thumbnail pixels and levels.
LEAST_DIFFERENCE = 9
NOISE_MARGIN = 5
JOINED_GAP = 4
EDGE = 2
SMALLEST_PATCH = 5
NARROWEST_ARM = 8
LARGEST_PILE = 0.06  # of the picture
WHOLE_SCENE = 0.55
STIRRING = 0.004  # of a patch's pixels
SHARP_STEP = 7
SHARP_SHARE = 0.02
PAPER_LEVEL = 165
PAPER_TINT = 0.2
REFRESH_SECONDS = 0.5
OBSTACLE_SECONDS = 90.0


class Kind(Enum):
    LAID = auto()
    LIGHT = auto()
    AT_EDGE = auto()
    SCENE = auto()
    ARM = auto()


# How long each must be perfectly still before it counts as part of the table.
SETTLE_SECONDS = {Kind.LAID: 0.15, Kind.LIGHT: 0.15, Kind.AT_EDGE: 0.55, Kind.SCENE: 0.55, Kind.ARM: 6.0}


@dataclass(frozen=True, slots=True)
class Patch:
    """Pixels that differ from the table at rest and lie together. Points are (x, y) rows."""

    points: np.ndarray
    at_edge: np.ndarray

    @property
    def where(self) -> tuple[np.ndarray, np.ndarray]:
        return self.points[:, 1], self.points[:, 0]


@dataclass(frozen=True, slots=True)
class Glance:
    """`restless` masks all that is still moving or held. `changed` masks what has just come to rest."""

    image: np.ndarray
    rest: np.ndarray
    arms: tuple[Patch, ...]
    restless: np.ndarray
    changed: np.ndarray | None


class Scene:
    def __init__(self, image: np.ndarray, t: float) -> None:
        self._rest = self._previous = self._beneath = image
        self._stirred_at = np.full(image.shape[:2], t)
        self._refreshed_at = self._aligned_at = self._obstructed_at = t
        self.obstacles = np.zeros(image.shape[:2], np.uint8)
        """Things that came in like an arm and then stayed: an elbow, a newspaper."""

    def glance(self, image: np.ndarray, t: float) -> Glance:
        rest = relit(self._rest, image)
        differing, threshold = _differing(rest, image)
        if self.obstacles.any():
            rest = self._without_lifted_obstacles(rest, image, differing, threshold, t)
            differing, threshold = _differing(rest, image)
        restless, changed = np.zeros_like(differing), np.zeros_like(differing)
        arms, settled = [], []
        if patches := _patches(differing):
            stirring = distance(relit(self._previous, image), image) > threshold
            self._stirred_at[stirring] = t
        for patch in patches:
            kind, still_for = _kind(patch, rest, image), self._still_for(patch, t)
            if still_for >= SETTLE_SECONDS[kind]:
                settled.append(patch)
                changed[patch.where] = kind is not Kind.LIGHT
                if kind is Kind.ARM:
                    self._add_obstacle(patch, rest, t)
            elif kind is not Kind.LIGHT:
                restless[patch.where] = 1
                if still_for >= SETTLE_SECONDS[Kind.LAID] and self._follow_knock(rest, image, differing, t):
                    return Glance(image, self._rest, (), restless, np.ones_like(changed))
                if kind is Kind.ARM:
                    arms.append(patch)
        if settled or t - self._refreshed_at >= REFRESH_SECONDS:
            for patch in settled:
                differing[patch.where] = 0
            self._rest = rest = cv2.copyTo(rest, grow(differing, JOINED_GAP), image.copy()) if patches else image
            self._refreshed_at = t
        self._previous = image
        return Glance(image, rest, tuple(arms), restless, changed if settled and changed.any() else None)

    def _still_for(self, patch: Patch, t: float) -> float:
        times = self._stirred_at[patch.where]
        latest = len(times) - 1 - int(STIRRING * len(times))
        return t - float(np.partition(times, latest)[latest])

    def _follow_knock(self, rest: np.ndarray, image: np.ndarray, differing: np.ndarray, t: float) -> bool:
        if t - self._aligned_at < 2 * REFRESH_SECONDS:
            return False
        self._aligned_at = t
        shifted = realigned(rest, image)
        if shifted is None or 2 * cv2.countNonZero(_differing(shifted, image)[0]) > cv2.countNonZero(differing):
            return False
        self._rest, self._previous = shifted, image
        return True

    def _add_obstacle(self, patch: Patch, rest: np.ndarray, t: float) -> None:
        self._beneath = cv2.copyTo(self._beneath, self.obstacles, rest.copy())
        self.obstacles[patch.where] = 1
        self._obstructed_at = t

    def _without_lifted_obstacles(
        self, rest: np.ndarray, image: np.ndarray, differing: np.ndarray, threshold: int, t: float
    ) -> np.ndarray:
        """Where the table shows again it is known at once; otherwise the gap would pass for a resting arm."""
        beneath = relit(self._beneath, image)
        lifted = self.obstacles & differing & (distance(beneath, image) <= threshold)
        if 2 * cv2.countNonZero(lifted) > cv2.countNonZero(self.obstacles):
            self._rest = rest = cv2.copyTo(beneath, grow(self.obstacles, EDGE), rest.copy())
            self.obstacles[:] = 0
        elif t - self._obstructed_at > OBSTACLE_SECONDS:
            self.obstacles[:] = 0
        return rest


def _differing(rest: np.ndarray, image: np.ndarray) -> tuple[np.ndarray, int]:
    apart = distance(rest, image)
    sample = apart[::5, ::5].ravel()
    noise = int(np.partition(sample, len(sample) // 4)[len(sample) // 4])
    threshold = min(max(LEAST_DIFFERENCE, NOISE_MARGIN * noise), 2 * LEAST_DIFFERENCE)
    mask = cv2.threshold(apart, threshold, 1, cv2.THRESH_BINARY)[1]
    solid = cv2.erode(mask, np.ones((2, 2), np.uint8))
    return mask & grow(solid, 1), threshold


def _patches(differing: np.ndarray) -> list[Patch]:
    if cv2.countNonZero(differing) < SMALLEST_PATCH:
        return []
    count, labels = cv2.connectedComponents(grow(differing, JOINED_GAP), ltype=cv2.CV_16U)
    points = cv2.findNonZero(differing)[:, 0]
    owners = labels[points[:, 1], points[:, 0]]
    height, width = differing.shape
    patches = []
    for label in range(1, count):
        own = points if count == 2 else points[owners == label]
        x, y = own[:, 0], own[:, 1]
        patches.append(Patch(own, own[(x == EDGE) | (y == EDGE) | (x == width - 1 - EDGE) | (y == height - 1 - EDGE)]))
    return patches


def _kind(patch: Patch, rest: np.ndarray, image: np.ndarray) -> Kind:
    share = len(patch.points) / (image.shape[0] * image.shape[1])
    if not len(patch.at_edge):
        return Kind.LAID
    if _is_only_light(patch, rest, image):
        return Kind.LIGHT
    if share > WHOLE_SCENE:
        return Kind.SCENE
    x, y = patch.at_edge.T
    is_card = share < LARGEST_PILE and (_is_paper(image[y, x]) or _is_paper(rest[y, x]) and share < LARGEST_PILE / 3)
    return Kind.AT_EDGE if is_card or len(patch.at_edge) < NARROWEST_ARM else Kind.ARM


def _is_only_light(patch: Patch, rest: np.ndarray, image: np.ndarray) -> bool:
    """Shadows and lamps scale the picture smoothly. Anything solid has an outline."""
    x, y, width, height = cv2.boundingRect(patch.points)
    box = np.s_[y : y + height, x : x + width, 1]
    ratio = cv2.divide(image[box], cv2.max(rest[box], 1), scale=128)
    steps = cv2.absdiff(ratio, cv2.blur(ratio, (7, 7)))[patch.points[:, 1] - y, patch.points[:, 0] - x]
    return bool(np.count_nonzero(steps > SHARP_STEP) < SHARP_SHARE * len(steps))


def _is_paper(colours: np.ndarray) -> bool:
    brightest, darkest = colours.max(axis=1), colours.min(axis=1)
    return bool(np.mean((brightest > PAPER_LEVEL) & (brightest - darkest < PAPER_TINT * brightest)) > 0.6)
