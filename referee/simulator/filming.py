"""A script as pictures: one by one, or as a film with its truth."""

import json
from collections.abc import Iterator
from functools import lru_cache
from itertools import count, takewhile
from pathlib import Path
from tempfile import TemporaryDirectory

import cv2
import numpy as np

from referee.simulator.animation.animation import Animation
from referee.simulator.painter.painter import Painter
from referee.simulator.script import Script

CODEC = cv2.VideoWriter.fourcc(*"mp4v")  # the one MP4 encoder in every OpenCV wheel


class Filming:
    """`art` is a folder of photographed decks, hands and tables to use in place of the painted ones."""

    def __init__(self, script: Script, height: int = 1080, fps: float = 10, art: Path | None = None) -> None:
        self.script = script
        self.fps = fps
        self._animation = Animation(script, height)
        self.lens = self._animation.lens
        self._painter = Painter(self.lens, script.scenario.seed, art)
        self._frozen_picture = lru_cache(1)(self._paint)

    def picture(self, t: float) -> np.ndarray:
        """Any moment, in any order; neighbouring moments are the cheapest."""
        since = self._animation.frozen_since(t)
        return self._paint(t) if since is None else self._frozen_picture(since).copy()

    def __iter__(self) -> Iterator[tuple[np.ndarray, float]]:
        """Each BGR frame and its time. Dropped frames leave gaps in the times."""
        return ((self.picture(t), t) for t in self._times() if not self._animation.is_dropped(t))

    def write(self, folder: Path, name: str) -> Path:
        """NAME.mp4, its truth NAME.json and its record NAME.txt. A dropped frame repeats the one before it."""
        folder.mkdir(parents=True, exist_ok=True)
        film = folder / f"{name}.mp4"
        with TemporaryDirectory(dir=folder) as drafts:  # a film cut short would be scored as if it were whole
            self._encode(draft := Path(drafts, film.name))
            (folder / f"{name}.json").write_text(json.dumps(self.script.truth, indent=1), encoding="utf-8")
            (folder / f"{name}.txt").write_text(self.script.record, encoding="utf-8")
            return draft.replace(film)

    def _paint(self, t: float) -> np.ndarray:
        return self._animation.faults.spoil(self._painter.paint(self._animation.scene(t)), t)

    def _encode(self, path: Path) -> None:
        writer = cv2.VideoWriter(str(path), CODEC, self.fps, self._animation.faults.size)
        if not writer.isOpened():
            raise OSError(0, "the video encoder could not start", str(path))
        try:
            picture = self.picture(0)
            for t in self._times():
                picture = picture if self._animation.is_dropped(t) else self.picture(t)
                writer.write(picture)
        finally:
            writer.release()

    def _times(self) -> Iterator[float]:
        return takewhile(lambda t: t < self.script.seconds, (number / self.fps for number in count()))
