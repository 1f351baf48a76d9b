"""Photographed cards, laid on photographed tables in the ways that trouble a reader."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise

import cv2
import numpy as np

from benchmarks.reader.material import RealDeck
from engine.cards import DECK, Card, parse_card

SIDE = 288
INDEX_LENGTHS = (18, 30)  # in pixels
BUSY_CARDS = tuple(map(parse_card, ("AS", "AS", "10H", "10D", "10S", "10C", "9H", "KS", "QH", "JD")))
TILT_DEGREES, BEND_DEGREES = (25, 55), (20, 70)
CAMERA_CARD_LENGTHS = 5  # how far away the camera is


@dataclass(frozen=True)
class Laid:
    image: np.ndarray
    cards: list[Card]  # all that lie there, lowest first. The uppermost is whole


class CompositedTable:
    """A square of a real table, painted at twice the size so that only the final halving blurs it."""

    def __init__(self, photo: np.ndarray, deck: RealDeck, random: np.random.Generator) -> None:
        self._image = cv2.resize(photo, (2 * SIDE,) * 2, interpolation=cv2.INTER_AREA)
        self._deck, self._cards = deck, list[Card]()
        self.card_length = min(2 * random.uniform(*INDEX_LENGTHS) / deck.share, 1.2 * SIDE)

    def lay(
        self, card: Card, at: complex, turn: float, shape: Callable[[np.ndarray], np.ndarray] | None = None
    ) -> None:
        """`at` is in card lengths from the middle. `shape` moves the card's points, given and returned as (x, y, z)."""
        face = self._deck.faces[card]
        zoom = self.card_length / len(face)
        face = cv2.resize(face, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA)
        face = cv2.rectangle(face.copy(), (0, 0), (face.shape[1] - 1, len(face) - 1), (150, 150, 150))
        edges = np.linspace(0, face.shape[1], 9 if shape else 2).round()
        for left, right in pairwise(edges):  # a bent card is a row of flat strips
            source = np.array([(left, 0), (right, 0), (right, len(face)), (left, len(face))], np.float32)
            points = np.column_stack([(source - np.array(face.shape[1::-1]) / 2) / len(face), np.zeros(4)])
            x, y, z = (shape(points) if shape else points).T
            seen = ((x + 1j * y) / (1 - z / CAMERA_CARD_LENGTHS) * np.exp(1j * turn) + at) * self.card_length
            target = (np.column_stack([seen.real, seen.imag]) + SIDE).astype(np.float32)
            strip = face[:, int(left) : int(right) + 2]
            warp = cv2.getPerspectiveTransform(source - np.array((left, 0), np.float32), target)
            cv2.warpPerspective(strip, warp, (2 * SIDE,) * 2, self._image, borderMode=cv2.BORDER_TRANSPARENT)
        self._cards.append(card)

    def laid(self) -> Laid:
        image = cv2.resize(self._image, (SIDE, SIDE), interpolation=cv2.INTER_AREA)
        return Laid(cv2.GaussianBlur(image, (0, 0), 0.5), self._cards)


def piled(table: CompositedTable, random: np.random.Generator) -> Laid:
    """A card with a busy face, and up to two more that cover part of it or lie under it."""
    busy, turn = BUSY_CARDS[random.integers(len(BUSY_CARDS))], random.uniform(0, math.tau)
    others = [DECK[number] for number in random.choice(len(DECK), random.integers(3), replace=False)]
    cards = [busy, *(card for card in others if card != busy)][:: random.choice((1, 1, -1))]
    step = 1j * random.uniform(0.22, 0.5) * np.exp(1j * turn)
    for number, card in enumerate(cards):
        at = step * (number - (len(cards) - 1) / 2) + complex(*random.normal(0, 0.03, 2))
        table.lay(card, at, turn + random.normal(0, 0.1))
    return table.laid()


def bent(table: CompositedTable, random: np.random.Generator) -> Laid:
    """One card, curved across its width as fingers curve it, and tilted about any axis."""
    bend = math.radians(random.uniform(*BEND_DEGREES)) * random.choice((-1, 1)) / 0.7  # a card is 0.7 lengths wide
    bearing, tilt = random.uniform(0, math.tau), math.radians(random.uniform(*TILT_DEGREES))
    tipping = cv2.Rodrigues(tilt * np.array((math.cos(bearing), math.sin(bearing), 0)))[0]

    def shape(points: np.ndarray) -> np.ndarray:
        arc = points[:, 0] * bend
        return np.column_stack([np.sin(arc) / bend, points[:, 1], (1 - np.cos(arc)) / bend]) @ tipping.T

    table.lay(DECK[random.integers(len(DECK))], 0, random.uniform(0, math.tau), shape)
    return table.laid()


def make_black(deck: RealDeck, random: np.random.Generator) -> None:
    """Reprint a real deck on black card, with white or silver for its black ink."""
    for card, face in deck.faces.items():
        paper = np.percentile(face[::4, ::4], 80, (0, 1))
        inked = (1 - face / paper).clip(0, 1)
        ink = inked.min(2, keepdims=True) / 0.75
        red = ((inked[..., 1:2] - inked[..., 2:]) / 0.5).clip(0, 1)
        ground, white = random.uniform(15, 60), random.uniform(170, 245)
        plain = ground + ink.clip(0, 1) * (white - ground)
        deck.faces[card] = (plain * (1 - red) + red * np.array((45, 40, 0.9 * white))).astype(np.uint8)
