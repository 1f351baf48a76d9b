"""What passes between the referee and the camera's process.

The referee writes an `Order` as a line of JSON, and then an empty line for each frame that it wants. The camera's
process puts the pixels in shared memory and writes a `DriverReply`. It leaves that memory alone until asked again.
"""

import math
import mmap
import os
import sys
import tempfile

import msgspec
import numpy as np

from hardware.cameras.sources import Source
from hardware.frames import CameraError, Image

LARGEST_PICTURE_BYTES = 8192 * 4608 * 3  # only the part that a picture fills takes up memory


class Order(msgspec.Struct):
    source: Source
    mains_hz: int
    frames_per_second: int
    memory: int  # the handle of a `SharedPicture`


class DriverReply(msgspec.Struct):
    shape: tuple[int, ...] = ()
    t: float = 0.0
    error: str | None = None


class SharedPicture:
    """Room for one picture, which the system frees when both processes have gone, however they ended.

    `multiprocessing.shared_memory` would start a third Python to clean up after us, at a cost of about 10 MB.
    """

    def __init__(self, handle: int | None = None) -> None:
        """Make the room, or open the one with this handle. A child process must inherit `descriptors`."""
        self.handle: int
        self.descriptors: tuple[int, ...]
        if sys.platform == "win32":
            self.handle, self.descriptors = handle or int.from_bytes(os.urandom(7)), ()
            self._memory = mmap.mmap(-1, LARGEST_PICTURE_BYTES, tagname=f"kings-referee-{self.handle}")
        else:
            self.handle = _nameless_file() if handle is None else handle
            self.descriptors = (self.handle,)
            self._memory = mmap.mmap(self.handle, LARGEST_PICTURE_BYTES)

    def put(self, image: Image) -> None:
        np.copyto(self.view(image.shape), image)  # costs nothing if it is there already

    def take(self, shape: tuple[int, ...]) -> Image:
        """A copy, so that the referee may keep it for as long as it likes."""
        return self.view(shape).copy()

    def close(self) -> None:
        self._memory.close()
        for descriptor in self.descriptors:
            os.close(descriptor)
        self.descriptors = ()

    def view(self, shape: tuple[int, ...]) -> Image:
        if math.prod(shape) > LARGEST_PICTURE_BYTES:
            raise CameraError("The camera's pictures are larger than 8K. Set it to 1080p.")
        return np.frombuffer(self._memory, np.uint8, math.prod(shape)).reshape(shape)


def _nameless_file() -> int:
    if hasattr(os, "memfd_create"):  # Linux: never written to a Pi's card
        descriptor = os.memfd_create("picture")
    else:
        descriptor, path = tempfile.mkstemp()
        os.unlink(path)
    os.ftruncate(descriptor, LARGEST_PICTURE_BYTES)
    return descriptor
