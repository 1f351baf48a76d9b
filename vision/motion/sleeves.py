"""The colour of a forearm. One person's two arms share it, so it tells one's left arm from the next one's right."""

import cmath

import cv2
import numpy as np

from vision.motion.backs import OPPONENT
from vision.observations import Colour

# From the fingertips, in card lengths along the arm. A hand is about two long.
SAMPLE_SPOTS = np.array([cmath.rect(far, turn / 12) for far in (2.7, 3.1, 3.5) for turn in range(-4, 5)])
FEWEST_SAMPLES = 4
USUAL_LEVEL = 160  # of the table at rest. Colours are scaled to it, so that a change of exposure leaves them alone


def sleeve_colour(
    image: np.ndarray, rest: np.ndarray, people: np.ndarray, fingertips: complex, card_along_arm: complex
) -> Colour | None:
    """None where the forearm is out of the picture."""
    spots = fingertips + SAMPLE_SPOTS * card_along_arm
    x, y = spots.real.astype(int), spots.imag.astype(int)
    is_inside = (x >= 0) & (x < image.shape[1]) & (y >= 0) & (y < image.shape[0])
    x, y = x[is_inside], y[is_inside]
    samples = image[y, x][people[y, x] > 0]
    if len(samples) < FEWEST_SAMPLES:
        return None
    level = sum(cv2.mean(rest[::8, ::8])) / 3 + 1
    red, blue, bright = np.sort(samples, axis=0)[len(samples) // 2] @ OPPONENT * USUAL_LEVEL / level
    return round(red), round(blue), round(bright)
