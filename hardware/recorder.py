"""Films the table, on request, so that a wrong call can be reproduced with `watch`."""

import contextlib
import queue
import shutil
import threading
from pathlib import Path

import cv2

from hardware.cameras.paced import FRAMES_PER_SECOND
from hardware.capture import is_unicode, silence_opencv
from hardware.frames import CameraError, Frame

MEGABYTE = 1_000_000
DEFAULT_MEGABYTES = 2000
SPARE_BYTES = 200 * MEGABYTE  # of the disk, left for the games themselves
LONGEST_GAP_FRAMES = 2 * FRAMES_PER_SECOND  # a longer loss of the camera is cut out
WAITING_FRAMES = 2
UNWRITTEN_BYTES = 256 * 1024  # FFmpeg's buffer
SUFFIX = ".mkv"  # unlike MP4, it can be read wherever a power cut ended it


class Recorder:
    """`add` never blocks or raises. The film keeps its start, since `watch` needs to see the deal.

    `stopped` says why recording has ended early, once it has.
    """

    def __init__(self, path: Path, most_bytes: int = DEFAULT_MEGABYTES * MEGABYTE) -> None:
        self.path = path if path.suffix.lower() == SUFFIX else path.with_name(path.name + SUFFIX)
        self.stopped: str | None = None
        self._most_bytes = most_bytes
        self._create_file()
        self._writer: cv2.VideoWriter | None = None
        self._size = (0, 0)
        self._next_slot = 0
        self._frames: queue.Queue[Frame | None] = queue.Queue(WAITING_FRAMES)
        self._thread = threading.Thread(target=self._write_all, name="recorder", daemon=True)
        self._thread.start()

    def add(self, frame: Frame) -> bool:
        """False if the frame was dropped, which leaves the film's timing as it is."""
        with contextlib.suppress(queue.Full):
            self._frames.put_nowait(frame)
            return True
        return False

    def close(self) -> None:
        if self._thread.is_alive():
            self._frames.put(None)
            self._thread.join()

    def _create_file(self) -> None:
        if not is_unicode(name := str(self.path.absolute())):
            raise CameraError(f"The name {name!a} is not valid text. Record to another.")
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            self.path.touch(exist_ok=False)
        except OSError as error:
            raise CameraError(f"Cannot record to {self.path}: {error.strerror}. Choose another name.") from None

    def _write_all(self) -> None:
        for frame in iter(self._frames.get, None):
            try:
                if not self.stopped:
                    self._write(frame)
            except (OSError, cv2.error):
                self.stopped = f"Recording stopped: {self.path} cannot be written. Check the disk."
        if self._writer:
            self._writer.release()
        else:
            with contextlib.suppress(OSError):
                self.path.unlink()

    def _write(self, frame: Frame) -> None:
        """The film's rate is fixed, so a frame is repeated to cover any that were missed."""
        slot = round(frame.t * FRAMES_PER_SECOND)
        writer = self._writer or self._start(frame, slot)
        image = frame.image if frame.image.shape[1::-1] == self._size else cv2.resize(frame.image, self._size)
        if abs(slot - self._next_slot) > LONGEST_GAP_FRAMES:
            self._next_slot = slot
        while self._next_slot <= slot and not self.stopped:
            self.stopped = self._reason_to_stop(frame_bytes=image.size)
            if not self.stopped:
                writer.write(image)
                self._next_slot += 1

    def _start(self, frame: Frame, slot: int) -> cv2.VideoWriter:
        height, width = frame.image.shape[:2]
        self._size, self._next_slot = (width - width % 2, height - height % 2), slot
        silence_opencv()
        codec = cv2.VideoWriter.fourcc(*"mp4v")
        writer = cv2.VideoWriter(str(self.path.absolute()), cv2.CAP_FFMPEG, codec, FRAMES_PER_SECOND, self._size)
        if not writer.isOpened():
            raise OSError
        self._writer = writer
        return writer

    def _reason_to_stop(self, frame_bytes: int) -> str | None:
        """An uncompressed frame's size is the allowance for the next one."""
        if self.path.stat().st_size + frame_bytes + UNWRITTEN_BYTES > self._most_bytes:
            return f"Recording stopped at its limit of {self._most_bytes / MEGABYTE:g} MB. It is in {self.path}."
        if shutil.disk_usage(self.path).free < SPARE_BYTES:
            return f"Recording stopped because the disk is nearly full. Copy {self.path} elsewhere and delete it."
        return None
