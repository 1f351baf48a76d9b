"""Second thoughts about cards already logged: misreadings, duplicates and legal cards picked up again."""

import math
from collections.abc import Container, Mapping
from dataclasses import replace
from itertools import takewhile

from engine.actions import Action, Deal, Move, Play
from engine.cards import DECK, Card
from engine.errors import Refusal
from engine.log.log import Basis, Step
from engine.piles import Pile
from engine.rules.round import Cards, Verdict
from engine.rules.verdicts import judge_landing
from referee.judge.book import Book
from referee.judge.explaining import as_they_lie
from referee.judge.places import SURE, Piles, Place

TAKE_BACK_STEPS = 4


def twin(card: Card) -> Card:
    """The other card of its rank and colour, which fits wherever it does."""
    return next(c for c in DECK if (c.rank, c.is_red) == (card.rank, card.is_red) and c != card)


class Rereading:
    """`certainty` is the best reading that each card on the table has had."""

    def __init__(self) -> None:
        self.certainty: dict[Card | None, float] = {}
        self._first_seen: dict[Card | None, float] = {}

    def note_agreement(self, piles: Piles, places: Mapping[Pile, Place]) -> None:
        for pile, place in places.items():
            for card, shown in place.cards.items():
                if card in piles[pile] and card not in place.aliases.values():
                    self.certainty[card] = max(self.certainty.get(card, 0.0), shown.confidence)
                    self._first_seen.setdefault(card, shown.since)

    def reconsider(self, places: Mapping[Pile, Place], book: Book) -> None:
        if not self._mend(as_they_lie(book.game), places, book) and not book.game.alarm:
            _take_back(places, book)

    def _mend(self, piles: Piles, places: Mapping[Pile, Place], book: Book) -> bool:
        holders = {card: pile for pile, cards in piles.items() for card in cards}
        for pile, place in places.items():
            for card, shown in place.strangers(piles[pile]).items() if place.awake else ():
                if card in holders:
                    if shown.is_steady and self._mend_duplicate(
                        card, place, places[holders[card]], piles[holders[card]], holders, book
                    ):
                        return True
                elif shown.is_sure and self._mend_misreading(card, pile, place, piles, book):
                    return True
        return False

    def _mend_duplicate(
        self, card: Card, place: Place, other: Place, pile: Cards, holders: Container[Card | None], book: Book
    ) -> bool:
        """A duplicate reopens both readings, and accuses nobody."""
        if not (other.visible and other.shows_top_of(pile)):
            return False  # it may simply have moved
        if not (place.cards[card].touch or place.was_blind):
            place.dismissed.add(card)
            return False
        if twin(card) in holders or twin(card) in place.cards:
            if card not in self.certainty and self._rename(card, None, book):  # it was only a guess
                return True
            place.dismissed.add(card)
            return False
        if self.certainty.get(card, 0.0) < min(SURE, place.cards[card].confidence) and self._rename(
            card, twin(card), book
        ):
            if card in other.cards:
                other.read_as(card, twin(card))
            return True
        place.read_as(card, twin(card))
        return False

    def _mend_misreading(self, card: Card, pile: Pile, place: Place, piles: Piles, book: Book) -> bool:
        """A sure reading takes the place of a card that was guessed or doubtful, if no hand brought it."""
        cards, touch = piles[pile], place.cards[card].touch
        for at, old in reversed(list(enumerate(cards))):
            if old in place.cards or self.certainty.get(old, 0.0) >= SURE:
                continue
            is_same_spot = at == len(cards) - 1 and not (
                touch and touch.seconds and touch.t > self._first_seen.get(old, -math.inf)
            )
            fits = judge_landing(card, pile, cards[:at]) is Verdict.LEGAL
            if old == twin(card) or (is_same_spot and (fits or book.game.alarm)):
                return self._rename(old, card, book, pile)
        return False

    def _rename(self, old: Card | None, new: Card | None, book: Book, pile: Pile | None = None) -> bool:
        for step in reversed(book.steps):
            if renamed := _renamed(step.action, old, new, pile):
                self.certainty.pop(old, None)
                return step.basis is not Basis.TOLD and _revised(book, {step.id: [renamed]})
            if isinstance(step.action, Deal):
                break
        return False


def _take_back(places: Mapping[Pile, Place], book: Book) -> None:
    """Withdraws a pile's latest plays, or a wrong move that raised no alarm, once what lay beneath shows again."""
    recent = list(takewhile(lambda step: not isinstance(step.action, Deal), reversed(book.steps[-TAKE_BACK_STEPS:])))
    for pile, place in places.items():
        if not (place.awake and place.touch) or place.unreadable:
            continue
        plays: list[str] = []
        for step in (step for step in recent if step.before.piles[pile] != step.after.piles[pile]):
            action, before = step.action, step.before.piles[pile]
            if isinstance(action, Move) and action.stands and action.target == pile and not plays:
                if place.shows_top_of(before) and step.after.piles[pile][-1] in places[action.source].cards:
                    _revised(book, {step.id: []})
                break
            if not isinstance(action, Play) or step.basis is Basis.TOLD or action.card in place.cards:
                break
            if plays and step.basis is not Basis.INFERRED:  # a whole pile lifted is being moved or gathered
                break
            plays.append(step.id)
            if place.shows_top_of(before) and place.picture[0] <= {*before}:
                if _went_back_to_hand(step, places, book):
                    _revised(book, {step_id: [] for step_id in plays})
                break


def _went_back_to_hand(play: Step, places: Mapping[Pile, Place], book: Book) -> bool:
    """The card just laid may go on to another pile that it fits. Any other shift is a move, and is judged."""
    assert isinstance(play.action, Play)
    card, before = play.action.card, play.before.piles
    if elsewhere := next((pile for pile, place in places.items() if card in place.cards), None):
        fits = judge_landing(card, elsewhere, before[elsewhere]) is Verdict.LEGAL
        return fits and play is book.steps[-1] and bool(before[play.action.pile])
    others_changed = any(place.awake for pile, place in places.items() if pile != play.action.pile)
    return all(place.visible for place in places.values()) and not others_changed


def _renamed(action: Action, old: Card | None, new: Card | None, pile: Pile | None) -> Action | None:
    if isinstance(action, Play) and action.card == old and (old or action.pile == pile):
        return replace(action, card=new)
    if isinstance(action, Deal) and old and old in action.piles.values():
        return replace(action, piles={place: new if card == old else card for place, card in action.piles.items()})
    return None


def _revised(book: Book, edits: Mapping[str, list[Action]]) -> bool:
    try:
        book.revise(edits, Basis.SEEN)
    except Refusal:
        return False
    return True
