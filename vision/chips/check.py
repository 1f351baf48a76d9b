"""Has the checker look at each candidate, and again from other sides and in stronger colours while it is in doubt."""

import math
from collections.abc import Sequence

import numpy as np

from vision.chips import crops
from vision.chips.candidates import Candidate
from vision.chips.cells import LARGEST
from vision.reader.networks.runtime import Network
from vision.reader.networks.search import Pyramid

BATCH = 32
VIEWS = tuple(crops.axes(number * 0.4 * math.tau, number % 2 == 1) for number in range(6))
# After each view, a candidate is settled if its mean logits are so far from even odds.
SETTLED = (5.0, 3.5, 3.0, 2.5, 2.5, 0.0)
LARGEST_CORRECTION = 0.4  # in radii
FINDER_WEIGHTS = np.array((1, 0.5))  # its say, beside the checker's, in whether this is a chip and whether it is heaped
FINDER_DOUBT = 0.03
HEAPED_MARGIN = 2.0  # most chips are not heaped, so that question is settled so much nearer to even odds


def _ask(checker: Network, pyramid: Pyramid, places: np.ndarray, directions: np.ndarray, vivid: bool) -> np.ndarray:
    pictures = []
    for x, y, radius in places.tolist():
        octave = max(0, math.ceil(math.log2(radius / LARGEST)))
        zoom = 0.5**octave
        centre = (x + 0.5) * zoom - 0.5, (y + 0.5) * zoom - 0.5
        pixels = crops.crop(pyramid.octave(octave), *centre, radius * zoom, directions)
        pictures.append(crops.vivid(pixels) if vivid else pixels)
    batches = (crops.checker_input(pictures[start : start + BATCH]) for start in range(0, len(pictures), BATCH))
    return np.vstack([checker(np.ascontiguousarray(batch))[0] for batch in batches])


def check(
    checker: Network, pyramid: Pyramid, candidates: Sequence[Candidate], views: int = len(VIEWS)
) -> list[Candidate]:
    """The candidates, placed better and scored by both networks together."""
    table = np.reshape(candidates, (-1, len(Candidate._fields))).astype(float)
    places, sums, looks = table[:, :3], np.zeros((len(table), 2)), np.zeros((len(table), 1))
    waiting = np.arange(len(table))
    for number, (directions, settled) in enumerate(zip(VIEWS[:views], SETTLED, strict=False)):
        if not len(waiting):
            break
        answers = _ask(checker, pyramid, places[waiting], directions, vivid=number > 0)
        sums[waiting] += answers[:, [crops.IS_CHIP, crops.HEAPED]]
        looks[waiting] += 1
        # Only for a chip does the checker know which way to move.
        moves = (answers[:, crops.CORRECTION] / crops.CORRECTION_GAIN).clip(-LARGEST_CORRECTION, LARGEST_CORRECTION)
        moves *= (answers[:, [crops.IS_CHIP]] > 0) / looks[waiting]
        places[waiting, :2] += moves[:, :2] @ directions.T * places[waiting, 2:]
        places[waiting, 2] *= np.exp(moves[:, 2])
        chip, heaped = (sums[waiting] / looks[waiting]).T
        waiting = waiting[(chip > -settled) & ((chip < settled) | (heaped > HEAPED_MARGIN - settled))]
    finder = table[:, 3:].clip(FINDER_DOUBT, 1 - FINDER_DOUBT)
    logits = sums / looks + FINDER_WEIGHTS * np.log(finder / (1 - finder))
    table[:, 3:] = (1 + np.tanh(logits / 2)) / 2
    return [Candidate(*row) for row in table.tolist()]
