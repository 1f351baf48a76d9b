"""Surveys a picture for the size of its chips, then looks closely at that size."""

import math
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np

from vision.chips.candidates import Candidate, agreed, decide, distinct, evidence, likely_radii
from vision.chips.cells import WEIGHTS_FILE
from vision.chips.scan import scan
from vision.reader.runtime import WEIGHTS, Network

SURVEY_PIXELS = 2.4e6  # the finest view of the first survey
MOST_PIXELS = 13e6  # the finest view of all
SMALLEST_VIEW = 40
SURVEY_ZOOM, MOST_ZOOM = 1.3, 2.0
# The radius to which each close look magnifies the chips, and how it mirrors the picture.
CLOSE_LOOKS = ((13.0, (1, -1)), (15.0, (-1, 1)), (17.0, (-1, -1)), (19.0, (1, 1)))


class Chip(NamedTuple):
    x: float
    y: float
    radius: float


@dataclass(frozen=True)
class ChipCount:
    count: int
    sure: bool  # False asks to spread the chips out
    chips: tuple[Chip, ...]  # from the top of the picture down


class ChipCounter:
    """Keeps nothing between pictures, and runs on the caller's thread alone."""

    def __init__(self, weights: Path = WEIGHTS / WEIGHTS_FILE) -> None:
        self._network = Network(weights)

    def count(self, image: np.ndarray) -> ChipCount:
        """Count the chips in a BGR picture."""
        found, sure = decide(self._candidates(image))
        chips = sorted((Chip(seen.x, seen.y, seen.radius) for seen in found), key=lambda chip: chip.y)
        return ChipCount(len(chips), sure, tuple(chips))

    def _candidates(self, image: np.ndarray) -> list[Candidate]:
        pixels = image.shape[0] * image.shape[1]
        finest = min(SURVEY_ZOOM, math.sqrt(SURVEY_PIXELS / pixels))
        octaves = math.floor(math.log2(min(image.shape[:2]) * finest / SMALLEST_VIEW)) + 1
        found = self._search(image, [finest / 2**octave for octave in range(octaves)])
        if not evidence(found) and 2 * finest <= SURVEY_ZOOM:  # a large photo may yet hold tiny chips
            return self._search(image, [min(1, math.sqrt(MOST_PIXELS / pixels))])
        return found

    def _search(self, image: np.ndarray, zooms: list[float]) -> list[Candidate]:
        survey = [seen for zoom in zooms for seen in scan(self._network, image, zoom)]
        rivals = [self._look_closely(image, radius, survey) for radius in likely_radii(distinct(survey))]
        return max(rivals, key=evidence, default=[])

    def _look_closely(self, image: np.ndarray, radius: float, survey: list[Candidate]) -> list[Candidate]:
        near = [seen for seen in survey if radius / 2 < seen.radius < radius * 2]
        return agreed(
            [scan(self._network, image, min(MOST_ZOOM, size / radius), mirror, near) for size, mirror in CLOSE_LOOKS]
        )
