"""The one thread that owns the game. Everything else hands it work through a queue."""

import logging
import queue
import threading
import time
from collections.abc import Callable
from concurrent.futures import CancelledError, Future
from typing import TypeVar

from webui.table import Unavailable

T = TypeVar("T")
Job = Callable[[], object]

TICK_SECONDS = 0.5  # observations come oftener whenever anything happens
PATIENCE_SECONDS = 20.0
NOT_ANSWERING = "The referee is busy or stopping, and has changed nothing. Try again in a moment."

logger = logging.getLogger(__name__)


class GameThread:
    def __init__(self) -> None:
        self._jobs: queue.SimpleQueue[Job | None] = queue.SimpleQueue()
        self._thread: threading.Thread | None = None

    def start(self, tick: Job) -> None:
        self._thread = threading.Thread(target=self._run, args=(tick,), name="game", daemon=True)
        self._thread.start()

    def post(self, job: Job) -> None:
        self._jobs.put(job)

    def call(self, job: Callable[[], T]) -> T:
        """Wait for a job's result or error. One that is given up on has not begun, and never will."""
        future: Future[T] = Future()
        self.post(lambda: _fulfil(future, job))
        try:
            future.exception(PATIENCE_SECONDS if self._thread else 0)
        except TimeoutError:
            future.cancel()
        try:
            return future.result()
        except CancelledError:
            raise Unavailable(NOT_ANSWERING) from None

    def close(self) -> None:
        """Finish the jobs that are waiting, and stop."""
        thread, self._thread = self._thread, None
        if thread:
            self._jobs.put(None)
            thread.join()

    def _run(self, tick: Job) -> None:
        tick_due = 0.0
        while True:
            if time.monotonic() >= tick_due:
                _survive(tick)
                tick_due = time.monotonic() + TICK_SECONDS
            try:
                job = self._jobs.get(timeout=max(0.0, tick_due - time.monotonic()))
            except queue.Empty:
                continue
            if job is None:
                return
            _survive(job)


def _fulfil(future: Future[T], job: Callable[[], T]) -> None:
    if future.set_running_or_notify_cancel():
        try:
            future.set_result(job())
        except Exception as error:
            future.set_exception(error)


def _survive(job: Job) -> None:
    try:
        job()
    except Exception:
        logger.exception("The referee stumbled, and is going on.")
