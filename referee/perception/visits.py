"""The hands that come to one place: when, and how often they stop there."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from referee.perception.tracks import AROUND_A_STOP_SECONDS, Stop, Track, bearing_of, chance_of_card, home_along
from vision.observations import Colour, Visit

# In card lengths.
AT_THE_PLACE, ABOUT_AS_NEAR, ANOTHER_STOP = 0.8, 0.2, 0.45
GONE_SECONDS = 0.15
FRAME_SECONDS = 0.1  # a stop that two frames show began before the first, and ended after the second


class Place(NamedTuple):
    """Where hands come to a pile: from its first card to where the next would lie. In thumbnail pixels."""

    first: complex
    last: complex
    card_length: float

    def distance_to(self, spot: complex) -> float:
        """In card lengths."""
        run = self.last - self.first
        share = min(1.0, max(0.0, ((spot - self.first) / run).real)) if run else 0.0
        return abs(spot - self.first - share * run) / self.card_length


@dataclass(slots=True)
class Hand:
    """A visit in progress."""

    track: Track
    start: float
    seen_at: float
    stops: int = 0
    still_seconds: float = 0.0
    stopped_at: float | None = None  # the latest frame in which it was still
    brought: float | None = None
    sleeve: Colour | None = None
    shoulder: complex = 1  # from the middle of the layout
    towards_shoulder: complex = 1  # from the hand
    came_from: complex = 0  # as `home_along` gives it
    stopped_on: complex | None = None  # until it has moved well away from there

    @property
    def visit(self) -> Visit:
        start, end, still = (round(seconds, 2) for seconds in (self.start, self.seen_at, self.still_seconds))
        both_ways = self.came_from + home_along(self.track.way_out(self.stopped_at or self.seen_at), self.shoulder)
        home = bearing_of(both_ways) if both_ways else None
        return Visit(start, end, bearing_of(self.shoulder), self.stops, still, self.brought, self.sleeve, home)

    def note_stop(self, stop: Stop) -> None:
        if not self.stops:
            self.start, self.brought = stop.since, chance_of_card(self.track.coming(stop.since))
            self.came_from = home_along(self.track.way_in(stop.since), self.track.side)
        if self.stopped_on is None:
            self.stops, self.still_seconds = self.stops + 1, self.still_seconds + FRAME_SECONDS
        self.still_seconds += stop.until - stop.since
        self.stopped_at, self.stopped_on, self.sleeve = stop.until, stop.spot, self.sleeve or self.track.sleeve


class VisitWatch:
    """`hands` includes those that pass over the place on their way to another."""

    def __init__(self, place: Place) -> None:
        self.place, self.hands = place, list[Hand]()

    def follow(self, tracks: Sequence[Track], t: float, places: Sequence[Place]) -> list[Hand]:
        """Returns the hands that have just left. A stop counts here unless one of `places` is clearly nearer."""
        first, last, card_length = self.place
        if not self.hands:  # as at most places, most of the time
            farthest = abs(last - first) + AT_THE_PLACE * card_length
            if not (tracks := [track for track in tracks if abs(track.last.spot - first) < farthest]):
                return []
        for track in tracks:
            hand = next((hand for hand in self.hands if hand.track is track), None)
            if track.last.t == t and self.place.distance_to(track.last.spot) < AT_THE_PLACE:
                if hand is None:
                    self.hands.append(hand := Hand(track, t, t))
                hand.seen_at = t
            if hand is None:
                continue
            if track.stop and self._is_here(track.stop.spot, places):
                hand.note_stop(track.stop)
            if hand.stopped_on and abs(track.last.spot - hand.stopped_on) > ANOTHER_STOP * card_length:
                hand.stopped_on = None
            if hand.seen_at == t:
                hand.shoulder = track.shoulder(hand.start - AROUND_A_STOP_SECONDS)
                if track.stop or not hand.stops:
                    hand.towards_shoulder = track.last.fingers.towards_shoulder
        gone = [hand for hand in self.hands if t - hand.seen_at >= GONE_SECONDS]
        self.hands = [hand for hand in self.hands if t - hand.seen_at < GONE_SECONDS]
        return gone

    def _is_here(self, spot: complex, places: Sequence[Place]) -> bool:
        distance = self.place.distance_to(spot)
        return distance < AT_THE_PLACE and all(distance < other.distance_to(spot) + ABOUT_AS_NEAR for other in places)
