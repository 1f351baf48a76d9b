"""Gathers indices into the cards that bear them, and works out where each card's body lies."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from vision.reader.grouping.corners import (
    BEYOND_DOUBT_CONFIDENCE,
    CLEAR_CONFIDENCE,
    PARALLEL_RADIANS,
    Corners,
    agreeing,
    like_size,
    relation,
    shared_frame,
    without_borrowed_ink,
)
from vision.reader.index import Index
from vision.reader.pose import IndexPose, turn_between

# Distances are in index lengths.
USUAL_REACH = (1.4, 1.8)  # from an index to its card's centre, across and down
MARGIN = (0.28, 0.68)  # from an index's centre to the card's side and top
CARD_SHAPE = (0.6, 0.9)  # across over down, between opposite indices
SAME_CORNER = 0.42  # an index this near a card's corner may be that corner
WELL_INSIDE = 0.3  # further than an estimated edge is likely to be out
BENT = 0.6  # how far outside its estimated edge a bent or tilted card may show a corner
# A covered card is put where it costs least. Each card that it would contradict there costs 1. These are the costs of
# a far corner that nothing hides though it was not read, and of a side that the classifier disagrees with.
BARE_CORNER_COST, WRONG_SIDE_COST = 0.3, 0.6
# In a deck with only left corners, an index must be this unlikely to be a left one to count as a right one.
RIGHT_CORNER_BELOW_PROBABILITY = 0.01


@dataclass(frozen=True)
class Body:
    """A card's rectangle: a pose at its centre, and the reach from there to an index."""

    corners: Corners
    centre: IndexPose
    reach: tuple[float, float]

    def outline(self) -> np.ndarray:
        across, down = np.add(self.reach, MARGIN)
        return np.array(
            [self.centre.point(x * across, y * down) for x, y in ((-1, -1), (1, -1), (1, 1), (-1, 1))], np.float32
        )

    def depth(self, x: float, y: float) -> float:
        """How far inside the card's edge a pixel lies; negative outside."""
        across, down = self.centre.offset(x, y)
        return min(self.reach[0] + MARGIN[0] - abs(across), self.reach[1] + MARGIN[1] - abs(down))

    def shows_on_it(self, other: "Body", least_depth: float = WELL_INSIDE) -> bool:
        """Whether an index of the other card lies within this one's edge, which puts the other on top."""
        return any(self.depth(index.x, index.y) > least_depth for index in other.corners.indices)

    def contradicts(self, other: "Body") -> bool:
        """Whether each card would have to lie on top of the other."""
        return self.shows_on_it(other) and other.shows_on_it(self)

    def hidden_corners(self, four_corners: bool) -> list[tuple[float, float]]:
        """Where an index should be and none was read."""
        signs = ((-1, -1), (1, 1), (1, -1), (-1, 1))[: 4 if four_corners else 2]
        seen = {tuple(np.sign(self.centre.offset(index.x, index.y))) for index in self.corners.indices}
        return [self.centre.point(x * self.reach[0], y * self.reach[1]) for x, y in signs if (x, y) not in seen]

    def far_corner(self) -> tuple[float, float]:
        """The corner that is diagonally opposite its clearest index."""
        index = self.corners.indices[0]
        return 2 * self.centre.x - index.x, 2 * self.centre.y - index.y

    def side_doubt(self) -> float:
        """The classifier's mean belief that each index is not on the side that this rectangle gives it."""
        indices = self.corners.indices
        sides = (abs(index.left_corner - (index.offset(self.centre.x, self.centre.y)[0] > 0)) for index in indices)
        return sum(sides) / len(indices)

    def has_corner_at(self, index: Index) -> bool:
        across, down = self.centre.offset(index.x, index.y)
        facing = self.centre.angle + (math.pi if down > 0 else 0)
        return (
            math.dist((abs(across), abs(down)), self.reach) < SAME_CORNER
            and abs(turn_between(facing, index.angle)) < PARALLEL_RADIANS / 2
            and like_size(index, self.centre)
        )


def have_four_corners(bodies: Iterable[Body]) -> bool:
    """Whether these cards are of a deck with an index in every corner, and not in two."""
    return any(len(body.corners.indices) > 2 for body in bodies)


def _measured(corners: Corners) -> Body | None:
    """The rectangle of a card that shows two opposite corners."""
    if corners.diagonal is None:
        return None
    one, other = corners.diagonal
    turns = [math.remainder(index.angle - one.angle, math.pi) for index in corners.indices]
    length = float(np.mean([index.length for index in corners.indices]))
    centre = IndexPose((one.x + other.x) / 2, (one.y + other.y) / 2, length, one.angle + float(np.mean(turns)))
    across, down = np.abs([centre.offset(index.x, index.y) for index in corners.indices]).mean(0).tolist()
    return Body(corners, centre, (across, down))


def _estimated(corners: Corners, measured: Sequence[Body]) -> list[Body]:
    """Where a partly covered card may lie, likeliest first. It is taken to be the size of the nearest whole one."""
    first = corners.indices[0]
    alike = [body for body in measured if like_size(body.centre, first)]
    model = min(alike, key=lambda body: math.dist((body.centre.x, body.centre.y), (first.x, first.y)), default=None)
    length, (across, down) = (model.centre.length, model.reach) if model else (first.length, USUAL_REACH)
    frame = IndexPose(first.x, first.y, length, first.angle)
    two_corner_deck = model and all(index.left_corner > 0.5 for body in alike for index in body.corners.indices)
    side = 1 if first.left_corner > (RIGHT_CORNER_BELOW_PROBABILITY if two_corner_deck else 0.5) else -1
    sides: tuple[int, ...] = (1,) if two_corner_deck and side > 0 else (side, -side)
    for other in corners.indices[1:2]:
        frame = IndexPose(first.x, first.y, length, shared_frame(first, other).angle)
        right, below = frame.offset(other.x, other.y)
        if relation(first, other) == "beside":
            sides, across = (1 if right > 0 else -1,), abs(right) / 2
            frame = frame.corrected((0, 0, 0, math.atan(below / right) / 2))
        else:
            sides, down = (1, -1) if first.left_corner > other.left_corner else (-1, 1), below / 2
            frame = frame.corrected((0, 0, 0, -math.atan(right / below)))
    return [Body(corners, frame.corrected((side * across, down, 0, 0)), (across, down)) for side in sides]


def _placings(corner_sets: Sequence[Corners]) -> list[list[Body]]:
    """For each card, where it may lie, likeliest first."""
    whole = [_measured(corners) for corners in corner_sets]
    measured = [body for body in whole if body]
    return [[body] if body else _estimated(corners, measured) for body, corners in zip(whole, corner_sets, strict=True)]


def _settled(placings: Sequence[Sequence[Body]]) -> list[Body]:
    """Puts each covered card on whichever side of its indices best suits the other cards.

    The cards that fit worst are decided first.
    """
    bodies = [choices[0] for choices in placings]
    clear = [number for number, body in enumerate(bodies) if body.corners.confidence > CLEAR_CONFIDENCE]

    def cost(number: int, body: Body) -> float:
        others = [bodies[other] for other in clear if other != number]
        bare = not any(other.depth(*body.far_corner()) > 0 for other in others)
        return sum(map(body.contradicts, others)) + BARE_CORNER_COST * bare + WRONG_SIDE_COST * body.side_doubt()

    undecided = [number for number in clear if len(placings[number]) > 1]
    for number in sorted(undecided, key=lambda number: -cost(number, bodies[number])):
        bodies[number] = min(placings[number], key=lambda body: cost(number, body))
    return bodies


def gather(indices: Iterable[Index]) -> list[Body]:
    """One body for each card, the surest first.

    An index that lies where a surer card has an unread corner is taken as that corner, misread. An index that cannot be
    any card's corner is left out.
    """
    placings = _placings(sorted(without_borrowed_ink(agreeing(indices)), key=lambda corners: -corners.support))
    bodies = [choices[0] for choices in placings]
    groups: list[tuple[Body, list[Index]]] = []
    for body in bodies:
        home = next((group for owner, group in groups if _misread(body, owner, group, bodies)), None)
        if home is None:
            groups.append((body, list(body.corners.indices)))
        else:
            home.extend(body.corners.indices)
    if len(groups) < len(bodies):
        placings = _placings([Corners(tuple(group)) for _, group in groups])
    bodies = _settled(placings)
    real = [body for body in bodies if not any(_is_print_on(body, other) for other in bodies)]
    return sorted(real, key=lambda body: -body.corners.confidence)


def _is_print_on(body: Body, other: Body) -> bool:
    """Whether a lone index is part of a surer card's face: an ace's ornament, or some pips."""
    corners = body.corners
    if len(corners.indices) > 1 or other.corners.support <= max(corners.support, CLEAR_CONFIDENCE):
        return False
    if not other.shows_on_it(body):
        return False
    if not like_size(corners.indices[0], other.centre):  # a card held above the pile looks larger, but never smaller
        return corners.confidence < BEYOND_DOUBT_CONFIDENCE or corners.indices[0].length < other.centre.length
    return body.shows_on_it(other) and (
        corners.confidence < BEYOND_DOUBT_CONFIDENCE or other.corners.diagonal is not None
    )


def _misread(body: Body, owner: Body, group: Sequence[Index], bodies: Sequence[Body]) -> bool:
    card, named, strays = owner.corners.card, body.corners.card, body.corners.indices
    if named.rank != card.rank and named.suit != card.suit:
        return False
    relations = [relation(member, stray) for member in group for stray in strays]
    on_its_corners = all(relations) and all(map(owner.has_corner_at, strays))
    if on_its_corners and _left_and_right([*group, *strays]):
        return True
    # A bent or tilted card is no rectangle, and its far side is the harder to read.
    doubtful = max(stray.confidence for stray in strays) < BEYOND_DOUBT_CONFIDENCE
    bent = doubtful and "diagonal" in relations and owner.shows_on_it(body, -BENT) and body.shows_on_it(owner, -BENT)
    if not (on_its_corners or bent or _opposite_left_corners([*group, *strays])):
        return False
    # In a fan, some other card's index falls on the hidden corner by chance. A fan shows itself by a third card.
    others = (other for third in bodies if third is not owner and third is not body for other in third.corners.indices)
    return not any(
        other.confidence > CLEAR_CONFIDENCE and max(owner.depth(other.x, other.y), body.depth(other.x, other.y)) > 0
        for other in others
    )


def _left_and_right(indices: Sequence[Index]) -> bool:
    """Two lone indices side by side, of which one is plainly a left corner and the other a right one."""
    sides = sorted(index.left_corner for index in indices)
    return (
        len(indices) == 2
        and relation(*indices) == "beside"
        and sides[0] < 1 - CLEAR_CONFIDENCE
        and sides[1] > CLEAR_CONFIDENCE
    )


def _opposite_left_corners(indices: Sequence[Index]) -> bool:
    """Two lone indices that would make one whole card, of a size that nothing has measured."""
    if len(indices) != 2 or relation(*indices) != "diagonal":
        return False
    one, other = indices
    across, down = one.offset(other.x, other.y)
    squared_up = abs(turn_between(one.angle + math.pi, other.angle)) < PARALLEL_RADIANS / 3
    return (
        squared_up and min(one.left_corner, other.left_corner) > 0.5 and CARD_SHAPE[0] < across / down < CARD_SHAPE[1]
    )
