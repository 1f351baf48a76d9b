"""Whether a full store, or a very long game, slows the referee down. Times are CPU time.

python -m benchmarks.stored_games
"""

import tempfile
import time
from collections.abc import Callable
from contextlib import closing
from functools import partial
from pathlib import Path
from random import Random

import click
import numpy as np

from benchmarks.kills import PLAYERS, actions_of_a_game
from engine import Game, Rules, format_line
from referee.assembly import Referee
from referee.session.storage.backups import Backups
from referee.store import DataFolder, Store
from webui.commands import NewGame, Tell

REPEATS = 15
USUAL_TARGET, ENDLESS_TARGET = 100, 700
COPY_FIRST_GAME = """
    INSERT INTO games (id, started, opening, summary, packed, opening_checksum, summary_checksum, log_checksum)
    SELECT ?1, started, opening, summary, packed, checksum(?1, started, opening), checksum(?1, summary), log_checksum
    FROM games WHERE id = 1
"""


def cpu_ms(work: Callable[[], object]) -> float:
    began = time.process_time()
    work()
    return 1000 * (time.process_time() - began)


def megabytes(folder: Path) -> float:
    return sum(path.stat().st_size for path in folder.rglob("*") if path.is_file()) / 1e6


def type_a_game(data: Path, target: int = USUAL_TARGET) -> list[float]:
    """The time that each action took."""
    lines = list(map(format_line, actions_of_a_game(Random(1), Game(PLAYERS, Rules(target=target)))))
    with Referee(data) as referee:
        referee.start()
        table = referee.table
        first = table.submit(NewGame(PLAYERS, options={"target": str(target)})).revision
        return [cpu_ms(partial(table.submit, Tell((line,)), str(at))) for at, line in enumerate(lines, first)]


def time_to_open(data: Path) -> float:
    return cpu_ms(lambda: Referee(data).close())


def time_a_backup(data: Path) -> None:
    with Referee(data) as referee:
        backups = Backups(referee.folder, referee.store)
        made = backups.make()
        contents = backups.read(made)
        steps = (backups.make, partial(backups.read, made), partial(backups.restore, contents))
        times = ", ".join(f"{cpu_ms(step):.0f}" for step in steps)
    print(f"To make, check and restore their backup file takes {times} ms")


def compare(what: str, before: float, after: float) -> None:
    print(f"{what}: {before:.2f} ms, then {after:.2f} ms ({after / before:.2f}x)")


@click.command()
@click.option("--games", default=1000)
def main(games: int) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        few, many, endless = (Path(scratch, name) for name in ("few", "many", "endless"))
        for data in (few, few, many, many):
            actions = len(type_a_game(data))
        with closing(DataFolder(many)) as folder, closing(Store(folder)) as store:
            store.database.write(*((COPY_FIRST_GAME, (game_id,)) for game_id in range(3, games + 1)))
        print(f"2 games of {actions} actions, then {games} ({megabytes(many):.1f} MB with the backup)")
        compare("opening and resuming", *np.median([[*map(time_to_open, (few, many))] for _ in range(REPEATS)], axis=0))
        compare("an action", *np.median([[*map(type_a_game, (few, many))] for _ in range(3)], axis=(0, 2)))
        time_a_backup(many)
        times = type_a_game(endless, ENDLESS_TARGET)
        tenth = len(times) // 10
        print(f"One game of {len(times)} actions, which takes {time_to_open(endless):.0f} ms to resume")
        compare("an action in its first tenth, then its last", np.median(times[:tenth]), np.median(times[-tenth:]))


if __name__ == "__main__":
    main()
