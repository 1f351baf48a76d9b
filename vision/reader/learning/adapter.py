"""Bends the classifier's answers towards a learned deck.

It is a kernel logistic regression that starts from the classifier's own logits. Its correction is therefore nil where
the classifier already names the examples rightly, and fades to nil for anything unlike them.
"""

import cv2
import numpy as np

from vision.reader.learning.decks import EXAMPLE_INDEX_PIXELS, LearnedDeck
from vision.reader.networks import outputs
from vision.reader.networks.classify import classify, softmax
from vision.reader.networks.inputs import upright
from vision.reader.networks.runtime import Network
from vision.reader.pose import IndexPose

BLURS_PIXELS = (0, 0, 0.8, 1.1, 1.4, 1.7)  # each example is also seen as a farther or worse camera would see it
JITTER = (0.025, 0.025, 0.04, 0.05)  # the spread of random changes to an example's pose: right, down, growth and turn
NAMING = (outputs.RANK, outputs.SUIT)
KERNEL_WIDTH = 0.22  # in cosine distance
STEPS, LEARNING_RATE, MOMENTUM, SHRINKAGE = 250, 2.0, 0.95, 0.0003


def _views(crop: np.ndarray, random: np.random.Generator) -> list[np.ndarray]:
    centred = IndexPose((crop.shape[1] - 1) / 2, (len(crop) - 1) / 2, EXAMPLE_INDEX_PIXELS, np.pi / 2)
    return [
        upright(
            cv2.GaussianBlur(crop, (0, 0), blur) if blur else crop, centred.corrected(random.normal(0, JITTER).tolist())
        )
        for blur in BLURS_PIXELS
    ]


def _unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / (np.linalg.norm(vectors, axis=-1, keepdims=True) + 1e-6)


class Adapter:
    def __init__(self, deck: LearnedDeck, classifier: Network) -> None:
        random = np.random.default_rng(0)
        views = [view for example in deck.examples for view in _views(example.pixels, random)]
        answers, embeddings = map(np.array, zip(*classify(classifier, views), strict=True))
        self._anchors = _unit(_unit(embeddings).reshape(len(deck.examples), len(BLURS_PIXELS), -1).mean(1))
        self._opinions = [
            np.sqrt(softmax(answers[:, columns]).reshape(len(deck.examples), len(BLURS_PIXELS), -1).mean(1))
            for columns in NAMING
        ]
        truth = np.zeros_like(answers)
        for number, example in enumerate(deck.examples):
            columns = [
                example.card.rank - 1,
                outputs.SUIT.start + outputs.SUITS.index(example.card.suit),
                outputs.IS_INDEX,
            ]
            truth[number * len(BLURS_PIXELS) : (number + 1) * len(BLURS_PIXELS), columns] = 1
        self._pulls = _fit(self._likeness(answers, embeddings), answers, truth)

    def _likeness(self, answers: np.ndarray, embeddings: np.ndarray) -> np.ndarray:
        """How much these resemble each example.

        Only what the classifier takes for the same rank and suit counts as alike, so teaching a B leaves the 8 alone.
        """
        likeness = np.exp((_unit(embeddings) @ self._anchors.T - 1) / KERNEL_WIDTH)
        for columns, opinions in zip(NAMING, self._opinions, strict=True):
            likeness *= np.sqrt(softmax(answers[..., columns])) @ opinions.T
        return likeness

    def __call__(self, answers: np.ndarray, embedding: np.ndarray) -> np.ndarray:
        return answers + self._likeness(answers, embedding) @ self._pulls


def _fit(likeness: np.ndarray, answers: np.ndarray, truth: np.ndarray) -> np.ndarray:
    """Each anchor's pull on each logit, by gradient descent on the cross-entropy."""
    pulls = np.zeros((likeness.shape[1], answers.shape[1]), np.float32)
    velocity, errors = np.zeros_like(pulls), np.zeros_like(answers)
    crowding = (likeness.T @ likeness).sum(1, keepdims=True)  # anchors with many neighbours take smaller steps
    for _ in range(STEPS):
        logits = answers + likeness @ pulls
        for columns in NAMING:
            errors[:, columns] = softmax(logits[:, columns]) - truth[:, columns]
        errors[:, outputs.IS_INDEX] = np.tanh(logits[:, outputs.IS_INDEX] / 2) / 2 - 0.5
        velocity = MOMENTUM * velocity - LEARNING_RATE * (likeness.T @ errors + SHRINKAGE * pulls) / (
            crowding + SHRINKAGE
        )
        pulls += velocity
    return pulls
