"""Recognises the back of a card by its colours, which are taken from the stock as it lies."""

import cv2
import numpy as np

from vision.lying import Point

# In card lengths.
STOCK_SAMPLE = 0.3
STOCK_EDGE = 0.66
CARD_AREA = 0.7
# Brightness changes from one side of a table to the other; hue does not.
OPPONENT = np.array([[0, -1, 1], [1, -0.5, -0.5], [0.13, 0.13, 0.13]], np.float32).T
ALIKE = 11.0
OTHER_THING = 14.0
PALETTE = 120
MOST_PIXELS = 900


def colours_of(image: np.ndarray, points: np.ndarray, most: int = PALETTE) -> np.ndarray:
    points = points[:: len(points) // most + 1]
    colours: np.ndarray = image[points[:, 1], points[:, 0]].astype(np.float32) @ OPPONENT
    return colours


def stock_colours(image: np.ndarray, centre: Point, card_length: float) -> np.ndarray:
    disc = np.zeros(image.shape[:2], np.uint8)
    cv2.circle(disc, (round(centre[0]), round(centre[1])), round(STOCK_SAMPLE * card_length), 1, cv2.FILLED)
    return colours_of(image, np.argwhere(disc)[:, ::-1])


def nearest(colours: np.ndarray, palette: np.ndarray) -> np.ndarray:
    """Each colour's distance from the palette's closest."""
    if not len(colours) or not len(palette):
        return np.full(len(colours), np.inf)
    distances: np.ndarray = cv2.batchDistance(colours, palette, cv2.CV_32F, normType=cv2.NORM_L2, K=1)[0][:, 0]
    return distances


def carried_back(image: np.ndarray, hand: np.ndarray, back: np.ndarray, arm: np.ndarray, card_length: float) -> float:
    """How much of a card, among the points of a hand, looks like the stock and unlike the arm that came in."""
    colours = colours_of(image, hand, MOST_PIXELS)
    if not len(colours):
        return 0.0
    from_back = nearest(colours, back)
    share = np.mean((from_back < ALIKE) & (from_back < nearest(colours, arm)))
    return min(1.0, float(share * len(hand) / (CARD_AREA * card_length**2)))


class StockWatch:
    """Says whether the middle still looks as it did at the deal."""

    def __init__(self) -> None:
        self._back: np.ndarray | None = None
        self.present: bool | None = None

    def learn(self, colours: np.ndarray) -> None:
        self._back, self.present = colours, True

    def look(self, colours: np.ndarray, touched: bool) -> None:
        """Only a hand takes the last card. Any other change is in the light, and is followed."""
        if self._back is None or not len(colours):
            return
        if touched:
            self.present = bool(np.linalg.norm(colours.mean(axis=0) - self._back.mean(axis=0)) < OTHER_THING)
        if self.present:
            self._back = colours
