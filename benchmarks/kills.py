"""Kills `kings-referee run` at random moments while games are typed in, and checks that nothing is lost or repeated.

python -m benchmarks.kills --kills 200 --seed 1
"""

import http.client
import json
import os
import re
import subprocess
import sys
import tempfile
import threading
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from random import Random
from typing import Any

import click

from engine import Game, Log, format_line, read_record
from engine.actions import Action, Draw, Play
from engine.computer_players import next_action, shuffled_deal

KEY = "a-key-for-this-benchmark"
PROGRAM = "import sys; from referee.cli import main; sys.exit(main())"
PLAYERS = ("Ann", "Bo", "Cy")
LONGEST_LIFE_SECONDS = 0.15
SHARE_KILLED_STARTING = 0.1
SHARE_UNDONE = 0.05
Json = dict[str, Any]


class Server:
    """A referee in a process of its own, on a free port of this machine."""

    answer_seconds = 30

    def __init__(self, data: Path, *options: str) -> None:
        arguments = ["run", "--host", "127.0.0.1", "--port", "0", "--data", str(data), *(options or ["--camera=none"])]
        self.process = subprocess.Popen(
            [sys.executable, "-c", PROGRAM, *arguments],
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            env={**os.environ, "KINGS_REFEREE_KEY": KEY},
        )
        self.port, self.said = 0, ""

    def wait_until_ready(self) -> "Server":
        for line in self.process.stdout or ():
            self.said += line
            if link := re.search(r"http://127\.0\.0\.1:(\d+)/", line):
                self.port = int(link[1])
                return self
        raise RuntimeError(f"The referee did not start: {self.said}")

    def ask(self, path: str, body: Json | None = None) -> tuple[int, Any]:
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=self.answer_seconds)
        try:
            headers = {"Authorization": f"Bearer {KEY}", "Content-Type": "application/json"}
            connection.request("GET" if body is None else "POST", path, body and json.dumps(body), headers)
            response = connection.getresponse()
            answer = response.read()
        finally:
            connection.close()
        if response.status == http.client.NO_CONTENT:
            return response.status, None
        if "Content-Length" not in response.headers:
            raise http.client.IncompleteRead(answer)  # it died between two headers
        return response.status, json.loads(answer) if "json" in response.headers["Content-Type"] else answer

    def memory_mb(self, kind: str = "VmRSS") -> float:
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(re.findall(rf"{kind}:\s*(\d+)", status)[0]) / 1024

    def kill(self) -> None:
        self.process.kill()
        self.said += self.process.communicate()[0]


def actions_of_a_game(dice: Random, game: Game) -> Iterator[Action]:
    """Computer players, from the first deal until someone has won."""
    while not game.winners:
        deal, hands, stock = shuffled_deal(game, dice)
        game = game.apply(deal)[0]
        yield deal
        while player := game.turn:
            action = next_action(game, hands[player])
            if isinstance(action, Draw):
                hands[player].append(stock.pop())
            elif isinstance(action, Play) and action.card:
                hands[player].remove(action.card)
            game = game.apply(action)[0]
            yield action


def writes(dice: Random) -> Iterator[tuple[str, Json, Game]]:
    """For ever: a route, its body, and the game as it must then stand."""
    while True:
        log = Log(PLAYERS)
        yield "/api/games", {"players": PLAYERS}, log.game
        for action in actions_of_a_game(dice, log.game):
            before, line = log.game, {"line": format_line(action)}
            log.append(action)
            yield "/api/actions", line, log.game
            if dice.random() < SHARE_UNDONE:
                yield "/api/undo", {}, before
                yield "/api/actions", line, log.game


class Typist:
    """Retries each write under its `request_id` until it is acknowledged."""

    def __init__(self, dice: Random) -> None:
        self.tally: Counter[str] = Counter()
        self._writes = writes(dice)
        self._due = next(self._writes)
        self._last: tuple[str, Json, Json, Game] | None = None

    def check(self, server: Server) -> None:
        """The write that was cut off may or may not have been made. Every earlier one must have been, once."""
        state = server.ask("/api/state")[1]
        landed = state["revision"] - self.tally["writes"]
        _expect(landed in (0, 1), f"revision {state['revision']} after {self.tally['writes']} writes")
        self.tally["made but unanswered"] += landed
        if self._last:
            path, body, answer, game = self._last
            standing = (self._due[2] if landed else game).standing()
            _expect(state | standing == state, f"{state} where {standing} was due")
            _expect(read_record(server.ask("/api/record")[1].decode()).game.standing() == standing, "a wrong record")
            _expect(server.ask(path, body)[1] == answer, f"another answer to {body}")

    def write(self, server: Server) -> None:
        path, body, game = self._due
        body = {**body, "request_id": f"write-{self.tally['writes']}", "revision": self.tally["writes"]}
        status, answer = server.ask(path, body)
        _expect(status < 300 and answer["revision"] == self.tally["writes"] + 1, f"{status} {answer} to {body}")
        self.tally["writes"] += 1
        self._last, self._due = (path, body, answer, game), next(self._writes)


def survive(data: Path, kills: int, seed: int) -> Counter[str]:
    """Raises AssertionError at the first action lost or repeated."""
    fate, typist, start_seconds = Random(seed), Typist(Random(seed)), 0.0
    for _ in range(kills):
        began, server = time.monotonic(), Server(data)
        try:
            if fate.random() < SHARE_KILLED_STARTING:
                time.sleep(fate.uniform(0.8, 1) * start_seconds)  # the store opens after the imports
                typist.tally["kills at start-up"] += 1
                continue
            server.wait_until_ready()
            start_seconds = time.monotonic() - began
            typist.check(server)
            threading.Timer(fate.uniform(0, LONGEST_LIFE_SECONDS), server.process.kill).start()
            _write_until_killed(typist, server)
        finally:
            server.kill()
    server = Server(data)
    try:
        typist.check(server.wait_until_ready())
    finally:
        server.kill()
    _expect(not (data / "damaged").exists(), "a damaged file")
    return typist.tally


def _write_until_killed(typist: Typist, server: Server) -> None:
    while True:
        try:
            typist.write(server)
        except (OSError, http.client.HTTPException):
            return


def _expect(condition: bool, found: str) -> None:
    if not condition:
        raise AssertionError(f"After a kill: {found}")


@click.command()
@click.option("--kills", default=200)
@click.option("--seed", default=1)
def main(kills: int, seed: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        tally = survive(Path(folder), kills, seed)
    print(f"{kills} kills, nothing lost or repeated:", ", ".join(f"{n} {what}" for what, n in tally.items()))


if __name__ == "__main__":
    main()
