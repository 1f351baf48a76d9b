"""Films of games, made only on request and kept to a cap."""

import re
from contextlib import suppress
from pathlib import Path

from hardware.frames import CameraError, Frame
from hardware.recorder import SUFFIX, Recorder

MOST_FILMS = 3
FILM_BYTES = 1_000_000_000
FILM_NAME = re.compile(rf"([0-9]+)-game-[0-9]+{re.escape(SUFFIX)}")


class Recordings:
    """Set `game_id` from any thread to film that game. `add` starts and ends the films, on the camera's thread."""

    def __init__(self, folder: Path) -> None:
        self.game_id: int | None = None
        self._folder = folder
        self._filming: int | None = None
        self._recorder: Recorder | None = None
        self._refusal: str | None = None

    @property
    def fault(self) -> str | None:
        recorder = self._recorder
        return recorder.stopped if recorder else self._refusal

    def add(self, frame: Frame | None) -> None:
        if (wanted := self.game_id) != self._filming:
            self.close()
            if wanted is not None and frame:
                self._start(wanted)
        if self._recorder and frame:
            self._recorder.add(frame)

    def close(self) -> None:
        if self._recorder:
            self._recorder.close()
        self._recorder = self._refusal = self._filming = None

    def _start(self, game_id: int) -> None:
        """Films are numbered, not dated, since a Pi's clock can jump."""
        self._filming = game_id
        films = {int(match[1]): path for path in self._folder.glob("*") if (match := FILM_NAME.fullmatch(path.name))}
        for number in sorted(films, reverse=True)[MOST_FILMS - 1 :]:
            with suppress(OSError):
                films[number].unlink()
        try:
            self._recorder = Recorder(self._folder / f"{max(films, default=0) + 1}-game-{game_id}", FILM_BYTES)
        except CameraError as error:
            self._refusal = str(error)
