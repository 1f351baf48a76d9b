"""Changes to the table at rest, in thumbnails drawn by hand."""

import math

import cv2
import numpy as np
import pytest

from vision.motion import backs
from vision.motion.background import Background

SHAPE, CARD_LENGTH, SPOT = (120, 213), 22, (106, 50)


def table():
    return np.random.default_rng(1).integers(-3, 4, (*SHAPE, 3)).astype(np.uint8) + np.uint8([110, 150, 180])


def with_arm(image):
    """A sleeve from the bottom edge, and a hand."""
    image = cv2.line(image.copy(), (106, 125), (106, 78), (200, 90, 80), 18)
    return cv2.ellipse(image, (106, 62), (10, 18), 0, 0, 360, (165, 185, 225), -1)


def with_card(image, centre=SPOT, angle=0, colour=(245, 245, 245)):
    return cv2.fillConvexPoly(image.copy(), cv2.boxPoints((centre, (16, 22), angle)).round().astype(np.int32), colour)


def watch(*spells):
    """Each spell is a picture and how many tenths of a second it lasts. Returns every motion."""
    pictures = [picture for picture, tenths in spells for _ in range(tenths)]
    background = Background(pictures[0], 0.0)
    return [background.compare(picture, at / 10, 106 + 60j, CARD_LENGTH) for at, picture in enumerate(pictures)]


def test_a_card_joins_the_table_soon_and_a_resting_arm_does_not():
    motions = watch((table(), 3), (with_arm(with_card(table(), (60, 60))), 30))
    assert motions[-1].people[80, 106] and not motions[-1].solid[60, 60]
    assert any(motion.settled[60, 60] for motion in motions[:8])


def test_an_arm_that_rests_for_seven_seconds_leaves_no_ghost_when_it_lifts():
    motions = watch((table(), 3), (with_arm(table()), 70), (table(), 1))
    assert motions[-2].people[80, 106]
    assert not motions[-1].people.any() and not motions[-1].solid.any()


def test_a_stock_that_is_taken_for_skin_still_joins_the_table(monkeypatch):
    stock = with_card(np.zeros(SHAPE, np.uint8), colour=255)
    monkeypatch.setattr("vision.motion.background.find_hands", lambda *_: ([], stock.copy()))
    motions = watch((table(), 3), (with_card(table(), colour=(170, 160, 240)), 8))
    assert any(motion.settled[SPOT[::-1]] for motion in motions) and not motions[-1].people.any()


def test_an_arm_in_the_first_frame_leaves_no_ghost():
    motions = watch((with_arm(table()), 1), (table(), 15))
    assert not motions[-1].people.any() and not motions[-1].solid.any()


def test_a_ghost_that_is_taken_for_an_arm_melts_while_a_real_one_touches_it(monkeypatch):
    def whatever_changed(image, rest, *_):
        return [], 255 * (cv2.absdiff(image, rest).max(axis=2) > 12).astype(np.uint8)

    monkeypatch.setattr("vision.motion.background.find_hands", whatever_changed)
    beside = cv2.line(table(), (124, 125), (124, 60), (60, 60, 60), 18)
    people = watch((with_arm(table()), 1), (beside, 25))[-1].people
    assert people[90, 124] and not people[50:110, 94:110].any()


@pytest.mark.parametrize("gain", [0.8, 0.9, 1.1])
def test_a_change_of_exposure_is_no_change(gain):
    motion = watch((table(), 3), (cv2.convertScaleAbs(table(), alpha=gain), 1))[-1]
    assert np.abs(motion.image.astype(int) - motion.rest).max() <= 2
    assert not motion.solid.any() and not motion.moving.any()


def test_a_soft_shadow_is_neither_solid_nor_a_person():
    shade = cv2.GaussianBlur(cv2.circle(np.ones(SHAPE, np.float32), (106, 110), 35, 0.75, -1), (0, 0), 4)
    motion = watch((table(), 3), ((table() * shade[..., None]).astype(np.uint8), 1))[-1]
    assert motion.moving.any() and not motion.solid.any() and not motion.people.any()


@pytest.mark.parametrize("angle", [0, 20, 65, 90])
def test_a_face_down_card_is_found_by_its_outline_wherever_it_lies(angle):
    strengths = backs.outline_strengths(with_card(table(), (170, 30), angle, (60, 60, 200)), CARD_LENGTH)
    assert math.dist(cv2.minMaxLoc(strengths)[3], (170, 30)) < 3
    assert strengths[:, :140].max() < 8 < strengths.max()
