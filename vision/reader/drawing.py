"""Draws a reading on its picture, and proposals on a sheet."""

from collections.abc import Sequence
from itertools import pairwise

import cv2
import numpy as np

from vision.reader.learning.teaching import Proposal
from vision.reader.networks.search import resized
from vision.reader.reader import Reading

GREEN, AMBER, BLUE, BLACK = (80, 220, 60), (0, 190, 255), (255, 170, 40), (0, 0, 0)
INDEX_BOX = ((-0.35, -0.6), (0.35, -0.6), (0.35, 0.6), (-0.35, 0.6))
LONGEST_SIDE_PIXELS = 4096
SHEET_COLUMNS, SHEET_ZOOM, CAPTION_HEIGHT_PIXELS = 13, 2, 28


def _label(picture: np.ndarray, text: str, x: float, y: float, scale: float, colour: tuple[int, int, int]) -> None:
    thickness = max(1, round(1.6 * scale))
    (width, height), below = cv2.getTextSize(text, cv2.FONT_HERSHEY_SIMPLEX, scale, thickness)
    left = max(0, min(round(x - width / 2), picture.shape[1] - width))
    base = max(height + 2, min(round(y + height / 2), len(picture) - below))
    cv2.rectangle(picture, (left - 2, base - height - 3), (left + width + 2, base + below // 2 + 1), colour, cv2.FILLED)
    cv2.putText(picture, text, (left, base), cv2.FONT_HERSHEY_SIMPLEX, scale, BLACK, thickness, cv2.LINE_AA)


def draw_reading(image: np.ndarray, reading: Reading) -> np.ndarray:
    """A copy with each index boxed and named, and an arrow up each pile from its lowest card."""
    zoom = min(1, LONGEST_SIDE_PIXELS / max(image.shape))
    picture = resized(image, zoom).copy()
    clearest = {seen.card: seen.indices[0].zoomed(zoom) for seen in reading.cards}
    scale = max(0.45, max(picture.shape) / 2200)
    line = max(1, round(2 * scale))
    for pile in reading.piles:
        points = [(round(clearest[card].x), round(clearest[card].y)) for card in pile]
        for lower, upper in pairwise(points):
            cv2.arrowedLine(picture, lower, upper, BLUE, line, cv2.LINE_AA)
    for seen in reading.cards:
        boxes = [[index.zoomed(zoom).point(*corner) for corner in INDEX_BOX] for index in seen.indices]
        cv2.polylines(picture, np.array(boxes, np.int32), True, GREEN, line, cv2.LINE_AA)
    for card, pose in clearest.items():
        _label(picture, str(card), *pose.point(0, -0.6 - 16 * scale / pose.length), scale, GREEN)
    return picture


def draw_sheet(proposals: Sequence[Proposal]) -> np.ndarray:
    """Each proposal's clearest index over its number, from 1, and its guess: green if sure, amber if not."""
    tiles = []
    for number, proposal in enumerate(proposals, 1):
        crop = resized(proposal.confirmed()[0].pixels, SHEET_ZOOM)
        tile = cv2.copyMakeBorder(crop, 2, CAPTION_HEIGHT_PIXELS, 2, 2, cv2.BORDER_CONSTANT)
        colour = GREEN if proposal.sure else AMBER
        _label(
            tile, f"{number}: {proposal.guess}", tile.shape[1] / 2, len(tile) - CAPTION_HEIGHT_PIXELS / 2, 0.6, colour
        )
        tiles.append(tile)
    tiles += [np.zeros_like(tiles[0])] * (-len(tiles) % SHEET_COLUMNS)
    return np.vstack([np.hstack(tiles[start : start + SHEET_COLUMNS]) for start in range(0, len(tiles), SHEET_COLUMNS)])
