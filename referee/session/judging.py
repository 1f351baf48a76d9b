"""Hands observations to the judge, and the judge's calls to the log's writer. `run` and `watch` share it."""

import logging
from collections import deque
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress

from engine.actions import Action
from engine.errors import Refusal
from engine.log.entries import Basis
from engine.log.steps import Step
from engine.piles import Pile
from engine.rules.game import Game
from referee.judge import Judge
from referee.judge.book import Choice, Question
from referee.session.log_writer import LogWriter
from referee.session.storage.observation_log import ObservationLog
from referee.store import StoreError
from vision.observation_file import Item, ReadAgain, Seated
from vision.observations import Observation

Photograph = Callable[[Sequence[Pile]], bytes | None]

MOST_HELD_OBSERVATIONS = 3000  # about a quarter of an hour's play
STUMBLED = "The referee lost track for a moment, and is looking at the table afresh. Check the last few plays."

logger = logging.getLogger(__name__)


class JudgesBook:
    """The judge's view of the game. What it writes is stamped with `t`, the time of the latest observation.

    With `guesses`, nobody is there to ask, so each question is announced and its first choice is taken.
    `shown_faults` are the faults in the picture that the page shows already.
    """

    def __init__(self, writer: LogWriter, photograph: Photograph = lambda piles: None, guesses: bool = False) -> None:
        self.t = 0.0
        self.shown_faults: Sequence[str] = ()
        self._writer, self._photograph, self._guesses = writer, photograph, guesses

    @property
    def game(self) -> Game:
        return self._writer.log.game

    @property
    def steps(self) -> Sequence[Step]:
        return self._writer.log.steps

    @property
    def revision(self) -> int:
        return len(self._writer.log.entries)

    def append(self, action: Action, basis: Basis, *more: Action) -> None:
        self._writer.write(self._writer.log.prepare_append([action, *more], basis), t=self.t)

    def revise(self, edits: Mapping[str, Sequence[Action]], basis: Basis) -> None:
        self._writer.write(self._writer.log.prepare_revise(edits, basis), t=self.t)

    def notice(self, reason: str, text: str, choice: Choice | None = None) -> None:
        if reason not in self.shown_faults:
            self._writer.board.mention(reason, text, choice, self.t)

    def ask(self, question: Question) -> None:
        key = self._writer.board.ask(question, self._photograph(question.piles), self.t)
        if self._guesses:
            self._writer.board.dismiss(key)
            if (guess := question.choices[0]).actions and guess.instead_of is None:
                with suppress(Refusal):
                    self.append(guess.actions[0], Basis.INFERRED, *guess.actions[1:])

    def is_asking(self, key: str) -> bool:
        return self._writer.board.is_asking(key)

    def retract(self, key: str) -> None:
        self._writer.board.retract(key)


def hand_to(judge: Judge, item: Observation | Seated | ReadAgain, book: JudgesBook) -> None:
    if isinstance(item, Observation):
        book.t = round(item.t, 3)
        judge.observe(item, book)
        return
    if isinstance(item, Seated):
        judge.place_seat(item.player, item.bearing)
    else:
        judge.read_table_again()
    judge.review(book)


class Judging:
    """While the game is paused or nothing can be saved, observations are held. They are judged in order afterwards."""

    def __init__(
        self, writer: LogWriter, observation_log: ObservationLog, photograph: Photograph, new_judge: Callable[[], Judge]
    ) -> None:
        self._board, self._book = writer.board, JudgesBook(writer, photograph)
        self._observation_log, self._new_judge = observation_log, new_judge
        self._judge: Judge | None = None
        self._held: deque[Observation | Seated | ReadAgain] = deque(maxlen=MOST_HELD_OBSERVATIONS)

    def seats(self, players: tuple[str, ...]) -> dict[str, float]:
        return self._judge.seat_bearings(players) if self._judge else {}

    def start_afresh(self) -> None:
        self._held.clear()
        self._dismiss_judge()

    def hold(self, item: Observation | Seated | ReadAgain) -> None:
        self._held.append(item)

    def catch_up(self) -> None:
        """Raises StoreError if the disk fails. The observation at fault is then kept for a new judge."""
        if (judge := self._judge) and not self._held:
            self._survive(lambda: judge.review(self._book))
        while self._held:
            self._judge_first()
            self._held.popleft()

    def finish(self) -> None:
        """The film has ended."""
        if judge := self._judge:
            self._survive(lambda: judge.finish(self._book))

    def _judge_first(self) -> None:
        item: Item = self._held[0]
        self._observation_log.add(item)
        judge = self._judge = self._judge or self._new_judge()
        if isinstance(item, Observation):
            self._book.shown_faults = [fault.reason for fault in item.faults]
        self._survive(lambda: hand_to(judge, self._held[0], self._book))

    def _survive(self, work: Callable[[], None]) -> None:
        try:
            work()
        except StoreError:
            self._dismiss_judge()
            raise
        except Exception:  # typed play and the next observations must go on
            logger.exception("The judge failed at %.1f s.", self._book.t)
            self._dismiss_judge()
            self._board.mention("lost_track", STUMBLED)

    def _dismiss_judge(self) -> None:
        """A judge that was interrupted may believe in actions that were never written, so a new one starts."""
        self._judge = None
        self._board.retract()
