"""Reads observations of version 1, which listed only the piles in clear view and the last hand at each."""

import math

import msgspec

from engine.cards import parse_card
from engine.piles import PILES, Pile
from vision import observations as now

BACK_TAKEN_SHARE = 0.15  # in version 1, this much of a card's back counted as a whole card


class SeenCardV1(msgspec.Struct, array_like=True):
    card: str
    confidence: float
    looks: int
    reach: float = 0.0
    whole: bool = True


class TouchV1(msgspec.Struct, array_like=True):
    t: float
    bearing: float | None
    seconds: float = 0.0
    glimpsed: tuple[str, ...] = ()
    first: float | None = None


class PileV1(msgspec.Struct):
    pile: Pile
    cards: tuple[SeenCardV1, ...]
    touch: TouchV1 | None = None


class ReachV1(msgspec.Struct):
    t: float
    bearing: float | None
    back: float | None


class SpreadV1(msgspec.Struct):
    bearing: float
    cards: tuple[SeenCardV1, ...]


class ObservationV1(msgspec.Struct):
    t: float
    sightings: tuple[PileV1, ...] = ()
    reaches: tuple[ReachV1, ...] = ()
    spreads: tuple[SpreadV1, ...] = ()
    faults: tuple[now.Fault, ...] = ()
    stock: bool | None = None


class Upgrader:
    """Turns one file's observations, in order, into those of the current version."""

    def __init__(self) -> None:
        self._views: dict[Pile, now.PileView] = {}
        self._shown_at: dict[Pile, float] = {}
        self._spread_since: dict[frozenset[str], float] = {}

    def upgraded(self, old: ObservationV1) -> now.Observation:
        glimpses = [view for pile in old.sightings for view in self._take_in(pile, old.t)]
        showing = {pile.pile for pile in old.sightings}
        return now.Observation(
            old.t,
            (*glimpses, *self._views.values()),
            tuple(pile for pile in PILES if pile not in showing),
            tuple(map(_stock_visit, old.reaches)),
            old.stock,
            spreads=tuple(self._spread(spread, old.t) for spread in old.spreads),
            faults=old.faults,
        )

    def _take_in(self, old: PileV1, t: float) -> list[now.PileView]:
        """Returns the cards that were glimpsed under the hand, each as a view of its own."""
        pile, cards, last, touch = old.pile, _cards(old.cards), self._views.get(old.pile), old.touch
        hidden, self._shown_at[pile] = t - self._shown_at.get(pile, t), t
        if last and _gist(last.cards) == _gist(cards):
            return []
        visits, glimpsed = tuple[now.Visit, ...](), tuple[str, ...]()
        if touch and touch.t > (last.t if last else -math.inf):
            stops = bool(touch.seconds) * max(1, len(touch.glimpsed))
            visits = (now.Visit(touch.t - touch.seconds, touch.t, touch.bearing, stops, touch.seconds),)
            glimpsed = touch.glimpsed
        self._views[pile] = now.PileView(pile, t, cards, True, visits, hidden)
        held = tuple(now.SeenCard(parse_card(card), 1.0, 1, held=True) for card in glimpsed)
        return [now.PileView(pile, visits[0].end, held, False, visits)] if held and visits[0].end < t else []

    def _spread(self, old: SpreadV1, t: float) -> now.Spread:
        since = self._spread_since.setdefault(frozenset(seen.card for seen in old.cards), t)
        return now.Spread(old.bearing, _cards(old.cards), since)


def _cards(old: tuple[SeenCardV1, ...]) -> tuple[now.SeenCard, ...]:
    return tuple(now.SeenCard(parse_card(c.card), c.confidence, min(c.looks, 2), c.reach, c.whole) for c in old)


def _gist(cards: tuple[now.SeenCard, ...]) -> list[tuple[object, ...]]:
    return [(seen.card, round(seen.confidence, 1), seen.looks, seen.whole) for seen in cards]


def _stock_visit(old: ReachV1) -> now.StockVisit:
    taken = 1.0 if (old.back or 0.0) >= BACK_TAKEN_SHARE else old.back
    return now.StockVisit(now.Visit(old.t, old.t + 0.3, old.bearing), 0.0, taken)
