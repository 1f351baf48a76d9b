"""Sees a round to its end: reads the hands that are laid down, and asks if play stops with no hand counted empty."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace

from engine.actions import Draw, Move, Play
from engine.log.entries import Basis
from engine.log.steps import Step
from engine.rules.game import Game, Phase
from referee.judge import hands
from referee.judge.book import Book, Question, appended
from referee.judge.deciding import questions
from referee.judge.deciding.asking import Asking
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

AboutTheEnd = Callable[[Game, Sequence[Step]], Question]


class Ending:
    """`gathered_at` is when the piles were seen to be gathered, for as long as they stay away."""

    def __init__(self, round_judge: RoundJudge, witness: Witness, asking: Asking) -> None:
        self.round, self._witness, self._asking = round_judge, witness, asking
        self.gathered_at: float | None = None
        self._once = Once()
        self._laid: list[ShownHand] = []
        self._laid_at = self._stopped_at = -math.inf
        self._about_the_end: AboutTheEnd | None = None  # what to ask, since play stopped
        self._are_hands_late = False

    def watch(self, observation: Observation, book: Book) -> None:
        t, played_at = observation.t, self.round.best.last_time(*PLAYING_ON)
        if self._about_the_end and self.round.best.last_time(Play, Move, Draw) > self._stopped_at:
            self.play_goes_on()
        if self.gathered_at is not None:
            if t - self.gathered_at > BARE_SECONDS:
                self._about_the_end, self._stopped_at = questions.went_out, t
            return
        laid = self._weigh_hands(observation, played_at)
        if laid != self._laid or observation.busy:
            self._laid, self._laid_at = laid, t
        self._conclude(book, t, t - played_at, t - self._laid_at)

    def finish(self, book: Book, t: float) -> None:
        """As if the table lay still for a while, but not so long that a film which ends in mid-play seems stalled."""
        if self.gathered_at is None:
            more = STALLED_SECONDS - BARE_SECONDS
            self._conclude(book, t, t - self.round.best.last_time(*PLAYING_ON) + more, more)

    def doubts(self, book: Book) -> list[Question]:
        if self.is_playing(book):
            return [self._about_the_end(book.game, steps_of_round(book.steps))] if self._about_the_end else []
        return self._about_the_hands(book.game) if self._are_hands_late else []

    def play_goes_on(self) -> None:
        self.gathered_at = self._about_the_end = None
        self._asking.forget("went_out", "blocked")

    def end_unseen(self, book: Book, t: float) -> None:
        """The next deal cannot wait for an answer, and the camera never voids a round: take the best guess."""
        self.round.stop_waiting(book, t)
        if book.game.phase is not Phase.PLAYING:
            return
        question = questions.went_out(book.game, steps_of_round(book.steps))
        self._asking.put([question], (), book)
        if book.game.phase is Phase.PLAYING:
            guess = question.choices[0]
            for action in guess.actions:
                appended(book, action, Basis.INFERRED)
            book.notice("round_guessed", f"The last round's end was not seen. I took it as: {guess.label}.")
        self._asking.put((), (), book)

    def is_playing(self, book: Book) -> bool:
        return book.game.phase is Phase.PLAYING and not self.round.best.is_over

    def _bearings(self, game: Game) -> dict[str, float]:
        return seats.bearings(self.round.best.seats, game.players)

    def _conclude(self, book: Book, t: float, unplayed_seconds: float, still_seconds: float) -> None:
        """By how long nobody has played, and for how long the table and any hands on it have lain still."""
        laid = self._laid if still_seconds >= HAND_STILL_SECONDS else []
        if not self.is_playing(book):
            self._read_hands(laid, book)
            self._are_hands_late |= unplayed_seconds > UNREAD_HANDS_SECONDS and still_seconds > DOUBT_SECONDS
        elif self._about_the_end is None:
            self._about_the_end = self._sign_of_the_end(book, laid, unplayed_seconds, still_seconds)
            self._stopped_at, self._are_hands_late = t, False

    def _sign_of_the_end(
        self, book: Book, laid: Sequence[ShownHand], unplayed_seconds: float, still_seconds: float
    ) -> AboutTheEnd | None:
        game = book.game
        losers = len(game.round_players) - 1
        shown = len(hands.shows(laid, game, self._bearings(game))) if laid else 0
        if not game.stock and (len(laid) > losers or shown >= 2):
            return questions.blocked
        if len(laid) > losers or shown >= max(2, losers) or len(laid) >= max(3, losers):
            return questions.went_out
        # A nearly empty hand was miscounted, if the others are shown or paid for.
        if min(unplayed_seconds, still_seconds) > BARE_SECONDS and min(game.hands.values()) <= hands.FEW_CARDS:
            paid = () if game.stock else questions.passes_since_last_card(game, steps_of_round(book.steps))
            if 2 * len(laid) >= losers or len(paid) >= max(2, losers - 1):
                return questions.went_out
        return questions.blocked if not game.stock and unplayed_seconds > STALLED_SECONDS else None

    def _weigh_hands(self, observation: Observation, played_at: float) -> list[ShownHand]:
        """Returns those that are laid down."""
        best = self.round.best
        if best.is_over:
            shown = (seen for spread in observation.spreads if spread.since > played_at for seen in spread.cards)
            self.round.note_shown({seen.card for seen in shown if seen.confidence > SURE and seen.looks > 1})
        in_view = hands.in_view(observation.spreads, self._witness.views, best.piles, played_at)
        in_view = hands.apart(in_view, self.round.hands_shown, best.game)
        laid = [hand for hand in in_view if hand.is_laid]
        if hands.are_hands_due(best.game):
            self.round.weigh_hands(in_view if best.is_over else laid, played_at, observation.t)
        return laid

    def _read_hands(self, laid: Sequence[ShownHand], book: Book) -> None:
        """Only where the score waits for them. Elsewhere a shown king is fined, so everyone shows or nobody does."""
        game = book.game
        if not (laid and (waiting_for := _waiting_for(game))):
            return
        bearings = self._bearings(game)
        for show in hands.shows(laid, game, bearings):
            if show.player in waiting_for and self._once.is_first(f"shown {show.player} {game.hands}"):
                appended(book, show, Basis.SEEN)
        for name, size in hands.miscounted(laid, game, bearings).items():
            if name in waiting_for and self._once.is_first(f"hand of {name}"):
                text = f"I can read {size} of {name}'s cards, and counted {game.hands[name]}."
                book.notice("hand_miscounted", f"{text} Spread them out, or fix the count.")

    def _about_the_hands(self, game: Game) -> list[Question]:
        """The score waits for hands that lie there. Either the count of one is wrong, or a card does not show."""
        if not (self._laid and (waiting_for := _waiting_for(game))):
            return []
        sizes = hands.miscounted(self._laid, game, self._bearings(game))
        counts = [
            replace(questions.how_many(game, name, sizes[name], {game.hands[name]}), key=f"laid {name}")
            for name in waiting_for
            if name in sizes and name not in self.round.crowning.counted_by_people
        ]
        return [*counts, questions.unread_hands(waiting_for)]


def _waiting_for(game: Game) -> Sequence[str]:
    receipt = game.receipt
    return receipt.waiting_for if receipt else ()
