"""Frames as the JPEGs that phones get."""

from collections.abc import Sequence

import cv2
import numpy as np

from calibration.layout import Layout
from calibration.privacy import BLANK, crop_to_places

LONGEST_SIDE = 960
QUALITY = 80


def jpeg_of(image: np.ndarray) -> bytes:
    return bytes(cv2.imencode(".jpg", _shrunk(image), [cv2.IMWRITE_JPEG_QUALITY, QUALITY])[1])


def jpeg_of_places(image: np.ndarray, layout: Layout | None, piles: Sequence[str]) -> bytes | None:
    """These piles, or all nine places, cut out. None if it is not known where they are."""
    return jpeg_of(crop_to_places(image, layout, piles)) if layout and fits(layout, image) else None


def discreet_jpeg(image: np.ndarray, layout: Layout | None) -> bytes:
    """The whole frame with all but the nine places blanked, and so wholly blank until they are found."""
    small = _shrunk(image)
    mask = np.zeros(small.shape[:2], np.uint8)
    if layout and fits(layout, image):
        for outline in layout.outlines().values():
            cv2.fillConvexPoly(mask, np.round(np.multiply(outline, len(small) / len(image))).astype(np.int32), 1)
    return jpeg_of(cv2.copyTo(small, mask, np.full_like(small, BLANK)))


def fits(layout: Layout, image: np.ndarray) -> bool:
    return tuple(layout.size) == image.shape[1::-1]


def _shrunk(image: np.ndarray) -> np.ndarray:
    height, width = image.shape[:2]
    scale = LONGEST_SIDE / max(height, width)
    if scale >= 1:
        return image
    return cv2.resize(
        image, (max(1, round(width * scale)), max(1, round(height * scale))), interpolation=cv2.INTER_AREA
    )
