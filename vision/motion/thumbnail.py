"""The small frame that motion is watched in, and arithmetic on it."""

import cv2
import numpy as np

SHORT_SIDE = 180
LEVELS = np.arange(256, dtype=np.float32)
# On a square-root scale sensor noise is equally strong in light and shade, so one threshold serves both.
SQUARE_ROOT = np.round(np.sqrt(LEVELS * 255)).astype(np.uint8)
SAMPLE_STEP = 9
SHADE_STEP, SAME_HUE, SMOOTH, FAR = 3, 0.05, 0.02, 0.05
SAME_GAIN = 0.008


def shrink_factor(frame: np.ndarray) -> float:
    """Frame pixels to one thumbnail pixel."""
    return float(min(frame.shape[:2]) / SHORT_SIDE)


def thumbnail(frame: np.ndarray) -> np.ndarray:
    factor = shrink_factor(frame)
    width, height = round(frame.shape[1] / factor), round(frame.shape[0] / factor)
    # Averaging every pixel of the frame would cost several times as much as sampling a third of its rows.
    wide = cv2.resize(frame, (2 * width, height), interpolation=cv2.INTER_LINEAR)
    small = cv2.resize(wide, (width, height), interpolation=cv2.INTER_LINEAR)
    return cv2.LUT(cv2.blur(small, (2, 2)), SQUARE_ROOT)


def relit(old: np.ndarray, new: np.ndarray) -> np.ndarray:
    """`old` as it would look under the exposure and colour balance of `new`."""
    before, after = (image[::SAMPLE_STEP, ::SAMPLE_STEP].reshape(-1, 3).T + np.float32(1) for image in (old, new))
    middle = before.shape[1] // 2
    gain = np.partition(after / before, middle, axis=1)[:, middle]
    if np.abs(gain - 1).max() < SAME_GAIN:
        return old
    table = np.clip((LEVELS[:, None] + 1) * gain - 0.5, 0, 255).astype(np.uint8)
    return cv2.LUT(old, table[None])


def shaded(old: np.ndarray, new: np.ndarray) -> np.ndarray:
    """`old` under the soft shadows and pools of light of `new`, judged where the two differ only in brightness."""
    ratio = (new[::SHADE_STEP, ::SHADE_STEP] + np.float32(2)) / (old[::SHADE_STEP, ::SHADE_STEP] + np.float32(2))
    gain = ratio.mean(axis=2)
    is_light = (np.ptp(ratio, axis=2) < SAME_HUE * gain) & (np.abs(gain - cv2.blur(gain, (3, 3))) < SMOOTH)
    weight = is_light.astype(np.float32)
    # Near pixels decide where there are any. Under an arm there are none, and far ones fill in.
    total, count = (cv2.blur(x, (3, 3)) + FAR * cv2.blur(x, (15, 15)) for x in (gain * weight, weight))
    field = cv2.resize((total + FAR**3) / (count + FAR**3), new.shape[1::-1], interpolation=cv2.INTER_LINEAR)
    return cv2.multiply(old, cv2.merge([field] * 3), dtype=cv2.CV_8U)


def distance(one: np.ndarray, other: np.ndarray) -> np.ndarray:
    """The largest difference of any colour channel, for each pixel."""
    blue, green, red = cv2.split(cv2.absdiff(one, other))
    return cv2.max(cv2.max(blue, green), red)


def grow(mask: np.ndarray, radius: float) -> np.ndarray:
    side = 2 * round(radius) + 1
    return cv2.dilate(mask, np.ones((side, side), np.uint8))
