"""Cuts a picture down to the places, so that nobody's hand of cards shows in it."""

from collections.abc import Iterable

import cv2
import numpy as np

from calibration.layout import Layout

BLANK = 40


def crop_to_places(frame: np.ndarray, layout: Layout, piles: Iterable[str] | None = None) -> np.ndarray:
    """The smallest picture that holds these piles, or all nine places, with everything else blanked."""
    outlines = layout.outlines()
    mask = np.zeros(frame.shape[:2], np.uint8)
    for name in list(piles or outlines):
        cv2.fillConvexPoly(mask, np.round(outlines[name]).astype(np.int32), 1)
    x, y, width, height = cv2.boundingRect(mask)
    box = np.s_[y : y + max(height, 1), x : x + max(width, 1)]
    return cv2.copyTo(frame[box], mask[box], np.full_like(frame[box], BLANK))
