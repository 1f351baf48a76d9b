"""Recognises a fresh deal, and a table whose cards have been gathered."""

from collections.abc import Mapping
from typing import NamedTuple

from engine.actions import Deal
from engine.cards import KING, Card
from engine.piles import PILES, SLOTS, STALLS, Pile
from engine.rules.game import Game
from referee.judge.explaining.accounts import Piles
from referee.judge.explaining.evidence import SURE
from referee.judge.explaining.reaches import price_of_laying
from vision.observations import PileView, Visit

Views = Mapping[Pile, PileView]

LIKELY = 0.5
KING_WAIT_SECONDS = 8.0  # for the dealer to move a king to its stall
LAST_CARD_SECONDS = 2.6  # or to lay down one that they set aside
STRAY_SECONDS = 10.0
DOUBT_WAIT_SECONDS = 1.5
MOST_EARLY_PLAYS = 8  # that a referee who comes in late still works out


class FoundDeal(NamedTuple):
    """`t` is when its last card was seen. `arm` is the one that dealt it, if one was seen."""

    deal: Deal
    t: float
    arm: Visit | None
    has_early_plays: bool


def vanished(piles: Piles, views: Views) -> list[Pile]:
    """The piles of which no card shows anywhere."""
    showing = {seen.card for view in views.values() for seen in view.cards}
    return [pile for pile in views if any(piles[pile]) and showing.isdisjoint(piles[pile])]


def is_gathered(piles: Piles, views: Views) -> bool:
    occupied = sum(map(any, piles.values()))
    return len(vanished(piles, views)) >= max(2, occupied - 1)


def is_replaced(piles: Piles, views: Views) -> bool:
    """Whether the cards were gathered and dealt again out of sight."""
    occupied = [pile for pile in views if any(piles[pile])]
    changed = sum(all(seen.card not in piles[pile] for seen in views[pile].cards) for pile in occupied)
    return changed >= max(4, len(occupied) - 1)


def tops_gone(piles: Piles, views: Views) -> int:
    return sum(bool(piles[pile]) and all(seen.card != piles[pile][-1] for seen in views[pile].cards) for pile in views)


def is_last_round(deal: Deal, piles: Piles, views: Views, has_ended: bool) -> bool:
    """The same cards may be dealt again, but then the rest of the old round has gone."""
    is_alike = sum(card in piles[pile] for pile, card in deal.piles.items()) >= len(deal.piles) - 1
    return is_alike and not (has_ended and tops_gone(piles, views) > 1)


def find_deal(game: Game, views: Views, since: Mapping[tuple[Pile, Card], float], t: float) -> FoundDeal | None:
    """`since` says when each card that shows was first seen in its pile."""
    showing = {pile: _outward(views[pile]) if pile in views else [] for pile in PILES}
    if not all(showing[slot] for slot in SLOTS):
        return None
    started = min(since[slot, showing[slot][0]] for slot in SLOTS)
    # What lay in a stall before the dealer began is no part of the deal.
    showing |= {
        stall: [] for stall in STALLS if showing[stall] and since[stall, showing[stall][0]] < started - STRAY_SECONDS
    }
    dealt = {pile: cards[0] for pile, cards in showing.items() if cards}
    if any(pile.is_stall and card.rank < KING - 1 for pile, card in dealt.items()):
        return None
    kings_go_to_stalls = game.rules.dealt_king == "stall"
    dealt = {
        pile: card for pile, card in dealt.items() if not pile.is_stall or (card.rank == KING and kings_go_to_stalls)
    }
    early_plays = sum(map(len, showing.values())) - len(dealt)
    if early_plays > MOST_EARLY_PLAYS or len(set(dealt.values())) < len(dealt):
        return None
    dealt_at = max(since[pile, card] for pile, card in dealt.items())
    is_sure = all(
        seen.looks > 1 and seen.confidence > SURE for pile in dealt for seen in views[pile].cards if seen.whole
    )
    has_king = kings_go_to_stalls and any(dealt[slot].rank == KING for slot in SLOTS)
    wait = (
        KING_WAIT_SECONDS
        if has_king
        else LAST_CARD_SECONDS
        if kings_go_to_stalls
        else 0
        if is_sure
        else DOUBT_WAIT_SECONDS
    )
    if t - dealt_at < wait or (len(views) < len(PILES) and t - dealt_at < DOUBT_WAIT_SECONDS):
        return None
    stops = [visit for pile in dealt for visit in views[pile].visits if visit.stops and visit.start < dealt_at]
    arm = min(stops, key=lambda visit: (price_of_laying(visit), -visit.start), default=None)
    is_late = early_plays > 0 and any(
        since[pile, card] <= dealt_at + 0.5
        for pile, cards in showing.items()
        for card in cards
        if card != dealt.get(pile)
    )
    return FoundDeal(Deal(dealt, stands=has_king), dealt_at, None if is_late else arm, is_late)


def _outward(view: PileView) -> list[Card]:
    """Only a slot must hold something, so a doubtful reading anywhere else is more likely a phantom."""
    sure = [seen for seen in view.cards if seen.confidence > SURE]
    likeliest = sorted(view.cards, key=lambda seen: seen.confidence)[-1:]
    cards = sure or [seen for seen in likeliest if not view.pile.is_stall and seen.confidence >= LIKELY]
    if view.pile.is_stall and not any(seen.whole for seen in cards):
        return []
    return [seen.card for seen in sorted(cards, key=lambda seen: (seen.whole, seen.reach))]
