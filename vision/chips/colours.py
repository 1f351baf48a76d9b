"""Settles faint candidates by colour: does the part that no other chip covers look like the chips, or like the table?

The networks know chips in general. The clear chips of one picture show what these particular ones look like.
"""

import math
from collections.abc import Sequence

import numpy as np

from vision.chips.candidates import CLEAR, COUNTED, DOUBTFUL, Candidate, gaps, with_log_odds

_STEPS = np.arange(96)
DISC = np.sqrt((_STEPS + 0.5) / len(_STEPS)) * np.exp(1j * _STEPS * math.pi * (3 - math.sqrt(5)))  # evenly spread
FACE = 0.88 * DISC
SURROUNDINGS = DISC / np.abs(DISC) * (1.2 + np.abs(DISC))
WITH_SHADOW = 1.08  # radii
LEVEL_BINS, HUE_BINS = 8, 16
FINEST_HUE, FURTHEST_HUE = 0.03, 1.6  # from the table's, in log levels
BLUR = 0.15  # the share of a bin that goes to each neighbour
LEAST_SHARE = 2e-4  # of any colour, so that one never seen is no evidence either way
MOST_EVIDENCE = 2.0  # log odds from one pixel
FOR_WEIGHT, AGAINST_WEIGHT = 2.0, 1.0  # a chip may have the table's colour, but the table seldom has a chip's
WELL_SHOWN = 0.25  # the share of a face that gives its colour full weight
HOPELESS = 0.002
SAME_SURFACE = 0.2  # in log levels, which allows for grain and uneven light
# The networks seldom saw a chip under several others, so there their score and their size mean little.
LAPPING, BURIED_UNDER, BURIED_LEAST_SCORE = 1.65, 2, 0.25  # radii between centres, chips, and a score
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


def _histogram(bins: tuple[np.ndarray, ...]) -> np.ndarray:
    counts = np.zeros((LEVEL_BINS, HUE_BINS, HUE_BINS))
    np.add.at(counts, bins, 1)
    for size in counts.shape:  # each product blurs the first axis and makes it the last
        counts = np.tensordot(
            counts, (1 - 2 * BLUR) * np.eye(size) + BLUR * (np.eye(size, k=1) + np.eye(size, k=-1)), (0, 0)
        )
    return counts


def _log_shares(histogram: np.ndarray) -> np.ndarray:
    return np.log(histogram / max(1, histogram.sum()) + LEAST_SHARE)


def _uncovered(seen: Candidate, pattern: np.ndarray, others: np.ndarray) -> np.ndarray:
    """The points of the pattern, laid on the candidate, that lie on none of the other rows."""
    points = complex(seen.x, seen.y) + seen.radius * pattern
    distances = np.abs(points[:, None] - (others[:, 0] + 1j * others[:, 1]))
    return points[(distances > WITH_SHADOW * others[:, 2]).all(1)]


def _lapping_share(chips: Sequence[Candidate]) -> float:
    """The share of the chips that lie on or under another."""
    rows = np.array(chips)
    return sum(np.count_nonzero(gaps(rows, chip) < LAPPING) > 1 for chip in chips) / len(chips)


def lies_on_bare_table(image: np.ndarray, seen: Candidate) -> bool:
    """Whether what surrounds it has the colour of most of the picture."""
    around = _pixels(image, complex(seen.x, seen.y) + seen.radius * SURROUNDINGS)
    usual = np.median(image[::8, ::8], (0, 1))
    return bool(np.median(np.abs(np.log((around + 16.0) / (usual + 16.0))).max(1)) < SAME_SURFACE)


def by_colour(image: np.ndarray, candidates: Sequence[Candidate]) -> list[Candidate]:
    """The candidates, which come best first, scored afresh. What one chip explains is no evidence for another."""
    clear = [seen for seen in candidates if seen.score >= CLEAR]
    if not clear:
        return list(candidates)
    possible = np.array([seen for seen in candidates if seen.score >= DOUBTFUL[0]])
    table = _pixels(image, np.concatenate([_uncovered(seen, SURROUNDINGS, possible) for seen in clear]))
    table_hue = np.median(_hues(table), 0) if len(table) else np.zeros(2)
    faces = {
        seen: _histogram(_bins(_pixels(image, complex(seen.x, seen.y) + seen.radius * FACE), table_hue))
        for seen in clear
    }
    chip_colours, table_colours = np.sum(list(faces.values()), 0), _log_shares(_histogram(_bins(table, table_hue)))
    usual_radius = float(np.median([seen.radius for seen in clear]))
    buried_score = min(BURIED_LEAST_SCORE, _lapping_share(clear))  # where chips lie flat, a gap is only a gap

    def afresh(seen: Candidate, counted: np.ndarray) -> Candidate:
        shown, apart = _uncovered(seen, FACE, counted), gaps(counted, seen)
        others = chip_colours - faces.get(seen, 0)  # or a card's medallion would vouch for its own colour
        evidence = (_log_shares(others) - table_colours).clip(-MOST_EVIDENCE, MOST_EVIDENCE)
        colour = evidence[_bins(_pixels(image, shown), table_hue)].sum() / max(len(shown), WELL_SHOWN * len(FACE))
        is_buried = np.count_nonzero(apart < LAPPING) >= BURIED_UNDER and apart.min() > OWN_PLACE
        if is_buried and colour > 0 and seen.score < CLEAR:
            seen = seen._replace(radius=usual_radius, score=max(seen.score, buried_score))
        return with_log_odds(seen, colour * (FOR_WEIGHT if colour > 0 else AGAINST_WEIGHT))

    weighed, counted = [], np.zeros((0, len(Candidate._fields)))
    for seen in candidates:
        weighed.append(afresh(seen, counted) if seen.score > HOPELESS else seen)
        if weighed[-1].score >= COUNTED:
            counted = np.vstack([counted, weighed[-1]])
    return weighed
