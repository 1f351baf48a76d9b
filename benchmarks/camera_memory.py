"""The peak memory of `run` and its camera's process, while a film is streamed to them at a Camera Module 3's size.

python -m benchmarks.camera_memory game.mp4 --players Ann,Bo,Cy

It needs Linux. The stream is MJPEG on loopback, so the camera's process holds OpenCV where a Pi's holds picamera2.
"""

import re
import sys
import tempfile
import threading
import time
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import click
import cv2

from benchmarks.kills import Server
from hardware.cameras.paced import PERIOD, Throttle
from hardware.film import Film
from referee.cli.common.rule_options import players_option

SIZE = (2304, 1296)
MOST_MEGABYTES = 300
POLL_SECONDS = 0.33  # as often as the page asks for the picture


def jpegs_of(path: Path, seconds: float) -> list[bytes]:
    jpegs, throttle = [], Throttle()
    with Film(path) as film:
        while film.skip() and film.t < seconds:
            if throttle.wants(film.t) and (frame := film.current()):
                jpegs.append(cv2.imencode(".jpg", cv2.resize(frame.image, SIZE))[1].tobytes())
    return jpegs


def serve(jpegs: list[bytes], ended: threading.Event) -> ThreadingHTTPServer:
    unsent = iter(jpegs)

    class Stream(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            self.send_response(200)
            self.send_header("Content-Type", "multipart/x-mixed-replace; boundary=frame")
            self.end_headers()
            with suppress(OSError):
                for jpeg in unsent:
                    self.wfile.write(b"--frame\r\nContent-Type: image/jpeg\r\n\r\n%s\r\n" % jpeg)
                    time.sleep(PERIOD)
                ended.set()

        def log_message(self, *_: object, **__: object) -> None:
            pass

    server = ThreadingHTTPServer(("127.0.0.1", 0), Stream)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    return server


def megabytes(pid: int, file: str, field: str) -> float:
    """A process that has just ended counts for nothing."""
    with suppress(OSError, IndexError):
        return int(re.findall(rf"^{field}:\s*(\d+)", Path(f"/proc/{pid}/{file}").read_text(), re.M)[0]) * 1024 / 1e6
    return 0.0


def children_of(pid: int) -> list[int]:
    children = []
    for status in Path("/proc").glob("[0-9]*/status"):
        with suppress(OSError):
            if f"\nPPid:\t{pid}\n" in status.read_text():
                children.append(int(status.parent.name))
    return children


@click.command()
@click.argument("film", type=click.Path(exists=True, path_type=Path))
@players_option()
@click.option("--seconds", default=90.0, help="How much of the film to play. It should reach past the deal.")
def main(film: Path, players: tuple[str, ...], seconds: float) -> None:
    ended = threading.Event()
    stream = serve(jpegs_of(film, seconds), ended)
    run = camera = together = 0.0
    with tempfile.TemporaryDirectory() as data:
        server = Server(Path(data), f"--camera=http://127.0.0.1:{stream.server_port}/")
        try:
            server.wait_until_ready().ask("/api/games", {"players": players})
            while not ended.wait(POLL_SECONDS):
                server.ask("/ui/pictures/camera")
                pid, children = server.process.pid, children_of(server.process.pid)
                run = megabytes(pid, "status", "VmHWM")
                camera = max(camera, sum(megabytes(child, "status", "VmHWM") for child in children))
                together = max(together, sum(megabytes(each, "smaps_rollup", "Pss") for each in (pid, *children)))
            cards = sum(map(len, server.ask("/api/state")[1]["piles"].values()))
        finally:
            server.kill()
    print(f"peak resident memory: run {run:.0f} MB + camera {camera:.0f} MB = {run + camera:.0f} MB")
    print(f"with shared pages counted once (PSS): {together:.0f} MB, with {cards} cards followed")
    if not cards:
        sys.exit("No deal was seen, so this is not the memory of a game. Play more of the film.")
    sys.exit(run + camera > MOST_MEGABYTES)


if __name__ == "__main__":
    main()
