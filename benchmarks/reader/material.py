"""The measuring material, as it is and made harder. Shared by the reader's benchmarks."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from engine.cards import DECK, Card
from vision.photos import load_photo
from vision.reader import Reader
from vision.reader.networks.inputs import upright
from vision.training.painting.masks import fit, stamp, trim

Label = dict[str, Any]
WARM_QUARTER_LIGHT = (0.18, 0.25, 0.30)
DIM_BLUR, DIM_NOISE = 1.0, 3.0  # in pixels and grey levels
CORNER_SHARE = (0.4, 0.36)  # of a card's width and height
CORNER_CANVAS, CORNER_BLUR, TABLE = 96, 0.5, (70, 90, 110)


def labels(folder: Path) -> list[Label]:
    return [json.loads(line) for line in (folder / "labels.jsonl").read_text().splitlines()]


def photos(shared: Path, tag: str, every: int = 1) -> Iterator[tuple[Label, np.ndarray]]:
    for label in [label for label in labels(shared / "photos") if tag in label["tags"]][::every]:
        yield label, load_photo(shared / "photos" / label["file"])


def table_photos(shared: Path) -> list[np.ndarray]:
    return [load_photo(path) for path in sorted((shared / "material" / "tables").glob("*.jpg"))]


def darkened(image: np.ndarray, random: np.random.Generator) -> np.ndarray:
    dim = cv2.GaussianBlur(image * np.array(WARM_QUARTER_LIGHT, np.float32), (0, 0), DIM_BLUR)
    return (dim + DIM_NOISE * random.standard_normal(dim.shape, np.float32)).clip(0, 255).astype(np.uint8)


def last_frame(film: Path) -> np.ndarray:
    capture = cv2.VideoCapture(str(film))
    frame = capture.read()[1]
    while (following := capture.read()[1]) is not None:
        frame = following
    return frame


class RealDeck:
    """One photographed deck. The reader itself measures its indices, at full size, where they are plain."""

    def __init__(self, folder: Path, reader: Reader) -> None:
        self.name, self._reader = folder.name, reader
        self.faces = {card: load_photo(folder / f"{card}.jpg") for card in DECK}
        samples = [(face, reader.indices(face, len(face) / 5)) for face in list(self.faces.values())[::4]]
        self.share = float(np.median([index.length / len(face) for face, found in samples for index in found]))
        self.four_corners = np.median([len(found) for _, found in samples]) > 2

    def relettered(self, face: np.ndarray, letter: str) -> np.ndarray:
        """The face with each index's rank painted out, and this letter written there in a script hand."""
        face, font = face.copy(), cv2.FONT_HERSHEY_SCRIPT_SIMPLEX
        glyph = trim(cv2.putText(np.zeros((200, 200), np.uint8), letter, (20, 150), font, 5, 255, 14))
        for index in self._reader.indices(face, self.share * len(face)):
            pixels = upright(face, index).reshape(-1, 3)
            ink, paper = pixels[np.argsort(pixels.sum(1))[[20, -len(pixels) // 4]]].tolist()
            at, length = index.point(0, -0.23), index.length
            stamp(face, np.full((round(0.64 * length), round(0.46 * length)), 255, np.uint8), *at, paper)
            stamp(face, fit(glyph if index.angle > 0 else glyph[::-1, ::-1], 0.38 * length, 0.52 * length), *at, ink)
        return face

    def corner(self, card: Card, number: int, length: float, random: np.random.Generator) -> np.ndarray:
        """One corner alone on a table, turned anyhow. Corners 0 and 1 are opposite; 2 and 3 are the other two."""
        face = self.faces[card][::-1, ::-1] if number % 2 else self.faces[card]
        width, height = round(CORNER_SHARE[0] * face.shape[1]), round(CORNER_SHARE[1] * len(face))
        piece = face[:height, :width] if number < 2 else face[:height, -width:]
        zoom = 2 * length / (self.share * len(face))  # turned at twice the size, so that only the halving blurs it
        piece = cv2.resize(piece, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA)
        middle = np.array(piece.shape[1::-1]) / 2
        turn = cv2.getRotationMatrix2D(middle, random.uniform(0, 360), 1)
        turn[:, 2] += CORNER_CANVAS - middle
        large = cv2.warpAffine(piece, turn, (2 * CORNER_CANVAS,) * 2, borderValue=TABLE)
        return cv2.GaussianBlur(
            cv2.resize(large, (CORNER_CANVAS,) * 2, interpolation=cv2.INTER_AREA), (0, 0), CORNER_BLUR
        )

    def corners(self, length: float, random: np.random.Generator) -> Iterator[tuple[Card, np.ndarray]]:
        for card in DECK:
            for number in range(4 if self.four_corners else 2):
                yield card, self.corner(card, number, length, random)


def real_decks(shared: Path, reader: Reader) -> Iterator[RealDeck]:
    return (RealDeck(folder, reader) for folder in sorted((shared / "material" / "decks").iterdir()))
