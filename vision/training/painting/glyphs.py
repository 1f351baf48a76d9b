"""Ranks, pips and lettering, each a little different from any drawn before."""

import cv2
import numpy as np

from engine.cards import RANKS
from vision.training.painting.chance import Chance, Colour
from vision.training.painting.masks import MASK_HEIGHT, Clipart, distort, embolden, fit, stamp, to_height, trim
from vision.training.painting.strokes import curve, stroked_glyph

LETTERS = "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789abdeghkmnprsty+$"
RELATIVE_WIDTH = {"A": (1, 1.25), "10": (1.05, 1.6), "J": (0.65, 1), "Q": (0.9, 1.2), "K": (1, 1.25), "1": (0.3, 0.7)}


def letter(text: str, art: Clipart, chance: Chance) -> np.ndarray:
    if art.fonts:
        return chance.choice(art.fonts)[text]
    mask = np.zeros((2 * MASK_HEIGHT,) * 2, np.uint8)
    cv2.putText(mask, text, (10, 90), cv2.FONT_HERSHEY_DUPLEX, 2.6, 255, 7)
    return trim(mask)


def rank_glyph(rank: str, art: Clipart, chance: Chance) -> np.ndarray:
    source = chance.random()
    if source < 0.27 and art.deck_glyphs.get(rank):
        mask = chance.choice(art.deck_glyphs[rank])
    elif rank in RANKS and (source < (0.72 if rank == "Q" else 0.6) or not art.fonts):
        mask = stroked_glyph(rank, chance)
    else:
        mask = _typeset_ten(art, chance) if rank == "10" else letter(rank, art, chance)
    aspect = chance.scale(0.44, 0.95) * chance.uniform(*RELATIVE_WIDTH.get(rank, (1, 1)))
    mask = distort(fit(mask, MASK_HEIGHT * aspect, MASK_HEIGHT), chance, 0.055)
    if chance.odds(0.06):
        lean = np.array([[1, -chance.uniform(-0.1, 0.25), 20], [0, 1, 0]])
        mask = cv2.warpAffine(mask, lean, (mask.shape[1] + 40, len(mask)))
    weight = chance.choice((-2, -1, 0, 0, 0, 0, 1, 2, 3, 4, 5))
    return embolden(mask, weight, chance.randint(0, abs(weight)))


def _typeset_ten(art: Clipart, chance: Chance) -> np.ndarray:
    font = chance.choice(art.fonts)
    one = chance.choice((font["1"], font["1"], font["I"], np.full((MASK_HEIGHT, chance.randint(7, 13)), 255, np.uint8)))
    gap = np.zeros((MASK_HEIGHT, chance.randint(2, 9)), np.uint8)
    zero = fit(font[chance.choice("00O")], chance.uniform(26, 44), MASK_HEIGHT)
    return np.hstack([fit(one, min(one.shape[1], chance.uniform(13, 30)), MASK_HEIGHT), gap, zero])


def pip(suit: str, art: Clipart, chance: Chance) -> np.ndarray:
    packaged = art.pips.get(suit)
    mask = chance.choice(packaged) if packaged and chance.odds(0.7) else _drawn_pip(suit, chance)
    weight = chance.choice((-1, 0, 0, 0, 1, 2))
    return embolden(distort(mask, chance, 0.045), weight, weight)


def _drawn_pip(suit: str, chance: Chance) -> np.ndarray:
    """Draws the right half, with x from 0 to 1 and y from 0 to 2, and mirrors it."""
    between, half = chance.uniform, MASK_HEIGHT // 2
    mask = np.zeros((MASK_HEIGHT, half), np.uint8)
    outlines = []
    if suit == "D":
        hollow = between(-0.03, 0.16)
        outlines.append(curve((0, 0), (0.5 - hollow, 0.5 + hollow), (1, 1)))
        outlines[0] += [(x, 2 - y) for x, y in reversed(outlines[0])]
    elif suit == "C":
        radius, level = between(0.4, 0.5), between(1.05, 1.25)
        for x, y in ((0, radius), (1 - radius, level)):
            cv2.circle(mask, (round(x * half), round(y * half)), round(radius * half), 255, -1, cv2.LINE_AA)
        outlines.append([(0, 0.6), (0.15, 0.6), (between(0.05, 0.3), 0.9), (0.4, level), (0, level + 0.1)])
    else:
        shoulder = between(0.45, 0.65)
        heart = curve((0, between(0.3, 0.55)), (0.15, -0.15), (1, -0.15), (1, shoulder))
        heart += curve((1, shoulder), (1, between(0.95, 1.2)), (between(0.15, 0.5), between(1.3, 1.6)), (0, 2))
        body = between(0.78, 0.88)
        outlines.append(heart if suit == "H" else [(x, (2 - y) * body) for x, y in heart])
    if suit in "CS":
        outlines.append([(0, 1), *curve((0.04, 1.1), (0.06, 1.8), (between(0.2, 0.5), 2)), (0, 2)])
    for outline in outlines:
        cv2.fillPoly(mask, [(np.array(outline) * half).astype(np.int32)], 255, cv2.LINE_AA)
    return trim(np.hstack([mask[:, ::-1], mask]))


def write(image: np.ndarray, art: Clipart, chance: Chance, height: float, colour: Colour) -> None:
    """A few lines of nonsense somewhere on the image, as on a box, a rules card or a newspaper."""
    left, y = chance.uniform(-20, image.shape[1]), chance.uniform(0, len(image))
    for _ in range(chance.randint(1, 3)):
        x = left
        for text in chance.choices(LETTERS, k=chance.randint(1, 7)):
            mask = to_height(letter(text, art, chance), height)
            stamp(image, mask, x + mask.shape[1] / 2, y, colour)
            x += mask.shape[1] + 0.12 * height
        y += height * chance.uniform(1.15, 1.6)
