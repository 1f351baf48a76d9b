"""Voting and piles, on indices placed by geometry alone."""

import math
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.cards import DECK
from tests.vision.reader.painted import named, one_hot
from vision.reader import Index, IndexPose
from vision.reader.grouping.bodies import gather
from vision.reader.grouping.piles import once_each, stack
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
    return IndexPose(LENGTH * right, LENGTH * down, LENGTH, UPRIGHT)


def order_piles(indices):
    return stack(once_each(gather(indices)))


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
    centres = [IndexPose(500, 500, LENGTH, angle)]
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
    giant = corner("4C", IndexPose(0, 0, 3 * LENGTH, UPRIGHT), -1, -1, 0.9)
    assert named(conclude([giant])) == ["4C"]
    assert named(conclude([giant, *showing([("10C", at(0))])])) == ["10C"]


@pytest.mark.parametrize("four_corners", [False, True])
def test_one_cards_pip_and_the_next_ones_rank_make_no_card_upside_down(four_corners):
    column = showing([("6D", at(0)), ("5S", at(0, 1.2)), ("4H", at(0, 2.4))], four_corners)
    x, y = at(0).point(-REACH[0], 0.62 - REACH[1])
    phantom = Index(x, y, 1.1 * LENGTH, -UPRIGHT, *one_hot("9D"), 0.999)
    assert piles([phantom, *column]) == ["6D 5S 4H"]


@pytest.mark.parametrize("turn", [0, 1, 2, 3, 4, 5])
@pytest.mark.parametrize(("size", "confidence"), [(0.6, 0.99), (1, 0.95), (1.8, 0.95)])
@pytest.mark.parametrize("half_covered", [False, True])
def test_a_lone_index_in_a_cards_ornament_is_no_card(turn, size, confidence, half_covered):
    cards = showing([("AS", at(0)), ("KH", at(0, 3))][: 1 + half_covered], four_corners=True)
    ornament = Index(*at(0).point(0, -0.6), size * LENGTH, turn, *one_hot("6C"), confidence)
    assert "6C" not in named(conclude([ornament, *cards]))


def test_a_plain_index_on_another_card_is_a_card_whose_far_corner_a_hand_hides():
    assert named(conclude([corner("7S", at(0), -1, -1), corner("6H", at(0.6, 1.5), -1, -1)])) == ["6H", "7S"]


@pytest.mark.parametrize("misjudged", range(4))
def test_a_tight_fan_keeps_its_order_though_one_cards_right_corner_is_taken_for_a_left_one(misjudged):
    codes = ["5S", "4H", "3C", "2D", "AS"]
    indices = [
        replace(index, left_corner=0.9 + 0.1 * (1 - index.left_corner))
        if str(index.card) == codes[misjudged]
        else index
        for index in showing([(code, at(0.63 * number)) for number, code in enumerate(codes)], four_corners=True)
    ]
    assert piles(indices) == [" ".join(codes)]


def test_the_two_top_corners_of_a_buried_card_vote_though_they_disagree():
    column = showing([("QC", at(0)), ("5S", at(0, 1.2))], four_corners=True)
    column[1] = corner("JC", at(0), 1, -1, 0.82)
    assert named(conclude(column)) == ["5S", "QC"]


def test_the_foreshortened_far_corner_of_a_tilted_card_is_not_a_second_card():
    near = corner("6C", at(0), -1, -1, 0.999)
    far = Index(*near.point(1.7, 3.9), LENGTH, 0.4 - UPRIGHT, *one_hot("8C", 0.85), 0.85)
    assert named(conclude([near, far])) == ["6C"]


def test_no_indices_make_no_piles():
    assert order_piles([]) == []
