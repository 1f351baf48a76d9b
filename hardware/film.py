"""A video file, read as fast as it decodes and timed by its own clock."""

import os
import stat
from collections.abc import Iterator
from pathlib import Path
from typing import Self

import cv2

from hardware.capture import is_unicode, open_with_ffmpeg
from hardware.frames import CameraError, Frame

USUAL_FPS = 30.0
FASTEST_FPS = 1000.0
MOST_PIXELS = 8192 * 4608
DAMAGED_FRAMES_STEPPED_OVER = 300
# A sound track may outlast the pictures, and some containers only estimate their length.
END_SLACK_SECONDS = 1.0
CLOCK_RESTART_SECONDS = 2.0  # a smaller step back is a damaged frame out of order
TEXT_CODEC = cv2.VideoWriter.fourcc(*"ansi")  # FFmpeg will gladly draw a text file as a film


class Film:
    """`frame_count` is what the file claims, or 0. `truncated` is known once the end has been reached."""

    def __init__(self, path: str | Path) -> None:
        self.path = Path(path)
        self.truncated = False
        self.t = 0.0
        self._frames_taken = 0
        self._clock_offset = 0.0
        self._check_file()
        self._capture = open_with_ffmpeg(str(self.path.absolute()))
        fps = self._capture.get(cv2.CAP_PROP_FPS)
        self.fps: float = fps if 0 < fps < FASTEST_FPS else USUAL_FPS
        self.frame_count = max(0, int(self._capture.get(cv2.CAP_PROP_FRAME_COUNT)))
        try:
            self._grab_first()
        except CameraError:
            self.close()
            raise
        self._first_is_waiting = True

    @property
    def warning(self) -> str | None:
        """What to tell the user about a film that ended early."""
        if not self.truncated:
            return None
        return (
            f"{self.path} is cut short or damaged: it was read as far as {self.t:.0f} s "
            f"of {self.frame_count / self.fps:.0f} s. Copy it again if the rest matters."
        )

    def read(self) -> Frame | None:
        while self.skip():
            if frame := self.current():
                return frame
        return None

    def current(self) -> Frame | None:
        """The frame that `skip` stepped to."""
        converted, image = self._capture.retrieve()
        return Frame(image, self.t) if converted else None

    def skip(self) -> bool:
        """Step to the next frame without converting its pixels, and set `t`. False at the end."""
        if self._first_is_waiting:
            self._first_is_waiting = False
        elif self._grab():
            self._advance_clock()
        else:
            self.truncated = self._ended_early()
            return False
        self._frames_taken += 1
        return True

    def close(self) -> None:
        self._capture.release()

    def __iter__(self) -> Iterator[Frame]:
        return iter(self.read, None)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _check_file(self) -> None:
        try:
            status = self.path.stat()
        except OSError as error:
            raise CameraError(f"Cannot read {self.path}: {error.strerror}. Check the video's name.") from None
        if not stat.S_ISREG(status.st_mode):
            raise CameraError(f"{self.path} is not a file. Name one video, such as game.mp4.")
        if not os.access(self.path, os.R_OK):
            raise CameraError(f"You have no permission to read {self.path}. Ask its owner for a copy.")
        if status.st_size == 0:
            raise CameraError(f"{self.path} is empty. Copy the video again.")
        if not is_unicode(name := str(self.path.absolute())):
            raise CameraError(f"The name {name!a} is not valid text. Rename the video or its folder.")

    def _grab_first(self) -> None:
        width, height = (int(self._capture.get(side)) for side in (cv2.CAP_PROP_FRAME_WIDTH, cv2.CAP_PROP_FRAME_HEIGHT))
        if width * height > MOST_PIXELS:
            raise CameraError(f"{self.path} is {width}×{height}, which is larger than 8K. Film at 1080p or 4K.")
        if self._capture.get(cv2.CAP_PROP_FOURCC) == TEXT_CODEC or not self._grab():
            raise CameraError(
                f"{self.path} is not a video that can be read: it is damaged, unfinished or of another kind. "
                "Copy it again, or save it as an H.264 MP4."
            )

    def _grab(self) -> bool:
        """OpenCV reports a damaged frame just as it does the end, so only a long run of failures is the end."""
        return any(self._capture.grab() for _ in range(DAMAGED_FRAMES_STEPPED_OVER))

    def _advance_clock(self) -> None:
        """Follow the film's own stamps. Where they are missing, or start again as in joined clips, carry on."""
        stamp = self._capture.get(cv2.CAP_PROP_POS_MSEC) / 1000
        if stamp == 0 or stamp + self._clock_offset < self.t - CLOCK_RESTART_SECONDS:
            self._clock_offset = self.t + 1 / self.fps - stamp
        self.t = max(stamp + self._clock_offset, self.t + 1 / FASTEST_FPS)

    def _ended_early(self) -> bool:
        missing_seconds = (self.frame_count - 1) / self.fps - self.t
        return self._frames_taken < self.frame_count and missing_seconds > END_SLACK_SECONDS
