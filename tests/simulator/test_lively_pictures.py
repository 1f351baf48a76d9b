"""Hands in view, a webcam's habits and faulty cameras, judged by their pixels."""

from dataclasses import replace

import cv2
import numpy as np
import pytest

from engine import Card
from referee.simulator.animation.animation import Animation
from referee.simulator.director import write_script
from referee.simulator.filming import Filming
from referee.simulator.painter.painter import NOISE_LEVELS
from referee.simulator.painter.scene import STALL_RADIUS, Fan
from referee.simulator.scenario import LIVELY, Hazard, Scenario
from referee.simulator.script import Errand

HEIGHT = 240
CALM = write_script(Scenario(seed=1))
IN_FLIGHT = next(reach.stops[0].arrive - 0.25 for reach in CALM.reaches if reach.errand is Errand.PLAY)
IDLE = CALM.seconds - 1


def calm_with(*hazards):
    """The same reaches, seen with other hazards."""
    return Filming(replace(CALM, scenario=replace(CALM.scenario, hazards=frozenset(hazards))), HEIGHT)


def changed(first, second):
    return cv2.absdiff(first, second).max(axis=2) > 2 * NOISE_LEVELS


@pytest.mark.parametrize("hazard", [Hazard.ELBOWS, Hazard.ARM_SHADOWS, Hazard.MOTION_BLUR, Hazard.CHILD])
def test_a_way_of_painting_arms_changes_them_and_leaves_an_empty_table_alone(hazard):
    t = next(r.stops[0].arrive - 0.25 for r in CALM.reaches if (r.errand, r.player) == (Errand.PLAY, "Bo"))
    plain, other = calm_with(), calm_with(hazard)
    assert changed(plain.picture(t), other.picture(t)).sum() > 100
    assert not changed(plain.picture(IDLE), other.picture(IDLE)).any()


def test_hands_at_the_edge_are_never_still_and_leave_the_layout_clear():
    script = write_script(Scenario(seed=1, hazards=frozenset({Hazard.HELD_CARDS})))
    filming = Filming(script, HEIGHT)
    rows, columns = np.indices((HEIGHT, 426))
    layout = np.hypot(rows - 120, columns - 213) < STALL_RADIUS * HEIGHT / script.span
    for first in np.arange(script.seconds - 4, script.seconds - 0.5, 0.5):
        moved = changed(filming.picture(first), filming.picture(first + 0.5))
        assert moved.sum() > 100 and not moved[layout].any()


@pytest.mark.parametrize("seed", range(3))
def test_each_fan_holds_its_players_cards_and_no_card_is_seen_twice(seed):
    script = write_script(Scenario(seed, hazards=LIVELY - {Hazard.DROPPED_HANDS} | {Hazard.INSPECTING}))
    animation = Animation(script, HEIGHT)
    for t in np.arange(0, script.seconds, 0.7):
        scene = animation.scene(t)
        fans = [thing.face for hand in scene.swaying for thing in hand.things if isinstance(thing.face, Fan)]
        faces = [thing.face for thing in (*scene.still, *scene.moving)] + [card for fan in fans for card in fan.cards]
        cards = [face for face in faces if isinstance(face, Card)]
        assert len(cards) == len(set(cards))
    assert [len(fan.cards) for fan in fans] == [count for count in script.truth["standing"]["hands"].values() if count]


def test_a_lively_picture_is_the_same_in_whatever_order_it_is_painted():
    script = write_script(Scenario(seed=2, hazards=LIVELY | {Hazard.POURED_POT, Hazard.TILT}))
    kept = Filming(script, HEIGHT)
    for number, (t, _) in enumerate(script.tables):
        picture = kept.picture(t)
        if number % 40 == 39:
            assert not changed(picture, Filming(script, HEIGHT).picture(t)).any()


def test_a_webcam_changes_its_exposure_when_an_arm_comes_in():
    script = replace(CALM, scenario=replace(CALM.scenario, hazards=frozenset({Hazard.AUTO_EXPOSURE})))
    busy, empty = Animation(script, HEIGHT), Animation(replace(script, reaches=()), HEIGHT)
    assert max(abs(busy.scene(r.end).exposure - empty.scene(r.end).exposure) for r in script.reaches) > 0.03
    assert busy.scene(IDLE).exposure == empty.scene(IDLE).exposure != empty.scene(0).exposure


def test_pulsing_light_swings_by_a_fifth():
    filming = calm_with(Hazard.PULSING_LIGHT)
    bright, usual, dim = (filming.picture(1.7 * share).mean() for share in (0.25, 0.5, 0.75))
    assert (bright / usual, dim / usual) == pytest.approx((1.2, 0.8), abs=0.04)


@pytest.mark.parametrize(("hazard", "lit"), [(Hazard.BLACK_BARS, (320, 240)), (Hazard.BLACK_RIM, (398, 224))])
def test_black_borders_leave_the_picture_its_size(hazard, lit):
    picture = calm_with(hazard).picture(IN_FLIGHT)
    assert picture.shape == (240, 426, 3)
    assert cv2.boundingRect(picture.max(axis=2))[2:] == lit


def test_a_mirrored_picture_and_one_with_no_colour():
    plain = calm_with().picture(IN_FLIGHT)
    assert (calm_with(Hazard.MIRRORED).picture(IN_FLIGHT)[:, ::-1] == plain).all()
    assert (calm_with(Hazard.NO_COLOUR).picture(IN_FLIGHT) == cv2.cvtColor(plain, cv2.COLOR_BGR2GRAY)[..., None]).all()


def test_a_few_frames_are_torn_and_only_in_their_lower_part():
    filming, whole = calm_with(Hazard.TORN_FRAMES), calm_with().picture(IDLE)
    torn = [mask for step in range(100) if (mask := changed(filming.picture(IDLE + step / 100), whole)).any()]
    assert 2 <= len(torn) <= 15
    assert not any(mask[:40].any() for mask in torn)


def test_a_frozen_stream_repeats_even_the_noise():
    filming = Filming(write_script(Scenario(hazards=frozenset({Hazard.FROZEN_STREAM}))), HEIGHT)
    (gap,) = filming.script.disturbances
    assert (filming.picture(gap.start + 1) == filming.picture(gap.end - 0.1)).all()
    assert (filming.picture(gap.end + 0.1) != filming.picture(gap.end + 0.2)).any()
