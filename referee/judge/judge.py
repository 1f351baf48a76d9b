"""Follows one game: decides when the evidence is complete, and what it may be accused of."""

import math
from collections.abc import Callable

from engine.actions import Deal, Draw, End, Move, Play
from engine.game import Game, Phase
from engine.log import Basis
from engine.piles import PILES, Pile
from referee.judge import deals
from referee.judge.book import Book
from referee.judge.explaining import LEGAL, LIKELY_STRANGER, Deed, Explanation, after, explain, landing
from referee.judge.places import BLIND_SECONDS, LIKELY, Piles, Place
from referee.judge.remarks import Remarks
from referee.judge.rereading import Rereading
from referee.judge.rounds import Rounds
from referee.judge.stories import Blind, Laid, Reached, StockGone, TakenBack
from referee.judge.turns import Turns
from vision.observations import Observation, Reach, Touch

PATIENCE_SECONDS = 0.7  # for other hands to leave, so that things are logged in their order
HIDDEN_PATIENCE_SECONDS = 4.0  # for a covered pile that could clear a player
PUZZLED_SECONDS = 2.5
TYPED_SECONDS = 6.0  # a typed draw and a seen one this close together are the same
FEW_CARDS = 4


class Judge:
    def __init__(self) -> None:
        self._places = {pile: Place() for pile in PILES}
        self._turns, self._remarks, self._rereading = Turns(), Remarks(), Rereading()
        self._reaches: list[Reach] = []
        self._rounds = Rounds(0.0)
        self._left: Game | None = None
        self._in_view_at: float | None = None
        self._typed_draw_at = -math.inf
        self._missed_turns = self._stock_showed = self._has_reached = False

    def observe(self, observation: Observation, book: Book) -> None:
        t = observation.t
        if book.game is not self._left:
            self._heed_people(book, t)
        self._take_in(observation)
        self._remarks.picture(observation.faults, book)
        waiting = [place.changed_at for place in self._places.values() if place.awake] + [r.t for r in self._reaches]
        if waiting and (not observation.busy or t - min(waiting) >= PATIENCE_SECONDS):
            if not observation.busy and self._rounds.deal(self._places, book, t):
                self._start_round(book, t)
            if book.game.round_number and not self._rounds.gathered:
                self._judge(observation, book)
            else:
                self._reaches.clear()
        if book.game.round_number:
            self._outside_turns(book, lambda: self._rounds.watch(observation, self._places, self._turns.seats, book))
        self._left = book.game

    def _heed_people(self, book: Book, t: float) -> None:
        """What people put in the log outranks what the places show, until those change."""
        game, left = book.game, self._left
        self._turns.forget_rivals()
        if left is None or game.round_number > left.round_number:
            self._rounds = Rounds(t)
        if left is None:
            return
        if book.steps and isinstance(book.steps[-1].action, Draw | End) and book.steps[-1].before is left:
            self._typed_draw_at = t
        piles, before = _as_they_lie(game), _as_they_lie(left)
        for pile, place in self._places.items():
            rejected = [card for card in before[pile] if card and card not in piles[pile] and card in place.cards]
            meant = [card for card in piles[pile] if card and card not in before[pile] and card not in place.cards]
            if len(rejected) == len(meant) == 1:
                place.read_as(rejected[0], meant[0])
            if piles[pile] != before[pile] and (rejected or not place.awake):
                place.settle(piles[pile])
            self._rereading.certainty |= dict.fromkeys(meant, 1.0)

    def _take_in(self, observation: Observation) -> None:
        t, sightings = observation.t, {sighting.pile: sighting for sighting in observation.sightings}
        for pile, place in self._places.items():
            place.see(sightings.get(pile), t)
        if 2 * len(sightings) >= len(PILES):
            self._missed_turns |= self._in_view_at is None or t - self._in_view_at > BLIND_SECONDS
            self._in_view_at = t
        self._reaches += [reach for reach in observation.reaches if reach.t - self._typed_draw_at > TYPED_SECONDS]
        if len(self._reaches) > FEW_CARDS * len(PILES):
            del self._reaches[0]

    def _start_round(self, book: Book, t: float) -> None:
        self._rounds, self._rereading = Rounds(t), Rereading()
        self._reaches.clear()
        self._has_reached = False
        self._turns.forget_rivals()
        for place in self._places.values():
            place.murky, place.settled = False, None
            place.dismissed.clear()
            place.aliases.clear()

    def _outside_turns(self, book: Book, work: Callable[[], object]) -> None:
        before = book.game
        work()
        if book.game is not before:
            self._turns.forget_rivals()

    def _judge(self, observation: Observation, book: Book) -> None:
        t, places = observation.t, self._places
        self._outside_turns(book, lambda: self._reconsider(book, t))
        taken_back, story = self._explain(book.game)
        if book.game.phase is not Phase.PLAYING and not _is_playing_on(story):
            return
        if self._must_wait(story, book.game, t):
            return
        if story.deeds or self._reaches:
            self._outside_turns(book, lambda: self._rounds.play_went_on(book, t))
        if taken_back:
            self._turns.record(TakenBack(), book)
        self._log(story, observation, book)
        piles = _as_they_lie(book.game)
        self._rereading.note_agreement(piles, places)
        for pile, place in places.items():
            if place.awake:
                self._settle(pile, piles, observation, book)

    def _reconsider(self, book: Book, t: float) -> None:
        if not self._rereading.mend(_as_they_lie(book.game), self._places, book) and not book.game.alarm:
            self._rereading.take_back(self._places, book, t)

    def _explain(self, game: Game) -> tuple[bool, Explanation]:
        """With an alarm open, the flagged cards either still lie there or were taken back."""
        story = explain(_as_they_lie(game), self._places, game.rules)
        if game.alarm is None or not (place := self._places[game.alarm.pile]).awake:
            return False, story
        without = explain(game.piles, self._places, game.rules)
        relaid = any(landing(deed.action) == game.alarm.pile and not deed.legal for deed in without.deeds)
        is_gone = _as_they_lie(game)[game.alarm.pile][-1] not in place.cards
        if (is_gone or not relaid) and without.total + LEGAL / 2 < story.total:
            return True, without
        return False, story

    def _must_wait(self, story: Explanation, game: Game, t: float) -> bool:
        """Never accuse while the table is in flux, or while something hidden could clear the player."""
        if all(deed.legal for deed in story.deeds):
            return False
        waited = t - max(self._places[landing(deed.action)].changed_at for deed in story.deeds)
        if deals.vanished(story.piles, self._places) or story.left_over > LIKELY_STRANGER:
            return waited < PUZZLED_SECONDS or len(deals.vanished(story.piles, self._places)) > 1
        is_hidden = not all(place.visible for place in self._places.values())
        emptied = [pile for pile in deals.vanished(game.piles, self._places) if not pile.is_stall]
        return is_hidden and bool(emptied) and waited < HIDDEN_PATIENCE_SECONDS

    def _log(self, story: Explanation, observation: Observation, book: Book) -> None:
        """Deeds keep the order that explains them; reaches to the middle go in between by their time."""
        deeds = _in_order_of_time(story, self._touch_of)
        for deed in deeds:
            touch = self._touch_of(deed)
            self._log_reaches(touch.t if touch else observation.t, observation, book)
            self._log_deed(deed, touch, story, book)
        if self._missed_turns and all(place.visible for place in self._places.values()):
            self._missed_turns = False
            if book.game.turn and not book.game.alarm:
                self._turns.record(Blind(), book)
        self._log_reaches(math.inf, observation, book)
        if self._stock_showed and observation.stock is False and book.game.stock <= FEW_CARDS:
            self._turns.record(StockGone(), book)
        self._stock_showed = observation.stock is True

    def _log_reaches(self, until: float, observation: Observation, book: Book) -> None:
        while self._reaches and self._reaches[0].t < until:
            reach, self._has_reached = self._reaches.pop(0), True
            if until < math.inf or book.game.turn:
                self._log_unread_cards(book, reach.t)
                self._turns.record(Reached(reach.bearing, reach.back, self._stock_showed), book)

    def _log_unread_cards(self, book: Book, before: float) -> None:
        """A card that could not be read still left somebody's hand, which counts once play goes on."""
        for pile in self._remarks.take_unread(before):
            place = self._places[pile]
            if place.murky and place.touch and book.game.turn:
                self._turns.record(Laid(Play(None, pile), place.touch.bearing, False), book, Basis.INFERRED)

    def _log_deed(self, deed: Deed, touch: Touch | None, story: Explanation, book: Book) -> None:
        action, steps = deed.action, len(book.steps)
        place = self._places[landing(action)]
        self._remarks.forget_unread(landing(action))
        self._log_unread_cards(book, touch.t if touch else math.inf)
        provable = self._is_provable(deed, touch, story, book)
        bearing = touch.bearing if touch else None
        if not self._turns.record(Laid(action, bearing, provable), book, Basis.INFERRED if deed.hidden else Basis.SEEN):
            return
        if isinstance(action, Move):
            place.aliases |= self._places[action.source].aliases
            self._places[action.source].murky = False
        if not deed.legal and not provable:
            self._remarks.caught_up(landing(action), book)
        self._remarks.turn(self._turns.stray, self._turns.seats, book.steps[steps:], book)
        place.murky = False

    def _is_provable(self, deed: Deed, touch: Touch | None, story: Explanation, book: Book) -> bool:
        """Red needs a hand seen to bring it, and sure readings of the card and of the one beneath."""
        pile = landing(deed.action)
        place, beneath = self._places[pile], _as_they_lie(book.game)[pile][-1:]
        if touch is None or place.murky or story.left_over > LIKELY_STRANGER:
            return False
        if deed.legal:  # only a missing draw could be wrong with it
            return isinstance(book.steps[-1].action, Deal | End) and not self._has_reached and not self._missed_turns
        top = story.piles[pile][-1]
        shown = place.cards.get(top) if top else None
        is_known = all(self._rereading.is_trusted(card) for card in beneath)
        return is_known and shown is not None and shown.is_sure and top not in place.aliases.values()

    def _touch_of(self, deed: Deed) -> Touch | None:
        action = deed.action
        place = self._places[landing(action)]
        shown = place.cards.get(action.card) if isinstance(action, Play) and action.card else None
        return shown.touch if shown else place.touch

    def _settle(self, pile: Pile, piles: Piles, observation: Observation, book: Book) -> None:
        place, cards = self._places[pile], piles[pile]
        has_stranger = any(shown.confidence >= LIKELY for shown in place.strangers(cards).values())
        was_unreadable = place.settled is None or place.settled[1]
        is_covered = place.unreadable and not was_unreadable and place.settled and place.picture[0] <= place.settled[0]
        if place.shows_top_of(cards) and not has_stranger and not is_covered:
            place.murky &= place.unreadable
            if not place.murky:
                self._remarks.forget_unread(pile)
            place.settle(cards)
        elif observation.t - place.changed_at >= PUZZLED_SECONDS and not observation.busy:
            others_vanished = set(deals.vanished(piles, self._places)) - {pile}
            if place.touch and place.touch.seconds and not others_vanished:
                place.murky = True
                self._remarks.unread(pile, place.changed_at, book)
            if not others_vanished and (place.cards or place.unreadable or pile.is_stall):
                place.settle(cards)


def _as_they_lie(game: Game) -> Piles:
    """The piles with any flagged play on them, since that is what the camera sees."""
    return after(game.piles, game.alarm.action) if game.alarm else game.piles


def _is_playing_on(story: Explanation) -> bool:
    """After a round, only a lawful card from a hand onto an untouched layout reopens it."""
    is_clean = story.left_over < LEGAL and all(deed.legal and not deed.hidden for deed in story.deeds)
    return is_clean and any(isinstance(deed.action, Play) for deed in story.deeds)


def _in_order_of_time(story: Explanation, touch_of: Callable[[Deed], Touch | None]) -> list[Deed]:
    """Earliest first, as far as deeds that share a pile allow."""

    def piles_of(deed: Deed) -> set[Pile]:
        return {landing(deed.action), getattr(deed.action, "source", landing(deed.action))}

    waiting, ordered = list(story.deeds), []
    while waiting:
        free = [d for at, d in enumerate(waiting) if all(piles_of(d).isdisjoint(piles_of(e)) for e in waiting[:at])]
        ordered.append(min(free, key=lambda deed: touch.t if (touch := touch_of(deed)) else -math.inf))
        waiting.remove(ordered[-1])
    return ordered
