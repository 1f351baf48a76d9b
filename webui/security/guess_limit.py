"""Slows down guessing."""

import threading
import time
from collections import deque
from collections.abc import Callable

WINDOW_S = 300.0
GUESSES_EACH = 15
GUESSES_IN_ALL = 150


class GuessLimit:
    """Counts the wrong guesses of the last few minutes, by address and in all."""

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._failures: deque[tuple[float, str]] = deque(maxlen=GUESSES_IN_ALL)
        self._lock = threading.Lock()

    def attempt(self, address: str, correct: bool) -> bool:
        """Whether this guess may be answered. One that may not is not counted, so the wait always ends."""
        with self._lock:
            now = self._clock()
            while self._failures and self._failures[0][0] < now - WINDOW_S:
                self._failures.popleft()
            own = sum(guesser == address for _, guesser in self._failures)
            if own >= GUESSES_EACH or len(self._failures) >= GUESSES_IN_ALL:
                return False
            if not correct:
                self._failures.append((now, address))
            return True
