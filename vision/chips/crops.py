"""What the chip checker takes in and gives out. Training and counting share it."""

import math

import cv2
import numpy as np

from vision.chips.cells import network_input

WEIGHTS_FILE = "chip_checker.onnx"
SIDE, RADIUS = 64, 13.0  # of a crop and of the chip in its middle, in pixels
IS_CHIP, HEAPED = 0, 1
CORRECTION = slice(2, 5)  # to the right and down in radii, and the logarithm of the radius
CORRECTION_GAIN = 5.0
BRIGHTEST, MOST_GAIN = 235, 5.0
VIVID_SPREAD, MOST_VIVID_GAIN = 0.15, 4.0  # of the hues in a crop, in log levels


def axes(turn: float, mirrored: bool) -> np.ndarray:
    """The directions of a crop's rows and columns in the picture."""
    cosine, sine, across = math.cos(turn), math.sin(turn), -1 if mirrored else 1
    return np.array([[across * cosine, -sine], [across * sine, cosine]])


def crop(image: np.ndarray, x: float, y: float, radius: float, directions: np.ndarray) -> np.ndarray:
    """The chip and its surroundings, brightened so that a dim room looks like any other."""
    linear = directions * (radius / RADIUS)
    matrix = np.column_stack([linear, (x, y) - linear.sum(1) * (SIDE - 1) / 2])
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    pixels = cv2.warpAffine(image, matrix, (SIDE, SIDE), flags=flags, borderMode=cv2.BORDER_REPLICATE)
    return cv2.convertScaleAbs(pixels, alpha=BRIGHTEST / max(int(pixels.max()), BRIGHTEST / MOST_GAIN))


def vivid(pixels: np.ndarray) -> np.ndarray:
    """The crop with its hues pulled apart if they are all alike, so that a copper coin stands out from brown wood."""
    levels = np.log(pixels + np.float32(16))
    hues = levels - levels.mean(2, keepdims=True)
    hues -= hues.mean((0, 1))
    gain = max(1.0, VIVID_SPREAD / max(float(hues.std()), VIVID_SPREAD / MOST_VIVID_GAIN))
    return (np.exp(levels + (gain - 1) * hues) - 16).round().clip(0, 255).astype(np.uint8)


def checker_input(crops: list[np.ndarray]) -> np.ndarray:
    """Channels first."""
    return np.stack([network_input(pixels) for pixels in crops]).transpose(0, 3, 1, 2)
