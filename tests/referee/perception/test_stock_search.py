"""Where the stock is looked for, in thumbnails drawn by hand."""

import math

import cv2
import numpy as np
import pytest

from referee.perception.stock_search import likely_spots

MIDDLE, ASIDE, CARD_LENGTH = (106, 60), (170, 40), 22
STALLS = [(106 + x, 60 + y) for x in (-22, 22) for y in (-22, 22)]


def table_with(backs, chips_at, seed):
    chance, image = np.random.default_rng(seed), np.full((120, 213, 3), (110, 150, 180), np.uint8)
    for centre in backs:
        corners = cv2.boxPoints((centre, (16, 22), chance.uniform(0, 180)))
        cv2.fillConvexPoly(image, corners.round().astype(np.int32), (190, 160, 240))
    for x, y in chance.uniform(-8, 8, (14, 2)) + chips_at:
        cv2.circle(
            image, (round(x), round(y)), 5, [(255, 255, 255), (40, 40, 230), (230, 80, 20)][chance.integers(3)], -1
        )
    return cv2.GaussianBlur(image, (3, 3), 0.6)


def spots_in(image):
    return [spot for spot, _ in likely_spots(image, MIDDLE, CARD_LENGTH, np.zeros(image.shape[:2], np.uint8), STALLS)]


@pytest.mark.parametrize("seed", range(8))
def test_a_pot_in_the_middle_does_not_hide_a_stock_at_the_side(seed):
    assert math.dist(spots_in(table_with([ASIDE], MIDDLE, seed))[1], ASIDE) < 4


@pytest.mark.parametrize("seed", range(8))
def test_with_the_stock_in_the_middle_neither_a_purse_nor_a_dealt_hand_is_watched(seed):
    (spot,) = spots_in(table_with([MIDDLE, (40, 80)], ASIDE, seed))
    assert math.dist(spot, MIDDLE) < 4
