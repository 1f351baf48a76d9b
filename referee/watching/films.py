"""Turns a film into observations, and can draw what was seen into a second film."""

from collections import deque
from collections.abc import Callable, Iterator
from pathlib import Path

import cv2

from calibration.drawing import annotated
from engine import Game
from engine.events import Event
from engine.reports.events_in_words import event_in_words
from hardware.film import Film
from referee.perception import Perception
from vision.observations import Observation

CAPTION_LINES = 3
WIDEST_ANNOTATION_PIXELS = 1920
Onlooker = Callable[[float], None]


def observations_of(
    film: Film, perception: Perception, onlooker: Onlooker, every_frame: bool = False
) -> Iterator[Observation]:
    """`onlooker` gets the time of each frame that was looked at, after its observation has been dealt with."""
    cv2.setNumThreads(1)  # on pictures this small, threads cost more than they save
    while film.skip():
        if (every_frame or perception.wants(film.t)) and (frame := film.current()):
            if observation := perception.look(frame.image, frame.t):
                yield observation
            onlooker(frame.t)


class AnnotatedFilm:
    def __init__(self, path: Path, fps: float) -> None:
        self._path, self._fps = path, fps
        self._writer: cv2.VideoWriter | None = None
        self._captions: deque[str] = deque(maxlen=CAPTION_LINES)

    def caption(self, event: Event) -> None:
        self._captions.append(event_in_words(event))

    def add(self, perception: Perception, game: Game) -> None:
        if perception.picture is None:
            return
        picture = annotated(
            perception.picture, perception.layout, perception.cards, game.alarm and game.alarm.pile, self._captions
        )
        if (shrink := WIDEST_ANNOTATION_PIXELS / picture.shape[1]) < 1:
            picture = cv2.resize(picture, None, fx=shrink, fy=shrink, interpolation=cv2.INTER_AREA)
        if self._writer is None:
            codec = cv2.VideoWriter.fourcc(*"mp4v")
            self._writer = cv2.VideoWriter(str(self._path), cv2.CAP_FFMPEG, codec, self._fps, picture.shape[1::-1])
            if not self._writer.isOpened():
                raise OSError(0, "it cannot be written as a video (end its name in .mp4)", str(self._path))
        self._writer.write(picture)

    def close(self) -> None:
        if self._writer:
            self._writer.release()
