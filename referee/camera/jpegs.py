"""Frames as the JPEGs that phones get. During a round only the places show, so that nobody's hand does."""

from collections.abc import Mapping, Sequence

import cv2
import numpy as np

from calibration.layout import USUAL_FAN_CARD_LENGTHS, Layout
from engine.piles import Pile
from vision.lying import Point
from vision.observations import Observation

Outlines = Mapping[str, Sequence[Point]]

LONGEST_SIDE_PIXELS = 960
JPEG_QUALITY = 80
BLANK_LEVEL = 40  # the grey that covers what may not be shown
LONGEST_FAN_CARD_LENGTHS = 3.0
MIST_CELLS, MIST_BRIGHTNESS = (48, 27), 0.7


def fans_in(observation: Observation, layout: Layout) -> dict[Pile, float]:
    """How far each uncovered pile runs outward, in card lengths, so that a long one keeps its top card in view."""
    fans = {}
    for view in filter(lambda view: view.clear, observation.piles):
        start = layout.reach(layout.anchors[view.pile])
        fans[view.pile] = min(
            LONGEST_FAN_CARD_LENGTHS, max([USUAL_FAN_CARD_LENGTHS, *(card.reach - start for card in view.cards)])
        )
    return fans


def outlines_in(image: np.ndarray, layout: Layout | None, fans: Mapping[Pile, float]) -> Outlines:
    """There are none until the places have been found in a picture of this size."""
    if layout is None or tuple(layout.size) != image.shape[1::-1]:
        return {}
    return layout.outlines() | {pile.value: layout.outline(pile, fan) for pile, fan in fans.items()}


def whole(image: np.ndarray) -> bytes:
    return bytes(cv2.imencode(".jpg", _shrunk(image), [cv2.IMWRITE_JPEG_QUALITY, JPEG_QUALITY])[1])


def cut_out(image: np.ndarray, outlines: Outlines) -> bytes | None:
    """The smallest picture that holds these places, if they are in view."""
    mask = _mask(image, outlines, 1.0)
    x, y, width, height = cv2.boundingRect(mask)
    box = np.s_[y : y + height, x : x + width]
    return whole(cv2.copyTo(image[box], mask[box], np.full_like(image[box], BLANK_LEVEL))) if width else None


def blanked(image: np.ndarray, outlines: Outlines, misted: bool) -> bytes:
    """The whole frame with only these places showing. `misted` blurs the rest, so the demo's arms can be followed."""
    small = _shrunk(image)
    surround = _mist(small) if misted else np.full_like(small, BLANK_LEVEL)
    return whole(cv2.copyTo(small, _mask(small, outlines, len(small) / len(image)), surround))


def _mask(image: np.ndarray, outlines: Outlines, scale: float) -> np.ndarray:
    mask = np.zeros(image.shape[:2], np.uint8)
    for outline in outlines.values():
        cv2.fillConvexPoly(mask, np.round(np.multiply(outline, scale)).astype(np.int32), 1)
    return mask


def _mist(image: np.ndarray) -> np.ndarray:
    cells = cv2.convertScaleAbs(cv2.resize(image, MIST_CELLS, interpolation=cv2.INTER_AREA), alpha=MIST_BRIGHTNESS)
    return cv2.resize(cv2.blur(cells, (2, 2)), image.shape[1::-1], interpolation=cv2.INTER_CUBIC)


def _shrunk(image: np.ndarray) -> np.ndarray:
    height, width = image.shape[:2]
    scale = LONGEST_SIDE_PIXELS / max(height, width)
    if scale >= 1:
        return image
    size = max(1, round(width * scale)), max(1, round(height * scale))
    return cv2.resize(image, size, interpolation=cv2.INTER_AREA)
