import math

import cv2
import numpy as np
import pytest

from engine.cards import DECK
from referee.simulator.painter.painter import Painter
from referee.simulator.painter.scene import Lens, Pose, Scene, Thing
from tests.vision.chips.tables import BLACK, BLUE, FELT, PALE_WOOD, RED, WHITE, grid, lay, table
from vision.chips import ChipCount, ChipCounter
from vision.chips.scan import TILE, scan
from vision.reader.networks.search import Pyramid
from vision.training.painting.chance import Chance
from vision.training.painting.chips.scenes import APART, HEAPED, ChipStudio, Spill
from vision.training.painting.chips.sets import KINDS, paint_set
from vision.training.painting.masks import Clipart

cv2.setNumThreads(1)
count = ChipCounter().count
SCENES = 10


def painted(spill, kind=None):
    chance = Chance(f"test/{kind}")
    studio = ChipStudio(Clipart(), chance, stock=SCENES)
    return [studio.scene(288, spill, paint_set(Clipart(), chance, kind)) for _ in range(SCENES)]


@pytest.mark.parametrize(("colour", "ground"), [(RED, FELT), (WHITE, PALE_WOOD), (BLACK, WHITE), (BLUE, PALE_WOOD)])
def test_each_chip_is_marked_where_it_lies(colour, ground):
    places = [(60, 50), (400, 90), (200, 180), (240, 190), (90, 300)]
    counted = count(lay(table(ground), places, colour=colour))
    assert (counted.count, counted.sure) == (5, True)
    assert np.array(counted.chips) == pytest.approx(np.array([(x, y, 20) for x, y in places]), abs=3)


@pytest.mark.parametrize(("colour", "ground"), [(RED, FELT), (WHITE, PALE_WOOD)])
def test_chips_of_one_colour_may_overlap_by_a_third(colour, ground):
    pairs = [
        place
        for turn, (x, y) in enumerate(grid(4, 3, 95))
        for place in ((x, y), (x + round(22 * math.cos(turn)), y + round(22 * math.sin(turn))))
    ]
    assert count(lay(table(ground), pairs, colour=colour)).count == 24


@pytest.mark.parametrize(("colour", "ground"), [(RED, FELT), (WHITE, PALE_WOOD), (BLACK, WHITE)])
def test_a_glance_sees_a_chip_only_where_it_is_told_to_look(colour, ground):
    picture = lay(table(ground), [(60, 50)], colour=colour)
    left = np.zeros((9, 16), np.uint8)
    left[:, :8] = 255
    seen = [ChipCounter().sees_a_chip(picture, where) for where in (left, ~left, 0 * left)]
    assert seen == [True, False, False]


def test_eighty_chips_that_all_touch():
    assert count(lay(table(), grid(10, 8, 40))).count == 80


@pytest.mark.parametrize("radius", [10, 14, 21, 30, 45, 64, 100])
def test_chips_of_any_size(radius):
    assert count(lay(table(width=800, height=600), [(150, 150), (400, 420), (650, 200)], radius)).count == 3


def test_tiny_chips_in_a_large_photo():
    assert count(lay(table(width=3200, height=2400), [(900, 700), (2500, 1800)], 10)).count == 2


@pytest.mark.parametrize("radius", [13, 25])
@pytest.mark.parametrize("ground", [FELT, WHITE, PALE_WOOD], ids=["felt", "white", "wood"])
@pytest.mark.parametrize("colour", [WHITE, BLACK, RED], ids=["white", "black", "red"])
def test_plain_chips_that_lie_apart(colour, ground, radius):
    assert count(lay(table(ground, width=256, height=160), [(60, 60), (190, 100)], radius, colour)).count == 2


def test_tiny_white_chips_that_lie_apart():
    assert count(lay(table(width=256, height=160), [(60, 60), (190, 100)], 10, WHITE)).count == 2


def test_a_close_look_takes_as_many_pixels_in_a_large_photo_as_in_a_small_one():
    tiles = []

    def finder(pixels):
        tiles.append(pixels.shape)
        return [np.full((1, 5, pixels.shape[2] // 4, pixels.shape[3] // 4), -9, np.float32)]

    for side in (300, 3000):
        scan(finder, Pyramid(np.zeros((side, side, 3), np.uint8)), 2, near=[(100, 100, 100, 100)])
    assert tiles == [(1, 4, 160, 160)] * 2


def test_chips_on_the_seam_between_tiles_count_once():
    places = [(TILE - 130 + 10 * step, 40 + 40 * step) for step in range(24)]
    assert count(lay(table(width=800, height=1040), places, 15)).count == 24


@pytest.mark.parametrize("shape", [(1, 1), (3, 900), (900, 3), (41, 41), (360, 480)])
@pytest.mark.parametrize("level", [0, 255])
def test_a_blank_picture_of_any_shape_holds_no_chips(shape, level):
    assert count(np.full((*shape, 3), level, np.uint8)) == ChipCount(0, True, ())


@pytest.mark.parametrize(
    "spill", [Spill(0, 20, cards=5), Spill(0, 20, on_print=True)], ids=["cards and backs", "close-up"]
)
def test_print_is_not_chips(spill):
    assert sum(count(scene.image).count == 0 for scene in painted(spill)) >= SCENES - 1


@pytest.mark.parametrize("seed", [1, 2])
def test_the_pips_of_a_whole_deck_are_not_chips(seed):
    cards = tuple(Thing(card, Pose(at % 13 * 72 - 432, at // 13 * 110 - 165, 3)) for at, card in enumerate(DECK))
    assert count(Painter(Lens(1720, 840, span=480), seed).paint(Scene(cards))).count == 0


@pytest.mark.parametrize("kind", KINDS)
def test_every_kind_is_counted_among_cards_in_bad_light(kind):
    """These ten scenes of moulded counters are hard ones. Over fifty, they do as well as the other kinds."""
    scenes = painted(Spill(10, 17, cards=2), kind)
    least_share = 0.6 if kind == "counter" else 0.8
    assert sum(count(scene.image).count == len(scene.chips) for scene in scenes) >= least_share * SCENES


@pytest.mark.parametrize("spill", [Spill(20, 18, HEAPED), Spill(4, 18, APART, stacked=1)], ids=["heap", "stacks"])
def test_heaps_and_stacks_make_the_count_unsure(spill):
    assert not any(count(scene.image).sure for scene in painted(spill))


def test_a_lone_disc_is_sure_on_the_bare_table_but_not_on_a_card_where_it_may_be_print():
    bare, card = table(), table()
    card[60:300, 160:320] = WHITE
    counts = [count(lay(image, [(240, 180)], 32)) for image in (bare, card)]
    assert [(counted.count, counted.sure) for counted in counts] == [(1, True), (1, False)]
