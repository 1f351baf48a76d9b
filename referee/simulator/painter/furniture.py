"""The table's top, the stand, and what else lies about."""

import math
from random import Random

import cv2
import numpy as np

from engine.piles import PILES
from referee.simulator.painter.scene import CARD_HEIGHT, CARD_WIDTH, SLOT_STEP, Pose, place_of
from referee.simulator.painter.sketch import Colour, Sketch, Sprite, shaded

STAND_COLOURS = ((30, 92, 178), (24, 124, 190), (40, 60, 140), (176, 44, 48), (40, 128, 96), (58, 60, 68))
STAND_WIDTH, TRAY_RIM = 390.0, 4.5
CHIP_COLOURS = ((200, 40, 44), (36, 76, 168), (238, 236, 228), (34, 130, 78))
CHIP_WIDTH = 32.0
WHITE = (244, 242, 236)
WOODS = ((186, 138, 88), (140, 92, 54), (98, 62, 40), (214, 180, 132))
CLOTHS = ((30, 108, 70), (34, 86, 110), (120, 38, 48), (214, 208, 194), (72, 76, 84))
TILE_PIXELS, TILE_WIDTH = 1024, 720.0


def paint_tabletop(chance: Random) -> np.ndarray:
    """A square of wood, felt or checked cloth, TILE_WIDTH across, that continues in its own mirror image."""
    generator = np.random.default_rng(chance.getrandbits(32))

    def mottle(columns: int, rows: int) -> np.ndarray:
        coarse = generator.standard_normal((rows, columns), np.float32)
        return cv2.resize(coarse, (TILE_PIXELS, TILE_PIXELS), interpolation=cv2.INTER_CUBIC)

    kind = chance.choice(("wood", "wood", "felt", "felt", "checks"))
    if kind == "wood":
        rings = np.sin(9 * mottle(3, 22) + 0.5 * mottle(12, 90))
        shade = 1 + 0.035 * rings + 0.035 * mottle(14, 500) + 0.04 * mottle(3, 9)
    else:
        shade = 1 + 0.025 * mottle(600, 600) + 0.015 * mottle(9, 9)
    colour = np.array(chance.choice(WOODS if kind == "wood" else CLOTHS)[::-1], np.float32)
    if kind == "checks":
        stripes = (np.arange(TILE_PIXELS) + 16) // 32 % 2
        colour = colour + (WHITE[0] - colour) * (0.4 * (stripes[:, None] + stripes)).astype(np.float32)[..., None]
    return cv2.convertScaleAbs(shade[..., None] * colour)


def paint_stand(colour: Colour, density: float) -> Sprite:
    sketch = Sketch(STAND_WIDTH, STAND_WIDTH, density)
    sketch.oval((0, 0), 230, 230, shaded(colour, 0.72))
    for pile in sorted(PILES, key=lambda pile: not pile.is_stall):
        extra = 0 if pile.is_stall else SLOT_STEP
        _draw_tray(sketch, place_of(pile).moved(down=-extra / 2), extra, shaded(colour, 0.88 if pile.is_stall else 1))
    _draw_tray(sketch, Pose(), 0, colour)
    return sketch.sprite()


def _draw_tray(sketch: Sketch, centre: Pose, extra_length: float, colour: Colour) -> None:
    for rim, gain in ((TRAY_RIM, 1.18), (TRAY_RIM - 2, 0.8), (TRAY_RIM - 3, 1)):
        x, y = CARD_WIDTH / 2 + rim, (CARD_HEIGHT + extra_length) / 2 + rim
        corners = (centre.moved(*corner) for corner in ((-x, -y), (x, -y), (x, y), (-x, y)))
        sketch.polygon([(corner.x, corner.y) for corner in corners], shaded(colour, gain))


def paint_holder(colour: Colour, density: float) -> Sprite:
    """The finger over a slot's cards, posed like the bottom card."""
    sketch = Sketch(12, CARD_HEIGHT + 2 * TRAY_RIM, density)
    sketch.box((0, 26), 9, 44, shaded(colour, 1.12), radius=4.5)
    return sketch.sprite().rounded(3, 0.25)


def paint_chip(variant: int, density: float) -> Sprite:
    colour = CHIP_COLOURS[variant % len(CHIP_COLOURS)]
    marks = WHITE if colour != CHIP_COLOURS[2] else CHIP_COLOURS[1]
    sketch = Sketch(CHIP_WIDTH + 1, CHIP_WIDTH + 1, density)
    sketch.oval((0, 0), CHIP_WIDTH, CHIP_WIDTH, colour)
    for turn in (math.tau * mark / 6 for mark in range(6)):
        sketch.line([(radius * math.cos(turn), radius * math.sin(turn)) for radius in (12, 15.6)], marks, 4.5)
    sketch.oval((0, 0), 20, 20, marks)
    sketch.oval((0, 0), 18.5, 18.5, colour)
    return sketch.sprite()


def paint_mug(variant: int, density: float) -> Sprite:
    colour = (WHITE, *CHIP_COLOURS)[variant % len(CHIP_COLOURS)]
    sketch = Sketch(140, 90, density)
    sketch.stroke([(38, 0), (60, 0)], colour, 13)
    for width, fill in ((86, colour), (76, shaded(colour, 0.75)), (68, (84, 50, 28))):
        sketch.oval((0, 0), width, width, fill)
    return sketch.sprite().rounded(4, 0.2)


def paint_sheet(density: float) -> Sprite:
    """A newspaper, large enough to hide every pile."""
    sketch = Sketch(600, 600, density)
    sketch.box((0, 0), 600, 600, (222, 218, 206))
    sketch.box((0, -255), 520, 34, (70, 68, 68))
    for x in (-180, 0, 180):
        for y in range(-210, 280, 14):
            sketch.box((x, y), 160, 5, (150, 148, 144))
    return sketch.sprite()


def paint_haze(width: float, height: float, level: int, opacity: float) -> Sprite:
    """A soft oval of one grey level: a shadow if it is black, glare if it is white."""
    density = 64 / width
    x, y = np.meshgrid(np.linspace(-1, 1, 64), np.linspace(-1, 1, round(height * density)))
    inward = np.clip((1 - np.hypot(x, y)) * 2.2, 0, 1)
    alpha = opacity * inward**2 * (3 - 2 * inward)
    pixels = (alpha[..., None] * (level, level, level, 255)).astype(np.uint8)
    return Sprite(pixels, density, (pixels.shape[1] / 2, pixels.shape[0] / 2))
