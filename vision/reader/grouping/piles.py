"""Which cards lie together, and in what order, from where their indices show. The rules play no part."""

from collections.abc import Sequence
from itertools import combinations

import cv2
import numpy as np

from engine.cards import Card
from vision.reader.grouping.bodies import Body, have_four_corners

LEAST_OVERLAP_SHARE = 0.05  # of a card's area; cards that only touch seem to overlap by less
EDGE_DOUBT_INDEX_LENGTHS = 0.3  # how far out a card's estimated edge may be
HIDDEN_WEIGHT = 0.6  # a missing corner is weaker evidence than one that shows, since glare or a thumb can hide it


def once_each(bodies: Sequence[Body]) -> list[Body]:
    """Of bodies that claim the same card, the first."""
    first: dict[Card, Body] = {}
    for body in bodies:
        first.setdefault(body.corners.card, body)
    return list(first.values())


def stack(bodies: Sequence[Body]) -> list[list[Card]]:
    """The piles that these cards make, each from its lowest card to its uppermost."""
    four_corners = have_four_corners(bodies)
    outlines = [body.outline() for body in bodies]
    above = np.zeros((len(bodies), len(bodies)))
    pile_of = np.arange(len(bodies))
    for one, other in combinations(range(len(bodies)), 2):
        if _overlap(outlines[one], outlines[other]) > LEAST_OVERLAP_SHARE:
            pile_of[pile_of == pile_of[other]] = pile_of[one]
            lead = _covers(bodies[one], bodies[other], four_corners) - _covers(bodies[other], bodies[one], four_corners)
            above[one, other], above[other, one] = max(lead, 0), max(-lead, 0)
    piles = [_lowest_first(np.flatnonzero(pile_of == pile).tolist(), above) for pile in np.unique(pile_of)]
    piles.sort(key=lambda pile: bodies[pile[0]].centre.x)
    return [[bodies[number].corners.card for number in pile] for pile in piles]


def _overlap(one: np.ndarray, other: np.ndarray) -> float:
    return float(cv2.intersectConvexConvex(one, other)[0] / min(cv2.contourArea(one), cv2.contourArea(other)))


def _covers(upper: Body, lower: Body, four_corners: bool) -> float:
    """The evidence for this order: the upper card's indices show within the lower, whose own are missing under it."""

    def within(body: Body, x: float, y: float) -> float:
        return min(max(0.5 + body.depth(x, y) / EDGE_DOUBT_INDEX_LENGTHS / 2, 0), 1)

    showing = sum(within(lower, index.x, index.y) for index in upper.corners.indices)
    return showing + HIDDEN_WEIGHT * sum(within(upper, *corner) for corner in lower.hidden_corners(four_corners))


def _lowest_first(members: list[int], above: np.ndarray) -> list[int]:
    """Take away, again and again, the card with the least evidence of lying on any that remain."""
    order = []
    while members:
        among = above[np.ix_(members, members)]
        order.append(members.pop(int(np.argmin(among.sum(1) / (among.sum(0) + 0.1)))))
    return order
