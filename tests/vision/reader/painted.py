"""Painted tables for the reader's tests."""

from functools import cache

import cv2
import numpy as np

from engine.cards import RANKS, parse_card
from vision.reader import Reader
from vision.reader.learning.decks import EXAMPLE_SIZE_PIXELS
from vision.training.painting.chance import Chance
from vision.training.painting.faces import paint_face
from vision.training.painting.masks import Clipart
from vision.training.painting.scenes import Canvas, rotation

FELT = (50, 95, 35)


@cache
def reader():
    cv2.setNumThreads(1)
    return Reader()


@cache
def face(rank, suit, seed=0):
    """A two-corner card with an index of the usual size, so that all are of one deck's build."""
    chance = Chance(f"{rank}{suit}{seed}")
    while True:
        sprite = paint_face(Clipart(), chance, rank, suit)
        if len(sprite.indices) == 2 and 52 < sprite.index_length < 60:
            return sprite


def table(*cards, size=(420, 640), zoom=0.55):
    """Each card is (code, x, y) or (code, x, y, angle), lowest first, placed by its centre."""
    canvas = Canvas(np.full((*size, 3), FELT, np.uint8))
    for code, x, y, *angle in cards:
        sprite, linear = face(code[:-1], code[-1]), rotation(sum(angle)) * zoom
        canvas.lay(sprite, linear, (x, y) - linear @ sprite.pixels.shape[1::-1] / 2)
    return canvas


def named(reading):
    return sorted(str(seen.card) for seen in reading.cards)


def one_hot(code, sureness=1.0):
    card = parse_card(code)
    ranks = np.full(len(RANKS), (1 - sureness) / 12)
    ranks[card.rank - 1] = sureness
    return tuple(ranks), tuple(float(suit == card.suit) for suit in "CDHS")


def noisy_crop(seed):
    """A PNG of the size that a learned deck stores, different for each seed."""
    noise = np.random.default_rng(seed).integers(0, 255, (*EXAMPLE_SIZE_PIXELS[::-1], 3), np.uint8)
    return cv2.imencode(".png", noise)[1].tobytes()
