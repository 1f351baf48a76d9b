"""A hand and forearm in three dimensions, posed by chance and lit, as a camera above would see them.

Lengths are in hand lengths, from the wrist to the tip of a straight middle finger. The axes run ahead, aside and up.
"""

import math
from collections.abc import Iterator
from typing import NamedTuple

import cv2
import numpy as np

from vision.training.painting.chance import Chance

PIXELS = 44  # to a hand length
BEHIND, AHEAD, ASIDE = 1.5, 1.15, 0.75  # how far the picture reaches from the wrist
FOREARM = 1.3
# From the index finger to the little one: where its knuckle is, and its length.
FINGERS = (
    ((0.52, -0.15, -0.01), 0.43),
    ((0.54, -0.045, 0.01), 0.47),
    ((0.51, 0.06, 0), 0.44),
    ((0.46, 0.16, -0.03), 0.35),
)
FINGER_BONES = (0.46, 0.29, 0.2)  # shares of its length. The rounded tip is the rest
THUMB_ROOT, THUMB_BONES = (0.1, -0.09, -0.03), ((0.24, 0.062), (0.18, 0.054), (0.12, 0.045))
STRAIGHT, LOOSE, CURLED = (-0.05, 0.2), (0.2, 0.7), (0.9, 1.5)  # radians at each joint
GRIPS = (
    (STRAIGHT,) * 4,
    (STRAIGHT,) * 4,
    (LOOSE,) * 4,
    (LOOSE,) * 4,
    (LOOSE, LOOSE, CURLED, CURLED),
    (CURLED,) * 4,
    (STRAIGHT, CURLED, CURLED, CURLED),
    (LOOSE, STRAIGHT, STRAIGHT, STRAIGHT),
)
NO_HEIGHT = -9.0


class Bone(NamedTuple):
    """With its flesh: a cone with round ends."""

    start: np.ndarray
    end: np.ndarray
    start_radius: float
    end_radius: float


class PosedHand(NamedTuple):
    """The forearm runs along the picture's middle row, to the right."""

    shade: np.ndarray  # about 1 in full light
    is_flesh: np.ndarray
    tip: complex  # the foremost part of the hand, from the wrist


WRIST = complex(BEHIND, ASIDE) * PIXELS  # in the picture


def posed_hand(chance: Chance) -> PosedHand:
    roll = chance.choice((chance.gauss(0, 0.15), chance.gauss(0, 0.4), chance.uniform(-0.6, 2)))
    pitch = chance.choice((0, chance.uniform(-0.4, 0.5), chance.uniform(-0.2, 0.8)))
    to_table = _turn(chance.gauss(0, 0.2), pitch) @ cv2.Rodrigues(np.array((roll, 0.0, 0.0)))[0]
    to_table[:, 1] *= chance.uniform(0.9, 1.2)  # a slender hand or a broad one
    plump = chance.uniform(0.9, 1.2)
    hand = [
        Bone(to_table @ start, to_table @ end, plump * first, plump * last)
        for start, end, first, last in (*_fingers(chance), *_thumb(chance))
    ]
    forearm = list(_forearm(chance, to_table, plump))
    heights = _heights(forearm, 0)
    front = round((BEHIND - 0.15) * PIXELS)
    heights[:, front:] = np.maximum(heights[:, front:], _heights(hand, front))
    ends = np.array([complex(bone.end[0] + bone.end_radius, bone.end[1]) for bone in hand])
    tip = np.average(ends, weights=np.exp(25 * ends.real))
    return PosedHand(_lit(chance, heights), heights > NO_HEIGHT, complex(tip))


def _turn(aside: float, down: float) -> np.ndarray:
    turn: np.ndarray = cv2.Rodrigues(np.array((0.0, 0.0, aside)))[0] @ cv2.Rodrigues(np.array((0.0, down, 0.0)))[0]
    return turn


def _heading(aside: float, down: float) -> np.ndarray:
    return np.array((math.cos(aside) * math.cos(down), math.sin(aside) * math.cos(down), -math.sin(down)))


def _fingers(chance: Chance) -> Iterator[Bone]:
    spread, share = chance.choice((0, chance.uniform(0, 0.8), chance.uniform(0.5, 2.2))), chance.random()
    for (knuckle, length), (least, most) in zip(FINGERS, chance.choice(GRIPS), strict=True):
        joint, bend = np.array(knuckle), least + (most - least) * share + chance.gauss(0, 0.08)
        yield Bone(joint * (0.15, 0.5, 1), joint, 0.085, 0.064)
        aside, down, radius = knuckle[1] * (spread - 0.3) + chance.gauss(0, 0.03), 0.0, 0.054
        for bone in FINGER_BONES:
            down += bend * chance.uniform(0.5, 1.1)
            start, joint = joint, joint + _heading(aside, down) * bone * length
            yield Bone(start, joint, radius, radius - 0.005)
            radius -= 0.005


def _thumb(chance: Chance) -> Iterator[Bone]:
    joint, radius = np.array(THUMB_ROOT), 0.09
    aside, down, curl = -chance.uniform(0.3, 0.95), chance.uniform(0, 0.7), chance.uniform(-0.1, 0.55)
    for length, end_radius in THUMB_BONES:
        start, joint = joint, joint + _heading(aside, down) * length
        yield Bone(start, joint, radius, end_radius)
        aside, radius = aside + curl, end_radius


def _forearm(chance: Chance, to_table: np.ndarray, plump: float) -> Iterator[Bone]:
    """Two bones side by side, so that a wrist is narrower when the hand is on its edge."""
    elbow, thick = np.array((-FOREARM, 0, chance.uniform(0, 0.4))), chance.uniform(0.14, 0.21)
    for side in (-0.05, 0.05):
        yield Bone(to_table @ (0, side, 0), np.add(elbow, (0, side, 0)), 0.1 * plump, thick * plump)


def _heights(bones: list[Bone], first_column: int) -> np.ndarray:
    """Of the topmost skin in each pixel."""
    starts, ends, start_radii, end_radii = (
        np.array(part, np.float32).T[..., None, None] for part in zip(*bones, strict=True)
    )
    x = np.arange(first_column, round((BEHIND + AHEAD) * PIXELS), dtype=np.float32) / PIXELS - BEHIND - starts[0]
    y = np.arange(round(2 * ASIDE * PIXELS), dtype=np.float32)[:, None] / PIXELS - ASIDE - starts[1]
    run = ends - starts
    along = ((x * run[0] + y * run[1]) / (run[0] ** 2 + run[1] ** 2 + 1e-6)).clip(0, 1)
    room = (
        (start_radii + along * (end_radii - start_radii)) ** 2 - (x - along * run[0]) ** 2 - (y - along * run[1]) ** 2
    )
    heights: np.ndarray = np.where(room > 0, starts[2] + along * run[2] + np.sqrt(np.abs(room)), NO_HEIGHT).max(0)
    return heights


def _lit(chance: Chance, heights: np.ndarray) -> np.ndarray:
    """A lamp from any side, and less light in the hollows, such as between the fingers."""
    is_flesh = heights > NO_HEIGHT
    skin = np.where(is_flesh, heights, np.maximum(cv2.dilate(heights, np.ones((7, 7))) - 0.15, -0.5)).astype(np.float32)
    skin = cv2.GaussianBlur(skin, (0, 0), chance.uniform(0.5, 1.2))
    down, across = np.gradient(skin * PIXELS)
    lamp = _heading(chance.uniform(0, math.tau), -chance.uniform(0.4, 1.5)).tolist()
    facing = ((lamp[2] - across * lamp[0] - down * lamp[1]) / np.sqrt(1 + across**2 + down**2)).clip(0, 1)
    hollow = (cv2.blur(skin, (7, 7)) - skin).clip(0, 0.08) * chance.uniform(0, 8)
    direct, gloss = chance.uniform(0.15, 0.8), chance.choice((0, chance.uniform(0, 0.3)))
    shade: np.ndarray = (1 - direct + direct * facing / max(lamp[2], 0.7)) * (1 - hollow) + gloss * facing**12
    return shade
