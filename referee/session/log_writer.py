"""The one writer of the game's log. People's commands and the judge's calls both pass through it."""

from collections.abc import Callable, Sequence
from typing import Protocol

from engine.events import Announcement
from engine.log.log import Change, Log
from referee.session.notices import NoticeBoard

Written = Callable[[Change, Sequence[Announcement]], None]


class KeptGame(Protocol):
    @property
    def log(self) -> Log: ...

    def save(self, change: Change, announcements: tuple[Announcement, ...], request_id: str | None) -> None:
        """Return once the change is safe, or raise and keep nothing."""


class UnsavedGame:
    """A game that is kept only in memory, as when a film is refereed."""

    def __init__(self, log: Log) -> None:
        self.log = log

    def save(self, change: Change, announcements: tuple[Announcement, ...], request_id: str | None) -> None:
        """The log in memory is the only copy."""


class LogWriter:
    """A change is saved first and made only then. `written` hears of each one, with its events."""

    def __init__(self, game: KeptGame, board: NoticeBoard, written: Written) -> None:
        self.board = board
        self._game, self._written = game, written

    @property
    def log(self) -> Log:
        return self._game.log

    def write(self, change: Change, request_id: str | None = None, t: float | None = None) -> tuple[Announcement, ...]:
        """Returns the change's events, stamped with the camera's time `t` if there is one."""
        announcements = tuple(said._replace(t=t) for said in change.announcements)
        self._game.save(change, announcements, request_id)
        self.log.commit(change)
        self._written(change, announcements)
        steps = step_ids(change)
        for said in announcements:
            self.board.follow(said, steps.get(said.id))
        return announcements


def step_ids(change: Change) -> dict[str, str]:
    """The step behind each of a change's events, by the event's id."""
    return {said.id: step.id for step in change.steps for said in step.announcements}
