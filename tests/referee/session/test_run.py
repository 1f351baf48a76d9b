"""The command itself, in a process of its own."""

import signal
import socket
from pathlib import Path

import pytest

from benchmarks.kills import Server, survive
from referee.cli import main
from tests.referee.session.rig import DEAL, until
from tests.referee.store.disks import full_disk

PLAYERS = {"players": ["Ann", "Bo"]}


@pytest.fixture
def start(data):
    servers = []

    def start(*options):
        servers.append(Server(data, *options))
        return servers[-1].wait_until_ready()

    yield start
    for server in servers:
        server.kill()


def test_kills_lose_and_repeat_nothing(data):
    assert survive(data, kills=3, seed=1)["writes"] > 0


@pytest.mark.parametrize("stop", [signal.SIGTERM, signal.SIGINT])
def test_a_scorepad_loads_no_opencv_refuses_a_second_copy_and_stops_cleanly(start, data, stop, capsys):
    server = start()
    server.ask("/api/games", PLAYERS)
    libraries = Path(f"/proc/{server.process.pid}/maps").read_text()
    assert "sqlite" in libraries and "cv2" not in libraries and "onnxruntime" not in libraries
    assert main(["run", "--camera", "none", "--host", "127.0.0.1", "--port", "0", "--data", str(data)]) == 2
    assert "already running" in capsys.readouterr().err
    server.process.send_signal(stop)
    assert server.process.wait(30) == 0
    assert "Traceback" not in server.process.stdout.read()


def test_a_full_disk_is_a_503_and_the_retry_goes_through(start):
    server = start()
    server.ask("/api/games", PLAYERS)
    deal = {"line": DEAL, "request_id": "deal"}
    with full_disk(server.process.pid):
        status, answer = server.ask("/api/actions", deal)
        assert status == 503 and "free some space" in answer["error"]
        assert server.ask("/api/state")[1]["turn"] is None
    assert server.ask("/api/actions", deal)[1]["events"][0]["event"] == "deal"


def test_typed_play_works_while_it_waits_for_a_camera(start, tmp_path):
    server = start("--camera", str(tmp_path / "missing.mp4"), "--wait-for-camera")
    server.ask("/api/games", PLAYERS)
    server.ask("/api/actions", {"line": DEAL})
    assert until(lambda: server.ask("/api/state")[1]["turn"]) == "Ann"


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--camera", "missing.mp4"], "--camera none"),
        (["--camera", "webcam", "--wait-for-camera"], "neither a camera nor a file"),
        (["--camera", "none", "--port", "BUSY"], "busy"),
        (["--camera", "none", "--data", f"{__file__}/data"], "data folder"),
    ],
)
def test_what_stops_it_starting_is_one_line(data, capsys, options, cause):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        options = [option.replace("BUSY", str(taken.getsockname()[1])) for option in options]
        assert main(["run", "--host", "127.0.0.1", "--port", "0", "--data", str(data), *options]) == 2
    [line] = capsys.readouterr().err.splitlines()
    assert cause in line
