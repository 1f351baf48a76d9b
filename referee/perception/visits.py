"""Follows the hands that come to one place: where from, when, and how often they stop there."""

import cmath
import math
from dataclasses import dataclass, field

import numpy as np

from vision.lying import Point, bearing
from vision.motion.background import Motion
from vision.motion.limbs import Limb, Rays, far_end
from vision.observations import Visit

SHOULDER_CARD_LENGTHS = 8.0  # from the middle of the layout
SAME_ARM_RADIANS = math.radians(40)
SPARSE_SECONDS, GLANCE_SECONDS, LONGEST_STILL_SECONDS = 0.17, 0.1, 0.3
FRAMES_TRACED = 2
GONE_SECONDS = 0.15


@dataclass(slots=True)
class Hand:
    """A visit in progress."""

    limb: Limb
    start: float
    seen_at: float
    moved_at: float
    stops: int = 0
    still_seconds: float = 0.0
    first_stopped_at: float | None = None
    stopped_at: float | None = None  # the latest frame in which it was still
    shoulders: list[complex] = field(default_factory=list)

    @property
    def visit(self) -> Visit:
        shoulder = sum(self.shoulders)
        start = self.start if self.first_stopped_at is None else self.first_stopped_at
        seat = round(bearing((0, 0), (shoulder.real, shoulder.imag)), 1)
        return Visit(round(start, 2), round(self.seen_at, 2), seat, self.stops, round(self.still_seconds, 2))


class VisitWatch:
    """Points are in thumbnail pixels. `hands` includes arms that lie over the place on their way to another."""

    def __init__(self, spot: Point, middle: Point, card_length: float, shape: tuple[int, ...]) -> None:
        self.hands: list[Hand] = []
        self._t = -math.inf
        self.move(spot, middle, card_length, shape)

    def move(self, spot: Point, middle: Point, card_length: float, shape: tuple[int, ...]) -> None:
        self.rays, self._middle, self._card_length = Rays(spot, card_length, shape), complex(*middle), card_length

    def follow(self, motion: Motion, weights: np.ndarray, is_near: bool = True) -> list[Hand]:
        """Returns the hands that have just left. Without `is_near`, nothing is known to be close to the place."""
        t, previous, self._t = motion.t, self._t, motion.t
        limbs = self.rays.limbs(weights, motion) if is_near and self.rays.is_covered(motion.solid) else []
        for limb in limbs:
            hand = self._hand_of(limb, t)
            if limb.ends_here or not hand.stops:  # once it has stopped here, reaching further is another visit
                self._advance(hand, limb, weights, t, previous)
        if not self.hands:
            return []
        gone = [hand for hand in self.hands if t - hand.seen_at >= GONE_SECONDS]
        self.hands = [hand for hand in self.hands if t - hand.seen_at < GONE_SECONDS]
        return gone

    def _hand_of(self, limb: Limb, t: float) -> Hand:
        for hand in self.hands:
            if abs(cmath.phase(limb.direction / hand.limb.direction)) < SAME_ARM_RADIANS:
                return hand
        self.hands.append(Hand(limb, t, t, t))
        return self.hands[-1]

    def _advance(self, hand: Hand, limb: Limb, weights: np.ndarray, t: float, previous: float) -> None:
        # With frames far apart a hand is never seen twice in one spot, and being here at all must do.
        is_still = limb.is_still or SPARSE_SECONDS < t - previous < math.inf
        if limb.ends_here and is_still and hand.stopped_at != t:
            if hand.first_stopped_at is None:
                hand.first_stopped_at, hand.shoulders = t, []
            hand.stops += hand.stopped_at != previous
            hand.still_seconds += min(t - previous, LONGEST_STILL_SECONDS if limb.is_still else GLANCE_SECONDS)
            hand.stopped_at = t
        spot, length = self.rays.origin, self._card_length
        if not hand.stops:
            hand.shoulders = [shoulder_of(spot - self._middle, spot + limb.direction - self._middle, length)]
        elif hand.stopped_at == t and len(hand.shoulders) < FRAMES_TRACED:
            far = far_end(spot, limb.direction, weights, length)
            hand.shoulders.append(shoulder_of(spot - self._middle, far - self._middle, length))
        hand.limb, hand.seen_at, hand.moved_at = limb, t, hand.moved_at if limb.is_still else t


def shoulder_of(hand: complex, far: complex, card_length: float) -> complex:
    """From the middle of the layout. An arm's line runs back to the same shoulder whichever pile it points at."""
    direction = (far - hand) / abs(far - hand)
    along = (far * direction.conjugate()).real
    beyond = math.sqrt(max(0.0, along**2 + (SHOULDER_CARD_LENGTHS * card_length) ** 2 - abs(far) ** 2)) - along
    return far + max(0.0, beyond) * direction
