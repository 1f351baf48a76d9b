"""A long evening in a few minutes: one film's observations, again and again, through the judge, store and phones.

    python -m benchmarks.evening game.mp4 --players Ann,Bo,Cy

At its end the camera blocks for ever, and the time until the page and the lights say so is measured.
"""

import os
import queue
import tempfile
import threading
import time
import urllib.request
from contextlib import suppress
from pathlib import Path

import click
import numpy as np
from msgspec.structs import replace

from benchmarks.stored_games import megabytes
from engine import Rules
from hardware.film import Film
from hardware.frames import Frame
from referee.assembly import Referee
from referee.camera.services import CameraParts
from referee.cli.common.rule_options import players_option, rules_options
from referee.cli.common.serving import Served, serving
from referee.perception import Perception
from referee.watching.films import observations_of
from vision.observations import Observation, Visit
from vision.reader import Reader
from webui.commands import NewGame

HOUR = 3600
PHONES = 4
FRAME_SECONDS = 0.1


class Replayer:
    """A camera and perception in one: the film's last picture, and observations as fast as the referee takes them."""

    def __init__(self, film: Path) -> None:
        perception = Perception(Reader())
        with Film(film) as opened:
            self.observations = list(observations_of(opened, perception, lambda t: None))
        self.image = self.picture = perception.picture
        self.layout = perception.layout
        self.t = 0.0
        self.flowing, self._wanted = threading.Event(), threading.Event()
        self.flowing.set()
        self._coming: queue.Queue[Observation] = queue.Queue()

    def play_once(self) -> None:
        start = self.t
        for observation in self.observations:
            self._coming.put(_later(observation, start))
        self._coming.join()

    def read(self) -> Frame:
        self._wanted.wait(FRAME_SECONDS)
        self._wanted.clear()
        self.flowing.wait()
        return Frame(self.image, self.t)

    def look(self, frame: np.ndarray, t: float, late_seconds: float) -> Observation | None:
        with suppress(queue.Empty):
            observation = self._coming.get_nowait()
            self.t = observation.t
            self._wanted.set()
            self._coming.task_done()
            return observation
        return None

    def close(self) -> None:
        pass


def _later(seen: Observation, by: float) -> Observation:
    def later(visit: Visit) -> Visit:
        return replace(visit, start=visit.start + by, end=visit.end + by)

    piles = (replace(view, t=view.t + by, visits=tuple(map(later, view.visits))) for view in seen.piles)
    reaches = (replace(reach, visit=later(reach.visit)) for reach in seen.stock_visits)
    return replace(seen, t=seen.t + by, piles=tuple(piles), stock_visits=tuple(reaches))


def resident_mb() -> float:
    return int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") / 2**20


def listen(url: str) -> None:
    with suppress(OSError), urllib.request.build_opener(urllib.request.ProxyHandler({})).open(url) as stream:
        for _ in stream:
            pass


def play_an_hour(served: Served, replayer: Replayer, new_game: NewGame) -> float:
    """CPU milliseconds for each change to the game."""
    until, began, revision = replayer.t + HOUR, time.process_time(), served.table.snapshot().revision
    while replayer.t < until:
        served.table.submit(new_game)
        replayer.play_once()
    return 1000 * (time.process_time() - began) / (served.table.snapshot().revision - revision)


def seconds_to_notice_a_blocked_camera(served: Served, replayer: Replayer) -> float:
    replayer.flowing.clear()
    began = time.monotonic()
    while (state := served.table.snapshot()).camera.status != "lost" or "amber" not in state.lamps:
        time.sleep(0.01)
    replayer.flowing.set()
    return time.monotonic() - began


@click.command()
@click.argument("film", type=click.Path(exists=True, path_type=Path))
@players_option()
@rules_options
@click.option("--hours", default=4)
def main(film: Path, players: tuple[str, ...], rules: Rules, hours: int) -> None:
    replayer = Replayer(film)

    def connect(referee: Referee) -> None:
        referee.use_camera(lambda: replayer, camera_parts=CameraParts(perception=lambda reader, layout: replayer))

    with tempfile.TemporaryDirectory() as data, serving("127.0.0.1", 0, Path(data), connect=connect) as served:
        for _ in range(PHONES):
            threading.Thread(target=listen, args=(f"{served.site.url}ui/events",), daemon=True).start()
        for hour in range(1, hours + 1):
            cost = play_an_hour(served, replayer, NewGame(players, rules.preset, rules.options()))
            games, fouls = len(served.table.history()), megabytes(Path(data, "pictures"))
            print(f"hour {hour}: {resident_mb():.0f} MB, {cost:.1f} ms a change, {games} games, fouls {fouls:.1f} MB")
        print(f"A blocked camera was reported after {seconds_to_notice_a_blocked_camera(served, replayer):.1f} s")


if __name__ == "__main__":
    main()
