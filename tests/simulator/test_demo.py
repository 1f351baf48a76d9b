"""`kings-referee demo`."""

import json
import os
import re
import socket
import subprocess
import sys
import urllib.request
from contextlib import contextmanager
from dataclasses import replace

import pytest
from gpiozero.pins.mock import MockFactory, MockPWMPin

from referee.cli import main
from referee.cli.demo import DEMO, PaintedCamera
from referee.simulator.director import write_script
from tests.simulator.showing import demo_running, eventually
from webui import commands

PROGRAM = "import sys; from referee.cli import main; sys.exit(main())"


@contextmanager
def demo_process(tmp_path, *options):
    """Yields the state once the game has started. The family's folder and the temporary one are inside tmp_path."""
    (tmp_path / "tmp").mkdir()
    places = {"KINGS_REFEREE_DATA": str(tmp_path / "family"), "TMPDIR": str(tmp_path / "tmp")}
    words = [sys.executable, "-c", PROGRAM, "demo", "--host", "127.0.0.1", "--port", "0", *options]
    with subprocess.Popen(words, stdout=subprocess.PIPE, encoding="utf-8", env=os.environ | places) as process:
        try:
            url = next(link[0] for line in process.stdout if (link := re.search(r"http://127\.0\.0\.1:\d+/", line)))

            def state():
                with urllib.request.urlopen(url + "api/state") as answer:
                    return json.load(answer)

            eventually(lambda: state().get("scores"))
            yield state()
        finally:
            process.terminate()
            process.communicate()
    assert process.returncode == 0


def test_it_starts_a_game_by_itself_and_leaves_nothing_behind(tmp_path):
    with demo_process(tmp_path) as state:
        assert state["scores"] == {"Ann": 0, "Bo": 0, "Cy": 0}
        assert list(tmp_path.glob("tmp/kings-referee-demo-*/referee.db"))
    assert not list(tmp_path.glob("tmp/kings-referee-demo-*"))
    assert not (tmp_path / "family").exists()


def test_given_a_familys_folder_it_touches_none_of_their_files(tmp_path):
    (family := tmp_path / "family").mkdir()
    for name in ("referee.db", "calibration.json"):
        (family / name).write_text("theirs")
    with demo_process(tmp_path, "--data", family):
        assert (family / "demo" / "referee.db").exists()
    assert {path.name: path.read_text() for path in family.iterdir() if path.name != "demo"} == {
        "referee.db": "theirs",
        "calibration.json": "theirs",
    }


def test_a_busy_port_gets_one_line(capsys):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = str(taken.getsockname()[1])
        assert main(["demo", "--host", "127.0.0.1", "--port", port]) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert port in line


@pytest.mark.parametrize("seed", [DEMO.seed, *range(12)])
def test_the_first_wrong_card_comes_within_half_a_minute(seed):
    events = write_script(replace(DEMO, seed=seed, rounds=1)).truth["events"]
    assert next(event["t"] for event in events if event["event"] == "illegal") < 30


class FastForward(PaintedCamera):
    """Notes what it is told to show, and reaches the end of it when the test says so."""

    finished = False

    def show(self, scenario):
        super().show(replace(scenario, rounds=1))
        self.scenario, self.finished = scenario, False


def test_games_follow_one_another_and_the_players_heed_the_phones(tmp_path):
    camera = FastForward(DEMO)
    with demo_running(tmp_path, camera, DEMO, MockFactory(pin_class=MockPWMPin)) as served:
        eventually(lambda: not camera.held)
        camera.finished = True
        eventually(lambda: camera.scenario.game == 1 and not camera.finished)
        assert served.table.snapshot().game.rules == DEMO.rules

        served.table.submit(commands.NewGame(("Di", "Ed"), "family"))
        eventually(lambda: camera.scenario.game == 2)
        assert (camera.scenario.players, camera.scenario.rules.preset) == (("Di", "Ed"), "family")

        served.table.submit(commands.Pause(True))
        eventually(lambda: camera.held)
