"""Follows one game: decides when the evidence is complete, and hands it to whichever part deals with it."""

import math

from engine.actions import Draw, End
from engine.piles import PILES
from engine.rules.game import Game, Phase
from referee.judge import proof
from referee.judge.book import Book
from referee.judge.clerk import Clerk
from referee.judge.explaining import as_they_lie, explain_game
from referee.judge.places import Place, see_all
from referee.judge.rereading import Rereading
from referee.judge.rounds import Rounds
from vision.observations import Observation, Sighting

WAKING_SECONDS = 2.0
PATIENCE_SECONDS = 0.45  # for other hands to leave, so that things are logged in their order


class Judge:
    def __init__(self) -> None:
        self._places = {pile: Place() for pile in PILES}
        self._clerk, self._rereading, self._rounds = Clerk(self._places), Rereading(), Rounds(0.0)
        self._started_at = math.inf
        self._game_as_left: Game | None = None

    def observe(self, observation: Observation, book: Book) -> None:
        t, sightings = observation.t, {sighting.pile: sighting for sighting in observation.sightings}
        if book.game is not self._game_as_left:
            self._heed_people(book, t)
        self._started_at = min(self._started_at, t)
        if not (sightings or observation.faults or book.game.round_number) and t - self._started_at > WAKING_SECONDS:
            sightings = {pile: Sighting(pile, ()) for pile in PILES}  # no layout yet, so the deal is still to come
        see_all(self._places, sightings, t)
        self._clerk.take_in(observation, book)
        if self._is_due(observation):
            if self._rounds.deal(observation, self._places, book):
                self._start_round(t)
            if not book.game.round_number:
                self._settle_bare_places()
            elif not self._rounds.gathered:
                self._judge(observation, book)
        if book.game.round_number:
            self._rounds.watch(observation, self._places, self._clerk.seats, book)
        self._game_as_left = book.game

    def _settle_bare_places(self) -> None:
        for place in self._places.values():
            if place.visible and not place.cards:
                place.settle(())

    def _is_due(self, observation: Observation) -> bool:
        news = [place.changed_at for place in self._places.values() if place.awake] + self._clerk.waiting_since
        return bool(news) and (not observation.busy or observation.t - min(news) >= PATIENCE_SECONDS)

    def _heed_people(self, book: Book, t: float) -> None:
        """What people put in the log outranks what the places show, until those change."""
        game, left = book.game, self._game_as_left
        if left is None or game.round_number > left.round_number:
            self._start_round(t)
            return
        if book.steps and (last := book.steps[-1]).before is left and isinstance(last.action, Draw | End):
            self._clerk.note_typed_draw(last.player, t)
        piles, before = as_they_lie(game), as_they_lie(left)
        for pile, place in self._places.items():
            rejected = [card for card in before[pile] if card and card not in piles[pile] and card in place.cards]
            meant = [card for card in piles[pile] if card and card not in before[pile] and card not in place.cards]
            if len(rejected) == len(meant) == 1:
                place.read_as(rejected[0], meant[0])
            if piles[pile] != before[pile] and (rejected or not place.awake):
                place.settle(piles[pile])
            self._rereading.certainty |= dict.fromkeys(meant, 1.0)

    def _start_round(self, t: float) -> None:
        self._rounds, self._rereading = Rounds(t), Rereading()
        self._clerk.start_round()
        for place in self._places.values():
            place.start_round()

    def _judge(self, observation: Observation, book: Book) -> None:
        t, places = observation.t, self._places
        if book.game.phase is Phase.PLAYING:
            self._rereading.reconsider(places, book)
        story = explain_game(book.game, places, self._clerk.pace)
        if book.game.phase is not Phase.PLAYING and not proof.reopens_round(story, book.steps):
            return
        if proof.must_wait(story, book.game, places, t, hurried=bool(self._clerk.waiting_since)):
            return
        if story.deeds or self._clerk.has_seen_draw:
            self._rounds.play_went_on(book, t)
        self._clerk.log(story, self._rereading, observation, book)
        piles = as_they_lie(book.game)
        self._rereading.note_agreement(piles, places)
        missing = set(proof.lately_vanished(piles, places, t))
        for pile, place in places.items():
            if not place.awake:
                continue
            if place.agrees_with(piles[pile]):
                self._clerk.note_legible(pile)
                place.settle(piles[pile])
            elif not place.visible:
                continue
            elif t - place.changed_at >= proof.PUZZLED_SECONDS and missing <= {pile}:
                self._clerk.note_puzzle(pile, book)
                place.settle(piles[pile])
