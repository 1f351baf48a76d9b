"""A camera that a live table can lean on: it never blocks, says when it is lost, and comes back by itself."""

import logging
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass

from hardware.frames import Camera, CameraError, Frame

SILENT = "No pictures are coming from the camera. Check its cable; you can go on by hand meanwhile."
STARTING = "Waiting for the camera to start. You can go on by hand meanwhile."
MOST_ABANDONED = 3  # threads stuck for good; past this, more tries would only leak memory

log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class Patience:
    """In seconds."""

    lost: float = 2.0
    retry: float = 1.0
    slowest_retry: float = 5.0
    abandon_reading: float = 5.0
    abandon_opening: float = 20.0


class SupervisedCamera:
    """Reads on a thread of its own and keeps only the newest frame.

    `opener` is called again after each fault. `opened` is a camera to start with, for a caller that wanted the
    first fault as an exception.
    """

    def __init__(
        self, opener: Callable[[], Camera], opened: Camera | None = None, patience: Patience | None = None
    ) -> None:
        self.finished = False  # a film has ended
        self._opener, self._patience = opener, patience or Patience()
        self._changed = threading.Condition()
        self._closed = threading.Event()
        self._newest: Frame | None = None
        self._error: str | None = None
        self._excuse = STARTING
        self._heard = time.monotonic()
        self._deadline = 0.0
        self._reader: threading.Thread | None = None
        self._retry = self._patience.retry
        self._keeper = threading.Thread(target=self._keep, args=(opened,), name="camera keeper", daemon=True)
        self._keeper.start()

    @property
    def fault(self) -> str | None:
        """The cause and the cure while there are no pictures. Cheap, and safe on any thread."""
        if self.finished:
            return None
        return self._error or (self._excuse if time.monotonic() - self._heard > self._patience.lost else None)

    def read(self, timeout: float = 0.5) -> Frame | None:
        """The newest frame not yet handed out, or None if none comes in time."""
        with self._changed:
            self._changed.wait_for(lambda: self._newest or self._closed.is_set(), timeout)
            frame, self._newest = self._newest, None
            return frame

    def close(self) -> None:
        self._closed.set()
        with self._changed:
            self._changed.notify_all()
        self._keeper.join()
        if reader := self._reader:
            reader.join(self._patience.retry)

    def _keep(self, opened: Camera | None) -> None:
        stuck: list[threading.Thread] = []
        while True:
            stuck = [reader for reader in stuck if reader.is_alive()]
            if len(stuck) < MOST_ABANDONED:
                stuck.append(self._try_once(opened))
                opened = None
            if self.finished or self._closed.wait(self._retry):
                return
            self._retry = min(2 * self._retry, self._patience.slowest_retry)

    def _try_once(self, opened: Camera | None) -> threading.Thread:
        """Return when the reader has ended, or is overdue."""
        self._deadline = time.monotonic() + self._patience.abandon_opening
        reader = self._reader = threading.Thread(target=self._read_all, args=(opened,), name="camera", daemon=True)
        reader.start()
        while reader.is_alive() and time.monotonic() < self._deadline and not self._closed.is_set():
            reader.join(self._patience.retry / 2)
        return reader

    def _read_all(self, opened: Camera | None) -> None:
        try:
            camera = opened or self._opener()
            try:
                while self._is_wanted() and self._publish(camera.read()):
                    pass
            finally:
                camera.close()
        except CameraError as error:
            self._report(str(error))
        except Exception:  # whatever a driver does, the game goes on
            log.exception("The camera failed.")
            self._report(SILENT)

    def _is_wanted(self) -> bool:
        return self._reader is threading.current_thread() and not self._closed.is_set()

    def _report(self, error: str) -> None:
        if self._is_wanted() and error != self._error:
            self._error = error
            log.warning(error)

    def _publish(self, frame: Frame | None) -> bool:
        if not self._is_wanted():
            return False
        with self._changed:
            self._heard = time.monotonic()
            self._deadline = self._heard + self._patience.abandon_reading
            self._error, self._excuse, self._retry = None, SILENT, self._patience.retry
            self._newest = frame or self._newest
            self.finished = frame is None
            self._changed.notify_all()
        return not self.finished
