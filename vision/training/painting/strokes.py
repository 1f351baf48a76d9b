"""An endless family of index typefaces. Card makers draw their own narrow, squarish letters, unlike any text font.

Each glyph is a few strokes in a unit box, with y running down and angles in degrees, clockwise from the right.
"""

from collections.abc import Callable

import cv2
import numpy as np

from vision.training.painting.chance import Chance
from vision.training.painting.masks import MASK_HEIGHT, trim

Point = tuple[float, float]
Stroke = list[Point]
MARGIN = 26
SUBPIXEL_BITS = 3


class Pen:
    """The random choices that make one typeface."""

    def __init__(self, chance: Chance) -> None:
        self.between = chance.uniform
        self.odds = chance.odds
        self.choice = chance.choice
        self.roundness = chance.choice((1.0, chance.uniform(0.45, 1)))
        self.serif = chance.uniform(0.12, 0.24) if chance.odds(0.7) else 0.0

    def arc(self, box: tuple[float, float, float, float], start: float = 0, end: float = 360) -> Stroke:
        left, top, right, bottom = box
        turn = np.radians(np.linspace(start, end, 25))
        unit = np.stack([np.cos(turn), np.sin(turn)], 1)
        unit = np.sign(unit) * np.abs(unit) ** self.roundness
        return list(map(tuple, (unit + 1) / 2 * (right - left, bottom - top) + (left, top)))

    def feet(self, *points: Point) -> list[Stroke]:
        return [[(x - self.serif, y), (x + self.serif, y)] for x, y in points if self.serif]

    def tick(self, x: float, y: float, direction: int) -> Stroke:
        return [(x, y + direction * self.serif * self.between(0.4, 1)), (x, y)]


def curve(*controls: Point) -> Stroke:
    points = np.array(controls)[:, None]
    along = np.linspace(0, 1, 14)[:, None]
    while len(points) > 1:
        points = points[:-1] * (1 - along) + points[1:] * along
    return list(map(tuple, points[0]))


def ace(pen: Pen) -> list[Stroke]:
    bar, flat = pen.between(0.58, 0.76), pen.between(0, 0.08)
    legs: Stroke = [(0.05, 1), (0.5 - flat, 0), (0.5 + flat, 0), (0.95, 1)]
    strokes: list[Stroke] = [legs, [(0.5 - 0.45 * bar, bar), (0.5 + 0.45 * bar, bar)], *pen.feet((0.05, 1), (0.95, 1))]
    return strokes + (pen.feet((0.4, 0)) if pen.odds(0.2) else [])


def two(pen: Pen) -> list[Stroke]:
    head = pen.arc((0, 0, 1, pen.between(0.42, 0.6)), pen.between(150, 195), pen.between(375, 410))
    neck = curve(head[-1], (0.6, pen.between(0.5, 0.6)), (0, pen.between(0.55, 0.8)), (0, 1))
    return [head + (neck if pen.odds(0.6) else [(0, 1)]) + pen.tick(1, 1, -1)[::-1]]


def three(pen: Pen) -> list[Stroke]:
    waist = pen.between(0.36, 0.5)
    belly = pen.arc((0, waist, 1, 1), pen.between(-115, -95), pen.between(135, 185))
    if pen.odds(0.6):
        return [[*pen.tick(0.05, 0, 1), (0.95, 0), *belly]]
    return [pen.arc((0.05, 0, 0.95, waist), pen.between(175, 215), 455), belly]


def four(pen: Pen) -> list[Stroke]:
    stem, bar = pen.between(0.66, 0.82), pen.between(0.62, 0.78)
    peak = pen.between(0.1, 0.4) if pen.odds(0.12) else stem
    return [[(peak, 0), (0, bar), (1, bar)], [(stem, 0 if peak == stem else 0.25), (stem, 1)], *pen.feet((stem, 1))]


def five(pen: Pen) -> list[Stroke]:
    belly = pen.arc((-0.05, pen.between(0.3, 0.44), 1, 1), pen.between(-160, -120), pen.between(130, 190))
    flag = pen.tick(0.9, 0, 1) if pen.odds(0.3) else [(0.9, 0.0)]
    return [[*flag, (belly[0][0] + pen.choice((0, pen.between(0, 0.3))), 0), *belly]]


def six(pen: Pen) -> list[Stroke]:
    waist = pen.between(0.33, 0.47)
    side = (0, (1 + waist) / 2)
    if pen.odds(0.55):
        neck = [side, *pen.arc((0, 0, 1, pen.between(0.45, 0.8)), 180, pen.between(295, 345))]
    else:
        neck = curve(side, (pen.between(0, 0.2), pen.between(0.05, 0.4)), (pen.between(0.6, 0.85), 0))
    return [pen.arc((0, waist, 1, 1)), neck]


def seven(pen: Pen) -> list[Stroke]:
    foot = pen.between(0.2, 0.5)
    leg = curve((1, 0), ((1 + foot) / 2 - pen.between(0, 0.25), 0.5), (foot, 1))
    return [pen.tick(0, 0, 1) + leg, *(pen.feet((foot, 1)) if pen.odds(0.25) else [])]


def eight(pen: Pen) -> list[Stroke]:
    waist, inset = pen.between(0.4, 0.5), pen.between(0, 0.12)
    return [pen.arc((inset, 0, 1 - inset, waist)), pen.arc((0, waist, 1, 1))]


def nine(pen: Pen) -> list[Stroke]:
    return [[(1 - x, 1 - y) for x, y in stroke] for stroke in six(pen)]


def ten(pen: Pen) -> list[Stroke]:
    flag = [(-pen.between(0.1, 0.22), pen.between(0, 0.2))] if pen.odds(0.35) else []
    left = pen.between(0.36, 0.52)
    return [[*flag, (0, 0), (0, 1)], pen.arc((left, 0, left + pen.between(0.6, 0.9), 1))]


def jack(pen: Pen) -> list[Stroke]:
    stem = pen.between(0.65, 0.85)
    hook = pen.arc((0, pen.between(0.5, 0.75), stem, 1), 0, pen.between(140, 200))
    cap = [[(pen.between(0, 0.4), 0.0), (pen.choice((stem, stem + 0.25)), 0.0)]] if pen.odds(0.35) else []
    return [[(stem, 0), *hook], *(cap or pen.feet((stem, 0)))]


def queen(pen: Pen) -> list[Stroke]:
    between = pen.between
    level = between(0.52, 0.78)
    tails = (
        [(between(0.3, 0.6), between(0.58, 0.85)), (between(0.9, 1.2), between(0.95, 1.15))],
        curve(
            (between(-0.2, 0.1), level + between(0, 0.12)),
            (between(0.4, 0.9), level - between(0.05, 0.3)),
            (between(0.6, 0.95), between(0.9, 1.2)),
            (between(1.05, 1.3), between(0.85, 1.08)),
        ),
        curve(
            (between(-0.15, 0.15), level),
            (between(0.3, 0.7), level - between(0, 0.2)),
            (between(0.5, 0.8), between(1, 1.3)),
            (between(1, 1.2), between(0.95, 1.15)),
        ),
        curve(
            (between(0.35, 0.6), between(0.65, 1)), (between(0.5, 0.65), 1.25), (between(0.85, 1.1), between(1.1, 1.25))
        ),
        curve((between(-0.05, 0.5), between(0.98, 1.1)), (0.6, 0.95), (between(1.15, 1.3), between(1, 1.15))),
    )
    return [pen.arc((0, 0, 1, 1)), pen.choice((*tails, *tails[1:3]))]


def king(pen: Pen) -> list[Stroke]:
    joint, fork = pen.between(0.5, 0.68), pen.between(0, 0.45)
    arm, leg = [(0.88, 0), (0.05, joint)], [(0.05 + 0.83 * fork, joint * (1 - fork)), (0.95, 1)]
    return [[(0.05, 0), (0.05, 1)], arm, leg, *pen.feet((0.05, 0), (0.05, 1), (0.88, 0), (0.95, 1))]


DESIGNS: dict[str, Callable[[Pen], list[Stroke]]] = {
    "A": ace,
    "2": two,
    "3": three,
    "4": four,
    "5": five,
    "6": six,
    "7": seven,
    "8": eight,
    "9": nine,
    "10": ten,
    "J": jack,
    "Q": queen,
    "K": king,
}


def stroked_glyph(rank: str, chance: Chance) -> np.ndarray:
    width = MASK_HEIGHT * chance.uniform(0.5, 0.72)
    mask = np.zeros((MASK_HEIGHT + 2 * MARGIN,) * 2, np.uint8)
    lines = [
        ((np.array(stroke) * (width, MASK_HEIGHT) + (MARGIN, MARGIN / 2)) * 2**SUBPIXEL_BITS).astype(np.int32)
        for stroke in DESIGNS[rank](Pen(chance))
    ]
    cv2.polylines(mask, lines, False, 255, chance.randint(1, 4), cv2.LINE_AA, SUBPIXEL_BITS)
    # A square nib gives the flat ends of slab serifs; an oblong one gives thick stems and thin bars.
    stem = chance.randint(3, 7 if rank == "10" else 10)
    nib = cv2.getStructuringElement(
        chance.choice((cv2.MORPH_RECT, cv2.MORPH_RECT, cv2.MORPH_ELLIPSE)), (stem, max(2, stem - chance.randint(0, 4)))
    )
    return trim(cv2.dilate(mask, nib))
