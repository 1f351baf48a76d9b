"""Finds the arms at one spot by looking outward from it along rays. An arm fills one ray for a long way.

Each place looks for itself, so arms that touch or cross elsewhere do not confuse it.
"""

import cmath
import math
from typing import NamedTuple

import cv2
import numpy as np

from vision.lying import Point
from vision.motion.background import Motion

RAYS = 48
RADII = np.arange(0.25, 4.1, 0.25, dtype=np.float32)  # card lengths
DIRECTIONS = np.exp(1j * np.arange(RAYS) * math.tau / RAYS)
# Columns of RADII: the spot itself, the hand, the wrist, the forearm, and an arm that goes on past the spot.
SPOT, HAND, WRIST, FOREARM, BEYOND = np.s_[:2], np.s_[:5], np.s_[2:5], np.s_[3:], np.s_[2:5]
AROUND, AHEAD = np.arange(-5, 6), RAYS // 2 + np.arange(-9, 10)  # in rays from the arm's own
SHADOW_WEIGHT = 110  # of 255: what counts for an arm that differs from the table only in brightness
SPOT_COVERED = 0.05
ONE_ARM_RADIANS = math.radians(55)
WRIST_CARD_LENGTHS, STRIDE_CARD_LENGTHS, MOST_STRIDES = 1.5, 0.9, 9
BENDS = np.exp(1j * np.radians(np.arange(-70, 71, 7)))
STRAIGHT_PREFERRED = BENDS * np.exp(-((np.angle(BENDS) / 0.9) ** 2))
RAY_FILLED = 0.55
GOES_ON_RAYS = 3  # that are solid all the way out, on the side away from the elbow
HAND_MOVING, OUTLINE_MOVING = (
    0.35,
    0.12,
)  # shares of a hand that change from one frame to the next, when it is not still


class Limb(NamedTuple):
    """`direction` is a unit vector from the spot towards the elbow."""

    direction: complex
    ends_here: bool
    is_still: bool


def arm_weights(motion: Motion) -> np.ndarray:
    return motion.solid | (motion.changed & SHADOW_WEIGHT)


class Rays:
    """The rays round one spot, in thumbnail pixels."""

    def __init__(self, origin: Point, card_length: float, shape: tuple[int, ...]) -> None:
        self.origin, self._card_length = complex(*origin), card_length
        points = self.origin + card_length * DIRECTIONS[:, None] * RADII
        x, y = points.real.round().astype(np.intp), points.imag.round().astype(np.intp)
        self._inside = (x >= 0) & (x < shape[1]) & (y >= 0) & (y < shape[0])
        # A ray that leaves the picture keeps reading the pixel where it left.
        self._last = np.maximum(self._inside.sum(axis=1) - 1, 0)
        pixels = y.clip(0, shape[0] - 1) * shape[1] + x.clip(0, shape[1] - 1)
        self._pixels = np.where(self._inside, pixels, pixels[np.arange(RAYS), self._last][:, None])
        self._spot = self._pixels[:, SPOT].ravel()
        counted = self._inside[:, FOREARM].astype(np.float32)
        counted[:, 0] = 1
        self._shares = counted / counted.sum(axis=1, keepdims=True) / 255

    def is_covered(self, mask: np.ndarray) -> bool:
        return cv2.countNonZero(mask.take(self._spot)) > SPOT_COVERED * len(self._spot)

    def limbs(self, weights: np.ndarray, motion: Motion) -> list[Limb]:
        samples = weights.take(self._pixels)
        fills = (samples[:, FOREARM] * self._shares).sum(axis=1)
        # An arm goes on to the ray's end, and is joined to the spot.
        fills *= (samples[:, -1] > 0) & (np.count_nonzero(samples[:, WRIST], axis=1) >= 2)
        if fills.max() < RAY_FILLED:
            return []
        solid = (samples == 255) & self._inside
        moving, shifted = (mask.take(self._pixels[:, HAND]) > 0 for mask in (motion.moving, motion.shifted))
        goes_on, found = solid[:, BEYOND].all(axis=1), list[Limb]()
        runs = _runs((fills > max(RAY_FILLED, 0.6 * fills.max())).tolist())
        for run in sorted(runs, key=lambda run: -fills[run].sum()):
            direction = complex(DIRECTIONS[run] @ fills[run] ** 4)
            direction /= abs(direction)
            if any(abs(cmath.phase(direction / limb.direction)) < ONE_ARM_RADIANS for limb in found):
                continue  # the same arm's shadow, or a pile beside it
            ray = round(cmath.phase(direction) / math.tau * RAYS)
            ahead = goes_on[(ray + AHEAD) % RAYS]
            around = (ray + AROUND) % RAYS
            hand = solid[around, HAND]
            size = np.count_nonzero(hand)
            is_still = np.count_nonzero(moving[around] & hand) < HAND_MOVING * size
            is_still |= np.count_nonzero(shifted[around]) < OUTLINE_MOVING * size
            found.append(Limb(direction, bool(ahead.sum() < GOES_ON_RAYS), bool(is_still)))
        return found


def far_end(start: complex, direction: complex, weights: np.ndarray, card_length: float) -> complex:
    """Follows an arm from its hand, round the elbow, to where it leaves the picture or fades."""
    height, width = weights.shape
    end = start + direction * card_length * WRIST_CARD_LENGTHS
    for _ in range(MOST_STRIDES):
        stride = direction * card_length * STRIDE_CARD_LENGTHS
        if not (0 <= (end + stride).real < width - 1 and 0 <= (end + stride).imag < height - 1):
            break
        ahead = end + stride * BENDS
        found = weights[ahead.imag.astype(np.intp).clip(0, height - 1), ahead.real.astype(np.intp).clip(0, width - 1)]
        if (bend := complex(found @ STRAIGHT_PREFERRED)) == 0:
            break
        direction *= bend / abs(bend)
        end += direction * card_length * STRIDE_CARD_LENGTHS
    return end


def _runs(filled: list[bool]) -> list[list[int]]:
    """Groups of neighbouring rays. None if every ray is filled, since that is a cover and no arm."""
    if all(filled):
        return []
    runs: list[list[int]] = []
    first = filled.index(False)
    for ray in (step % RAYS for step in range(first, first + RAYS)):
        if filled[ray]:
            if not filled[ray - 1]:
                runs.append([])
            runs[-1].append(ray)
    return runs
