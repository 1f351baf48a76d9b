"""The amber notices and the open question: what the referee has to say that is no part of the game's log."""

import math
import secrets
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from itertools import count

from engine.events import Announcement, Event, NoticeEvent, QuestionEvent, UndoEvent
from referee.judge import book
from webui.table import Notice, Refused, ShownQuestion, TableConflict

PASSING_SECONDS = 45.0
AMBER_SECONDS = 4.0
MOST_PASSING_NOTICES = 4


@dataclass(frozen=True, slots=True)
class _Pinned:
    notice: Notice
    since: float
    seconds: float
    choice: book.Choice | None = None


@dataclass(frozen=True, slots=True)
class _Asked:
    question: book.Question
    shown: ShownQuestion
    picture: bytes | None


class NoticeBoard:
    """Whatever is put up goes to `announce` as an event, whose id is its key on the pages.

    Nothing here is stored, so that a full disk can still be announced. A random prefix keeps ids from being reused.
    """

    def __init__(
        self, announce: Callable[[Announcement], None], clock: Callable[[], float], prefix: str | None = None
    ) -> None:
        self._announce, self._clock = announce, clock
        prefix = prefix or f"{secrets.token_hex(5)}."
        self._ids = (f"{prefix}{number}" for number in count(1))
        self._pinned: dict[str, _Pinned] = {}
        self._faults: dict[str, Notice] = {}
        self._asked: _Asked | None = None

    @property
    def notices(self) -> tuple[Notice, ...]:
        return (*self._faults.values(), *(pinned.notice for pinned in self._pinned.values()))

    @property
    def question(self) -> ShownQuestion | None:
        return self._asked.shown if self._asked else None

    @property
    def open_question(self) -> book.Question | None:
        """As the judge put it."""
        return self._asked.question if self._asked else None

    @property
    def wants_amber(self) -> bool:
        now = self._clock()
        return bool(self._faults) or any(now - pinned.since < AMBER_SECONDS for pinned in self._pinned.values())

    def picture(self, name: str) -> bytes | None:
        asked = self._asked
        return asked.picture if asked and asked.shown.picture == name else None

    def mention(self, reason: str, text: str, choice: book.Choice | None = None, t: float | None = None) -> None:
        """A notice that passes by itself."""
        key = self._say(NoticeEvent(reason, text), t)
        self._pin(Notice(key, reason, text, choice=choice.label if choice else None), PASSING_SECONDS, choice)

    def report(self, reason: str, text: str) -> None:
        """A notice that stays until someone has dismissed it."""
        self._pin(Notice(self._say(NoticeEvent(reason, text)), reason, text), math.inf)

    def follow(self, said: Announcement, step: str | None) -> None:
        """Show the game's own notices, and take down those that it withdraws."""
        match said.event:
            case NoticeEvent(reason, text, arm=arm):
                self._pin(Notice(said.id, reason, text, step=step, player=arm), PASSING_SECONDS)
            case UndoEvent(str(key)):
                self._pinned.pop(key, None)

    def set_faults(self, faults: Mapping[str, str], t: float | None = None) -> None:
        """The faults that hold now, as a text for each reason. Each is announced once, and shown while it lasts."""
        self._faults = {
            reason: Notice(
                self._faults[reason].key if reason in self._faults else self._say(NoticeEvent(reason, text), t),
                reason,
                text,
                dismissible=False,
            )
            for reason, text in faults.items()
        }

    def ask(self, question: book.Question, picture: bytes | None, t: float | None) -> str:
        """Returns the key that the pages know it by."""
        if self._asked and self._asked.question == question:
            return self._asked.shown.key
        self.retract()
        labels = tuple(choice.label for choice in question.choices)
        key = self._say(QuestionEvent(question.text, labels), t)
        shown = ShownQuestion(key, question.text, labels, f"question-{key}.jpg" if picture else None)
        self._asked = _Asked(question, shown, picture)
        return key

    def is_asking(self, key: str) -> bool:
        """Whether the question that the judge knows by `key` is still open."""
        return self._asked is not None and self._asked.question.key == key

    def announce(self, event: Event, t: float | None = None) -> None:
        """Give an id to an event that no entry of the log stands behind."""
        self._say(event, t)

    def retract(self, key: str | None = None) -> None:
        """Withdraw the open question: any, or only the one that the judge knows by `key`."""
        if self._asked and key in (None, self._asked.question.key):
            self._say(UndoEvent(self._asked.shown.key))
            self._asked = None

    def choice(self, key: str, number: int) -> book.Choice:
        if self._asked and self._asked.shown.key == key:
            choices = self._asked.question.choices
        elif (pinned := self._pinned.get(key)) and pinned.choice:
            choices = (pinned.choice,)
        else:
            raise TableConflict("That has been settled already, so there is nothing to answer.")
        if not 0 <= number < len(choices):
            raise Refused(f"There is no answer {number}. Pick one from 0 to {len(choices) - 1}.")
        return choices[number]

    def dismiss(self, key: str) -> None:
        self._pinned.pop(key, None)
        if self._asked and self._asked.shown.key == key:
            self._asked = None

    def expire(self) -> None:
        now = self._clock()
        self._pinned = {key: pinned for key, pinned in self._pinned.items() if now - pinned.since < pinned.seconds}

    def forget_game(self) -> None:
        self.retract()
        self._pinned = {key: pinned for key, pinned in self._pinned.items() if pinned.seconds == math.inf}

    def _say(self, event: Event, t: float | None = None) -> str:
        key = next(self._ids)
        self._announce(Announcement(key, event, t, is_logged=False))
        return key

    def _pin(self, shown: Notice, seconds: float, choice: book.Choice | None = None) -> None:
        """A notice replaces any earlier one with the same text. If too many show, the oldest passing ones go."""
        self._pinned = {key: pinned for key, pinned in self._pinned.items() if pinned.notice.text != shown.text}
        self._pinned[shown.key] = _Pinned(shown, self._clock(), seconds, choice)
        for key in [key for key, pinned in self._pinned.items() if pinned.seconds < math.inf][:-MOST_PASSING_NOTICES]:
            del self._pinned[key]
