"""The judge's work between the last play of one round and the first of the next."""

from collections.abc import Mapping, Sequence

from engine.actions import Action, Blocked, Deal, Show, WentOut
from engine.cards import Card
from engine.errors import Refusal
from engine.log.log import Basis
from engine.piles import SLOTS, Pile
from engine.rules.game import Phase
from referee.judge import deals, endings
from referee.judge.book import Book, Question
from referee.judge.explaining import as_they_lie
from referee.judge.places import Place
from referee.judge.seats import Seats
from vision.observations import Observation, Spread

NOT_A_DEAL = "not_a_deal"
STALLED_SECONDS = 40.0
BARE_SECONDS = 8.0
HAND_STILL_SECONDS = 0.8


class Rounds:
    """One is made for each round. `gathered` says that its cards have left the table."""

    def __init__(self, t: float) -> None:
        self.gathered = False
        self._bare_since: float | None = None
        self._played_at = self._spreads_changed_at = t
        self._asked: set[str] = set()
        self._open: set[str] = set()
        self._spare: set[Card | None] = set()
        self._loose: set[Card] = set()
        self._shown: set[str] = set()

    def play_went_on(self, book: Book, t: float) -> None:
        """Cards that lay about during play are nobody's hand, and a round that we took to be over was not."""
        self._played_at, self._spare = t, set(self._loose)
        self._retract(book)
        tail = []
        for step in reversed(book.steps):
            if not isinstance(step.action, Blocked | WentOut | Show) or step.basis is Basis.TOLD:
                break
            tail.append(step.id)
        if tail:
            book.revise(dict.fromkeys(tail, ()), Basis.INFERRED)
            self._shown.clear()

    def deal(self, observation: Observation, places: Mapping[Pile, Place], book: Book) -> bool:
        """Logs a deal if a new one lies on the table."""
        game = book.game
        if game.phase is Phase.OVER or not (self.gathered or not game.round_number or _is_replaced(book, places)):
            return False
        deal = deals.find_deal(game, places, observation.t, observation.busy)
        if deal is None and not game.round_number:
            self._note_stale_table(places, book, observation.t)
        if deal is None or self._is_last_round(deal, places, book):
            return False
        if game.phase is Phase.PLAYING:
            self._end_unseen(book)
        self._retract(book)
        return book.game.phase is not Phase.OVER and _appended(book, deal, Basis.SEEN)

    def watch(self, observation: Observation, places: Mapping[Pile, Place], seats: Seats, book: Book) -> None:
        t, game = observation.t, book.game
        spreads = endings.with_overflow(observation.spreads, places, as_they_lie(game))
        loose = {card for spread in spreads for card in endings.cards_of(spread)}
        if loose != self._loose or observation.busy:
            self._loose, self._spreads_changed_at = loose, t
        if game.phase is not Phase.PLAYING:
            self._retract(book)
        if not observation.busy:
            self._watch_gathering(places, book, t)
        if t - self._spreads_changed_at >= HAND_STILL_SECONDS and not self.gathered:
            self._read_hands(spreads, seats.completed(game.players), book)
        game = book.game
        if (
            game.phase is Phase.PLAYING
            and not game.stock
            and not self.gathered
            and t - self._played_at > STALLED_SECONDS
        ):
            self._ask_once(endings.blocked_question(), book)

    def _is_last_round(self, deal: Deal, places: Mapping[Pile, Place], book: Book) -> bool:
        """The same cards may be dealt again, but then the rest of the old round has gone."""
        piles = book.game.piles
        is_alike = sum(card in piles[pile] for pile, card in deal.piles.items()) >= len(deal.piles) - 1
        tops_gone = sum(not place.shows_top_of(piles[pile]) for pile, place in places.items())
        return is_alike and not (self.gathered and book.game.phase is not Phase.PLAYING and tops_gone > 1)

    def _note_stale_table(self, places: Mapping[Pile, Place], book: Book, t: float) -> None:
        occupied = [place.changed_at for place in places.values() if place.picture[0]]
        if len(occupied) > len(SLOTS) and t - max(occupied) > BARE_SECONDS and NOT_A_DEAL not in self._asked:
            self._asked.add(NOT_A_DEAL)
            book.notice(NOT_A_DEAL, "These cards are not a fresh deal. Gather them, and deal to start the round.")

    def _watch_gathering(self, places: Mapping[Pile, Place], book: Book, t: float) -> None:
        if deals.is_gathered(book.game.piles, places):
            self.gathered, self._bare_since = True, self._bare_since or t
            if book.game.phase is Phase.PLAYING and t - self._bare_since > BARE_SECONDS:
                self._ask_once(endings.went_out_question(book.game, book.steps), book)
        elif (
            self.gathered
            and all(p.visible for p in places.values())
            and len(deals.vanished(book.game.piles, places)) < 2
        ):
            self.gathered, self._bare_since = False, None
            self._retract(book)

    def _read_hands(self, spreads: Sequence[Spread], seats: Seats, book: Book) -> None:
        game = book.game
        not_hands = self._spare | {card for cards in game.piles.values() for card in cards}
        shows = endings.laid_down(spreads, not_hands, game, seats) if self._loose - not_hands else []
        if game.phase is Phase.PLAYING:
            if len(shows) >= 2 and not game.stock:
                self._ask_once(endings.blocked_question(), book)
            elif len(shows) >= max(2, len(game.round_players) - 1):
                self._ask_once(endings.went_out_question(game, book.steps), book)
            return
        told = {step.action.player for step in book.steps[-len(game.players) :] if isinstance(step.action, Show)}
        for show in shows:
            if show.player not in self._shown and show.player not in told and _appended(book, show, Basis.SEEN):
                self._shown.add(show.player)
        waiting_for = book.game.receipt.waiting_for if book.game.receipt else ()
        for name, text in endings.miscounted(spreads, not_hands, game, seats).items():
            if name in waiting_for and f"hand of {name}" not in self._asked:
                self._asked.add(f"hand of {name}")
                book.notice("hand_miscounted", text)

    def _end_unseen(self, book: Book) -> None:
        """The next deal cannot wait for an answer, and the camera never voids a round: take the best guess."""
        question = endings.went_out_question(book.game, book.steps)
        self._ask_once(question, book)
        if book.game.phase is Phase.PLAYING:
            for action in question.choices[0].actions:
                _appended(book, action, Basis.INFERRED)
            book.notice(
                "round_guessed", f"The last round's end was not seen. I took it as: {question.choices[0].label}."
            )

    def _ask_once(self, question: Question, book: Book) -> None:
        if question.key not in self._asked:
            self._asked.add(question.key)
            self._open.add(question.key)
            book.ask(question)

    def _retract(self, book: Book) -> None:
        while self._open:
            book.retract(self._open.pop())


def _is_replaced(book: Book, places: Mapping[Pile, Place]) -> bool:
    """The cards were gathered and dealt again out of sight."""
    piles = book.game.piles
    occupied = [pile for pile in places if any(piles[pile])]
    return sum(places[pile].cards.keys().isdisjoint(piles[pile]) for pile in occupied) >= max(4, len(occupied) - 1)


def _appended(book: Book, action: Action, basis: Basis) -> bool:
    try:
        book.append(action, basis)
    except Refusal:
        return False
    return True
