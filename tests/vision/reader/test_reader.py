import math

import cv2
import numpy as np
import pytest

from engine.cards import DECK
from tests.vision.reader.painted import FELT, named, reader, table
from vision.reader.networks.runtime import WEIGHTS
from vision.reader.networks.search import TILE_PIXELS
from vision.training.painting.chance import Chance
from vision.training.painting.decoys import paint_decoy
from vision.training.painting.masks import Clipart
from vision.training.painting.scenes import Canvas, rotation
from vision.training.painting.surfaces import paint_table


def test_every_card_is_read_at_its_own_angle():
    for number, card in enumerate(DECK):
        picture = table((str(card), 110, 110, 0.7 * number), size=(220, 220)).image
        assert named(reader().read(picture, 30)) == [str(card)]


@pytest.mark.parametrize("zoom", [0.32, 0.7, 1.6, 4])
def test_a_card_is_read_from_sixty_pixels_wide_to_filling_the_frame(zoom):
    size = round(300 * zoom), round(230 * zoom)
    assert named(reader().read(table(("8S", size[1] / 2, size[0] / 2), size=size, zoom=zoom).image)) == ["8S"]


@pytest.mark.parametrize("length", [None, 24, 31, 42])
def test_an_index_is_placed_where_it_is_printed(length):
    canvas = table(("4H", 300, 200, 1.0))
    found = reader().indices(canvas.image, length)
    assert len(found) == 2
    for truth in canvas.truth():
        index = min(found, key=lambda index: math.dist((index.x, index.y), (truth.pose.x, truth.pose.y)))
        assert np.abs(index.correction_to(truth.pose)).max() < 0.12
        assert index.left_corner > 0.5
        assert (sum(index.ranks), sum(index.suits)) == pytest.approx((1, 1), abs=1e-4)


def test_an_index_on_the_seam_between_tiles_is_read_once():
    for shift in range(-12, 13, 4):
        canvas = table(("7D", TILE_PIXELS + 40 + shift, 90), size=(180, 2 * TILE_PIXELS), zoom=0.4)
        assert [str(index.card) for index in reader().indices(canvas.image, 21)] == ["7D", "7D"]


def test_piles_follow_the_pixels_and_not_the_rules():
    picture = table(("3H", 90, 110), ("KS", 92, 155), ("5H", 88, 200), ("9C", 300, 200), ("2D", 420, 200)).image
    assert [list(map(str, pile)) for pile in reader().read(picture).piles] == [["3H", "KS", "5H"], ["9C"], ["2D"]]


def test_expected_indices_are_read_where_they_lay_without_a_search():
    before = reader().indices(table(("4H", 300, 200)).image, 30)
    assert [str(index.card) for index in reader().indices_at(table(("4H", 301, 200)).image, before)] == ["4H", "4H"]
    assert not any(index.confidence > 0.1 for index in reader().indices_at(table().image, before))


@pytest.mark.parametrize("codes", ["7H 9S AC 4D", "2S", "5D", "KC", "AS 8H"])
@pytest.mark.parametrize("mirrored", [False, True])
def test_a_mirrored_photo_is_turned_back_and_places_stay_in_its_own_pixels(codes, mirrored):
    canvas = table(*((code, 90 + 150 * at, 110, 0.2 * at) for at, code in enumerate(codes.split())), size=(220, 640))
    reading = reader().read(cv2.flip(canvas.image, 1) if mirrored else canvas.image)
    assert (named(reading), reading.mirrored) == (sorted(codes.split()), mirrored)
    for seen in reading.cards:
        printed = [true.pose for true in canvas.truth() if true.printed.rank + true.printed.suit == str(seen.card)]
        assert min(math.dist((seen.x, seen.y), (639 - at.x if mirrored else at.x, at.y)) for at in printed) < 4


@pytest.mark.parametrize("ground", [FELT, (235, 235, 235), (15, 15, 15)])
@pytest.mark.parametrize(("length", "light"), [(None, 1), (30, 1), (30, 0.35)])
def test_black_cards_with_white_and_red_ink_are_read(ground, length, light):
    white = table(("9S", 90, 110), ("8H", 92, 160), ("AC", 260, 150, 1), ("4D", 430, 150, 3), size=(280, 520)).image
    darkest, red = white.min(2, keepdims=True), (white[..., 2:].astype(int) - white[..., 1:2] > 70)
    black = np.where(red, (40, 35, 205), 30 + 0.85 * (235 - darkest.astype(int)).clip(0))
    picture = np.where((white == FELT).all(2, keepdims=True), ground, black) * light
    assert named(reader().read(picture.astype(np.uint8), length)) == ["4D", "8H", "9S", "AC"]


def test_a_dim_warm_noisy_room_changes_nothing():
    picture = cv2.GaussianBlur(table(("QD", 150, 200, 0.3), ("6C", 400, 200, 2)).image, (0, 0), 0.8)
    dim = picture * (0.17, 0.25, 0.3) + np.random.default_rng(0).normal(0, 3, picture.shape)
    assert named(reader().read(dim.clip(0, 255).astype(np.uint8))) == ["6C", "QD"]


def test_backs_jokers_chips_print_and_cloths_are_no_cards():
    chance = Chance(3)
    for _ in range(40):
        canvas = Canvas(paint_table(Clipart(), chance))
        linear = rotation(chance.uniform(0, math.tau)) * 0.6
        canvas.lay(paint_decoy(Clipart(), chance), linear, 160 - linear @ (100, 140))
        assert named(reader().read(canvas.image)) == []


@pytest.mark.parametrize("shape", [(1, 1), (1, 3000), (3000, 2), (17, 33)])
@pytest.mark.parametrize("length", [None, 5, 400])
def test_a_picture_of_any_shape_is_taken(shape, length):
    assert reader().indices(np.full((*shape, 3), FELT, np.uint8), length) == []


def test_all_the_weights_are_under_ten_megabytes():
    assert 0 < sum(path.stat().st_size for path in WEIGHTS.glob("*.onnx")) < 10e6
