"""The things that hands do to cards, each as a step that turns one account into others at a price.

To teach the judge a new habit, add a step here, offer it in `card_search.py`, and put its price in `prices.py`.
"""

import math
from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

from engine.actions import Action, Allow, Deal, Draw, End, Move, Play, SetPile, TakeBack
from engine.cards import DECK, KING, Card
from engine.log.entries import Basis
from engine.piles import Pile
from engine.rules.round import Cards, Verdict
from engine.rules.verdicts import judge_landing
from referee.judge.explaining import prices
from referee.judge.explaining.accounts import Account, Deed, Lifted, as_they_lie, landing
from referee.judge.explaining.evidence import PileSeen
from referee.judge.explaining.reaches import ARRIVAL_SECONDS
from referee.judge.explaining.turns import price_of_stopping, with_turns_missed
from vision.observations import Visit

MOST_TURNS_BACK = 3


class Lay(NamedTuple):
    """A card from a hand. `price` is for how it was seen; the price of the play itself is added."""

    card: Card | None
    pile: Pile
    price: float = 0.0
    under: bool = False
    is_hidden: bool = False
    is_guess: bool = False


class Carry(NamedTuple):
    """The top `size` cards of one pile go onto another, or `under` it."""

    source: Pile
    target: Pile
    size: int
    price: float = 0.0
    under: bool = False


class Lift(NamedTuple):
    pile: Pile
    size: int


class PutBack(NamedTuple):
    pile: Pile
    price: float = 0.0


class Retract(NamedTuple):
    """Whatever was last put on the pile goes back where it came from."""

    pile: Pile
    price: float = 0.0


class Rename(NamedTuple):
    """A card that was misread, guessed or never seen turns out to be another."""

    old: Card | None
    new: Card
    pile: Pile
    price: float


class TakeAsItLies(NamedTuple):
    """Nothing that hands do explains the pile."""

    pile: Pile
    cards: Cards


Step = Lay | Carry | Lift | PutBack | Retract | Rename | TakeAsItLies


def take(account: Account, step: Step, seen: PileSeen, limit: float | None = None) -> Iterator[Account]:
    """With a `limit` on the cost, each player who might have done it is tried. Without, turns and arms are ignored."""
    if isinstance(step, Lay | Carry):
        starts = (
            [account] if limit is None else with_turns_missed(account, seen.t, seen.unseen_draw, limit - step.price - 1)
        )
        for start in starts:
            if limit is None or start is account or start.cost + _least_price(start, step, seen) < limit:
                for done, at in _placed(start, step, seen):
                    yield done if limit is None else _by_likeliest_hand(done, at, seen)
        if limit is not None:
            yield from (_by_likeliest_hand(done, at, seen) for done, at in _in_earlier_turns(account, step, seen))
    elif done_or_not := _without_a_turn(account, step, seen):
        yield done_or_not


def _least_price(account: Account, step: Lay | Carry, seen: PileSeen) -> float:
    """Of the step as the next deed. Most players' arms rule them out before the rules need be asked."""
    is_king = isinstance(step, Lay) and step.card is not None and step.card.rank == KING
    players = (account.game.turn, account.game.drawer) if is_king else (account.game.turn,)
    hand = min(price + account.price_of_arm(player, visit) for visit, price in seen.hands for player in players)
    return step.price + prices.FITTING_PLAY + hand


def _without_a_turn(account: Account, step: Step, seen: PileSeen) -> Account | None:
    hand = seen.price_of_touching
    match step:
        case Lift(pile, size):
            cards = account.piles[pile][-size:] + (account.lifted[pile].cards if pile in account.lifted else ())
            return account._replace(lifted={**account.lifted, pile: Lifted(cards, seen.t)}).plus(prices.LIFT + hand)
        case PutBack(pile, price):
            return _landed(account, pile).plus(price)
        case Retract(pile, price):
            withdrawn = _withdrawn(account, pile)
            return withdrawn and withdrawn.plus(price + hand * (pile not in account.lifted))
        case Rename():
            return _renamed(account, step)
        case TakeAsItLies(pile, cards):
            ready = account.then(Deed(Allow(), t=seen.t)) if account.game.alarm else account
            price = prices.TAKEN_AS_IT_LIES + seen.price_of_doubt
            done = ready and ready.then(Deed(SetPile(pile, cards), t=seen.t), price)
            return done and _landed(done, *done.lifted)
    return None


def _landed(account: Account, *piles: Pile) -> Account:
    return account._replace(lifted={pile: up for pile, up in account.lifted.items() if pile not in piles})


def _by_likeliest_hand(account: Account, at: int, seen: PileSeen) -> Account:
    """Of the hands that came to the pile, the one that best fits the player of the deed at this index."""
    deed = account.deeds[at]
    since = seen.lying_since(deed.action.card) if isinstance(deed.action, Play) else math.inf
    after, before = _other_turns_around(account, at)
    after += ARRIVAL_SECONDS * (isinstance(deed.action, Play) and deed.action.drawn)  # its way from the stock

    def price_of_timing(visit: Visit) -> float:
        seconds = max(after - visit.start, visit.start - before)
        price = prices.OUT_OF_ITS_TURN + prices.OUT_OF_ITS_TURN_A_SECOND * seconds if seconds > 0 else 0.0
        return price + prices.LAY_THERE_ALREADY * (since + ARRIVAL_SECONDS < visit.start)

    hands = [(visit, price + price_of_timing(visit) if visit else price) for visit, price in seen.hands]
    arm, price = min(hands, key=lambda hand: hand[1] + account.price_of_arm(deed.player, hand[0]))
    price += prices.LAY_THERE_ALREADY * (since + ARRIVAL_SECONDS < after)
    deed = deed._replace(bearing=arm.bearing, t=min(deed.t, arm.start)) if arm else deed
    deeds = (*account.deeds[:at], deed, *account.deeds[at + 1 :])
    return account._replace(deeds=deeds, cost=account.cost + price).by_arm(deed.player, arm)


def _other_turns_around(account: Account, at: int) -> tuple[float, float]:
    """When a hand was last seen to draw, or to act for another player, before the deed at this index. And when next."""
    own = account.deeds[at]
    is_drawn_king = isinstance(own.action, Play) and own.action.drawn  # which the next player need not wait for

    def times(deeds: Iterable[Deed]) -> Iterator[float]:
        seen = (deed for deed in deeds if deed.bearing is not None)
        return (
            one.t for one in seen if isinstance(one.action, Draw) or (one.player != own.player and not is_drawn_king)
        )

    return next(times(reversed(account.deeds[:at])), -math.inf), next(times(account.deeds[at:]), math.inf)


def _in_earlier_turns(account: Account, step: Lay | Carry, seen: PileSeen) -> Iterator[tuple[Account, int]]:
    """The pile may have changed before the latest turns ended, if it was out of sight by then."""
    piles = {step.pile} if isinstance(step, Lay) else {step.source, step.target}
    deeds, turns = account.deeds, 0
    for at in reversed(range(1, len(deeds))):
        deed = deeds[at]
        # A turn's end that nobody saw has no time of its own.
        latest = deed.t if deed.bearing is not None or at + 1 == len(deeds) else deeds[at + 1].t
        if latest < seen.unchanged_at or deed.basis is Basis.TOLD or not piles.isdisjoint(_piles_of(deed.action)):
            return
        if isinstance(deed.action, Draw | End) and (head := account.retold(deeds[:at])):
            ends_turn = head.game.rules.draw == "end" or head.game.has_drawn
            for done, index in _placed(head, step, seen._replace(t=deed.t)):
                if not done.is_over and (whole := done.retold((*done.deeds, *deeds[at:]))):
                    lifted = {pile: up for pile, up in account.lifted.items() if pile not in piles}
                    dearer = price_of_stopping(done.game) - price_of_stopping(head.game)
                    yield whole._replace(lifted=lifted).plus(dearer * ends_turn), index
            if (turns := turns + 1) == MOST_TURNS_BACK:
                return


def _piles_of(action: Action) -> tuple[Pile, ...]:
    if isinstance(action, Move):
        return action.source, action.target
    return (action.pile,) if isinstance(action, Play | SetPile) else ()


def _placed(account: Account, step: Lay | Carry, seen: PileSeen) -> Iterator[tuple[Account, int]]:
    """Each way of counting the step as the account's next deed, with the index of that deed."""
    return _lay(account, step, seen) if isinstance(step, Lay) else _carry(account, step, seen)


def _lay(account: Account, step: Lay, seen: PileSeen) -> Iterator[tuple[Account, int]]:
    game, card, last = account.game, step.card, account.deeds[-1]
    if step.pile in account.lifted or (card and any(card in cards for cards in as_they_lie(game).values())):
        return
    if step.is_guess and card:
        account = account._replace(guessed=account.guessed | {card})
    account = account.plus(step.price + prices.PLAY_WHILE_IN_THE_AIR * bool(account.lifted and not seen.is_blind))
    play = Play(card, step.pile, under=step.under)
    deed = Deed(play, Basis.INFERRED if step.is_hidden else Basis.SEEN, seen.t, None, seen.was_witnessed)
    if done := _judged(account, deed, seen):
        yield done, len(done.deeds) - 1
    is_king = card is not None and card.rank == KING
    if is_king and game.rules.draw == "end" and game.drawer:
        drawn = deed._replace(action=replace(play, drawn=True))
        if done := _judged(account.plus(prices.DRAWN_KING + prices.LATE_KING * game.has_played), drawn, seen):
            yield done, len(done.deeds) - 1
    if is_king and isinstance(last.action, Deal) and last.basis is not Basis.TOLD and game.rules.dealt_king == "stall":
        deal = replace(last.action, piles={**last.action.piles, step.pile: card})
        if not game.piles[step.pile] and (done := account.retold([last._replace(action=deal)])):
            yield done.plus(prices.LATE_DEALT_KING), 0


def _carry(account: Account, step: Carry, seen: PileSeen) -> Iterator[tuple[Account, int]]:
    source, target = step.source, step.target
    cards = as_they_lie(account.game)[source]
    if target in account.lifted or not 0 < step.size <= len(cards):
        return
    account = _landed(account, source).plus(step.price)
    deed = Deed(
        Move(source, target, cards[-step.size] if step.size < len(cards) else None),
        Basis.SEEN,
        seen.t,
        None,
        seen.was_witnessed,
    )
    if not step.under:
        if done := _judged(account, deed, seen):
            yield done, len(done.deeds) - 1
        return
    # The rules know this as a move the other way, and then a slide to the slot where the cards now lie.
    joined = _judged(account, deed._replace(action=Move(target, source), may_accuse=False), seen)
    if joined and (done := joined.then(deed, prices.SLID_UNDER)):
        yield done, len(joined.deeds) - 1


def _judged(account: Account, deed: Deed, seen: PileSeen) -> Account | None:
    """The account with a play or a move, at the price of its kind."""
    action = deed.action
    assert isinstance(action, Play | Move)
    beneath = as_they_lie(account.game)[landing(action)]
    if (done := account.then(deed)) is None:
        return None
    alarm = done.game.alarm
    if alarm and alarm.reason is Verdict.DRAW_FIRST:
        return _before_the_draw(account, done, deed, beneath)
    if alarm and isinstance(action, Play) and beneath and beneath[-1] is not None and _is_foul(account, beneath[-1]):
        done = _if_foul_beneath_was_misread(done, action, beneath)
    return done.plus(_price_of(action, alarm is not None, beneath))


def _before_the_draw(account: Account, flagged: Account, deed: Deed, beneath: Cards) -> Account | None:
    """It is provable only where a turn is known to have just begun. Otherwise the draw may have gone by unseen."""
    action, last = deed.action, account.deeds[-1]
    assert isinstance(action, Play | Move)
    drawn = account.then(Deed(Draw(), t=last.t))
    after = drawn and drawn.then(deed)
    if drawn and after and after.game.alarm:  # the card is wrong anyway, and that fault is the surer one to name
        return after._replace(typed_draw=drawn.deeds[-1]._replace(t=deed.t)).plus(
            _price_of(action, True, beneath) + prices.PLAY_BEFORE_DRAW
        )
    price = _price_of(action, False, beneath)
    # A king that comes first of all may be one that the dealer had set aside.
    is_king = isinstance(action, Play) and action.card is not None and action.card.rank == KING
    if (isinstance(last.action, Deal) and not is_king) or last.basis is Basis.TOLD:
        return flagged.plus(price + prices.FIRST_PLAY_BEFORE_DRAW)
    price += prices.PLAY_BEFORE_DRAW * (not account.game.has_played)
    return account.then(deed._replace(action=replace(action, stands=True)), price)


def _is_foul(account: Account, card: Card) -> bool:
    return any(deed.is_flagged and isinstance(deed.action, Play) and deed.action.card == card for deed in account.deeds)


def _if_foul_beneath_was_misread(account: Account, play: Play, beneath: Cards) -> Account:
    """A card that would fit what ought to lie beneath it accuses nobody, since that rank may have been misread."""
    foul, below = beneath[-1], beneath[-2] if len(beneath) > 1 else None
    if not (play.card and foul and below and foul.is_red != below.is_red):
        return account
    if (play.card.rank, play.card.is_red) != (below.rank - 2, below.is_red):
        return account
    return account._replace(deeds=(*account.deeds[:-1], account.deeds[-1]._replace(may_accuse=False)))


def _price_of(action: Play | Move, is_wrong: bool, beneath: Cards) -> float:
    if isinstance(action, Move):
        if is_wrong:
            return prices.WRONG_MOVE
        return prices.FITTING_MOVE if beneath or action.target.is_stall else prices.SLIDE
    if action.card is None:
        return prices.UNREADABLE_PLAY
    if action.under:
        fits = judge_landing(beneath[0], action.pile, (action.card,)) is Verdict.LEGAL
        return prices.ALLOWED_TUCK if not is_wrong else prices.FITTING_TUCK if fits else prices.OTHER_TUCK
    if is_wrong:
        return prices.WRONG_PLAY
    is_free = (beneath[-1] is None) if beneath else not action.pile.is_stall
    return prices.FREE_PLAY if is_free else prices.FITTING_PLAY


def last_put_on(account: Account, pile: Pile) -> int | None:
    """The index of the deed that last changed this pile, if it put cards there."""
    for at in reversed(range(len(account.deeds))):
        action = account.deeds[at].action
        if isinstance(action, Play | Move) and not _was_taken_back(account, at):
            if landing(action) == pile:
                return at
            if isinstance(action, Move) and action.source == pile:
                return None
    return None


def _was_taken_back(account: Account, at: int) -> bool:
    return at + 1 < len(account.deeds) and isinstance(account.deeds[at + 1].action, TakeBack)


def _withdrawn(account: Account, pile: Pile) -> Account | None:
    at, deeds = last_put_on(account, pile), account.deeds
    if at is None:
        return None
    deed, account = deeds[at], _landed(account, pile)
    if account.game.alarm and account.game.alarm.pile == pile:
        return account.then(Deed(TakeBack(), Basis.SEEN, deeds[-1].t), prices.FLAGGED_TAKEN_BACK)
    if deed.is_flagged:
        later = next((index for index in range(at, len(deeds)) if isinstance(deeds[index].action, Allow)), at)
        done = account.retold(
            (*deeds[: at + 1], Deed(TakeBack(), Basis.SEEN, deed.t), *deeds[at + 1 : later], *deeds[later + 1 :])
        )
        return done and done.plus(prices.FOUL_TAKEN_BACK)
    assert isinstance(deed.action, Play | Move)
    if deed.basis is Basis.TOLD and deed.bearing is None:
        return None  # a typed play may not have been laid yet
    is_own = all(later.player == deed.player and not isinstance(later.action, Draw) for later in deeds[at:])
    price = (
        prices.FOUL_TAKEN_BACK if deed.action.stands else prices.OWN_TAKEN_BACK if is_own else prices.OLDER_TAKEN_BACK
    )
    done = account.retold((*deeds[:at], *deeds[at + 1 :]))
    return done and done.plus(price)


def twin(card: Card) -> Card:
    """The other card of its rank and colour, which fits wherever it does."""
    return next(
        other for other in DECK[4 * card.rank - 4 : 4 * card.rank] if other.is_red == card.is_red and other != card
    )


def with_cards_shown(account: Account, shown: Collection[Card]) -> Account:
    """A card that turns up in somebody's hand was the wrong guess for a buried one."""
    for pile, cards in account.game.piles.items():
        for card in cards:
            if card in account.guessed and card in shown:
                account = _renamed(account, Rename(card, twin(card), pile, 0.0)) or account
    return account


def _renamed(account: Account, step: Rename) -> Account | None:
    for at in reversed(range(len(account.deeds))):
        deed = account.deeds[at]
        if action := _with_name(deed.action, step):
            if deed.basis is Basis.TOLD and step.old is not None:
                return None
            done = account.retold((*account.deeds[:at], deed._replace(action=action), *account.deeds[at + 1 :]))
            return done and done._replace(guessed=account.guessed - {step.old}).plus(step.price)
    return None


def _with_name(action: Action, step: Rename) -> Action | None:
    if isinstance(action, Play) and action.card == step.old and (step.old or action.pile == step.pile):
        return replace(action, card=step.new)
    if isinstance(action, Deal) and step.old and step.old in action.piles.values():
        return replace(
            action, piles={pile: step.new if card == step.old else card for pile, card in action.piles.items()}
        )
    return None
