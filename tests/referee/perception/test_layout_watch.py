"""The piles keep their own cards when the layout moves."""

import numpy as np

from calibration.layout import Layout
from engine import parse_card
from engine.piles import Pile
from referee.perception.layout_watch import LayoutWatch
from vision.lying import LyingCard
from vision.motion.background import Background
from vision.motion.thumbnail import shrink_factor, thumbnail

BEFORE = Layout.from_slots((1280, 720), [(640, 210), (790, 360), (640, 510), (490, 360)], 130)
FRAME = np.zeros((720, 1280, 3), np.uint8)


class EveryCard:
    """Stands in for the readings, and finds the same cards in every crop."""

    is_busy, cards = False, ()

    def start(self, job, handler):
        handler(list(self.cards))


def piles_after_a_look(watch, readings, t, cards):
    readings.cards = [LyingCard(parse_card(name), 1.0, 2, spot, 130, False) for name, spot in cards.items()]
    image = thumbnail(FRAME)
    watch.look(FRAME, Background(image, t).compare(image, t, 106 + 60j, 22), (), watch.places, False)
    return {pile: [str(one.card) for one in own.cards] for pile, own in watch.piles.items() if own.cards}


def test_a_pile_that_a_knock_brings_to_where_its_neighbour_lay_stays_itself():
    readings = EveryCard()
    watch = LayoutWatch(BEFORE, readings, shrink_factor(FRAME), thumbnail(FRAME).shape[:2], 0.0)
    before = piles_after_a_look(watch, readings, 0.1, {"6H": BEFORE.anchors[Pile.N], "KS": BEFORE.anchors[Pile.NW]})
    knocked = BEFORE.transformed(np.array([[1.0, 0, -120], [0, 1, 15]]))
    watch.move(knocked)
    spots = {"6H": knocked.along(Pile.N, 0, -0.15), "KS": knocked.anchors[Pile.NW]}
    assert piles_after_a_look(watch, readings, 0.2, spots) == before == {Pile.N: ["6H"], Pile.NW: ["KS"]}
