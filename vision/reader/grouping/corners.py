"""Which indices can be corners of one card, and what they name together. Distances are in index lengths."""

import math
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

import numpy as np

from engine.cards import Card
from vision.reader.index import Index, likeliest
from vision.reader.pose import IndexPose, turn_between

ACROSS, DOWN = (0.9, 5.2), (1.2, 6.5)  # between the indices of one card, from jumbo to miniature
PARALLEL_RADIANS = 0.55  # two indices whose directions differ by less are parallel, allowing for perspective
LIKE_SIZE_RATIO = 1.4
LEAST_VOTE_PROBABILITY = 0.005  # added to every vote, so that one index, however sure, cannot rule a card out
CLEAR_CONFIDENCE = 0.8
BEYOND_DOUBT_CONFIDENCE = 0.97
RANK_AT, PIP_AT = -0.23, 0.3  # down from an index's centre
SAME_INK = 0.25  # two ranks or pips this close together are one printed mark


@dataclass(frozen=True)
class Corners:
    """The indices of one card that show, the most confident first."""

    indices: tuple[Index, ...]

    @cached_property
    def _votes(self) -> tuple[np.ndarray, np.ndarray]:
        ranks = np.prod(
            [(np.array(index.ranks) + LEAST_VOTE_PROBABILITY) ** index.confidence for index in self.indices], 0
        )
        suits = np.prod(
            [(np.array(index.suits) + LEAST_VOTE_PROBABILITY) ** index.confidence for index in self.indices], 0
        )
        return ranks, suits

    @cached_property
    def card(self) -> Card:
        return likeliest(*self._votes)

    @cached_property
    def confidence(self) -> float:
        """How sure the corners are together.

        They share a typeface and a lamp, so they tend to make the same mistakes, and each after the first counts for
        only half. If they disagree, the result is no more than the winning card's share of the vote.
        """
        doubts = [1 - index.confidence for index in self.indices if index.card == self.card] or [1.0]
        agreed = 1 - min(doubts) ** 0.5 * math.prod(doubts) ** 0.5
        if len(doubts) == len(self.indices):
            return agreed
        return min(agreed, math.prod(float(votes.max() / votes.sum()) for votes in self._votes))

    @cached_property
    def support(self) -> float:
        """About the number of its corners that were read."""
        return sum(index.confidence for index in self.indices)

    @cached_property
    def diagonal(self) -> tuple[Index, Index] | None:
        return next((pair for pair in combinations(self.indices, 2) if relation(*pair) == "diagonal"), None)


def like_size(one: IndexPose, other: IndexPose, ratio: float = LIKE_SIZE_RATIO) -> bool:
    return 1 / ratio < one.length / other.length < ratio


def shared_frame(one: Index, other: Index) -> IndexPose:
    """At `one`, with the mean length and direction of the two."""
    turn = math.remainder(other.angle - one.angle, math.pi)
    return IndexPose(one.x, one.y, (one.length + other.length) / 2, one.angle + turn / 2)


def relation(one: Index, other: Index) -> str | None:
    """How two indices would lie on one card, or None if they cannot."""
    turn = abs(turn_between(one.angle, other.angle))
    if not like_size(one, other, LIKE_SIZE_RATIO**1.5) or PARALLEL_RADIANS < turn < math.pi - PARALLEL_RADIANS:
        return None
    across, down = shared_frame(one, other).offset(other.x, other.y)
    if abs(across) > ACROSS[1]:
        return None
    if turn < PARALLEL_RADIANS:
        return "beside" if abs(across) > ACROSS[0] and abs(down) < 0.6 * abs(across) else None
    if DOWN[0] < down < DOWN[1]:
        return "diagonal" if abs(across) > max(ACROSS[0], 0.4 * down) else "below"
    return None


def agreeing(indices: Iterable[Index]) -> list[Corners]:
    """Indices that name one card and lie as its corners would."""
    groups: dict[Card, list[list[Index]]] = defaultdict(list)
    for index in sorted(indices, key=lambda index: -index.confidence):
        rivals = groups[index.card]
        home = next((group for group in rivals if all(relation(member, index) for member in group)), None)
        if home is None:
            rivals.append([index])
        else:
            home.append(index)
    return [Corners(tuple(group)) for rivals in groups.values() for group in rivals]


def without_borrowed_ink(corner_sets: list[Corners]) -> list[Corners]:
    """Without the lone indices that are pieced together from other cards' ranks and pips.

    In a column, one card's pip and the next card's rank can pass for an index upside down.
    """
    owners = np.array([number for number, corners in enumerate(corner_sets) for _ in corners.indices], int)
    indices = [index for corners in corner_sets for index in corners.indices]
    marks = np.array([complex(*index.point(0, down)) for index in indices for down in (RANK_AT, PIP_AT)])
    lengths, owners = np.repeat([index.length for index in indices], 2), np.repeat(owners, 2)
    near = np.abs(marks[:, None] - marks) < SAME_INK * np.maximum(lengths[:, None], lengths)
    rivals: dict[int, set[int]] = defaultdict(set)
    for one, other in owners[np.argwhere(near & (owners[:, None] != owners))].tolist():
        rivals[one].add(other)

    def against(number: int) -> float:
        return sum(corner_sets[rival].support for rival in rivals[number] - dropped) - corner_sets[number].support

    dropped: set[int] = set()
    for number in sorted(rivals, key=against, reverse=True):
        if len(corner_sets[number].indices) == 1 and against(number) > 0:
            dropped.add(number)
    return [corners for number, corners in enumerate(corner_sets) if number not in dropped]
