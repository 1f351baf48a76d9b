"""The game being played: its log in memory, and its copy in the store."""

from collections.abc import Sequence

from engine.errors import Refusal
from engine.events import Announcement
from engine.log.log import Change, Log
from engine.log.steps import Step
from engine.rules.game import Game
from referee.session.storage import stored_values
from referee.store import Acknowledgement, Store
from referee.store.errors import Damaged

MOST_ENTRIES = 50_000  # ten times a four-hour game
NO_GAME = "No game has been started. Start one with the players' names first."


class OpenGame:
    """`unreadable` says that the open game could not be read back, and has been left to the history."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self.resume()

    def resume(self) -> None:
        self.game_id = self._store.open_game_id()
        self._log: stored_values.StoredLog | None = None
        self.unreadable = False
        try:
            if self.game_id is not None and (stored := self._store.game(self.game_id)):
                self._log = stored_values.log_of(stored)
        except Damaged:
            self.game_id, self.unreadable = None, True
        self.revision = self._store.revision()
        if self._log:
            self._log.skip_to(self.revision + 1)

    def is_stale(self) -> bool:
        """Whether the disk says otherwise: the backup took over, or a write that seemed to fail did not."""
        return self._store.revision() != self.revision

    @property
    def log(self) -> Log:
        if self._log is None:
            raise Refusal(NO_GAME)
        return self._log

    @property
    def game(self) -> Game | None:
        return self._log.game if self._log else None

    def recent_steps(self) -> Sequence[Step]:
        """From the deal of the round before this one."""
        if self._log is None:
            return ()
        steps, first_round = self._log.steps, self._log.game.round_number - 1
        start = len(steps)
        while start and steps[start - 1].after.round_number >= first_round:
            start -= 1
        return steps[start:]

    def begin(self, game: Game, request_id: str | None) -> None:
        acknowledgement = Acknowledgement(self.revision + 1)
        self._store.begin_game(
            stored_values.opening_of(game, acknowledgement.revision + 1),
            stored_values.summary_of(game),
            acknowledgement,
            request_id,
        )
        self.resume()

    def reopen(self, game_id: int, request_id: str | None) -> None:
        """Go on with a game from the history, which takes in the open one. A damaged game changes nothing."""
        if (stored := self._store.game(game_id)) is None:
            raise Refusal("There is no such game. It may have been deleted.")
        stored_values.log_of(stored)
        self._store.reopen_game(stored, Acknowledgement(self.revision + 1), request_id)
        self.resume()

    def save(self, change: Change, announcements: tuple[Announcement, ...], request_id: str | None) -> None:
        if len(self.log.entries) >= MOST_ENTRIES:
            raise Refusal(f"A game holds at most {MOST_ENTRIES:,} actions and corrections. Start a new one.")
        acknowledgement = Acknowledgement(self.revision + 1, tuple(said.to_json() for said in announcements))
        entry, summary = stored_values.text_of(change.entry), stored_values.summary_of(change.game)
        self._store.append(entry, summary, acknowledgement, request_id)
        self.revision = acknowledgement.revision

    def delete(self, game_id: int, request_id: str | None) -> None:
        is_open = game_id == self.game_id
        self._store.delete_game(game_id, Acknowledgement(self.revision + is_open), request_id)
        if is_open:
            self.resume()
