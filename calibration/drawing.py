"""Draws the places, the cards read and a few captions on a copy of a frame."""

import unicodedata
from collections.abc import Iterable

import cv2
import numpy as np

from calibration.layout import Layout
from vision.lying import LyingCard, Point

GREEN, AMBER, RED, WHITE, BLACK = (90, 200, 60), (0, 180, 255), (40, 40, 240), (255, 255, 255), (20, 20, 20)
SURE_CONFIDENCE = 0.9
FONT = cv2.FONT_HERSHEY_DUPLEX
LINE_HEIGHT_PIXELS = 36  # in a frame 1080 high
SUIT_LETTERS = str.maketrans("♣♦♥♠", "CDHS")


def annotated(
    frame: np.ndarray,
    layout: Layout | None,
    cards: Iterable[LyingCard],
    faulty: str | None = None,
    captions: Iterable[str] = (),
) -> np.ndarray:
    picture, size = frame.copy(), min(frame.shape[:2]) / 1080
    for name, outline in layout.outlines().items() if layout else ():
        colour, weight = (RED, 7) if name == faulty else (WHITE, 2)
        cv2.polylines(picture, [np.array(outline, np.int32)], True, colour, max(1, round(weight * size)), cv2.LINE_AA)
        _label(picture, name, outline[1], colour, size)
    for card in cards:
        colour = GREEN if card.confidence >= SURE_CONFIDENCE else AMBER
        for corner in card.corners:
            cv2.circle(picture, _whole(corner), round(card.length / 8), colour, max(1, round(2 * size)), cv2.LINE_AA)
        _label(picture, str(card.card), card.centre, colour, size)
    for line, caption in enumerate(captions, start=1):
        plain = unicodedata.normalize("NFKD", caption.translate(SUIT_LETTERS)).encode("ascii", "ignore").decode()
        _label(picture, plain, (LINE_HEIGHT_PIXELS * size / 2, line * LINE_HEIGHT_PIXELS * size), WHITE, size)
    return picture


def _label(picture: np.ndarray, text: str, at: Point, colour: tuple[int, int, int], size: float) -> None:
    (x, y), scale, weight = _whole(at), 0.8 * size, max(1, round(size))
    (width, height), below = cv2.getTextSize(text, FONT, scale, weight)
    cv2.rectangle(picture, (x - 3, y - height - 4), (x + width + 3, y + below), BLACK, cv2.FILLED)
    cv2.putText(picture, text, (x, y), FONT, scale, colour, weight, cv2.LINE_AA)


def _whole(point: Point) -> tuple[int, int]:
    return round(point[0]), round(point[1])
