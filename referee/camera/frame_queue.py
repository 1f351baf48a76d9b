"""A few frames between the camera and perception, so that a slow moment delays them and loses none."""

import math
import threading
import time
from collections import deque
from collections.abc import Callable

from hardware.frames import Frame

MOST_BYTES = 82_000_000  # for the frames in the queue and those elsewhere, together
FRAMES_ELSEWHERE = 7  # in the camera's buffers, being looked at, and on the page
MOST_FRAMES = 30
BEHIND_SECONDS = 0.1  # a frame that arrives this late has another waiting behind it
SLOWEST_CLOCK = 0.9  # a camera's seconds to one of ours. Any slower, and its frames are late


class FrameQueue:
    """When it is full, it drops the frame whose loss leaves the shortest gap, so that no long stretch is missed."""

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._latest_t, self._arrived_at, self._due_t = math.inf, 0.0, 0.0
        self._frames: deque[Frame] = deque()
        self._is_filling = False
        self._changed = threading.Condition()

    def put(self, frame: Frame) -> None:
        room = max(1, min(MOST_FRAMES, MOST_BYTES // frame.image.nbytes - FRAMES_ELSEWHERE))
        with self._changed:
            now = self._clock()
            self._due_t = max(frame.t, self._cameras_time(now)) if frame.t > self._latest_t else frame.t
            self._latest_t, self._arrived_at = frame.t, now
            frames = self._frames
            frames.append(frame)
            while len(frames) > room:
                del frames[
                    min(range(1, len(frames) - 1), key=lambda at: frames[at + 1].t - frames[at - 1].t, default=0)
                ]
            self._is_filling = self._due_t - frame.t > BEHIND_SECONDS and len(frames) < room
            if not self._is_filling:
                self._changed.notify()

    def take(self, timeout: float) -> tuple[Frame, float] | None:
        """The oldest frame, and how many seconds it has waited: here, and in the camera's own buffers.

        While the camera is behind and there is room here, it gets the processor first, since its buffers are shorter.
        """
        with self._changed:
            self._changed.wait_for(lambda: self._frames and not self._is_filling, timeout)
            if not self._frames:
                return None
            late = self._cameras_time(self._clock()) - self._frames[0].t
            return self._frames.popleft(), late

    def _cameras_time(self, now: float) -> float:
        return self._due_t + SLOWEST_CLOCK * (now - self._arrived_at)

    def __len__(self) -> int:
        return len(self._frames)
