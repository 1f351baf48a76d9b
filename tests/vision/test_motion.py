"""Motion on plain shapes, at the size of the thumbnail that it works in."""

import cv2
import numpy as np
import pytest

from engine.piles import Pile
from vision.motion.arms import Arms, Places
from vision.motion.scene import Scene

CENTRE, BACK, SLEEVE, PAPER = (160, 90), (60, 60, 200), (190, 110, 60), (240, 240, 240)
PLACES = Places(CENTRE, 34.0, {Pile.E: ((198, 90), (210, 90)), Pile.N: ((160, 52), (160, 40))})


def table():
    grain = cv2.GaussianBlur(np.random.default_rng(1).normal(120, 60, (180, 320, 1)), (0, 0), 2)
    return with_card(np.dstack([grain] * 3).clip(0, 255).astype(np.uint8), CENTRE, BACK)


def with_card(image, at, colour=PAPER):
    return cv2.rectangle(image.copy(), np.subtract(at, (12, 17)), np.add(at, (12, 17)), colour, cv2.FILLED)


def with_arm(image, hand, shoulder=(-60, 90), colour=SLEEVE):
    return cv2.line(image.copy(), shoulder, hand, colour, 20)


class Film:
    def __init__(self):
        self.t, self.scene, self.arms, self.reaches, self.changes = 0.0, Scene(table(), 0.0), Arms(), [], []
        self.show(table(), 1.5)

    def show(self, image, seconds=0.1):
        for _ in range(round(10 * seconds)):
            self.t += 0.1
            self.glance = self.scene.glance(image, self.t)
            self.reaches += self.arms.follow(self.glance, PLACES, self.t)
            self.changes += [] if self.glance.changed is None else [self.glance.changed]


def test_a_card_settles_only_once_the_arm_has_left_it():
    film, laid = Film(), with_card(table(), (198, 90))
    film.show(with_arm(laid, (190, 90)), 3)
    assert film.changes == []
    film.show(laid, 0.3)
    assert film.changes[0][90, 198]
    assert film.arms.touches[Pile.E].bearing == pytest.approx(270, abs=5)


@pytest.mark.parametrize(("carried", "least", "most"), [(True, 0.3, 1.0), (False, 0.0, 0.05)])
def test_a_draw_is_a_back_that_leaves_the_middle_with_the_hand(carried, least, most):
    film = Film()
    film.show(with_arm(table(), (80, 90)))
    film.show(with_arm(table(), (150, 90)), 0.5)
    film.show(with_arm(with_card(table(), (100, 90), BACK) if carried else table(), (80, 90)))
    film.show(table(), 0.5)
    (reach,) = film.reaches
    assert least <= reach.back <= most


def test_a_sleeve_in_the_backs_colour_is_no_draw():
    film = Film()
    for x in (80, 150, 150, 150, 150, 90, 30):
        film.show(with_arm(table(), (x, 90), colour=BACK))
    film.show(table(), 0.5)
    assert all((reach.back or 0) < 0.06 for reach in film.reaches)


def test_two_arms_keep_their_own_bearings():
    film = Film()
    film.show(with_arm(with_arm(table(), (160, 46), (160, -130)), (204, 90), (380, 90)), 0.5)
    bearings = {pile: touch.bearing for pile, touch in film.arms.touches.items()}
    assert (bearings[Pile.N] + 180) % 360 == pytest.approx(180, abs=8)
    assert bearings[Pile.E] == pytest.approx(90, abs=8)


@pytest.mark.parametrize("light", [0.7, np.linspace(0.6, 1.1, 320)[None, :, None]])
def test_a_lamp_or_a_soft_shadow_is_no_change(light):
    film = Film()
    film.show((table() * light).astype(np.uint8), 1)
    assert film.changes == []
    assert not film.glance.restless.any()


def test_a_knock_to_the_camera_is_over_within_a_second():
    film = Film()
    film.show(np.roll(table(), (3, 5), axis=(0, 1)), 1)
    film.show(np.roll(table(), (3, 5), axis=(0, 1)), 0.7)
    assert not film.glance.restless.any()
    assert np.any(film.changes, axis=0)[90, 160 - 12 : 160 + 17].any()


def test_an_elbow_that_stays_leaves_no_ghost():
    film = Film()
    film.show(with_arm(table(), (100, 90)), 7)
    assert film.scene.obstacles.any()
    film.show(table(), 0.3)
    assert not film.glance.restless.any()
    assert not film.scene.obstacles.any()


def test_a_wrong_memory_of_the_table_heals_though_play_never_pauses_for_long():
    film = Film()
    film.scene._rest = with_card(with_arm(table(), (150, 60), colour=(120, 125, 140)), (100, 70), (90, 90, 90))
    busy = with_card(table(), (100, 70))
    for _ in range(7):
        film.show(with_arm(busy, (110, 90)), 0.3)
        film.show(with_arm(busy, (150, 90)), 0.3)
        film.show(busy, 0.7)
    assert not film.glance.restless.any()


def test_an_arm_in_the_first_frame_is_forgotten_as_soon_as_it_has_gone():
    scene = Scene(cv2.GaussianBlur(with_arm(table(), (150, 60)), (0, 0), 0.8), 0.0)
    glances = [scene.glance(table(), step / 10) for step in range(1, 7)]
    assert glances[0].restless.any()
    assert not glances[-1].restless.any()


def test_an_arm_is_told_from_the_shadow_that_it_reaches_through():
    film, rows = Film(), np.arange(180)[:, None, None]
    for middle in (40, 60, 80, 90):
        shade = 1 - 0.3 * np.exp(-(((rows - middle) / 35) ** 2))
        film.show((with_arm(table(), (100, 90)) * shade).astype(np.uint8))
    assert film.glance.restless[90, 60]
    assert not film.glance.restless[:, 130:].any()
