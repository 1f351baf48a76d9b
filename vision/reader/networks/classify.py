"""Looks closely at each place that the finder proposes."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from vision.reader.networks import outputs
from vision.reader.networks.inputs import classifier_input
from vision.reader.networks.runtime import Network
from vision.reader.networks.search import Pyramid
from vision.reader.pose import IndexPose

BATCH_CROPS = 32
HOPELESS_LOGIT = -3.5  # a place that is this unlikely to be an index is not looked at again
# A place is read up to three times. For each reading, the least certainty and the largest remaining correction to the
# framing with which it is accepted.
SETTLING_LIMITS = ((0.98, 0.15), (0.0, 0.07), (0.0, 0.2))
HEAT_WEIGHT = 4.0
NEUTRAL_HEAT = 0.6  # the finder's probability of an index that neither raises nor lowers the classifier's
BLURRED_INDEX_PIXELS = 19  # in a shorter index, a spade's point blurs into a club's top lobe
CLUB, SPADE = (outputs.SUITS.index(suit) for suit in "CS")
LEAST_RIVAL_PROBABILITY = 0.08  # if a spade and a club are both this likely, the pip gets a closer look
TIGHTER_FRAMING = (0, 0, -0.1, 0)  # a correction to a pose: right, down, growth and turn


def softmax(logits: np.ndarray) -> np.ndarray:
    odds = np.exp(logits - logits.max(-1, keepdims=True))
    return odds / odds.sum(-1, keepdims=True)


def sigmoid(logit: float) -> float:
    return 0.5 + 0.5 * math.tanh(logit / 2)


@dataclass(frozen=True)
class Classified:
    """The networks' raw opinion of one place."""

    pose: IndexPose
    heat: float
    answers: np.ndarray
    embedding: np.ndarray

    @cached_property
    def ranks(self) -> np.ndarray:
        """Foreign ranks follow the thirteen."""
        return softmax(self.answers[outputs.RANK])

    @cached_property
    def suits(self) -> np.ndarray:
        return softmax(self.answers[outputs.SUIT])

    @property
    def presence(self) -> float:
        """The probability that this is an index at all. The finder's heat counts, as it sees the surroundings."""
        return sigmoid(self.answers[outputs.IS_INDEX] + HEAT_WEIGHT * math.log(self.heat / NEUTRAL_HEAT))

    @property
    def certainty(self) -> float:
        return self.presence * float(self.ranks.max() * self.suits.max())


def classify(classifier: Network, crops: Sequence[np.ndarray]) -> list[tuple[np.ndarray, np.ndarray]]:
    """Each crop's answers and embedding."""
    results: list[tuple[np.ndarray, np.ndarray]] = []
    for start in range(0, len(crops), BATCH_CROPS):
        results += zip(*classifier(classifier_input(np.stack(crops[start : start + BATCH_CROPS]))), strict=True)
    return results


def _opinions(classifier: Network, pyramid: Pyramid, places: Sequence[tuple[float, IndexPose]]) -> list[Classified]:
    results = classify(classifier, [pyramid.crop(pose) for _, pose in places])
    return [
        Classified(pose.corrected(_correction(answers).tolist()), heat, answers, embedding)
        for (heat, pose), (answers, embedding) in zip(places, results, strict=True)
    ]


def examine(classifier: Network, pyramid: Pyramid, proposals: Sequence[tuple[float, IndexPose]]) -> list[Classified]:
    """Reads each proposed place, and frames it better, until the framing stops changing.

    A place whose framing keeps changing is not an index, and is left out.
    """
    settled, waiting = [], list(proposals)
    for certainty, framing in SETTLING_LIMITS:
        opinions, waiting = _opinions(classifier, pyramid, waiting), []
        for opinion in opinions:
            if opinion.answers[outputs.IS_INDEX] <= HOPELESS_LOGIT:
                continue
            if opinion.certainty >= certainty and np.abs(_correction(opinion.answers)).max() < framing:
                settled.append(opinion)
            else:
                waiting.append((opinion.heat, opinion.pose))
    return [_closer_look(classifier, pyramid, one) if _spade_or_club(one) else one for one in settled]


def _spade_or_club(opinion: Classified) -> bool:
    small = opinion.pose.length < BLURRED_INDEX_PIXELS
    return small and opinion.presence > 0.5 and min(opinion.suits[CLUB], opinion.suits[SPADE]) > LEAST_RIVAL_PROBABILITY


def _closer_look(classifier: Network, pyramid: Pyramid, opinion: Classified) -> Classified:
    """Blur spreads the ink, so a small index is framed too widely. A tighter crop shows the pip's outline better."""
    ((closer, _),) = classify(classifier, [pyramid.crop(opinion.pose.corrected(TIGHTER_FRAMING))])
    answers = opinion.answers.copy()
    answers[outputs.SUIT] = closer[outputs.SUIT]
    return replace(opinion, answers=answers)


def _correction(answers: np.ndarray) -> np.ndarray:
    return answers[outputs.CORRECTION] / outputs.CORRECTION_GAIN
