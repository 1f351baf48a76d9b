"""Runs the finder over a picture of any size, in bounded memory."""

import math
from collections.abc import Iterator
from dataclasses import replace
from itertools import product

import cv2
import numpy as np

from vision.reader.networks import outputs
from vision.reader.networks.black_cards import as_white_cards, may_hold_black_cards, on_black
from vision.reader.networks.inputs import CROP_HEIGHT, CROP_INDEX_PIXELS, CROP_WIDTH, peaks, upright
from vision.reader.networks.runtime import Network, find_cells
from vision.reader.pose import IndexPose

LEAST_HEAT, WHITE_CARD_HEAT = 0.22, 0.8
TILE_PIXELS, TILE_MARGIN_PIXELS = 384, 32
PIXELS_PER_PEAK = 900  # denser than any table of cards; bounds the work on a hostile pattern
SMALLEST_SIDE_PIXELS = 48  # an index can fill a picture this small
ENLARGED_UP_TO_PIXELS = 1000  # a picture this small may hold indices that are too short for the finder
ENLARGEMENT = 1.5
# A longer index is cropped from a halved picture, to avoid aliasing.
LONGEST_UNHALVED_INDEX_PIXELS = 1.35 * CROP_INDEX_PIXELS


def resized(image: np.ndarray, zoom: float) -> np.ndarray:
    """Halving is the only quick way to average pixels, so larger reductions start with it."""
    while zoom <= 0.5 and min(image.shape[:2]) > 1:
        image, zoom = cv2.resize(image, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA), 2 * zoom
    if zoom == 1 or min(image.shape[:2]) * zoom < 1:
        return image
    return cv2.resize(image, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_CUBIC if zoom > 1 else cv2.INTER_LINEAR)


class Pyramid:
    """A picture and its halvings, each made when first needed."""

    def __init__(self, image: np.ndarray) -> None:
        self._octaves = [image]

    def octave(self, number: int) -> np.ndarray:
        while len(self._octaves) <= number:
            self._octaves.append(resized(self._octaves[-1], 0.5))
        return self._octaves[number]

    def at(self, zoom: float) -> np.ndarray:
        number = max(0, math.floor(-math.log2(zoom)))
        return resized(self.octave(number), zoom * 2**number)

    def zooms(self, length: float | None) -> list[float]:
        """The scales at which to look for indices of this length, or of any length."""
        if length is not None:
            return [min(outputs.FINDER_INDEX_PIXELS / length, ENLARGEMENT)]
        side = max(self._octaves[0].shape[:2])
        halvings = [0.5**number for number in range(1 + max(0, int(math.log2(side / SMALLEST_SIDE_PIXELS))))]
        return [ENLARGEMENT, *halvings] if side <= ENLARGED_UP_TO_PIXELS else halvings

    def crop(self, pose: IndexPose, size: tuple[int, int] = (CROP_WIDTH, CROP_HEIGHT)) -> np.ndarray:
        number = max(0, math.ceil(math.log2(pose.length / LONGEST_UNHALVED_INDEX_PIXELS)))
        # Enlarging linearly would blur a tiny spade into a club.
        interpolation = cv2.INTER_CUBIC if pose.length < outputs.FINDER_INDEX_PIXELS else cv2.INTER_LINEAR
        return upright(self.octave(number), pose.zoomed(0.5**number), size, interpolation=interpolation)


def _spans(side: int) -> Iterator[tuple[int, int]]:
    count = math.ceil(side / TILE_PIXELS)
    step = math.ceil(side / count / outputs.FINDER_MULTIPLE_PIXELS) * outputs.FINDER_MULTIPLE_PIXELS
    return ((start, min(start + step, side)) for start in range(0, side, step))


def _search_tile(finder: Network, tile: np.ndarray) -> list[tuple[float, IndexPose]]:
    """Black cards take a second pass, which is spared wherever a white card shows."""
    most = 4 + tile.shape[0] * tile.shape[1] // PIXELS_PER_PEAK
    found = peaks(find_cells(finder, tile), LEAST_HEAT, most)
    if (found and found[0][0] > WHITE_CARD_HEAT) or not may_hold_black_cards(tile):
        return found
    black = peaks(find_cells(finder, as_white_cards(tile)), LEAST_HEAT, most)
    return found + [(heat, pose) for heat, pose in black if on_black(upright(tile, pose)[None])[0]]


def search(finder: Network, image: np.ndarray) -> Iterator[tuple[float, IndexPose]]:
    """Every place that may hold an index, with its heat."""
    for (top, bottom), (left, right) in product(_spans(image.shape[0]), _spans(image.shape[1])):
        x, y = max(left - TILE_MARGIN_PIXELS, 0), max(top - TILE_MARGIN_PIXELS, 0)
        tile = image[y : bottom + TILE_MARGIN_PIXELS, x : right + TILE_MARGIN_PIXELS]
        for heat, pose in _search_tile(finder, tile):
            # Neighbouring tiles may place one index a pixel apart, so both claim the seam.
            if (
                left - outputs.STRIDE <= pose.x + x < right + outputs.STRIDE
                and top - outputs.STRIDE <= pose.y + y < bottom + outputs.STRIDE
            ):
                yield heat, replace(pose, x=pose.x + x, y=pose.y + y)
