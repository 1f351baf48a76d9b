"""How fast `replay` judges records, and whether its cost grows with the job and no faster.

Run it as: python benchmarks/replay.py
"""

import os
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import redirect_stdout
from functools import partial
from pathlib import Path
from random import Random

from engine import Game, Rules, format_line, read_record
from engine.actions import Action, Draw, Play
from engine.computer_players import drawn_king, next_action, shuffled_deal
from referee.cli import main

LINES, GROWTH, REPEATS = 5_000, 10, 2
MIN_LINES_A_SECOND, MAX_GROWTH = 20_000, 15
PLAYERS = ("Ann", "Bo", "Cy", "Di")
ENDLESS = 1_000_000_000
HEADER = [f"target: {ENDLESS}", f"players: {', '.join(PLAYERS)}"]


def played_lines(count: int) -> list[str]:
    """One long boxed game between computer players."""
    random, game = Random(0), Game(PLAYERS, Rules(target=ENDLESS))
    lines: list[str] = []
    due: Action | None = None
    while len(lines) < count:
        action: Action
        if game.turn is None:
            action, hands, stock = shuffled_deal(game, random)
        else:
            action = due or next_action(game, hands[game.turn])
        player, due = game.actor(action) or "", None
        game, _ = game.apply(action)
        if isinstance(action, Play) and action.card:
            hands[player].remove(action.card)
        elif isinstance(action, Draw):
            hands[player].append(stock.pop())
            due = drawn_king(game, hands[player][-1])
        lines.append(format_line(action))
    return lines


def cpu_seconds(job: Callable[[], object]) -> float:
    times = []
    for _ in range(REPEATS):
        start = time.process_time()
        job()
        times.append(time.process_time() - start)
    return min(times)


def run_command(path: Path) -> None:
    with open(os.devnull, "w") as nowhere, redirect_stdout(nowhere):
        if main(["replay", str(path), "--json"]):
            sys.exit("The benchmark's record was refused.")


def read_into_log(path: Path) -> None:
    read_record(path.read_text())


def measure(name: str, job: Callable[[Path], None], lines: list[str], path: Path) -> tuple[float, float]:
    times = []
    for count in (LINES, LINES * GROWTH):
        path.write_text("\n".join(HEADER + lines[:count]))
        times.append(cpu_seconds(partial(job, path)))
    speed, growth = LINES * GROWTH / times[1], times[1] / times[0]
    print(f"{name:36} {speed:8,.0f} lines a CPU second; {GROWTH} times the lines take {growth:.1f} times as long")
    return speed, growth


if __name__ == "__main__":
    rounds = played_lines(LINES * GROWTH)
    passes = rounds[:1] + ["end"] * LINES * GROWTH
    with tempfile.TemporaryDirectory() as folder:
        record = Path(folder) / "record.txt"
        speed, growth = measure("replay --json, whole rounds", run_command, rounds, record)
        _, growth_in_round = measure("replay --json, one round of passes", run_command, passes, record)
        _, growth_of_log = measure("read_record, whole rounds", read_into_log, rounds, record)
    sys.exit(speed < MIN_LINES_A_SECOND or max(growth, growth_in_round, growth_of_log) > MAX_GROWTH)
