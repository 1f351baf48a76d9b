"""The table as the pages and the buttons see it: safe to call from any thread."""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial

import msgspec

from engine import errors
from engine.log.log import Log
from engine.log.steps import Step
from engine.record.record import write_record
from engine.rules.game import Game
from referee.session.game_thread import GameThread
from referee.session.session import Listener, Session
from referee.session.storage import stored_values
from referee.session.storage.past_games import PastGames
from referee.store import CannotWrite, Store, StoreError, Summary
from referee.store.games import Feats
from webui.commands import Command
from webui.table import (
    GameSummary,
    Missing,
    Outcome,
    Photos,
    Refused,
    Snapshot,
    TableConflict,
    TableError,
    Unavailable,
    Upkeep,
)


@contextmanager
def _as_table_errors() -> Iterator[None]:
    try:
        yield
    except errors.Conflict as error:
        raise TableConflict(str(error)) from None
    except errors.Refusal as error:
        raise Refused(str(error)) from None
    except StoreError as error:
        raise Unavailable(str(error)) from None


class LiveTable:
    """Implements `webui.table.Table`. Past games are replayed on the caller's thread, not the game's."""

    def __init__(self, session: Session, game_thread: GameThread, store: Store, photos: Photos, upkeep: Upkeep) -> None:
        self.photos, self.upkeep = photos, upkeep
        self._session, self._game_thread, self._store = session, game_thread, store
        self._past_games = PastGames(store)

    def snapshot(self) -> Snapshot:
        return self._session.snapshot

    def subscribe(self, listener: Listener) -> None:
        self._session.listeners.append(listener)

    @_as_table_errors()
    def submit(
        self,
        command: Command,
        request_id: str | None = None,
        revision: int | None = None,
        agreed: Sequence[str] | None = None,
    ) -> Outcome:
        return self._game_thread.call(lambda: self._session.submit(command, request_id, revision, agreed))

    def picture(self, name: str) -> bytes:
        session = self._session
        jpeg = session.pictures.read(name) or session.board.picture(name)
        if jpeg is None and session.camera:
            jpeg = session.camera.picture(name)
        if jpeg is None:
            raise Missing("There is no such picture just now.")
        return jpeg

    @_as_table_errors()
    def history(self, with_feats: bool = False) -> Sequence[GameSummary]:
        games = []
        for game_id, started, summary in self._store.history():
            if with_feats and summary.winners and summary.feats is None:
                summary = self._with_feats(game_id, summary)
            scores, winners, feats = summary.scores, summary.winners, summary.feats or Feats()
            games.append(
                GameSummary(
                    game_id, started, scores, winners, summary.rounds, summary.left, feats.best_rounds, feats.comebacks
                )
            )
        return games

    @_as_table_errors()
    def is_damaged(self, game_id: int) -> bool:
        return self._past_games.is_damaged(game_id)

    @_as_table_errors()
    def past_game(self, game_id: int) -> tuple[Game, Sequence[Step]]:
        log = self._log(game_id)
        return log.game, log.steps

    @_as_table_errors()
    def record(self, game_id: int | None = None) -> str:
        return write_record(self._log(game_id))

    def observations(self) -> bytes:
        observation_log = self._session.observation_log.read(self._secret_from())
        if observation_log is None:
            raise Missing("The camera has seen nothing of this game, so there are no observations to save.")
        return observation_log

    @_as_table_errors()
    def recall(self, name: str) -> str | None:
        return self._store.recall(name)

    @_as_table_errors()
    def remember(self, name: str, text: str) -> None:
        try:
            self._store.remember(name, text)
        except CannotWrite as error:
            fault = error
            self._game_thread.post(lambda: self._session.note_disk_fault(fault))
            raise

    def press_end_turn(self) -> None:
        self._press(self._session.press_end_turn)

    def press_undo(self) -> None:
        self._press(self._session.press_undo)

    def mention(self, reason: str, text: str) -> None:
        """Put up a passing notice."""
        self._game_thread.post(lambda: self._session.board.mention(reason, text))

    def _with_feats(self, game_id: int, summary: Summary) -> Summary:
        """Replays the game, and saves the answer if the disk allows. A damaged game keeps its summary as it is."""
        revision = self.snapshot().revision

        def save_unless_played_on() -> None:
            if self.snapshot().revision == revision:
                self._store.replace_summaries({game_id: summary})

        with suppress(StoreError, TableError):
            summary = msgspec.structs.replace(summary, feats=stored_values.summary_of(self._log(game_id).game).feats)
            self._game_thread.call(save_unless_played_on)
        return summary

    def _secret_from(self) -> float | None:
        """The camera's time from which hands must stay secret, or None between rounds.

        With no camera now, there is no telling which of an earlier run's observations are of this round, so all count.
        """
        if camera := self._session.camera:
            return camera.round_began
        game = self.snapshot().game
        return -math.inf if game and game.turn else None

    def _press(self, job: Callable[[], object]) -> None:
        """A button cannot be answered, so the phones are told why nothing happened."""

        def press() -> None:
            try:
                with _as_table_errors():
                    job()
            except TableError as error:
                self.mention("button", str(error))

        self._game_thread.post(press)

    def _log(self, game_id: int | None) -> Log:
        game_id = self.snapshot().game_id if game_id is None else game_id
        if game_id is None:
            raise Missing("No game has been started, so there is no record yet.")
        if game_id == self.snapshot().game_id and (
            log := self._game_thread.call(partial(self._session.open_log, game_id))
        ):
            return log
        return self._past_games.log(game_id)
