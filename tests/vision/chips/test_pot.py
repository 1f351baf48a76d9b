import math

import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.vision.chips.tables import BLUE, RED, WHITE, lay, table
from vision.chips import Chip, ChipCount, ChipCounter, CountedPicture, heaps, new_heap

RADIUS = 12
SKIN = (120, 150, 210)


def heap(count, x, y, pitch=26):
    return [(x + pitch * (number % 5), y + pitch * (number // 5)) for number in range(count)]


ANN, BO, POT = heap(14, 40, 40), heap(9, 620, 60), heap(17, 340, 280)


def counted(places, doubts=()):
    chips, doubts = (tuple(Chip(x, y, RADIUS) for x, y in some) for some in (places, doubts))
    return ChipCount(len(chips), not doubts, chips, doubts)


def snapshot(places, doubts=()):
    picture = table(width=800, height=480)
    for place in places:
        cv2.circle(picture, place, RADIUS, RED, -1)
    return CountedPicture(picture, counted(places, doubts))


def pot(before, now):
    found = new_heap(*(one if isinstance(one, CountedPicture) else snapshot(one) for one in (before, now)))
    return found and (found.count, found.sure)


def test_the_poured_pot_is_counted_from_two_pictures_and_the_purses_are_not():
    count = ChipCounter().count
    before = lay(lay(table(width=800, height=480), ANN, RADIUS, WHITE), BO, RADIUS, BLUE)
    now = lay(before.copy(), POT, RADIUS)
    found = new_heap(CountedPicture(before, count(before)), CountedPicture(now, count(now)))
    assert (found.count, found.sure) == (17, True)
    assert all(min(math.dist(chip[:2], place) for chip in found.chips) < 3 for place in POT)


@pytest.mark.parametrize("purses", [[], ANN + BO])
def test_nothing_is_offered_until_something_is_poured(purses):
    assert pot(purses, purses) is None
    assert pot(purses, purses + POT) == (17, True)


def test_losers_may_pay_from_their_purses():
    assert pot(ANN + BO, ANN[:11] + BO[:5] + POT) == (17, True)


@pytest.mark.parametrize("step", [(9, 7), (30, 0), (45, 30), (0, 300)])
def test_a_purse_that_was_nudged_or_moved_is_not_the_pot(step):
    moved = [(x + step[0], y + step[1]) for x, y in ANN]
    assert pot(ANN + BO, moved + BO + POT[:6]) == (6, True)


def test_a_heap_that_only_moved_is_offered_but_not_as_sure():
    assert pot(BO + heap(17, 100, 100), BO + POT) == (17, False)


def test_a_chip_of_a_purse_that_was_missed_before_is_not_a_pot():
    assert pot(ANN[1:] + BO, ANN + BO) is None


def test_a_pot_poured_against_a_purse_is_told_from_it():
    assert pot(ANN, ANN + heap(8, 170, 40)) == (8, True)


def test_a_pot_poured_against_a_purse_that_has_just_paid_keeps_all_its_chips_but_is_not_sure():
    paid = [place for place in ANN if place[0] < 144]
    assert pot(ANN + BO, paid + BO + heap(8, 170, 40)) == (8, False)


@pytest.mark.parametrize("place", [(132, 46), (120, 22)], ids=["in its middle", "at its edge"])
def test_a_chip_that_comes_to_light_in_a_purse_beside_the_pot_is_not_part_of_it(place):
    assert pot(ANN, [*ANN, place, *heap(8, 180, 40)]) == (8, True)


def test_a_chip_of_the_pot_that_laps_over_a_purse_is_still_part_of_it():
    assert pot(ANN, ANN + heap(8, 164, 40))[0] == 8


def test_a_chip_that_rolled_a_little_way_belongs_to_the_pot_and_one_far_off_casts_doubt():
    assert pot(ANN, [*ANN, *POT, (530, 290)]) == (18, True)
    assert pot(ANN, [*ANN, *POT, (750, 100)]) == (17, False)


def test_a_purse_that_an_arm_hid_is_not_the_pot():
    before = snapshot(BO)
    cv2.rectangle(before.picture, (0, 0), (200, 140), SKIN, -1)
    assert pot(before, ANN + BO + POT[:6]) == (6, True)


def test_a_pot_poured_where_an_arm_lay_is_preferred_to_a_stray_chip_if_it_is_of_a_likely_size():
    before = snapshot(ANN)
    cv2.rectangle(before.picture, (280, 220), (520, 420), SKIN, -1)
    found = new_heap(before, snapshot([*ANN, *POT, (750, 100)]), sizes=range(9, 26))
    assert (found.count, found.sure) == (17, False)


def test_a_stacked_purse_casts_no_doubt_on_the_pot_but_a_stack_in_the_pot_does():
    assert pot(ANN, snapshot(ANN + POT, doubts=ANN[:1])) == (17, True)
    assert pot(ANN, snapshot(ANN + POT, doubts=POT[:1])) == (17, False)


def test_a_knocked_camera_a_dimmer_lamp_and_another_size_of_picture_change_nothing():
    picture = cv2.resize(np.roll(snapshot(ANN + BO).picture, (20, 50), (0, 1)) // 2, None, fx=0.5, fy=0.5)
    chips = tuple(Chip((x + 50) / 2, (y + 20) / 2, RADIUS / 2) for x, y in ANN + BO)
    assert pot(CountedPicture(picture, ChipCount(len(chips), True, chips)), ANN + BO + POT) == (17, True)


def test_heaps_come_largest_first_each_with_its_own_doubts():
    chips = counted(ANN + BO + POT, doubts=BO[:1])
    assert [(one.count, one.sure) for one in heaps(chips)] == [(17, True), (14, True), (9, False)]


@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.lists(st.tuples(st.integers(0, 799), st.integers(0, 479)), unique=True, max_size=40))
def test_every_chip_is_in_one_heap_and_an_unchanged_table_has_no_pot(places):
    assert sorted(chip for one in heaps(counted(places)) for chip in one.chips) == sorted(counted(places).chips)
    assert pot(places, places) is None
