"""A game as it lies, with nobody at it. Points are complex numbers in pixels, and sizes are in card lengths."""

import cmath
import math
import string

import cv2
import numpy as np

from vision.training.painting.chance import Chance, Colour
from vision.training.painting.hands.anatomy import posed_hand

CARD_SHAPE = (28, 20)  # of a card's picture, in pixels
CARD_WIDTH = 0.71
INKS = ((35, 30, 30), (45, 40, 195))
COURT_COLOURS = (*INKS, (60, 190, 230), (160, 80, 40), (225, 230, 235))
SUBPIXEL_BITS = 3
HANDS_A_TABLE = 4  # posing a hand is slow, so the moments at one table share a few


def whole(point: complex) -> tuple[int, int]:
    """As OpenCV takes a point with SUBPIXEL_BITS."""
    return round(point.real * 2**SUBPIXEL_BITS), round(point.imag * 2**SUBPIXEL_BITS)


def polygon(canvas: np.ndarray, corners: list[complex], colour: tuple[float, ...]) -> None:
    cv2.fillConvexPoly(canvas, np.array([whole(corner) for corner in corners]), colour, cv2.LINE_8, SUBPIXEL_BITS)


def stroke(canvas: np.ndarray, start: complex, end: complex, width: float, colour: tuple[float, ...]) -> None:
    cv2.line(canvas, whole(start), whole(end), colour, max(1, round(width)), cv2.LINE_8, SUBPIXEL_BITS)


def disc(canvas: np.ndarray, centre: complex, radius: float, colour: tuple[float, ...]) -> None:
    cv2.circle(canvas, whole(centre), round(radius * 2**SUBPIXEL_BITS), colour, cv2.FILLED, cv2.LINE_8, SUBPIXEL_BITS)


def lay(canvas: np.ndarray, card: np.ndarray, centre: complex, up: complex) -> None:
    """`up` runs the length of the card. Both pictures have four channels."""
    step = up * 1j / CARD_SHAPE[0]
    reach = math.ceil(0.65 * abs(up))
    left, top = max(0, round(centre.real) - reach), max(0, round(centre.imag) - reach)
    area = canvas[top : max(0, round(centre.imag) + reach), left : max(0, round(centre.real) + reach)]
    if area.size:
        corner = centre - complex(left, top) - step * complex(CARD_SHAPE[1] - 1, CARD_SHAPE[0] - 1) / 2
        matrix = np.array([[step.real, -step.imag, corner.real], [step.imag, step.real, corner.imag]])
        cv2.warpAffine(card, matrix, area.shape[1::-1], area, cv2.INTER_NEAREST, cv2.BORDER_TRANSPARENT)


def scaled(colour: Colour, gain: float) -> tuple[float, ...]:
    """Brighter or darker, and opaque."""
    return (*(gain * level for level in colour), 255)


class Deck:
    def __init__(self, chance: Chance) -> None:
        self._chance = chance
        level = chance.uniform(190, 250)
        self._paper = (level * chance.uniform(0.85, 1), level * chance.uniform(0.95, 1), level)
        self.faces = [self._face() for _ in range(10)]
        self.back = self._back()

    def _blank(self, colour: Colour) -> np.ndarray:
        card = np.full((*CARD_SHAPE, 4), scaled(colour, self._chance.uniform(0.7, 1)), np.uint8)
        card[1:-1, 1:-1] = scaled(colour, 1)
        return card

    def _face(self) -> np.ndarray:
        chance, card = self._chance, self._blank(self._paper)
        ink = scaled(chance.choice(INKS), 1)
        if chance.odds(0.25):
            patches = np.array([scaled(colour, 1) for colour in COURT_COLOURS])[chance.arrays.integers(0, 5, (11, 7))]
            card[3:25, 3:17] = patches.repeat(2, axis=0).repeat(2, axis=1)
        else:
            spots = [complex(x, y) for x in (6, 13) for y in (5.5, 11, 16.5, 22)] + [9.5 + 8j, 9.5 + 19j, 9.5 + 13.5j]
            radius = chance.uniform(1.2, 2.2)
            for spot in chance.sample(spots, chance.randint(1, 10)):
                disc(card, spot, radius, ink)
        card[2:6, 1:3] = card[-6:-2, -3:-1] = ink
        return card

    def _back(self) -> np.ndarray:
        chance = self._chance
        lace = chance.choice((0, chance.uniform(0, 0.6)))  # fine white lines, which a camera sees as a paler colour
        dye = np.array(chance.choice((chance.vivid(), chance.vivid(), chance.colour(), (40, 35, 170), (140, 70, 35))))
        blue, green, red = np.minimum(dye, (235, 200, 235)) * (1 - lace) + lace * 235
        card = self._blank((blue, green, red))
        grain = chance.noise(*CARD_SHAPE)[..., :1] * chance.scale(1, 30)
        card[..., :3] = (card[..., :3] + grain).clip(0, 255)
        if chance.odds(0.6):
            cv2.rectangle(card, (0, 0), (19, 27), scaled(self._paper, 1), chance.choice((1, 1, 2)))
        for y in chance.choice(((), (), (13.5,), (7.5, 19.5))):
            disc(card, complex(9.5, y), chance.uniform(2, 4), scaled(chance.choice((self._paper, chance.colour())), 1))
        return card


def paint_cloth(chance: Chance, height: int, width: int) -> np.ndarray:
    wood = np.array((70, 120, 175)) * chance.scale(0.25, 1.4) * np.exp(0.12 * chance.arrays.standard_normal(3))
    colour = np.array(chance.choice((wood, wood, (chance.uniform(150, 245),) * 3, chance.vivid(), chance.colour())))
    cloth = np.full((height, width, 3), colour, np.float32)
    if chance.odds(0.2):  # checks, stripes or a print
        pitch, other = chance.scale(3, 30), np.array(chance.choice((chance.colour(), (235, 235, 235))))
        down, across = (np.arange(side) // pitch % 2 / 2 for side in (height, width))
        printed = chance.field(height, width, chance.randint(5, 30)) > 0.4
        dyed = chance.choice((down[:, None] + across, 2 * down[:, None] + 0 * across, printed))
        cloth += (dyed[..., None] * (other - colour) * chance.uniform(0.3, 1)).astype(np.float32)
    for _ in range(chance.choice((0, 0, 0, 0, 0, 4, 30))):  # a printed mat, or the board of another game
        ink = chance.choice((chance.vivid(), chance.colour()))
        spot = chance.randrange(width), chance.randrange(height)
        if chance.odds(0.5):
            cv2.circle(cloth, spot, round(chance.scale(2, 25)), ink, chance.choice((cv2.FILLED, 1, 2)))
        else:
            word = "".join(chance.choices(string.ascii_uppercase, k=6))
            cv2.putText(cloth, word, spot, cv2.FONT_HERSHEY_DUPLEX, chance.scale(0.2, 0.9), ink, chance.randint(1, 3))
    for _ in range(2):
        rows = round(chance.scale(3, 100))
        columns = rows if chance.odds(0.5) else max(2, round(rows / chance.scale(3, 20)))
        cloth *= 1 + chance.scale(0.01, 0.12) * chance.field(height, width, rows, columns)[..., None]
    return cv2.cvtColor(cloth.clip(0, 255).astype(np.uint8), cv2.COLOR_BGR2BGRA)


class PaintedTable:
    """`places` are the top cards of the piles and the stock, or where those would lie, each with its direction."""

    def __init__(self, chance: Chance, height: int, width: int, card_length: float) -> None:
        self.chance, self.card_length, self.deck = chance, card_length, Deck(chance)
        self.middle = complex(width, height) / 2 + complex(*chance.arrays.normal(0, 0.4 * card_length, 2))
        self.picture = paint_cloth(chance, height, width)
        self.hands = [posed_hand(chance) for _ in range(HANDS_A_TABLE)]
        north = cmath.rect(card_length, chance.uniform(0, math.tau))
        ups = [north * cmath.rect(1, at * math.tau / 8) for at in range(8)]
        spread = chance.uniform(1, 1.3)
        anchors = [self.middle + up * spread * (1.35 if at % 2 else 1.05) for at, up in enumerate(ups)]
        if chance.odds(0.45):
            self._paint_stand(anchors, ups)
        elif chance.odds(0.2):  # a grid, with every card upright
            ups = [north] * len(ups)
        for _ in range(chance.randint(0, 5)):
            self.add_clutter(self.picture, self.middle + cmath.rect(chance.uniform(2.5, 5), self.any_angle()) * north)
        self.places = [self._paint_pile(anchor, up) for anchor, up in zip(anchors, ups, strict=True)]
        stock = self.middle + (chance.choice(ups) * chance.uniform(2.6, 3.5) if chance.odds(0.15) else 0)
        if chance.odds(0.9):
            lay(self.picture, self.deck.back, stock, north)
        self.places += [(stock, north)] * 3

    def any_angle(self) -> float:
        return self.chance.uniform(0, math.tau)

    def add_clutter(self, canvas: np.ndarray, spot: complex) -> None:
        """A mug, cards that were put down, or some chips."""
        chance, length = self.chance, self.card_length
        if chance.odds(0.15):
            disc(canvas, spot, 0.5 * length, scaled(chance.colour(), 1))
            disc(canvas, spot, 0.4 * length, scaled(chance.colour(), 0.5))
        elif chance.odds(0.25):
            up, cards = cmath.rect(length, self.any_angle()), chance.choice((self.deck.faces, [self.deck.back]))
            for at in range(chance.randint(1, 6)):
                lay(canvas, chance.choice(cards), spot + 0.22j * at * up, up)
        else:
            colours = [(40, 40, 200), (170, 80, 40), (235, 235, 235), chance.vivid()]
            for offset in chance.arrays.normal(0, 0.25 * length, (chance.randint(1, 12), 2)):
                disc(canvas, spot + complex(*offset), 0.18 * length, scaled(chance.choice(colours), 1))

    def _paint_stand(self, anchors: list[complex], ups: list[complex]) -> None:
        colour = self.chance.choice((self.chance.vivid(), self.chance.colour(), (170, 80, 25)))
        disc(self.picture, self.middle, 1.2 * self.card_length, scaled(colour, 0.75))
        for anchor, up in zip(anchors, ups, strict=True):
            corners = [anchor + up * corner for corner in (-0.55 - 0.4j, -0.55 + 0.4j, 0.75 + 0.4j, 0.75 - 0.4j)]
            polygon(self.picture, corners, scaled(colour, self.chance.uniform(0.85, 1)))

    def _paint_pile(self, spot: complex, up: complex) -> tuple[complex, complex]:
        chance = self.chance
        step = up * chance.choice((0.03, 0.2, 0.27))
        for at in range(chance.choice((0, 0, 1, 1, 2, 3, 5))):
            spot, up = spot + step * bool(at), up * cmath.rect(1, chance.gauss(0, 0.06))
            lay(self.picture, chance.choice(self.deck.faces), spot, up)
        return spot, up
