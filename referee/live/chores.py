"""Slow work, done one job at a time away from the game's thread and the camera's."""

import logging
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from referee.live.loop import Loop

T = TypeVar("T")

log = logging.getLogger(__name__)


class Chores:
    def __init__(self, loop: Loop) -> None:
        self._loop = loop
        self._worker = ThreadPoolExecutor(1, "chores")

    def do(self, work: Callable[[], T], done: Callable[[T], None], failed: Callable[[str], None]) -> None:
        """One of `done` and `failed` is called on the game's thread. A ValueError's text is fit for the players."""

        def run() -> None:
            try:
                result = work()
            except Exception as error:
                if not isinstance(error, ValueError):
                    log.exception("A chore failed.")
                cause = str(error) if isinstance(error, ValueError) else "That did not work. Try it again."
                self._loop.post(lambda: failed(cause))
            else:
                self._loop.post(lambda: done(result))

        self._worker.submit(run)

    def close(self) -> None:
        self._worker.shutdown(cancel_futures=True)
