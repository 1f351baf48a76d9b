"""The pot is the heap that appears after a round. The pictures here hold each chip as one white square."""

import numpy as np
import pytest

from engine import Game, parse_line
from engine.events import PotEvent
from referee.camera.pot_watch import PotWatch
from tests.referee.camera.squares import SquareCounter, heap, picture_of

PURSES = heap(30, 20, 20) + heap(25, 480, 20)
POT = 9  # two antes, and Bo's seven cards
PLAYING = Game(("Ann", "Bo")).apply(parse_line("deal 7H 9S 2C 4D"))[0]
WON = PLAYING.apply(parse_line("out Ann"))[0]
NEXT_ROUND = WON.apply(parse_line("deal 7H 9S 2C 4D"))[0]


class Table:
    def __init__(self):
        self.counter, self.t = SquareCounter(), 0.0
        self.watch = PotWatch(lambda: self.counter)

    def shows(self, chips, game=WON, seconds=5, moving=False):
        """The events of that many seconds."""
        image, times = picture_of(chips), self.t + np.arange(0, seconds, 0.2)
        self.t += seconds
        return [event for t in times if (event := self.watch.follow(image, t, moving, game))]


@pytest.fixture
def table():
    table = Table()
    table.shows(PURSES, PLAYING)
    return table


def poured(count):
    return PURSES + heap(count, 280, 300)


def test_nothing_is_counted_during_a_round(table):
    assert table.shows(poured(POT), PLAYING, seconds=60) == []
    assert table.counter.calls == 0


@pytest.mark.parametrize("moving", [False, True])
def test_the_poured_pot_is_reported_once_and_the_purses_are_left_out(table, moving):
    assert table.shows(PURSES, moving=moving) == []
    assert table.shows(poured(POT), moving=moving) == [PotEvent(POT, sure=True)]
    assert table.shows(PURSES) == table.shows(PURSES, NEXT_ROUND) == []


def test_a_pot_that_the_losers_are_still_paying_into_is_reported_only_when_whole(table):
    assert table.shows(poured(2)) == [] and table.watch.found is None
    assert table.shows(poured(6)) == []
    assert [event.count for event in table.shows(poured(POT))] == [POT]


def test_a_count_that_differs_outlasts_the_sharing_out_and_is_reported_at_the_next_deal(table):
    assert table.shows(poured(POT + 1)) == []
    assert table.watch.found.pot.count == POT + 1
    assert table.shows(PURSES + heap(12, 20, 380)) == []
    assert [event.count for event in table.shows(PURSES, NEXT_ROUND)] == [POT + 1]


def test_a_heap_that_may_run_out_of_the_picture_is_never_sure(table):
    table.shows(PURSES + heap(POT - 1, 280, 457))
    assert table.watch.finish() == PotEvent(POT - 1, sure=False)


def test_the_end_of_a_film_reports_it_too(table):
    table.shows(poured(POT - 1))
    assert table.watch.finish().count == POT - 1


def test_no_count_is_spent_on_cards_and_arms_but_a_pot_is_found_after_them(table):
    for left in range(100, 400, 30):
        with_a_card = picture_of(PURSES)
        with_a_card[150:240, left : left + 60] = 255
        for _ in range(5):
            table.t += 1
            assert table.watch.follow(with_a_card, table.t, False, WON) is None
    assert table.counter.calls == 0
    assert table.shows(poured(POT)) == [PotEvent(POT, sure=True)]


def test_a_table_that_does_not_change_is_counted_once_and_a_restless_one_ever_more_rarely(table):
    table.shows(poured(2), seconds=100)
    assert table.counter.calls == 2  # before and after
    for second in range(600):
        table.shows(PURSES + heap(1, 20 + second % 50 * 12, 440), seconds=1)
    assert table.counter.calls < 45
