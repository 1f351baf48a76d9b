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
CLEAR = 0.9
COUNTED = 0.5
CERTAIN = 0.99
FAINT_MARKS_OF_PRINT = 10  # for each clear one
DOUBTFUL = (0.06, 0.9)  # a score in this range could as well have fallen the other way
STANDING_OUT = 0.6  # with no clear chip, the share of all marks that the likely ones must make up
SPECK = 7.5  # in pixels: anything of a smaller radius is weave or print
# The spread of the clear chips' log radius is at least the first, and at least the second over their number.
LEAST_SPREAD, FEW_CHIPS_SPREAD = 0.05, 0.4
DEVIATIONS_PER_MEDIAN, USUAL_DEVIATIONS = 1.48, 2.0
ODD_SIZE_COST, MOST_COST = 1.5, 3.0  # in log odds, for each further deviation and in all
HEAPED = 0.25
BURYING = 0.8  # radii between two chips, of which one hides half of the other


class Candidate(NamedTuple):
    """What may be a chip, in the pixels of the original picture."""

    x: float
    y: float
    radius: float
    score: float
    heaped: float


def with_log_odds(seen: Candidate, evidence: float) -> Candidate:
    """The candidate, after further evidence for it or against it."""
    weighed = math.exp(evidence) * seen.score
    return seen._replace(score=weighed / (weighed + (1 - seen.score)))


def gaps(candidates: np.ndarray, seen: Candidate) -> np.ndarray:
    """The distance from each row to `seen`, in radii of the larger."""
    return np.hypot(candidates[:, 0] - seen.x, candidates[:, 1] - seen.y) / np.maximum(candidates[:, 2], seen.radius)


def distinct(candidates: Sequence[Candidate]) -> list[Candidate]:
    """The best candidate of each thing, best first."""
    ranked = sorted(candidates, key=lambda seen: -seen.score)[:MOST_SIGHTINGS]
    table, free, kept = np.array(ranked), np.ones(len(ranked), bool), []
    for number, seen in enumerate(ranked):
        if free[number]:
            kept.append(seen)
            free &= gaps(table, seen) > SAME_CHIP
    return kept


def agreed(looks: Sequence[Sequence[Candidate]]) -> list[Candidate]:
    """Each thing's mean over the looks. A look that missed it gives it a score of 0."""
    tables = [np.array(distinct(look)) for look in looks if look]
    means = []
    for seen in distinct([seen for look in looks for seen in look]):
        matches = [table[apart.argmin()] for table in tables if (apart := gaps(table, seen)).min() <= SAME_CHIP]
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


def is_print(candidates: Sequence[Candidate]) -> bool:
    """Whether the few clear marks are only the likeliest of many faint ones, as on ornate cards. Chips stand apart."""
    scores = np.array([seen.score for seen in candidates])
    faint = np.count_nonzero((scores > DOUBTFUL[0]) & (scores < CLEAR))
    clear = np.count_nonzero(scores >= CLEAR)
    return bool(clear and faint > FAINT_MARKS_OF_PRINT * clear and scores.max() < CERTAIN)


def _in_company(candidates: Sequence[Candidate]) -> list[Candidate]:
    """Lowers the score of each candidate that is unlike the clear ones in size. There must be some clear ones."""
    clear = np.array([seen for seen in candidates if seen.score >= CLEAR])
    sizes = np.log(clear[:, 2])
    usual = np.median(sizes)
    spread = max(LEAST_SPREAD, FEW_CHIPS_SPREAD / len(clear), DEVIATIONS_PER_MEDIAN * np.median(np.abs(sizes - usual)))

    def afresh(seen: Candidate) -> Candidate:
        oddness = max(0, abs(math.log(seen.radius) - usual) / spread - USUAL_DEVIATIONS)
        return with_log_odds(seen, -min(ODD_SIZE_COST * oddness, MOST_COST))

    return list(map(afresh, candidates))


def decide(candidates: Sequence[Candidate]) -> tuple[list[Candidate], list[Candidate]]:
    """The chips, and whatever casts doubt on their number."""
    candidates = [seen for seen in candidates if seen.radius >= SPECK]
    if all(seen.score < CLEAR for seen in candidates):
        # Print and cloth give many faint marks. A few that stand out by themselves are chips that are hard to see.
        likely = [seen for seen in candidates if seen.score >= COUNTED]
        stand_out = len(likely) >= 2 and len(likely) > STANDING_OUT * sum(
            seen.score > DOUBTFUL[0] for seen in candidates
        )
        return likely if stand_out else [], likely
    candidates = _in_company(candidates)
    chips = [seen for seen in candidates if seen.score >= COUNTED]
    table = np.reshape(chips, (-1, len(Candidate._fields)))
    heaped = {chip for chip in chips if chip.heaped > HEAPED or (gaps(table, chip) < BURYING).sum() > 1}
    return chips, [seen for seen in candidates if seen in heaped or DOUBTFUL[0] < seen.score < DOUBTFUL[1]]
