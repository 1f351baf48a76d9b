import cmath
import math
import random
from dataclasses import replace
from pathlib import Path

import pytest

from calibration import saved
from calibration.deal import find_layout
from calibration.following import Follower
from calibration.sorting import sort_cards
from engine.cards import parse_card
from engine.piles import SLOTS, Pile
from vision.lying import LyingCard

SIZE, LENGTH = (1920, 1080), 200.0
DEALT = ("7H", "9S", "2C", "QD")


def lying(code, at, **details):
    return replace(LyingCard(parse_card(code), 1.0, 2, (at.real, at.imag), LENGTH), **details)


def around(degrees, lengths, centre=900 + 500j):
    return centre + cmath.rect(lengths * LENGTH, math.radians(degrees - 90))


def cross(turn=0.0, centre=900 + 500j):
    return [lying(code, around(turn + 90 * at, 1.1, centre)) for at, code in enumerate(DEALT)]


def names(cards, layout):
    return {
        pile: [str(card.card) for card in pile_cards] for pile, pile_cards in sort_cards(cards, layout).piles.items()
    }


@pytest.mark.parametrize("seed", range(25))
def test_the_cross_is_found_at_any_angle_among_spare_cards(seed):
    chance = random.Random(seed)
    turn, centre = chance.uniform(-38, 38), complex(chance.uniform(600, 1300), chance.uniform(400, 700))
    cards = [replace(c, centre=tuple(v + chance.gauss(0, 8) for v in c.centre)) for c in cross(turn, centre)]
    cards += [lying(code, around(chance.uniform(0, 360), chance.uniform(3.4, 4), centre)) for code in ("3D", "4D")]
    chance.shuffle(cards)
    layout = find_layout(cards, SIZE)
    assert [names(cards, layout)[slot] for slot in SLOTS] == [[code] for code in DEALT]
    assert names([lying("KS", around(turn + 135, 1.5, centre))], layout)[Pile.SE] == ["KS"]


def test_three_cards_a_row_or_a_filled_middle_are_no_deal():
    assert find_layout(cross()[:3], SIZE) is None
    assert find_layout([lying(code, 300 + 250 * at + 500j) for at, code in enumerate(DEALT)], SIZE) is None
    assert find_layout([*cross(), lying("5D", 900 + 500j)], SIZE) is None


def test_a_wide_deal_is_found_but_four_players_hands_as_far_out_are_none():
    wide = [lying(code, around(90 * at, 2.9)) for at, code in enumerate(DEALT)]
    assert [names(wide, find_layout(wide, SIZE))[slot] for slot in SLOTS] == [[code] for code in DEALT]
    beside = [lying(code, around(90 * at + 12, 2.9)) for at, code in enumerate(("3D", "4D", "5D", "6D"))]
    assert find_layout(wide + beside, SIZE) is None


def test_a_long_curving_fan_stays_one_pile():
    layout = find_layout(cross(), SIZE)
    fan = [lying(code, around(90 + 3 * at, 1.5 + 0.4 * at)) for at, code in enumerate(("8H", "7S", "6H", "5S", "4H"))]
    assert names(cross() + fan, layout)[Pile.E] == ["9S", "8H", "7S", "6H", "5S", "4H"]


def test_places_keep_their_names_through_knocks_that_add_up_to_a_quarter_turn():
    follower = Follower(None)
    for turn in range(0, 100, 20):
        follower.follow(cards := cross(turn, 900 + 500j + turn), SIZE)
    assert names(cards, follower.layout)[Pile.N] == ["7H"]


def test_a_moved_pile_does_not_move_the_layout():
    follower = Follower(None)
    follower.follow(cross(), SIZE)
    before = follower.layout
    follower.follow([lying("7H", around(45, 1.5)), *cross()[1:]], SIZE)
    assert follower.layout == before


def test_the_next_deal_is_found_elsewhere_under_the_same_names():
    follower = Follower(None)
    for cards in (cross(35), [], cross(55, 1100 + 560j)):
        follower.follow(cards, SIZE)
    assert names(cards, follower.layout)[Pile.N] == ["7H"]


def test_after_a_restart_four_stalls_are_not_taken_for_the_slots():
    layout = find_layout(cross(), SIZE)
    stalls = [lying(code, around(45 + 90 * at, 1.5)) for at, code in enumerate(("JH", "JS", "JD", "10C"))]
    follower = Follower(layout)
    follower.follow(cross()[:1] + stalls, SIZE)
    assert follower.layout == layout


def test_a_version_1_calibration_opens_and_is_saved_the_same():
    text = (Path(__file__).parent / "samples" / "calibration-1.json").read_text().strip()
    assert saved.loads(text).anchors[Pile.N] == (900.0, 280.0)
    assert saved.dumps(saved.loads(text)) == text


@pytest.mark.parametrize(
    ("text", "error"),
    [("", saved.DamagedLayout), ('{"version": 1}', saved.DamagedLayout), ('{"version": 2}', saved.NewerLayout)],
)
def test_a_damaged_or_newer_calibration_is_refused(text, error):
    with pytest.raises(error):
        saved.loads(text)


def crooked_cross():
    """Two spare cards, and the first two of a deal."""
    spare = [lying("3D", 1420 + 330j), lying("4D", 1420 + 700j)]
    return spare + [replace(card, since=20.0) for card in cross()[::2]]


def test_spare_cards_and_half_a_deal_are_no_layout_while_the_dealer_goes_on():
    follower = Follower(None)
    assert find_layout(crooked_cross(), SIZE) and not follower.follow(crooked_cross(), SIZE, t=20.5)
    assert follower.follow(crooked_cross() + [replace(card, since=22.0) for card in cross()[1::2]], SIZE, t=22.0)
    assert follower.layout.centre == pytest.approx((900, 500))


def test_a_crooked_cross_is_believed_once_no_more_cards_come():
    follower = Follower(None)
    follower.follow(crooked_cross(), SIZE, t=20.5)
    assert follower.waits_until < 25 and follower.follow(crooked_cross(), SIZE, t=follower.waits_until)


def test_a_knock_is_followed_when_the_piles_are_read_again_one_by_one():
    follower, cards = Follower(None), cross()
    follower.follow(cards, SIZE, t=0.0)
    for at, moved in enumerate(cross(6, 950 + 520j)):
        cards[at] = replace(moved, since=30.0 + at)
        follower.follow(cards, SIZE, t=30.0 + at)
    assert follower.layout.centre == pytest.approx((950, 520), abs=LENGTH / 16)


def test_a_card_that_two_piles_still_list_after_a_move_is_no_knock():
    follower, (north, _, south, west) = Follower(None), cross()
    follower.follow([north, lying("9S", around(90, 1.1)), south, west], SIZE, t=0.0)
    found, moved = follower.layout, lying("7H", around(180, 1.15), since=30.0)
    piles = {Pile.N: [north], Pile.S: [moved], Pile.W: [west]}
    for t in (30.0, 30.1):
        follower.follow([north, moved, west], SIZE, piles, t)
    assert follower.layout is found


@pytest.mark.parametrize(("gap", "sizes"), [(0.25, [6]), (0.9, [3, 3])])
def test_two_neighbours_hands_that_touch_are_two_groups(gap, sizes):
    places = [0, 0.2, 0.4, 0.4 + gap, 0.6 + gap, 0.8 + gap]
    cards = [lying(f"{rank}H", around(90, 3.0) + (at - 0.8) * LENGTH * 1j) for rank, at in enumerate(places, 2)]
    assert [len(group) for group in sort_cards(cards, find_layout(cross(), SIZE)).loose] == sizes
