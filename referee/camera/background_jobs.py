"""Slow work, done one job at a time away from the game's thread and the camera's."""

import logging
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from referee.session.game_thread import GameThread

T = TypeVar("T")

logger = logging.getLogger(__name__)


class BackgroundJobs:
    def __init__(self, game_thread: GameThread) -> None:
        self._game_thread = game_thread
        self._worker = ThreadPoolExecutor(1, "jobs")

    def do(self, work: Callable[[], T], done: Callable[[T], None], failed: Callable[[str], None]) -> None:
        """One of `done` and `failed` is called on the game's thread. A ValueError's text is fit for the players."""

        def run() -> None:
            try:
                result = work()
            except Exception as error:
                if not isinstance(error, ValueError):
                    logger.exception("A background job failed.")
                cause = str(error) if isinstance(error, ValueError) else "That did not work. Try it again."
                self._game_thread.post(lambda: failed(cause))
            else:
                self._game_thread.post(lambda: done(result))

        self._worker.submit(run)

    def close(self) -> None:
        self._worker.shutdown(cancel_futures=True)
