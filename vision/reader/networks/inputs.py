"""Pixels as the two networks take them, and the finder's map as poses. Training and reading share these."""

import math

import cv2
import numpy as np

from vision.reader.networks import outputs
from vision.reader.networks.black_cards import as_white_cards, on_black
from vision.reader.pose import IndexPose

CROP_WIDTH, CROP_HEIGHT = 40, 48
CROP_INDEX_PIXELS = 35  # the length of the index within a crop
NEIGHBOURHOOD_PIXELS = (31, 31)
LOG_LEVELS = 2 * np.log(np.arange(256, dtype=np.float32) + 10)
PAPER_QUANTILE = 0.85
FAINTEST_INK_SHARE = 0.2  # of the paper's brightness


def finder_input(image: np.ndarray) -> np.ndarray:
    """Log brightness against its surroundings, which neither exposure nor a colour cast changes. Channels last."""
    levels = cv2.LUT(image, LOG_LEVELS)
    levels -= cv2.blur(levels, NEIGHBOURHOOD_PIXELS)
    below, beside = (-side % outputs.FINDER_MULTIPLE_PIXELS for side in image.shape[:2])
    return cv2.copyMakeBorder(levels, 0, below, 0, beside, cv2.BORDER_CONSTANT)


def peaks(cells: np.ndarray, least_heat: float, most: int) -> list[tuple[float, IndexPose]]:
    """The hottest local maxima of one finder output, with their heat."""
    logits = cells[outputs.HEAT]
    is_peak = (logits > math.log(least_heat / (1 - least_heat))) & (logits >= cv2.dilate(logits, None))
    rows, columns = np.nonzero(is_peak)
    found = []
    for peak in np.argsort(-logits[rows, columns])[:most]:
        row, column = int(rows[peak]), int(columns[peak])
        logit, shift_x, shift_y, log_length, cosine, sine = cells[:, row, column].tolist()
        x, y = (column + shift_x) * outputs.STRIDE, (row + shift_y) * outputs.STRIDE
        pose = IndexPose(x, y, outputs.FINDER_INDEX_PIXELS * math.exp(log_length), math.atan2(sine, cosine))
        found.append((1 / (1 + math.exp(-logit)), pose))
    return found


def upright(
    image: np.ndarray,
    pose: IndexPose,
    size: tuple[int, int] = (CROP_WIDTH, CROP_HEIGHT),
    length: float = CROP_INDEX_PIXELS,
    interpolation: int = cv2.INTER_LINEAR,
) -> np.ndarray:
    """A crop with the index upright in its middle, `length` pixels long."""
    cosine, sine = (pose.length / length * part(pose.angle) for part in (math.cos, math.sin))
    left, top = pose.point((1 - size[0]) / 2 / length, (1 - size[1]) / 2 / length)
    matrix = np.array([[sine, cosine, left], [-cosine, sine, top]])
    return cv2.warpAffine(
        image, matrix, size, flags=interpolation | cv2.WARP_INVERSE_MAP, borderMode=cv2.BORDER_REPLICATE
    )


def classifier_input(crops: np.ndarray) -> np.ndarray:
    """Crops with their paper at 0 and their darkest ink at about -2, whatever the light. Channels first."""
    planes = np.ascontiguousarray(crops.transpose(0, 3, 1, 2), np.float32) + 4
    for number in np.flatnonzero(on_black(crops)):
        planes[number] = as_white_cards(crops[number]).transpose(2, 0, 1) + np.float32(4)
    middle = planes[:, :, 7:-7:2, 11:-11:2].reshape(len(crops), 3, -1)
    middle = np.sort(middle, axis=2)
    paper = middle[:, :, int(PAPER_QUANTILE * middle.shape[2])]
    depth = np.maximum(1 - (middle[:, :, 2] / paper).min(1), FAINTEST_INK_SHARE)
    gain = 2 / depth[:, None, None, None]
    planes *= gain / paper[:, :, None, None]
    planes -= gain
    return planes.clip(-3, 1.5, out=planes)
