"""Batches of painted chips, with what the finder should say of each cell."""

import math
from collections import deque

import numpy as np

from vision.chips import cells
from vision.chips.cells import LARGEST, SMALLEST, STRIDE, USUAL
from vision.training.painting.chance import Chance
from vision.training.painting.chips.scenes import (
    APART,
    BURIED,
    HEAPED,
    OVERLAPPING,
    TOUCHING,
    ChipScene,
    ChipStudio,
    Spill,
)

SIDE = 144
WITH_CHIPS, WITHOUT, REPEATED = 6, 1, 1  # scenes in a batch
REMEMBERED = 300
FOOLED = 0.25  # a scene with no chips is shown again while it draws this much heat
HOPELESS = 0.7  # but not this much: the painter has made a true disc by chance
CELLS = SIDE // STRIDE
COUNTED = cells.OUTPUT_CHANNELS  # the target's extra channel: 0 where a chip may be found or missed without blame
DOUBTFUL_SIZE = 1.35  # how far outside the known radii a chip is still no mistake
_CELL_CENTRES = (np.arange(CELLS, dtype=np.float32) + 0.5) * STRIDE - 0.5


def some_chips(chance: Chance) -> Spill:
    cards, litter = chance.choice((0, 0, 0, 1, 2, 3)), chance.choice((0, 0, 0, 1))
    if chance.odds(0.06):  # too near: their labels, spots and holes must not pass for chips
        return Spill(chance.randint(2, 6), chance.scale(LARGEST, 80), OVERLAPPING, cards=cards, margin=-0.3)
    radius = chance.scale(SMALLEST, LARGEST) if chance.odds(0.55) else chance.uniform(12, 19)
    if chance.odds(0.42):
        stacked = chance.odds(0.22)
        closest = APART if stacked else chance.choice((OVERLAPPING, APART, 3, 4))
        return Spill(chance.randint(1, 5), radius, closest, 0.8 * stacked, cards, litter, chance.odds(0.08), margin=0.7)
    closest = chance.choices((APART, TOUCHING, 1.3, OVERLAPPING, HEAPED), (4, 16, 32, 38, 10))[0]
    count = math.ceil(min(30, (SIDE / radius) ** 2 / 5) * chance.uniform(0.08, 1))
    return Spill(
        count,
        radius,
        closest,
        0.6 * chance.odds(0.04),
        cards,
        litter,
        chance.odds(0.06),
        margin=chance.choice((-0.5, 0.5, 1)),
    )


def no_chips(chance: Chance) -> Spill:
    if chance.odds(0.35):
        return Spill(0, USUAL, on_print=True)
    return Spill(0, chance.scale(8, 110), cards=chance.choice((0, 0, 1, 2, 3, 5)), litter=chance.choice((0, 0, 1)))


def target(scene: ChipScene) -> np.ndarray:
    wanted = np.zeros((COUNTED + 1, CELLS, CELLS), np.float32)
    wanted[COUNTED] = 1
    for chip in scene.chips:
        column, row = (math.floor((value + 0.5) / STRIDE) for value in (chip.x, chip.y))
        across, down = (chip.x - _CELL_CENTRES)[None], (chip.y - _CELL_CENTRES)[:, None]
        distance = (across**2 + down**2) / chip.radius**2
        if not (
            SMALLEST <= chip.radius <= LARGEST
            and 0 <= min(row, column) <= max(row, column) < CELLS
            and chip.shown >= 0.75 * BURIED
        ):
            if chip.radius < LARGEST * DOUBTFUL_SIZE:
                wanted[COUNTED, distance < 0.3] = 0
            continue
        heat = np.exp((distance[row, column] - distance) / (2 * max(0.24, 3 / chip.radius) ** 2))
        nearest = heat > wanted[cells.HEAT]
        for channel, value in enumerate(
            (heat, across / STRIDE, down / STRIDE, math.log(chip.radius / USUAL), chip.heaped)
        ):
            np.copyto(wanted[channel], value, where=nearest)
    return wanted


class FinderExamples:
    """Fresh scenes, and another look at those in which the network saw chips that were not there."""

    def __init__(self, studio: ChipStudio, chance: Chance) -> None:
        self._studio, self._chance = studio, chance
        self._scenes: list[ChipScene] = []
        self._deceptive: deque[np.ndarray] = deque(maxlen=REMEMBERED)

    def batch(self) -> tuple[np.ndarray, np.ndarray]:
        studio, chance = self._studio, self._chance
        if chance.odds(0.5):
            studio.renew()
        self._scenes = [studio.scene(SIDE, some_chips(chance)) for _ in range(WITH_CHIPS)]
        for _ in range(min(REPEATED, len(self._deceptive))):
            turned = np.rot90(self._deceptive.popleft(), chance.randint(1, 3))
            self._scenes.append(ChipScene(np.ascontiguousarray(turned), []))
        while len(self._scenes) < WITH_CHIPS + WITHOUT + REPEATED:
            self._scenes.append(studio.scene(SIDE, no_chips(chance)))
        images = np.stack([cells.network_input(scene.image) for scene in self._scenes])
        return images.transpose(0, 3, 1, 2), np.stack([target(scene) for scene in self._scenes])

    def grade(self, hottest: np.ndarray) -> None:
        """Take the greatest heat that the network gave each scene of the last batch."""
        graded = zip(self._scenes, hottest, strict=True)
        self._deceptive.extend(scene.image for scene, heat in graded if FOOLED < heat < HOPELESS and not scene.chips)
