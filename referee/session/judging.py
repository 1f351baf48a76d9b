"""Hands the camera's observations to the judge, and keeps the judge's book."""

import logging
from collections import deque
from collections.abc import Callable, Mapping, Sequence
from typing import Protocol

from engine.actions import Action
from engine.log.entries import Basis
from engine.log.steps import Step
from engine.piles import Pile
from engine.rules.game import Game
from referee.judge.book import Book, Choice, Question
from referee.session.log_writer import LogWriter
from referee.session.observation_log import ObservationLog
from referee.store import StoreError
from vision.observations import Observation

Photograph = Callable[[Sequence[Pile]], bytes | None]

MOST_HELD = 3000  # about a quarter of an hour's play
STUMBLED = "The referee lost track for a moment, and is looking at the table afresh. Check the last few plays."

log = logging.getLogger(__name__)


class Observer(Protocol):
    def observe(self, observation: Observation, book: Book) -> None: ...


class LiveBook:
    """The judge's view of the game while it looks at one observation."""

    def __init__(self, writer: LogWriter, photograph: Photograph, observation: Observation) -> None:
        self._photograph = photograph
        self._writer, self._observation = writer, observation
        self._t = round(observation.t, 3)

    @property
    def game(self) -> Game:
        return self._writer.log.game

    @property
    def steps(self) -> Sequence[Step]:
        return self._writer.log.steps

    def append(self, action: Action, basis: Basis) -> None:
        self._writer.write(self._writer.log.prepare_append([action], basis), t=self._t)

    def revise(self, edits: Mapping[str, Sequence[Action]], basis: Basis) -> None:
        self._writer.write(self._writer.log.prepare_revise(edits, basis), t=self._t)

    def notice(self, reason: str, text: str, choice: Choice | None = None) -> None:
        # A fault in the picture is shown for as long as it lasts, game or no game, so it is up already.
        if all(fault.reason != reason for fault in self._observation.faults):
            self._writer.board.mention(reason, text, choice, self._t)

    def ask(self, question: Question) -> None:
        self._writer.board.ask(question, self._photograph(question.piles), self._t)

    def retract(self, key: str) -> None:
        self._writer.board.retract(key)


class Judging:
    """While nothing can be saved, observations are held, and they are judged in order once it can."""

    def __init__(
        self,
        writer: LogWriter,
        observation_log: ObservationLog,
        photograph: Photograph,
        new_judge: Callable[[], Observer],
    ) -> None:
        self._observation_log, self._photograph = observation_log, photograph
        self._writer, self._new_judge = writer, new_judge
        self._judge: Observer | None = None
        self._held: deque[Observation] = deque(maxlen=MOST_HELD)

    def start_afresh(self) -> None:
        self._held.clear()
        self._dismiss_judge()

    def hold(self, observation: Observation) -> None:
        self._held.append(observation)

    def catch_up(self) -> None:
        """Raises StoreError if the disk fails. The observation at fault is then kept for a new judge."""
        while self._held:
            observation = self._held[0]
            self._observation_log.add(observation)
            self._judge = self._judge or self._new_judge()
            try:
                self._judge.observe(observation, LiveBook(self._writer, self._photograph, observation))
            except StoreError:
                self._dismiss_judge()
                raise
            except Exception:  # typed play and the next observations must go on
                log.exception("The judge failed at %.1f s.", observation.t)
                self._dismiss_judge()
                self._writer.board.mention("lost_track", STUMBLED)
            self._held.popleft()

    def _dismiss_judge(self) -> None:
        """One that was interrupted may believe in actions that were never written."""
        self._judge = None
        self._writer.board.retract()
