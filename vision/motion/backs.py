"""Finds face-down cards by their outline, and recognises their backs in a hand by their colours."""

import cmath
import math

import cv2
import numpy as np

from vision.lying import Point
from vision.motion.thumbnail import distance

# In card lengths.
HALF_WIDTH, HALF_LENGTH = 0.355, 0.5
INSIDE_EDGE, OUTSIDE_EDGE = 0.05, 0.09
SAMPLED_RADIUS, AROUND_RADIUS = 0.3, 0.75
SYMMETRIC_RADIUS = 0.38
CARD_AREA = 0.7  # squared
OFF_CENTRE_PIXELS = 2
ANGLES = 12
# Brightness changes from one side of a table to the other; hue does not.
OPPONENT = np.array([[0, -1, 1], [1, -0.5, -0.5], [0.13, 0.13, 0.13]], np.float32).T
ALIKE_LEVELS = 11.0
MAIN_SHARE = 0.7
MOST_COLOURS = 160


def outline_strengths(image: np.ndarray, card_length: float) -> np.ndarray:
    """For each pixel: the weakest step of colour across the four sides of a card centred there, at its best angle."""
    height, width = image.shape[:2]
    pad = math.ceil(card_length)
    padded = cv2.copyMakeBorder(image, pad, pad, pad, pad, cv2.BORDER_REPLICATE)

    def mean_along(middle: complex, along: complex) -> np.ndarray:
        corners = [
            (pad + round(spot.real), pad + round(spot.imag)) for spot in (middle - along, middle, middle + along)
        ]
        first, second, third = (padded[y : y + height, x : x + width] for x, y in corners)
        return cv2.addWeighted(cv2.addWeighted(first, 0.5, third, 0.5, 0), 2 / 3, second, 1 / 3, 0)

    best = np.zeros((height, width), np.uint8)
    for step in range(ANGLES):
        outward = cmath.rect(card_length, step * math.pi / ANGLES)
        weakest = np.full_like(best, 255)
        for half, other_half in ((HALF_LENGTH, HALF_WIDTH), (HALF_WIDTH, HALF_LENGTH)) * 2:
            along = outward * 1j * other_half * 0.6
            inside, outside = (mean_along(outward * (half + shift), along) for shift in (-INSIDE_EDGE, OUTSIDE_EDGE))
            weakest = cv2.min(weakest, distance(inside, outside))
            outward *= 1j
        best = cv2.max(best, weakest)
    return best


def lopsidedness(image: np.ndarray, centre: Point, card_length: float) -> float:
    """How many levels it differs from itself upside down. A back hardly does, unlike chips or a checked cloth."""
    side, slack = 2 * round(SYMMETRIC_RADIUS * card_length) + 1, 2 * OFF_CENTRE_PIXELS
    turned = cv2.flip(cv2.getRectSubPix(image, (side, side), centre), -1)
    around = cv2.getRectSubPix(image, (side + 2 * slack, side + 2 * slack), centre)
    x, y = cv2.minMaxLoc(cv2.matchTemplate(around, turned, cv2.TM_SQDIFF))[2]
    return float(cv2.mean(distance(around[y : y + side, x : x + side], turned))[0])


def colours_at(image: np.ndarray, points: np.ndarray) -> np.ndarray:
    """A sample of the colours at these (x, y) points."""
    points = points[:: len(points) // MOST_COLOURS + 1]
    colours: np.ndarray = image[points[:, 1], points[:, 0]].astype(np.float32) @ OPPONENT
    return colours


def middle_of_card(centre: Point, card_length: float, shape: tuple[int, ...]) -> np.ndarray:
    """The (x, y) points that lie on a card with this centre, whichever way it is turned."""
    disc = np.zeros(shape[:2], np.uint8)
    x, y = (min(max(round(at), 0), side - 1) for at, side in zip(centre, shape[1::-1], strict=True))
    cv2.circle(disc, (x, y), round(SAMPLED_RADIUS * card_length), 1, cv2.FILLED)
    points: np.ndarray = cv2.findNonZero(disc)[:, 0]
    return points


def around_card(centre: Point, card_length: float, shape: tuple[int, ...]) -> np.ndarray:
    """The (x, y) points of a ring that lies just clear of a card with this centre."""
    ring = complex(*centre) + AROUND_RADIUS * card_length * np.exp(1j * np.linspace(0, math.tau, 4 * ANGLES, False))
    points: np.ndarray = np.clip(np.c_[ring.real, ring.imag].round(), 0, (shape[1] - 1, shape[0] - 1)).astype(int)
    return points


def light_at(image: np.ndarray, points: np.ndarray) -> np.ndarray:
    light: np.ndarray = image[points[:, 1], points[:, 0]].sum(axis=1, dtype=np.float32) + 1
    return light


def main_colours(colours: np.ndarray) -> np.ndarray:
    """Without the rarest, such as a white emblem's, which every face-up card has too."""
    if not len(colours):
        return colours
    from_usual = np.linalg.norm(colours - np.median(colours, axis=0), axis=1)
    main: np.ndarray = colours[from_usual <= np.quantile(from_usual, MAIN_SHARE)]
    return main


def nearest(colours: np.ndarray, palette: np.ndarray) -> np.ndarray:
    """Each colour's distance from the palette's closest."""
    if not len(colours) or not len(palette):
        return np.full(len(colours), np.inf)
    distances: np.ndarray = cv2.batchDistance(colours, palette, cv2.CV_32F, normType=cv2.NORM_L2, K=1)[0][:, 0]
    return distances


def backs_among(image: np.ndarray, points: np.ndarray, back: np.ndarray, arm: np.ndarray, card_length: float) -> float:
    """How many cards' worth of these points look like the back and unlike the arm."""
    if not len(points):
        return 0.0
    colours = colours_at(image, points)
    from_back = nearest(colours, back)
    share = np.mean((from_back < ALIKE_LEVELS) & (from_back < nearest(colours, arm)))
    return float(share * len(points) / (CARD_AREA * card_length**2))
