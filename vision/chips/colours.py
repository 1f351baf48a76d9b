"""Settles faint candidates by colour: does the part that no other chip covers look like the chips, or like the table?

The networks know chips in general. The clear chips of one picture show what these particular ones look like.
"""

import math
from collections.abc import Sequence

import numpy as np

from vision.chips.candidates import CLEAR, COUNTED, Candidate, with_log_odds

_STEPS = np.arange(96)
DISC = np.sqrt((_STEPS + 0.5) / len(_STEPS)) * np.exp(1j * _STEPS * math.pi * (3 - math.sqrt(5)))  # evenly spread
FACE = 0.88 * DISC
SURROUNDINGS = DISC / np.abs(DISC) * (1.2 + np.abs(DISC))
WITH_SHADOW = 1.08  # radii
BINS = 16
LEAST_SHARE = 2e-4  # of any colour, so that one never seen is no evidence either way
MOST_EVIDENCE = 2.0  # log odds from one pixel
FOR_WEIGHT, AGAINST_WEIGHT = 2.0, 1.0  # a chip may have the table's colour, but the table seldom has a chip's
WELL_SHOWN = 0.25  # the share of a face that gives its colour full weight
HOPELESS = 0.01


def _bins(image: np.ndarray, points: np.ndarray) -> tuple[np.ndarray, ...]:
    """Dark colours get the finer bins."""
    rows = points.imag.round().astype(int).clip(0, len(image) - 1)
    columns = points.real.round().astype(int).clip(0, image.shape[1] - 1)
    return tuple((np.sqrt(image[rows, columns] / 256) * BINS).astype(int).T)


def _shares(image: np.ndarray, points: np.ndarray) -> np.ndarray:
    counts = np.zeros((BINS,) * 3)
    np.add.at(counts, _bins(image, points), 1)
    for axis in range(3):
        counts = np.apply_along_axis(np.convolve, axis, counts, (0.15, 0.7, 0.15), "same")
    return counts / max(1, len(points)) + LEAST_SHARE


def _uncovered(seen: Candidate, pattern: np.ndarray, others: np.ndarray) -> np.ndarray:
    """The points of the pattern, laid on the candidate, that lie on none of the other rows."""
    points = complex(seen.x, seen.y) + seen.radius * pattern
    gaps = np.abs(points[:, None] - (others[:, 0] + 1j * others[:, 1]))
    return points[(gaps > WITH_SHADOW * others[:, 2]).all(1)]


def by_colour(image: np.ndarray, candidates: Sequence[Candidate]) -> list[Candidate]:
    """The candidates, which come best first, scored afresh."""
    clear = [seen for seen in candidates if seen.score >= CLEAR]
    if not clear:
        return list(candidates)
    likely = np.array([seen for seen in candidates if seen.score >= COUNTED])
    chips = _shares(image, np.concatenate([complex(seen.x, seen.y) + seen.radius * FACE for seen in clear]))
    table = _shares(image, np.concatenate([_uncovered(seen, SURROUNDINGS, likely) for seen in clear]))
    evidence = np.log(chips / table).clip(-MOST_EVIDENCE, MOST_EVIDENCE)

    def afresh(number: int, seen: Candidate) -> Candidate:
        shown = _uncovered(seen, FACE, likely[:number])
        colour = evidence[_bins(image, shown)].sum() / max(len(shown), WELL_SHOWN * len(FACE))
        return with_log_odds(seen, colour * (FOR_WEIGHT if colour > 0 else AGAINST_WEIGHT))

    return [afresh(number, seen) if seen.score > HOPELESS else seen for number, seen in enumerate(candidates)]
