"""Runs the card reader on parts of frames: at once for a recording, or on workers for a live table."""

import math
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from dataclasses import dataclass, replace

import cv2
import numpy as np

from vision.lying import SURE, LyingCard, cards_among
from vision.reader import Index, IndexPose, Reader

Box = tuple[float, float, float, float]  # left, top, right and bottom, in pixels of the frame
Handler = Callable[[list[LyingCard]], None]

SHARPEST_USEFUL_PIXELS = 1200  # on a frame's short side
SMALLEST_CROP_PIXELS = 16
UNMOVED_INDEX_LENGTHS = 0.1
WORKERS = 2  # a Pi's other two cores capture and watch for motion
WAIT_SECONDS, WAIT_SPELLS = 0.04, 4  # less than the gap between frames, so that waiting costs none
BUSY_CROPS = 3


@dataclass(frozen=True, slots=True)
class Crop:
    """Part of the frame at time `t`. A pixel of it is `scale` pixels of the frame, counted from (left, top)."""

    image: np.ndarray
    left: int
    top: int
    scale: int
    t: float

    @classmethod
    def of(cls, frame: np.ndarray, box: Box, t: float) -> "Crop":
        left, top, right, bottom = (max(0, round(edge)) for edge in box)
        image, scale = frame[top:bottom, left:right], max(1, round(min(frame.shape[:2]) / SHARPEST_USEFUL_PIXELS))
        if scale == 1 or min(image.shape[:2]) < SMALLEST_CROP_PIXELS:
            # A small part is copied, so that it does not keep its whole frame in memory.
            return cls(image if 2 * image.size > frame.size else image.copy(), left, top, 1, t)
        shrunk = cv2.resize(image, None, fx=1 / scale, fy=1 / scale, interpolation=cv2.INTER_AREA)
        return cls(shrunk, left, top, scale, t)

    def indices(self, reader: Reader, length: float) -> list[Index]:
        if min(self.image.shape[:2]) < SMALLEST_CROP_PIXELS:
            return []
        return [
            replace(i, x=i.x * self.scale + self.left, y=i.y * self.scale + self.top, length=i.length * self.scale)
            for i in reader.indices(self.image, length / self.scale)
        ]

    def cards(self, reader: Reader, length: float, expected: Sequence[LyingCard] = ()) -> list[LyingCard]:
        """If the surely read `expected` cards still show where they lay, no others are searched for."""
        sure = [index for card in expected for index in card.indices if index.confidence > SURE]
        poses = [
            IndexPose((i.x - self.left) / self.scale, (i.y - self.top) / self.scale, i.length / self.scale, i.angle)
            for i in sure
        ]
        if sure and self.image.size and all(card.confidence > SURE for card in expected):
            again = [index for index in reader.indices_at(self.image, poses) if index.confidence > SURE]
            if all(
                any(
                    new.card == old.card
                    and math.dist((new.x, new.y), (pose.x, pose.y)) < UNMOVED_INDEX_LENGTHS * pose.length
                    for new in again
                )
                for old, pose in zip(sure, poses, strict=True)
            ):
                return list(expected)
        return cards_among(self.indices(reader, length), self.t)


class Readings:
    """Handlers run on the caller's thread, in the order in which the readings were started."""

    def __init__(self, reader: Reader, threaded: bool) -> None:
        self.reader = reader
        self._workers = ThreadPoolExecutor(WORKERS, "reader") if threaded else None
        self._under_way: deque[tuple[Future[list[LyingCard]], Handler]] = deque()

    @property
    def is_busy(self) -> bool:
        """Whether a reading that can be done without should be left out."""
        return len(self._under_way) >= BUSY_CROPS

    def start(self, read: Callable[[Reader], list[LyingCard]], handler: Handler) -> None:
        if self._workers:
            self._under_way.append((self._workers.submit(read, self.reader), handler))
        else:
            handler(read(self.reader))

    def hand_over(self) -> None:
        """Pass on the readings that are finished, or soon will be."""
        # In short spells, so that a moment in which the whole program gets no processor does not use up the wait.
        for _ in range(WAIT_SPELLS if self._under_way else 0):
            if not wait([reading for reading, _ in self._under_way], WAIT_SECONDS / WAIT_SPELLS).not_done:
                break
        while self._under_way and self._under_way[0][0].done():
            reading, handler = self._under_way.popleft()
            handler(reading.result())

    def close(self) -> None:
        if self._workers:
            self._workers.shutdown(cancel_futures=True)
