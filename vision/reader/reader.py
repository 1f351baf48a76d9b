"""Pixels to indices, cards and piles."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from engine.cards import RANKS, Card
from vision.reader import outputs
from vision.reader.adapter import Adapter
from vision.reader.bodies import Body, gather, like_size
from vision.reader.classify import NEUTRAL_HEAT, Classified, examine, sigmoid
from vision.reader.decks import LearnedDeck
from vision.reader.index import Index
from vision.reader.piles import once_each, stack
from vision.reader.pose import Pose
from vision.reader.runtime import CLASSIFIER_FILE, FINDER_FILE, WEIGHTS, Network
from vision.reader.search import Pyramid, search

PLAUSIBLE = 0.3
STANDS_BEHIND = 0.8
BEYOND_DOUBT = 0.97
MOST_READINGS = 1500  # several whole decks; comparing them all with all stays quick
PERSPECTIVE = 2.0  # the most that a slanted view changes the size of like cards
SAME_PLACE, SAME_PLACE_AND_CARD = 0.24, 0.4  # in index lengths; any wider would lose a tight fan


@dataclass(frozen=True, slots=True)
class ReadCard:
    card: Card
    confidence: float
    x: float  # the centre of its clearest index
    y: float
    indices: tuple[Index, ...]


@dataclass(frozen=True, slots=True)
class Reading:
    cards: tuple[ReadCard, ...]
    piles: tuple[tuple[Card, ...], ...]  # each from lowest to uppermost


class Reader:
    """Reads BGR pictures. It keeps nothing between calls, so threads may share one."""

    def __init__(self, deck: LearnedDeck | None = None, weights: Path = WEIGHTS) -> None:
        self._finder, self._classifier = Network(weights / FINDER_FILE), Network(weights / CLASSIFIER_FILE)
        self._adapter = Adapter(deck, self._classifier) if deck and deck.examples else None

    def indices(self, image: np.ndarray, length: float | None = None) -> list[Index]:
        """Every plausible index, surest first. Knowing their `length` in pixels, within a third, is far quicker."""
        indices = [interpret(opinion) for opinion in self.classify(Pyramid(image), length)]
        return distinct([index for index in indices if index.confidence > PLAUSIBLE])

    def indices_at(self, image: np.ndarray, poses: Sequence[Pose]) -> list[Index]:
        """What shows where indices lay before. It needs no search, so it is far quicker than `indices`."""
        opinions = examine(self._classifier, Pyramid(image), [(NEUTRAL_HEAT, pose) for pose in poses])
        return [interpret(opinion) for opinion in self._adapted(opinions)]

    def read(self, image: np.ndarray, length: float | None = None) -> Reading:
        return conclude(self.indices(image, length))

    def classify(self, pyramid: Pyramid, length: float | None = None) -> list[Classified]:
        proposals = [
            (heat, pose.zoomed(1 / zoom))
            for zoom in pyramid.zooms(length)
            for heat, pose in search(self._finder, pyramid.at(zoom))
        ]
        return self._adapted(examine(self._classifier, pyramid, proposals))

    def _adapted(self, opinions: list[Classified]) -> list[Classified]:
        if adapt := self._adapter:
            return [replace(opinion, answers=adapt(opinion.answers, opinion.embedding)) for opinion in opinions]
        return opinions


def interpret(opinion: Classified) -> Index:
    ranks, suits, pose = opinion.ranks[: len(RANKS)], opinion.suits, opinion.pose
    return Index(
        pose.x,
        pose.y,
        pose.length,
        pose.angle,
        ranks=tuple((ranks / ranks.sum()).tolist()),
        suits=tuple(suits.tolist()),
        confidence=opinion.presence * float(ranks.max() * suits.max()),
        left_corner=sigmoid(opinion.answers[outputs.LEFT_CORNER]),
    )


def distinct(indices: Sequence[Index]) -> list[Index]:
    """The surest reading of each place."""
    kept: list[tuple[Index, Card]] = []
    for index in sorted(indices, key=lambda index: -index.confidence)[:MOST_READINGS]:
        card = index.card
        if all(
            math.hypot(index.x - other.x, index.y - other.y)
            > (SAME_PLACE_AND_CARD if card == other_card else SAME_PLACE) * max(index.length, other.length)
            for other, other_card in kept
        ):
            kept.append((index, card))
    return [index for index, _ in kept]


def conclude(indices: Sequence[Index]) -> Reading:
    """The cards that these indices establish, and their piles."""
    bodies = [body for body in gather(indices) if body.corners.confidence > STANDS_BEHIND]
    whole = [body for body in bodies if body.corners.diagonal]
    bodies = once_each([body for body in bodies if not _out_of_scale(body, whole)])
    return Reading(tuple(map(_seen, bodies)), tuple(map(tuple, stack(bodies))))


def _out_of_scale(body: Body, whole: Sequence[Body]) -> bool:
    """A lone index far from the size of every whole card is print, a pattern or a pair of body pips."""
    corners = body.corners
    unproven = len(corners.indices) == 1 and corners.confidence < BEYOND_DOUBT
    return unproven and bool(whole) and not any(like_size(body.centre, other.centre, PERSPECTIVE) for other in whole)


def _seen(body: Body) -> ReadCard:
    corners = body.corners
    return ReadCard(corners.card, corners.confidence, corners.indices[0].x, corners.indices[0].y, corners.indices)
