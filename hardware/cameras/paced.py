"""Keeps live sources to the rate that the referee needs."""

import logging
import math
import time
from collections.abc import Callable

from hardware.film import Film
from hardware.frames import Frame

FRAMES_PER_SECOND = 10
PERIOD = 1 / FRAMES_PER_SECOND
JITTER = PERIOD / 4
# A reader that is late gets every other frame, as long as a stream's buffers would hold them.
LATE_SECONDS, BUFFERED_SECONDS = 0.3, 1.2
LONGEST_SILENCE = 0.5  # seconds; far below what counts as a lost camera

log = logging.getLogger(__name__)


class Throttle:
    """Picks about ten frames a second from a faster source, and every frame of a slower one."""

    def __init__(self) -> None:
        self._due = -math.inf

    def is_due(self, t: float) -> bool:
        return t >= self._due - JITTER

    def wants(self, t: float) -> bool:
        if not self.is_due(t):
            return False
        self._due = max(self._due, t - JITTER) + PERIOD
        return True


class PacedFilm:
    """A film that behaves as a camera does: it makes a quick reader wait, and a slow one misses frames."""

    def __init__(
        self, film: Film, clock: Callable[[], float] = time.monotonic, sleep: Callable[[float], None] = time.sleep
    ) -> None:
        self.film = film
        self._clock, self._sleep = clock, sleep
        self._throttle = Throttle()
        self._started: float | None = None
        self._shown: Frame | None = None
        self._coming: Frame | None = None

    def read(self) -> Frame | None:
        self._coming = self._coming or self._next_due()
        if self._coming is None:
            return None
        wait = self._coming.t - self._position()
        if self._shown and wait > 2 * LONGEST_SILENCE:  # a variable rate stores a still scene only once
            self._sleep(LONGEST_SILENCE)
            return Frame(self._shown.image, self._coming.t - wait + LONGEST_SILENCE)
        self._sleep(max(0.0, wait))
        self._shown, self._coming = self._coming, None
        return self._shown

    def close(self) -> None:
        self.film.close()

    def _position(self) -> float:
        if self._started is None:
            self._started = self._clock()
        return self._clock() - self._started

    def _next_due(self) -> Frame | None:
        give_up_catching_up = self._position() + LONGEST_SILENCE  # decoding itself may be slower than real time
        while self.film.skip():
            now = self._position()
            late, since_shown = now - self.film.t, self.film.t - (self._shown.t if self._shown else -math.inf)
            is_kept = late < LATE_SECONDS or (late < BUFFERED_SECONDS and since_shown > 2 * PERIOD - JITTER)
            on_time = is_kept or now > give_up_catching_up
            if on_time and self._throttle.wants(self.film.t) and (frame := self.film.current()):
                return frame
        if self.film.warning:
            log.warning(self.film.warning)
        return None
