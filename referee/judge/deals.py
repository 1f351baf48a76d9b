"""Recognises a fresh deal, and a table whose cards are being gathered."""

from collections.abc import Mapping

from engine.actions import Deal
from engine.cards import KING, Card
from engine.piles import PILES, SLOTS, STALLS, Pile
from engine.rules.game import Game
from referee.judge.places import LIKELY, Piles, Place

KING_WAIT_SECONDS = 8.0  # for the dealer to move a king to its stall
LAST_CARD_SECONDS = 2.6  # or to lay down one that they set aside
STRAY_SECONDS = 10.0
DOUBT_WAIT_SECONDS = 1.5
EARLY_PLAYS = 5  # a referee that comes in late can still work out this many


def vanished(piles: Piles, places: Mapping[Pile, Place]) -> list[Pile]:
    """The piles of which no card shows anywhere, though their place is in view."""
    showing = {card for place in places.values() for card in place.cards}
    return [p for p in PILES if any(piles[p]) and places[p].visible and showing.isdisjoint(piles[p])]


def is_gathered(piles: Piles, places: Mapping[Pile, Place]) -> bool:
    occupied = sum(map(any, piles.values()))
    return len(vanished(piles, places)) >= max(2, occupied - 1)


def find_deal(game: Game, places: Mapping[Pile, Place], t: float, busy: bool) -> Deal | None:
    showing = {pile: _outward(place, pile) for pile, place in places.items()}
    if not all(showing[slot] for slot in SLOTS):
        return None
    started = min(shown.since for slot in SLOTS for shown in places[slot].cards.values())
    # What lay in a stall before the dealer began, or shows no whole card, is no part of the deal.
    showing |= {s: [] for s in STALLS if places[s].unreadable or places[s].changed_at < started - STRAY_SECONDS}
    dealt = {pile: cards[0] for pile, cards in showing.items() if cards}
    if any(pile.is_stall and card.rank < KING - 1 for pile, card in dealt.items()):
        return None
    dealt = {pile: card for pile, card in dealt.items() if not pile.is_stall or card.rank == KING}
    if game.rules.dealt_king != "stall":
        dealt = {slot: dealt[slot] for slot in SLOTS}
    early_plays = sum(map(len, showing.values())) - len(dealt)
    if early_plays > EARLY_PLAYS or len(set(dealt.values())) < len(dealt):
        return None
    waited = t - max(places[pile].cards[card].since for pile, card in dealt.items())
    is_clear = not busy and all(places[p].visible and places[p].cards[card].is_sure for p, card in dealt.items())
    if waited < DOUBT_WAIT_SECONDS and not is_clear:
        return None
    if game.rules.dealt_king == "stall":
        has_king = any(dealt[slot].rank == KING for slot in SLOTS)
        if waited < (KING_WAIT_SECONDS if has_king else LAST_CARD_SECONDS):
            return None
        return Deal(dealt, stands=has_king)
    return Deal(dealt)


def _outward(place: Place, pile: Pile) -> list[Card]:
    """Only a slot must hold something, so a doubtful reading anywhere else is more likely a phantom."""
    sure = [card for card, shown in place.cards.items() if shown.is_sure]
    likeliest = sorted(place.cards, key=lambda card: place.cards[card].confidence)[-1:]
    cards = sure or [card for card in likeliest if not pile.is_stall and place.cards[card].confidence >= LIKELY]
    return sorted(cards, key=lambda card: place.cards[card].reach)
