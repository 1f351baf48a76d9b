"""Runs a camera in a process of its own. A driver that hangs can then be killed, which frees the device.

The parent writes one line naming the source, and then an empty line for each frame that it wants. The child
answers with a line of JSON and the pixels. It exits when its input closes, so it never outlives the parent.
"""

import contextlib
import os
import subprocess
import sys
import threading
from typing import IO, cast

import msgspec
import numpy as np

from hardware.cameras.sources import Source
from hardware.frames import CameraError, Frame

OPEN_SECONDS = 15.0
READ_SECONDS = 2.5
REAP_SECONDS = 1.0


class Order(msgspec.Struct):
    source: Source
    mains_hz: int


class Header(msgspec.Struct):
    shape: tuple[int, ...] = ()
    t: float = 0.0
    error: str | None = None


class ChildCamera:
    def __init__(self, source: Source, mains_hz: int) -> None:
        self._source = source
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", "hardware.cameras.capturing"],  # -P: ignore the working folder's modules
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=None if "KINGS_REFEREE_CAMERA_LOG" in os.environ else subprocess.DEVNULL,
            env=os.environ | {"OPENBLAS_NUM_THREADS": "1", "PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
        )
        self._requests, self._answers = cast(IO[bytes], self._process.stdin), cast(IO[bytes], self._process.stdout)
        try:
            # Sent down the pipe, since anyone can read a command line and an address may hold a password.
            self._first: Frame | None = self._ask(msgspec.json.encode(Order(source, mains_hz)) + b"\n", OPEN_SECONDS)
        except BaseException:
            self.close()
            raise

    def read(self) -> Frame:
        frame, self._first = self._first, None
        return frame or self._ask(b"", READ_SECONDS)

    def close(self) -> None:
        self._process.kill()
        with contextlib.suppress(subprocess.TimeoutExpired):  # stuck in the kernel: leave it
            self._process.wait(REAP_SECONDS)
        for pipe in (self._requests, self._answers):
            with contextlib.suppress(OSError):
                pipe.close()

    def _ask(self, preamble: bytes, patience: float) -> Frame:
        executioner = threading.Timer(patience, self._process.kill)
        executioner.daemon = True
        executioner.start()
        try:
            self._requests.write(preamble + b"\n")
            self._requests.flush()
            return self._receive()
        except (OSError, EOFError, msgspec.DecodeError):
            raise CameraError(f"No pictures are coming from {self._source}. {self._source.cure}") from None
        finally:
            executioner.cancel()

    def _receive(self) -> Frame:
        header = msgspec.json.decode(self._answers.readline(), type=Header)
        if header.error:
            raise CameraError(header.error)
        image = np.empty(header.shape, np.uint8)
        if self._answers.readinto(image.data) < image.size:  # type: ignore[attr-defined]
            raise EOFError
        return Frame(image, header.t)
