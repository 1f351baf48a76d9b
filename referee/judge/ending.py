"""Sees a round to its end: reads the hands that are laid down, and asks if play stops with no hand counted empty."""

import math

from engine.actions import Deal
from engine.log.entries import Basis
from engine.rules.game import Phase
from referee.judge import hands
from referee.judge.book import Book, Question, appended
from referee.judge.deciding import questions
from referee.judge.deciding.log_edits import steps_of_round
from referee.judge.deciding.once import Once
from referee.judge.explaining import seats
from referee.judge.explaining.accounts import PLAYING_ON
from referee.judge.explaining.evidence import SURE, ShownHand, Witness
from referee.judge.round_judge import DOUBT_SECONDS, RoundJudge
from vision.observations import Observation

STALLED_SECONDS = 40.0
BARE_SECONDS = 8.0
UNREAD_HANDS_SECONDS = 20.0  # after the last play
HAND_STILL_SECONDS = 0.8


class Ending:
    def __init__(self, round_judge: RoundJudge, witness: Witness, dealt_at: float) -> None:
        self._round, self._witness, self._dealt_at = round_judge, witness, dealt_at
        self._once = Once()
        self._laid: list[ShownHand] = []
        self._laid_at = -math.inf

    def watch(self, observation: Observation, gathered_at: float | None, book: Book) -> None:
        t, game, best = observation.t, book.game, self._round.best
        played_at = max(deed.t for deed in best.deeds if isinstance(deed.action, (Deal, *PLAYING_ON)))
        is_playing = self.is_playing(book)
        if not is_playing or self._dealt_at < played_at > t - HAND_STILL_SECONDS:
            book.retract("blocked")
            book.retract("went_out")
        if game.phase is not Phase.WAITING_FOR_HANDS:
            book.retract("hands")
        if gathered_at is not None:
            if is_playing and t - gathered_at > BARE_SECONDS:
                self._ask_who_went_out(book)
            return
        if is_playing and not game.stock and (t - played_at > STALLED_SECONDS or book.is_asking("blocked")):
            self._once.ask(questions.blocked(game, steps_of_round(book.steps)), book)
        laid = self._weigh_hands(observation, played_at)
        if laid != self._laid or observation.busy:
            self._laid, self._laid_at = laid, t
        elif laid and t - self._laid_at >= HAND_STILL_SECONDS:
            self._read_hands(book)
        if t - max(played_at, self._laid_at) > BARE_SECONDS:
            self.ask_if_over(book)
        if t - played_at > UNREAD_HANDS_SECONDS and t - self._laid_at > DOUBT_SECONDS:
            self._ask_for_hands(book)

    def play_goes_on(self, book: Book) -> None:
        """The cards had seemed to be gathered, and are back."""
        self._once.forget("went_out")
        book.retract("went_out")

    def settle_hands(self, book: Book) -> None:
        """Go by the hands as they lie now, since no better view will come."""
        if self._laid:
            self._read_hands(book)
            self._ask_for_hands(book)

    def ask_if_over(self, book: Book) -> None:
        """Play has stopped. If a hand is nearly empty and the others are shown or paid for, it was miscounted."""
        game = book.game
        if not self.is_playing(book) or min(game.hands.values()) > hands.FEW_CARDS or book.is_asking("blocked"):
            return
        losers = len(game.round_players) - 1
        paid = () if game.stock else questions.passes_since_last_card(game, steps_of_round(book.steps))
        if 2 * len(self._laid) >= losers or len(paid) >= max(2, losers - 1):
            self._ask_who_went_out(book)

    def end_unseen(self, book: Book, t: float) -> None:
        """The next deal cannot wait for an answer, and the camera never voids a round: take the best guess."""
        self._round.stop_waiting(book, t)
        if book.game.phase is not Phase.PLAYING:
            return
        question = self._ask_who_went_out(book)
        if book.game.phase is Phase.PLAYING:
            guess = question.choices[0]
            for action in guess.actions:
                appended(book, action, Basis.INFERRED)
            book.notice("round_guessed", f"The last round's end was not seen. I took it as: {guess.label}.")
        book.retract(question.key)

    def is_playing(self, book: Book) -> bool:
        return book.game.phase is Phase.PLAYING and not self._round.best.is_over

    def _ask_who_went_out(self, book: Book) -> Question:
        question = questions.went_out(book.game, steps_of_round(book.steps))
        self._once.ask(question, book)
        return question

    def _weigh_hands(self, observation: Observation, played_at: float) -> list[ShownHand]:
        """Returns those that are laid down."""
        best = self._round.best
        if best.is_over:
            shown = (seen for spread in observation.spreads if spread.since > played_at for seen in spread.cards)
            self._round.note_shown({seen.card for seen in shown if seen.confidence > SURE and seen.looks > 1})
        in_view = hands.in_view(observation.spreads, self._witness.views, best.piles, played_at)
        in_view = hands.apart(in_view, self._round.hands_shown, best.game)
        laid = [hand for hand in in_view if hand.is_laid]
        if hands.are_hands_due(best.game):
            self._round.weigh_hands(in_view if best.is_over else laid, played_at, observation.t)
        return laid

    def _read_hands(self, book: Book) -> None:
        game = book.game
        bearings = seats.bearings(self._round.best.seats, game.players)
        shows = hands.shows(self._laid, game, bearings)
        if self.is_playing(book):
            losers = len(game.round_players) - 1
            has_everyone_shown = len(self._laid) > losers
            if not game.stock and (has_everyone_shown or len(shows) >= 2):
                self._once.ask(questions.blocked(game, steps_of_round(book.steps)), book)
            elif has_everyone_shown or len(shows) >= max(2, losers) or len(self._laid) >= max(3, losers):
                self._ask_who_went_out(book)
            return
        # Under the other scorings a shown king is fined, so showing is for everyone or nobody, from a phone.
        waiting_for = game.receipt.waiting_for if game.receipt else ()
        for show in shows:
            if show.player in waiting_for and self._once.is_first(f"shown {show.player} {game.hands}"):
                appended(book, show, Basis.SEEN)
        for name, size in hands.miscounted(self._laid, game, bearings).items():
            if name in waiting_for and self._once.is_first(f"hand of {name}"):
                text = f"I can read {size} of {name}'s cards, and counted {game.hands[name]}."
                book.notice("hand_miscounted", f"{text} Spread them out, or fix the count.")

    def _ask_for_hands(self, book: Book) -> None:
        """The score waits for hands that lie there. Either the count of one is wrong, or a card does not show."""
        game = book.game
        if not (self._laid and game.receipt and game.receipt.waiting_for) or any(
            map(book.is_asking, ("hands", "score"))
        ):
            return
        sizes = hands.miscounted(self._laid, game, seats.bearings(self._round.best.seats, game.players))
        for name in game.receipt.waiting_for:
            if name in sizes and name not in self._round.counted_by_people and self._once.is_first(f"count of {name}"):
                return book.ask(questions.how_many("hands", game, name, sizes[name], {game.hands[name]}))
        self._once.ask(questions.unread_hands(game.receipt.waiting_for), book)
