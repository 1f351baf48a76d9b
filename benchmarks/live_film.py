"""Plays a film to `run` at its real speed, with a phone looking on, and compares the standing with that of `watch`.

python -m benchmarks.live_film game.mp4 --players Ann,Bo,Cy
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import click

from benchmarks.kills import PROGRAM, Json, Server
from engine import Rules
from hardware.film import Film
from referee.cli.common.rule_options import players_option, rules_options

STANDING = ("scores", "chips", "hands", "pot", "stock", "piles", "turn")
SPARE_SECONDS = 3.0
POLL_SECONDS = 0.33  # as often as the page asks for the picture


def watched(film: Path, players: tuple[str, ...], rules: Rules) -> Json:
    options = [f"--set={name}={value}" for name, value in rules.options().items()]
    arguments = ["watch", str(film), "--json", f"--players={','.join(players)}", f"--rules={rules.preset}", *options]
    output = subprocess.run([sys.executable, "-c", PROGRAM, *arguments], capture_output=True, check=True).stdout
    standing: Json = json.loads(output.splitlines()[-1])
    return standing


def cpu_seconds(server: Server) -> float:
    user, system = Path(f"/proc/{server.process.pid}/stat").read_text().rpartition(")")[2].split()[11:13]
    return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")


def played(film: Path, players: tuple[str, ...], rules: Rules, late: float, data: Path) -> Json:
    with Film(film) as opened:
        seconds = opened.frame_count / opened.fps
    server = Server(data, f"--camera={film}")
    try:
        server.wait_until_ready()
        ends = time.monotonic() + seconds + SPARE_SECONDS
        time.sleep(late)
        server.ask("/api/games", {"players": players, "rules": rules.preset, "options": rules.options()})
        while time.monotonic() < ends:
            server.ask("/ui/pictures/camera")
            time.sleep(POLL_SECONDS)
        print(f"run: {cpu_seconds(server) / seconds:.0%} of a core, peak {server.memory_mb('VmHWM'):.0f} MB")
        state: Json = server.ask("/api/state")[1]
        return state
    finally:
        server.kill()
        if "Traceback" in server.said:
            print(server.said)


@click.command()
@click.argument("film", type=click.Path(exists=True, path_type=Path))
@players_option()
@rules_options
@click.option("--late", default=3.0, help="Seconds into the film at which the game is started.")
@click.option("--data", type=click.Path(path_type=Path), help="Keep the live game's data here.")
def main(film: Path, players: tuple[str, ...], rules: Rules, late: float, data: Path | None) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        live = played(film, players, rules, late, data or Path(scratch))
    recorded = watched(film, players, rules)
    differences = [f"{key}: run {live[key]}, watch {recorded[key]}" for key in STANDING if live[key] != recorded[key]]
    print("\n".join(differences) or "run and watch end in the same standing")
    sys.exit(bool(differences))


if __name__ == "__main__":
    main()
