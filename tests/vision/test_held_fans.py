"""Cards are placed by their top left index, as the reader reports them."""

import cmath
import math
from random import Random

import pytest

from engine import parse_card
from vision.held_fans import HeldFans
from vision.lying import LyingCard
from vision.reader import Index

LENGTH, INDEX = 100, 20


def card_at(name, pivot, degrees, whole=False):
    """With its foot at the pivot, and turned clockwise about it."""
    turn = cmath.rect(1, math.radians(degrees))
    corner, centre = pivot + complex(-28, -90) * turn, pivot - 50j * turn
    index = Index(corner.real, corner.imag, INDEX, math.radians(90 + degrees), (1 / 13,) * 13, (0.25,) * 4, 1.0)
    return LyingCard(parse_card(name), 1.0, 1, (centre.real, centre.imag), LENGTH, whole, (index,))


def fan(names, pivot=400 + 400j, first=-20, step=12):
    return [card_at(name, pivot, first + step * at) for at, name in enumerate(names.split())]


@pytest.mark.parametrize("seed", range(20))
def test_a_fan_is_told_from_the_pile_beside_it_whichever_way_it_faces(seed):
    chance = Random(seed)
    hand = fan("KD 2S 9H 4C", first=chance.uniform(0, 360), step=chance.uniform(8, 18))
    pile = [card_at("7H", 650 + 400j, 0), card_at("6S", 650 + 380j, 2, whole=True)]
    assert HeldFans().among([*pile, *hand], pile[:1]) == hand


def test_a_run_that_is_spread_like_a_fan_is_a_pile():
    assert HeldFans().among(fan("9H 8S 7D 6C"), []) == []


def test_a_wrong_card_laid_askew_beside_an_unread_corner_is_not_lost():
    assert HeldFans().among(fan("9D 6S"), []) == []


def test_cards_that_lay_in_the_pile_stay_there():
    pile = fan("9H 4S 7D")
    assert HeldFans().among(pile, pile[:2]) == []


def test_one_corner_of_a_fan_is_known_again_until_the_card_is_played():
    fans, hand = HeldFans(), fan("KD 2S 9H")
    fans.among(hand, [])
    assert fans.among(hand[:1], []) == hand[:1]
    assert fans.among([card_at("KD", 410 + 400j, -20, whole=True)], []) == []
