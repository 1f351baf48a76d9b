"""Finds the short runs of steps that would turn an account's piles into what the camera shows at one of them."""

import math
from collections.abc import Iterator
from typing import NamedTuple

from engine.actions import Draw, Move, Play
from engine.cards import DECK, KING, Card
from engine.piles import PILES, Pile
from engine.rules.round import Cards, Verdict
from engine.rules.verdicts import judge_landing
from referee.judge.explaining import prices, reaches
from referee.judge.explaining.accounts import Account, Deed, as_they_lie
from referee.judge.explaining.card_steps import (
    Carry,
    Lay,
    Lift,
    PutBack,
    Rename,
    Retract,
    Step,
    TakeAsItLies,
    last_put_on,
    take,
    twin,
)
from referee.judge.explaining.evidence import SURE, PileSeen
from referee.judge.explaining.view_fit import misfit, price_of_rival
from vision.observations import SeenCard

MOST_HIDDEN, MOST_STRANGERS = 3, 6
CARD_SECONDS = 0.45  # the least that laying one card takes
STAY_ERROR_SECONDS = 0.3  # a stay is timed no better than this
SHORT_FAN = 3  # a longer one is often squared up
WIDTH, DEPTH, MOST_EXPLANATIONS = 2, 7, 4
WORTH_KEEPING = 7.0  # behind the best explanation
Run = tuple[Step, ...]


class Explanation(NamedTuple):
    """`price` is what the steps cost, whoever took them. `misfit` is what they leave unexplained."""

    steps: Run
    price: float
    misfit: float

    @property
    def total(self) -> float:
        return self.price + self.misfit


def explanations(account: Account, seen: PileSeen, budget: float = math.inf) -> list[Explanation]:
    """The cheapest first. Doing nothing is always among them, and no other that costs more than the budget."""
    nothing = Explanation((), 0.0, misfit(account, seen))
    if not nothing.misfit or (
        nothing.misfit <= prices.HELD_AND_FITS
        and all(shown.card in seen.glimpsed or not shown.held for shown in seen.view.cards)
    ):
        return [nothing]
    game = account.game
    if game.rules.draw == "start" and game.stock and not (game.has_drawn or game.alarm):
        account = account.then(Deed(Draw())) or account  # whether they had drawn is a question of turns
    start, found = account._replace(cost=0.0), {account.cards_kind: nothing}
    frontier, best = [(start, nothing)], nothing.total
    for _ in range(DEPTH):
        grown = []
        for before, so_far in frontier:
            for run in sorted(_next_runs(before, seen, so_far.steps), key=_least_price):
                most = min(budget, best + WORTH_KEEPING)
                if before.cost + _least_price(run) >= most:
                    break
                if (after := _after(before, run, seen)) is None or after.cost >= most:
                    continue
                longer, kind = Explanation(so_far.steps + run, after.cost, misfit(after, seen)), after.cards_kind
                if kind not in found or longer.total < found[kind].total:
                    found[kind], best = longer, min(best, longer.total)
                    grown.append((after, longer))
        frontier = sorted(
            (pair for pair in grown if pair[1].misfit > prices.FITTING_PLAY and pair[1].price < best + 2),
            key=lambda pair: pair[1].total,
        )[:WIDTH]
    ranked = sorted(
        (one for one in found.values() if one.steps and one.total < best + WORTH_KEEPING), key=lambda one: one.total
    )
    return sorted([nothing, *ranked[:MOST_EXPLANATIONS]], key=lambda one: one.total)


def _least_price(run: Run) -> float:
    return sum(
        prices.TAKEN_AS_IT_LIES if isinstance(step, TakeAsItLies) else getattr(step, "price", 0.0) for step in run
    )


def _after(account: Account, run: Run, seen: PileSeen) -> Account | None:
    for step in run:
        if (done := min(take(account, step, seen), key=lambda one: one.cost, default=None)) is None:
            return None
        account = done
    return account


def _next_runs(account: Account, seen: PileSeen, so_far: Run) -> Iterator[Run]:
    pile, view = seen.view.pile, seen.view
    cards = account.piles[pile]
    if any(isinstance(step, Lay) and step.card is None for step in so_far):
        return  # an unreadable card is the top one, and no excuse for a card that does not fit
    strangers = [shown for shown in view.cards if shown.card not in cards]
    strangers = sorted(
        sorted(strangers, key=lambda shown: -shown.confidence)[:MOST_STRANGERS],
        key=lambda shown: (shown.whole, shown.reach),
    )
    has_added = any(
        isinstance(step, Lay | PutBack) or (isinstance(step, Carry) and step.target == pile) for step in so_far
    )
    if pile in account.lifted and not any(isinstance(step, Lift) for step in so_far):
        showing = {*seen.glimpsed, *(shown.card for shown in view.cards)}
        unseen = _price_of_hidden(seen, None, 1) if showing.isdisjoint(account.lifted[pile].cards) else 0.0
        yield from ((PutBack(pile, unseen),), (Retract(pile),))
        yield from _carried_off(account, seen) if strangers and not cards else ()
    elif view.clear and cards and not has_added:
        yield from _taken_off(account, seen, cards, bool(strangers))
    if pile in account.lifted:
        return
    on_table = {card: place for place, lying in as_they_lie(account.game).items() for card in lying}
    if len(run := _run_among(strangers, pile, cards, on_table)) > 1:
        yield run
    for shown in strangers:
        if shown.card in on_table:
            yield from _from_elsewhere(account, seen, shown, on_table)
        else:
            yield from _from_a_hand(account, seen, shown, on_table)
        for rival, chance in shown.rivals:
            if rival not in on_table and shown.whole:
                yield (Lay(rival, pile, price_of_rival(shown, chance)),)
            elif rival in on_table and on_table[rival] != pile:
                yield from _carried_in(account, seen, on_table[rival], rival)
        yield from _renamings(account, seen, shown, on_table)
    if strangers and not cards and view.clear:
        yield from _buried_moves(account, seen)
    if not so_far and view.clear:
        yield from _last_resorts(account, seen, strangers)


def _run_among(strangers: list[SeenCard], pile: Pile, cards: Cards, on_table: dict[Card | None, Pile]) -> Run:
    """Cards that came together are tried in the order that fits, whichever of them the camera took for the top."""
    run: list[Card] = []
    new = (shown.card for shown in strangers if shown.confidence > SURE and shown.card not in on_table)
    for card in sorted(new, key=lambda card: -card.rank):
        if judge_landing(card, pile, (*cards, *run)) is Verdict.LEGAL:
            run.append(card)
    return tuple(Lay(card, pile) for card in run)


def _taken_off(account: Account, seen: PileSeen, cards: Cards, has_strangers: bool) -> Iterator[Run]:
    pile, showing = seen.view.pile, {shown.card for shown in seen.view.cards}
    kept = max((at + 1 for at, card in enumerate(cards) if card in showing), default=0)
    is_covered = kept and not any(shown.whole and shown.card == cards[kept - 1] for shown in seen.view.cards)
    alarm = account.game.alarm
    is_flagged_card = alarm and isinstance(alarm.action, Play) and cards[kept:] == (alarm.card,)  # that is a take-back
    if kept < len(cards) and not (is_covered or has_strangers or is_flagged_card):
        yield (Lift(pile, len(cards) - kept),)
    if kept < len(cards) or account.game.alarm:
        is_one_stop = not seen.is_hand_unknown and sum(visit.stops for visit in seen.visits) < 2
        yield (Retract(pile, prices.SWAPPED_IN_ONE_STOP * (has_strangers and is_one_stop and not alarm)),)
    if not kept and has_strangers:
        yield from _carried_off(account, seen)


def _carried_off(account: Account, seen: PileSeen) -> Iterator[Run]:
    """The slot was refilled before its old pile was seen to land."""
    pile, piles = seen.view.pile, as_they_lie(account.game)
    for target in PILES if not pile.is_stall else ():
        if target != pile and judge_landing(piles[pile][0], target, piles[target]) is Verdict.LEGAL:
            yield (Carry(pile, target, len(piles[pile]), _price_of_source(account, seen, target)),)


def _price_of_source(account: Account, seen: PileSeen, other: Pile) -> float:
    return 0.0 if other in account.lifted or other in seen.unsure else prices.UNDISTURBED_PILE


def _from_a_hand(account: Account, seen: PileSeen, shown: SeenCard, on_table: dict[Card | None, Pile]) -> Iterator[Run]:
    pile, card = seen.view.pile, shown.card
    cards = account.piles[pile]
    lay = Lay(card, pile)
    yield (lay,)
    if cards and not shown.whole and seen.view.clear:
        yield (lay._replace(under=True),)
    if bridge := _bridge(card, seen, cards, on_table):
        yield (*bridge, lay)
    for source in PILES:  # a whole pile came first, and the card now hides it
        moved = as_they_lie(account.game)[source]
        if source != pile and moved and not source.is_stall and _price_of_source(account, seen, source) == 0:
            fits = judge_landing(moved[0], pile, cards) is Verdict.LEGAL and (cards or pile.is_stall)
            if fits and judge_landing(card, pile, moved) is Verdict.LEGAL:
                yield Carry(source, pile, len(moved)), lay
    for beneath in seen.glimpsed:
        fits = beneath != card and beneath not in on_table and judge_landing(beneath, pile, cards) is Verdict.LEGAL
        # Anything fits an empty slot, so there only the card on top can vouch for the one that was glimpsed.
        if fits and (cards or judge_landing(card, pile, (beneath,)) is Verdict.LEGAL):
            yield Lay(beneath, pile, prices.HIDDEN_BUT_GLIMPSED, is_hidden=True), lay


def _from_elsewhere(
    account: Account, seen: PileSeen, shown: SeenCard, on_table: dict[Card | None, Pile]
) -> Iterator[Run]:
    source = on_table[shown.card]
    if shown.card in account.guessed and twin(shown.card) not in on_table:
        yield (Rename(shown.card, twin(shown.card), source, 0.0),)
    yield from _carried_in(account, seen, source, shown.card)
    at = last_put_on(account, source)
    if at is not None and (
        isinstance(action := account.deeds[at].action, Move) or (isinstance(action, Play) and action.card == shown.card)
    ):
        yield (Retract(source, _price_of_source(account, seen, source)),)
    if shown.whole and twin(shown.card) not in on_table:  # one of the two readings has the wrong suit
        yield (Rename(shown.card, twin(shown.card), source, prices.MISREAD_WHEN_LAID),)


def _carried_in(account: Account, seen: PileSeen, source: Pile, card: Card) -> Iterator[Run]:
    pile, piles = seen.view.pile, as_they_lie(account.game)
    moved, price = piles[source], _price_of_source(account, seen, source)
    if source == pile:
        return
    lifted = account.lifted.get(source)
    whole = Carry(source, pile, len(moved), price)
    if lifted and len(lifted.cards) < len(moved):  # the rest of it was seen to stay
        whole = whole._replace(price=prices.PILE_NOT_SHOWN)
    if not lifted or len(lifted.cards) == len(moved) or source in seen.unsure:
        yield (whole,)
        if piles[pile] and not (source.is_stall or pile.is_stall):
            yield (whole._replace(under=True),)
        on_table = {card: place for place, lying in piles.items() for card in lying}
        if moved[0] and (bridge := _bridge(moved[0], seen, piles[pile], on_table)):
            yield (*bridge, whole)
    size = len(lifted.cards) if lifted else len(moved) - moved.index(card)
    if size < len(moved):
        yield (Carry(source, pile, size, price),)


def _buried_moves(account: Account, seen: PileSeen) -> Iterator[Run]:
    """Out of sight, a king's pile may have gone to this stall and been covered by several cards."""
    pile, piles = seen.view.pile, as_they_lie(account.game)
    for source in PILES if pile.is_stall and seen.is_blind else ():
        if not source.is_stall and (bottom := piles[source][0] if piles[source] else None) and bottom.rank == KING:
            yield (Carry(source, pile, len(piles[source])),)


def _bridge(card: Card, seen: PileSeen, cards: Cards, on_table: dict[Card | None, Pile]) -> list[Lay]:
    """The cards that would have to lie unseen between the pile's top and this one."""
    pile, top = seen.view.pile, cards[-1] if cards else None
    if top is None and (cards or not pile.is_stall):
        return []
    ranks = range(top.rank - 1 if top else KING, card.rank, -1)
    if not 0 < len(ranks) <= MOST_HIDDEN or (top and (top.is_red == card.is_red) != (len(ranks) % 2 == 1)):
        return []
    bridge, showing = [], {shown.card for shown in seen.view.cards}
    for rank in ranks:
        is_red = card.is_red == ((rank - card.rank) % 2 == 0)
        free = [one for one in DECK[4 * rank - 4 : 4 * rank] if one.is_red == is_red and one not in on_table]
        if not free:
            return []
        if named := [one for one in free if one in showing or one in seen.glimpsed or one in seen.before]:
            bridge.append(Lay(named[0], pile, prices.HIDDEN_BUT_GLIMPSED, is_hidden=named[0] not in showing))
        else:
            price = _price_of_hidden(seen, card, len(ranks))
            price = min(price, prices.HIDDEN_LIKE_THE_LAST) if any(lay.price for lay in bridge) else price
            bridge.append(Lay(free[0], pile, price, is_hidden=True, is_guess=len(free) > 1))
    return bridge


def _price_of_hidden(seen: PileSeen, top: Card | None, count: int) -> float:
    """A long stay alone does not turn a foul into a run. It leaves the two about equal, and the table is asked."""
    if seen.is_hand_unknown:
        return prices.HIDDEN_WHILE_BLIND
    covered_at = seen.lying_since(top) if seen.came_alone(top) else math.inf
    chances = reaches.chances_to_lay(seen.visits, covered_at)
    start, end = (chances[0][0].start, chances[0][0].end) if chances else (0.0, 0.0)
    stay = min(end, covered_at) - start
    has_moved = top in seen.glimpsed and covered_at < math.inf and stay > 1.5 * CARD_SECONDS
    if has_moved and end - start > CARD_SECONDS * (count + 0.5):
        return prices.HIDDEN_IN_A_HANDFUL

    def too_short(seconds: float) -> float:
        return min(1.0, max(0.0, (CARD_SECONDS * (count + 1) - seconds) / STAY_ERROR_SECONDS))

    price = prices.HIDDEN_IN_LONG_STAY + prices.SHORT_STAY * too_short(end - start)
    price += prices.COVERED_SOON * too_short(stay)
    if len(chances) > count:
        price = min(price, prices.HIDDEN_IN_ANOTHER_STOP + chances[count][1] - chances[0][1])
    if seen.is_blind:
        price = min(price, prices.HIDDEN_IN_A_GAP)
    else:  # a hand can be missed under another arm, but not while the pile is in view
        price += prices.PILE_BRIEFLY_HIDDEN * too_short(seen.view.t - seen.unchanged_at - CARD_SECONDS)
    price += prices.HIDDEN_UNDER_FIRST_CARD * seen.lay_there_at_once(top)
    is_fanned = seen.before <= {shown.card for shown in seen.view.cards} and bool(seen.before)
    is_room_to_show = is_fanned and len(seen.before) < SHORT_FAN and len(seen.view.cards) <= len(seen.before) + 1
    return price + prices.HIDDEN_IN_A_FAN * (seen.fans and seen.view.clear and is_room_to_show)


def _renamings(account: Account, seen: PileSeen, shown: SeenCard, on_table: dict[Card | None, Pile]) -> Iterator[Run]:
    pile, card = seen.view.pile, shown.card
    cards, showing = account.piles[pile], {other.card for other in seen.view.cards}
    if card in on_table or shown.held or shown.confidence < SURE:
        return
    if twin(card) in account.guessed and twin(card) in on_table:
        yield (Rename(twin(card), card, on_table[twin(card)], 0.0),)
    elif None in cards:
        yield (Rename(None, card, pile, 0.0),)
    elif shown.whole and cards and cards[-1] not in showing and seen.view.clear:
        yield (Rename(cards[-1], card, pile, prices.MISREAD_WHEN_LAID + seen.price_of_doubt),)


def _last_resorts(account: Account, seen: PileSeen, strangers: list[SeenCard]) -> Iterator[Run]:
    view, cards, alarm = seen.view, account.piles[seen.view.pile], account.game.alarm
    # A new card that shows only one corner is reason enough for no top card to show whole.
    has_new_card = any(shown.confidence > SURE for shown in strangers) or (alarm and alarm.pile == view.pile)
    if any(shown.whole and shown.confidence > SURE for shown in strangers):
        sure = sorted(
            (shown for shown in view.cards if shown.confidence > SURE), key=lambda shown: (shown.whole, shown.reach)
        )
        new = tuple(shown.card for shown in sure if shown.card not in cards)
        is_replaced = not view.pile.is_stall and all(shown.card not in cards for shown in sure)
        yield (TakeAsItLies(view.pile, new if is_replaced else cards + new),)
    elif seen.was_touched and cards and not has_new_card and not any(shown.whole for shown in view.cards):
        yield (Lay(None, view.pile, 0.0 if view.cards else prices.PILE_NOT_SHOWN, is_hidden=True),)
