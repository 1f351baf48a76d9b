"""What the check-up says of a running referee's speed. Every clock here is made up."""

import threading
import time

import numpy as np
import pytest

from hardware.checks import Status
from hardware.frames import Frame
from referee.camera.speed import BUSY_LOOKS, FEWEST_TIMINGS, KEPT_LOOKS, SpeedMeter
from tests.referee.session.rig import DEAL, FakeEyes, until
from vision.reader import Reader

IMAGE = np.zeros((48, 64, 3), np.uint8)


def by_check(findings):
    return {finding.check: finding for finding in findings}


@pytest.fixture
def spend(monkeypatch):
    """Winds on the calling thread's processor time, by some milliseconds."""
    clock = threading.local()
    monkeypatch.setattr(time, "thread_time", lambda: getattr(clock, "seconds", 0.0))
    return lambda ms: setattr(clock, "seconds", time.thread_time() + ms / 1000)


@pytest.mark.parametrize(
    ("look_ms", "read_ms", "faults"),
    [(60, 200, []), (90, 200, ["speed", "watching for hands"]), (60, 300, ["speed", "reading a pile"])],
)
def test_the_check_up_times_the_running_referee(switch_on, monkeypatch, spend, look_ms, read_ms, faults):
    def look(eyes, frame, t, late_seconds):
        if round(10 * t) % 2:  # as when it is behind, every other frame is left out
            eyes.picture = frame[:]
            spend(look_ms)

    monkeypatch.setattr("hardware.checks.gpio.SELF_TEST_STEP_SECONDS", 0)
    monkeypatch.setattr(FakeEyes, "look", look)
    monkeypatch.setattr(Reader, "indices", lambda reader, image, length: spend(read_ms))
    rig = switch_on(camera=True)

    def read_and_check():
        rig.settle()
        for _ in range(FEWEST_TIMINGS):
            rig.eyes.reader.indices(IMAGE)
        return by_check(rig.table.upkeep.check_up("192.168.1.5", 8000))

    until(lambda: rig.state.camera.status == "watching")
    until(lambda: read_and_check()["watching for hands"].status is not Status.SKIPPED)
    assert read_and_check()["reading a pile"].status is Status.SKIPPED  # before the deal there are no piles
    rig.begin(DEAL)
    found = read_and_check()
    assert f"takes {look_ms} ms" in found["watching for hands"].text
    assert f"takes {read_ms} ms" in found["reading a pile"].text
    timed = ("speed", "watching for hands", "reading a pile")
    assert [check for check in timed if found[check].status is not Status.OK] == faults
    assert ("close other programs" in (found["speed"].cure or "")) == bool(faults)
    assert "640×480" in found["camera"].text
    assert " MB" in found["memory"].text


def test_a_still_table_does_not_hide_a_busy_half_minute_until_that_is_long_past():
    meter = SpeedMeter()
    for seconds in [0.1] * BUSY_LOOKS + [0.002] * (KEPT_LOOKS - BUSY_LOOKS):
        meter.note_look(seconds)
    assert "takes 100 ms" in by_check(meter.findings())["watching for hands"].text
    for _ in range(BUSY_LOOKS):
        meter.note_look(0.002)
    assert "takes 2 ms" in by_check(meter.findings())["watching for hands"].text
    assert by_check(meter.findings())["speed"].status is Status.SKIPPED  # no pile has been read


def test_a_slow_camera_is_a_fault_but_one_that_was_unplugged_for_a_while_is_not():
    meter = SpeedMeter()

    def camera_after(start, fps):
        for count in range(FEWEST_TIMINGS):
            meter.note_frame(Frame(IMAGE, start + count / fps))
        return by_check(meter.findings())["camera"]

    slow = camera_after(0, fps=3)
    assert (slow.text, "add light" in slow.cure) == ("It gives 64×48 at 3 frames a second.", True)
    meter.note_camera_lost()
    assert camera_after(60, fps=10).text == "It gives 64×48 at 10 frames a second."
    assert camera_after(0, fps=8).text == "It gives 64×48 at 8 frames a second."  # its clock began again
