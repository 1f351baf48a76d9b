"""`kings-referee demo`."""

import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import click
from gpiozero.pins.mock import MockFactory, MockPWMPin

from engine import Rules
from hardware.frames import Frame
from referee.cli.common.serving import Served, address_options, serving
from referee.simulator.director import write_script
from referee.simulator.filming import Filming
from referee.simulator.scenario import Hazard, Scenario
from referee.store.folder import OWNER_ONLY
from webui.commands import NewGame
from webui.table import TableError

HEIGHT_PIXELS, FPS = 720, 10
POLL_SECONDS = 0.1
DEMO = Scenario(
    seed=21,
    rules=Rules.of("boxed", {"target": 50}),
    rounds=20,
    hazards=frozenset({Hazard.PURSES, Hazard.POURED_POT, Hazard.HOVER, Hazard.MUGS}),
    wrong_rate=0.07,
    wrong_by=18.0,
    wrong_lies=6.0,
    clears_up=True,
)


@click.command("demo")
@address_options
@click.option(
    "--data",
    metavar="DIR",
    type=click.Path(file_okay=False, path_type=Path),
    help="Keep the demo's games in DIR/demo. Without this, nothing is kept.",
)
@click.option("--seed", default=DEMO.seed, metavar="N", help="Another number gives another table, deck and deal.")
def command(host: str, port: int, data: Path | None, seed: int) -> None:
    """Referee computer players at a painted table. Needs no camera or Pi."""
    scenario = replace(DEMO, seed=seed)
    camera, pins = PaintedCamera(scenario), MockFactory(pin_class=MockPWMPin)
    with _own_folder(data) as folder, serving(host, port, folder, camera, pins, simulated=True) as served:
        click.echo(f"{', '.join(scenario.players)} are sitting down, and will soon try a wrong card. Ctrl-C stops.")
        try:
            play_for_ever(served, camera, scenario)
        except TableError as error:
            raise click.ClickException(str(error)) from None


class PaintedCamera:
    """Gives a film's frames at their own pace. A busy machine slows the players down and skips nothing."""

    def __init__(self, scenario: Scenario) -> None:
        self.held = True
        self._frames = 0
        self._due = 0.0
        self.show(scenario)

    @property
    def finished(self) -> bool:
        return self._reel.finished

    def show(self, scenario: Scenario) -> None:
        self._reel = _Reel(Filming(write_script(scenario), HEIGHT_PIXELS, FPS))

    def read(self) -> Frame:
        time.sleep(max(0.0, self._due - time.monotonic()))
        self._due = time.monotonic() + 1 / FPS
        self._frames += 1
        reel = self._reel
        reel.t += 0 if self.held else 1 / FPS
        return Frame(reel.filming.picture(reel.t), self._frames / FPS)

    def close(self) -> None:
        """It holds nothing but memory."""


class _Reel:
    def __init__(self, filming: Filming) -> None:
        self.filming = filming
        self.t = 0.0

    @property
    def finished(self) -> bool:
        return self.t >= self.filming.script.seconds


def play_for_ever(served: Served, camera: PaintedCamera, scenario: Scenario) -> None:
    """Start game after game. The players also wait out a pause, and take up any game that a phone starts."""
    table = served.table
    table.submit(_new_game(scenario))
    filmed = table.snapshot().game_id
    while not served.stopping.wait(POLL_SECONDS):
        snapshot = table.snapshot()
        camera.held = snapshot.paused
        if snapshot.game and snapshot.game_id != filmed:
            filmed, game = snapshot.game_id, snapshot.game
            scenario = replace(scenario, players=game.players, rules=game.rules, game=scenario.game + 1)
            camera.show(scenario)
        elif camera.finished:
            table.submit(_new_game(scenario))


def _new_game(scenario: Scenario) -> NewGame:
    return NewGame(scenario.players, scenario.rules.preset, scenario.rules.options())


@contextmanager
def _own_folder(data: Path | None) -> Iterator[Path]:
    """Never a real table's folder, where the demo would close the open game and overwrite the calibration."""
    if data:
        with suppress(OSError):  # opening the store says what is wrong
            data.mkdir(OWNER_ONLY, parents=True, exist_ok=True)
        yield data / "demo"
    else:
        with TemporaryDirectory(prefix="kings-referee-demo-") as folder:
            yield Path(folder)
