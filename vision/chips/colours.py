"""Settles faint candidates by colour: does the part that no other chip covers look like the chips, or like the table?

The networks know chips in general. The clear chips of one picture show what these particular ones look like.
"""

import math
from collections.abc import Sequence

import numpy as np

from vision.chips.candidates import CLEAR, COUNTED, Candidate, gaps, with_log_odds

_STEPS = np.arange(96)
DISC = np.sqrt((_STEPS + 0.5) / len(_STEPS)) * np.exp(1j * _STEPS * math.pi * (3 - math.sqrt(5)))  # evenly spread
FACE = 0.88 * DISC
SURROUNDINGS = DISC / np.abs(DISC) * (1.2 + np.abs(DISC))
WITH_SHADOW = 1.08  # radii
LEVEL_BINS, HUE_BINS = 8, 16
FINEST_HUE, FURTHEST_HUE = 0.03, 1.6  # from the table's, in log levels
LEAST_SHARE = 2e-4  # of any colour, so that one never seen is no evidence either way
MOST_EVIDENCE = 2.0  # log odds from one pixel
FOR_WEIGHT, AGAINST_WEIGHT = 2.0, 1.0  # a chip may have the table's colour, but the table seldom has a chip's
WELL_SHOWN = 0.25  # the share of a face that gives its colour full weight
HOPELESS = 0.01
# The networks seldom saw a chip that others hide by more than half, so there a low score means little.
BURIED_SHOWN, BURIED_LEAST_SCORE = 0.45, 0.25
OWN_PLACE = 0.9  # radii; any nearer to another chip, and a candidate may be a second sighting of that one


def _pixels(image: np.ndarray, points: np.ndarray) -> np.ndarray:
    rows = points.imag.round().astype(int).clip(0, len(image) - 1)
    columns = points.real.round().astype(int).clip(0, image.shape[1] - 1)
    return image[rows, columns]


def _hues(pixels: np.ndarray) -> np.ndarray:
    """Green over blue, and red over green, as logarithms. Shadow and grain change these little."""
    return np.diff(np.log(pixels + 16.0))


def _bins(pixels: np.ndarray, table_hue: np.ndarray) -> tuple[np.ndarray, ...]:
    """Dark levels get the finer bins, and so do hues near the table's, which is how copper is told from brown wood."""
    levels = np.sqrt(pixels.mean(1) / 256) * LEVEL_BINS
    hues = np.arcsinh((_hues(pixels) - table_hue) / FINEST_HUE) / math.asinh(FURTHEST_HUE / FINEST_HUE)
    hues = ((hues + 1) * HUE_BINS / 2 + 0.5).clip(0, HUE_BINS - 1)
    return tuple(np.column_stack([levels, hues]).astype(int).T)


def _shares(bins: tuple[np.ndarray, ...]) -> np.ndarray:
    counts = np.zeros((LEVEL_BINS, HUE_BINS, HUE_BINS))
    np.add.at(counts, bins, 1)
    for axis in range(3):
        counts = np.apply_along_axis(np.convolve, axis, counts, (0.15, 0.7, 0.15), "same")
    return counts / max(1, len(bins[0])) + LEAST_SHARE


def _uncovered(seen: Candidate, pattern: np.ndarray, others: np.ndarray) -> np.ndarray:
    """The points of the pattern, laid on the candidate, that lie on none of the other rows."""
    points = complex(seen.x, seen.y) + seen.radius * pattern
    distances = np.abs(points[:, None] - (others[:, 0] + 1j * others[:, 1]))
    return points[(distances > WITH_SHADOW * others[:, 2]).all(1)]


def by_colour(image: np.ndarray, candidates: Sequence[Candidate]) -> list[Candidate]:
    """The candidates, which come best first, scored afresh."""
    clear = [seen for seen in candidates if seen.score >= CLEAR]
    if not clear:
        return list(candidates)
    likely = np.array([seen for seen in candidates if seen.score >= COUNTED])
    chips = _pixels(image, np.concatenate([complex(seen.x, seen.y) + seen.radius * FACE for seen in clear]))
    table = _pixels(image, np.concatenate([_uncovered(seen, SURROUNDINGS, likely) for seen in clear]))
    table_hue = np.median(_hues(table), 0) if len(table) else np.zeros(2)
    odds = _shares(_bins(chips, table_hue)) / _shares(_bins(table, table_hue))
    evidence = np.log(odds).clip(-MOST_EVIDENCE, MOST_EVIDENCE)

    def afresh(number: int, seen: Candidate) -> Candidate:
        shown = _uncovered(seen, FACE, likely[:number])
        colour = evidence[_bins(_pixels(image, shown), table_hue)].sum() / max(len(shown), WELL_SHOWN * len(FACE))
        if len(shown) < BURIED_SHOWN * len(FACE) and colour > 0 and gaps(likely[:number], seen).min() > OWN_PLACE:
            seen = seen._replace(score=max(seen.score, BURIED_LEAST_SCORE))
        return with_log_odds(seen, colour * (FOR_WEIGHT if colour > 0 else AGAINST_WEIGHT))

    return [afresh(number, seen) if seen.score > HOPELESS else seen for number, seen in enumerate(candidates)]
