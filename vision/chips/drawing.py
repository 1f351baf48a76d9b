"""Marks the counted chips on their picture."""

import cv2
import numpy as np

from vision.chips.counter import ChipCount
from vision.reader.drawing import AMBER, BLACK, GREEN

FONT = cv2.FONT_HERSHEY_SIMPLEX


def draw_chips(image: np.ndarray, counted: ChipCount) -> np.ndarray:
    """A copy with each chip ringed and numbered: green for a sure count, amber for an unsure one."""
    picture, colour = image.copy(), GREEN if counted.sure else AMBER
    for number, (x, y, radius) in enumerate(counted.chips, 1):
        line, scale = max(1, round(radius / 16)), radius / 36
        (width, height), _ = cv2.getTextSize(str(number), FONT, scale, line)
        corner = round(x - width / 2), round(y + height / 2)
        for ink, thickness in ((BLACK, 2 * line + 1), (colour, line)):  # edged in black, to show on any colour
            cv2.circle(picture, (round(x), round(y)), round(radius), ink, thickness, cv2.LINE_AA)
            cv2.putText(picture, str(number), corner, FONT, scale, ink, thickness, cv2.LINE_AA)
    return picture
