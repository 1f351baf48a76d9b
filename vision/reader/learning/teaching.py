"""Turns a picture of a spread-out deck into cards for a person to confirm or fix."""

from collections import Counter
from dataclasses import dataclass, replace

import cv2
import numpy as np

from engine.cards import RANKS, Card
from vision.reader.grouping.bodies import gather
from vision.reader.index import Index
from vision.reader.learning.decks import EXAMPLE_SIZE_PIXELS, Example
from vision.reader.networks import outputs
from vision.reader.networks.classify import Classified
from vision.reader.networks.search import Pyramid
from vision.reader.pose import IndexPose
from vision.reader.reader import Reader, distinct, interpret

WORTH_ASKING_PROBABILITY = 0.35  # that something is an index at all
SURE_CONFIDENCE = 0.97
FOREIGN_GUESS_CONFIDENCE = 0.6  # the most that a guess at a foreign letter gets
# Bube, Dame, Roi, Valet, Caballo, Es, Heer, kNekt, and the French ace.
USUAL_MEANING = {"B": "J", "D": "Q", "R": "K", "V": "J", "C": "Q", "E": "A", "H": "K", "N": "J", "1": "A"}


@dataclass(frozen=True, slots=True)
class Proposal:
    """One card in the picture, with the reader's guess."""

    guess: Card
    sure: bool
    x: float
    y: float
    crops: tuple[bytes, ...]  # a PNG of each of its indices, upright, the clearest first

    def confirmed(self, card: Card | None = None) -> list[Example]:
        """The examples to keep once a person has agreed with the guess, or named another card."""
        return [Example(card or self.guess, crop) for crop in self.crops]


def propose(reader: Reader, image: np.ndarray) -> list[Proposal]:
    """Everything in the picture that looks like a card, legible or not, in order of its guess."""
    pyramid = Pyramid(image)
    indices = distinct(
        [_best_guess(opinion) for opinion in reader.classify(pyramid) if opinion.presence > WORTH_ASKING_PROBABILITY]
    )
    corner_sets = [body.corners for body in gather(indices)]
    claims = Counter(corners.card for corners in corner_sets)
    proposals = [
        Proposal(
            guess=corners.card,
            sure=corners.indices[0].confidence > SURE_CONFIDENCE and claims[corners.card] == 1,
            x=corners.indices[0].x,
            y=corners.indices[0].y,
            crops=tuple(_png(pyramid, index) for index in corners.indices),
        )
        for corners in corner_sets
    ]
    return sorted(proposals, key=lambda proposal: proposal.guess)


def _best_guess(opinion: Classified) -> Index:
    index = interpret(opinion)
    foreign = int(opinion.ranks.argmax()) - len(RANKS)
    if foreign < 0:
        return index
    meaning = USUAL_MEANING[outputs.FOREIGN_RANKS[foreign]]
    return replace(
        index,
        ranks=tuple(float(rank == meaning) for rank in RANKS),
        confidence=FOREIGN_GUESS_CONFIDENCE * opinion.presence,
    )


def _png(pyramid: Pyramid, index: IndexPose) -> bytes:
    return bytes(cv2.imencode(".png", pyramid.crop(index, EXAMPLE_SIZE_PIXELS))[1])
