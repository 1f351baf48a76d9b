"""The four suit signs, and where they stand on the number cards."""

import math

from engine.cards import Suit
from referee.simulator.painter.sketch import Colour, Point, Sketch, mirrored

CURVE_STEPS = 12


def _bezier(*controls: Point) -> list[Point]:
    degree = len(controls) - 1
    points = []
    for step in range(CURVE_STEPS + 1):
        along = step / CURVE_STEPS
        weights = [math.comb(degree, k) * along**k * (1 - along) ** (degree - k) for k in range(degree + 1)]
        x, y = (sum(w * point[axis] for w, point in zip(weights, controls, strict=True)) for axis in (0, 1))
        points.append((x, y))
    return points


def _lobe(x: float, y: float) -> list[Point]:
    turns = (math.tau * step / (2 * CURVE_STEPS) for step in range(2 * CURVE_STEPS))
    return [(x + 0.46 * math.cos(turn), y + 0.43 * math.sin(turn)) for turn in turns]


# Outlines run from -1 to 1 each way.
_HEART = _bezier((0, -0.55), (0.2, -1.2), (1, -1.1), (1, -0.42)) + _bezier((1, -0.42), (1, 0.05), (0.3, 0.45), (0, 1))
_DIAMOND = _bezier((0, -1), (0.43, -0.43), (1, 0)) + _bezier((1, 0), (0.43, 0.43), (0, 1))
_STEM = mirrored(_bezier((0.06, 0), (0.06, 0.8), (0.38, 1)))
_OUTLINES = {
    Suit.HEARTS: [mirrored(_HEART)],
    Suit.DIAMONDS: [mirrored(_DIAMOND)],
    Suit.SPADES: [mirrored([(x, -0.17 - 0.83 * y) for x, y in _HEART]), _STEM],
    Suit.CLUBS: [_lobe(0, -0.57), _lobe(-0.54, 0.2), _lobe(0.54, 0.2), _STEM, mirrored([(0.1, -0.3), (0.25, 0.2)])],
}

# In columns from -1 to 1, and rows from -1 to 1.
_CORNERS: list[Point] = [(-1, -1), (1, -1), (-1, 1), (1, 1)]
_SIX: list[Point] = [*_CORNERS, (-1, 0), (1, 0)]
_EIGHT: list[Point] = [*_CORNERS, *((x, y / 3) for x, y in _CORNERS)]
PATTERNS: dict[int, list[Point]] = {
    2: [(0, -1), (0, 1)],
    3: [(0, -1), (0, 0), (0, 1)],
    4: _CORNERS,
    5: [*_CORNERS, (0, 0)],
    6: _SIX,
    7: [*_SIX, (0, -0.5)],
    8: [*_SIX, (0, -0.5), (0, 0.5)],
    9: [*_EIGHT, (0, 0)],
    10: [*_EIGHT, (0, -2 / 3), (0, 2 / 3)],
}
SLENDERNESS = 0.84


def draw_pip(sketch: Sketch, suit: Suit, centre: Point, height: float, colour: Colour) -> None:
    """A negative height draws it upside down."""
    for outline in _OUTLINES[suit]:
        points = [(centre[0] + x * height * SLENDERNESS / 2, centre[1] + y * height / 2) for x, y in outline]
        sketch.polygon(points, colour)
