"""Batches for the hand finder, from a pool of painted moments that is slowly renewed."""

import cv2
import numpy as np

from vision.motion import hands
from vision.training.painting.chance import Chance
from vision.training.painting.hands.scenes import FINER, PaintedHand, PaintedMoment, paint_moment
from vision.training.painting.hands.table import PaintedTable

SHAPES = ((64, 112), (64, 96), (96, 96))
CARD_PIXELS = (9, 16)
BATCH, FRESH_A_BATCH, POOL = 24, 8, 5000  # the pool of each shape
MOMENTS_A_TABLE = 4
HEAT_SPREAD_CELLS = 0.8
CARRYING_PIXELS = 2.0  # a hand that moves less may as well be resting on a card
# After the network's own channels, the target says where each counts.
HEAT_COUNTS, NEAR, MOVES = hands.CHANNELS, hands.CHANNELS + 1, hands.CHANNELS + 2


class HandExamples:
    def __init__(self, chance: Chance) -> None:
        self._chance = chance
        self._pools: dict[tuple[int, int], list[PaintedMoment]] = {shape: [] for shape in SHAPES}

    def batch(self) -> tuple[np.ndarray, np.ndarray]:
        chance, shape = self._chance, self._chance.choice(SHAPES)
        pool = self._pools[shape]
        for _ in range((FRESH_A_BATCH if pool else 5 * BATCH) // MOMENTS_A_TABLE):
            table = PaintedTable(chance, FINER * shape[0], FINER * shape[1], FINER * chance.scale(*CARD_PIXELS))
            pool += [paint_moment(table) for _ in range(MOMENTS_A_TABLE)]
        del pool[:-POOL]
        moments = [_flipped(moment, chance) for moment in chance.sample(pool, BATCH)]
        pixels = np.stack([hands.network_input(*map(np.ascontiguousarray, np.dsplit(m.pictures, 3))) for m in moments])
        return pixels, np.stack([_target(moment) for moment in moments])


def _flipped(moment: PaintedMoment, chance: Chance) -> PaintedMoment:
    (height, width), across, down = moment.body.shape, chance.choice((1, -1)), chance.choice((1, -1))

    def turned(vector: complex) -> complex:
        return complex(vector.real * across, vector.imag * down)

    middle = complex(width, height) / 2
    painted = [
        PaintedHand(middle + turned(hand.spot - middle), turned(hand.step), turned(hand.towards_shoulder), hand.load)
        for hand in moment.hands
    ]
    return PaintedMoment(moment.pictures[::down, ::across], moment.body[::down, ::across], painted)


def _target(moment: PaintedMoment) -> np.ndarray:
    rows, columns = (side // hands.CELL_PIXELS for side in moment.body.shape)
    target = np.zeros((MOVES + 1, rows, columns), np.float32)
    quarters = cv2.resize(np.ascontiguousarray(moment.body), (2 * columns, 2 * rows), interpolation=cv2.INTER_AREA)
    target[hands.BODY] = quarters.reshape(rows, 2, columns, 2).transpose(1, 3, 0, 2).reshape(4, rows, columns) / 255
    target[HEAT_COUNTS, 1:-1, 1:-1] = 1
    centres = np.arange(columns) + 0.5 + 1j * (np.arange(rows)[:, None] + 0.5)
    for hand in (hand for hand in moment.hands if hand.load != "fan"):
        spot = hand.spot / hands.CELL_PIXELS
        if not (1 <= spot.real < columns - 1 and 1 <= spot.imag < rows - 1):
            continue
        shift = spot - centres
        heat = np.exp(-(np.abs(shift) ** 2) / (2 * HEAT_SPREAD_CELLS**2)).clip(0, 0.99)
        heat[int(spot.imag), int(spot.real)] = 1
        own = (heat > target[hands.HEAT]) & (heat > 0.15)
        target[hands.HEAT] = np.maximum(target[hands.HEAT], heat)
        towards, load = hand.towards_shoulder, hand.load
        target[hands.SHIFT, own] = shift[own].real, shift[own].imag
        target[hands.SHIFT.stop : hands.BODY.start, own] = np.array(
            [[towards.real, towards.imag, load == "face", load == "back"]]
        ).T
        target[NEAR, own], target[MOVES, own] = heat[own], heat[own] * (abs(hand.step) > CARRYING_PIXELS)
    return target
