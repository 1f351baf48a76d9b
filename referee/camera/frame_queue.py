"""A few frames between the camera and perception, so that a slow moment delays them and loses none."""

import threading
from collections import deque

from hardware.frames import Frame

MOST_BYTES = 20_000_000
MOST_FRAMES = 7


class FrameQueue:
    """When it is full, it drops the frame whose loss leaves the shortest gap, so that no long stretch is missed."""

    def __init__(self) -> None:
        self._frames: deque[Frame] = deque()
        self._changed = threading.Condition()

    def put(self, frame: Frame) -> None:
        room = max(1, min(MOST_FRAMES, MOST_BYTES // frame.image.nbytes))
        with self._changed:
            frames = self._frames
            frames.append(frame)
            while len(frames) > room:
                del frames[
                    min(range(1, len(frames) - 1), key=lambda at: frames[at + 1].t - frames[at - 1].t, default=0)
                ]
            self._changed.notify()

    def take(self, timeout: float) -> tuple[Frame, float] | None:
        """The oldest frame, and how many seconds it is behind the newest."""
        with self._changed:
            if not self._changed.wait_for(lambda: self._frames, timeout):
                return None
            late = self._frames[-1].t - self._frames[0].t
            return self._frames.popleft(), late

    def __len__(self) -> int:
        return len(self._frames)
