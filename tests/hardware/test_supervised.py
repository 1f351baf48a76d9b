import queue
import threading
import time
from contextlib import ExitStack, closing

import pytest

from hardware.cameras import CameraError, Frame, SupervisedCamera, open_camera
from hardware.cameras.supervised import MOST_ABANDONED, SILENT, STARTING, Patience
from tests.hardware.rig import eventually, numbered

HASTY = Patience(lost=0.2, retry=0.02, slowest_retry=0.02, abandon_reading=0.3, abandon_opening=0.3)
UNHURRIED = Patience(lost=60, retry=0.02, slowest_retry=0.02, abandon_reading=60, abandon_opening=60)


class Scripted:
    """Gives what it is fed, and blocks when that runs out."""

    def __init__(self, *script):
        self.script, self.closed = queue.Queue(), False
        for step in script:
            self.script.put(step)

    def read(self):
        step = self.script.get()
        if isinstance(step, Exception):
            raise step
        return None if step is None else Frame(numbered(0), step)

    def close(self):
        self.closed = True


@pytest.fixture
def supervise():
    with ExitStack() as cameras:
        yield lambda opener, patience=HASTY, opened=None: cameras.enter_context(
            closing(SupervisedCamera(opener, opened, patience))
        )


def test_only_the_newest_frame_is_kept_and_the_end_of_a_film_is_no_fault(supervise):
    film = Scripted(1, 2, 3, None)
    camera = supervise(pytest.fail, opened=film)
    eventually(lambda: film.closed)
    time.sleep(HASTY.lost)
    assert (camera.read().t, camera.read(timeout=0), camera.finished, camera.fault) == (3, None, True, None)


@pytest.mark.parametrize(("error", "said"), [(CameraError("Unplugged."), "Unplugged."), (ValueError(), SILENT)])
def test_a_fault_is_said_until_pictures_come_again(supervise, error, said):
    first, second = Scripted(error), Scripted()
    camera = supervise(iter([first, second]).__next__, UNHURRIED)
    assert eventually(lambda: camera.fault) == said
    assert first.closed
    second.script.put(7)
    assert (eventually(camera.read).t, camera.fault) == (7, None)


def test_a_busy_camera_is_tried_until_it_is_free(supervise):
    tries = []

    def opener():
        tries.append(1)
        if len(tries) < 6:
            raise CameraError("Busy.")
        return Scripted(1)

    assert eventually(supervise(opener, UNHURRIED).read).t == 1


def test_a_camera_that_blocks_is_abandoned_and_its_late_frames_are_ignored(supervise):
    stuck, fresh, plugged_in = Scripted(1), Scripted(2), threading.Event()
    camera = supervise(lambda: plugged_in.wait() and fresh, Patience(0.1, 0.02, 0.02, 0.2, 60), opened=stuck)
    assert eventually(camera.read).t == 1
    assert eventually(lambda: camera.fault) == SILENT
    plugged_in.set()
    assert eventually(camera.read).t == 2
    stuck.script.put(99)
    eventually(lambda: stuck.closed)
    assert camera.read(timeout=0) is None


def test_an_opening_that_always_blocks_is_said_and_leaks_only_so_many_threads(supervise):
    tries, released = [], threading.Event()
    camera = supervise(lambda: tries.append(1) or (released.wait() and Scripted(5)))
    eventually(lambda: len(tries) == MOST_ABANDONED)
    time.sleep(2 * HASTY.abandon_opening)
    assert (camera.fault, len(tries)) == (STARTING, MOST_ABANDONED)
    released.set()
    assert eventually(camera.read).t == 5


def test_silence_is_a_fault_within_three_seconds(supervise, monkeypatch):
    camera = supervise(lambda: Scripted(1), Patience(retry=0.02))
    eventually(camera.read)
    three_seconds_on = time.monotonic() + 3
    monkeypatch.setattr(time, "monotonic", lambda: three_seconds_on)
    assert camera.fault == SILENT


@pytest.mark.parametrize("mood", ["off", "frozen"])
def test_a_real_stream_is_lost_and_comes_back(supervise, phone, mood):
    camera = supervise(lambda: open_camera(phone.url), Patience(retry=0.1))
    before = eventually(camera.read)
    phone.mood = mood
    eventually(lambda: "Check the address" in (camera.fault or ""))
    camera.read(timeout=0)
    phone.mood = "streaming"
    assert eventually(camera.read).t > before.t
    assert camera.fault is None
