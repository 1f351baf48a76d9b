"""Tables, cloths and patterns."""

import cv2
import numpy as np

from vision.reader.networks.outputs import SUITS
from vision.training.painting.chance import Chance
from vision.training.painting.glyphs import pip, write
from vision.training.painting.masks import Clipart, fit, stamp

TABLE_SIDE = 320


def scatter(image: np.ndarray, chance: Chance, count: int, roundest: float = 1) -> None:
    """Blobs, lines and boxes. `roundest` limits a blob's width over its length."""
    height, width = image.shape[:2]
    for _ in range(count):
        at = chance.randint(0, width), chance.randint(0, height)
        colour, size, line = chance.colour(), round(chance.scale(3, 50)), chance.choice((-1, -1, 1, 2, 3))
        match chance.randrange(4):
            case 0:
                cv2.ellipse(
                    image,
                    at,
                    (size, min(chance.randint(1, size), int(roundest * size))),
                    chance.uniform(0, 180),
                    0,
                    360,
                    colour,
                    line,
                    cv2.LINE_AA,
                )
            case 1:
                cv2.line(
                    image, at, (chance.randint(0, width), chance.randint(0, height)), colour, abs(line), cv2.LINE_AA
                )
            case 2:
                cv2.rectangle(image, at, (at[0] + size, at[1] + chance.randint(2, 3 * size)), colour, line)
            case _:
                cv2.fillPoly(image, [chance.arrays.normal(at, size, (4, 2)).astype(np.int32)], colour, cv2.LINE_AA)


def ornament(art: Clipart, chance: Chance, height: int, width: int) -> np.ndarray:
    """A repeating pattern of lace or of suit symbols, as on a card's back."""
    side = chance.randint(7, 44)
    ground, thread = chance.sample((chance.choice((chance.vivid(), chance.colour(), (25, 25, 25))), (240, 240, 240)), 2)
    tile = np.full((2 * side, 2 * side, 3), ground, np.uint8)
    if chance.odds(0.4):
        mixed, suit, size = chance.odds(0.6), chance.choice(SUITS), side * chance.uniform(0.6, 0.9)
        for x, y in ((0.5, 0.5), (0.5, 1.5), (1.5, 0.5), (1.5, 1.5)):
            mask = fit(pip(chance.choice(SUITS) if mixed else suit, art, chance), 0.85 * size, size)
            stamp(tile, mask, x * side, y * side, (40, 30, 200) if chance.odds(0.25) else thread)
    else:
        for _ in range(chance.randint(1, 5)):
            start, end = chance.arrays.integers(0, side, (2, 2)).tolist()
            if chance.odds(0.5):
                cv2.line(tile, start, end, thread, chance.randint(1, 2), cv2.LINE_AA)
            else:
                cv2.circle(tile, start, chance.randint(1, side // 2), thread, chance.choice((1, 2, -1)), cv2.LINE_AA)
        tile = cv2.copyMakeBorder(tile[:side, :side], 0, side, 0, side, cv2.BORDER_REFLECT)
    return cv2.copyMakeBorder(tile, 0, height, 0, width, cv2.BORDER_WRAP)[:height, :width].copy()


def _gingham(chance: Chance) -> np.ndarray:
    along = np.arange(TABLE_SIDE)
    dyed = (along // chance.randint(5, 50) % 2).astype(np.float32)
    weave = np.sin(along * chance.uniform(0.6, 2.5)) * chance.uniform(0, 0.7)
    dye = (dyed[:, None] + dyed) / 2 + np.outer(weave, weave) * (0.4 + (dyed[:, None] != dyed))
    return (225 + dye.clip(0, 1)[..., None] * (np.array(chance.vivid()) * 0.8 - 225)).astype(np.float32)


def _weave(chance: Chance) -> np.ndarray:
    """Coarse cloth in which each yarn shows: checked, striped or plain, in tabby or twill, with dark holes."""
    side, pitch = TABLE_SIDE, chance.scale(2.5, 11)
    bumps = min(side, round(side / pitch / chance.uniform(1, 3)))
    rows, columns = (
        along / (pitch * chance.uniform(0.75, 1.3)) + chance.uniform(0.05, 0.3) * chance.field(side, side, bumps)
        for along in np.indices((side, side), np.float32)
    )
    pale = np.multiply((0.85, 0.95, 1), chance.uniform(150, 240))
    yarns = np.array((pale, chance.choice(((45, 35, 160), (35, 30, 30), chance.vivid(), chance.colour()))), np.float32)
    band, twill = chance.randint(2, 12), chance.choice((2, 2, 3, 4))
    weft_above = (rows.astype(int) + columns.astype(int)) % twill == 0
    dyed = np.where(weft_above, rows, columns).astype(int) // band % 2 if chance.odds(0.7) else weft_above.astype(int)
    down, across = np.abs(np.sin(np.pi * rows)), np.abs(np.sin(np.pi * columns))
    relief = np.where(weft_above, down, across) * 0.6 + np.maximum(down, across) * 0.6
    shade = 1 - chance.uniform(0.3, 1) * (1 - relief) * (1 + 0.5 * chance.field(side, side, bumps))
    return cv2.GaussianBlur(yarns[dyed] * shade[..., None].astype(np.float32), (0, 0), 0.6)


def paint_table(art: Clipart, chance: Chance) -> np.ndarray:
    side, kind = TABLE_SIDE, chance.random()
    if kind < 0.05:
        table = _gingham(chance)
    elif kind < 0.22:
        table = _weave(chance)
    elif kind < 0.31:
        table = ornament(art, chance, side, side) * np.float32(chance.uniform(0.5, 1))
    elif kind < 0.36 and art.pictures:
        table = cv2.resize(chance.choice(art.pictures), (side, side)).astype(np.float32)
    else:
        wood, white = np.array((70, 120, 175)) * chance.uniform(0.3, 1.4), (chance.uniform(200, 250),) * 3
        table = np.full(
            (side, side, 3), chance.choice((wood, white, chance.vivid(), chance.colour(), chance.colour())), np.float32
        )
    for _ in range(chance.randint(1, 3)):  # nap, or grain where the bumps are long
        rows = round(chance.scale(3, side / 1.5))
        columns = rows if chance.odds(0.5) else max(2, round(rows / chance.scale(3, 30)))
        table *= 1 + chance.scale(0.015, 0.25) * chance.field(side, side, rows, columns)[..., None]
    image = table.clip(0, 255).astype(np.uint8)
    if chance.odds(0.35):  # knots in wood, specks in granite, veins in marble
        bumps = chance.field(side, side, chance.randint(25, 130))
        marks = chance.choice((3 * (bumps - chance.uniform(0.3, 2.2)), 1 - np.abs(bumps) * chance.uniform(2, 6)))
        stamp(
            image,
            (marks.clip(0, 1) * chance.uniform(40, 230)).astype(np.uint8),
            side / 2,
            side / 2,
            chance.choice((chance.colour(), (5, 10, 25))),
        )
    if chance.odds(0.3):
        scatter(image, chance, chance.randint(3, 40), roundest=0.5)  # any rounder, and a blob would be a plain chip
    for _ in range(chance.randint(3, 12) if chance.odds(0.25) else 0):
        write(image, art, chance, chance.scale(7, 28), chance.choice((chance.colour(), (20, 20, 20), (30, 30, 200))))
    return image
