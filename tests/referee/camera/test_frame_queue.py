from itertools import pairwise

import numpy as np

from hardware.frames import Frame
from referee.camera.frame_queue import MOST_BYTES, MOST_FRAMES, FrameQueue


def waiting_after(count, size):
    queue, image = FrameQueue(), np.zeros(size, np.uint8)
    for t in range(count):
        queue.put(Frame(image, t))
    return [(frame.t, late) for frame, late in iter(lambda: queue.take(0), None)]


def test_a_short_delay_loses_no_frame():
    assert waiting_after(3, 1) == [(0, 2), (1, 1), (2, 0)]


def test_a_long_delay_thins_the_frames_evenly():
    times = [t for t, _ in waiting_after(2 * MOST_FRAMES, 1)]
    assert (len(times), times[0], times[-1]) == (MOST_FRAMES, 0, 2 * MOST_FRAMES - 1)
    assert max(later - earlier for earlier, later in pairwise(times)) <= 4


def test_of_very_large_frames_only_the_newest_waits():
    assert waiting_after(3, MOST_BYTES) == [(2, 0)]
