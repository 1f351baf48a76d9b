"""How soon twelve phones hear of each action, alone and beside fifty streams that are idle or abandoned.

    python benchmarks/phones.py

It starts `kings-referee run --camera none` on this machine, and plays whole rounds through /api/actions. A delay
runs from sending the action until a phone has parsed the page's new state, so it includes the write to disk.
"""

import json
import os
import re
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from http.client import HTTPConnection, HTTPResponse
from pathlib import Path
from random import Random

from engine import Game, format_line
from engine.actions import Draw, Play
from engine.computer_players import next_action, shuffled_deal

PHONES = 12
STRANGERS = 50
ACTIONS = 200
DUE_S = 0.5
PLAYERS = ("Ann", "Bo", "Cy", "Di")
KEY = "benchmark"


class ServedTable:
    def __init__(self, port: int, code: str, connections: ExitStack) -> None:
        self._port, self._code, self._connections = port, code, connections

    def open(self, path: str, headers: dict[str, str], body: object = None) -> HTTPResponse:
        connection = self._connections.enter_context(closing(HTTPConnection("127.0.0.1", self._port, timeout=30)))
        connection.request("POST" if body else "GET", path, json.dumps(body) if body else None, headers)
        return connection.getresponse()

    def write(self, path: str, body: object) -> int:
        with ExitStack() as once:
            answer = ServedTable(self._port, self._code, once).open(path, {"Authorization": f"Bearer {KEY}"}, body)
            return json.load(answer)["revision"]

    def pair(self) -> dict[str, str]:
        return {"Cookie": self.open(f"/join/{self._code}", {}).headers["Set-Cookie"].partition(";")[0]}


@contextmanager
def running_table() -> Iterator[ServedTable]:
    with tempfile.TemporaryDirectory() as data, ExitStack() as connections:
        program = Path(sys.executable).with_name("kings-referee")
        command = [program, "run", "--camera", "none", "--host", "127.0.0.1", "--port", "0", "--data", data]
        environment = os.environ | {"KINGS_REFEREE_KEY": KEY}
        with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) as server:
            try:
                link = next(filter(None, (re.search(r":(\d+)/join/(\S+)", line) for line in server.stdout or ())))
                yield ServedTable(int(link[1]), link[2], connections)
            finally:
                server.terminate()


def lines_of_play() -> Iterator[str]:
    game, random = Game(PLAYERS), Random(1)
    while True:
        deal, hands, stock = shuffled_deal(game, random)
        game = game.apply(deal)[0]
        yield format_line(deal)
        while player := game.turn:
            action = next_action(game, hands[player])
            game = game.apply(action)[0]
            yield format_line(action)
            if isinstance(action, Draw):
                hands[player].append(stock.pop())
            elif isinstance(action, Play) and action.card:
                hands[player].remove(action.card)


def listen(stream: HTTPResponse, heard: dict[int, float], last: int) -> None:
    for line in stream:
        if line.startswith(b"data: {"):
            revision = json.loads(line.removeprefix(b"data: "))["revision"]
            heard.setdefault(revision, time.perf_counter())
            if revision == last:
                return


def delays(strangers: int) -> list[float]:
    with running_table() as table:
        last = table.write("/api/games", {"players": PLAYERS}) + ACTIONS
        heard: list[dict[int, float]] = [{} for _ in range(PHONES)]
        phones = [
            threading.Thread(target=listen, args=(table.open("/ui/events", table.pair()), own, last)) for own in heard
        ]
        for phone in phones:
            phone.start()
        idle = [table.open("/ui/events", {}) for _ in range(strangers)]
        for abandoned in idle[::2]:
            abandoned.close()
        sent = {}
        for _, line in zip(range(ACTIONS), lines_of_play(), strict=False):
            now = time.perf_counter()
            sent[table.write("/api/actions", {"line": line})] = now
        for phone in phones:
            phone.join()
        return [own[revision] - at for own in heard for revision, at in sent.items()]


def main() -> int:
    runs = {strangers: delays(strangers) for strangers in (0, STRANGERS)}
    for strangers, found in runs.items():
        print(
            f"{PHONES} phones, {strangers:2} other streams: {len(found)} deliveries, "
            f"median {statistics.median(found) * 1000:.0f} ms, worst {max(found) * 1000:.0f} ms"
        )
    print(f"crowded / alone, by the median: {statistics.median(runs[STRANGERS]) / statistics.median(runs[0]):.1f}")
    return int(max(map(max, runs.values())) > DUE_S)


if __name__ == "__main__":
    sys.exit(main())
