"""What every source of pictures has in common."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

Image = NDArray[np.uint8]


class CameraError(Exception):
    """A camera or video that gives no pictures. The text is one line: the cause, then the cure."""


@dataclass(frozen=True, slots=True, eq=False)
class Frame:
    image: Image  # blue, green, red
    t: float  # seconds, always increasing; only differences mean anything


class Camera(Protocol):
    def read(self) -> Frame | None:
        """Wait for the next picture. None is the end of a film; a fault raises CameraError."""

    def close(self) -> None: ...
