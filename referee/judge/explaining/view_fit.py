"""How badly a pile in an account disagrees with what the camera showed. Legality never sways a reading."""

import math

from engine.actions import Play
from engine.cards import Card
from engine.piles import Pile
from engine.rules.round import Cards, Verdict
from engine.rules.verdicts import judge_landing
from referee.judge.explaining import prices
from referee.judge.explaining.accounts import Account
from referee.judge.explaining.evidence import SURE, UNMISTAKABLE, PileSeen
from vision.observations import SeenCard


def misfit(account: Account, seen: PileSeen) -> float:
    view, piles = seen.view, account.piles
    cards = piles[view.pile]
    strangers = [shown for shown in view.cards if shown.card not in cards]
    price = 0.0
    if held := [shown for shown in strangers if shown.held and shown.confidence > SURE]:
        fits = any(judge_landing(shown.card, view.pile, cards) is Verdict.LEGAL for shown in held)
        is_carried = any(shown.card in up.cards for shown in held for up in account.lifted.values())
        is_old = all(shown.card in seen.glimpsed for shown in held)
        price += prices.HELD_AND_FITS if fits or is_carried or is_old else prices.HELD_AND_FITS_NOTHING
    top_shows = not cards or any(shown.card == cards[-1] for shown in view.cards)
    is_untouched = not (seen.was_touched or seen.is_blind) and any(
        shown.whole and shown.card in cards[-1:] and shown.card in seen.before for shown in view.cards
    )
    for shown in strangers:
        if shown.held:
            continue
        lies_in = next((pile for pile, other in piles.items() if shown.card in other), None)
        unexplained = _unexplained(shown, seen, lies_in)
        if is_untouched:
            unexplained = min(unexplained, prices.BESIDE_AN_UNTOUCHED_PILE)
        could_be = [
            card
            for card in (cards[-1:] if shown.whole else cards)
            if card and all(card != other.card for other in view.cards)
        ]
        misread = min((_misread(shown, card, seen) for card in could_be), default=math.inf)
        price += min(unexplained, misread)
        top_shows |= shown.whole and misread < unexplained + prices.TOP_NOT_SHOWN
    if view.clear:
        price += _covering_order(cards, view.cards, top_shows)
        if (
            seen.was_touched
            and cards
            and cards[-1]
            and not strangers
            and view.cards
            and not any(shown.whole for shown in view.cards)
        ):
            price += prices.TOP_PARTLY_COVERED
        alarm = account.game.alarm
        if alarm and alarm.card in cards and isinstance(alarm.action, Play) and alarm.action.under:
            missing = prices.TUCKED_CARD_GONE if alarm.card in seen.before else prices.TUCKED_CARD_NOT_SHOWN
            price += missing * all(shown.card != alarm.card for shown in view.cards)
    return price


def _covering_order(cards: Cards, showing: tuple[SeenCard, ...], top_shows: bool) -> float:
    if not cards:
        return 0.0
    whole = [shown.card for shown in showing if shown.whole and shown.confidence > SURE]
    if cards[-1] is None:
        return prices.WRONG_CARD_ON_TOP * any(card in cards for card in whole)
    if cards[-1] not in whole and any(card in cards for card in whole):
        # A card that is being laid hides the top one, and its far corner can pass for that of the card beneath.
        is_screened = any(shown.card not in cards and shown.confidence > SURE for shown in showing)
        return prices.WRONG_CARD_ON_TOP if top_shows else prices.TOP_NOT_SHOWN if is_screened else prices.TOP_GONE
    if top_shows:
        return 0.0
    return prices.TOP_NOT_SHOWN if showing else prices.TOP_GONE


def _unexplained(shown: SeenCard, seen: PileSeen, lies_in: Pile | None) -> float:
    """The price of the card not being there at all."""
    doubt = -math.log(max(1 - shown.confidence, 1e-6))
    if shown.whole:
        most = (
            prices.TOP_UNDER_AN_ARM
            if not seen.view.clear
            else prices.SURE_TOP
            if shown.looks > 1 or (shown.confidence > UNMISTAKABLE and seen.was_touched)
            else prices.TOP_SEEN_ONCE
        )
        return min(most + seen.price_of_doubt * (most == prices.SURE_TOP), 1 + 3 * doubt)
    if lies_in:  # a pile may fan out as far as its neighbour, but one that was in a hand may as well have come here
        may_have_come = (
            lies_in in seen.unsure and seen.was_touched and shown.card not in seen.before and seen.view.clear
        )
        return min(doubt, prices.CORNER_OF_A_HANDLED_PILE if may_have_come else prices.CORNER_OF_ANOTHER_PILE)
    if shown.card in seen.before or not seen.view.clear:
        return min(doubt, prices.OLD_CORNER)
    return prices.NEW_CORNER + seen.price_of_doubt if _is_proved(shown, seen) else min(doubt, prices.TOP_NOT_SHOWN)


def _is_proved(shown: SeenCard, seen: PileSeen) -> bool:
    is_plain = shown.confidence > UNMISTAKABLE and shown.looks > 1 and shown.card not in seen.before
    return is_plain and (seen.was_touched or seen.is_blind)


def _misread(shown: SeenCard, card: Card, seen: PileSeen) -> float:
    """The price of this reading having come from that card."""
    chance = next((chance for rival, chance in shown.rivals if rival == card), 0.0)
    price = price_of_rival(shown, chance) if chance else math.inf
    is_alike = card.rank == shown.card.rank or card.suit == shown.card.suit
    is_untouched = not seen.is_blind and not any(visit.stops for visit in seen.visits)
    is_doubtful = not shown.whole and not (_is_proved(shown, seen) and seen.price_of_doubt)
    return min(price, prices.ALIKE_AND_UNTOUCHED) if is_alike and (is_untouched or is_doubtful) else price


def price_of_rival(shown: SeenCard, chance: float) -> float:
    return max(0.0, math.log(shown.confidence / chance))
