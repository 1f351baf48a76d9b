"""One look for chips with the finder, at one magnification."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import product

import cv2
import numpy as np

from vision.chips import cells
from vision.chips.candidates import Candidate
from vision.chips.cells import COARSEST_STRIDE, STRIDE
from vision.reader.networks.runtime import Network
from vision.reader.networks.search import Pyramid

# These are in pixels of the magnified view.
TILE, TILE_MARGIN = 576, 32  # tiles keep the network's memory small, whatever the picture's size
NEAR = round(3 * cells.USUAL)
FAINTEST = 0.12

Box = tuple[float, float, float, float]  # left, top, right and bottom


def scan(
    finder: Network, pyramid: Pyramid, zoom: float, mirrored: bool = False, near: Sequence[Box] | None = None
) -> list[Candidate]:
    """Look at the picture magnified by `zoom`: all of it, or only what is `near` some boxes in its own pixels.

    Only the tiles that are looked at are ever magnified, so a close look costs no more in a larger photo.
    """
    height, width = (math.ceil(side * zoom) for side in pyramid.octave(0).shape[:2])
    if near is None:
        wanted = [(0, 0, width, height)]
    else:
        grown = np.reshape(near, (-1, 4)) * zoom + (-NEAR, -NEAR, NEAR, NEAR)
        wanted = grown.round().clip(0, (width, height) * 2).astype(int).tolist()
    return [seen for box in _tiles(wanted) for seen in _scan_tile(finder, pyramid, zoom, mirrored, box)]


def _tiles(wanted: Iterable[Sequence[int]]) -> Iterator[Box]:
    """For each square of a grid, the box round whatever is wanted in it."""
    parts: dict[tuple[int, int], list[Box]] = defaultdict(list)
    for left, top, right, bottom in wanted:
        for x, y in product(range(left - left % TILE, right, TILE), range(top - top % TILE, bottom, TILE)):
            parts[x, y].append((max(left, x), max(top, y), min(right, x + TILE), min(bottom, y + TILE)))
    for boxes in parts.values():
        lefts, tops, rights, bottoms = zip(*boxes, strict=True)
        yield min(lefts), min(tops), max(rights), max(bottoms)


def _scan_tile(finder: Network, pyramid: Pyramid, zoom: float, mirrored: bool, box: Box) -> list[Candidate]:
    corner, far_corner = np.reshape(box, (2, 2))
    size = np.ceil((far_corner - corner + 2 * TILE_MARGIN) / COARSEST_STRIDE).astype(int) * COARSEST_STRIDE
    origin, direction = corner - TILE_MARGIN + (size[0] - 1) * np.array((mirrored, 0)), np.array((1 - 2 * mirrored, 1))
    octave = max(0, math.floor(-math.log2(zoom) + 0.25))
    step = 1 / zoom / 2**octave
    matrix = np.column_stack([np.diag(direction * step), (origin + 0.5) * step - 0.5])
    flags = (cv2.INTER_CUBIC if zoom > 1 else cv2.INTER_LINEAR) | cv2.WARP_INVERSE_MAP
    tile = cv2.warpAffine(pyramid.octave(octave), matrix, size.tolist(), flags=flags, borderMode=cv2.BORDER_REPLICATE)
    found = peaks(finder, tile)
    places = origin + found[:, :2] * direction
    # Neighbouring tiles may place one chip a pixel apart, so both claim the seam.
    inside = ((places >= corner - STRIDE) & (places < far_corner + STRIDE)).all(1)
    found[:, :2], found[:, 2] = (places + 0.5) / zoom - 0.5, found[:, 2] / zoom
    return [Candidate(*row) for row in found[inside].tolist()]


def peaks(finder: Network, image: np.ndarray) -> np.ndarray:
    """A row like a `Candidate` for each warm peak. The image's sides are multiples of `COARSEST_STRIDE`."""
    answer = finder(np.ascontiguousarray(cells.network_input(image).transpose(2, 0, 1)[None]))[0][0]
    logits = answer[cells.HEAT]
    rows, columns = np.nonzero((logits >= math.log(FAINTEST / (1 - FAINTEST))) & (logits == cv2.dilate(logits, None)))
    found = answer[:, rows, columns].astype(float)
    x = (columns + 0.5 + found[cells.SHIFT_X]) * STRIDE - 0.5
    y = (rows + 0.5 + found[cells.SHIFT_Y]) * STRIDE - 0.5
    heat, heaped = (1 + np.tanh(found[[cells.HEAT, cells.HEAPED]] / 2)) / 2
    return np.stack([x, y, cells.USUAL * np.exp(found[cells.LOG_RADIUS]), heat, heaped], 1)
