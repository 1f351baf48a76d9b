"""The small frame that motion is watched in, and arithmetic on it. A mask holds 0 or 255."""

import cv2
import numpy as np

SHORT_SIDE_PIXELS = 120
LEVELS = np.arange(256, dtype=np.float32)
# On a square-root scale sensor noise is equally strong in light and shade, so one threshold serves both.
SQUARE_ROOT = np.round(np.sqrt(LEVELS * 255)).astype(np.uint8)
SAMPLE_STEP_PIXELS = 11
SAME_GAIN = 0.008


def shrink_factor(frame: np.ndarray) -> float:
    """Frame pixels to one thumbnail pixel."""
    return float(min(frame.shape[:2]) / SHORT_SIDE_PIXELS)


def thumbnail(frame: np.ndarray) -> np.ndarray:
    factor = shrink_factor(frame)
    width, height = round(frame.shape[1] / factor), round(frame.shape[0] / factor)
    # Averaging every pixel of the frame would cost ten times as much as averaging a few for each new one.
    double = cv2.resize(frame, (2 * width, 2 * height), interpolation=cv2.INTER_NEAREST)
    small = cv2.resize(double, (width, height), interpolation=cv2.INTER_AREA)
    return cv2.LUT(cv2.GaussianBlur(small, (3, 3), 0.6), SQUARE_ROOT)


def gain_between(old: np.ndarray, new: np.ndarray) -> np.ndarray | None:
    """How much brighter each colour has become over most of the picture. None if it has hardly changed."""
    now, before = (cv2.max(picture[4::SAMPLE_STEP_PIXELS, 4::SAMPLE_STEP_PIXELS], (1, 1, 1)) for picture in (new, old))
    gains = cv2.sort(cv2.divide(now, before, dtype=cv2.CV_32F).reshape(-1, 3), cv2.SORT_EVERY_COLUMN)
    gain = cv2.mean(gains[3 * len(gains) // 8 : 5 * len(gains) // 8, None])[:3]
    return np.array(gain) if any(abs(one - 1) >= SAME_GAIN for one in gain) else None


def relit(picture: np.ndarray, gain: np.ndarray | None) -> np.ndarray:
    return picture if gain is None else cv2.transform(picture, np.diag(gain))


def distance(one: np.ndarray, other: np.ndarray) -> np.ndarray:
    """The largest difference of any colour channel, for each pixel."""
    blue, green, red = cv2.split(cv2.absdiff(one, other))
    return cv2.max(cv2.max(blue, green), red)


def above(levels: np.ndarray, threshold: float) -> np.ndarray:
    mask: np.ndarray = cv2.threshold(levels, threshold, 255, cv2.THRESH_BINARY)[1]
    return mask


def grow(mask: np.ndarray, radius: float) -> np.ndarray:
    side = 2 * round(radius) + 1
    return cv2.dilate(mask, np.ones((side, side), np.uint8))
