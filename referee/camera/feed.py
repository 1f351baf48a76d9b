"""The camera's thread: it shows each frame to perception, and passes on what that saw."""

import logging
import math
import queue
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Protocol

import cv2
import numpy as np

from calibration import saved
from calibration.layout import Layout
from hardware.cameras import SupervisedCamera
from hardware.cameras.paced import PacedFilm
from hardware.film import Film
from hardware.frames import Camera, Frame
from referee.camera.frame_queue import FrameQueue
from referee.camera.recordings import Recordings
from referee.camera.speed import SpeedMeter
from referee.store import CannotWrite, DataFolder
from referee.store.errors import TooNew
from vision.observations import Observation
from vision.reader import Reader

WAIT_SECONDS = 0.2
WORTH_SAVING_CARD_LENGTHS = 0.1  # the layout is saved again once it has moved this far
SAVE_GAP_SECONDS = 5.0

logger = logging.getLogger(__name__)


class Perceiver(Protocol):
    are_hands_wanted: bool

    @property
    def layout(self) -> Layout | None: ...

    @property
    def picture(self) -> np.ndarray | None: ...

    def look(self, frame: np.ndarray, t: float, late_seconds: float) -> Observation | None: ...

    def move_place(self, name: str, x: float, y: float) -> None: ...

    def find_places_again(self) -> None: ...

    def use_reader(self, reader: Reader) -> None: ...

    def close(self) -> None: ...


def saved_layout(folder: DataFolder) -> Layout | None:
    def parse(data: bytes) -> Layout:
        try:
            return saved.loads(data)
        except saved.NewerLayout:
            raise TooNew(folder.calibration) from None

    return folder.load(folder.calibration, parse)


class Feed:
    """`frame`, `layout` and `fault` may be read from any thread. `frame` is the right way round, without bars."""

    def __init__(
        self,
        folder: DataFolder,
        perception: Perceiver,
        recordings: Recordings,
        speed: SpeedMeter,
        report: Callable[[Observation], None],
    ) -> None:
        self.frame: Frame | None = None
        self.layout = self._saved = perception.layout
        self._folder, self._perception, self._recordings, self._report = folder, perception, recordings, report
        self._speed = speed
        self._saved_at = -math.inf
        self._failing = False
        self._orders: queue.SimpleQueue[Callable[[], None]] = queue.SimpleQueue()
        self._camera: SupervisedCamera | None = None
        self._film: Film | None = None
        self._closed = threading.Event()
        self._thread = threading.Thread(target=self._run, name="perception", daemon=True)
        self._frames, self._collector = FrameQueue(), threading.Thread(target=self._collect, name="frames", daemon=True)

    @property
    def fault(self) -> str | None:
        return self._camera.fault if self._camera else None

    @property
    def finished(self) -> bool:
        return self._camera is not None and self._camera.finished and not self._frames

    @property
    def warning(self) -> str | None:
        """Set once a film has ended early."""
        return self._film.warning if self._film else None

    def start(self, opener: Callable[[], Camera], opened: Camera | None) -> None:
        cv2.setNumThreads(1)  # the other cores are for the reader, the camera and the phones
        self._film = opened.film if isinstance(opened, PacedFilm) else None
        self._camera = SupervisedCamera(opener, opened)
        self._thread.start()
        self._collector.start()

    def move_place(self, name: str, x: float, y: float) -> None:
        def move() -> None:
            self._perception.move_place(name, x, y)
            self.layout = self._perception.layout
            self._save_layout()

        self._orders.put(move)

    def want_hands(self, wanted: bool) -> None:
        self._perception.are_hands_wanted = wanted

    def find_places_again(self) -> None:
        self._orders.put(self._perception.find_places_again)

    def use_reader(self, reader: Reader) -> None:
        self._orders.put(lambda: self._perception.use_reader(reader))

    def close(self) -> None:
        self._closed.set()
        if self._camera:
            self._camera.close()
            self._thread.join()
            self._collector.join()
        self._recordings.close()
        self._perception.close()

    def _collect(self) -> None:
        assert self._camera
        while not self._closed.is_set():
            if frame := self._camera.read(WAIT_SECONDS):
                self._speed.note_frame(frame)
                self._frames.put(frame)
            elif self._camera.fault:
                self._speed.note_camera_lost()

    def _run(self) -> None:
        while not self._closed.is_set():
            try:
                self._step(*self._frames.take(WAIT_SECONDS) or (None, 0.0))
                self._failing = False
            except Exception:  # one bad frame must not blind the referee for the evening
                if not self._failing:
                    logger.exception("A picture could not be looked at.")
                self._failing = True

    def _step(self, frame: Frame | None, late_seconds: float) -> None:
        while not self._orders.empty():
            self._orders.get()()
        self._recordings.add(frame)
        if frame is None:
            return
        last_picture, start = self._perception.picture, time.thread_time()
        observation = self._perception.look(frame.image, frame.t, late_seconds)
        picture = self._perception.picture
        if picture is not last_picture:  # a frame that was left out must not make the others seem cheap
            self._speed.note_look(time.thread_time() - start)
        self.frame = frame if picture is None else Frame(picture, frame.t)
        self.layout = self._perception.layout
        if observation:
            self._report(observation)
        if self._layout_has_moved() and abs(frame.t - self._saved_at) > SAVE_GAP_SECONDS:
            self._saved_at = frame.t
            self._save_layout()

    def _layout_has_moved(self) -> bool:
        layout, old = self.layout, self._saved
        if layout is None or layout is old:
            return False
        return old is None or old.size != layout.size or layout.offset_from(old) > WORTH_SAVING_CARD_LENGTHS

    def _save_layout(self) -> None:
        if layout := self.layout:
            with suppress(CannotWrite):  # it is tried again, and the next deal would find the places anyway
                self._folder.save(self._folder.calibration, saved.dumps(layout).encode())
                self._saved = layout
