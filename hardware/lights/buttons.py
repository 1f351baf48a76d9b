"""Tells a tap from a hold."""

from collections.abc import Callable
from dataclasses import dataclass

from gpiozero import Button, Factory

BOUNCE_SECONDS = 0.03
HOLD_SECONDS = 2.0

Callback = Callable[[], object]


def _nothing() -> None:
    pass


@dataclass(frozen=True, slots=True)
class Presses:
    """These run on gpiozero's threads, which an exception would kill: only enqueue."""

    end_turn: Callback = _nothing
    undo: Callback = _nothing
    pair: Callback = _nothing  # the end-turn button, held


class TapOrHold:
    """A tap counts on release, so that holding a button never also ends a turn."""

    def __init__(self, pin: int, factory: Factory, tap: Callback, hold: Callback) -> None:
        self._tap, self._hold = tap, hold
        self._tapping = False  # stays false for a button that is stuck down from the start
        self._button = Button(pin, bounce_time=BOUNCE_SECONDS, hold_time=HOLD_SECONDS, pin_factory=factory)
        self._button.when_pressed = self._pressed
        self._button.when_held = self._held
        self._button.when_released = self._released

    @property
    def is_down(self) -> bool:
        return bool(self._button.is_pressed)

    def close(self) -> None:
        self._button.close()

    def _pressed(self) -> None:
        self._tapping = True

    def _held(self) -> None:
        self._tapping = False
        self._hold()

    def _released(self) -> None:
        tapped, self._tapping = self._tapping, False
        if tapped:
            self._tap()
