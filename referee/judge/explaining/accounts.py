"""One account of the round: everything that happened, whose hand did it, and what that story costs."""

import math
from collections.abc import Mapping, Sequence
from types import MappingProxyType
from typing import NamedTuple

from engine.actions import Action, Allow, Blocked, Deal, Draw, End, Foul, Move, Play, SetHand, Show, Waive, WentOut
from engine.cards import Card
from engine.errors import Refusal
from engine.events import PenaltyEvent
from engine.log.entries import Basis
from engine.piles import Pile
from engine.rules.game import Game
from engine.rules.round import Cards
from referee.judge.explaining import prices
from referee.judge.explaining.seats import Seats, price_of_arm, price_of_other_player, with_arm
from vision.observations import Visit

Piles = Mapping[Pile, Cards]
Fines = tuple[tuple[str, str], ...]  # player and reason
PLAYING_ON = (Play, Move, Draw, End)
SEVERAL = 3  # cards that went by unseen


class Deed(NamedTuple):
    """An action in an account. `may_accuse` is off where nobody was seen to do it."""

    action: Action
    basis: Basis = Basis.INFERRED
    t: float = -math.inf
    bearing: float | None = None
    may_accuse: bool = False
    player: str | None = None
    is_flagged: bool = False
    other_way: float = prices.FORGOT_DRAW  # for a turn's end: how much dearer it is without its draw, or with one


class Lifted(NamedTuple):
    """The top cards of a pile, in somebody's hand."""

    cards: Cards
    since: float


class Draws(NamedTuple):
    """How many were seen, went by unseen for no known reason, and were forgotten. What has happened happens again."""

    seen: int = 0
    unseen: int = 0
    forgotten: int = 0

    @property
    def price_of_unseen(self) -> float:
        return math.log((self.unseen + 2 * self.seen + 4) / self.unseen) if self.unseen else prices.UNSEEN_DRAW

    @property
    def price_of_forgotten(self) -> float:
        return prices.FORGOT_DRAW_AGAIN if self.forgotten else prices.FORGOT_DRAW


class Account(NamedTuple):
    """`guessed` holds buried cards whose suit nothing has named."""

    game: Game
    deeds: tuple[Deed, ...] = ()
    cost: float = 0.0
    seats: Seats = MappingProxyType({})
    lifted: Mapping[Pile, Lifted] = {}
    guessed: frozenset[Card] = frozenset()
    fines: Fines = ()
    past: tuple[tuple[Game, Fines], ...] = ()  # before each deed, so that only what differs is ever retold
    typed_draw: Deed | None = None  # typed or assumed, and its reach to the stock has not been seen yet
    draws: Draws = Draws()
    last_arm: tuple[str, Visit] | None = None  # and whose it was

    @property
    def piles(self) -> Piles:
        """As the camera should see them: with any flagged cards, and without those in the air."""
        piles = as_they_lie(self.game)
        if not self.lifted:
            return piles
        return {**piles, **{pile: piles[pile][: -len(lifted.cards)] for pile, lifted in self.lifted.items()}}

    @property
    def is_over(self) -> bool:
        return self.game.turn is None

    @property
    def is_stock_unseen(self) -> bool:
        """Whether several draws were only inferred and none was seen, whatever the camera took for the stock."""
        inferred = (deed for deed in self.deeds if isinstance(deed.action, Draw) and deed.basis is Basis.INFERRED)
        return not self.draws.seen and sum(1 for _ in inferred) >= SEVERAL

    @property
    def unseen_cards(self) -> int:
        """How often a card was drawn or laid with no hand seen to do it, and nobody saying whose it was."""
        changes = (deed for deed in self.deeds if isinstance(deed.action, Draw | Play))
        return sum(deed.bearing is None and deed.basis is not Basis.TOLD for deed in changes)

    @property
    def turns_kind(self) -> object:
        """Accounts that are alike in this and in `cards_kind` have the same future, so only the cheapest is kept."""
        game = self.game
        return (
            game.turn,
            game.drawer,
            game.has_played,
            game.has_drawn,
            tuple(game.hands.values()),
            self.fines,
            self.typed_draw is None,
            tuple(round(seat.bearing / 30) for seat in self.seats.values()),
        )

    @property
    def cards_kind(self) -> object:
        alarm = self.game.alarm
        return tuple(self.game.piles.values()), alarm and alarm.action, tuple(self.lifted), self.is_over

    def last_time(self, *kinds: type) -> float:
        """Of the latest deed of these kinds, or else of the deal."""
        return max(deed.t for deed in self.deeds if isinstance(deed.action, (Deal, *kinds)))

    def cost_at(self, t: float) -> float:
        """A card that stays in the air grows less likely to come back. Several piles in the air are being gathered."""
        if len(self.lifted) != 1:
            return self.cost
        seconds = t - next(iter(self.lifted.values())).since
        return self.cost + min(prices.MOST_IN_THE_AIR, prices.IN_THE_AIR_A_SECOND * max(0.0, seconds))

    def plus(self, cost: float) -> "Account":
        return self._replace(cost=self.cost + cost) if cost else self

    def then(self, deed: Deed, cost: float = 0.0) -> "Account | None":
        """None if the deed makes no sense. Playing on lets an open foul stand, and reopens a round that had ended."""
        action = deed.action
        if isinstance(action, PLAYING_ON) and (self.game.alarm or self.is_over):
            ready = self.then(Deed(Allow(), t=deed.t)) if self.game.alarm else self.reopened(deed.t)
            return ready and ready.then(deed, cost)
        try:
            player = self.game.actor(action)
            game, events = self.game.advance(action)
        except Refusal:
            return None
        fines = [(event.player, event.reason) for event in events if isinstance(event, PenaltyEvent)]
        cost += prices.WITHHELD_KING * sum(reason == "withheld_king" for _, reason in fines)
        is_flagged = game.alarm is not None and isinstance(action, Play | Move)
        deed = Deed(action, deed.basis, deed.t, deed.bearing, deed.may_accuse, player, is_flagged, deed.other_way)
        return self._replace(
            game=game,
            deeds=(*self.deeds, deed),
            past=(*self.past, (self.game, self.fines)),
            cost=self.cost + cost,
            fines=_less_waived(self.fines, action) + tuple(fine for fine in fines if fine[1] != "cards_left"),
        )

    def price_of_arm(self, player: str | None, arm: Visit | None) -> float:
        if player is None or arm is None or player not in self.game.players:
            return 0.0
        price = price_of_arm(self.seats, self.game.players, player, arm)
        if self.last_arm and self.last_arm[0] != player:
            price += price_of_other_player(arm, self.last_arm[1])
        return price

    def by_arm(self, player: str | None, arm: Visit | None) -> "Account":
        if player is None or arm is None:
            return self
        cost, seats = self.cost + self.price_of_arm(player, arm), with_arm(self.seats, player, arm)
        return self._replace(cost=cost, seats=seats, last_arm=(player, arm))

    def reopened(self, t: float) -> "Account | None":
        """Only what the camera ended can be reopened by the camera."""
        kept = len(self.deeds)
        while kept and isinstance(self.deeds[kept - 1].action, Blocked | WentOut | Show):
            kept -= 1
        ended_by = max((at for at, (game, _) in enumerate(self.past) if game.turn is not None), default=0)
        if any(deed.basis is Basis.TOLD and _says_it_is_over(deed.action) for deed in self.deeds[ended_by:]):
            return None
        account = self if kept == len(self.deeds) else self.retold(self.deeds[:kept])
        if account is None or not account.is_over:
            return account
        if out := next((name for name in account.game.round_players if not account.game.hands[name]), None):
            return account.then(Deed(SetHand(out, 1), t=t), prices.MISCOUNTED_HAND)
        unblocked = account.retold(account.deeds[:-1]) if isinstance(account.deeds[-1].action, End) else None
        return unblocked and unblocked.plus(prices.NO_PASS_AFTER_ALL)

    def retold(self, deeds: Sequence[Deed]) -> "Account | None":
        """The same account with other deeds. None if one of them makes no sense, or turns a fair play into a foul."""
        same = next(
            (at for at, pair in enumerate(zip(deeds, self.deeds, strict=False)) if pair[0] is not pair[1]),
            min(len(deeds), len(self.deeds)),
        )
        game, fines = self.past[same] if same < len(self.past) else (self.game, self.fines)
        account: Account | None = self._replace(game=game, deeds=self.deeds[:same], fines=fines, past=self.past[:same])
        for deed in deeds[same:]:
            assert account
            if isinstance(deed.action, Allow) and not account.game.alarm:
                continue
            account = account.then(deed)
            if account is None or (account.deeds[-1].is_flagged and not deed.is_flagged):
                return None
        assert account
        piles = as_they_lie(account.game)
        lifted = {pile: up for pile, up in self.lifted.items() if piles[pile][-len(up.cards) :] == up.cards}
        return account._replace(cost=self.cost, lifted=lifted)


def _says_it_is_over(action: Action) -> bool:
    """A last card, a count of some other hand or a word about a fine would be just as true in mid-round."""
    return not (isinstance(action, Allow | Play | Waive | Foul) or (isinstance(action, SetHand) and action.count > 0))


def _less_waived(fines: Fines, action: Action) -> Fines:
    if not isinstance(action, Waive) or (fine := (action.player, action.reason)) not in fines:
        return fines
    at = fines.index(fine)
    return fines[:at] + fines[at + 1 :]


def landing(action: Play | Move) -> Pile:
    return action.pile if isinstance(action, Play) else action.target


def as_they_lie(game: Game) -> Piles:
    """The piles with any flagged cards on them."""
    if game.alarm is None:
        return game.piles
    piles, action = game.piles, game.alarm.action
    if isinstance(action, Play):
        cards = piles[action.pile]
        return {**piles, action.pile: (action.card, *cards) if action.under else (*cards, action.card)}
    source = piles[action.source]
    kept = source.index(action.lowest) if action.lowest else 0
    return {**piles, action.source: source[:kept], action.target: piles[action.target] + source[kept:]}
