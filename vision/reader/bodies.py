"""Gathers indices into the cards that bear them, lets them vote, and works out where each card's body lies."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

import numpy as np

from engine.cards import Card
from vision.reader.index import Index, likeliest
from vision.reader.pose import Pose, turn_between

# Distances are in index lengths.
USUAL_REACH = (1.4, 1.8)  # from an index to its card's centre, across and down
ACROSS, DOWN = (0.9, 5.2), (1.2, 6.5)  # between the indices of one card, from jumbo to miniature
MARGIN = (0.28, 0.68)  # from an index's centre to the card's side and top
CARD_SHAPE = (0.6, 0.9)  # across over down, between opposite indices
SAME_CORNER = 0.42
PARALLEL = 0.55  # radians, with room for perspective
LIKE_SIZE = 1.4
CLEAR = 0.8
RIGHT_AGAINST_THE_DECK = 0.01  # where whole cards show only left corners, a right one must be beyond doubt
DISSENT = 0.005  # no index, however sure, can veto a card


@dataclass(frozen=True)
class Corners:
    """The indices of one card that show, the most confident first."""

    indices: tuple[Index, ...]

    @cached_property
    def _votes(self) -> tuple[np.ndarray, np.ndarray]:
        ranks = np.prod([(np.array(index.ranks) + DISSENT) ** index.confidence for index in self.indices], 0)
        suits = np.prod([(np.array(index.suits) + DISSENT) ** index.confidence for index in self.indices], 0)
        return ranks, suits

    @cached_property
    def card(self) -> Card:
        return likeliest(*self._votes)

    @cached_property
    def confidence(self) -> float:
        """Corners share a typeface and a lamp, and so their mistakes: each after the first counts for half.

        Where they disagree, it is no more than the winner's share of the vote.
        """
        doubts = [1 - index.confidence for index in self.indices if index.card == self.card] or [1.0]
        agreed = 1 - min(doubts) ** 0.5 * math.prod(doubts) ** 0.5
        if len(doubts) == len(self.indices):
            return agreed
        return min(agreed, math.prod(float(votes.max() / votes.sum()) for votes in self._votes))

    @cached_property
    def diagonal(self) -> tuple[Index, Index] | None:
        return next((pair for pair in combinations(self.indices, 2) if _relation(*pair) == "diagonal"), None)


@dataclass(frozen=True)
class Body:
    """A card's rectangle: a pose at its centre, and the reach from there to an index."""

    corners: Corners
    centre: Pose
    reach: tuple[float, float]

    def outline(self) -> np.ndarray:
        across, down = np.add(self.reach, MARGIN)
        return np.array(
            [self.centre.point(x * across, y * down) for x, y in ((-1, -1), (1, -1), (1, 1), (-1, 1))], np.float32
        )

    def depth(self, x: float, y: float) -> float:
        """How far inside the card's edge a pixel lies; negative outside."""
        return float((np.add(self.reach, MARGIN) - np.abs(self.centre.offset(x, y))).min())

    def hidden_corners(self, four_corners: bool) -> list[tuple[float, float]]:
        """Where an index should be and none was read."""
        signs = ((-1, -1), (1, 1), (1, -1), (-1, 1))[: 4 if four_corners else 2]
        seen = {tuple(np.sign(self.centre.offset(index.x, index.y))) for index in self.corners.indices}
        return [self.centre.point(x * self.reach[0], y * self.reach[1]) for x, y in signs if (x, y) not in seen]

    def has_corner_at(self, index: Index) -> bool:
        across, down = self.centre.offset(index.x, index.y)
        facing = self.centre.angle + (math.pi if down > 0 else 0)
        return (
            math.dist((abs(across), abs(down)), self.reach) < SAME_CORNER
            and abs(turn_between(facing, index.angle)) < PARALLEL / 2
            and like_size(index, self.centre)
        )


def like_size(one: Pose, other: Pose, ratio: float = LIKE_SIZE) -> bool:
    return 1 / ratio < one.length / other.length < ratio


def _shared_frame(one: Index, other: Index) -> Pose:
    """At `one`, with the mean length and direction of the two."""
    turn = math.remainder(other.angle - one.angle, math.pi)
    return Pose(one.x, one.y, (one.length + other.length) / 2, one.angle + turn / 2)


def _relation(one: Index, other: Index) -> str | None:
    """How two indices would lie on one card, or None if they cannot."""
    turn = abs(turn_between(one.angle, other.angle))
    if not like_size(one, other, LIKE_SIZE**1.5) or PARALLEL < turn < math.pi - PARALLEL:
        return None
    across, down = _shared_frame(one, other).offset(other.x, other.y)
    if abs(across) > ACROSS[1]:
        return None
    if turn < PARALLEL:
        return "beside" if abs(across) > ACROSS[0] and abs(down) < 0.6 * abs(across) else None
    if DOWN[0] < down < DOWN[1]:
        return "diagonal" if abs(across) > max(ACROSS[0], 0.4 * down) else "below"
    return None


def _measured(corners: Corners) -> Body | None:
    """The rectangle of a card that shows two opposite corners."""
    if corners.diagonal is None:
        return None
    one, other = corners.diagonal
    turns = [math.remainder(index.angle - one.angle, math.pi) for index in corners.indices]
    length = float(np.mean([index.length for index in corners.indices]))
    centre = Pose((one.x + other.x) / 2, (one.y + other.y) / 2, length, one.angle + float(np.mean(turns)))
    across, down = np.abs([centre.offset(index.x, index.y) for index in corners.indices]).mean(0).tolist()
    return Body(corners, centre, (across, down))


def _estimated(corners: Corners, measured: Sequence[Body]) -> Body:
    """The rectangle of a partly covered card, taken to be the size of the nearest whole one."""
    first = corners.indices[0]
    alike = [body for body in measured if like_size(body.centre, first)]
    model = min(alike, key=lambda body: math.dist((body.centre.x, body.centre.y), (first.x, first.y)), default=None)
    length, (across, down) = (model.centre.length, model.reach) if model else (first.length, USUAL_REACH)
    frame = Pose(first.x, first.y, length, first.angle)
    two_corner_deck = model and all(index.left_corner > 0.5 for body in alike for index in body.corners.indices)
    side = 1 if first.left_corner > (RIGHT_AGAINST_THE_DECK if two_corner_deck else 0.5) else -1
    for other in corners.indices[1:2]:
        frame = Pose(first.x, first.y, length, _shared_frame(first, other).angle)
        right, below = frame.offset(other.x, other.y)
        if _relation(first, other) == "beside":
            side, across = (1 if right > 0 else -1), abs(right) / 2
            frame = frame.corrected((0, 0, 0, math.atan(below / right) / 2))
        else:
            side, down = (1 if first.left_corner > other.left_corner else -1), below / 2
            frame = frame.corrected((0, 0, 0, -math.atan(right / below)))
    return Body(corners, frame.corrected((side * across, down, 0, 0)), (across, down))


def _place(corner_sets: Sequence[Corners]) -> list[Body]:
    bodies = [_measured(corners) for corners in corner_sets]
    measured = [body for body in bodies if body]
    return [body or _estimated(corners, measured) for body, corners in zip(bodies, corner_sets, strict=True)]


def _agreeing(indices: Iterable[Index]) -> list[Corners]:
    """Indices that name one card and lie as its corners would."""
    groups: dict[Card, list[list[Index]]] = defaultdict(list)
    for index in sorted(indices, key=lambda index: -index.confidence):
        rivals = groups[index.card]
        home = next((group for group in rivals if all(_relation(member, index) for member in group)), None)
        if home is None:
            rivals.append([index])
        else:
            home.append(index)
    return [Corners(tuple(group)) for rivals in groups.values() for group in rivals]


def gather(indices: Iterable[Index]) -> list[Body]:
    """One body a card, surest first. Indices on a surer card's empty corners are that card, misread."""
    bodies = _place(_agreeing(indices))
    bodies.sort(key=lambda body: -sum(index.confidence for index in body.corners.indices))
    groups: list[tuple[Body, list[Index]]] = []
    for body in bodies:
        home = next((group for owner, group in groups if _misread(body, owner, group, bodies)), None)
        if home is None:
            groups.append((body, list(body.corners.indices)))
        else:
            home.extend(body.corners.indices)
    return sorted(_place([Corners(tuple(group)) for _, group in groups]), key=lambda body: -body.corners.confidence)


def _misread(body: Body, owner: Body, group: Sequence[Index], bodies: Sequence[Body]) -> bool:
    card, named, strays = owner.corners.card, body.corners.card, body.corners.indices
    if named.rank != card.rank and named.suit != card.suit:
        return False
    if not all(_relation(member, stray) for member in group for stray in strays):
        return False
    if not (all(map(owner.has_corner_at, strays)) or _opposite_left_corners([*group, *strays])):
        return False
    # In a fan, some other card's index falls on the hidden corner by chance. A fan shows itself by a third card.
    others = (other for third in bodies if third is not owner and third is not body for other in third.corners.indices)
    return not any(
        other.confidence > CLEAR and max(owner.depth(other.x, other.y), body.depth(other.x, other.y)) > 0
        for other in others
    )


def _opposite_left_corners(indices: Sequence[Index]) -> bool:
    """Two lone indices that would make one whole card, of a size that nothing has measured."""
    if len(indices) != 2 or _relation(*indices) != "diagonal":
        return False
    one, other = indices
    across, down = one.offset(other.x, other.y)
    squared_up = abs(turn_between(one.angle + math.pi, other.angle)) < PARALLEL / 3
    return (
        squared_up and min(one.left_corner, other.left_corner) > 0.5 and CARD_SHAPE[0] < across / down < CARD_SHAPE[1]
    )
