"""Reads what libcamera, FFmpeg and the other drivers print, since that is where they explain a failure."""

import logging
import os
import re
import threading
from typing import IO

from hardware.cameras.sources import Source

SWITCH = "KINGS_REFEREE_CAMERA_LOG"  # the service sets it; in a terminal our own one line is enough
MOST_LINES_REMEMBERED = 500
PASSWORD_REFUSED = re.compile(r"(?:HTTP error|failed:) 40[13]\b")  # how FFmpeg reports it for HTTP and for RTSP
NUMBERS = re.compile(r"0x[0-9a-f]+|\d+")

log = logging.getLogger(__name__)
# Shared by every opening: a lost camera is tried all night, and some drivers complain about every frame.
_already_logged: set[str] = set()


class DriverLog:
    def __init__(self, source: Source, lines: IO[str]) -> None:
        self.password_refused = False
        self._source = source
        self._thread = threading.Thread(target=self._follow, args=(lines,), name="camera log", daemon=True)
        self._thread.start()

    def wait_for_end(self, seconds: float) -> None:
        self._thread.join(seconds)

    def _follow(self, lines: IO[str]) -> None:
        with lines:
            for line in lines:
                self.password_refused |= bool(PASSWORD_REFUSED.search(line))
                if SWITCH in os.environ and line.strip():
                    _log_once(self._source.without_secrets(line.rstrip()))


def _log_once(line: str) -> None:
    """Lines that differ only in their times, counts and addresses are the same line."""
    if len(_already_logged) >= MOST_LINES_REMEMBERED:
        _already_logged.clear()
    if (wording := NUMBERS.sub("", line)) not in _already_logged:
        _already_logged.add(wording)
        log.warning("camera: %s", line)
