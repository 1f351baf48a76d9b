"""Shows `Signals` on whichever lamps are wired."""

import math
import threading
import time
from collections.abc import Callable, Mapping
from typing import Protocol

from hardware.lights.signals import (
    SELF_TEST_BEEP_SECONDS,
    SELF_TEST_STEP_SECONDS,
    Rhythm,
    Signals,
    alarm_sounds,
    rhythms,
)
from hardware.pins import BUZZER, LAMPS

TICK_SECONDS = 0.04


class Output(Protocol):
    value: float

    def close(self) -> None: ...


class Lights:
    """With no outputs it still knows what is lit, for the page to draw."""

    def __init__(self, outputs: Mapping[str, Output] | None = None, clock: Callable[[], float] = time.monotonic):
        self.hushed = False  # the panel's own mute, beside the one in `Signals`
        self._outputs, self._clock = dict(outputs or {}), clock
        self._levels: dict[str, float] = {}
        self._signals: Signals | None = None
        self._played_at = self._won_at = self._alarmed_at = self._tested_at = -math.inf
        self._lock = threading.RLock()
        self._closed = threading.Event()

    def show(self, signals: Signals) -> None:
        """The pins have changed by the time this returns. The first state is old news: no flash and no beep."""
        with self._lock:
            before, self._signals, now = self._signals or signals, signals, self._clock()
            if signals.legal_plays != before.legal_plays:
                self._played_at = now if signals.legal_plays > before.legal_plays else -math.inf
            if signals.winners and not before.winners:
                self._won_at = now
            if signals.alarm != before.alarm:
                self._alarmed_at = now if signals.alarm else -math.inf
            if signals.alarm:
                self._played_at = -math.inf
            if signals.alarm or signals.turn is not None:
                self._tested_at = -math.inf  # a game in play outranks the self-test
            self.refresh()

    def lit(self) -> tuple[str, ...]:
        """The lamps that are on or blinking: green, amber, red, the piles N to NW, and seat1 to seat6."""
        with self._lock:
            return tuple(self._rhythms(self._clock()))

    def self_test(self) -> None:
        """Beep, and light each lamp in turn. It runs in the background."""
        with self._lock:
            self._tested_at = self._clock()
            self.refresh()

    def animate(self) -> None:
        if self._outputs:
            threading.Thread(target=self._tick, name="lights", daemon=True).start()

    def refresh(self) -> None:
        with self._lock:
            levels = self._wanted_levels(self._clock())
            for name, output in self._outputs.items():
                if (level := levels.get(name, 0.0)) != self._levels.get(name):
                    output.value = self._levels[name] = level

    def close(self) -> None:
        self._closed.set()
        with self._lock:
            for output in self._outputs.values():
                output.value = 0
                output.close()
            self._outputs = {}

    def _tick(self) -> None:
        while not self._closed.wait(TICK_SECONDS):
            self.refresh()

    def _rhythms(self, now: float) -> dict[str, Rhythm]:
        return rhythms(self._signals or Signals(), now - self._played_at, now - self._won_at)

    def _wanted_levels(self, now: float) -> dict[str, float]:
        wired = [name for name in LAMPS if name in self._outputs]
        testing_for = now - self._tested_at
        if testing_for < len(wired) * SELF_TEST_STEP_SECONDS:
            levels = {wired[int(testing_for / SELF_TEST_STEP_SECONDS) % len(wired)]: 1.0}
        else:
            levels = {name: rhythm(now) for name, rhythm in self._rhythms(now).items()}
        muted = self.hushed or (self._signals is not None and self._signals.muted)
        sounds = testing_for < SELF_TEST_BEEP_SECONDS or alarm_sounds(now - self._alarmed_at)
        return levels | {BUZZER: float(sounds and not muted)}
