"""Arms of every build, sleeve and grip. Points are complex numbers in pixels, and sizes are in card lengths."""

import cmath
from dataclasses import dataclass

import cv2
import numpy as np

from vision.training.painting.chance import Chance, Colour
from vision.training.painting.hands.anatomy import FOREARM, PIXELS, WRIST, PosedHand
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
        # From a small child's hand to a man's, and now and then one that is much nearer to the camera.
        self.length = table.card_length * (chance.uniform(1.2, 2.4) if chance.odds(0.9) else chance.uniform(2.4, 3.8))
        self._skin = _skin(chance, table)
        self._hand = chance.choice(table.hands)
        self._picture, self._side = _coloured(chance, self._hand, self._skin), chance.choice((-1, 1))
        self._sleeve = chance.choice((chance.vivid(), chance.colour(), chance.colour(), self._skin))
        self._cuff = chance.choice((chance.uniform(0, 0.35), chance.uniform(0, 0.35), chance.uniform(0.3, 1), 1))
        self._stripes = chance.colour() if chance.odds(0.2) else None
        self._band = chance.choice((chance.colour(), chance.vivid())) if chance.odds(0.2) else None
        self._baggy, self._bend = chance.uniform(0.9, 1.3), chance.gauss(0, 0.2)
        self._shading = chance.uniform(0.6, 0.95)
        self._is_card_on_top = chance.odds(0.15)

    def direction(self, tip: complex) -> complex:
        """In which the forearm points."""
        straight = (tip - self.shoulder) / abs(tip - self.shoulder)
        return straight * cmath.rect(1, self._bend)

    def knuckles(self, tip: complex) -> complex:
        return tip - 0.4 * self._wrist_to(tip)

    def paint(self, canvas: np.ndarray, tip: complex, held: list[Held]) -> None:
        ahead, wrist = self.direction(tip) * self.length, tip - self._wrist_to(tip)
        self._paint_held(canvas, tip, held)
        self._paint_skin(canvas, wrist, ahead)
        self._paint_sleeve(canvas, wrist, ahead)
        if held and self._is_card_on_top:  # pinched, with the fingers beneath and the thumb above
            self._paint_held(canvas, tip, held)
            stroke(canvas, self.knuckles(tip), tip - ahead * 0.04, 0.11 * self.length, scaled(self._skin, 1))

    def _wrist_to(self, tip: complex) -> complex:
        return self.direction(tip) * self.length * complex(self._hand.tip.real, self._side * self._hand.tip.imag)

    def _paint_held(self, canvas: np.ndarray, tip: complex, held: list[Held]) -> None:
        ahead = self.direction(tip) * self._card_length
        for one in held:
            lay(canvas, one.card, tip + ahead * one.offset, ahead * one.up)

    def _paint_skin(self, canvas: np.ndarray, wrist: complex, ahead: complex) -> None:
        across, down = ahead / PIXELS, ahead / PIXELS * self._side * 1j
        corner, (height, width) = wrist - across * WRIST.real - down * WRIST.imag, self._picture.shape[:2]
        corners = corner + across * np.array((0, width, 0, width)) + down * np.array((0, 0, height, height))
        (left, right), (top, bottom) = (np.sort(at)[[0, -1]].clip(0).astype(int) for at in (corners.real, corners.imag))
        if (area := canvas[top:bottom, left:right]).size:
            matrix = np.array(
                [[across.real, down.real, corner.real - left], [across.imag, down.imag, corner.imag - top]]
            )
            skin = cv2.warpAffine(self._picture, matrix, area.shape[1::-1], flags=cv2.INTER_NEAREST)
            cv2.copyTo(skin, cv2.extractChannel(skin, 3), area)

    def _paint_sleeve(self, canvas: np.ndarray, wrist: complex, ahead: complex) -> None:
        elbow = wrist - ahead * FOREARM
        cuff = wrist + (elbow - wrist) * self._cuff
        # An arm too long for the way to its shoulder has that shoulder farther off.
        back = (self.shoulder - wrist) / abs(self.shoulder - wrist)
        shoulder = self.shoulder + back * max(0, 1.5 * abs(elbow - wrist) - abs(self.shoulder - wrist))
        wide = 0.52 * self.length * self._baggy
        narrow = wide * (0.66 + 0.34 * self._cuff)
        # A darker outline under a narrower, lighter middle makes a limb look round.
        for share in (1.0, 0.8, 0.5):
            sleeve = scaled(self._sleeve, 1 - (1 - self._shading) * (2 * share - 1))
            if self._cuff < 1:
                _taper(canvas, cuff, elbow, narrow * share, wide * share, sleeve)
            stroke(canvas, elbow, shoulder, 1.1 * wide * share, sleeve)
            stroke(canvas, shoulder, shoulder + 2 * back * self.length, 1.3 * wide * share, sleeve)
        for at in range(6) if self._stripes and self._cuff < 1 else ():
            middle, aside = cuff + (elbow - cuff) * at / 5, ahead / self.length * 0.45j * narrow * (1 + at / 10)
            stroke(canvas, middle - aside, middle + aside, 0.08 * self.length, scaled(self._stripes or self._skin, 1))
        if self._band:  # a watch, a bracelet or a cuff of another colour
            width = 0.34 * self.length
            _taper(canvas, wrist - ahead * 0.05, wrist - ahead * 0.17, width, width, scaled(self._band, 1))


def _coloured(chance: Chance, hand: PosedHand, skin: Colour) -> np.ndarray:
    """Skin is blotchy, and redder in the shade."""
    tones = hand.shade * (1 + chance.uniform(0, 0.08) * chance.field(hand.shade.shape[0], hand.shade.shape[1], 8, 14))
    redness, flesh = chance.uniform(0, 0.25) * (1 - tones), hand.is_flesh.astype(np.uint8)
    planes = (tones * level * (1 + share * redness) for level, share in zip(skin, (-1, -0.6, 1), strict=True))
    return cv2.merge([*(cv2.convertScaleAbs(plane) * flesh for plane in planes), 255 * flesh])


def _taper(canvas: np.ndarray, start: complex, end: complex, first: float, last: float, colour: tuple) -> None:
    aside = 0.5j * (end - start) / abs(end - start)
    polygon(canvas, [start - aside * first, start + aside * first, end + aside * last, end - aside * last], colour)


def _skin(chance: Chance, table: PaintedTable) -> Colour:
    """Now and then it is nearly the colour of the table, which is the hardest case."""
    if chance.odds(0.12):
        tone = np.median(table.picture[::16, ::16, :3], axis=(0, 1)) * chance.uniform(0.7, 1.3)
    elif chance.odds(0.06):  # a glove, or a coloured lamp
        tone = np.array(chance.colour())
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
    if looks.random() < 0.7:
        size, back = looks.uniform(0.6, 1.4) * length, looks.uniform(1.8, 3)
        stroke(canvas, spot + back * size, spot + 9 * size, looks.uniform(3.5, 5) * abs(size), scaled(first, 1))
        hair = (np.array((0.5, 0.75, 1)) ** looks.uniform(0, 1.5) * looks.uniform(25, 200)).tolist()
        ears = scaled((130, 160, 205), looks.uniform(0.4, 1.1))
        stroke(canvas, spot - 1.02j * size, spot + 1.02j * size, 0.3 * abs(size), ears)
        stroke(canvas, spot - 0.2 * size, spot + 0.2 * size, 2 * abs(size), scaled(hair, 0.8))
        disc(canvas, spot, 0.7 * abs(size), scaled(hair, 1))
        return
    half, deep = looks.uniform(1.5, 5), looks.uniform(0, 6)
    paper = scaled(first, 1) if looks.random() < 0.4 else scaled((215, 220, 225), looks.uniform(0.7, 1.1))
    polygon(
        canvas, [spot + length * complex(x, y * half) for x, y in ((-deep, -1), (-deep, 1), (9, 1), (9, -1))], paper
    )
    for x in np.arange(0.5 - deep, 6, looks.uniform(0.15, 2)):
        start, end = (spot + length * complex(x, y * half * 0.8) for y in (-1, 1))
        stroke(canvas, start, end, 1, scaled(second, 1))
