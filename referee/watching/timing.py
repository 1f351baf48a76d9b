"""Measures what refereeing a film costs, against only decoding it, in one run."""

import statistics
import time
from dataclasses import dataclass
from pathlib import Path

import cv2

from engine import Log, Rules
from hardware.film import Film
from referee.camera.speed import SLOWEST_LOOK_MS, SLOWEST_READ_MS, TimedReader, peak_megabytes
from referee.perception import Perception
from referee.watching.films import observations_of
from referee.watching.unattended import UnattendedTable


@dataclass(frozen=True, slots=True)
class Timing:
    """Times are CPU milliseconds. A look is all that a frame costs but decoding it and reading cards."""

    frames: int
    decode_ms: float
    watch_ms: float
    ratio: float
    look_ms: float
    read_ms: float
    reads: int
    peak_mb: int | None  # None on Windows
    fast_enough: bool


def time_film(path: Path, players: tuple[str, ...], rules: Rules) -> Timing:
    start = time.process_time()
    reads: list[float] = []
    reader = TimedReader(reads.append, time.process_time)
    table = UnattendedTable(Log(players, rules), lambda event: None)
    looks = 0

    def count_look(t: float) -> None:
        nonlocal looks
        looks += 1

    with Film(path) as film:
        for observation in observations_of(film, Perception(reader), count_look):
            table.take(observation)
    watching = time.process_time() - start
    peak_mb = peak_megabytes()
    frames, decoding = _decode(path)
    look_ms = 1000 * max(0.0, watching - decoding - sum(reads)) / looks
    read_ms = 1000 * statistics.median(reads or [0.0])
    return Timing(
        frames=frames,
        decode_ms=round(1000 * decoding / frames, 2),
        watch_ms=round(1000 * watching / frames, 2),
        ratio=round(watching / decoding, 2),
        look_ms=round(look_ms, 2),
        read_ms=round(read_ms, 1),
        reads=len(reads),
        peak_mb=peak_mb,
        fast_enough=look_ms <= SLOWEST_LOOK_MS and read_ms <= SLOWEST_READ_MS,
    )


def _decode(path: Path) -> tuple[int, float]:
    """On one thread, which is the cheapest way and so the hardest to match."""
    start, frames = time.process_time(), 0
    capture = cv2.VideoCapture(str(path.absolute()), cv2.CAP_FFMPEG, [cv2.CAP_PROP_N_THREADS, 1])
    while capture.read()[0]:
        frames += 1
    capture.release()
    return max(frames, 1), time.process_time() - start
