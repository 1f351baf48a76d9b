"""The piles keep their own cards when the layout moves."""

import numpy as np

from calibration.layout import Layout
from engine import parse_card
from engine.piles import Pile
from referee.perception.layout_watch import LayoutWatch
from vision.lying import LyingCard

BEFORE = Layout.from_slots((1280, 720), [(640, 210), (790, 360), (640, 510), (490, 360)], 130)
KNOCKED = BEFORE.transformed(np.array([[1.0, 0, -80], [0, 1, 0]]))


def lying(name, spot):
    return LyingCard(parse_card(name), 1.0, 2, spot, BEFORE.card_length)


def test_a_card_that_a_knock_brought_to_its_neighbours_place_goes_back_to_its_own_pile():
    watch = LayoutWatch(BEFORE, None, 6, (120, 213), 0.0)
    watch.piles[Pile.N].cards = [lying("6H", KNOCKED.anchors[Pile.N])]
    watch.piles[Pile.NW].cards = [lying("KS", KNOCKED.anchors[Pile.NW]), lying("5C", KNOCKED.along(Pile.N, 0.3))]
    watch.move(KNOCKED)
    assert [[str(one.card) for one in watch.piles[pile].cards] for pile in (Pile.N, Pile.NW)] == [["6H", "5C"], ["KS"]]
