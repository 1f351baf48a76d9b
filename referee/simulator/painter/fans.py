"""A hand of cards as one sprite. Lengths are millimetres."""

from collections.abc import Sequence

import cv2
import numpy as np

from referee.simulator.painter.optics import matrix_of
from referee.simulator.painter.scene import Pose
from referee.simulator.painter.sketch import Sprite
from referee.simulator.painter.stamping import Patch, outline_of, shift, stamp

STEP_DEGREES, WIDEST_DEGREES = 13.0, 95.0
PIVOT_BELOW_MIDDLE = 48.0
SHEET_WIDTH, SHEET_HEIGHT = 200.0, 150.0


def paint_fan(cards: Sequence[Sprite], foreshortening: float) -> Sprite:
    density, step = cards[0].density, min(STEP_DEGREES, WIDEST_DEGREES / len(cards))
    width, height = round(SHEET_WIDTH * density), round(SHEET_HEIGHT * density)
    sheet = np.zeros((height, width, 4), np.uint8)
    to_sheet = matrix_of(Pose(width / 2, height / 2), density) @ np.diag((1, foreshortening, 1))
    for number, card in enumerate(cards):
        pose = Pose(0, PIVOT_BELOW_MIDDLE, step * (number - (len(cards) - 1) / 2)).moved(down=-PIVOT_BELOW_MIDDLE)
        placing = to_sheet @ matrix_of(pose, 1 / density) @ shift(-card.anchor[0], -card.anchor[1])
        left, top, *size = cv2.boundingRect(outline_of(placing, card.pixels))
        layer = cv2.warpAffine(card.pixels, (shift(-left, -top) @ placing)[:2], size)
        clear = cv2.merge([cv2.bitwise_not(cv2.extractChannel(layer, 3))] * 4)
        stamp(sheet, [Patch(left, top, clear, layer)])
    return Sprite(sheet, density, (width / 2, height / 2)).cropped(SHEET_HEIGHT)
