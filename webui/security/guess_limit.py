"""Slows down guessing."""

import threading
import time
from collections import deque
from collections.abc import Callable

GUESS_WINDOW_SECONDS = 300.0
GUESSES_PER_ADDRESS = 15
GUESSES_IN_ALL = 150


class GuessLimit:
    """Counts the wrong guesses of the last few minutes, by address and in all."""

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._failures: deque[tuple[float, str]] = deque(maxlen=GUESSES_IN_ALL)
        self._lock = threading.Lock()

    def attempt(self, address: str, correct: bool) -> bool:
        """Whether this guess may be answered. A refused guess is not counted, so the wait always comes to an end."""
        with self._lock:
            now = self._clock()
            while self._failures and self._failures[0][0] < now - GUESS_WINDOW_SECONDS:
                self._failures.popleft()
            own = sum(guesser == address for _, guesser in self._failures)
            if own >= GUESSES_PER_ADDRESS or len(self._failures) >= GUESSES_IN_ALL:
                return False
            if not correct:
                self._failures.append((now, address))
            return True
