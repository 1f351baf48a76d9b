"""Voting and piles, on indices placed by geometry alone."""

import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.cards import DECK
from tests.vision.reader.painted import named, one_hot
from vision.reader import Index, Pose, order_piles
from vision.reader.reader import conclude

REACH, HALF_CARD = (1.45, 1.85), (1.72, 2.5)
LENGTH = 30
UPRIGHT = math.pi / 2


def corner(code, centre, side, end, confidence=0.99):
    x, y = centre.point(side * REACH[0], end * REACH[1])
    facing = centre.angle + (math.pi if end > 0 else 0)
    return Index(x, y, centre.length, facing, *one_hot(code, confidence), confidence, float(side == end))


def showing(cards, four_corners=False):
    """The indices left in sight by these (code, centre) cards, laid in order."""
    places = [(-1, -1), (1, 1), (1, -1), (-1, 1)][: 4 if four_corners else 2]
    seen = []
    for code, centre in cards:
        seen = [
            index
            for index in seen
            if any(abs(a) > b + 0.1 for a, b in zip(centre.offset(index.x, index.y), HALF_CARD, strict=True))
        ]
        seen += [corner(code, centre, *place) for place in places]
    return seen


def at(right, down=0):
    return Pose(LENGTH * right, LENGTH * down, LENGTH, UPRIGHT)


def piles(indices):
    return [" ".join(map(str, pile)) for pile in order_piles(indices)]


@settings(max_examples=60, derandomize=True, deadline=None)
@given(
    cards=st.lists(st.sampled_from(DECK), min_size=1, max_size=9, unique=True),
    angle=st.floats(-math.pi, math.pi),
    step=st.sampled_from([(0, 1.3, 0, 0), (0, -1.6, 0, 0), (0.7, 0, 0, 0), (-1.2, 0.1, 0, 0), (0.9, 0.1, 0, 0.12)]),
    four_corners=st.booleans(),
    shuffler=st.randoms(use_true_random=False),
)
def test_a_column_or_a_fan_is_one_pile_in_the_order_laid(cards, angle, step, four_corners, shuffler):
    centres = [Pose(500, 500, LENGTH, angle)]
    for _ in cards[1:]:
        centres.append(centres[-1].corrected(step))
    indices = showing(zip(map(str, cards), centres, strict=True), four_corners)
    shuffler.shuffle(indices)
    assert order_piles(indices) == [cards]


@pytest.mark.parametrize("four_corners", [False, True])
def test_cards_that_lie_edge_to_edge_stay_apart(four_corners):
    grid = [(str(card), at(3.5 * (number % 13), 5.05 * (number // 13))) for number, card in enumerate(DECK)]
    assert sorted(order_piles(showing(grid, four_corners))) == [[card] for card in DECK]


def test_three_corners_outvote_a_fourth_under_glare():
    indices = [*showing([("AD", at(0))], four_corners=True)[:3], corner("AH", at(0), -1, 1, 0.95)]
    assert named(conclude(indices)) == ["AD"]


def test_the_surer_of_two_corners_names_the_card():
    assert named(conclude([corner("6S", at(0), -1, -1), corner("8S", at(0), 1, 1, 0.85)])) == ["6S"]


def test_two_sure_corners_that_disagree_name_no_card():
    assert named(conclude([corner("AD", at(0), -1, -1), corner("AH", at(0), 1, 1)])) == []


def test_two_doubtful_corners_establish_what_one_cannot():
    one, other = corner("9C", at(0), -1, -1, 0.75), corner("9C", at(0), 1, 1, 0.75)
    assert named(conclude([one])) == []
    assert named(conclude([one, other])) == ["9C"]


def test_a_card_seen_in_two_places_is_listed_once():
    assert piles(showing([("5H", at(0)), ("5H", at(20))])) == ["5H"]


def test_a_lone_index_of_another_size_than_the_whole_cards_is_dropped():
    giant = corner("4C", Pose(0, 0, 3 * LENGTH, UPRIGHT), -1, -1, 0.9)
    assert named(conclude([giant])) == ["4C"]
    assert named(conclude([giant, *showing([("10C", at(0))])])) == ["10C"]


def test_no_indices_make_no_piles():
    assert order_piles([]) == []
