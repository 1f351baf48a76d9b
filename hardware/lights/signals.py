"""What the lights are to say, and the rhythm in which they say it. No pins and no clock."""

import math
from collections.abc import Callable
from dataclasses import dataclass

from engine.piles import Pile
from hardware.pins import AMBER, GREEN, LAMPS, RED, seat_lamp

Rhythm = Callable[[float], float]  # seconds to brightness, from 0 to 1

GREEN_SECONDS = 1.5
CELEBRATION_SECONDS = 4.0
SELF_TEST_STEP_SECONDS = 0.15
SELF_TEST_BEEP_SECONDS = 0.1
ALARM_BEEPS = ((0.0, 0.15), (0.25, 0.4))  # from, to
PULSE_SECONDS = 2.0


@dataclass(frozen=True, slots=True)
class Signals:
    """The whole state, so that a missed update cannot leave a light on. Seats count from 0."""

    ready: bool = False  # waiting for a game or a deal
    turn: int | None = None
    alarm: Pile | None = None
    legal_plays: int = 0  # green shows for a moment each time that this goes up
    thinking: bool = False
    notice: bool = False
    question: bool = False
    camera_lost: bool = False
    winners: tuple[int, ...] = ()  # of the round just settled
    leaders: tuple[int, ...] = ()  # between rounds
    muted: bool = False


def steady(_: float) -> float:
    return 1.0


def pulse(t: float) -> float:
    return (1 - math.cos(math.tau * t / PULSE_SECONDS)) / 2


def blink(period: float, *spells: tuple[float, float]) -> Rhythm:
    return lambda t: float(any(start <= t % period < end for start, end in spells))


READY = blink(3.0, (0.0, 0.2))
THINKING = blink(0.4, (0.0, 0.2))
QUESTION = blink(1.5, (0.0, 0.15), (0.3, 0.45))
CELEBRATION = blink(0.25, (0.0, 0.125))
LOST_AMBER, LOST_GREEN = blink(2.0, (0.0, 1.0)), blink(2.0, (1.0, 2.0))  # red is kept for fouls


def rhythms(signals: Signals, since_play: float, since_win: float) -> dict[str, Rhythm]:
    """The lamps in use. Where two signals want one lamp, the later line wins."""
    lamps: dict[str, Rhythm] = {seat_lamp(seat): pulse for seat in signals.leaders}
    if signals.turn is not None:
        lamps[seat_lamp(signals.turn)] = steady
    if signals.ready:
        lamps[GREEN] = READY
    if signals.thinking:
        lamps[AMBER] = THINKING
    if signals.notice:
        lamps[AMBER] = steady
    if signals.camera_lost:
        lamps |= {AMBER: LOST_AMBER, GREEN: LOST_GREEN}
    if signals.question:
        lamps[AMBER] = QUESTION
    if since_play < GREEN_SECONDS:
        lamps[GREEN] = steady
    if signals.winners and since_win < CELEBRATION_SECONDS:
        lamps |= dict.fromkeys([GREEN, *map(seat_lamp, signals.winners)], CELEBRATION)
    if signals.alarm:
        lamps.pop(GREEN, None)
        lamps |= {RED: steady, str(signals.alarm): steady}
    return {name: lamps[name] for name in LAMPS if name in lamps}


def alarm_sounds(since_alarm: float) -> bool:
    return any(start <= since_alarm < end for start, end in ALARM_BEEPS)
