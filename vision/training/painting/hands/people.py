"""Arms of every build, sleeve and grip. Points are complex numbers in pixels, and sizes are in card lengths."""

import cmath
from dataclasses import dataclass

import numpy as np

from vision.training.painting.chance import Chance, Colour
from vision.training.painting.hands.table import PaintedTable, disc, lay, polygon, scaled, stroke


@dataclass(frozen=True, slots=True)
class Held:
    """A card, seen from the fingertips with the hand pointing along the real axis."""

    card: np.ndarray
    offset: complex
    up: complex


class Arm:
    def __init__(self, table: PaintedTable, shoulder: complex) -> None:
        chance = table.chance
        self.shoulder, self._card_length = shoulder, table.card_length
        self._size = table.card_length * chance.uniform(0.65, 1.15)
        self._skin = _skin(chance, table)
        self._sleeve = chance.choice((chance.vivid(), chance.colour(), chance.colour(), self._skin))
        self._cuff = chance.choice((chance.uniform(0, 0.35), chance.uniform(0, 0.35), chance.uniform(0.3, 1), 1))
        self._stripes = chance.colour() if chance.odds(0.2) else None
        self._width, self._baggy = chance.uniform(0.75, 1.2), chance.uniform(1, 1.4)
        self._bend, self._wrist_turn = chance.gauss(0, 0.22), chance.gauss(0, 0.15)
        self._forearm = chance.uniform(2.2, 3.1)
        self._thumb = chance.choice((-1, 1)) * chance.uniform(0.3, 0.85)
        self._thumb_reach = chance.uniform(-1.1, -0.1)
        self._shading = chance.uniform(0.6, 0.95)
        spread, curl = chance.choice((1, chance.uniform(0.5, 1), chance.uniform(1, 2.4))), chance.odds(0.4)
        self._tips = [
            complex(-chance.uniform(0.1, 0.8) if curl else -0.35 * abs(at) ** 2, 0.3 * at * spread)
            for at in (-1, -0.33, 0.33, 1)
        ]
        longest = chance.choice((1, 2, 0) if curl else (1, 2))
        self._tips[longest] = complex(-0.08, self._tips[longest].imag * 0.4)
        self._palm = chance.uniform(0.55, 1)  # how far back the knuckles are; a hand that grips looks shorter

    def direction(self, tip: complex) -> complex:
        """In which the hand points."""
        straight = (tip - self.shoulder) / abs(tip - self.shoulder)
        return straight * cmath.rect(1, self._bend + self._wrist_turn)

    def paint_held(self, canvas: np.ndarray, tip: complex, held: list[Held]) -> None:
        ahead = self.direction(tip) * self._card_length
        for one in held:
            lay(canvas, one.card, tip + ahead * one.offset, ahead * one.up)

    def paint(self, canvas: np.ndarray, tip: complex) -> None:
        size, ahead = self._size, self.direction(tip) * self._size
        wrist = tip - ahead * (self._palm + 0.95)
        elbow = wrist - ahead * cmath.rect(self._forearm, -self._wrist_turn)
        cuff = wrist + (elbow - wrist) * self._cuff
        beyond = self.shoulder + 3 * (self.shoulder - tip) / abs(self.shoulder - tip) * size
        narrow, wide = 0.6 * size * self._width, 0.95 * size * self._width
        # A darker outline under a narrower, lighter middle makes a limb look round.
        for gain, share in ((self._shading, 1.0), (1.0, 0.6)):
            skin, sleeve = scaled(self._skin, gain), scaled(self._sleeve, gain)
            for at, finger in zip((-0.3, -0.1, 0.1, 0.3), self._tips, strict=True):
                end = complex(max(finger.real, -self._palm), finger.imag)
                stroke(canvas, tip + ahead * complex(-self._palm, at), tip + ahead * end, 0.2 * size * share, skin)
            thumb = tip + ahead * complex(self._thumb_reach, self._thumb)
            stroke(canvas, wrist + ahead * complex(0.3, self._thumb / 3), thumb, 0.22 * size * share, skin)
            _taper(canvas, tip - ahead * self._palm, wrist, 0.9 * size * share**0.5, narrow * share, skin)
            _taper(canvas, wrist, elbow, narrow * share, wide * share, skin)
            baggy = self._baggy * share
            if self._cuff < 1:
                _taper(canvas, cuff, elbow, (narrow + (wide - narrow) * self._cuff) * baggy, wide * baggy, sleeve)
            stroke(canvas, elbow, self.shoulder, 1.1 * wide * baggy, sleeve)
            stroke(canvas, self.shoulder, beyond, 1.3 * wide * baggy, sleeve)
        for at in range(6) if self._stripes and self._cuff < 1 else ():
            middle, aside = cuff + (elbow - cuff) * at / 5, ahead / size * 0.45j * narrow * self._baggy * (1 + at / 10)
            stroke(canvas, middle - aside, middle + aside, 0.15 * size, scaled(self._stripes or self._skin, 1))


def _taper(canvas: np.ndarray, start: complex, end: complex, first: float, last: float, colour: tuple) -> None:
    aside = 0.5j * (end - start) / abs(end - start)
    polygon(canvas, [start - aside * first, start + aside * first, end + aside * last, end - aside * last], colour)


def _skin(chance: Chance, table: PaintedTable) -> Colour:
    """Now and then it is nearly the colour of the table, which is the hardest case."""
    if chance.odds(0.15):
        tone = np.median(table.picture[::16, ::16, :3], axis=(0, 1)) * chance.uniform(0.7, 1.3)
    else:
        tone = np.array((0.62, 0.76, 1)) ** chance.uniform(0.4, 1.9) * chance.uniform(60, 245)
    blue, green, red = (tone * np.exp(0.08 * chance.arrays.standard_normal(3))).clip(0, 255).tolist()
    return blue, green, red


def carried(table: PaintedTable, cards: list[np.ndarray], count: int) -> list[Held]:
    """One card or a pile, anywhere from under the palm to well ahead of the fingers."""
    chance = table.chance
    offset = complex(chance.uniform(-0.2, 0.45), chance.gauss(0, 0.12))
    up = cmath.rect(chance.uniform(0.95, 1.15), table.any_angle())
    step = up * chance.choice((0.05, 0.1j, 0.25))
    return [Held(chance.choice(cards), offset + step * (at + 1 - count), up) for at in range(count)]


def fan(table: PaintedTable) -> list[Held]:
    chance, count = table.chance, table.chance.randint(2, 8)
    cards = chance.choice((table.deck.faces, [table.deck.back]))
    opening, turn, length = chance.uniform(0.12, 0.28), chance.gauss(0, 0.4), chance.uniform(0.7, 1.15)
    ups = [cmath.rect(length, turn + opening * (at - count / 2)) for at in range(count)]
    pivot = chance.uniform(0.35, 0.8)
    return [Held(chance.choice(cards), up * pivot + chance.uniform(0.3, 0.35) - pivot, up) for up in ups]


def paint_cover(canvas: np.ndarray, table: PaintedTable, spot: complex, outward: complex, seed: int) -> None:
    """Somebody's head and shoulders, or a sheet of paper. The same seed paints the same one."""
    looks = np.random.default_rng(seed)
    length, (first, second) = table.card_length * outward, looks.integers(20, 235, (2, 3)).tolist()
    if looks.random() < 0.5:
        stroke(canvas, spot + 3 * length, spot + 9 * length, looks.uniform(3.5, 5) * abs(length), scaled(first, 1))
        disc(canvas, spot, looks.uniform(0.9, 1.4) * abs(length), scaled(second, 0.5))
        return
    half, deep = looks.uniform(1.5, 5), looks.uniform(0, 6)
    paper = scaled(first, 1) if looks.random() < 0.4 else scaled((215, 220, 225), looks.uniform(0.7, 1.1))
    polygon(
        canvas, [spot + length * complex(x, y * half) for x, y in ((-deep, -1), (-deep, 1), (9, 1), (9, -1))], paper
    )
    for x in np.arange(0.5 - deep, 6, looks.uniform(0.15, 2)):
        start, end = (spot + length * complex(x, y * half * 0.8) for y in (-1, 1))
        stroke(canvas, start, end, 1, scaled(second, 1))
