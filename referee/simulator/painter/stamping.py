"""A sprite to lit patches of the picture, and patches onto it."""

from typing import NamedTuple

import cv2
import numpy as np

from referee.simulator.painter.optics import FULL_LIGHT, matrix_of
from referee.simulator.painter.scene import Pose
from referee.simulator.painter.sketch import Sprite

Box = tuple[int, int, int, int]  # left, top, right, bottom

STRIP_ROWS = 96  # a sprite is stamped in strips, or a slanting arm's box would cover half the picture


class Patch(NamedTuple):
    left: int
    top: int
    clear: np.ndarray  # how much of what lies below still shows
    colour: np.ndarray | None  # a shadow has none


def patches_of(sprite: Sprite, placing: np.ndarray, within: Box, light: np.ndarray, margin: int) -> list[Patch]:
    """`placing` takes the sprite to the picture. `light` covers the picture and `margin` pixels all round it."""
    patches, pixels, slanted = [], sprite.pixels, placing[2, :2].any()
    sampling = cv2.INTER_NEAREST if sprite.is_soft else cv2.INTER_LINEAR
    for left, top, right, bottom in _strips(placing, pixels, within):
        to_strip, size = shift(-left, -top) @ placing, (right - left, bottom - top)
        if slanted:
            warped = cv2.warpPerspective(pixels, to_strip, size, flags=sampling)
        else:
            warped = cv2.warpAffine(pixels, to_strip[:2], size, flags=sampling)
        alpha = warped if warped.ndim == 2 else cv2.extractChannel(warped, 3)
        x, y, width, height = cv2.boundingRect(alpha)
        if not width:
            continue
        used, colour = np.s_[y : y + height, x : x + width], None
        if warped.ndim == 3:
            lit = light[margin + top : margin + bottom, margin + left : margin + right][used]
            colour = cv2.multiply(cv2.cvtColor(warped[used], cv2.COLOR_BGRA2BGR), lit, scale=1 / FULL_LIGHT)
        patches.append(Patch(left + x, top + y, cv2.cvtColor(cv2.bitwise_not(alpha[used]), cv2.COLOR_GRAY2BGR), colour))
    return patches


def stamp(picture: np.ndarray, patches: list[Patch], across: int = 0, down: int = 0) -> None:
    for left, top, clear, colour in patches:
        left, top = left + across, top + down
        area = picture[max(0, top) : max(0, top + clear.shape[0]), max(0, left) : max(0, left + clear.shape[1])]
        if area.size:
            x, y = max(0, -left), max(0, -top)
            part = np.s_[y : y + area.shape[0], x : x + area.shape[1]]
            cv2.multiply(area, clear[part], area, scale=1 / 255)
            if colour is not None:
                cv2.add(area, colour[part], area)


def shift(x: float, y: float) -> np.ndarray:
    return matrix_of(Pose(x, y))


def flattened(patches: list[Patch], within: Box) -> list[Patch]:
    """One patch, or none, that does what all of these do in turn."""
    if not patches:
        return []
    left, top, right, bottom = box_round(patches, within)
    colour = np.zeros((bottom - top, right - left, 3), np.uint8)
    clear = np.full_like(colour, 255)
    stamp(colour, patches, -left, -top)
    stamp(clear, [patch._replace(colour=None) for patch in patches], -left, -top)
    return [Patch(left, top, clear, colour)]


def box_round(patches: list[Patch], within: Box) -> Box:
    corners = [
        corner
        for left, top, clear, _ in patches
        for corner in ((left, top), (left + clear.shape[1] - 1, top + clear.shape[0] - 1))
    ]
    left, top, right, bottom = _clipped(np.array(corners, np.int32).reshape(-1, 2), within)
    return left, top, max(left, right), max(top, bottom)


def outline_of(placing: np.ndarray, pixels: np.ndarray) -> np.ndarray:
    height, width = pixels.shape[:2]
    corners = np.array([[(-1, -1), (width, -1), (width, height), (-1, height)]], np.float32)
    return cv2.perspectiveTransform(corners, placing)[0]


def _clipped(points: np.ndarray, within: Box) -> Box:
    left, top, width, height = cv2.boundingRect(points)
    return max(left, within[0]), max(top, within[1]), min(left + width, within[2]), min(top + height, within[3])


def _strips(placing: np.ndarray, pixels: np.ndarray, within: Box) -> list[Box]:
    """Boxes, one under another, that cover the part of a sprite that is `within`."""
    outline = outline_of(placing, pixels)
    left, top, right, bottom = _clipped(outline, within)
    if left >= right or top >= bottom:
        return []
    strips = []
    for upper in range(top, bottom, STRIP_ROWS):
        lower = min(upper + STRIP_ROWS, bottom)
        band = np.array([(left, upper), (right, upper), (right, lower), (left, lower)], np.float32)
        area, overlap = cv2.intersectConvexConvex(outline, band)
        if area > 0:
            start, _, end, _ = _clipped(overlap, (left, upper, right, lower))
            strips.append((start, upper, end, lower))
    return [strip for strip in strips if strip[0] < strip[2]]
