from contextlib import ExitStack, closing
from dataclasses import replace

import pytest
from gpiozero import LED, PWMLED
from gpiozero.pins.mock import MockFactory, MockPWMPin
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.piles import PILES, Pile
from hardware.lights import Lights, Presses, Signals, buttons, open_panel
from hardware.lights.panel import NO_GPIO
from hardware.pins import DEFAULT_PINS, LAMPS, TRAFFIC, Tier, Wiring
from tests.hardware.rig import Clock, eventually

OUTPUTS = (*LAMPS, "buzzer")


class Bench:
    """Real gpiozero devices on mock pins, under a clock that the test winds."""

    def __init__(self, parts=OUTPUTS):
        self.pins, self.clock = MockFactory(pin_class=MockPWMPin), Clock()
        self.lights = Lights({name: PWMLED(DEFAULT_PINS[name], pin_factory=self.pins) for name in parts}, self.clock)
        self.lights.show(Signals())

    def on(self):
        return high(self.pins)

    def watch(self, seconds):
        seen = []
        for _ in range(round(seconds / 0.05)):
            self.lights.refresh()
            seen.append(frozenset(self.on()))
            self.clock.sleep(0.05)
        return tuple(seen)

    def close(self):
        self.lights.close()
        self.pins.close()


def high(pins):
    return {name for name in OUTPUTS if pins.pin(DEFAULT_PINS[name]).state > 0.5}


@pytest.fixture
def bench():
    with closing(Bench()) as bench:
        yield bench


@pytest.fixture
def pins():
    with MockFactory(pin_class=MockPWMPin) as factory:
        yield factory


@pytest.fixture
def panel(pins):
    with ExitStack() as panels:
        yield lambda *arguments: panels.enter_context(closing(open_panel(*arguments, factory=pins)))


def test_a_legal_play_is_green_for_a_moment_and_the_seat_stays_lit(bench):
    bench.lights.show(Signals(turn=2, legal_plays=1))
    assert bench.on() == set(bench.lights.lit()) == {"green", "seat3"}
    assert bench.watch(2)[-1] == set(bench.lights.lit()) == {"seat3"}


@pytest.mark.parametrize("pile", PILES)
def test_an_illegal_play_beeps_and_is_red_at_its_pile_until_cleared(bench, pile):
    bench.lights.show(Signals(turn=0, legal_plays=1))
    bench.lights.show(Signals(turn=0, legal_plays=1, alarm=pile))
    assert bench.on() == {"seat1", "red", pile, "buzzer"}
    bench.watch(1)
    assert set(bench.watch(20)) == {frozenset({"seat1", "red", pile})}
    bench.lights.show(Signals(turn=0, legal_plays=1))
    assert bench.on() == {"seat1"}


def test_a_muted_alarm_is_silent(bench):
    bench.lights.show(Signals(alarm=Pile.E, muted=True))
    assert set(bench.watch(1)) == {frozenset({"red", "E"})}


def test_an_undone_play_is_not_green(bench):
    bench.lights.show(Signals(legal_plays=5))
    bench.lights.show(Signals(legal_plays=4))
    assert bench.on() == set()


def test_three_leds_tell_every_state_apart():
    states = [
        Signals(),
        *(replace(Signals(), **{flag: True}) for flag in ("ready", "thinking", "notice", "question", "camera_lost")),
        Signals(alarm=Pile.N),
        Signals(legal_plays=1),
        Signals(winners=(0,)),
    ]
    seen = set()
    for signals in states:
        with closing(Bench(TRAFFIC)) as bench:
            bench.lights.show(signals)
            seen.add(bench.watch(4))
    assert len(seen) == len(states)


def test_the_winner_flashes_and_then_the_leader_pulses(bench):
    bench.lights.show(Signals(winners=(1,), leaders=(3,)))
    assert {"seat2", "green"} <= frozenset.union(*bench.watch(4.1))
    levels = set()
    for _ in range(40):
        assert bench.watch(0.05)[0] <= {"seat4"}
        levels.add(round(bench.pins.pin(DEFAULT_PINS["seat4"]).state, 1))
    assert {0, 0.5, 1} <= levels


def test_the_self_test_lights_each_lamp_in_turn(bench):
    bench.lights.self_test()
    seen = bench.watch(3)
    assert "buzzer" in seen[0]
    assert tuple(dict.fromkeys(name for lit in seen for name in lit - {"buzzer"})) == LAMPS
    assert not seen[-1]


seats = st.integers(0, 5)
any_signals = st.builds(
    Signals,
    turn=st.none() | seats,
    alarm=st.none() | st.sampled_from(Pile),
    legal_plays=st.integers(0, 3),
    winners=st.lists(seats, max_size=2).map(tuple),
    leaders=st.lists(seats, max_size=2).map(tuple),
    **dict.fromkeys(("ready", "thinking", "notice", "question", "camera_lost", "muted"), st.booleans()),
)


@settings(derandomize=True, max_examples=40, deadline=None, database=None)
@given(st.lists(any_signals, min_size=1, max_size=5))
def test_whatever_came_before_red_means_exactly_the_open_alarm(history):
    with closing(Bench()) as bench:
        for signals in history:
            bench.lights.show(signals)
            assert bench.on() & {"red", *PILES} == ({"red", signals.alarm} if signals.alarm else set())
            assert bench.on() - {"buzzer"} <= set(bench.lights.lit())
            bench.clock.sleep(0.3)


@pytest.mark.parametrize(
    ("tier", "lit"), [(Tier.NONE, set()), (Tier.THREE, {"red"}), (Tier.FULL, {"red", "SW", "seat2"})]
)
def test_an_alarm_found_at_a_restart_shows_at_once_on_what_is_wired(panel, pins, tier, lit):
    lights = panel(Wiring(tier)).lights
    lights.show(Signals(turn=1, alarm=Pile.SW))
    assert (high(pins), lights.lit()) == (lit, ("red", "SW", "seat2"))
    lights.close()
    assert high(pins) == set()


def test_the_lamps_move_by_themselves(panel, pins):
    panel(Wiring(Tier.THREE))
    eventually(lambda: [change.state for change in pins.pin(DEFAULT_PINS["green"]).states][-2:] == [True, False])


def test_a_busy_pin_is_named_and_the_rest_still_work(panel, pins):
    with LED(DEFAULT_PINS["amber"], pin_factory=pins):
        opened = panel(Wiring())
        opened.lights.show(Signals(alarm=Pile.N))
        assert opened.note.startswith("Cannot use amber on GPIO 13")
        assert high(pins) == {"red", "N"}


def test_no_gpio_is_no_error(monkeypatch, capfd):
    monkeypatch.delenv("GPIOZERO_PIN_FACTORY", raising=False)
    monkeypatch.setattr("hardware.lights.panel.is_raspberry_pi", lambda: False)
    opened = open_panel(Wiring())
    opened.lights.show(Signals(turn=0))
    assert (opened.note, opened.lights.lit(), capfd.readouterr()) == (NO_GPIO, ("seat1",), ("", ""))
    assert open_panel(Wiring(Tier.NONE)).note is None


def listening():
    heard = []
    return heard, Presses(*(lambda name=name: heard.append(name) for name in ("end_turn", "undo", "pair")))


def test_a_tap_ends_the_turn_or_undoes(panel, pins):
    heard, presses = listening()
    panel(Wiring(), presses)
    for name in ("end_turn", "undo", "end_turn"):
        pins.pin(DEFAULT_PINS[name]).drive_low()
        pins.pin(DEFAULT_PINS[name]).drive_high()
    assert heard == ["end_turn", "undo", "end_turn"]


def test_a_hold_pairs_or_mutes_and_is_not_also_a_tap(panel, pins, monkeypatch):
    monkeypatch.setattr(buttons, "HOLD_SECONDS", 0.05)
    heard, presses = listening()
    lights = panel(Wiring(), presses).lights
    for name, happened in (("end_turn", lambda: heard), ("undo", lambda: lights.hushed)):
        pins.pin(DEFAULT_PINS[name]).drive_low()
        eventually(happened)
        pins.pin(DEFAULT_PINS[name]).drive_high()
    assert heard == ["pair"]
