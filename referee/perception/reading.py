"""Runs the card reader on parts of frames, at once for a recording or on a worker for a live table."""

from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, replace

import cv2
import numpy as np

from vision.motion.thumbnail import shrink_factor
from vision.reader import Index, Reader

MARGIN = 4  # thumbnail pixels, so that an index at the area's edge is seen whole
SHARPEST_USEFUL = 1200  # pixels on a frame's short side
Handler = Callable[[list[Index]], None]


@dataclass(frozen=True, slots=True)
class Cutting:
    """Part of a frame. A pixel of it is `scale` pixels of the frame, counted from (left, top)."""

    image: np.ndarray
    left: int
    top: int
    scale: float

    @classmethod
    def of(cls, frame: np.ndarray, area: np.ndarray) -> "Cutting":
        """The part that a thumbnail mask covers."""
        x, y, width, height = cv2.boundingRect(area)
        edges = np.array([x - MARGIN, y - MARGIN, x + width + MARGIN, y + height + MARGIN]) * shrink_factor(frame)
        left, top, right, bottom = edges.clip(0).astype(int).tolist()
        image, scale = frame[top:bottom, left:right], max(1, round(min(frame.shape[:2]) / SHARPEST_USEFUL))
        if scale == 1:
            return cls(image.copy(), left, top, 1)
        return cls(cv2.resize(image, None, fx=1 / scale, fy=1 / scale, interpolation=cv2.INTER_AREA), left, top, scale)

    def read(self, reader: Reader, length: float) -> list[Index]:
        return [
            replace(i, x=i.x * self.scale + self.left, y=i.y * self.scale + self.top, length=i.length * self.scale)
            for i in reader.indices(self.image, length / self.scale)
        ]


class Readings:
    """One reading at a time. Its handler always runs on the caller's thread."""

    def __init__(self, reader: Reader, threaded: bool) -> None:
        self.reader = reader
        self._worker = ThreadPoolExecutor(1, "reader") if threaded else None
        self._under_way: tuple[Future[list[Index]], Handler] | None = None

    def ready(self) -> bool:
        """Hands over a finished reading, and says whether another can start."""
        if self._under_way and self._under_way[0].done():
            (reading, handler), self._under_way = self._under_way, None
            handler(reading.result())
        return self._under_way is None

    def start(self, cuttings: Sequence[Cutting], length: float, handler: Handler) -> None:
        def read() -> list[Index]:
            return [index for cutting in cuttings for index in cutting.read(self.reader, length)]

        if self._worker:
            self._under_way = self._worker.submit(read), handler
        else:
            handler(read())

    def close(self) -> None:
        if self._worker:
            self._worker.shutdown(cancel_futures=True)
