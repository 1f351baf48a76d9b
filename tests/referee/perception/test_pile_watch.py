"""The choice of what to read, and when."""

from dataclasses import replace

import pytest

from engine import Pile, parse_card
from referee.perception.pile_watch import Need, PileWatch
from referee.perception.tracks import Track, Waypoint
from referee.perception.visits import Hand
from vision.lying import LyingCard
from vision.motion.hands import Fingers
from vision.reader import Index

FINGERS = Fingers(0j, 1j, 1.0, 0.0, 0.0)


def lying(card, x=100.0):
    index = Index(x, 100.0, 20.0, 1.5, (1.0,) * 13, (1.0,) * 4, 0.999)
    return LyingCard(parse_card(card), 0.999, 1, (x, 130.0), 100.0, True, (index,))


class Watched:
    """One pile, a frame every tenth of a second. `reads` lists why it was read."""

    def __init__(self):
        self.watch, self.t, self.reads, self.showing, self.hand = PileWatch(Pile.N, 0.0), 0.0, [], [lying("7H")], None
        self.frames(10)
        self.reads.clear()

    def frames(self, count, hand=None):
        for _ in range(count):
            self.t = t = round(self.t + 0.1, 1)
            gone = [self.hand] if self.hand and not hand else []
            self.hand = hand and (self.hand or Hand(Track(Waypoint(t, 0j, None, 1j, FINGERS, 0j)), t, t))
            if self.hand:
                self.hand.seen_at, self.hand.stops = t, int(hand != "crosses")
                self.hand.stopped_on = 1j if hand in ("stops", "sways") else None
                self.hand.stopped_at = t if hand == "stops" else None
            self.watch.note_hands([self.hand] if self.hand else [], gone, t)
            need = self.watch.need(t, covered=bool(hand), changed=False, moving=bool(hand), is_all_hidden=False)
            if need and need is not Need.KEEP:
                self.reads.append(need)
                reaches = [1.0] * len(self.showing)
                self.watch.take_reading(need, t, self.showing, reaches, self.watch.start_reading(need, t))


def test_a_still_pile_and_one_that_an_arm_only_crosses_are_not_read():
    pile = Watched()
    pile.frames(10)
    pile.frames(5, hand="crosses")
    pile.frames(10)
    assert pile.reads == []


def test_an_ordinary_play_is_read_when_the_hand_has_left_and_then_once_more():
    pile = Watched()
    pile.frames(5, hand="stops")
    pile.showing = [lying("6S", x=110.0)]
    pile.frames(10)
    assert pile.reads == [Need.CLEAR, Need.AGAIN]
    assert ([(str(seen.card), seen.looks) for seen in pile.watch.view.cards], len(pile.watch.view.visits)) == (
        [("6S", 2)],
        1,
    )


def test_a_hand_that_stays_is_looked_under_and_its_card_counts_as_held():
    pile = Watched()
    pile.showing = [lying("6S", x=110.0)]
    pile.frames(12, hand="stops")
    assert set(pile.reads) == {Need.GLIMPSE}
    assert (pile.watch.view.clear, pile.watch.view.cards[0].held) == (False, True)


@pytest.mark.parametrize(("then", "is_held"), [("sways", True), ("withdraws", False)])
def test_a_card_is_let_go_only_when_the_hand_has_moved_well_away(then, is_held):
    pile = Watched()
    pile.showing = [lying("6S", x=110.0)]
    pile.frames(12, hand="stops")
    pile.frames(10, hand=then)
    assert (pile.watch.view.clear, pile.watch.view.cards[0].held) == (not is_held, is_held)


@pytest.mark.parametrize(("x", "seconds", "is_lying"), [(100.0, 0.6, True), (106.0, 0.6, False), (100.0, 0.1, False)])
def test_a_card_by_somebodys_fingers_is_lying_once_it_has_kept_its_spot(x, seconds, is_lying):
    watch = PileWatch(Pile.SW, 0.0)
    watch.doubted = [lying("5H")]
    assert watch.has_kept_still(replace(lying("5H", x), since=seconds)) is is_lying


def test_a_pile_that_no_longer_shows_where_it_lay_has_gone_astray():
    pile = Watched()
    assert not pile.watch.has_gone_astray
    pile.showing = []
    pile.frames(12, hand="stops")
    assert pile.watch.has_gone_astray
