"""What runs in the camera's own process. Any call here may block, or never return."""

from collections.abc import Callable
from typing import Protocol

from hardware.frames import Frame, Image

# Given the shape of a frame that has just arrived: the memory to decode it into, or None if nobody wants it.
Room = Callable[[tuple[int, ...]], Image | None]


class Driver(Protocol):
    def read(self, room: Room) -> Frame | None:
        """Wait for the next picture. None is one that was not decoded. A fault raises CameraError."""

    def close(self) -> None: ...
