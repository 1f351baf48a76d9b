"""The judge's book when nobody is there: it keeps the log in memory, and answers questions with the best guess."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from itertools import count

from engine import Game, Log, Refusal
from engine.actions import Action
from engine.events import Event, notice
from engine.log.log import Basis, Step
from referee.judge.book import Choice, Question


class UnattendedBook:
    """Each event goes to `announce`, stamped with `t`, which the caller keeps at the newest frame's time."""

    def __init__(self, log: Log, announce: Callable[[Event], None]) -> None:
        self.log, self.t = log, 0.0
        self._announce, self._remarks = announce, count(1)

    @property
    def game(self) -> Game:
        return self.log.game

    @property
    def steps(self) -> Sequence[Step]:
        return self.log.steps

    def append(self, action: Action, basis: Basis) -> None:
        self._say(self.log.append(action, basis))

    def revise(self, edits: Mapping[str, Sequence[Action]], basis: Basis) -> None:
        self._say(self.log.revise(edits, basis))

    def notice(self, reason: str, text: str, choice: Choice | None = None) -> None:
        self.remark(notice(reason, text))

    def ask(self, question: Question) -> None:
        guess = question.choices[0]
        self.remark({"event": "question", "text": question.text, "guess": guess.label})
        with suppress(Refusal):
            for action in guess.actions:
                self.append(action, Basis.INFERRED)

    def retract(self, key: str) -> None:
        """Every question was answered as it was asked."""

    def remark(self, event: Event) -> None:
        """Announce an event that no entry of the log stands behind."""
        self._say([{**event, "id": f"r{next(self._remarks)}"}])

    def _say(self, events: Iterable[Event]) -> None:
        for event in events:
            self._announce({**event, "t": round(self.t, 2)})
