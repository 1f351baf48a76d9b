import threading
from itertools import pairwise
from queue import Empty, SimpleQueue

import numpy as np
import pytest

from hardware.frames import Frame
from referee.camera.frame_queue import MOST_BYTES, MOST_FRAMES, FrameQueue


def waiting_after(count, size):
    queue, image = FrameQueue(clock=lambda: 0), np.zeros(size, np.uint8)
    for t in range(count):
        queue.put(Frame(image, t))
    return [(frame.t, late) for frame, late in iter(lambda: queue.take(0), None)]


def test_a_short_delay_loses_no_frame():
    assert waiting_after(3, 1) == [(0, 2), (1, 1), (2, 0)]


def test_a_long_delay_thins_the_frames_evenly():
    times = [t for t, _ in waiting_after(2 * MOST_FRAMES, 1)]
    assert (len(times), times[0], times[-1]) == (MOST_FRAMES, 0, 2 * MOST_FRAMES - 1)
    assert max(later - earlier for earlier, later in pairwise(times)) <= 4


def test_small_frames_may_wait_for_two_seconds_and_two_of_a_pi_cameras_may_wait():
    assert [len(waiting_after(20, (*size, 3))) for size in ((720, 1280), (1296, 2304))] == [20, 2]


def test_of_very_large_frames_only_the_newest_waits():
    assert waiting_after(3, MOST_BYTES) == [(2, 0)]


def lateness_of(arrivals):
    """Each frame, given as its own time and that of its arrival, is taken at once."""
    now, late = [0], []
    queue = FrameQueue(clock=lambda: now[0])
    for t, now[0] in arrivals:
        queue.put(Frame(np.zeros(1, np.uint8), t))
        late.append(round(queue.take(0)[1], 2))
    return late


def test_frames_that_waited_in_the_camera_are_late_until_it_catches_up():
    assert lateness_of([(0, 50), (0.1, 51), (0.2, 51), (1.1, 51.1)]) == [0, 0.8, 0.7, 0]


def test_a_slightly_slow_clock_or_one_that_starts_again_makes_no_frame_late():
    assert set(lateness_of([(0.95 * t, t) for t in range(100)] + [(0, 130), (1, 131)])) == {0}


def test_while_the_camera_catches_up_its_frames_are_kept_for_later():
    now, taken = [0.0], SimpleQueue()
    frames, image = FrameQueue(clock=lambda: now[0]), np.zeros(1, np.uint8)
    frames.put(Frame(image, 0.0))
    frames.take(0)
    now[0] = 1.0
    frames.put(Frame(image, 0.1))
    threading.Thread(target=lambda: taken.put(frames.take(60)[0].t), daemon=True).start()
    with pytest.raises(Empty):
        taken.get(timeout=0.05)
    frames.put(Frame(image, 1.0))
    assert taken.get(timeout=30) == 0.1
