"""Times the running referee, so that the check-up can say what `bench` says without stopping it."""

import statistics
import sys
import threading
from collections import deque
from collections.abc import Callable, Sequence
from itertools import accumulate

import numpy as np

from hardware.checks import Finding, check_frame_rate
from hardware.frames import Frame
from vision.reader import Index, IndexPose, LearnedDeck, Reader

# A live table stays within half a second of the players while these hold.
SLOWEST_LOOK_MS, SLOWEST_READ_MS = 70.0, 250.0
KEPT_FRAMES, KEPT_LOOKS, KEPT_READS = 50, 6000, 200  # at ten frames a second, 6000 looks are ten minutes
BUSY_LOOKS = 300  # half a minute, which is the length of the film that `bench` times
FEWEST_TIMINGS = 20  # fewer are too few to report
TOO_SLOW = (
    "This device is too slow, so calls will come late. Put right any fault in its power or temperature, and close"
    " other programs. If that does not help, lower the camera's resolution or use a Pi 5."
)


class TimedReader(Reader):
    """Tells `note` how many seconds of `clock` each reading took."""

    def __init__(
        self, note: Callable[[float], None], clock: Callable[[], float], deck: LearnedDeck | None = None
    ) -> None:
        super().__init__(deck)
        self._note, self._clock = note, clock

    def indices(self, image: np.ndarray, length: float | None = None) -> list[Index]:
        start = self._clock()
        found = super().indices(image, length)
        self._note(self._clock() - start)
        return found

    def indices_at(self, image: np.ndarray, poses: Sequence[IndexPose]) -> list[Index]:
        start = self._clock()
        found = super().indices_at(image, poses)
        self._note(self._clock() - start)
        return found


def peak_megabytes() -> int | None:
    """The most memory that this process has held. Windows does not say."""
    if sys.platform == "win32":
        return None
    import resource

    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // (2**20 if sys.platform == "darwin" else 2**10)


class SpeedMeter:
    """Any thread may use it. Looks and readings are in seconds of the processor's time, as in `bench`."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._size = 0, 0
        self._frame_times: deque[float] = deque(maxlen=KEPT_FRAMES)
        self._looks: deque[float] = deque(maxlen=KEPT_LOOKS)
        self._reads: deque[float] = deque(maxlen=KEPT_READS)

    def note_frame(self, frame: Frame) -> None:
        with self._lock:
            if self._frame_times and frame.t <= self._frame_times[-1]:
                self._frame_times.clear()
            self._frame_times.append(frame.t)
            self._size = frame.image.shape[1], frame.image.shape[0]

    def note_camera_lost(self) -> None:
        """The time for which it is gone says nothing about its rate."""
        with self._lock:
            self._frame_times.clear()

    def note_look(self, seconds: float) -> None:
        with self._lock:
            self._looks.append(seconds)

    def note_read(self, seconds: float) -> None:
        with self._lock:
            self._reads.append(seconds)

    def findings(self) -> list[Finding]:
        with self._lock:
            size, times, looks, reads = self._size, list(self._frame_times), list(self._looks), list(self._reads)
        camera = (
            check_frame_rate(size, (len(times) - 1) / (times[-1] - times[0]))
            if len(times) >= FEWEST_TIMINGS
            else Finding.ok("camera", "It is giving pictures.")
        )
        peak = peak_megabytes()
        memory = [Finding.ok("memory", f"The referee has used at most {peak} MB.")] if peak else []
        return [camera, *_judge_speed(looks, reads), *memory]


def _judge_speed(looks: Sequence[float], reads: Sequence[float]) -> list[Finding]:
    look_ms = round(1000 * _busiest_mean(looks)) if len(looks) >= FEWEST_TIMINGS else None
    read_ms = round(1000 * statistics.median(reads)) if len(reads) >= FEWEST_TIMINGS else None
    looking = _timing("watching for hands", look_ms, SLOWEST_LOOK_MS, "a frame in the busiest half minute lately")
    reading = _timing("reading a pile", read_ms, SLOWEST_READ_MS, f"as a rule, over the last {len(reads)} readings")
    if (look_ms or 0) > SLOWEST_LOOK_MS or (read_ms or 0) > SLOWEST_READ_MS:
        verdict = Finding.fault("speed", TOO_SLOW)
    elif look_ms is None or read_ms is None:
        verdict = Finding.skipped("speed", "The referee is keeping up with the camera, but has had little to do.")
    else:
        verdict = Finding.ok("speed", "The referee is keeping up with the camera, and this device is fast enough.")
    return [verdict, looking, reading]


def _timing(check: str, ms: int | None, slowest_ms: float, when: str) -> Finding:
    if ms is None:
        return Finding.skipped(check, "It has not been timed yet. Play a few turns, and check again.")
    if ms > slowest_ms:
        return Finding.fault(check, f"It takes {ms} ms {when}. It must take {slowest_ms:.0f} ms or less.")
    return Finding.ok(check, f"It takes {ms} ms {when}, and {slowest_ms:.0f} ms will do.")


def _busiest_mean(seconds: Sequence[float]) -> float:
    """A still table costs almost nothing, so a plain mean would call any device fast."""
    span, totals = min(BUSY_LOOKS, len(seconds)), [0.0, *accumulate(seconds)]
    return max(after - before for before, after in zip(totals, totals[span:], strict=False)) / span
