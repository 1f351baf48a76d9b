"""From hands found frame by frame to visits. A card is 20 pixels long, and the layout's middle is at 0."""

import cmath
import math

import pytest

from referee.perception.tracks import AHEAD_OF_FINGERS, Tracks, takes_a_back_home
from referee.perception.visits import Place, VisitWatch
from vision.motion.hands import Fingers

CARD_LENGTH = 20
NORTH, SOUTH = (Place(spot, spot, CARD_LENGTH) for spot in (-24j, 24j))
FROM_SOUTH, FROM_EAST = 1j, 1


def hand(spot, towards=FROM_SOUTH, card=0.0, sureness=0.9):
    """One whose card is at this spot."""
    return Fingers(spot + towards * AHEAD_OF_FINGERS * CARD_LENGTH, towards, sureness, card, 0.0)


def reach_to(spot, towards=FROM_SOUTH, card=0.0, frames_there=4):
    way = [spot + towards * 12 * step for step in range(6, 0, -1)]
    coming = [hand(at, towards, card) for at in way]
    return coming + [hand(spot, towards)] * frames_there + [hand(at, towards) for at in reversed(way)]


def visits(*reaches):
    """At the north and south piles, with all these reaches under way at once."""
    tracks, watches, seen = Tracks(), [VisitWatch(NORTH), VisitWatch(SOUTH)], ([], [])
    for frame in range(max(map(len, reaches)) + 5):
        found = [fingers for reach in reaches for fingers in reach[frame : frame + 1] if fingers]
        tracks.follow(found, frame / 10, 0j, CARD_LENGTH)
        for watch, own in zip(watches, seen, strict=True):
            own += [gone.visit for gone in watch.follow(tracks.believed, frame / 10, [NORTH, SOUTH])]
    return seen


def test_a_hand_stops_at_one_pile_and_only_passes_the_other():
    (north,), south = visits(reach_to(NORTH.first, card=0.9))
    assert (north.stops, north.bearing, north.brought) == (1, 180, 0.9)
    assert [visit.stops for visit in south] == [0, 0]


def test_two_hands_at_once_each_keep_their_own_side():
    north, south = visits(reach_to(NORTH.first, FROM_EAST), reach_to(SOUTH.first))
    assert [round(visit.bearing / 90) for visit in (*north, *south)] == [1, 2]


def test_a_hand_that_is_missed_in_one_frame_makes_one_visit():
    reach = reach_to(NORTH.first, frames_there=6)
    reach[8] = None
    assert [visit.stops for visit in visits(reach)[0]] == [1]


def test_a_hand_that_turns_back_between_two_frames_has_stopped():
    assert [visit.stops for visit in visits(reach_to(NORTH.first, frames_there=1))[0]] == [1]


def test_something_faintly_like_a_hand_that_never_moves_visits_nothing():
    assert visits([hand(NORTH.first, sureness=0.3)] * 10) == ([], [])


def test_a_players_two_arms_point_apart_and_set_out_from_one_place():
    right, left = (cmath.rect(1, math.radians(90 + turn)) for turn in (-16, 16))
    reaches = (
        [hand(one.spot - 5 * one.towards_shoulder, arm) for one in reach_to(NORTH.first)] for arm in (right, left)
    )
    (one,), (other,) = (visits(reach)[0] for reach in reaches)
    assert abs(one.bearing - other.bearing) > 30
    assert (one.home, other.home) == (180, 180)


@pytest.mark.parametrize(
    ("way", "face", "back", "is_draw"),
    [(FROM_SOUTH, 0, 0.9, True), (-FROM_SOUTH, 0, 0.9, False), (FROM_SOUTH, 0.9, 0, False), (FROM_SOUTH, 0, 0, False)],
)
def test_only_a_back_that_goes_towards_the_shoulder_shows_where_the_stock_is(way, face, back, is_draw):
    tracks = Tracks()
    for frame in range(4):
        tracks.follow([Fingers(12 * frame * way, FROM_SOUTH, 0.9, face, back)], frame / 10, 0j, CARD_LENGTH)
    assert takes_a_back_home(tracks.live[0].going(0)) is is_draw
