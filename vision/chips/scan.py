"""One look for chips, at one magnification."""

import itertools
import math
from collections.abc import Sequence

import cv2
import numpy as np

from vision.chips import cells
from vision.chips.candidates import Candidate
from vision.chips.cells import COARSEST_STRIDE, STRIDE
from vision.reader.runtime import Network

TILE, TILE_MARGIN = 576, 48  # tiles keep the network's memory small, whatever the picture's size
FAINTEST = 0.12

Mirror = tuple[int, int]  # the direction of rows, and of columns


def scan(
    network: Network,
    image: np.ndarray,
    zoom: float,
    mirror: Mirror = (1, 1),
    near: Sequence[Candidate] | None = None,
) -> list[Candidate]:
    """Look at the picture magnified by `zoom`: all of it, or only the parts `near` earlier candidates."""
    size = max(1, round(image.shape[1] * zoom)), max(1, round(len(image) * zoom))
    view = cv2.resize(image, size, interpolation=cv2.INTER_AREA if zoom < 1 else cv2.INTER_CUBIC)
    width, height = (math.ceil(side / COARSEST_STRIDE) * COARSEST_STRIDE for side in size)
    view = cv2.copyMakeBorder(view, 0, height - size[1], 0, width - size[0], cv2.BORDER_REPLICATE)
    wanted = np.full((height // COARSEST_STRIDE, width // COARSEST_STRIDE), near is None, np.uint8)
    for seen in near or ():
        at = int(seen.x * zoom / COARSEST_STRIDE), int(seen.y * zoom / COARSEST_STRIDE)
        cv2.circle(wanted, at, math.ceil(3 * cells.USUAL / COARSEST_STRIDE), 1, -1)
    answer = np.zeros((cells.OUTPUT_CHANNELS, height // STRIDE, width // STRIDE), np.float32)
    for rows, columns in _tiles(wanted):
        top, left = max(0, rows.start - TILE_MARGIN), max(0, columns.start - TILE_MARGIN)
        tile = cells.network_input(view[top : rows.stop + TILE_MARGIN, left : columns.stop + TILE_MARGIN])
        said = _ask(network, tile, mirror)
        answer[:, _in_cells(rows), _in_cells(columns)] = said[:, _in_cells(rows, top), _in_cells(columns, left)]
    return _peaks(answer, (size[0] / image.shape[1], size[1] / len(image)), zoom)


def _tiles(wanted: np.ndarray) -> list[tuple[slice, slice]]:
    """Rows and columns of pixels that cover the wanted blocks."""
    blocks, tiles = TILE // COARSEST_STRIDE, []
    for row, column in itertools.product(range(0, len(wanted), blocks), range(0, wanted.shape[1], blocks)):
        x, y, width, height = cv2.boundingRect(wanted[row : row + blocks, column : column + blocks])
        if width:
            top, left = (row + y) * COARSEST_STRIDE, (column + x) * COARSEST_STRIDE
            tiles.append((slice(top, top + height * COARSEST_STRIDE), slice(left, left + width * COARSEST_STRIDE)))
    return tiles


def _in_cells(pixels: slice, origin: int = 0) -> slice:
    return slice((pixels.start - origin) // STRIDE, (pixels.stop - origin) // STRIDE)


def _ask(network: Network, tile: np.ndarray, mirror: Mirror) -> np.ndarray:
    down, across = mirror
    pixels = np.ascontiguousarray(tile[::down, ::across].transpose(2, 0, 1)[None])
    said = network(pixels)[0][0, :, ::down, ::across]
    said[cells.SHIFT_X] *= across
    said[cells.SHIFT_Y] *= down
    chances = [cells.HEAT, cells.HEAPED]
    said[chances] = (1 + np.tanh(said[chances] / 2)) / 2
    return said


def _peaks(answer: np.ndarray, stretch: tuple[float, float], zoom: float) -> list[Candidate]:
    heat = answer[cells.HEAT]
    rows, columns = np.nonzero((heat >= FAINTEST) & (heat == cv2.dilate(heat, np.ones((3, 3), np.uint8))))
    peaks = answer[:, rows, columns]
    x = (columns + 0.5 + peaks[cells.SHIFT_X]) * STRIDE / stretch[0] - 0.5
    y = (rows + 0.5 + peaks[cells.SHIFT_Y]) * STRIDE / stretch[1] - 0.5
    radius = cells.USUAL * np.exp(peaks[cells.LOG_RADIUS]) / zoom
    return [Candidate(*row) for row in np.stack([x, y, radius, peaks[cells.HEAT], peaks[cells.HEAPED]], 1).tolist()]
