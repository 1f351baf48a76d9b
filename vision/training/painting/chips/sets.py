"""A set of matching chips under one lamp, with thickness, shading and shadows."""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from vision.training.painting.chance import Chance, Colour
from vision.training.painting.chips import designs
from vision.training.painting.chips.designs import ACROSS, DOWN, MIDDLE, RADIUS, SIDE, Face, disc
from vision.training.painting.faces import FlatThing
from vision.training.painting.masks import Clipart

KINDS = {
    "plain": designs.plain_counter,
    "counter": designs.counter,
    "poker": designs.poker_chip,
    "coin": designs.coin,
    "button": designs.button,
}
KIND_ODDS = (20, 24, 27, 22, 7)
CHIPS_IN_A_SET = 6
SOLID = disc(1)


@dataclass(frozen=True)
class ChipSet:
    sprites: list[FlatThing]
    colour: Colour  # of the first chip
    squash: float  # how much a slanted view shortens the sprites' height
    thickness: float  # in radii
    size_spread: float


def _shifted(mask: np.ndarray, x: float, y: float) -> np.ndarray:
    return cv2.warpAffine(mask, np.array([(1.0, 0, x), (0, 1, y)]), (SIDE, SIDE))


class _Lamp:
    """The light and the viewpoint that all chips of a set share. The camera leans towards the sprite's foot."""

    def __init__(self, chance: Chance, wall: float) -> None:
        self._chance = chance
        bearing, length = chance.uniform(0, math.tau), chance.scale(0.7, 9)
        self._x, self._y = math.cos(bearing), math.sin(bearing)
        self._contrast = chance.scale(0.08, 0.6)
        self._bevel = disc(1 - chance.uniform(0, 0.04), chance.uniform(2, 6)) * chance.uniform(0, 3) * chance.odds(0.75)
        self._body = np.maximum(SOLID, _shifted(SOLID, 0, wall))
        outline = (1 - disc(chance.uniform(0.89, 0.98))) * chance.uniform(-0.15, 0.5) * chance.odds(0.55)
        self._shade = SOLID * (1 - outline) + (1 - SOLID) * chance.uniform(0.45, 0.9)
        cast = cv2.GaussianBlur(
            _shifted(self._body, length * self._x, length * self._y), (0, 0), chance.scale(0.7, 4.5)
        )
        contact = cv2.GaussianBlur(self._body, (0, 0), chance.uniform(1, 3)) * chance.uniform(0, 0.8)
        self._shadow = np.maximum(cast * chance.uniform(0.08, 0.75), contact) * chance.odds(0.88)

    def shine_on(self, face: Face) -> FlatThing:
        chance = self._chance
        spin = cv2.getRotationMatrix2D((MIDDLE, MIDDLE), chance.uniform(0, 360), 1)
        paint, relief = (cv2.warpAffine(layer, spin, (SIDE, SIDE)) for layer in (face.paint, face.relief))
        relief += self._bevel
        slope = (cv2.Sobel(relief, -1, 1, 0) * self._x + cv2.Sobel(relief, -1, 0, 1) * self._y) * (self._contrast / 4)
        sweep = (ACROSS * self._x + DOWN * self._y) * chance.gauss(0, face.sheen) + chance.field(SIDE, SIDE, 5) * (
            face.sheen / 2
        )
        light = (self._shade * (1 + slope + sweep)).clip(0.15, 1.8)
        gloss = slope.clip(0, 1) * 90
        if chance.odds(0.15):
            gloss += (chance.field(SIDE, SIDE, chance.randint(3, 8)) * chance.uniform(20, 90)).clip(0, 170)
        body = self._body
        if face.holes is not None:
            body = body * (1 - cv2.warpAffine(face.holes, spin, (SIDE, SIDE)))
        alpha = body + (1 - body) * self._shadow
        lit = (paint * light[..., None] + gloss[..., None]) * (body / (alpha + 1e-4))[..., None]
        return FlatThing(cv2.convertScaleAbs(np.dstack([lit, alpha * 255])))


def paint_set(art: Clipart, chance: Chance, kind: str | None = None) -> ChipSet:
    kind = kind or chance.choices(list(KINDS), KIND_ODDS)[0]
    design = KINDS[kind](art, chance)
    palette = [designs.plastic(chance) for _ in range(chance.choice((1, 1, 2, 3, 5)))]
    squash = chance.uniform(0.55, 0.95) if chance.odds(0.3) else chance.uniform(0.95, 1)
    thickness = chance.uniform(0.07, 0.2)
    lamp = _Lamp(chance, RADIUS * thickness * math.sqrt(1 - squash**2) / squash)
    sprites = [lamp.shine_on(design(palette[number % len(palette)])) for number in range(CHIPS_IN_A_SET)]
    return ChipSet(sprites, palette[0], squash, thickness, 0.22 if kind in ("coin", "button") else 0.03)
