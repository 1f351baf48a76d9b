"""The things seen that accounts must explain, each with the time at which it most likely happened."""

import math
from collections import deque
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from engine.cards import Card
from engine.piles import PILES, Pile
from referee.judge.explaining import prices, reaches
from referee.judge.explaining.reaches import ARRIVAL_SECONDS, BRIEF_SECONDS, LOADED, PASS_SECONDS, REACH_SECONDS, Hands
from vision.observations import Observation, PileView, StockVisit, Visit

SURE, UNMISTAKABLE = 0.9, 0.97
BLIND_SECONDS = 3.0  # out of sight for this long, with no hand to show for it, anything may have happened
MISSED_REACH_SECONDS = 0.5
PATCHY_SECONDS = 20.0  # two gaps in this time are no accident
SECOND_LOOK_SECONDS = 1.6
UNDER_AN_ARM_SECONDS = 2.5
MOST_PILES = 6
NO_BACKS_BROUGHT = 0.1  # a stock that is there after such a hand was never away
LASTING_SECONDS = 1.5
CLEAR_AGAIN_SECONDS = 1.0  # for a hand to finish, and for a change that it made to be read
STOCK_GONE_SECONDS = 5.0
ONE_MOMENT_SECONDS = 1.5
ABOUT_AS_LIKELY = 2.0  # of two such hands, the later gives a change its time, and accounts also try the earlier


class DrawPrice(NamedTuple):
    """What an unseen draw costs an account whose last deed came before `until`."""

    until: float = -math.inf
    price: float = prices.UNSEEN_DRAW
    seconds: float | None = REACH_SECONDS  # that it holds up the next player. None where no deed could be timed


class PileSeen(NamedTuple):
    t: float
    view: PileView
    hands: Hands
    before: frozenset[Card]  # the cards in the last clear view
    glimpsed: tuple[Card, ...]  # since then, in order
    unsure: frozenset[Pile]  # other piles that may have changed without being seen yet
    is_blind: bool
    fans: bool  # whether covered cards show their corners at this table
    unseen_draw: DrawPrice
    unchanged_at: float = math.inf  # when it was last in plain view as it had been
    is_patchy: bool = False  # frames keep being lost, so that earlier plays may be missing too
    is_hand_unknown: bool = False  # a whole reach may have gone by unseen

    @property
    def visits(self) -> list[Visit]:
        return [visit for visit, _ in self.hands if visit]

    @property
    def was_touched(self) -> bool:
        return any(
            visit.still_seconds >= BRIEF_SECONDS or reaches.stopped_with_card(visit, LOADED / 2)
            for visit in self.visits
        )

    def changed_under(self, arm: Visit) -> bool:
        """Whether the pile changed while this arm was at it too."""
        top = {seen.card for seen in self.view.cards if seen.whole}
        has_changed = not top <= self.before or (self.view.clear and bool(self.before) and not self.view.cards)
        return has_changed and any(reaches.is_same_reach(visit, arm) for visit in self.visits)

    @property
    def was_witnessed(self) -> bool:
        """Whether the camera missed too little of the change for it to be anything but one reach."""
        has_bringer = any(
            reaches.stopped_with_card(visit) and self.view.t - visit.end < ONE_MOMENT_SECONDS for visit in self.visits
        )
        is_brief = self.view.t - self.unchanged_at < BLIND_SECONDS
        return not self.is_hand_unknown or (not self.is_patchy and (has_bringer or is_brief))

    @property
    def price_of_touching(self) -> float:
        return min([self.hands[-1][1], *map(reaches.price_of_touching, self.visits)])

    @property
    def price_of_doubt(self) -> float:
        """Added where an account has no hand lay the new top card, though one was seen to come with a card."""
        is_brought = any(map(reaches.stopped_with_card, self.visits))
        return prices.HAND_UNEXPLAINED * (is_brought and not self.is_hand_unknown)

    def lay_there_at_once(self, card: Card | None) -> bool:
        """Whether the card has been in its spot since a hand came with it alone, so that none went under it."""
        laying = (one for one in self.visits if reaches.stopped_with_card(one) or not reaches.price_of_touching(one))
        arrival = min((one.start for one in laying), default=-math.inf)
        since = self.lying_since(card)
        return self.came_alone(card) and since < arrival + ARRIVAL_SECONDS and self.view.t - since > ARRIVAL_SECONDS

    def came_alone(self, card: Card | None) -> bool:
        """The top card of a handful shows from the first, whatever is laid from beneath it meanwhile."""
        return all(other == card for other in self.glimpsed)

    def lying_since(self, card: Card | None) -> float:
        """When the card was first seen in the spot where it lies, and infinity if that is not known."""
        times = (seen.since for seen in self.view.cards if seen.card == card and seen.since is not None)
        return min(times, default=math.inf)


class StockReached(NamedTuple):
    t: float
    reach: StockVisit
    was_there: bool
    unseen_draw: DrawPrice
    was_at_a_pile: bool = False  # the same hand, at the same moment, and that pile changed


class StockGone(NamedTuple):
    t: float


class ShownHand(NamedTuple):
    """Cards that show together away from the piles. They are `laid` down, or else still held.

    Of a hand that was put together from several looks, `unproved` is how many more it has than any one look showed.
    """

    bearing: float
    cards: frozenset[Card]
    is_laid: bool = True
    unproved: int = 0


class HandsShown(NamedTuple):
    t: float
    groups: tuple[ShownHand, ...]
    at_piles: frozenset[Card]  # those that lie so near a pile that they may be part of it


Evidence = PileSeen | StockReached | StockGone | HandsShown


class Witness:
    """Turns whole observations into the evidence that is new in them.

    `views` holds each pile's latest clear view, and `latest` the evidence from its latest view of any kind.
    """

    def __init__(self) -> None:
        self.views: dict[Pile, PileView] = {}
        self.covered: frozenset[Pile] = frozenset(PILES)
        self.unsure: frozenset[Pile] = frozenset(PILES)  # covered, or read only this moment
        self.latest: dict[Pile, PileSeen] = {}
        self.last_shown: dict[Pile, dict[Card | None, float]] = {pile: {} for pile in PILES}  # None for a bare place
        self.stock_stop: Visit | None = None  # the latest
        self._repeated: dict[Pile, PileSeen] = {}
        self._confirmed_at: dict[Pile, float] = {}
        self._reaches: list[StockReached] = []  # recent ones, that no pile is known to have had a part in
        self._glimpsed: dict[Pile, dict[Card, float]] = {}  # and when each first showed
        self._read_at: dict[Pile, float] = {}
        self._covered_at: dict[Pile, float] = {}
        self._unchanged_at: dict[Pile, float] = {}  # when each pile was last in plain view, and as it had been read
        self._blind_at = self._long_blind_at = self._unhidden_at = -math.inf
        self._unseen_draw = DrawPrice()
        self._gaps = deque([-math.inf] * 2, maxlen=2)  # when frames were last lost
        self._stock: bool | None = None
        self._stock_seen_at = self._stock_clear_at = self._in_sight_at = math.inf
        self._stock_lifted_at, self._fans = math.inf, False

    @property
    def has_no_stock(self) -> bool:
        """Whether no stock has been in view in this round."""
        return self._stock is False

    def still_showing(self, on_table: Collection[Card | None], t: float) -> list[PileSeen]:
        """The piles whose top card has stayed in plain view and is not among these, once each, to be weighed again."""
        lasting = [
            piece
            for pile, piece in self.latest.items()
            if piece.view.clear and pile not in self.unsure and self._repeated.get(pile) is not piece
            if t - piece.view.t > LASTING_SECONDS
            if any(
                seen.whole and seen.confidence > UNMISTAKABLE and seen.card not in on_table for seen in piece.view.cards
            )
        ]
        self._repeated |= {piece.view.pile: piece for piece in lasting}
        return [piece._replace(t=t) for piece in lasting]

    def left_alone(self, changed_at: Mapping[Pile, float], t: float) -> list[PileSeen]:
        """Of the piles that are said to have changed at these times, those that show again just as they were."""
        pieces = []
        for pile, at in changed_at.items():
            piece = self.latest.get(pile)
            if piece is None or not piece.view.clear or pile in self.unsure:
                continue
            if max(piece.view.t, self._confirmed_at.get(pile, 0)) < at < t - CLEAR_AGAIN_SECONDS:
                self._confirmed_at[pile] = t
                showing = frozenset(seen.card for seen in piece.view.cards)
                hands, unsure = reaches.priced((), False), self.unsure
                pieces.append(
                    piece._replace(
                        t=t, hands=hands, before=showing, unsure=unsure, is_blind=False, is_hand_unknown=False
                    )
                )
        return pieces

    def start_round(self) -> None:
        self._stock, self._stock_lifted_at, self._stock_seen_at = None, math.inf, math.inf

    def note_blind(self, t: float, is_long: bool = False) -> None:
        """A long blindness can hide a whole reach, whatever hands were seen around it."""
        self._blind_at, self._unseen_draw = t, DrawPrice(t + 1, prices.DRAW_WHILE_BLIND, None)
        self._long_blind_at = t if is_long else self._long_blind_at

    def take_in(self, observation: Observation) -> list[tuple[Evidence, Evidence | None]]:
        """Each new piece, with any earlier piece that it replaces because it is a second look at the same thing."""
        t = observation.t
        if self._unseen_draw.until == -math.inf:  # whoever was dealt to before the first look may have drawn already
            self._unseen_draw = DrawPrice(t + 1, prices.DRAW_WHILE_BLIND, None)
        fresh = [view for view in observation.piles if view.t > self._read_at.get(view.pile, -math.inf)]
        if observation.missed_seconds >= MISSED_REACH_SECONDS or sum(map(_was_hidden, fresh)) >= len(PILES) // 2:
            self.note_blind(t, is_long=observation.missed_seconds > BLIND_SECONDS)
        if observation.missed_seconds:
            self._gaps.append(t)
        if len(observation.covered) < MOST_PILES:
            self._in_sight_at = t
        elif t - self._in_sight_at > UNDER_AN_ARM_SECONDS:  # whatever hides so many piles hides the stock among them
            self.note_blind(t, is_long=True)
        self._read_at |= {view.pile: view.t for view in fresh}
        self._covered_at |= dict.fromkeys(observation.covered, t)
        self.covered = frozenset(observation.covered)
        self.unsure = self.covered | {view.pile for view in fresh}
        found = self._reaches_that_lifted(observation)
        found += [(piece, None) for piece in self._stock_news(observation)]
        found += filter(None, map(self._hand_seen_late, fresh))
        found += filter(None, map(self._pile_seen, sorted(fresh, key=lambda view: view.t)))
        self._unchanged_at |= dict.fromkeys(set(PILES) - self.unsure, t)
        self._reaches += [piece for piece, _ in found if isinstance(piece, StockReached)]
        return found + self._reaches_meant_for_a_pile(t)

    def afresh(self, t: float, is_blind: bool, views: Mapping[Pile, PileView]) -> list[Evidence]:
        """These views again, as if they had all come into sight at once."""
        return [
            PileSeen(
                t,
                view,
                reaches.priced(_stays_since(view, t), is_blind),
                frozenset(),
                (),
                frozenset(PILES),
                is_blind,
                self._fans,
                self._draw_price(t),
                is_hand_unknown=is_blind,
            )
            for view in sorted(views.values(), key=lambda view: not view.pile.is_stall)
        ]

    def _reaches_meant_for_a_pile(self, t: float) -> list[tuple[Evidence, Evidence | None]]:
        """A hand at a pile beside the stock may seem to be at both, and a card's face may pass for a back."""
        recent = [piece for piece in self._reaches if t - piece.reach.visit.end < BLIND_SECONDS]
        shared = [one for one in recent if any(seen.changed_under(one.reach.visit) for seen in self.latest.values())]
        self._reaches = [piece for piece in recent if piece not in shared]
        return [(piece._replace(was_at_a_pile=True), piece) for piece in shared]

    def _reaches_that_lifted(self, observation: Observation) -> list[tuple[Evidence, Evidence | None]]:
        """Where the next hand came before the stock could be seen again, and found none, the first had taken it."""
        bare = [reach.visit for reach in observation.stock_visits if reach.remains is False]
        lifted = [
            piece
            for piece in self._reaches
            if piece.reach.remains is None and piece.reach.taken
            if any(0 < visit.start - piece.reach.visit.end < ONE_MOMENT_SECONDS for visit in bare)
        ]
        self._reaches = [piece for piece in self._reaches if piece not in lifted]
        return [(piece._replace(reach=replace(piece.reach, remains=False)), piece) for piece in lifted]

    def _draw_price(self, t: float) -> DrawPrice:
        if self.has_no_stock:
            return DrawPrice(math.inf, prices.DRAW_OUT_OF_VIEW, PASS_SECONDS)
        if self._stock or t <= self._blind_at:
            return self._unseen_draw
        return DrawPrice(math.inf, prices.DRAW_BEFORE_STOCK_IS_FOUND)

    def _stock_news(self, observation: Observation) -> list[Evidence]:
        t, found = observation.t, list[Evidence]()
        self._stock_clear_at = self._stock_clear_at if observation.stock_covered else t
        is_hidden = observation.stock_hidden or t - self._stock_clear_at > UNDER_AN_ARM_SECONDS
        if is_hidden and t > self._unseen_draw.until:
            self._unseen_draw = DrawPrice(t, prices.DRAW_UNDER_AN_ARM)
        for reach in observation.stock_visits:
            self.stock_stop = reach.visit if reach.visit.stops else self.stock_stop
            # Of two hands that come in quick succession, either may have taken the last card.
            was_there = reach.visit.start < self._stock_lifted_at
            was_there |= bool(reach.remains) and reach.brought is not None and reach.brought < NO_BACKS_BROUGHT
            found.append(StockReached(reach.visit.start, reach, was_there, self._draw_price(t)))
            if reach.remains is not None:
                self._stock_lifted_at = math.inf if reach.remains else min(self._stock_lifted_at, t)
        if observation.stock:
            self._stock, self._stock_seen_at = True, t
            self._stock_lifted_at = self._stock_lifted_at if observation.stock_covered else math.inf
        elif observation.stock is False and self._stock is None:
            self._stock = False
        elif observation.stock is False and t - self._stock_seen_at > STOCK_GONE_SECONDS:
            found.append(StockGone(self._stock_seen_at))
            self._stock_seen_at = math.inf
        return found

    def _hand_seen_late(self, view: PileView) -> tuple[PileSeen, PileSeen] | None:
        last = self.latest.get(view.pile)
        if last is None or any(visit.stops for visit in last.visits):
            return None
        if not (stops := last.view.late_stops(view.visits)):
            return None
        self.latest[view.pile] = last._replace(
            hands=reaches.priced([*last.visits, *stops], False), is_hand_unknown=False
        )
        return self.latest[view.pile], last

    def _pile_seen(self, view: PileView) -> tuple[PileSeen, PileSeen | None] | None:
        pile, last, last_clear = view.pile, self.latest.get(view.pile), self.views.get(view.pile)
        since = last_clear.t if last_clear else -math.inf
        before = frozenset(seen.card for seen in last_clear.cards) if last_clear else frozenset()
        glimpsed = self._glimpsed.get(pile, {})
        new = [glimpsed.get(seen.card, math.inf) for seen in view.cards if seen.card not in before]
        visits = _stays_since(view, since)
        sure = [seen for seen in view.cards if seen.confidence > SURE]
        self._fans |= view.clear and len(sure) > (1 if pile.is_stall else 2)
        self.last_shown[pile] |= {seen.card: view.t for seen in sure}
        if view.clear:
            self.views[pile] = view
            self.last_shown[pile] |= {} if view.cards else {None: view.t}
        if last and not visits and _is_second_look(view, last.view):
            if last.was_touched and _only_confirms(view, last):
                return None
            self.latest[pile] = last._replace(view=view)
            return self.latest[pile], last
        known_at = max(since, self._unchanged_at.get(pile, since), view.t - ONE_MOMENT_SECONDS - view.hidden_seconds)
        is_blind = _was_hidden(view) or self._blind_at > known_at
        # A short gap between frames is no reason to doubt a hand that was seen to stop there.
        is_hand_unknown = is_blind and (
            _was_hidden(view) or self._long_blind_at > known_at or not any(visit.stops for visit in visits)
        )
        is_by_anyone = is_hand_unknown and not _was_seen_brought(view, visits, before)
        hands = reaches.priced(visits, is_by_anyone, max(new, default=math.inf))
        t = self._time_of(view, hands, is_blind, before)
        t = max(t, last.t + 0.001) if last else t
        showing = {seen.card: view.t for seen in sure if seen.card not in (*before, *glimpsed)}
        self._glimpsed[pile] = {} if view.clear else glimpsed | showing
        unsure = self.unsure | {
            other for other, at in self._covered_at.items() if at >= min(t, view.t) - ONE_MOMENT_SECONDS
        }
        self.latest[pile] = PileSeen(
            t,
            view,
            hands,
            before,
            tuple(glimpsed),
            frozenset(PILES) if is_blind else unsure,
            is_blind,
            self._fans,
            self._draw_price(view.t),
            min([max(since, self._unchanged_at.get(pile, since)), *(one.start for one in visits if one.stops)]),
            view.t - self._gaps[0] < PATCHY_SECONDS,
            is_hand_unknown,
        )
        return self.latest[pile], None

    def _time_of(self, view: PileView, hands: Hands, is_blind: bool, before: frozenset[Card]) -> float:
        """A pile may be seen long after it changed, when another arm lay over it meanwhile."""
        visits = [(visit, price) for visit, price in hands if visit]
        if visits and not any(seen.held for seen in view.cards):
            least = min(price for _, price in visits)
            if not is_blind or least < prices.BRIEF_STOP:
                return max(visit.start for visit, price in visits if price <= least + ABOUT_AS_LIKELY)
        if not is_blind:
            return view.t
        if view.t - self._unhidden_at > ONE_MOMENT_SECONDS:
            self._unhidden_at = view.t
        # A slot is refilled only after its pile has gone somewhere, so the piles that grew are explained first.
        is_replaced = not view.pile.is_stall and before.isdisjoint(seen.card for seen in view.cards)
        return self._unhidden_at - 0.1 + 0.05 * is_replaced


def _is_second_look(view: PileView, first: PileView) -> bool:
    """A card that was read twice is no misreading, so a view without it is news."""
    proved = {seen.card for seen in first.cards if seen.looks > 1 and seen.confidence > UNMISTAKABLE}
    is_soon = first.clear and view.clear and view.t - first.t < SECOND_LOOK_SECONDS
    return is_soon and proved <= {seen.card for seen in view.cards}


def _only_confirms(view: PileView, first: PileSeen) -> bool:
    """A second look at a plainly read top card changes no price, so the accounts need not be worked out again."""
    is_same = [(seen.card, seen.whole) for seen in view.cards] == [(seen.card, seen.whole) for seen in first.view.cards]
    new = [seen for seen in (*view.cards, *first.view.cards) if seen.card not in first.before]
    return is_same and all(seen.whole and seen.confidence > UNMISTAKABLE for seen in new)


def _stays_since(view: PileView, t: float) -> list[Visit]:
    """Whatever a hand brought before that time has been accounted for."""
    later = (visit for visit in view.visits if visit.end > t)
    return reaches.stays(
        [visit if visit.start > t - ARRIVAL_SECONDS else replace(visit, brought=None) for visit in later]
    )


def _was_seen_brought(view: PileView, visits: Sequence[Visit], before: Collection[Card]) -> bool:
    """Whether the new top card first showed just as a hand stopped there with a card."""
    return any(
        reaches.stopped_with_card(visit) and visit.start - ARRIVAL_SECONDS < seen.since < visit.end + ARRIVAL_SECONDS
        for seen in view.cards
        if seen.whole and seen.card not in before and seen.since is not None
        for visit in visits
    )


def _was_hidden(view: PileView) -> bool:
    since = view.t - view.hidden_seconds - ONE_MOMENT_SECONDS
    handled = sum(visit.end - max(since, visit.start) for visit in view.visits if visit.end > since)
    return view.hidden_seconds - handled > BLIND_SECONDS
