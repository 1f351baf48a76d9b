"""Finds the stock wherever it lies, and reports each hand that visits it and what that hand carried."""

import cmath
import math
from collections.abc import Sequence
from functools import reduce

import cv2
import numpy as np

from referee.perception.visits import Hand, VisitWatch
from vision.lying import Point
from vision.motion import backs
from vision.motion.background import SPECK, Motion
from vision.motion.thumbnail import grow
from vision.observations import StockVisit

# In card lengths.
IN_THE_MIDDLE, ONE_CARD_APART = 0.35, 0.8
STOCK_EDGE, CLEAR_OF_FINGERS, FOLLOWED_FOR = 0.6, 0.9, 3.2
CARRY_RADIANS = math.radians(50)  # to either side of the arm
CLEAR_OUTLINE_LEVELS = 12
MIDDLE_PREFERRED = 0.6  # of the strongest outline
MOST_CANDIDATES = 3
ARRIVAL_SECONDS, DEPARTURE_SECONDS, LONGEST_WAIT_SECONDS = 0.5, 0.3, 0.7
SEARCH_GAP_SECONDS = 2.0
STILL_FRAMES = 10  # a stock keeps still for this long, and a hand of cards does not
MOST_FRAMES = 9
A_DRAWN_CARD = 0.25  # of a back
OTHER_THING_LEVELS = 14.0
MOSTLY_ALIKE = 0.7


def _are_alike(colours: np.ndarray, others: np.ndarray) -> bool:
    return bool(np.linalg.norm(colours.mean(axis=0) - others.mean(axis=0)) < OTHER_THING_LEVELS)


class _Candidate:
    """One spot where the stock may lie. Points are in thumbnail pixels."""

    def __init__(self, spot: Point, middle: Point, card_length: float, rest: np.ndarray, has_outline: bool) -> None:
        self.spot, self.has_outline, self.is_present, self.has_given_card = spot, has_outline, True, False
        self.visits = VisitWatch(spot, middle, card_length, rest.shape[:2])
        self._card_length = card_length
        self._face = backs.middle_of_card(spot, card_length, rest.shape)
        self._back = backs.colours_at(rest, self._face)
        self._leaving: list[Hand] = []
        self._arrivals: dict[int, tuple[np.ndarray, float | None]] = {}
        self._is_touched = False

    @property
    def is_busy(self) -> bool:
        return bool(self._leaving or self.visits.hands)

    def looks_like(self, other: "_Candidate") -> bool:
        return _are_alike(self._back, other._back)

    def is_brighter_than(self, other: "_Candidate") -> bool:
        return not self.looks_like(other) and bool(self._back[:, 2].mean() > other._back[:, 2].mean())

    def look(self, recent: Sequence[Motion], weights: np.ndarray) -> list[StockVisit]:
        motion = recent[-1]
        self._leaving += self.visits.follow(motion, weights)
        for hand in self.visits.hands:
            if hand.start == motion.t and self.is_present and not self._is_touched:
                self._back = backs.colours_at(motion.rest, self._face)  # as it looks in the present light
            if hand.first_stopped_at == motion.t:
                self._arrivals[id(hand)], self._is_touched = self._arrival(hand, recent), True
        is_clear = not self.visits.rays.is_covered(motion.arms) and not self.visits.hands
        if is_clear and (self._is_touched or not self.is_present):
            self._check_presence(motion)
        patience = DEPARTURE_SECONDS if is_clear else LONGEST_WAIT_SECONDS
        done = [hand for hand in self._leaving if motion.t - hand.seen_at >= patience - 0.01]
        self._leaving = [hand for hand in self._leaving if all(hand is not other for other in done)]
        reports = [
            self._report(hand, recent, self.is_present if is_clear or not self.is_present else None) for hand in done
        ]
        return [report for report in reports if report]

    def _check_presence(self, motion: Motion) -> None:
        """Only a hand takes the stock away, so this is asked only after one, and then until it is back."""
        if self.visits.rays.is_covered(motion.moving):
            return
        colours = backs.colours_at(motion.image, self._face)
        self.is_present = _are_alike(colours, self._back)
        self._is_touched = False

    def _arrival(self, hand: Hand, recent: Sequence[Motion]) -> tuple[np.ndarray, float | None]:
        """The arm's own colours, and the backs that it brought."""
        stopped = min(recent, key=lambda motion: abs(motion.t - (hand.first_stopped_at or hand.start)))
        own = backs.colours_at(stopped.image, self._near(stopped, hand, CLEAR_OF_FINGERS))
        coming = [motion for motion in recent if stopped.t - ARRIVAL_SECONDS <= motion.t < stopped.t]
        return own, self._most_backs(coming, hand, own)

    def _report(self, hand: Hand, recent: Sequence[Motion], remains: bool | None) -> StockVisit | None:
        if not hand.stops and hand.seen_at - hand.start > recent[-1].t - recent[0].t - LONGEST_WAIT_SECONDS:
            return None  # a forearm that lay across the stock
        own, brought = self._arrivals.pop(id(hand)) if id(hand) in self._arrivals else self._arrival(hand, recent)
        since = max(hand.first_stopped_at or hand.start, hand.seen_at - ARRIVAL_SECONDS)
        taken = self._most_backs(
            [motion for motion in recent if since < motion.t <= hand.seen_at + DEPARTURE_SECONDS], hand, own
        )
        is_draw = taken is not None and taken - (brought or 0.0) >= A_DRAWN_CARD
        if not is_draw and np.mean(backs.nearest(self._back, own) < backs.ALIKE_LEVELS / 2) > MOSTLY_ALIKE:
            taken = None  # the sleeve has the colours of the backs
        if not hand.stops and not is_draw:
            return None
        self.has_given_card |= is_draw and remains is not False and bool(hand.stops) and (brought or 0.0) < A_DRAWN_CARD
        return StockVisit(hand.visit, brought, taken, remains)

    def _most_backs(self, motions: Sequence[Motion], hand: Hand, own: np.ndarray) -> float | None:
        back = backs.main_colours(self._back)
        amounts = [
            backs.backs_among(motion.image, self._near(motion, hand, STOCK_EDGE), back, own, self._card_length)
            for motion in motions[:: len(motions) // MOST_FRAMES + 1]
        ]
        return round(max(amounts), 2) if amounts else None

    def _near(self, motion: Motion, hand: Hand, nearest: float) -> np.ndarray:
        """The points of whatever is on the arm's side of the stock."""
        origin, angle = self.visits.rays.origin, math.degrees(cmath.phase(hand.limb.direction))
        centre, spread = (round(origin.real), round(origin.imag)), math.degrees(CARRY_RADIANS)
        sector, radius = np.zeros_like(motion.solid), round(FOLLOWED_FOR * self._card_length)
        cv2.ellipse(sector, centre, (radius, radius), angle, -spread, spread, 255, cv2.FILLED)
        cv2.circle(sector, centre, round(nearest * self._card_length), 0, cv2.FILLED)
        points = cv2.findNonZero(sector & motion.solid)
        return np.empty((0, 2), np.int32) if points is None else points[:, 0]


class StockWatch:
    """The middle is always watched. So is any face-down card elsewhere, until a card is drawn from one of them."""

    def __init__(self, middle: Point, card_length: float) -> None:
        self._middle, self._card_length = middle, card_length
        self._candidates: list[_Candidate] = []
        self._searched_at, self._table_changed = -math.inf, True

    @property
    def spot(self) -> Point:
        return max(self._candidates, key=lambda one: one.has_outline).spot if self._candidates else self._middle

    @property
    def is_in_view(self) -> bool | None:
        if not self._candidates:
            return None
        return any(one.is_present and (one.has_outline or one.has_given_card) for one in self._candidates)

    @property
    def is_busy(self) -> bool:
        return any(one.is_busy for one in self._candidates)

    def mark(self, mask: np.ndarray) -> np.ndarray:
        """The mask with the stock added, so that an arm which reaches only that far is still an arm."""
        mask = mask.copy()
        for x, y in (one.spot for one in self._candidates):
            cv2.circle(mask, (round(x), round(y)), round(STOCK_EDGE * self._card_length), 255, cv2.FILLED)
        return mask

    def look(self, recent: Sequence[Motion], weights: np.ndarray, piles: np.ndarray) -> list[StockVisit]:
        """`piles` masks the eight piles."""
        motion = recent[-1]
        found = [one for one in self._candidates if one.has_given_card]
        self._candidates = found[:1] or [one for one in self._candidates if one.is_present or self._is_middle(one)]
        if not (found and found[0].is_present):
            self._table_changed |= (
                cv2.countNonZero(motion.settled & ~piles) > backs.CARD_AREA * self._card_length**2 / 3
            )
            is_handled = any(one.is_busy and (one.has_given_card or self._is_middle(one)) for one in self._candidates)
            if self._table_changed and motion.t - self._searched_at >= SEARCH_GAP_SECONDS and not is_handled:
                stirred = reduce(
                    cv2.bitwise_or, (cv2.erode(earlier.moving, SPECK) for earlier in recent[-STILL_FRAMES:])
                )
                self._search(motion, piles | grow(stirred | motion.arms, self._card_length / 3))
        visits = []
        for one in self._candidates:
            is_likely = self._is_middle(one) and (one.has_outline or len(self._candidates) == 1)
            seen = one.look(recent, weights)
            visits += seen if one.has_given_card or is_likely else []
        return visits

    def _is_middle(self, one: _Candidate) -> bool:
        return math.dist(one.spot, self._middle) <= IN_THE_MIDDLE * self._card_length + 1

    def _search(self, motion: Motion, ruled_out: np.ndarray) -> None:
        self._searched_at, self._table_changed = motion.t, False
        rest, length = cv2.copyTo(motion.image, ~motion.arms, motion.rest.copy()), self._card_length
        table = backs.colours_at(rest, np.argwhere(~grow(ruled_out, 1)[::8, ::8])[:, ::-1] * 8)
        strengths = backs.outline_strengths(rest, length)
        middle = np.zeros_like(strengths)
        cv2.circle(middle, (round(self._middle[0]), round(self._middle[1])), round(IN_THE_MIDDLE * length), 255, -1)
        _, in_middle, _, spot = cv2.minMaxLoc(strengths, middle)
        face = backs.colours_at(rest, backs.middle_of_card(spot, length, rest.shape))
        if len(table) and np.linalg.norm(face - np.median(table, axis=0), axis=1).max() < backs.ALIKE_LEVELS:
            in_middle = 0  # bare table, framed by the cards around it
        spots = [(spot if in_middle >= CLEAR_OUTLINE_LEVELS else self._middle, in_middle)]
        strengths[(ruled_out | grow(middle, length / 2)) > 0] = 0
        least = max(CLEAR_OUTLINE_LEVELS, in_middle / MIDDLE_PREFERRED, MIDDLE_PREFERRED * strengths.max())
        while len(spots) <= MOST_CANDIDATES:
            _, strength, _, spot = cv2.minMaxLoc(strengths)
            if strength < least:
                break
            spots.append((spot, strength))
            cv2.circle(strengths, spot, round(ONE_CARD_APART * length), 0, cv2.FILLED)
        drawn_from = next((one for one in self._candidates if one.has_given_card), None)
        fresh = [
            _Candidate(spot, self._middle, length, rest, strength >= CLEAR_OUTLINE_LEVELS) for spot, strength in spots
        ]
        if drawn_from is None:
            kept = [self._kept(one) for one in fresh]
            self._candidates = (
                kept
                + [
                    one
                    for one in self._candidates
                    if one.is_busy and one.has_outline and one not in kept and not self._is_middle(one)
                ][:1]
            )
        elif moved := next((one for one in fresh if one.has_outline and one.looks_like(drawn_from)), None):
            self._candidates = [moved]

    def _kept(self, fresh: _Candidate) -> _Candidate:
        """A stock that is lifted for a moment must not be mistaken for the pot beneath it."""
        for old in self._candidates:
            if math.dist(old.spot, fresh.spot) < IN_THE_MIDDLE * self._card_length and old.has_outline:
                return fresh if fresh.is_brighter_than(old) else old
        return fresh
