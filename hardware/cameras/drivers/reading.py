"""Measures how the cards came out in a picture, without finding or reading any of them.

Card paper is whatever white lies on both sides of a narrow dark mark, such as a pip or an index. A bare table, an
arm and a lamp's reflection are bright or dark, but carry no such marks.
"""

from dataclasses import dataclass

import numpy as np

from hardware.frames import Image

SAMPLES_ACROSS = 320  # of the square in the middle of the picture, where the layout lies
MARK_REACH_SAMPLES = 5  # a little over half the width of a pip
FEWEST_MARK_SAMPLES = 60  # about one card's worth
INK_TO_PAPER = 0.5
WASHED_OUT_INK_TO_PAPER = 0.8  # overexposure lightens the ink, while the paper can get no whiter
WHITE_WEAKEST_TO_STRONGEST = 0.7  # of its three colours; fingers have dark gaps between them, but are not white
CLIPPED_LEVEL = 250
DARKEST_PAPER_LEVEL = 40  # below this, noise looks like print
TABLE_STEP_PIXELS = 16
GREEN = 1  # the channel in which red ink and black ink are both dark


@dataclass(frozen=True, slots=True)
class FrameLevels:
    """Levels run from 0 to 255."""

    table: float  # the level of most of the picture
    paper: tuple[float, ...] | None  # the cards' blue, green and red, or None if no card shows
    sharpness: float  # the steepest changes from one pixel to the next, in levels


def read_levels(image: Image) -> FrameLevels:
    height, width = image.shape[:2]
    side = min(height, width)
    step = max(1, round(side / SAMPLES_ACROSS))
    rows = image[(height - side) // 2 :, (width - side) // 2 :][:side:step, :side]
    table = float(np.median(image[::TABLE_STEP_PIXELS, ::TABLE_STEP_PIXELS, GREEN]))
    changes = np.abs(np.diff(rows[::2, :, GREEN].astype(np.int16))).ravel()
    steepest = changes[_highest(changes)]
    return FrameLevels(table, _paper(rows[:, ::step]), float(steepest.mean()))


def _paper(samples: Image) -> tuple[float, ...] | None:
    reach, green = MARK_REACH_SAMPLES, np.ascontiguousarray(samples[..., GREEN])
    left, middle, right = green[:, : -2 * reach], green[:, reach:-reach], green[:, 2 * reach :]
    around = np.minimum(left, right)
    darkest = np.where(around >= CLIPPED_LEVEL, np.float32(WASHED_OUT_INK_TO_PAPER), np.float32(INK_TO_PAPER)) * around
    ys, xs = np.nonzero((middle < darkest) & (around > DARKEST_PAPER_LEVEL))
    colours = samples[ys, xs]  # of the sample to the left of each mark
    is_white = colours.min(axis=1) > WHITE_WEAKEST_TO_STRONGEST * colours.max(axis=1)
    if is_white.sum() < FEWEST_MARK_SAMPLES:
        return None
    brightest = _highest(around[ys, xs] * is_white)  # a patterned cloth has marks too, but cards are brighter
    return tuple(map(float, np.median(colours[brightest], axis=0)))


def _highest(values: np.ndarray) -> np.ndarray:
    count = min(FEWEST_MARK_SAMPLES, len(values))
    return np.argpartition(values, -count)[-count:]
