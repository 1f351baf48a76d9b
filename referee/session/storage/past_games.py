"""Games from the history, replayed for whoever looks at them."""

import threading

from engine.log.log import Log
from referee.session.storage import stored_values
from referee.store import Store, StoredGame
from referee.store.errors import Damaged
from webui.table import Missing


class PastGames:
    """The game last asked for is kept, since its page, its rounds and its downloads are asked for one after another.

    Only one is replayed at a time, so that however many phones are looking, the game's thread keeps its share.
    """

    def __init__(self, store: Store) -> None:
        self._store = store
        self._lock = threading.Lock()
        self._last: tuple[StoredGame, Log] | None = None
        self._is_damaged: dict[int, bool] = {}

    def is_damaged(self, game_id: int) -> bool:
        """Whether both copies are damaged. Only the checksums are tried, and only once while the referee runs."""
        if game_id not in self._is_damaged:
            try:
                self._store.game(game_id)
                self._is_damaged[game_id] = False
            except Damaged:
                self._is_damaged[game_id] = True
        return self._is_damaged[game_id]

    def log(self, game_id: int) -> Log:
        with self._lock:
            if (stored := self._store.game(game_id)) is None:
                self._last = None
                raise Missing("There is no such game. It may have been deleted.")
            if self._last is None or self._last[0] != stored:
                self._last = stored, stored_values.log_of(stored)
            return self._last[1]
