"""The faces of counters, poker chips, coins and buttons. A design paints any number of matching faces."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import cv2
import numpy as np

from vision.reader.networks.outputs import SUITS
from vision.training.painting.chance import Chance, Colour
from vision.training.painting.glyphs import letter, pip
from vision.training.painting.masks import Clipart, fit, stamp, to_height

SIDE, RADIUS = 112, 38
MIDDLE = SIDE // 2
ACROSS, DOWN = np.meshgrid(*[(np.arange(SIDE, dtype=np.float32) - MIDDLE) / RADIUS] * 2)
REACH, BEARING = np.hypot(ACROSS, DOWN), np.arctan2(DOWN, ACROSS)
WHITE, BLACK = (238, 240, 240), (28, 26, 26)
METALS = ((60, 105, 185), (45, 65, 115), (70, 165, 200), (60, 120, 145), (175, 178, 180), (125, 132, 135))


@dataclass
class Face:
    paint: np.ndarray  # BGR
    relief: np.ndarray  # height, which the light turns into shading
    sheen: float = 0.05
    holes: np.ndarray | None = None

    @classmethod
    def blank(cls, colour: Colour) -> "Face":
        return cls(
            cv2.rectangle(np.empty((SIDE, SIDE, 3), np.uint8), (0, 0), (SIDE, SIDE), colour, -1), np.zeros_like(REACH)
        )

    def ink(self, cover: np.ndarray, colour: Colour) -> None:
        stamp(self.paint, cv2.convertScaleAbs(cover, alpha=255), MIDDLE, MIDDLE, colour)


Design = Callable[[Colour], Face]


def disc(radius: float, softness: float = 1) -> np.ndarray:
    return ((radius - REACH) * (RADIUS / softness) + 0.5).clip(0, 1)


def _band(inner: float, outer: float) -> np.ndarray:
    return disc(outer) - disc(inner)


def _spokes(count: int, share: float) -> np.ndarray:
    return ((np.cos(BEARING * count) - math.cos(math.pi * share)) * 30 / count + 0.5).clip(0, 1)


def _emblem(art: Clipart, chance: Chance, radius: float) -> np.ndarray:
    """A value, a suit, a star or a blotchy picture that fits within the radius."""
    size = 1.4 * radius * RADIUS * chance.uniform(0.6, 1)
    match chance.randrange(5):
        case 0 | 1:
            value = chance.choice(("2", "5", "10", "20", "25", "50", "100", "500"))
            mask = fit(
                np.hstack([to_height(letter(digit, art, chance)) for digit in value]),
                size,
                size * chance.uniform(0.5, 1),
            )
        case 2:
            mask = fit(pip(chance.choice(SUITS), art, chance), size, size)
        case 3:
            return disc(radius) * _spokes(chance.randint(4, 12), chance.uniform(0.2, 0.6))
        case _:
            return disc(radius) * (chance.field(SIDE, SIDE, chance.randint(8, 34)) * 3).clip(0, 1)
    page = np.zeros((SIDE, SIDE, 3), np.uint8)
    stamp(page, mask, MIDDLE, MIDDLE, (255, 255, 255))
    return page[..., 0] / np.float32(255)


def _moulding(chance: Chance) -> np.ndarray:
    """Steps, grooves and a milled border."""
    relief = np.zeros_like(REACH)
    for _ in range(chance.choice((0, 1, 1, 2, 3))):
        radius, depth = chance.uniform(0.35, 0.92), chance.uniform(-1, 1)
        relief += depth * (disc(radius, 2) if chance.odds(0.5) else _band(radius - chance.uniform(0.03, 0.1), radius))
    if chance.odds(0.35):
        relief += _band(chance.uniform(0.65, 0.88), 1) * _spokes(chance.randint(12, 44), 0.5) * chance.uniform(0.2, 1)
    return relief


def plastic(chance: Chance) -> Colour:
    level = chance.uniform(215, 252)
    white = level - chance.uniform(0, 25), level - chance.uniform(0, 6), level
    red = chance.uniform(15, 60), chance.uniform(15, 60), chance.uniform(150, 235)
    return chance.choices(
        (white, red, (chance.uniform(15, 55),) * 3, chance.vivid(), chance.colour()), (5, 3, 4, 8, 2)
    )[0]


def counter(art: Clipart, chance: Chance) -> Design:
    relief = np.zeros_like(REACH) if chance.odds(0.25) else _moulding(chance)
    if chance.odds(0.2):
        relief += _emblem(art, chance, 0.55) * chance.uniform(-1, 1)
    ring = chance.uniform(0.5, 0.85)
    line = _band(ring - chance.uniform(0.03, 0.12), ring) if chance.odds(0.7) else disc(ring)
    tone = chance.uniform(0.65, 1.25) if chance.odds(0.3) else 1

    def paint(colour: Colour) -> Face:
        face = Face.blank(colour)
        face.ink(line, (colour[0] * tone, colour[1] * tone, colour[2] * tone))
        face.relief = relief
        return face

    return paint


def plain_counter(art: Clipart, chance: Chance) -> Design:
    """One flat colour, with at most a faint ring: only its outline tells it from a printed pip."""
    ring, tone = chance.uniform(0.55, 0.85), chance.uniform(0.72, 1) if chance.odds(0.5) else 1

    def paint(colour: Colour) -> Face:
        face = Face.blank(colour)
        face.ink(_band(ring - 0.07, ring), (colour[0] * tone, colour[1] * tone, colour[2] * tone))
        face.sheen = 0.01
        return face

    return paint


def poker_chip(art: Clipart, chance: Chance) -> Design:
    count, share, inner = (
        chance.choice((3, 4, 6, 6, 6, 8, 8, 12, 16)),
        chance.uniform(0.18, 0.55),
        chance.uniform(0.68, 0.86),
    )
    spots = _band(inner, 2 if chance.odds(0.85) else 0.94) * _spokes(count, share)
    if chance.odds(0.25):  # each spot is split into stripes
        spots *= _spokes(count * chance.randint(4, 7), 0.6)
    if chance.odds(0.5):  # dice or suits between the spots
        spots += _band(inner + 0.02, 0.93) * (1 - _spokes(count, 0.8)) * (chance.field(SIDE, SIDE, 50) + 0.8).clip(0, 1)
    inlay = chance.uniform(0.4, inner - 0.04)
    for _ in range(chance.randint(0, 2)):
        ring = chance.uniform(inlay - 0.05, inner)
        spots += _band(ring - chance.uniform(0.03, 0.08), ring) * (
            _spokes(count * chance.randint(1, 4), 0.6) if chance.odds(0.6) else 1
        )
    label = disc(inlay) * chance.odds(0.65)
    label_colour = chance.choice((WHITE, WHITE, WHITE, BLACK, chance.colour(), chance.choice(METALS)))
    prints = [_emblem(art, chance, inlay * chance.uniform(0.6, 1)) for _ in range(chance.choice((0, 1, 1, 2, 3)))]
    if chance.odds(0.35):  # lettering round the label
        prints.append(_band(0.7 * inlay, 0.95 * inlay) * (chance.field(SIDE, SIDE, 45) * 2).clip(0, 1))
    relief = _moulding(chance) * chance.uniform(0, 0.5)

    def paint(colour: Colour) -> Face:
        face = Face.blank(colour)
        contrast = (
            chance.choice((chance.vivid(), BLACK, chance.colour())) if min(colour) > 170 or chance.odds(0.15) else WHITE
        )
        face.ink(spots, contrast)
        face.ink(label, label_colour)
        for mask in prints:
            face.ink(mask, chance.choice((colour, colour, contrast, BLACK, chance.vivid())))
        face.relief = relief
        return face

    return paint


def coin(art: Clipart, chance: Chance) -> Design:
    def paint(_: Colour) -> Face:
        tone = chance.uniform(0.35, 1.35)
        blue, green, red = (channel * tone * chance.uniform(0.93, 1.07) for channel in chance.choice(METALS))
        face, core = Face.blank((blue, green, red)), disc(chance.uniform(0.66, 0.76))
        if chance.odds(0.28):
            blue, green, red = (channel * tone for channel in chance.choice(METALS[2:]))
            face.ink(core, (blue, green, red))
        lettering = _band(0.68, 0.85) * (chance.field(SIDE, SIDE, 48) * 2).clip(0, 1)
        raised = _emblem(art, chance, 0.72) + lettering * chance.random() + 1 - disc(chance.uniform(0.87, 0.95))
        face.relief = raised * chance.uniform(0.5, 2) + chance.field(
            SIDE, SIDE, chance.randint(18, 55)
        ) * chance.uniform(0, 0.5)
        face.ink(
            (chance.field(SIDE, SIDE, chance.randint(5, 25)) * 0.3 + raised * chance.uniform(-0.3, 0.3)).clip(0, 0.5),
            BLACK,
        )
        face.sheen = chance.uniform(0.05, 0.3)
        return face

    return paint


def button(art: Clipart, chance: Chance) -> Design:
    def paint(colour: Colour) -> Face:
        face, holes = Face.blank(colour), np.zeros((SIDE, SIDE), np.uint8)
        count, reach, size = chance.choice((2, 4)), RADIUS * chance.uniform(0.17, 0.33), chance.randint(2, 5)
        for turn in np.arange(count) * math.tau / count:
            at = round(MIDDLE + reach * math.cos(turn)), round(MIDDLE + reach * math.sin(turn))
            cv2.circle(holes, at, size, 255, -1, cv2.LINE_AA)
        if chance.odds(0.3):  # horn, wood or pearl
            streaks = chance.field(SIDE, SIDE, chance.randint(5, 40), chance.randint(3, 9))
            face.ink((streaks * 0.35).clip(0, 0.8), chance.colour())
        face.holes = holes / np.float32(255)
        dish = disc(chance.uniform(0.55, 0.85), chance.uniform(2, 9)) * chance.uniform(0, 4)
        face.relief, face.sheen = _moulding(chance) - dish - face.holes, chance.uniform(0.03, 0.15)
        return face

    return paint
