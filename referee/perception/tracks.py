"""Follows each hand from frame to frame: where it stops, whose side it comes from, and what it carries."""

import cmath
import math
import statistics
from collections import deque
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

from vision.lying import bearing
from vision.motion.background import Motion
from vision.motion.hands import Fingers
from vision.motion.sleeves import sleeve_colour
from vision.observations import Colour

# In card lengths.
SHOULDER_DISTANCE = 8.0  # from the middle of the layout
AHEAD_OF_FINGERS = 0.25  # to the middle of the card that they hold
SAME_HAND = 0.7  # two that are found nearer than this are one
STILL_STEP, CARRYING_STEP = 0.13, 0.2  # from one frame to the next
TRAVEL = 0.3
SHORTEST_WAY, NEAREST_HOME, USUAL_HOME = 0.5, 1.5, 4.5  # the last two from the middle
FASTEST_A_SECOND = 14.0
ARM_TO_HOME_RADIANS = math.radians(45)  # at most
SAME_ARM_RADIANS = math.radians(30)  # between two shoulders, seen from the middle
SURE_ENOUGH = 0.5  # a fainter hand must travel to be believed, since fans of cards look faintly like hands
LOST_SECONDS, KEPT_SECONDS = 0.45, 1.6
AROUND_A_STOP_SECONDS, WAY_HOME_SECONDS = 0.45, 0.6


class Waypoint(NamedTuple):
    t: float
    spot: complex
    step: complex | None  # from the waypoint before, in card lengths
    shoulder: complex  # a unit vector from the middle
    fingers: Fingers
    from_middle: complex  # in card lengths


class Stop(NamedTuple):
    """A hand kept still, or turned back between frames, at some time from `since` to `until`."""

    spot: complex
    since: float
    until: float


class Track:
    """`stop` is set in each frame that shows the hand to have stopped. `side` is where its shoulder lately was."""

    def __init__(self, first: Waypoint) -> None:
        self.waypoints, self.last = deque([first]), first
        self.stop: Stop | None = None
        self.sleeve: Colour | None = None  # at its latest stop
        self.moved_at, self.side = first.t, first.shoulder
        self.is_believed, self._origin = first.fingers.sureness >= SURE_ENOUGH, first.spot

    def extend(self, now: Waypoint, card_length: float) -> None:
        last, step = self.last, (now.spot - self.last.spot) / card_length
        if abs(step) < STILL_STEP:
            self.stop = Stop(now.spot, last.t, now.t)
        else:
            self.moved_at = now.t
            if last.step and abs(last.step) >= STILL_STEP and (step / last.step).real < 0:
                self.stop = Stop(last.spot, last.t, last.t)
        self.is_believed |= now.fingers.sureness >= SURE_ENOUGH or abs(now.spot - self._origin) > TRAVEL * card_length
        self.last = Waypoint(now.t, now.spot, step, now.shoulder, now.fingers, now.from_middle)
        self.waypoints.append(self.last)
        while self.waypoints[0].t < now.t - KEPT_SECONDS:
            self.waypoints.popleft()
        self.side = self.shoulder(now.t - AROUND_A_STOP_SECONDS)

    def shoulder(self, since: float) -> complex:
        """A unit vector from the middle, by the line of the arm since then."""
        total = sum(one.shoulder * one.fingers.sureness**2 for one in self.waypoints if one.t >= since)
        return total / abs(total) if total else self.last.shoulder

    def coming(self, arrived: float) -> list[Waypoint]:
        return _on_the_move(
            one for one in reversed(self.waypoints) if arrived - AROUND_A_STOP_SECONDS < one.t < arrived
        )

    def going(self, left: float) -> list[Waypoint]:
        return _on_the_move(one for one in self.waypoints if left < one.t < left + AROUND_A_STOP_SECONDS)

    def way_in(self, arrived: float) -> list[Waypoint]:
        """Backwards from the stop."""
        return [one for one in reversed(self.waypoints) if arrived - WAY_HOME_SECONDS < one.t <= arrived]

    def way_out(self, left: float) -> list[Waypoint]:
        return [one for one in self.waypoints if left <= one.t < left + WAY_HOME_SECONDS]


def home_along(way: Sequence[Waypoint], shoulder: complex) -> complex:
    """Where a way from a stop leads: a vector from the middle, longer the surer it is. 0 if to another pile."""
    far = None
    for one, following in pairwise(way):
        step = following.from_middle - one.from_middle
        is_moving = abs(step) >= STILL_STEP
        if is_moving and (step / shoulder).real >= 0:
            far = following.from_middle
        elif is_moving or far is not None:  # it has turned away from its shoulder, or stopped
            break
    if far is None or abs(far) < NEAREST_HOME or abs(travel := far - way[0].from_middle) < SHORTEST_WAY:
        return 0
    home = _towards(far, travel / abs(travel), USUAL_HOME)
    return home * abs(travel) ** 2 if abs(cmath.phase(home / shoulder)) < ARM_TO_HOME_RADIANS else 0


def _on_the_move(waypoints: Iterable[Waypoint]) -> list[Waypoint]:
    """From one stop as far as the next, where the hand may have picked up something else."""
    moving: list[Waypoint] = []
    for one in waypoints:
        if one.step is None or abs(one.step) >= CARRYING_STEP:
            moving.append(one)
        elif moving:
            break
    return moving


def chance_of_card(waypoints: Sequence[Waypoint]) -> float | None:
    """That the hand carried one along these. None if it was not seen on its way."""
    seen = [one.fingers for one in waypoints]
    loads = [min(1.0, one.carries_face + one.carries_back) for one in seen]
    return round(statistics.fmean(loads, [one.sureness**2 for one in seen]), 2) if seen else None


def takes_a_back_home(waypoints: Sequence[Waypoint]) -> bool:
    """As after a draw. A hand that sets out from its own cards goes the other way, and any card in it lies face up."""
    return any(
        one.step and (one.step / one.fingers.towards_shoulder).real > 0 and one.fingers.carries_back >= SURE_ENOUGH
        for one in waypoints
    )


class Tracks:
    """Points are in thumbnail pixels."""

    def __init__(self) -> None:
        self.live: list[Track] = []

    @property
    def believed(self) -> list[Track]:
        return [track for track in self.live if track.is_believed]

    def follow(self, found: list[Fingers], t: float, middle: complex, card_length: float) -> None:
        hands: list[Waypoint] = []
        for fingers in sorted(found, key=lambda one: -one.sureness):
            spot = fingers.spot - fingers.towards_shoulder * AHEAD_OF_FINGERS * card_length
            if all(abs(spot - other.spot) > SAME_HAND * card_length for other in hands):
                from_middle = (spot - middle) / card_length
                shoulder = shoulder_of(from_middle, fingers.towards_shoulder)
                hands.append(Waypoint(t, spot, None, shoulder, fingers, from_middle))
        for track in self.live:
            track.stop = None
        pairs = [(_misfit(track, hand, card_length), track, hand) for track in self.live for hand in hands]
        for misfit, track, hand in sorted(pairs, key=lambda pair: pair[0]):
            if misfit < math.inf and track.last.t < t and hand in hands:
                track.extend(hand, card_length)
                hands.remove(hand)
        self.live = [track for track in self.live if t - track.last.t < LOST_SECONDS]
        self.live += map(Track, hands)

    def note_sleeves(self, motion: Motion, card_length: float) -> None:
        """Of the hands that have just stopped, when no blur spoils the colour."""
        for track in self.believed:
            if track.stop and motion.t - track.moved_at < AROUND_A_STOP_SECONDS:
                spot, along = track.last.fingers.spot, track.last.fingers.towards_shoulder * card_length
                track.sleeve = sleeve_colour(motion.image, motion.rest, motion.people, spot, along)


def _misfit(track: Track, hand: Waypoint, card_length: float) -> float:
    last = track.last
    step, seconds = (hand.spot - last.spot) / card_length, hand.t - last.t
    turn = abs(cmath.phase(hand.shoulder / track.side)) / SAME_ARM_RADIANS
    if abs(step) > SAME_HAND + FASTEST_A_SECOND * seconds or turn > (2 if abs(step) < SAME_HAND else 1):
        return math.inf
    return abs(step - (last.step or 0) / 2) + turn + 3 * seconds


def shoulder_of(hand: complex, direction: complex) -> complex:
    """An arm's line runs back to the same shoulder whichever pile it points at. `hand` is in card lengths."""
    return _towards(hand, direction, SHOULDER_DISTANCE)


def _towards(hand: complex, direction: complex, distance: float) -> complex:
    """A unit vector from the middle, to where the line from the hand gets that far from it."""
    along = (hand * direction.conjugate()).real
    beyond = math.sqrt(max(0.0, along**2 + distance**2 - abs(hand) ** 2)) - along
    end = hand + max(0.0, beyond) * direction
    return end / abs(end)


def bearing_of(shoulder: complex) -> float:
    return round(bearing((0, 0), (shoulder.real, shoulder.imag)), 1)
