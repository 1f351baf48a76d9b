"""Ink masks: one byte a pixel, 255 where the ink is solid."""

from dataclasses import dataclass, field

import cv2
import numpy as np

from vision.training.painting.chance import Chance, Colour

MASK_HEIGHT = 64
INKED_LEVEL = 110


@dataclass(frozen=True)
class Clipart:
    """Cut-outs from packaged decks and fonts. With none, the painter draws all its own."""

    deck_glyphs: dict[str, list[np.ndarray]] = field(default_factory=dict)
    fonts: list[dict[str, np.ndarray]] = field(default_factory=list)
    pips: dict[str, list[np.ndarray]] = field(default_factory=dict)
    pictures: list[np.ndarray] = field(default_factory=list)
    backs: list[np.ndarray] = field(default_factory=list)


def trim(mask: np.ndarray) -> np.ndarray:
    left, top, width, height = cv2.boundingRect((mask > INKED_LEVEL).view(np.uint8))
    return mask[top : top + height, left : left + width] if min(width, height) > 1 else mask


def fit(mask: np.ndarray, width: float, height: float) -> np.ndarray:
    size = max(2, round(width)), max(2, round(height))
    return cv2.resize(mask, size, interpolation=cv2.INTER_AREA if size[1] < 0.6 * len(mask) else cv2.INTER_LINEAR)


def to_height(mask: np.ndarray, height: float = MASK_HEIGHT) -> np.ndarray:
    return fit(mask, mask.shape[1] * height / len(mask), height)


def stamp(image: np.ndarray, mask: np.ndarray, x: float, y: float, colour: Colour) -> None:
    """Print the mask on the image, centred on (x, y)."""
    left, top = round(x - mask.shape[1] / 2), round(y - len(mask) / 2)
    paper = image[max(top, 0) : max(top + len(mask), 0), max(left, 0) : max(left + mask.shape[1], 0)]
    if paper.size:
        ink = mask[max(-top, 0) :, max(-left, 0) :][: len(paper), : paper.shape[1]]
        cover = cv2.cvtColor(ink, cv2.COLOR_GRAY2BGR)
        kept = cv2.multiply(paper, ~cover, scale=1 / 255)
        paper[:] = cv2.add(kept, cv2.multiply(cover, (*colour, 0), scale=1 / 255))


def distort(mask: np.ndarray, chance: Chance, amount: float) -> np.ndarray:
    """Shift waists, shoulders and crossbars as another type designer might, keeping the outline's box."""
    height, width = mask.shape
    down, across = (np.linspace(0, np.pi, count, dtype=np.float32) for count in mask.shape)
    rows = down / np.pi + amount * (chance.uniform(-1, 1) * np.sin(down) + chance.uniform(-0.5, 0.5) * np.sin(2 * down))
    columns = across / np.pi + amount * chance.uniform(-0.7, 0.7) * np.sin(2 * across)
    source = np.empty((height, width, 2), np.float32)
    source[..., 0], source[..., 1] = columns * (width - 1), rows[:, None] * (height - 1)
    return cv2.remap(mask, source, None, cv2.INTER_LINEAR)


def embolden(mask: np.ndarray, across: int, down: int) -> np.ndarray:
    """Thicken the strokes by so many pixels, or thin them where `across` is negative and they can bear it."""
    padded = cv2.copyMakeBorder(mask, 4, 4, 4, 4, cv2.BORDER_CONSTANT)
    brush = np.ones((abs(down) + 1, abs(across) + 1), np.uint8)
    changed = cv2.dilate(padded, brush) if across >= 0 else cv2.erode(padded, brush)
    return trim(changed if cv2.sumElems(changed)[0] > 0.62 * cv2.sumElems(mask)[0] else padded)
