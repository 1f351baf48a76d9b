"""Finds hands in the thumbnail with a small network, which sees the picture, the table at rest and the frame before."""

import math
from functools import cache
from typing import NamedTuple

import cv2
import numpy as np

from vision.reader.networks.runtime import WEIGHTS, Network

HANDS_FILE = "hands.onnx"
CARD_PIXELS = 12  # a card's length, as the network likes to see it
CELL_PIXELS, BLOCK_PIXELS = 4, 16  # it answers for each cell, and takes whole blocks
MOST_BLOCKS = 9  # across. What lies farther from the layout is left out
# The channels of its answer. BODY holds the four quarters of the cell.
HEAT, SHIFT, TOWARDS_SHOULDER, CARRIES, BODY = 0, np.s_[1:3], np.s_[3:5], np.s_[5:7], np.s_[7:11]
CHANNELS = 11
LEAST_HEAT = -0.5  # as log odds

_LEVELS = np.arange(256, dtype=np.float32) - 128
# A dark arm on dark wood differs by a few levels and a card by a hundred. This keeps both in sight.
SOFTENED = 2 * _LEVELS / (np.abs(_LEVELS) + 10)


class Fingers(NamedTuple):
    """The fingertips of one hand, in thumbnail pixels. What it carries can be told only while it moves."""

    spot: complex
    towards_shoulder: complex  # a unit vector
    sureness: float
    carries_face: float
    carries_back: float


def network_input(image: np.ndarray, rest: np.ndarray, previous: np.ndarray) -> np.ndarray:
    """Eight channels: the picture, and how it differs from the other two."""
    level = sum(cv2.mean(image)[:3]) / 3 + 1
    shades = (_LEVELS + 128 - level) * (3 / level)
    from_rest, from_previous = (cv2.split(cv2.addWeighted(image, 0.5, other, -0.5, 128)) for other in (rest, previous))
    pixels = np.empty((8, *image.shape[:2]), np.float32)
    for at, plane in enumerate((*cv2.split(image), *from_rest, *from_previous[1:])):
        cv2.LUT(plane, shades if at < 3 else SOFTENED, pixels[at])
    return pixels


@cache
def _network() -> Network:
    return Network(WEIGHTS / HANDS_FILE, has_one_shape=True)


def find_hands(
    image: np.ndarray, rest: np.ndarray, previous: np.ndarray, middle: complex, card_length: float
) -> tuple[list[Fingers], np.ndarray]:
    """The hands that hold no fan of cards, and a mask of people and all that they hold."""
    height, width = image.shape[:2]
    (left, across, columns), (top, down, rows) = (
        _window(side, at, card_length) for side, at in ((width, middle.real), (height, middle.imag))
    )
    box = np.s_[top : top + down, left : left + across]
    pixels = network_input(*(cv2.resize(picture[box], (columns, rows)) for picture in (image, rest, previous)))
    cells = _network()(pixels[None])[0][0]
    quarters = cells[BODY].reshape(2, 2, *cells.shape[1:]).transpose(2, 0, 3, 1).reshape(rows // 2, columns // 2)
    body = np.zeros((height, width), np.uint8)
    body[box] = cv2.compare(cv2.resize(quarters, (across, down)), 0.0, cv2.CMP_GT)

    def in_thumbnail(x: float, y: float) -> complex:
        return complex(x * CELL_PIXELS * across / columns, y * CELL_PIXELS * down / rows)

    heat, found = cells[HEAT, 1:-1, 1:-1], []  # at the very edge, too little of a hand shows to tell
    for row, column in (np.argwhere((heat > LEAST_HEAT) & (heat == cv2.dilate(heat, None))) + 1).tolist():
        cell = cells[:, row, column].tolist()
        (x, y), towards = cell[SHIFT], in_thumbnail(*cell[TOWARDS_SHOULDER]) or 1
        sureness, face, back = (0.5 + math.tanh(odds / 2) / 2 for odds in (cell[HEAT], *cell[CARRIES]))
        spot = complex(left, top) + in_thumbnail(column + 0.5 + x, row + 0.5 + y)
        found.append(Fingers(spot, towards / abs(towards), sureness, face, back))
    return found, body


def _window(side: int, middle: float, card_length: float) -> tuple[int, int, int]:
    """Along one side: the first pixel, how many are taken, and how many the network gets for them."""
    block = BLOCK_PIXELS * card_length / CARD_PIXELS
    length = min(side, round(MOST_BLOCKS * block))
    return min(max(0, round(middle - length / 2)), side - length), length, BLOCK_PIXELS * max(2, round(length / block))
