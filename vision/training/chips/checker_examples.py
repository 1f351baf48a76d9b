"""Batches of crops for the chip checker: true chips, and whatever else the finder proposes."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from vision.chips import crops
from vision.chips.candidates import Candidate
from vision.chips.cells import LARGEST, SMALLEST
from vision.training.chips.finder_examples import SIDE, no_chips, some_chips
from vision.training.painting.chance import Chance
from vision.training.painting.chips.scenes import (
    APART,
    BURIED,
    HEAPED,
    OVERLAPPING,
    TOUCHING,
    ChipStudio,
    Spill,
    TrueChip,
)

JITTER = np.array((0.09, 0.09, 0.07))  # the finder's usual errors, as a correction
SAME_PLACE, SAME_SIZE = 0.55, 0.5  # in radii and in log radius: a proposal this near to a chip is no fair negative
LEAST_SHOWN = 0.75 * BURIED
MOST_FALSE = 5  # proposals kept from one scene
MOST_TRUE = 9


@dataclass(frozen=True, slots=True)
class ProposedPlace:
    image: np.ndarray
    x: float
    y: float
    radius: float
    chip: TrueChip | None


def _spill(chance: Chance) -> Spill:
    radius, cards = chance.uniform(10, LARGEST), chance.choice((0, 0, 1, 2))
    if chance.odds(0.3):
        return no_chips(chance) if chance.odds(0.6) else Spill(0, radius, cards=chance.randint(0, 5), litter=3)
    if chance.odds(0.35):  # so crowded that several chips lie over one
        return Spill(round((SIDE / radius) ** 2 / 4), radius, OVERLAPPING, cards=cards // 2, margin=0)
    if chance.odds(0.4):
        return Spill(chance.randint(2, 7), radius, chance.choice((APART, TOUCHING)), 0.7, cards, margin=1)
    return Spill(14, radius, HEAPED, cards=cards, margin=1) if chance.odds(0.06) else some_chips(chance)


def _is_near(place: Candidate, chip: TrueChip) -> bool:
    return (
        math.hypot(place.x - chip.x, place.y - chip.y) < SAME_PLACE * chip.radius
        and abs(math.log(place.radius / chip.radius)) < SAME_SIZE
    )


class CheckerExamples:
    """Shows every place once, and again, turned and framed afresh, the more often the harder it proves."""

    BATCH, FRESH = 96, 40
    KEPT = 30_000
    UNSEEN_PRIORITY, MOST_PRIORITY, LEAST_PRIORITY = 1.0, 0.5, 0.01

    def __init__(self, studio: ChipStudio, chance: Chance, finder: Callable[[np.ndarray], np.ndarray]) -> None:
        self._studio, self._chance, self._finder = studio, chance, finder
        self._places: dict[int, ProposedPlace] = {}
        self._priority, self._showings = np.zeros(self.KEPT), np.zeros(self.KEPT)
        self._painted, self._wanted = 0, 20 * self.BATCH
        self._chosen = np.zeros(0, int)

    def _paint(self) -> list[ProposedPlace]:
        chance = self._chance
        if chance.odds(0.15):
            self._studio.renew()
        # The worst pictures hide chips from anyone, and would crowd out those that can teach something.
        scene = self._studio.scene(SIDE, replace(_spill(chance), clean=chance.choice((0, 0.3, 0.6, 0.9))))
        chips = [
            chip
            for chip in scene.chips
            if SMALLEST <= chip.radius <= 1.2 * LARGEST
            and chip.shown >= LEAST_SHOWN
            and min(chip.x, chip.y, SIDE - chip.x, SIDE - chip.y) > 0.2 * chip.radius
        ]
        chips = sorted(chips, key=lambda chip: chip.shown * chance.random())[:MOST_TRUE]
        lures = sorted(map(Candidate._make, self._finder(scene.image).tolist()), key=lambda seen: -seen.score)
        lures = [lure for lure in lures if not any(_is_near(lure, chip) for chip in scene.chips)][:MOST_FALSE]
        for chip in chips:
            if chance.odds(0.15):  # the gap between chips, or the rim of one
                slip = chip.radius * chance.uniform(0.7, 1.7) * 1j ** chance.uniform(0, 4)
                lure = Candidate(chip.x + slip.real, chip.y + slip.imag, chip.radius, 0, 0)
                lures += [] if any(_is_near(lure, other) for other in scene.chips) else [lure]
        return [ProposedPlace(scene.image, chip.x, chip.y, chip.radius, chip) for chip in chips] + [
            ProposedPlace(scene.image, lure.x, lure.y, lure.radius, None) for lure in lures
        ]

    def batch(self) -> tuple[np.ndarray, np.ndarray]:
        """Crops, and for each a row like the checker's answer."""
        chance, arrays = self._chance, self._chance.arrays
        self._wanted += self.FRESH
        while self._painted < self._wanted:
            for place in self._paint():
                slot = self._painted % self.KEPT
                self._places[slot], self._priority[slot], self._showings[slot] = place, self.UNSEEN_PRIORITY, 0
                self._painted += 1
        self._chosen = arrays.choice(self.KEPT, self.BATCH, p=self._priority / self._priority.sum())
        errors = arrays.normal(0, 1, (self.BATCH, 3)).clip(-2, 2) * JITTER * arrays.uniform(0.2, 1.5, (self.BATCH, 1))
        pictures, targets = [], np.zeros((self.BATCH, crops.CORRECTION.stop), np.float32)
        for row, (slot, error) in enumerate(zip(self._chosen.tolist(), errors, strict=True)):
            place, directions = self._places[slot], crops.axes(chance.uniform(0, math.tau), chance.odds(0.5))
            error = error if place.chip else error / 2
            radius = place.radius * math.exp(-error[2])
            x, y = (place.x, place.y) - directions @ error[:2] * radius
            pixels = crops.crop(place.image, x, y, radius, directions)
            pictures.append(pixels[..., arrays.permutation(3)].copy() if chance.odds(0.15) else pixels)
            if place.chip:
                targets[row] = 1, place.chip.heaped, *(error * crops.CORRECTION_GAIN)
        return crops.checker_input(pictures), targets

    def grade(self, losses: np.ndarray) -> None:
        """Note how hard the last batch proved. Priority fades with each showing, lest junk be memorised."""
        self._showings[self._chosen] += 1
        hardness = losses.clip(self.LEAST_PRIORITY, self.MOST_PRIORITY)
        self._priority[self._chosen] = hardness / self._showings[self._chosen]
