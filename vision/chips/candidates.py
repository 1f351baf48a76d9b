"""Weighs what several looks saw: how large the chips are, which candidates are chips, and whether to be sure."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

MOST_SIGHTINGS = 1500  # a spotted cloth must not take all day
SAME_CHIP = 0.55  # radii between two candidates of one chip
PLAUSIBLE = 0.3
SIZE_BLUR, SIZE_REACH = 0.3, 0.45  # in the logarithm of the radius
RIVAL_SUPPORT = 0.25
CLEAR = 0.6
CONVINCING = 0.75  # without one candidate this good, or two clear ones, there are no chips at all
COUNTED = 0.39
DOUBT = 0.05  # a score this near to COUNTED could as well have fallen the other way
SPECK = 7.5  # in pixels: anything of a smaller radius is weave or print
ODD_SIZE, LEAST_SPREAD = 3, 0.04  # deviations from the clear chips' log radius, and the least that one can be
ONE_HEAPED, ALL_HEAPED = 0.62, 0.25  # limits for any one chip, and for their mean


class Candidate(NamedTuple):
    """What may be a chip, in the pixels of the original picture."""

    x: float
    y: float
    radius: float
    score: float
    heaped: float


def _gaps(candidates: np.ndarray, seen: Candidate) -> np.ndarray:
    """The distance from each row to `seen`, in radii of the larger."""
    return np.hypot(candidates[:, 0] - seen.x, candidates[:, 1] - seen.y) / np.maximum(candidates[:, 2], seen.radius)


def distinct(candidates: Sequence[Candidate]) -> list[Candidate]:
    """The best candidate of each thing, best first."""
    ranked = sorted(candidates, key=lambda seen: -seen.score)[:MOST_SIGHTINGS]
    table, free, kept = np.array(ranked), np.ones(len(ranked), bool), []
    for number, seen in enumerate(ranked):
        if free[number]:
            kept.append(seen)
            free &= _gaps(table, seen) > SAME_CHIP
    return kept


def agreed(looks: Sequence[Sequence[Candidate]]) -> list[Candidate]:
    """Each thing's mean over the looks. A look that missed it gives it a score of 0."""
    tables = [np.array(distinct(look)) for look in looks if look]
    means = []
    for seen in distinct([seen for look in looks for seen in look]):
        matches = [table[gaps.argmin()] for table in tables if (gaps := _gaps(table, seen)).min() <= SAME_CHIP]
        mean = Candidate(*np.mean(matches or [seen], 0).tolist())
        means.append(mean._replace(score=mean.score * len(matches) / len(looks)))
    return distinct(means)


def likely_radii(candidates: Sequence[Candidate]) -> list[float]:
    """The size that most good candidates share, and its rival if it has one."""
    good = [seen for seen in candidates if seen.score >= PLAUSIBLE]
    sizes, weights = np.log([seen.radius for seen in good]), np.array([seen.score for seen in good]) ** 4
    support = np.exp(-(((sizes[:, None] - sizes) / SIZE_BLUR) ** 2)) @ weights
    least, radii = RIVAL_SUPPORT * support.max(initial=0), list[float]()
    while len(radii) < 2 and support.max(initial=0) > least:
        apart = np.abs(sizes - sizes[support.argmax()])
        radii.append(math.exp(np.average(sizes, weights=weights * (apart < SIZE_REACH))))
        support[apart < math.log(2)] = 0
    return radii


def evidence(candidates: Sequence[Candidate]) -> float:
    return sum(max(0, seen.score - CLEAR) for seen in candidates)


def _of_a_size(candidates: Sequence[Candidate]) -> list[Candidate]:
    """Without the faint candidates that are unlike the clear ones in size."""
    sizes = np.log([seen.radius for seen in candidates if seen.score >= CLEAR])
    usual, reach = np.median(sizes), ODD_SIZE * max(LEAST_SPREAD, sizes.std())
    return [seen for seen in candidates if seen.score >= CLEAR or abs(math.log(seen.radius) - usual) < reach]


def decide(candidates: Sequence[Candidate]) -> tuple[list[Candidate], bool]:
    """The chips, and whether their number can be trusted."""
    candidates = [seen for seen in candidates if seen.radius >= SPECK]
    best = max((seen.score for seen in candidates), default=0)
    if best < CONVINCING and sum(seen.score >= CLEAR for seen in candidates) < 2:
        return [], best < CLEAR
    candidates = _of_a_size(candidates)
    chips = [seen for seen in candidates if seen.score >= COUNTED]
    doubtful = best < CONVINCING or any(abs(seen.score - COUNTED) < DOUBT for seen in candidates)
    heaped = [chip.heaped for chip in chips]
    return chips, not doubtful and max(heaped) < ONE_HEAPED and sum(heaped) / len(heaped) < ALL_HEAPED
