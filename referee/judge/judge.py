"""Follows one game: finds each deal, hands the round to a `RoundJudge`, and sees to the time between rounds."""

import math
from collections import deque

from engine.actions import Action, Deal
from engine.cards import Card
from engine.errors import Refusal
from engine.log.entries import Basis
from engine.piles import PILES, SLOTS, Pile
from engine.rules.game import Phase
from referee.judge import deals, hands
from referee.judge.book import Book, Question
from referee.judge.deciding import questions
from referee.judge.deciding.log_edits import steps_of_round
from referee.judge.explaining import seats
from referee.judge.explaining.accounts import PLAYING_ON
from referee.judge.explaining.evidence import SURE, Evidence, PileSeen, ShownHand, Witness
from referee.judge.round_judge import DOUBT_SECONDS, RoundJudge
from vision.observations import Observation, Visit

STALLED_SECONDS = 40.0
BARE_SECONDS = 8.0
UNREAD_HANDS_SECONDS = 20.0  # after the last play
HAND_STILL_SECONDS = 0.8
NO_STOCK_SECONDS = 6.0
MOST_EARLY_EVIDENCE = 40
NO_ACCUSING = ("no_colour", "falling_behind")  # faults under which a wrong card may be the camera's own mistake
NOT_A_DEAL = "These cards are not a fresh deal. Gather them, and deal to start the round."
NO_STOCK = "I cannot see the stock, so I go by whose arm it is. Lay the stock face down where the camera can see it."


class Judge:
    def __init__(self) -> None:
        self._witness = Witness()
        self._round: RoundJudge | None = None
        self._seats: seats.Seats = {}
        self._since: dict[tuple[Pile, Card], float] = {}  # when each card that shows was first seen in its pile
        self._early: deque[Evidence] = deque(maxlen=MOST_EARLY_EVIDENCE)  # seen before the deal was logged
        self._gathered_at: float | None = None
        self._dealt_at = self._hands_changed_at = self._t = -math.inf
        self._hands: list[ShownHand] = []
        self._said: set[str] = set()
        self._asked: dict[str, Question] = {}
        self._faults: set[str] = set()
        self._has_looked = False

    def seat_bearings(self, players: tuple[str, ...]) -> dict[str, float]:
        return seats.bearings(self._round.best.seats if self._round else self._seats, players)

    def place_seat(self, player: str, bearing: float) -> None:
        """A person says where this player sits."""
        self._seats = seats.placed(self._seats, player, bearing)
        if self._round:
            self._round.place_seat(player, bearing)

    def read_table_again(self) -> None:
        """Take the piles as they lie, whatever was made of them before."""
        if self._round:
            self._round.forget_corrections()
            self._round.weigh((piece, None) for piece in self._witness.afresh(self._t, True, self._witness.views))

    def observe(self, observation: Observation, book: Book) -> None:
        self._t = t = observation.t
        self._follow_log(book)
        self._say_faults(observation, book)
        pieces = self._witness.take_in(observation)
        views = self._witness.views
        self._since = {
            (pile, seen.card): self._since.get((pile, seen.card), view.t)
            for pile, view in views.items()
            for seen in view.cards
        }
        if self._round and not self._has_looked and len(views) == len(PILES):  # the referee was off for a while
            self._has_looked, pieces = True, [(piece, None) for piece in self._witness.afresh(t, True, views)]
        elif not self._has_looked and self._round:
            pieces = []
        self._watch_gathering(observation, book)
        if self._round and self._gathered_at is None:
            self._round.weigh(pieces)
            self._round.weigh_what_lasts(t)
        self._early.extend(piece for piece, _ in pieces)
        self._look_for_deal(book)
        self.review(book)
        if self._round:
            self._round.remark_on_undone(book, t)
            self._watch_ending(observation, self._round, book)

    def review(self, book: Book) -> None:
        """Make the calls that are due. Call this also after a person has changed the log or answered a question."""
        self._follow_log(book)
        if self._round:
            self._round.is_picture_at_fault = not self._faults.isdisjoint(NO_ACCUSING)
            self._round.make_calls(book, self._t)
            if book.revision != self._round.revision or (self._round.awaits_answer and not book.is_asking("score")):
                self._follow_log(book)  # where nobody is there to ask, the best guess came back at once
                self._round.make_calls(book, self._t, may_accuse=False)

    def finish(self, book: Book) -> None:
        """The camera has ended, so there is no point in waiting for more evidence."""
        if self._round and book.game.phase is Phase.PLAYING and not self._round.best.is_over:
            self._ask_if_over(book)
        for _ in range(len(book.game.players) + 1):  # each hand may need a question
            self._t += DOUBT_SECONDS
            if self._round and self._hands and self._gathered_at is None:
                self._read_hands(book.game.phase is Phase.PLAYING and not self._round.best.is_over, book)
                self._ask_for_hands(book)
            self.review(book)

    def _follow_log(self, book: Book) -> None:
        number = book.game.round_number
        if self._round and self._round.number == number:
            self._round.heed_people(book, self._t)
        elif number:
            self._start_round(book, self._t)
        else:
            self._round = None

    def _start_round(self, book: Book, t: float, dealers_arm: Visit | None = None) -> RoundJudge:
        known = (
            {**self._round.best.seats, **{n: s for n, s in self._seats.items() if n not in self._round.best.seats}}
            if self._round
            else self._seats
        )
        self._round = RoundJudge(
            book,
            self._witness,
            {name: seat for name, seat in known.items() if name in book.game.players},
            t,
            dealers_arm,
        )
        self._gathered_at, self._dealt_at, self._said = None, t, set()
        self._witness.start_round()
        return self._round

    def _say_faults(self, observation: Observation, book: Book) -> None:
        for fault in observation.faults:
            if fault.reason not in self._faults:
                book.notice(fault.reason, fault.text)
        self._faults = {fault.reason for fault in observation.faults}
        if "falling_behind" in self._faults:
            self._ask_once(questions.missed_plays(), book)

    def _watch_gathering(self, observation: Observation, book: Book) -> None:
        views, piles = self._witness.views, book.game.piles
        if self._round and deals.is_gathered(piles, views):
            self._gathered_at = self._t if self._gathered_at is None else self._gathered_at
        elif (
            self._round
            and self._gathered_at is not None
            and deals.tops_gone(piles, views) < 2
            and not deals.is_replaced(piles, views)
        ):
            self._gathered_at = None
            self._said.discard("went_out")
            book.retract("went_out")
            self._round.weigh((piece, None) for piece in self._witness.afresh(self._t, True, views))

    def _look_for_deal(self, book: Book) -> None:
        game, views, t = book.game, self._witness.views, self._t
        is_cleared = self._gathered_at is not None
        if game.phase is Phase.OVER or not (
            is_cleared or not game.round_number or deals.is_replaced(game.piles, views)
        ):
            return
        found = deals.find_deal(game, views, self._since, t)
        if found is None:
            is_stale = (
                len({pile for pile, _ in self._since}) > len(SLOTS) and t - max(self._since.values()) > BARE_SECONDS
            )
            if is_stale and not game.round_number and self._is_first("not_a_deal"):
                book.notice("not_a_deal", NOT_A_DEAL)
            return
        if game.round_number and deals.is_last_round(found.deal, game.piles, views, is_cleared and game.turn is None):
            return
        if self._round:
            self._end_unseen(self._round, book)
        if book.game.phase is Phase.OVER or not _appended(book, found.deal, Basis.SEEN):
            return
        round_judge, self._has_looked = self._start_round(book, found.t, found.arm), True
        if found.has_early_plays:
            self._witness.note_blind(found.t)
        # The table as it was when the deal was complete, and then all that has been seen since.
        later = [piece for piece in self._early if (piece.view.t if isinstance(piece, PileSeen) else piece.t) > found.t]
        first = {
            piece.view.pile: piece.view
            for piece in self._early
            if isinstance(piece, PileSeen) and piece.view.clear and piece.view.t <= found.t
        }
        pieces = self._witness.afresh(found.t, True, first) if found.has_early_plays else []
        round_judge.weigh(
            (piece, None) for piece in (*pieces, *(piece._replace(t=max(piece.t, found.t + 0.01)) for piece in later))
        )

    def _end_unseen(self, round_judge: RoundJudge, book: Book) -> None:
        """The next deal cannot wait for an answer, and the camera never voids a round: take the best guess."""
        round_judge.stop_waiting(book, self._t)
        if book.game.phase is not Phase.PLAYING:
            return
        question = questions.went_out(book.game, steps_of_round(book.steps))
        self._ask_once(question, book)
        if book.game.phase is Phase.PLAYING:
            for action in question.choices[0].actions:
                _appended(book, action, Basis.INFERRED)
            book.notice(
                "round_guessed", f"The last round's end was not seen. I took it as: {question.choices[0].label}."
            )
        book.retract(question.key)

    def _watch_ending(self, observation: Observation, round_judge: RoundJudge, book: Book) -> None:
        t, game, best = self._t, book.game, round_judge.best
        played_at = max(deed.t for deed in best.deeds if isinstance(deed.action, (Deal, *PLAYING_ON)))
        is_playing = game.phase is Phase.PLAYING and not best.is_over
        if not is_playing or self._dealt_at < played_at > t - HAND_STILL_SECONDS:
            book.retract("blocked")
            book.retract("went_out")
        if game.phase is not Phase.WAITING_FOR_HANDS:
            book.retract("hands")
        if self._gathered_at is not None:
            if is_playing and t - self._gathered_at > BARE_SECONDS:
                self._ask_once(questions.went_out(game, steps_of_round(book.steps)), book)
            return
        is_unseen = self._witness.has_no_stock or best.is_stock_unseen
        is_due = is_playing and game.stock and t - self._dealt_at > NO_STOCK_SECONDS
        if is_due and is_unseen and self._is_first("no_stock"):
            book.notice("stock_out_of_view", NO_STOCK)
        if is_playing and not game.stock and (t - played_at > STALLED_SECONDS or book.is_asking("blocked")):
            self._ask_once(questions.blocked(game), book)
        if best.is_over:
            shown = (seen for spread in observation.spreads if spread.since > played_at for seen in spread.cards)
            round_judge.note_shown({seen.card for seen in shown if seen.confidence > SURE and seen.looks > 1})
        in_view = hands.in_view(observation.spreads, self._witness.views, best.piles, played_at)
        in_view = hands.apart(in_view, round_judge.hands_shown, best.game)
        laid = [hand for hand in in_view if hand.is_laid]
        if hands.are_hands_due(best.game):
            round_judge.weigh_hands(in_view if best.is_over else laid, played_at, t)
        if laid != self._hands or observation.busy:
            self._hands, self._hands_changed_at = laid, t
        elif laid and t - self._hands_changed_at >= HAND_STILL_SECONDS:
            self._read_hands(is_playing, book)
        if is_playing and t - max(played_at, self._hands_changed_at) > BARE_SECONDS:
            self._ask_if_over(book)
        if t - played_at > UNREAD_HANDS_SECONDS and t - self._hands_changed_at > DOUBT_SECONDS:
            self._ask_for_hands(book)

    def _read_hands(self, is_playing: bool, book: Book) -> None:
        game = book.game
        bearings = self.seat_bearings(game.players)
        shows = hands.shows(self._hands, game, bearings)
        if is_playing:
            losers = len(game.round_players) - 1
            has_everyone_shown = len(self._hands) > losers
            if not game.stock and (has_everyone_shown or len(shows) >= 2):
                self._ask_once(questions.blocked(game), book)
            elif has_everyone_shown or len(shows) >= max(2, losers) or len(self._hands) >= max(3, losers):
                self._ask_once(questions.went_out(game, steps_of_round(book.steps)), book)
            return
        # Under the other scorings a shown king is fined, so showing is for everyone or nobody, from a phone.
        waiting_for = game.receipt.waiting_for if game.receipt else ()
        for show in shows:
            if show.player in waiting_for and self._is_first(f"shown {show.player} {game.hands}"):
                _appended(book, show, Basis.SEEN)
        for name, size in hands.miscounted(self._hands, game, bearings).items():
            if name in waiting_for and self._is_first(f"hand of {name}"):
                text = f"I can read {size} of {name}'s cards, and counted {game.hands[name]}."
                book.notice("hand_miscounted", f"{text} Spread them out, or fix the count.")

    def _ask_if_over(self, book: Book) -> None:
        """Play has stopped. With hands lying face up and one nearly empty, the last card was probably miscounted."""
        game = book.game
        are_hands_down = 2 * len(self._hands) >= len(game.round_players) - 1
        if are_hands_down and min(game.hands.values()) <= hands.FEW_CARDS and not book.is_asking("blocked"):
            self._ask_once(questions.went_out(game, steps_of_round(book.steps)), book)

    def _ask_for_hands(self, book: Book) -> None:
        """The score waits for hands that lie there. Either the count of one is wrong, or a card does not show."""
        game = book.game
        if not (self._round and self._hands and game.receipt and game.receipt.waiting_for) or book.is_asking("hands"):
            return
        sizes = hands.miscounted(self._hands, game, self.seat_bearings(game.players))
        for name in game.receipt.waiting_for:
            if name in sizes and name not in self._round.counted_by_people and self._is_first(f"count of {name}"):
                return book.ask(questions.how_many("hands", name, sizes[name], {game.hands[name]}))
        self._ask_once(questions.unread_hands(game.receipt.waiting_for), book)

    def _ask_once(self, question: Question, book: Book) -> None:
        """One that is still open is asked afresh if play has changed what its answers must write."""
        is_outdated = book.is_asking(question.key) and self._asked.get(question.key) != question
        if self._is_first(question.key) or is_outdated:
            self._asked[question.key] = question
            book.ask(question)

    def _is_first(self, key: str) -> bool:
        is_first = key not in self._said
        self._said.add(key)
        return is_first


def _appended(book: Book, action: Action, basis: Basis) -> bool:
    try:
        book.append(action, basis)
    except Refusal:
        return False
    return True
