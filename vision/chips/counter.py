"""Surveys a picture for the size of its chips, then looks closely at that size."""

import math
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np

from vision.chips import cells, crops
from vision.chips.candidates import (
    CLEAR,
    COUNTED,
    Candidate,
    agreed,
    decide,
    distinct,
    evidence,
    is_print,
    likely_radii,
)
from vision.chips.check import check
from vision.chips.colours import by_colour, lies_on_bare_table
from vision.chips.scan import scan
from vision.reader.networks.runtime import WEIGHTS, Network
from vision.reader.networks.search import Pyramid

SURVEY_PIXELS = 2.4e6  # the finest view of the first survey
MOST_PIXELS = 13e6  # the finest view of all
SMALLEST_VIEW = 40
SURVEY_ZOOM, MOST_ZOOM = 1.3, 2.0
GLANCE_OCTAVES = 3  # coarser views hold chips as large as a close-up's, which a whole table has not
SAMPLE = 24  # the candidates of each survey that are checked before they vote on the chips' size
MOST_CHECKED = 600  # several boxes of chips; a spotted cloth must not take all day
# The radius to which each close look magnifies the chips, and whether it mirrors the picture.
CLOSE_LOOKS = ((13.5, True), (18.0, False))


class Chip(NamedTuple):
    x: float
    y: float
    radius: float


@dataclass(frozen=True)
class ChipCount:
    count: int
    sure: bool  # False asks to spread the chips out
    chips: tuple[Chip, ...]  # from the top of the picture down
    doubts: tuple[Chip, ...] = ()  # where it saw a heap, a stack, or what may or may not be a chip


def _weigh(image: np.ndarray, candidates: list[Candidate]) -> tuple[list[Candidate], list[Candidate]]:
    """The chips, and whatever casts doubt on their number."""
    if is_print(candidates):
        return [], [seen for seen in candidates if seen.score >= COUNTED]
    chips, doubts = decide(by_colour(image, candidates))
    if len(chips) == 1 and not lies_on_bare_table(image, chips[0]):  # it may as well be printed on a card
        return chips, doubts or chips
    return chips, doubts


def _survey_zooms(image: np.ndarray) -> list[float]:
    """The finest first. A picture too small for any has none."""
    finest = min(SURVEY_ZOOM, math.sqrt(SURVEY_PIXELS / (image.shape[0] * image.shape[1])))
    octaves = math.floor(math.log2(min(image.shape[:2]) * finest / SMALLEST_VIEW)) + 1
    return [finest / 2**octave for octave in range(octaves)]


class ChipCounter:
    """Keeps nothing between pictures, and runs on the caller's thread alone."""

    def __init__(self, weights: Path = WEIGHTS) -> None:
        self._finder, self._checker = Network(weights / cells.WEIGHTS_FILE), Network(weights / crops.WEIGHTS_FILE)

    def count(self, image: np.ndarray) -> ChipCount:
        """Count the chips in a BGR picture."""
        chips, doubts = (
            tuple(Chip(seen.x, seen.y, seen.radius) for seen in sorted(some, key=lambda seen: seen.y))
            for some in _weigh(image, self._candidates(image))
        )
        return ChipCount(len(chips), not doubts, chips, doubts)

    def sees_a_chip(self, image: np.ndarray, where: np.ndarray) -> bool:
        """A glance, at a small part of the cost of a count. `where` is a mask of the picture, of any size."""
        scale = np.divide(image.shape[1::-1], where.shape[::-1])
        outlines = cv2.findContours(where, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
        boxes = [(*one.min((0, 1)) * scale, *(one.max((0, 1)) + 1) * scale) for one in outlines]

        def is_there(seen: Candidate) -> bool:
            x, y = np.clip((seen.x, seen.y) // scale, 0, np.subtract(where.shape[::-1], 1)).astype(int)
            return bool(where[y, x])

        pyramid = Pyramid(image)
        for zoom in _survey_zooms(image)[:GLANCE_OCTAVES]:
            survey = list(filter(is_there, distinct(scan(self._finder, pyramid, zoom, near=boxes))))
            if any(seen.score >= CLEAR for seen in check(self._checker, pyramid, survey[:SAMPLE])):
                return True
        return False

    def _candidates(self, image: np.ndarray) -> list[Candidate]:
        pyramid, pixels, zooms = Pyramid(image), image.shape[0] * image.shape[1], _survey_zooms(image)
        found = self._search(pyramid, zooms)
        if zooms and not evidence(found) and 2 * zooms[0] <= SURVEY_ZOOM:  # a large photo may yet hold tiny chips
            return self._search(pyramid, [min(1, math.sqrt(MOST_PIXELS / pixels))]) or found
        return found

    def _search(self, pyramid: Pyramid, zooms: list[float]) -> list[Candidate]:
        surveys = [distinct(scan(self._finder, pyramid, zoom)) for zoom in zooms]
        sample = check(self._checker, pyramid, [seen for survey in surveys for seen in survey[:SAMPLE]], views=1)
        survey = [seen for survey in surveys for seen in survey]
        rivals = [self._look_closely(pyramid, radius, survey) for radius in likely_radii(distinct(sample))]
        return max(rivals, key=evidence, default=[])

    def _look_closely(self, pyramid: Pyramid, radius: float, survey: list[Candidate]) -> list[Candidate]:
        near = [(seen.x, seen.y, seen.x, seen.y) for seen in survey if radius / 2 < seen.radius < radius * 2]
        looks = [
            scan(self._finder, pyramid, min(MOST_ZOOM, size / radius), mirror, near) for size, mirror in CLOSE_LOOKS
        ]
        return distinct(check(self._checker, pyramid, agreed(looks)[:MOST_CHECKED]))
