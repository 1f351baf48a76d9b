"""What the chip network takes in and gives out. Training and counting share it."""

import cv2
import numpy as np

WEIGHTS_FILE = "chips.onnx"
STRIDE = 4  # pixels to a cell of the output
COARSEST_STRIDE = 16
SMALLEST, USUAL, LARGEST = 7.5, 14.0, 23.0  # the radii that the network knows, in pixels
HEAT, SHIFT_X, SHIFT_Y, LOG_RADIUS, HEAPED = range(5)
INPUT_CHANNELS, OUTPUT_CHANNELS = 4, 5

_LOG_LEVELS = np.log((np.arange(256, dtype=np.float32) + 24) / 128)
_DETAIL_GAIN = 14


def network_input(image: np.ndarray) -> np.ndarray:
    """Log colour, and a channel of fine detail that lifts the faint edge between two chips of one colour."""
    colour = cv2.LUT(image, _LOG_LEVELS)
    grey = cv2.cvtColor(colour, cv2.COLOR_BGR2GRAY)
    detail = (grey - cv2.blur(grey, (7, 7))) * _DETAIL_GAIN
    return cv2.merge([colour, detail / (1 + np.abs(detail))])
