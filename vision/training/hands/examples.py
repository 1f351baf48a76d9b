"""Painted moments as the hand finder sees them, with the answers that it should give."""

import cv2
import numpy as np

from vision.motion import hands
from vision.training.painting.chance import Chance
from vision.training.painting.hands.scenes import FINER, PaintedMoment, paint_moment
from vision.training.painting.hands.table import PaintedTable

SHAPES = ((64, 112), (64, 96), (96, 96))
CARD_PIXELS = (10, 15)
TABLES, MOMENTS_A_TABLE = 2, 8
# Every cell this near the fingertips is right, so that the heat tells whether a hand is there and not in which cell.
NEAR_ENOUGH_CELLS, NEAR_ENOUGH_HAND_LENGTHS = 0.75, 0.14  # whichever is more
CARRYING_PIXELS = 2.0  # a hand that moves less may as well be resting on a card
# After the network's own channels, the target says where each counts.
HEAT_COUNTS, NEAR, MOVES = hands.CHANNELS, hands.CHANNELS + 1, hands.CHANNELS + 2


def painted_examples(chance: Chance, shape: tuple[int, int]) -> tuple[np.ndarray, np.ndarray]:
    """The network's input and its target, for some moments at each of a few tables."""
    height, width = (FINER * side for side in shape)
    tables = [PaintedTable(chance, height, width, FINER * chance.scale(*CARD_PIXELS)) for _ in range(TABLES)]
    moments = [paint_moment(table) for table in tables for _ in range(MOMENTS_A_TABLE)]
    pixels = [hands.network_input(*map(np.ascontiguousarray, np.dsplit(moment.pictures, 3))) for moment in moments]
    return np.stack(pixels), np.stack([_target(moment) for moment in moments])


def _target(moment: PaintedMoment) -> np.ndarray:
    rows, columns = (side // hands.CELL_PIXELS for side in moment.body.shape)
    target = np.zeros((MOVES + 1, rows, columns), np.float32)
    quarters = cv2.resize(moment.body, (2 * columns, 2 * rows), interpolation=cv2.INTER_AREA)
    target[hands.BODY] = quarters.reshape(rows, 2, columns, 2).transpose(1, 3, 0, 2).reshape(4, rows, columns) / 255
    target[HEAT_COUNTS, 1:-1, 1:-1] = 1
    centres = np.arange(columns) + 0.5 + 1j * (np.arange(rows)[:, None] + 0.5)
    for hand in (hand for hand in moment.hands if hand.load != "fan"):
        spot = hand.spot / hands.CELL_PIXELS
        if not (1 <= spot.real < columns - 1 and 1 <= spot.imag < rows - 1):
            continue
        shift = spot - centres
        apart = np.abs(shift) / max(NEAR_ENOUGH_CELLS, NEAR_ENOUGH_HAND_LENGTHS * hand.length / hands.CELL_PIXELS)
        heat = np.where(apart <= 1, 1, np.exp(-(apart**2) / 3))
        own = (heat > target[hands.HEAT]) & (heat > 0.25)
        target[hands.HEAT] = np.maximum(target[hands.HEAT], heat)
        towards, load = hand.towards_shoulder, hand.load
        target[hands.SHIFT, own] = shift[own].real, shift[own].imag
        target[hands.SHIFT.stop : hands.BODY.start, own] = np.array(
            [[towards.real, towards.imag, load == "face", load == "back"]]
        ).T
        target[NEAR, own], target[MOVES, own] = heat[own], heat[own] * (abs(hand.step) > CARRYING_PIXELS)
    return target
