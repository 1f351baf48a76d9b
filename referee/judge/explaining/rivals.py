"""The accounts that are still alive. Evidence that arrives late is put in its place, and they are worked out again."""

import math
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

from engine.actions import Move, Play
from engine.log.entries import Basis
from engine.piles import Pile
from engine.rules.round import Verdict
from engine.rules.verdicts import judge_landing
from referee.judge.explaining import prices
from referee.judge.explaining.accounts import Account
from referee.judge.explaining.card_search import Explanation, explanations
from referee.judge.explaining.card_steps import Carry, Lay, take
from referee.judge.explaining.evidence import SURE, Evidence, HandsShown, PileSeen, StockReached
from referee.judge.explaining.shown_hands import after_hands_shown
from referee.judge.explaining.turns import after_stock_gone, after_stock_reached

MOST_ACCOUNTS = 12
MOST_OTHER_CARDS = 3  # beyond those, so that doubts about turns cannot crowd out the account in which nobody did wrong
MOST_ALIKE = 4  # with the same cards and the same turn, so that old doubts cannot crowd out new ones
LATEST_EVIDENCE_SECONDS = 12.0
LATEST_DEEDS = 4
LAST_CARD_SECONDS = 3.0  # for a last card to be picked up again


class Rivals:
    def __init__(self, accounts: Sequence[Account]) -> None:
        self.start_from(accounts)

    def start_from(self, accounts: Sequence[Account]) -> None:
        """Nothing that arrives later can be put before this."""
        self._evidence: list[Evidence] = []
        self._before = [_survivors(accounts)]  # the accounts before each piece of evidence, and after the last

    @property
    def accounts(self) -> list[Account]:
        return self._before[-1]

    def moves_at(self) -> dict[Pile, float]:
        """When some account last had cards moved to or from each pile, among its latest deeds."""
        latest = (deed for account in self.accounts for deed in account.deeds[-LATEST_DEEDS:])
        moves = sorted(
            (deed.t, deed.action.source, deed.action.target)
            for deed in latest
            if isinstance(deed.action, Move) and deed.basis is not Basis.TOLD
        )
        return {pile: t for t, *piles in moves for pile in piles}

    def weigh(self, pieces: Iterable[tuple[Evidence, Evidence | None]]) -> None:
        """Take in each piece of evidence, in place of the piece paired with it if there is one."""
        evidence = self._evidence
        for piece, replaced in pieces:
            at = next((at for at, old in enumerate(evidence) if old is replaced), len(evidence))
            del evidence[at : at + 1]
            evidence.insert(place := bisect_right(evidence, piece.t, key=lambda old: old.t), piece)
            del self._before[min(at, place) + 1 :]
        for piece in evidence[len(self._before) - 1 :]:
            self._before.append(_survivors(list(_after(self._before[-1], piece))) or self._before[-1])
        while evidence and evidence[0].t < evidence[-1].t - LATEST_EVIDENCE_SECONDS:
            del evidence[0], self._before[0]


def _after(accounts: Sequence[Account], piece: Evidence) -> Iterator[Account]:
    """The cheapest accounts come first, so that the limit on the rest tightens early."""
    if isinstance(piece, PileSeen):
        yield from _after_pile_seen(accounts, piece)
        return
    limit = math.inf
    for account in accounts:
        if isinstance(piece, StockReached):
            following = after_stock_reached(
                account, piece, min(limit, account.cost + prices.BACK_TAKEN[1] + prices.HOPELESS)
            )
        elif isinstance(piece, HandsShown):
            following = after_hands_shown(account, piece)
        else:
            following = after_stock_gone(account, piece)
        for successor in following:
            limit = min(limit, successor.cost + prices.HOPELESS)
            yield successor


def _after_pile_seen(accounts: Sequence[Account], seen: PileSeen) -> list[Account]:
    """After a round the cards are cleared up in any old way, so a finished account need not explain them.

    But it pays when an account in which the round goes on explains them as a play, and it saves nothing once some
    account has played on past its end.
    """
    finished = [one for one in accounts if one.is_over and not _is_last_card_in_doubt(one, seen)]
    playing = [one for one in accounts if all(one is not other for other in finished)]
    if finished and (reopened := finished[0].reopened(seen.t)):
        playing = sorted([*playing, reopened], key=lambda one: one.cost)
    explained: dict[object, list[Explanation]] = {}
    found: list[Account] = []
    limit, price, price_when_finished = math.inf, 0.0, 0.0
    for account in playing:
        if (options := explained.get(kind := account.cards_kind)) is None:
            if account.cost >= limit:
                break
            options = explained[kind] = explanations(account, seen, limit - account.cost)
        own = list(_explained(account, seen, options, limit))
        if own and account is playing[0]:
            price = min(one.cost for one in own) - account.cost
            likeliest = options[0]
            is_fair_move = likeliest.price <= prices.FITTING_MOVE and any(isinstance(s, Carry) for s in likeliest.steps)
            is_play = is_fair_move or any(isinstance(step, Lay) for step in likeliest.steps)
            price_when_finished = price + prices.PLAY_AFTER_THE_END if is_play else min(price, prices.CLEARING_UP)
        found += own
        limit = min([limit, *(one.cost + prices.HOPELESS for one in own)])
    played_at = max(map(_last_played_at, playing), default=-math.inf) if finished else -math.inf
    for one in finished:
        is_outplayed = played_at > one.deeds[-1].t
        own_price = max(price_when_finished, price * is_outplayed)
        found.append(one.plus(min(own_price, prices.CLEARING_UP) if _is_a_losers_hand(one, seen) else own_price))
    return found


def _is_a_losers_hand(finished: Account, seen: PileSeen) -> bool:
    """Whether a place that was empty at the end holds several cards which make no run."""
    pile, piles = seen.view.pile, finished.piles
    cards = sorted(shown.card for shown in seen.view.cards if shown.confidence > SURE)
    if piles[pile] or all(judge_landing(low, pile, (high,)) is Verdict.LEGAL for low, high in pairwise(cards)):
        return False
    return not any(card in lying for lying in piles.values() for card in cards)


def _last_played_at(account: Account) -> float:
    fair = (deed.t for deed in reversed(account.deeds) if isinstance(deed.action, Play) and not deed.is_flagged)
    return next(fair, -math.inf)


def _explained(account: Account, seen: PileSeen, options: Sequence[Explanation], limit: float) -> Iterator[Account]:
    for option in options:
        limit = min(limit, account.cost + options[0].total + prices.HOPELESS + prices.STRAY_ARM)
        if account.cost + option.total >= limit:
            break
        paths = [account.plus(option.misfit)]
        for step in option.steps:
            paths = sorted((done for path in paths for done in take(path, step, seen, limit)), key=lambda one: one.cost)
            del paths[MOST_ALIKE:]
        for path in paths:
            limit = min(limit, path.cost + prices.HOPELESS)
            yield path


def _is_last_card_in_doubt(account: Account, seen: PileSeen) -> bool:
    last = account.deeds[-1]
    is_its_pile = isinstance(last.action, Play) and last.action.pile == seen.view.pile
    return (is_its_pile or seen.view.t < last.t) and seen.t - last.t < LAST_CARD_SECONDS


def _survivors(accounts: Sequence[Account]) -> list[Account]:
    ranked = sorted(accounts, key=lambda account: account.cost)
    kept: dict[object, Account] = {}
    alike: Counter[object] = Counter()
    tables: dict[object, int] = {}  # numbered, since cards are slow to hash
    for account in ranked:
        if len(kept) == MOST_ACCOUNTS + MOST_OTHER_CARDS or account.cost > ranked[0].cost + prices.HOPELESS:
            break
        known = len(tables)
        table = tables.setdefault(account.cards_kind, known)
        if (table == known or len(kept) < MOST_ACCOUNTS) and (kind := (table, account.turns_kind)) not in kept:
            alike[table, account.game.turn] += 1
            if alike[table, account.game.turn] <= MOST_ALIKE:
                kept[kind] = account
    return list(kept.values())
