"""Groups the pixels that differ from the table at rest, and tells arms from light and from things laid down.

An arm is whatever comes in from the picture's edge. Nothing here knows skin, sleeves or the stand.
"""

from dataclasses import dataclass
from enum import Enum, auto

import cv2
import numpy as np

from vision.motion.thumbnail import distance, grow

# Sizes are in thumbnail pixels and levels.
LEAST_DIFFERENCE, MOST_DIFFERENCE = 7, 18
NOISE_MARGIN = 5
JOINED_GAP = 4
EDGE = 2
SMALLEST_PATCH = 5
NARROWEST_ARM = 8
LONGEST_PILE = 2.0  # card lengths; a hand with any sleeve showing is longer
WHOLE_SCENE = 0.6
SOLID, HAND_SIZED = 0.3, 4000
LIGHT_SAMPLES = 300
DARK = np.float32(6)  # keeps the noise in black ink from passing for an outline
AROUND = np.array([(0, 0), (3, 0), (-3, 0), (0, 3), (0, -3)])
SHARP_STEP = 0.07  # of the brightness
SHARP_SHARE = 0.015
PAPER_LEVEL = 165
PAPER_TINT = 0.2
FADED_OUTLINE = 0.5


class Kind(Enum):
    LAID = auto()
    LIGHT = auto()
    AT_EDGE = auto()
    SCENE = auto()
    ARM = auto()


@dataclass(frozen=True, slots=True)
class Patch:
    """Points are (x, y) rows. `extent` is its area with the gaps between them."""

    points: np.ndarray
    at_edge: np.ndarray
    extent: int

    @property
    def where(self) -> tuple[np.ndarray, np.ndarray]:
        return self.points[:, 1], self.points[:, 0]

    @property
    def box(self) -> tuple[slice, slice]:
        """The rows and columns around it, with a margin."""
        x, y, width, height = cv2.boundingRect(self.points)
        return slice(max(0, y - JOINED_GAP), y + height + JOINED_GAP), slice(
            max(0, x - JOINED_GAP), x + width + JOINED_GAP
        )


def differing_pixels(rest: np.ndarray, image: np.ndarray) -> tuple[np.ndarray, int]:
    """The mask, and the threshold that this picture's noise called for."""
    apart = distance(rest, image)
    sample = apart[::5, ::5].ravel()
    noise = int(np.partition(sample, len(sample) // 4)[len(sample) // 4])
    threshold = min(max(LEAST_DIFFERENCE, NOISE_MARGIN * noise), MOST_DIFFERENCE)
    mask = cv2.threshold(apart, threshold, 1, cv2.THRESH_BINARY)[1]
    solid = cv2.erode(mask, np.ones((2, 2), np.uint8))
    return mask & grow(solid, 1), threshold


def patches_of(differing: np.ndarray) -> list[Patch]:
    if cv2.countNonZero(differing) < SMALLEST_PATCH:
        return []
    joined = grow(differing, JOINED_GAP)
    count, labels = cv2.connectedComponents(joined, ltype=cv2.CV_16U)
    points = cv2.findNonZero(differing)[:, 0]
    x, y = points.T
    height, width = differing.shape
    at_edge = (x == EDGE) | (y == EDGE) | (x == width - 1 - EDGE) | (y == height - 1 - EDGE)
    if count == 2:
        return [Patch(points, points[at_edge], cv2.countNonZero(joined))]
    owners, extents = labels[y, x], 4 * np.bincount(labels[::2, ::2].ravel(), minlength=count)
    return [Patch(points[own := owners == at], points[own & at_edge], extents[at]) for at in range(1, count)]


def kind_of(patch: Patch, rest: np.ndarray, image: np.ndarray, card_length: float) -> Kind:
    if _is_only_light(patch, rest, image):
        return Kind.LIGHT
    if not len(patch.at_edge):
        return Kind.LAID
    is_speckle = (
        patch.extent > HAND_SIZED and len(patch.points) < SOLID * patch.extent
    )  # the grain of a table that has shifted
    if is_speckle or patch.extent > WHOLE_SCENE * image.shape[0] * image.shape[1]:
        return Kind.SCENE
    x, y = patch.at_edge.T
    is_small = max(cv2.boundingRect(patch.points)[2:]) < LONGEST_PILE * card_length
    is_card = is_small and _is_paper(image[y, x])
    return Kind.AT_EDGE if is_card or len(patch.at_edge) < NARROWEST_ARM else Kind.ARM


def is_gap(patch: Patch, rest: np.ndarray, image: np.ndarray) -> bool:
    """Whether something was taken away here: its outline is in the remembered picture and not in this one."""
    box = patch.box
    mask = np.zeros(image.shape[:2], np.uint8)
    mask[patch.where] = 1
    outline = _steps(cv2.morphologyEx(mask[box], cv2.MORPH_CLOSE, np.ones((5, 5), np.uint8)))
    # The true outline lies a little inside the patch's, which is that of its shadow.
    now, before = (grow(_steps(picture[box]), JOINED_GAP)[outline > 0].max(axis=1) for picture in (image, rest))
    return bool(len(now) and np.mean(now < FADED_OUTLINE * before) > 0.5)


def _steps(picture: np.ndarray) -> np.ndarray:
    return cv2.morphologyEx(picture, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8))


def _is_only_light(patch: Patch, rest: np.ndarray, image: np.ndarray) -> bool:
    """Shadows and lamps scale the picture smoothly. Anything solid has an outline."""
    x, y = patch.points[:: len(patch.points) // LIGHT_SAMPLES + 1].T
    rows = (y + AROUND[:, :1]).clip(0, image.shape[0] - 1)
    columns = (x + AROUND[:, 1:]).clip(0, image.shape[1] - 1)
    ratio = (image[rows, columns] + DARK) / (rest[rows, columns] + DARK)
    steps = np.abs(ratio[0] - ratio[1:].mean(axis=0)).max(axis=1)
    return bool(np.count_nonzero(steps > SHARP_STEP) < SHARP_SHARE * len(steps))


def _is_paper(colours: np.ndarray) -> bool:
    brightest, darkest = colours.max(axis=1), colours.min(axis=1)
    return bool(np.mean((brightest > PAPER_LEVEL) & (brightest - darkest < PAPER_TINT * brightest)) > 0.6)
