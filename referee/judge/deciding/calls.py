"""Whether to log, sound the alarm, wait or ask: it depends on how far the best account leads, and what differs."""

import math
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from typing import NamedTuple

from engine.actions import Action, Allow, Move, Play, SetPile, TakeBack
from engine.cards import Card
from engine.log.entries import Basis
from engine.piles import Pile
from engine.rules.round import Cards, Verdict
from engine.rules.verdicts import judge_landing
from referee.judge.explaining import prices
from referee.judge.explaining.accounts import Account, Deed, landing
from referee.judge.explaining.evidence import SURE, UNMISTAKABLE, Witness
from referee.judge.explaining.reaches import price_of_bringing
from referee.judge.explaining.rivals import LATEST_EVIDENCE_SECONDS
from referee.judge.explaining.seats import SAME_SIDE_DEGREES, degrees_apart
from vision.observations import Visit

PROOF_SECONDS = 3.0  # how long a card that does not fit waits for proof, before it is taken as it lies
SAME_FOUL_SECONDS = 3.0
LATEST_ALARM_SECONDS = 5.0  # once play has gone on
FROM_THE_STOCK_SECONDS, STUDY_SECONDS = 1.2, 2.6
LET_GO_SECONDS = 0.25  # where a hand was seen to bring the card, and to leave
LYING_SECONDS = 0.55  # a card that is put down on its way elsewhere has gone again by then
HANDFUL_SECONDS = 1.0  # a card that showed this shortly before another may lie hidden beneath it
BESIDE_SECONDS = 2.0  # a card that leaves the old top one whole may only be waiting beside the pile
HOVER_SECONDS = 1.0  # a card that no hand was seen to leave may still be in one


def best_of(accounts: Sequence[Account], logged: Sequence[Action], t: float) -> Account:
    """A rival must lead by a little before the log is rewritten, so that the page does not flicker."""

    def price(account: Account) -> float:
        agrees = all(_is_logged_as(deed.action, action) for deed, action in zip(account.deeds, logged, strict=False))
        return account.cost_at(t) + prices.LEAD_TO_CHANGE_THE_LOG * (not agrees or len(account.deeds) < len(logged))

    cheapest = min(account.cost_at(t) for account in accounts)
    return min((one for one in accounts if one.cost_at(t) <= cheapest + prices.LEAD_TO_CHANGE_THE_LOG), key=price)


def _is_logged_as(action: Action, logged: Action) -> bool:
    return action is logged or action == logged


def close_to(best: Account, accounts: Sequence[Account], t: float) -> list[Account]:
    needed = prices.LEAD_TO_CROWN if best.is_over else prices.LEAD_TO_KEEP_SILENT
    return [one for one in accounts if one is not best and one.cost_at(t) < best.cost_at(t) + needed]


def lead(best: Account, accounts: Sequence[Account], differs: Callable[[Account], bool], t: float) -> float:
    return min((one.cost_at(t) for one in accounts if differs(one)), default=math.inf) - best.cost_at(t)


class ToLog(NamedTuple):
    deeds: list[Deed]
    quiet: list[Deed]  # the fouls among them that are taken as they lie
    is_whole: bool  # no foul waits for proof


class Fouls:
    """Decides of each foul, once, whether it sounds the alarm or is taken quietly as it lies."""

    def __init__(self, came_late: bool) -> None:
        self._came_late = came_late
        self._sounded: set[object] = set()
        self._quiet: set[object] = set()
        self._waiting: dict[object, float] = {}
        self._met: list[Deed] = []

    def note_logged(self, deeds: Sequence[Deed]) -> None:
        self._sounded |= {self._key(deed) for deed in deeds if deed.is_flagged}

    def _key(self, foul: Deed) -> object:
        """Which of the fouls met so far this is."""
        at = next((at for at, known in enumerate(self._met) if _is_same_foul(foul, known)), len(self._met))
        if at == len(self._met):
            self._met.append(foul)
        return at

    def callable_deeds(
        self,
        best: Account,
        accounts: Sequence[Account],
        flagged: Collection[Action],
        witness: Witness,
        t: float,
        may_accuse: bool,
    ) -> ToLog:
        """As far as the first foul that still waits for proof. `flagged` are the fouls that the log has now."""
        deeds: list[Deed] = []
        quiet: list[Deed] = []
        skipped = None
        for at, deed in enumerate(best.deeds):
            if at == skipped:
                continue
            if not deed.is_flagged:
                deeds.append(deed)
                continue
            key = self._key(deed)
            answer = next(
                (
                    later
                    for later in range(at, len(best.deeds))
                    if isinstance(best.deeds[later].action, Allow | TakeBack)
                ),
                None,
            )
            is_taken_back = answer is not None and isinstance(best.deeds[answer].action, TakeBack)
            is_sounded = key in self._sounded or deed.basis is Basis.TOLD
            # One that a passing guess took out of the log comes back without a second alarm.
            is_old_news = is_sounded and answer is not None and deed.action not in flagged
            may_sound = may_accuse and key not in self._quiet and (answer is None or t - deed.t < LATEST_ALARM_SECONDS)
            may_sound = may_sound and not (
                isinstance(deed.action, Move) and self._is_unknown(deed.action.source, best.deeds[:at])
            )
            # A card may hover over the pile before it is laid there. Only the laying was sounded.
            is_repeated = is_taken_back and any(
                later.is_flagged and _is_same_foul(deed, later) for later in best.deeds[at + 1 :]
            )
            if is_taken_back and (is_old_news or is_repeated or not is_sounded):
                skipped = answer
            elif is_old_news:
                deeds.append(_standing(deed))
                skipped = answer
            elif is_sounded or (may_sound and _is_proved(deed, best, accounts, witness, t)):
                self._sounded.add(key)
                deeds.append(deed)
            elif key in self._quiet or self._has_waited(deed, answer is not None, witness, t):
                self._quiet.add(key)
                quiet.append(_standing(deed))
                deeds.append(quiet[-1])
                skipped = answer
            else:
                return ToLog(deeds, quiet, False)
        return ToLog(deeds, quiet, True)

    def _is_unknown(self, pile: Pile, deeds: Sequence[Deed]) -> bool:
        """Whether it may hold other cards than these deeds put there. A move is judged by one that seldom shows."""
        for deed in reversed(deeds):
            action = deed.action
            if isinstance(action, SetPile) and action.pile == pile:
                return deed.basis is not Basis.TOLD
            if isinstance(action, Move) and action.source == pile and not deed.is_flagged:
                return False
            if (
                isinstance(action, Play | Move)
                and landing(action) == pile
                and deed.is_flagged
                and self._key(deed) in self._quiet
            ):
                return True
        return self._came_late

    def _has_waited(self, foul: Deed, play_went_on: bool, witness: Witness, t: float) -> bool:
        """The wait begins once the hand has left the pile. No proof can come for a foul that is long past."""
        assert isinstance(foul.action, Play | Move)
        key = self._key(foul)
        if play_went_on and t - foul.t > LATEST_EVIDENCE_SECONDS:
            return True
        if landing(foul.action) in witness.unsure and not play_went_on:
            self._waiting[key] = t
        return t - self._waiting.setdefault(key, t) >= PROOF_SECONDS


def _is_same_foul(one: Deed, other: Deed) -> bool:
    """Accounts may time one foul differently, or have its card come from a pile and not from a hand."""
    ours, theirs = one.action, other.action
    assert isinstance(ours, Play | Move) and isinstance(theirs, Play | Move)
    if abs(one.t - other.t) > SAME_FOUL_SECONDS or landing(ours) != landing(theirs):
        return False
    return not (isinstance(ours, Play) and isinstance(theirs, Play)) or ours.card == theirs.card


def _standing(foul: Deed) -> Deed:
    assert isinstance(foul.action, Play | Move)
    return foul._replace(action=replace(foul.action, stands=True), is_flagged=False)


def _may_be_just_drawn(since: float, bringers: Sequence[Visit], stock_stop: Visit | None) -> bool:
    """Some people stop on their way back from the stock, and look at their card above a pile."""
    if stock_stop is None or not 0 < since - stock_stop.start < FROM_THE_STOCK_SECONDS:
        return False
    sides = [visit.bearing for visit in bringers if visit.bearing is not None and visit.start > stock_stop.start]
    return stock_stop.bearing is None or all(
        degrees_apart(side, stock_stop.bearing) < SAME_SIDE_DEGREES for side in sides
    )


def _fits_what_was_seen(foul: Deed, cards: Cards, on_table: Collection[Card | None], witness: Witness) -> bool:
    """Whether the camera saw something at the pile that the card would fit, and that the account has overlooked."""
    if not isinstance(foul.action, Play) or foul.action.under:
        return False
    pile = foul.action.pile
    *beneath, top = cards
    seen, shown_at = witness.latest[pile], witness.last_shown[pile]
    showed = {*seen.before, *seen.glimpsed, *(one.card for one in seen.view.cards)}
    bases: list[Cards] = [
        (card,) for card, t in shown_at.items() if card and card not in on_table and t > foul.t - HANDFUL_SECONDS
    ]
    if beneath and beneath[-1] not in showed:
        bases += [(card,) for card in showed]
        bases += [()] if shown_at.get(None, -math.inf) > shown_at.get(beneath[-1], -math.inf) else []
    return any(judge_landing(top, pile, base) is Verdict.LEGAL for base in bases)


def _may_lie_elsewhere(cards: Cards, move: Move, witness: Witness) -> bool:
    """Until the pile that they came from is seen without them, it may only have been spread out that far.

    And if one of them shows in a third pile, the account is wrong about what was moved.
    """
    showing = (seen for pile, view in witness.views.items() if pile != move.target for seen in view.cards)
    return move.source in witness.covered or any(seen.card in cards and seen.confidence > SURE for seen in showing)


def _is_proved(foul: Deed, best: Account, accounts: Sequence[Account], witness: Witness, t: float) -> bool:
    """The card lies in clear view with no hand on it, and no account in which nobody did wrong comes close."""
    action = foul.action
    assert isinstance(action, Play | Move)

    def is_innocent(account: Account) -> bool:
        fouls = [deed for deed in account.deeds if deed.is_flagged]
        # One that has the same card laid there at another time, and lying there yet, finds the same fault.
        lies_there = isinstance(action, Play) and action.card in account.piles[action.pile]
        return not any(_is_same_foul(deed, foul) or (lies_there and deed.action == action) for deed in fouls)

    view, cards = witness.views.get(landing(action)), best.piles[landing(action)]
    if view is None or view.t < foul.t or not cards:
        return False
    card = action.card if isinstance(action, Play) else cards[-1]
    latest = witness.latest[view.pile]
    has_moved = latest.view.t > view.t and any(seen.card == card and seen.looks < 2 for seen in latest.view.cards)
    stays = [visit for visit in latest.visits if visit.stops]
    bringers = [visit for visit in stays if price_of_bringing(visit) == 0]
    bringers = [visit for visit in bringers if visit.brought is not None] or bringers  # another may rest beside it
    has_hand_left = bool(stays) and all(visit.end < view.t for visit in bringers)
    wait = LET_GO_SECONDS if bringers and has_hand_left else LYING_SECONDS
    since = next((seen.since for seen in view.cards if seen.card == card), None) or -math.inf
    wait = STUDY_SECONDS if _may_be_just_drawn(since, bringers, witness.stock_stop) else wait
    lay_until = view.t if view.pile in witness.covered else t  # under an arm, it may have been carried on since
    is_in_view = lay_until - since >= wait and any(
        seen.card == card and seen.looks > 1 and seen.confidence > SURE for seen in view.cards
    )
    sure = {pile: [seen for seen in one.cards if seen.confidence > SURE] for pile, one in witness.views.items()}
    on_table = {card for lying in best.game.piles.values() for card in lying}
    # Cards that come with others, or show in two places, are still on their way in somebody's hand.
    is_in_a_hand = any(
        seen.card not in (*cards, *on_table) and seen.confidence > UNMISTAKABLE for seen in view.cards
    ) or any(
        seen.card == card and witness.views[pile].t >= view.t
        for pile in sure.keys() - {view.pile}
        for seen in sure[pile]
    )
    whole = {seen.card for seen in view.cards if seen.whole and seen.card in cards[-2:]}  # a top card covers the last
    signs = has_hand_left, landing(action) not in witness.covered, t - view.t >= HOVER_SECONDS
    is_left_for_good = (cards[-1] in whole and t - view.t >= BESIDE_SECONDS) if whole else signs[-1]
    return (
        is_in_view
        and (whole == {cards[-1]} or (is_left_for_good and bool(bringers) and has_hand_left))
        and not (is_in_a_hand or has_moved or _fits_what_was_seen(foul, cards, on_table, witness))
        and sum(signs) >= 2
        and not (isinstance(action, Move) and _may_lie_elsewhere(cards, action, witness))
        and foul.may_accuse
        and not -math.inf < since < best.deeds[0].t + LYING_SECONDS  # it lay there when the referee came in
        and len(best.lifted) < 2
        and lead(best, accounts, is_innocent, t) >= prices.LEAD_TO_ACCUSE
    )
