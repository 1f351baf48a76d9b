"""Where the table falls in the picture, and how it is lit."""

import math
from random import Random

import cv2
import numpy as np

from referee.simulator.painter.scene import Lens, Pose

CAMERA_DISTANCE = 1.5  # in picture heights, as with a lens that takes in 60 degrees from side to side
FULL_LIGHT = 200  # the level in a light map that leaves a colour as it is
LIGHT_GRID = (32, 18)


def matrix_of(pose: Pose, scale: float = 1.0) -> np.ndarray:
    cos, sin = scale * math.cos(math.radians(pose.angle)), scale * math.sin(math.radians(pose.angle))
    return np.array([[cos, -sin, pose.x], [sin, cos, pose.y], [0, 0, 1]])


def projection(lens: Lens, jolt: Pose) -> np.ndarray:
    """The homography from millimetres on the table to pixels."""
    tilt = math.radians(lens.tilt)
    slant = np.array([[1, 0, 0], [0, math.cos(tilt), 0], [0, math.sin(tilt) / (CAMERA_DISTANCE * lens.span), 1]])
    towards = matrix_of(Pose(angle=lens.tilt_towards))
    to_pixels = matrix_of(Pose(lens.width / 2, lens.height / 2), lens.height / lens.span)
    return to_pixels @ matrix_of(jolt) @ towards @ slant @ towards.T


def light_map(lens: Lens, seed: int, lamp: bool) -> np.ndarray:
    """Daylight that falls off towards the corners, and a warm lamp to one side."""
    chance = Random(f"light {seed}")
    x, y = np.meshgrid(*(np.linspace(-1, 1, steps) for steps in LIGHT_GRID))

    def pool(spread: float) -> np.ndarray:
        return np.exp(-((x - chance.uniform(-spread, spread)) ** 2 + (y - chance.uniform(-spread, spread)) ** 2 / 2))

    warmth = chance.uniform(-0.02, 0.05)
    light = (0.7 + 0.26 * pool(0.3))[..., None] * (1 - warmth, 1, 1 + warmth)
    if lamp:
        light += (0.3 + pool(0.9))[..., None] * (0.06, 0.17, 0.26)
    return cv2.resize(cv2.convertScaleAbs(light * FULL_LIGHT), (lens.width, lens.height))
