"""The things seen that accounts must explain, each with the time at which it most likely happened."""

import math
from collections.abc import Mapping
from typing import NamedTuple

from msgspec.structs import replace

from engine.cards import Card
from engine.piles import PILES, Pile
from referee.judge.explaining import prices
from referee.judge.explaining.seats import SPREAD_DEGREES, degrees_apart
from vision.observations import Observation, PileView, StockVisit, Visit

SURE, UNMISTAKABLE = 0.9, 0.97
LOADED = 0.6  # a hand with this chance of carrying a card is as good as sure to
BLIND_SECONDS = 3.0  # out of sight for this long, with no hand to show for it, anything may have happened
MISSED_REACH_SECONDS = 0.5
SECOND_LOOK_SECONDS = 1.6
BRIEF_SECONDS, RESTING_SECONDS = 0.15, 1.8
ARRIVAL_SECONDS = 0.35
UNDER_AN_ARM_SECONDS = 2.5
STOCK_GONE_SECONDS = 5.0
ONE_MOMENT_SECONDS = 1.5


class DrawPrice(NamedTuple):
    """What an unseen draw costs an account whose last deed came before `until`."""

    until: float = -math.inf
    price: float = prices.UNSEEN_DRAW


class PileSeen(NamedTuple):
    t: float
    view: PileView
    visits: tuple[tuple[Visit | None, float], ...]  # who may have changed the pile, and the price of each
    before: frozenset[Card]  # the cards in the last clear view
    glimpsed: tuple[Card, ...]  # since then, in order
    unsure: frozenset[Pile]  # other piles that may have changed without being seen yet
    is_blind: bool
    fans: bool  # whether covered cards show their corners at this table
    unseen_draw: DrawPrice

    @property
    def stops(self) -> int:
        """How many times a hand came to rest here. Letting go of a card often looks like a second stop."""
        real = [visit for visit, _ in self.visits if visit and visit.still_seconds >= BRIEF_SECONDS]
        return sum(1 + (visit.stops > 1 and visit.end - visit.start > 1.0) * (visit.stops - 1) for visit in real)

    @property
    def price_of_doubt(self) -> float:
        """Added where an account has no hand lay the new top card, though one was seen to come with a card."""
        is_brought = any(visit and visit.stops and (visit.brought or 0) >= LOADED for visit, _ in self.visits)
        return prices.HAND_UNEXPLAINED * (is_brought and not self.is_blind)

    def lay_there_at_once(self, card: Card | None) -> bool:
        """Whether the card has been in its spot since the first hand came to rest, so that none went under it."""
        arrival = min((visit.start for visit, price in self.visits if visit and not price), default=-math.inf)
        since = self.lying_since(card)
        return since < arrival + ARRIVAL_SECONDS and self.view.t - since > ARRIVAL_SECONDS

    def lying_since(self, card: Card | None) -> float:
        """When the card was first seen in the spot where it lies, and infinity if that is not known."""
        times = (seen.since for seen in self.view.cards if seen.card == card and seen.since is not None)
        return min(times, default=math.inf)


class StockReached(NamedTuple):
    t: float
    reach: StockVisit
    was_there: bool
    unseen_draw: DrawPrice


class StockGone(NamedTuple):
    t: float


Evidence = PileSeen | StockReached | StockGone


class Witness:
    """Turns whole observations into the evidence that is new in them. `views` holds each pile's latest clear view."""

    def __init__(self) -> None:
        self.views: dict[Pile, PileView] = {}
        self.covered: frozenset[Pile] = frozenset(PILES)
        self.unsure: frozenset[Pile] = frozenset(PILES)  # covered, or read only this moment
        self._latest: dict[Pile, PileSeen] = {}
        self._glimpsed: dict[Pile, dict[Card, float]] = {}  # and when each first showed
        self._read_at: dict[Pile, float] = {}
        self._covered_at: dict[Pile, float] = {}
        self._unchanged_at: dict[Pile, float] = {}  # when each pile was last in plain view, and as it had been read
        self._blind_at = self._unhidden_at = -math.inf
        self._unseen_draw = DrawPrice()
        self._stock: bool | None = None
        self._stock_seen_at = self._stock_clear_at = math.inf
        self._is_stock_lifted = self._fans = False

    @property
    def has_no_stock(self) -> bool:
        """Whether no stock has been in view in this round."""
        return self._stock is False

    def start_round(self) -> None:
        self._stock, self._is_stock_lifted, self._stock_seen_at = None, False, math.inf

    def note_blind(self, t: float) -> None:
        self._blind_at, self._unseen_draw = t, DrawPrice(t + 0.5, prices.DRAW_WHILE_BLIND)

    def take_in(self, observation: Observation) -> list[tuple[Evidence, Evidence | None]]:
        """Each new piece, with any earlier piece that it replaces because it is a second look at the same thing."""
        t = observation.t
        fresh = [view for view in observation.piles if view.t > self._read_at.get(view.pile, -math.inf)]
        if observation.missed_seconds >= MISSED_REACH_SECONDS or sum(map(_was_hidden, fresh)) >= len(PILES) // 2:
            self.note_blind(t)
        self._read_at |= {view.pile: view.t for view in fresh}
        self._covered_at |= dict.fromkeys(observation.covered, t)
        self.covered = frozenset(observation.covered)
        self.unsure = self.covered | {view.pile for view in fresh}
        found: list[tuple[Evidence, Evidence | None]] = [(piece, None) for piece in self._stock_news(observation)]
        found += filter(None, map(self._pile_seen, sorted(fresh, key=lambda view: view.t)))
        self._unchanged_at |= dict.fromkeys(set(PILES) - self.unsure, t)
        return found

    def afresh(self, t: float, is_blind: bool, views: Mapping[Pile, PileView]) -> list[Evidence]:
        """These views again, as if they had all come into sight at once."""
        price = prices.NO_HAND_WHILE_BLIND if is_blind else prices.NO_HAND
        return [
            PileSeen(
                t,
                view,
                ((None, price), *_priced(view.visits, t)),
                frozenset(),
                (),
                frozenset(PILES),
                is_blind,
                self._fans,
                self._draw_price(),
            )
            for view in sorted(views.values(), key=lambda view: not view.pile.is_stall)
        ]

    def _draw_price(self) -> DrawPrice:
        return DrawPrice(math.inf, prices.DRAW_OUT_OF_VIEW) if self.has_no_stock else self._unseen_draw

    def _stock_news(self, observation: Observation) -> list[Evidence]:
        t, found = observation.t, list[Evidence]()
        if not observation.stock_covered:
            self._stock_clear_at = t
        elif t - self._stock_clear_at > UNDER_AN_ARM_SECONDS and t > self._unseen_draw.until:
            self._unseen_draw = DrawPrice(t, prices.DRAW_UNDER_AN_ARM)
        for reach in observation.stock_visits:
            found.append(StockReached(reach.visit.start, reach, not self._is_stock_lifted, self._draw_price()))
            if reach.remains is not None:
                self._is_stock_lifted = not reach.remains
        if observation.stock:
            self._stock, self._stock_seen_at = True, t
            self._is_stock_lifted &= observation.stock_covered
        elif observation.stock is False and self._stock is None:
            self._stock = False
        elif observation.stock is False and t - self._stock_seen_at > STOCK_GONE_SECONDS:
            found.append(StockGone(self._stock_seen_at))
            self._stock_seen_at = math.inf
        return found

    def _pile_seen(self, view: PileView) -> tuple[PileSeen, PileSeen | None] | None:
        pile, last, last_clear = view.pile, self._latest.get(view.pile), self.views.get(view.pile)
        since = last_clear.t if last_clear else -math.inf
        before = frozenset(seen.card for seen in last_clear.cards) if last_clear else frozenset()
        glimpsed = self._glimpsed.get(pile, {})
        new = [glimpsed.get(seen.card, math.inf) for seen in view.cards if seen.card not in before]
        visits = _priced(view.visits, since, max(new, default=math.inf))
        sure = [seen for seen in view.cards if seen.confidence > SURE]
        self._fans |= view.clear and len(sure) > (1 if pile.is_stall else 2)
        if view.clear:
            self.views[pile] = view
        if last and last.view.clear and view.clear and not visits and view.t - last.view.t < SECOND_LOOK_SECONDS:
            if last.stops and _only_confirms(view, last):
                return None
            self._latest[pile] = last._replace(view=view)
            return self._latest[pile], last
        known_at = max(since, self._unchanged_at.get(pile, since), view.t - ONE_MOMENT_SECONDS - view.hidden_seconds)
        is_blind = _was_hidden(view) or self._blind_at > known_at
        t = self._time_of(view, visits, is_blind, before)
        t = max(t, last.t + 0.001) if last else t
        showing = {seen.card: view.t for seen in sure if seen.card not in (*before, *glimpsed)}
        self._glimpsed[pile] = {} if view.clear else glimpsed | showing
        unsure = self.unsure | {
            other for other, at in self._covered_at.items() if at >= min(t, view.t) - ONE_MOMENT_SECONDS
        }
        # A short gap between frames is no reason to doubt a hand that was seen to stop there.
        is_hand_unknown = is_blind and (_was_hidden(view) or not any(visit.stops for visit, _ in visits))
        unseen = prices.NO_HAND_WHILE_BLIND if is_hand_unknown else _price_of_no_hand(visits)
        self._latest[pile] = PileSeen(
            t,
            view,
            (*visits, (None, unseen)),
            before,
            tuple(glimpsed),
            frozenset(PILES) if is_blind else unsure,
            is_blind,
            self._fans,
            self._draw_price(),
        )
        return self._latest[pile], None

    def _time_of(
        self, view: PileView, visits: tuple[tuple[Visit, float], ...], is_blind: bool, before: frozenset[Card]
    ) -> float:
        """A pile may be seen long after it changed, when another arm lay over it meanwhile."""
        if visits and not any(seen.held for seen in view.cards):
            visit, price = min(reversed(visits), key=lambda pair: pair[1] + price_of_bringing(pair[0]) / 2)
            if not is_blind or price < prices.BRIEF_STOP:
                return visit.start
        if not is_blind:
            return view.t
        if view.t - self._unhidden_at > ONE_MOMENT_SECONDS:
            self._unhidden_at = view.t
        # A slot is refilled only after its pile has gone somewhere, so the piles that grew are explained first.
        is_replaced = not view.pile.is_stall and before.isdisjoint(seen.card for seen in view.cards)
        return self._unhidden_at - 0.1 + 0.05 * is_replaced


def _only_confirms(view: PileView, first: PileSeen) -> bool:
    """A second look at a plainly read top card changes no price, so the accounts need not be worked out again."""
    is_same = [(seen.card, seen.whole) for seen in view.cards] == [(seen.card, seen.whole) for seen in first.view.cards]
    new = [seen for seen in (*view.cards, *first.view.cards) if seen.card not in first.before]
    return is_same and all(seen.whole and seen.confidence > UNMISTAKABLE for seen in new)


def _was_hidden(view: PileView) -> bool:
    handled = sum(visit.end - visit.start for visit in view.visits)
    return view.hidden_seconds - handled > BLIND_SECONDS


def _priced(visits: tuple[Visit, ...], since: float, shown_at: float = math.inf) -> tuple[tuple[Visit, float], ...]:
    """`shown_at` is when all the new cards had been glimpsed. A hand that came after that did not bring them."""
    priced = [
        (visit, price_of_visit(visit) + prices.CAME_AFTER_THE_CARD * (visit.start > shown_at + ARRIVAL_SECONDS))
        for visit in _as_one_stay(visits)
        if visit.end > since
    ]
    has_likely = any(not price for _, price in priced)
    return tuple(
        (visit, price + prices.LIKELIER_HAND_WAS_THERE * (has_likely and price > 0)) for visit, price in priced
    )


def _price_of_no_hand(visits: tuple[tuple[Visit, float], ...]) -> float:
    """The hand that did it is easily missed under another that rests or points there."""
    likeliest = min((price + price_of_bringing(visit) for visit, price in visits), default=math.inf)
    return prices.NO_HAND + max(0.0, prices.ONLY_LIKELY_HAND - 3 * likeliest)


def _as_one_stay(visits: tuple[Visit, ...]) -> list[Visit]:
    """A hand that was lost for a moment and found again has brought nothing new."""
    joined: list[Visit] = []
    for visit in visits:
        earlier = next((one for one in reversed(joined) if _goes_on_as(one, visit)), None)
        joined.append(replace(visit, brought=earlier.brought) if earlier else visit)
    return joined


def _goes_on_as(one: Visit, later: Visit) -> bool:
    if not one.stops or one.bearing is None or later.bearing is None:
        return False
    return later.start - one.end < ARRIVAL_SECONDS and degrees_apart(one.bearing, later.bearing) < SPREAD_DEGREES


def price_of_visit(visit: Visit) -> float:
    """How unlike the laying of a card it is."""
    if not visit.stops:
        return prices.PASSING_HAND
    if visit.still_seconds < BRIEF_SECONDS:
        return prices.BRIEF_STOP
    return prices.RESTING_HAND if visit.still_seconds / visit.stops > RESTING_SECONDS else 0.0


def price_of_bringing(visit: Visit | None) -> float:
    """That it brought cards, where it may only have pointed or tidied."""
    return prices.EMPTY_HAND * max(0.0, 1 - visit.brought / LOADED) if visit and visit.brought is not None else 0.0
