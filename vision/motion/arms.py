"""Follows each arm from the picture's edge: where it comes from, where it stops, and whether it draws a card."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

import cv2
import numpy as np

from engine.piles import Pile
from vision.lying import Point, bearing, distance_to_segment
from vision.motion import backs
from vision.motion.patches import Patch
from vision.motion.scene import Glance
from vision.observations import Reach, Touch

# In card lengths.
SAME_ARM = 1.5
ARMS_APART = 0.9
PALM = 0.3  # back from the fingertips, or from the far end of a held card
AT_PILE = 0.7
OVER_PILE = 0.45
AT_MIDDLE = 0.62
HAND = 1.25
IN_LAYOUT = 2.5
WHOLE_HAND = 0.5  # squared
TRACE_OF_BACK = 0.05  # of a card
SHOULDER = 6.5  # from the stock
SLOW = 2.6  # a second
GONE_SECONDS = 0.25
RECENT_SECONDS = 2.0
FRAMES_KEPT = 8
THINNING = 3
COMPLEX = np.array([1, 1j])


@dataclass(frozen=True, slots=True)
class Places:
    """The layout in thumbnail pixels. A pile's axis joins the centres of its first and last cards."""

    centre: Point
    card_length: float
    axes: Mapping[Pile, tuple[Point, Point]]


@dataclass(slots=True)
class Arm:
    root: Point
    hand: Point
    seen_at: float
    bearing: float | None = None
    own_colours: list[np.ndarray] = field(default_factory=list)
    back_colours: np.ndarray | None = None
    at_middle: Reach | None = None
    stopped_at: Pile | None = None
    has_stopped: bool = False

    @property
    def reaches(self) -> list[Reach]:
        """At a few frames a second a quick draw never looks still, so a back is then proof enough."""
        reach = self.at_middle
        return [reach] if reach and (self.has_stopped or (reach.back or 0.0) > 3 * TRACE_OF_BACK) else []


class Arms:
    def __init__(self) -> None:
        self.arms: list[Arm] = []
        self.touches: dict[Pile, Touch] = {}
        self._handled: set[Pile] = set()

    def note_seen(self, piles: Iterable[Pile]) -> None:
        """These piles have been read, so the next hand at one of them starts a new touch."""
        self._handled -= set(piles)

    def note_stirred(self, piles: Iterable[Pile], t: float) -> None:
        """Something has kept moving over these piles: a hand, even if it is too like the table to be followed."""
        for pile in piles:
            if pile not in self.touches or t - self.touches[pile].t > RECENT_SECONDS:
                self.touches[pile] = Touch(round(t, 3), None)

    def follow(self, glance: Glance, places: Places, t: float) -> list[Reach]:
        """Returns the reaches to the middle that have just ended."""
        unmatched, ended = list(self.arms), []
        for patch in glance.arms:
            for root, points in _limbs(patch, unmatched, places):
                arm = min(unmatched, key=lambda arm: math.dist(arm.root, root), default=None)
                if arm and math.dist(arm.root, root) < SAME_ARM * places.card_length:
                    unmatched.remove(arm)
                else:
                    self.arms.append(arm := Arm(root, root, -math.inf))
                ended += self._advance(arm, root, points, glance, places, t)
        for arm in unmatched:
            if t - arm.seen_at >= GONE_SECONDS or not glance.arms:
                self.arms.remove(arm)
                ended += arm.reaches
        return ended

    def _advance(
        self, arm: Arm, root: Point, points: np.ndarray, glance: Glance, places: Places, t: float
    ) -> list[Reach]:
        length, elapsed = places.card_length, t - arm.seen_at
        tip, hand = _fingertips(root, points, length)
        stopped = math.isfinite(elapsed) and math.dist(hand, arm.hand) < SLOW * length * min(elapsed, 0.2)
        arm.root, arm.hand, arm.seen_at = root, hand, t
        arm.bearing = _seat_bearing(root, hand, places)
        gaps = {pile: distance_to_segment(hand, *axis) / length for pile, axis in places.axes.items()}
        nearest, from_middle = min(gaps, key=gaps.__getitem__), math.dist(hand, places.centre) / length
        from_middle = min(from_middle, math.dist(tip, places.centre) / length + PALM / 2)
        arm.stopped_at = nearest if stopped and gaps[nearest] < min(AT_PILE, from_middle + PALM) else None
        self._note_touches(arm, points, places, elapsed)
        return self._watch_middle(arm, points, glance, places, stopped, from_middle)

    def _note_touches(self, arm: Arm, points: np.ndarray, places: Places, elapsed: float) -> None:
        t = round(arm.seen_at, 3)
        if pile := arm.stopped_at:
            so_far = self.touches[pile] if pile in self._handled else Touch(t, None, first=arm.bearing)
            self.touches[pile] = Touch(t, arm.bearing, round(so_far.seconds + elapsed, 2), first=so_far.first)
            self._handled.add(pile)
        ends = np.array(list(places.axes.values())) @ COMPLEX
        gaps = np.abs(ends[..., None] - points[:: THINNING**3] @ COMPLEX).min(axis=(1, 2))
        for pile, crossed in zip(places.axes, gaps < OVER_PILE * places.card_length, strict=True):
            last = self.touches.get(pile)
            if crossed and not (last and last.seconds and (pile in self._handled or t - last.t < RECENT_SECONDS)):
                self.touches[pile] = Touch(t, arm.bearing)

    def _watch_middle(
        self, arm: Arm, points: np.ndarray, glance: Glance, places: Places, stopped: bool, from_middle: float
    ) -> list[Reach]:
        length, reach = places.card_length, arm.at_middle
        hand = points[_distances(points, arm.hand) < HAND * length]
        hand = hand[_distances(hand, places.centre) > backs.STOCK_EDGE * length]
        if stopped and reach and not arm.has_stopped:
            reach = arm.at_middle = None
        arm.has_stopped |= stopped and from_middle < IN_LAYOUT
        if reach is None:
            arm.own_colours = [*arm.own_colours[1 - FRAMES_KEPT :], backs.colours_of(glance.image, hand)]
            if (stopped or not arm.has_stopped) and from_middle < AT_MIDDLE:
                arm.at_middle = Reach(round(arm.seen_at, 3), arm.bearing, None)
                arm.back_colours = backs.stock_colours(glance.rest, places.centre, length)
            return []
        if stopped and from_middle > AT_MIDDLE + PALM:
            arm.at_middle = None
            return [reach]
        if not stopped and arm.back_colours is not None:
            back = backs.carried_back(glance.image, hand, arm.back_colours, np.concatenate(arm.own_colours), length)
            if back > TRACE_OF_BACK or (from_middle > AT_MIDDLE and len(hand) > WHOLE_HAND * length**2):
                arm.at_middle = Reach(reach.t, reach.bearing, round(max(back, reach.back or 0.0), 2))
        return []


def _limbs(patch: Patch, known: list[Arm], places: Places) -> list[tuple[Point, np.ndarray]]:
    """Arms that touch make one patch with several roots. Each pixel goes to the arm whose line it is nearest."""
    if np.ptp(patch.at_edge, axis=0).max() < SAME_ARM * places.card_length:
        return [(_mean(patch.at_edge), patch.points)]
    offsets = patch.at_edge - places.centre
    edge = patch.at_edge[np.argsort(np.arctan2(offsets[:, 1], offsets[:, 0]))]
    breaks = np.linalg.norm(edge - np.roll(edge, 1, axis=0), axis=1) > ARMS_APART * places.card_length
    starts = np.flatnonzero(breaks)
    runs = np.split(np.roll(edge, -starts[0], axis=0), starts[1:] - starts[0]) if len(starts) else [edge]
    longest = max(map(len, runs))
    roots = [_mean(run) for run in runs if 3 * len(run) > longest]
    if len(roots) == 1:
        return [(roots[0], patch.points)]
    points = patch.points @ COMPLEX
    gaps = []
    for root in roots:
        arm = next((arm for arm in known if math.dist(arm.root, root) < SAME_ARM * places.card_length), None)
        along = complex(*(arm.hand if arm and arm.hand != root else places.centre)) - complex(*root)
        offset = points - complex(*root)
        gaps.append(np.abs(offset - np.clip((offset / (along or 1)).real, 0, 1) * along))
    owners = np.argmin(gaps, axis=0)
    return [(root, patch.points[owners == number]) for number, root in enumerate(roots) if (owners == number).any()]


def _distances(points: np.ndarray, origin: Point) -> np.ndarray:
    x, y = points.T.astype(np.float32)
    distances: np.ndarray = cv2.magnitude(x - origin[0], y - origin[1]).ravel() if len(points) else x
    return distances


def _mean(points: np.ndarray) -> Point:
    x, y = (points.sum(axis=0) / len(points)).tolist()
    return x, y


def _fingertips(root: Point, points: np.ndarray, card_length: float) -> tuple[Point, Point]:
    """The far end of an arm, and the middle of its fingers or of the card in them."""
    points = points[::THINNING] if len(points) > THINNING**4 else points
    depth = _distances(points, root)
    far = depth.max()
    return _mean(points[depth > far - 2]), _mean(points[depth > far - 2 * PALM * card_length])


def _seat_bearing(root: Point, hand: Point, places: Places) -> float:
    """An arm's line runs back to the same shoulder whichever pile it points at."""
    start, outward = complex(*root) - complex(*places.centre), complex(*root) - complex(*hand)
    outward = outward / abs(outward) if abs(outward) > places.card_length / 2 else start / (abs(start) or 1)
    along = (start * outward.conjugate()).real
    beyond = math.sqrt(max(0.0, along**2 + (SHOULDER * places.card_length) ** 2 - abs(start) ** 2)) - along
    shoulder = start + max(0.0, beyond) * outward
    return round(bearing((0, 0), (shoulder.real, shoulder.imag)), 1)
