"""Motion in thumbnails drawn by hand: a textured table, an arm from the bottom edge, a card."""

import cmath
import math

import cv2
import numpy as np
import pytest

from vision.motion import backs
from vision.motion.background import Background
from vision.motion.limbs import Rays, arm_weights

SHAPE, CARD_LENGTH, SPOT = (120, 213), 22, (106, 50)
LAYOUT = cv2.circle(np.zeros(SHAPE, np.uint8), (106, 60), 40, 255, -1)


def table():
    return np.random.default_rng(1).integers(-3, 4, (*SHAPE, 3)).astype(np.uint8) + np.uint8([110, 150, 180])


def with_arm(image, tip=SPOT, root=(106, 125)):
    return cv2.line(image.copy(), root, tip, (200, 90, 80), 14)


def with_card(image, centre=SPOT, angle=0, colour=(245, 245, 245)):
    return cv2.fillConvexPoly(image.copy(), cv2.boxPoints((centre, (16, 22), angle)).round().astype(np.int32), colour)


def watch(*spells):
    """Each spell is a picture and how many tenths of a second it lasts. Returns the background and every motion."""
    pictures = [picture for picture, tenths in spells for _ in range(tenths)]
    background = Background(pictures[0], 0.0)
    return background, [background.compare(picture, at / 10, LAYOUT) for at, picture in enumerate(pictures)]


def test_a_card_joins_the_table_soon_and_a_resting_arm_does_not():
    _, motions = watch((table(), 3), (with_arm(with_card(table(), (80, 60))), 30))
    assert motions[-1].arms[80, 106] and not motions[-1].changed[60, 80]
    assert any(motion.settled[60, 80] for motion in motions[:8])


def test_an_arm_that_outstays_every_reach_is_an_obstacle_until_it_lifts():
    assert watch((table(), 3), (with_arm(table()), 70))[0].obstacles[80, 106]
    background, motions = watch((table(), 3), (with_arm(table()), 70), (table(), 1))
    assert not background.obstacles.any() and not motions[-1].changed.any()


def test_an_arm_in_the_first_frame_leaves_no_ghost():
    _, motions = watch((with_arm(table()), 1), (table(), 15))
    assert not motions[-1].changed.any()


@pytest.mark.parametrize("gain", [0.8, 0.9, 1.1])
def test_a_change_of_exposure_is_no_change(gain):
    _, motions = watch((table(), 3), (cv2.convertScaleAbs(table(), alpha=gain), 1))
    assert not motions[-1].changed.any()


def test_a_soft_shadow_is_not_solid():
    shade = cv2.GaussianBlur(cv2.circle(np.ones(SHAPE, np.float32), (106, 110), 35, 0.75, -1), (0, 0), 4)
    _, motions = watch((table(), 3), ((table() * shade[..., None]).astype(np.uint8), 1))
    assert motions[-1].changed.any() and not motions[-1].solid.any()


@pytest.mark.parametrize("root", [(106, 125), (0, 100), (213, 20), (150, -5)])
def test_a_hand_is_found_with_the_direction_of_its_arm(root):
    motion = watch((table(), 3), (with_arm(table(), root=root), 2))[1][-1]
    (limb,) = Rays(SPOT, CARD_LENGTH, SHAPE).limbs(arm_weights(motion), motion)
    assert limb.ends_here and limb.is_still
    assert abs(cmath.phase(limb.direction / (complex(*root) - complex(*SPOT)))) < math.radians(8)


def test_an_arm_on_its_way_to_another_place_does_not_end_here():
    motion = watch((table(), 3), (with_arm(table(), tip=(106, 15)), 2))[1][-1]
    assert not any(limb.ends_here for limb in Rays(SPOT, CARD_LENGTH, SHAPE).limbs(arm_weights(motion), motion))


@pytest.mark.parametrize("angle", [0, 20, 65, 90])
def test_a_face_down_card_is_found_by_its_outline_wherever_it_lies(angle):
    strengths = backs.outline_strengths(with_card(table(), (170, 30), angle, (60, 60, 200)), CARD_LENGTH)
    assert math.dist(cv2.minMaxLoc(strengths)[3], (170, 30)) < 3
    assert strengths[:, :140].max() < 8 < strengths.max()
