"""Pixels to indices, cards and piles."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import cv2
import numpy as np

from engine.cards import RANKS, Card
from vision.reader.grouping.bodies import Body, gather, have_four_corners
from vision.reader.grouping.corners import BEYOND_DOUBT_CONFIDENCE, like_size
from vision.reader.grouping.piles import once_each, stack
from vision.reader.index import Index
from vision.reader.learning.adapter import Adapter
from vision.reader.learning.decks import LearnedDeck
from vision.reader.mirror import is_mirrored, reflected
from vision.reader.networks import outputs
from vision.reader.networks.classify import NEUTRAL_HEAT, Classified, examine, sigmoid
from vision.reader.networks.runtime import CLASSIFIER_FILE, FINDER_FILE, WEIGHTS, Network
from vision.reader.networks.search import Pyramid, search
from vision.reader.pose import IndexPose

PLAUSIBLE_CONFIDENCE = 0.3
LISTED_CONFIDENCE = 0.8  # `read` lists a card only if it is surer than this
ON_THE_FACE_INDEX_LENGTHS = 0.6  # an index this far inside another card's edge lies on that card
MIRROR_SAMPLE_PLACES = 16  # this many of the likeliest places are also read in the mirror image
MOST_READINGS = 1500  # several whole decks; comparing them all with all stays quick
PERSPECTIVE_RATIO = 2.0  # the most that a slanted view changes the size of like cards
SAME_PLACE_INDEX_LENGTHS = 0.24  # readings this close are of one index; any wider would merge the cards of a tight fan
SAME_CARD_INDEX_LENGTHS = 0.4  # likewise, for two readings that name the same card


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
    mirrored: bool = False  # the cards were read in the mirror image. Places are still those of the picture as given


class Reader:
    """Reads BGR pictures. It keeps nothing between calls, so threads may share one."""

    def __init__(self, deck: LearnedDeck | None = None, weights: Path = WEIGHTS) -> None:
        self._finder, self._classifier = Network(weights / FINDER_FILE), Network(weights / CLASSIFIER_FILE)
        self._adapter = Adapter(deck, self._classifier) if deck and deck.examples else None

    def indices(self, image: np.ndarray, length: float | None = None) -> list[Index]:
        """Every plausible index, surest first. Knowing their `length` in pixels, within a third, is far quicker."""
        return _plausible(self.classify(Pyramid(image), length))

    def indices_at(self, image: np.ndarray, poses: Sequence[IndexPose]) -> list[Index]:
        """What shows where indices lay before. It needs no search, so it is far quicker than `indices`."""
        opinions = examine(self._classifier, Pyramid(image), [(NEUTRAL_HEAT, pose) for pose in poses])
        return [interpret(opinion) for opinion in self._adapted(opinions)]

    def read(self, image: np.ndarray, length: float | None = None) -> Reading:
        """The cards and piles. Unlike `indices`, this notices a mirrored picture."""
        pyramid, width = Pyramid(image), image.shape[1]
        proposals = sorted(self._propose(pyramid, length), key=lambda proposal: -proposal[0])
        sample, mirror = proposals[:MIRROR_SAMPLE_PLACES], Pyramid(cv2.flip(image, 1))
        opinions = self._examine(pyramid, sample)
        turned_back = self._examine(mirror, [(heat, reflected(pose, width)) for heat, pose in sample])
        if not is_mirrored(_legible(opinions), _legible(turned_back)):
            return conclude(_plausible(opinions + self._examine(pyramid, proposals[MIRROR_SAMPLE_PLACES:])))
        reading = conclude(_plausible(self.classify(mirror, length)))
        cards = (
            replace(seen, x=width - 1 - seen.x, indices=tuple(reflected(index, width) for index in seen.indices))
            for seen in reading.cards
        )
        return Reading(tuple(cards), reading.piles[::-1], mirrored=True)

    def classify(self, pyramid: Pyramid, length: float | None = None) -> list[Classified]:
        return self._examine(pyramid, self._propose(pyramid, length))

    def _propose(self, pyramid: Pyramid, length: float | None) -> list[tuple[float, IndexPose]]:
        return [
            (heat, pose.zoomed(1 / zoom))
            for zoom in pyramid.zooms(length)
            for heat, pose in search(self._finder, pyramid.at(zoom))
        ]

    def _examine(self, pyramid: Pyramid, proposals: Sequence[tuple[float, IndexPose]]) -> list[Classified]:
        return self._adapted(examine(self._classifier, pyramid, proposals))

    def _adapted(self, opinions: list[Classified]) -> list[Classified]:
        if adapt := self._adapter:
            return [replace(opinion, answers=adapt(opinion.answers, opinion.embedding)) for opinion in opinions]
        return opinions


def _plausible(opinions: Sequence[Classified]) -> list[Index]:
    return distinct([index for index in map(interpret, opinions) if index.confidence > PLAUSIBLE_CONFIDENCE])


def _legible(opinions: Sequence[Classified]) -> list[Index]:
    """Foreign letters count here, or a German D would be turned back into a Q."""
    indices = (replace(interpret(opinion), confidence=opinion.certainty) for opinion in opinions)
    return distinct([index for index in indices if index.confidence > PLAUSIBLE_CONFIDENCE])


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
            > (SAME_CARD_INDEX_LENGTHS if card == other_card else SAME_PLACE_INDEX_LENGTHS)
            * max(index.length, other.length)
            for other, other_card in kept
        ):
            kept.append((index, card))
    return [index for index, _ in kept]


def conclude(indices: Sequence[Index]) -> Reading:
    """The cards that these indices establish, and their piles."""
    bodies = [body for body in gather(indices) if body.corners.confidence > LISTED_CONFIDENCE]
    whole = [body for body in bodies if body.corners.diagonal]
    bodies = once_each([body for body in bodies if _is_proven(body) or _fits_in(body, bodies, whole)])
    return Reading(tuple(map(_seen, bodies)), tuple(map(tuple, stack(bodies))))


def _is_proven(body: Body) -> bool:
    return len(body.corners.indices) > 1 or body.corners.confidence >= BEYOND_DOUBT_CONFIDENCE


def _fits_in(body: Body, bodies: Sequence[Body], whole: Sequence[Body]) -> bool:
    """Whether a lone index suits the cards round it. If not, it is print, a pattern or a pair of body pips.

    It must be about the size of a whole card's. On another card's face, further cards must hide its other corners.
    """
    if whole and not any(like_size(body.centre, other.centre, PERSPECTIVE_RATIO) for other in whole):
        return False
    others = [other for other in bodies if other is not body]
    above = [other for other in others if not other.shows_on_it(body, ON_THE_FACE_INDEX_LENGTHS)]
    unseen = body.hidden_corners(have_four_corners(whole))
    return len(above) == len(others) or all(any(other.depth(*at) > 0 for other in above) for at in unseen)


def _seen(body: Body) -> ReadCard:
    corners = body.corners
    return ReadCard(corners.card, corners.confidence, corners.indices[0].x, corners.indices[0].y, corners.indices)
