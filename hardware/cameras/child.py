"""Runs a camera in a process of its own. A driver that hangs can then be killed, which frees the device.

The child exits when its input closes, so it never outlives the referee.
"""

import contextlib
import io
import os
import queue
import subprocess
import sys
import threading
from typing import IO, cast

import msgspec

from hardware.cameras.driver_log import DriverLog
from hardware.cameras.exchange import DriverReply, Order, SharedPicture
from hardware.cameras.sources import Source
from hardware.frames import CameraError, Frame

OPEN_SECONDS = 15.0
READ_SECONDS = 2.5
EXIT_SECONDS = 1.0
# -P ignores modules in the working folder. -u makes what C libraries print arrive at once.
COMMAND = (sys.executable, "-P", "-u", "-m", "hardware.cameras.drivers")


class ChildCamera:
    def __init__(self, source: Source, mains_hz: int, frames_per_second: int) -> None:
        self._source = source
        self._picture = SharedPicture()
        self._process = subprocess.Popen(
            COMMAND,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            pass_fds=self._picture.descriptors,
            env=os.environ | {"OPENBLAS_NUM_THREADS": "1", "PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
        )
        self._requests = cast(IO[bytes], self._process.stdin)
        self._log = DriverLog(source, io.TextIOWrapper(cast(IO[bytes], self._process.stderr), errors="replace"))
        # Windows cannot wait on a pipe with a time limit, so one thread does the waiting for the child's whole life.
        self._answers: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        threading.Thread(target=self._collect_answers, name="camera answers", daemon=True).start()
        # Sent down the pipe, since anyone can read a command line and an address may hold a password.
        order = msgspec.json.encode(Order(source, mains_hz, frames_per_second, self._picture.handle))
        try:
            self._first: Frame | None = self._ask(order + b"\n", OPEN_SECONDS)
        except BaseException:
            self.close()
            raise

    def read(self) -> Frame:
        frame, self._first = self._first, None
        return frame or self._ask(b"", READ_SECONDS)

    def close(self) -> None:
        self._stop()
        self._picture.close()

    def _stop(self) -> None:
        """The child gets a moment to put a webcam's settings back. One that is stuck in the kernel is left behind."""
        with contextlib.suppress(OSError):
            self._requests.close()
        with contextlib.suppress(subprocess.TimeoutExpired):
            self._process.wait(EXIT_SECONDS)
        self._process.kill()
        with contextlib.suppress(subprocess.TimeoutExpired):
            self._process.wait(EXIT_SECONDS)

    def _collect_answers(self) -> None:
        with cast(IO[bytes], self._process.stdout) as lines:
            for line in lines:
                self._answers.put(line)
        self._answers.put(b"")

    def _ask(self, preamble: bytes, seconds: float) -> Frame:
        try:
            self._requests.write(preamble + b"\n")
            self._requests.flush()
            answer = msgspec.json.decode(self._answers.get(timeout=seconds), type=DriverReply)
        except (OSError, ValueError, queue.Empty, msgspec.DecodeError):
            answer = DriverReply(error=self._source.silence)
        if answer.error is None:
            return Frame(self._picture.take(answer.shape), answer.t)
        self._stop()
        self._log.wait_for_end(EXIT_SECONDS)
        raise CameraError(self._source.wrong_password if self._log.password_refused else answer.error)
