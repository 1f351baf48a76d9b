"""Finds the stock wherever it lies, and reports each hand that visits it and what that hand carried."""

import cmath
import math
from collections.abc import Sequence
from functools import reduce

import cv2
import numpy as np

from engine.piles import PILES
from referee.perception.stock_search import IN_THE_MIDDLE, likely_spots
from referee.perception.tracks import (
    AROUND_A_STOP_SECONDS,
    LOST_SECONDS,
    SAME_ARM_RADIANS,
    Track,
    chance_of_card,
    takes_a_back_home,
)
from referee.perception.visits import Hand, Place, VisitWatch
from vision.lying import Point
from vision.motion import backs
from vision.motion.background import SPECK, Motion
from vision.motion.thumbnail import grow
from vision.observations import StockVisit

# In card lengths.
STOCK_EDGE, CLEAR_OF_FINGERS, FOLLOWED_FOR = 0.6, 0.9, 2.4
CARRY_DEGREES = 50  # to either side of the arm
LONGEST_WAIT_SECONDS = 0.7  # for the stock to come clear, before a visit is reported
SEARCH_GAP_SECONDS = 2.0
STILL_FRAMES = 10  # a stock keeps still for this long, and a hand of cards does not
A_DRAWN_CARD = 0.25  # of a back
SURE_OF_CARD = 0.75
PROVING_DRAWS = 3  # away from the middle, where somebody's own cards may seem to give one
MOST_LOST_KEPT = 3  # spots that are still watched though a search no longer finds them
MOST_FRAMES = 8
DEPARTURE_SECONDS = 0.3
LYING_ARM_SECONDS = 1.6
MOSTLY_ALIKE = 0.7
OTHER_THING_LEVELS = 14.0


def _are_alike(colours: np.ndarray, others: np.ndarray) -> bool:
    return bool(np.linalg.norm(colours.mean(axis=0) - others.mean(axis=0)) < OTHER_THING_LEVELS)


def _is_lost_among(colours: np.ndarray, palette: np.ndarray) -> bool:
    return bool(np.mean(backs.nearest(colours, palette) < backs.ALIKE_LEVELS / 2) > MOSTLY_ALIKE)


class _Candidate:
    """One spot where the stock may lie. Points are in thumbnail pixels."""

    def __init__(self, spot: Point, card_length: float, rest: np.ndarray, has_outline: bool) -> None:
        self.spot, self.has_outline, self.is_present, self.cards_given = spot, has_outline, True, 0
        self.visits = VisitWatch(Place(complex(*spot), complex(*spot), card_length))
        self._face = backs.middle_of_card(spot, card_length, rest.shape)
        self._around = backs.around_card(spot, card_length, rest.shape)
        self._seen_in = rest  # the latest picture that shows its back
        self._leaving: list[Hand] = []
        self._is_touched, self.is_hidden, self._uncovered_at = False, False, math.inf

    @property
    def is_busy(self) -> bool:
        return bool(self._leaving or self.visits.hands)

    @property
    def _back(self) -> np.ndarray:
        return backs.colours_at(self._seen_in, self._face)

    def _back_in(self, image: np.ndarray) -> np.ndarray:
        """As it would look in this picture's light. A shadow that falls on the stock falls on what is around it too."""
        return self._back * np.median(backs.light_at(image, self._around) / backs.light_at(self._seen_in, self._around))

    def looks_like(self, other: "_Candidate") -> bool:
        return _are_alike(self._back, other._back)

    def is_brighter_than(self, other: "_Candidate") -> bool:
        return not self.looks_like(other) and bool(self._back[:, 2].mean() > other._back[:, 2].mean())

    def look(self, recent: Sequence[Motion], tracks: Sequence[Track], places: Sequence[Place]) -> list[StockVisit]:
        motion = recent[-1]
        self._leaving += self.visits.follow(tracks, motion.t, places)
        self._hold_lost_hands(motion)
        self._is_touched |= any(hand.stops for hand in self.visits.hands)
        is_covered = self._is_under(motion.people)
        self._uncovered_at = min(self._uncovered_at, motion.t) if is_covered else motion.t
        self.is_hidden = motion.t - self._uncovered_at >= LYING_ARM_SECONDS
        is_clear = not (self.visits.hands or is_covered or self._is_under(motion.moving))
        if is_clear and self.is_present and not self._is_touched:
            self._seen_in = motion.image  # only a hand takes the stock away, so any other change is the light's
        elif is_clear:
            colours, back = backs.colours_at(motion.image, self._face), self._back_in(motion.image)
            # A card of a large pattern that lies a little aside has other shares of the same colours.
            self.is_present = _are_alike(colours, back) or _is_lost_among(backs.main_colours(back), colours)
            self._is_touched = False
        patience = DEPARTURE_SECONDS if not self._is_touched else LONGEST_WAIT_SECONDS
        done = [hand for hand in self._leaving if motion.t - hand.seen_at >= patience - 0.01]
        self._leaving = [hand for hand in self._leaving if all(hand is not other for other in done)]
        remains = None if self._is_touched and self.is_present else self.is_present
        return [report for hand in done if (report := self._report(hand, remains, recent))]

    def _hold_lost_hands(self, motion: Motion) -> None:
        """Fingers are hard to make out against a card's back. Their visit lasts for as long as the arm stays."""
        for hand in self._leaving:
            if hand.stopped_at is None or motion.t - hand.seen_at > LOST_SECONDS:
                continue
            for found in self.visits.hands:
                if (
                    found.seen_at == motion.t
                    and abs(cmath.phase(found.shoulder / hand.shoulder)) < SAME_ARM_RADIANS / 2
                ):
                    self.visits.hands = [hand if one is found else one for one in self.visits.hands]
                    hand.track, hand.seen_at = found.track, motion.t
            is_lost = hand.track.last.t <= hand.seen_at and motion.t - hand.track.last.t <= LOST_SECONDS
            if is_lost and self._is_under(motion.people):
                hand.seen_at = motion.t
        self._leaving = [hand for hand in self._leaving if all(hand is not one for one in self.visits.hands)]

    def _is_under(self, mask: np.ndarray) -> bool:
        return bool(np.count_nonzero(mask[self._face[:, 1], self._face[:, 0]]) > len(self._face) / 10)

    def _report(self, hand: Hand, remains: bool | None, recent: Sequence[Motion]) -> StockVisit | None:
        arrived, left = hand.start, hand.stopped_at or hand.start
        stopped = min(recent, key=lambda motion: abs(motion.t - arrived))
        own = backs.colours_at(stopped.image, self._near(stopped, hand, CLEAR_OF_FINGERS, stopped.people))
        coming = [motion for motion in recent if arrived - AROUND_A_STOP_SECONDS <= motion.t < arrived]
        going = [motion for motion in recent if left < motion.t <= hand.seen_at + DEPARTURE_SECONDS]
        came_empty = hand.stops and hand.brought is not None and hand.brought < 1 - SURE_OF_CARD
        chance = chance_of_card(hand.track.going(left)) if came_empty else None
        taken = self._load(hand, own, going[-MOST_FRAMES:], chance)
        if not hand.stops and (taken or 0.0) < A_DRAWN_CARD:
            return None
        brought = self._load(hand, own, coming, None)
        is_draw = (taken or 0.0) - (brought or 0.0) >= A_DRAWN_CARD
        if not hand.stops and not is_draw:
            return None
        is_plain_draw = is_draw and remains is not False and bool(hand.stops) and (brought or 0.0) < A_DRAWN_CARD
        self.cards_given += is_plain_draw and takes_a_back_home(hand.track.going(left))
        return StockVisit(hand.visit, brought, taken, remains)

    def _load(self, hand: Hand, own: np.ndarray, motions: Sequence[Motion], chance: float | None) -> float | None:
        """How much of a card the hand had meanwhile. A back is known best by its colours, unless they are its `own`."""
        back = backs.main_colours(self._back_in(motions[0].image) if motions else self._back)
        length = self.visits.place.card_length
        amounts = [
            backs.backs_among(motion.image, self._near(motion, hand, STOCK_EDGE, motion.solid), back, own, length)
            for motion in motions
        ]
        if chance is not None and chance >= SURE_OF_CARD:
            amounts.append(chance / 2)
        if (max(amounts, default=0) < A_DRAWN_CARD or not self.has_outline) and motions:
            first = motions[0]
            table = backs.colours_at(first.rest, self._near(first, hand, CLEAR_OF_FINGERS, ~first.people))
            if _is_lost_among(back, own) or _is_lost_among(back, backs.main_colours(table)):
                return None
        return round(max(amounts), 2) if amounts else None

    def _near(self, motion: Motion, hand: Hand, nearest: float, mask: np.ndarray) -> np.ndarray:
        """The points of the mask that are on the arm's side of the stock."""
        (origin, _, length), angle = self.visits.place, math.degrees(cmath.phase(hand.towards_shoulder))
        centre, radius = (round(origin.real), round(origin.imag)), round(FOLLOWED_FOR * length)
        sector = np.zeros_like(motion.solid)
        cv2.ellipse(sector, centre, (radius, radius), angle, -CARRY_DEGREES, CARRY_DEGREES, 255, cv2.FILLED)
        cv2.circle(sector, centre, round(nearest * length), 0, cv2.FILLED)
        points = cv2.findNonZero(sector & mask)
        return np.empty((0, 2), np.int32) if points is None else points[:, 0]


class StockWatch:
    """The middle is always watched. So is any face-down card elsewhere, until cards keep coming from one of them."""

    def __init__(self, middle: Point, card_length: float) -> None:
        self._middle, self._card_length = middle, card_length
        self._candidates: list[_Candidate] = []
        self._searched_at, self._table_changed = -math.inf, True

    @property
    def spot(self) -> Point:
        likeliest = max(self._candidates, key=lambda one: (one.cards_given, one.has_outline), default=None)
        return likeliest.spot if likeliest else self._middle

    @property
    def is_in_view(self) -> bool | None:
        """None while it is not known. Away from the middle, an outline may as well be a heap of chips or a hand."""
        present = [one for one in self._candidates if one.is_present and (one.has_outline or one.cards_given)]
        if any(map(self._is_favoured, present)):
            return True
        return None if present or not self._candidates else False

    @property
    def is_busy(self) -> bool:
        return any(one.is_busy for one in self._candidates)

    @property
    def is_hidden(self) -> bool:
        return any(one.is_hidden and self._is_favoured(one) for one in self._candidates)

    @property
    def places(self) -> list[Place]:
        return [one.visits.place for one in self._candidates]

    def mark(self, mask: np.ndarray) -> np.ndarray:
        """The mask with the stock added."""
        mask = mask.copy()
        for x, y in (one.spot for one in self._candidates):
            cv2.circle(mask, (round(x), round(y)), round(STOCK_EDGE * self._card_length), 255, cv2.FILLED)
        return mask

    def look(
        self, recent: Sequence[Motion], tracks: Sequence[Track], places: Sequence[Place], piles: np.ndarray
    ) -> list[StockVisit]:
        """`places` begins with those of the eight piles, which `piles` masks."""
        motion = recent[-1]
        found = list(filter(self._is_proved, self._candidates))
        self._candidates = found[:1] or [one for one in self._candidates if one.is_present or self._is_favoured(one)]
        if not (found and found[0].is_present):
            self._table_changed |= (
                cv2.countNonZero(motion.settled & ~piles) > backs.CARD_AREA * self._card_length**2 / 3
            )
            is_handled = any(one.is_busy and self._is_favoured(one) for one in self._candidates)
            if self._table_changed and motion.t - self._searched_at >= SEARCH_GAP_SECONDS and not is_handled:
                stirred = reduce(
                    cv2.bitwise_or, (cv2.erode(earlier.moving, SPECK) for earlier in recent[-STILL_FRAMES:])
                )
                self._search(motion, piles | grow(stirred | motion.people, self._card_length / 3), places)
        visits = []
        for one in self._candidates:
            is_likely = self._is_middle(one) and (one.has_outline or len(self._candidates) == 1)
            seen = one.look(recent, tracks, places)
            visits += seen if one.cards_given or is_likely else []
        return visits

    def _is_middle(self, one: _Candidate) -> bool:
        return math.dist(one.spot, self._middle) <= IN_THE_MIDDLE * self._card_length + 1

    def _is_favoured(self, one: _Candidate) -> bool:
        return bool(one.cards_given) or self._is_middle(one)

    def _is_proved(self, one: _Candidate) -> bool:
        return one.cards_given >= (1 if self._is_middle(one) else PROVING_DRAWS)

    def _search(self, motion: Motion, ruled_out: np.ndarray, places: Sequence[Place]) -> None:
        self._searched_at, self._table_changed = motion.t, False
        rest, length = cv2.copyTo(motion.image, ~motion.people, motion.rest.copy()), self._card_length
        stalls = [place.first for pile, place in zip(PILES, places, strict=False) if pile.is_stall]
        spots = likely_spots(rest, self._middle, length, ruled_out, [(at.real, at.imag) for at in stalls])
        drawn_from = next(filter(self._is_proved, self._candidates), None)
        fresh = [_Candidate(spot, length, rest, has_outline) for spot, has_outline in spots]
        if drawn_from is None:
            kept = [self._kept(one) for one in fresh]
            lost = [one for one in self._candidates if one.has_outline and one not in kept and not self._is_middle(one)]
            lost.sort(key=lambda one: -one.cards_given)
            self._table_changed = bool(lost)  # an arm may only have hidden it
            middle = next(filter(self._is_middle, self._candidates), None)
            if middle and not middle.has_outline and ruled_out[round(middle.spot[1]), round(middle.spot[0])]:
                kept[0], self._table_changed = middle, True  # the edge of an arm's shadow can pass for an outline
            self._candidates = kept + [one for one in lost if one.is_busy or one.cards_given][:MOST_LOST_KEPT]
        elif moved := next((one for one in fresh if one.has_outline and one.looks_like(drawn_from)), None):
            self._candidates = [moved]

    def _kept(self, fresh: _Candidate) -> _Candidate:
        """A stock that is lifted for a moment must not be mistaken for the pot beneath it."""
        for old in self._candidates:
            if math.dist(old.spot, fresh.spot) < IN_THE_MIDDLE * self._card_length and old.has_outline:
                return fresh if fresh.is_brighter_than(old) and not old.cards_given else old
        return fresh
