"""Pictures of fouls, kept to a cap. Their order comes from their names, since a Pi's clock can jump."""

import re
from contextlib import suppress
from pathlib import Path

from referee.store.folder import write_atomically

MOST_BYTES = 50_000_000
FILE_NAME = re.compile(r"foul-([0-9]+)-([0-9]+)-([0-9]+)\.jpg")


class Pictures:
    """Changed only on the game's thread. A step's id is its entry's number and its place there, as in `12-0`."""

    def __init__(self, folder: Path, most_bytes: int = MOST_BYTES) -> None:
        self._folder, self._most_bytes = folder, most_bytes
        self._games: dict[int, dict[str, str]] = {}
        self._sizes: dict[str, int] = {}
        for path in folder.glob("*.jpg"):
            if FILE_NAME.fullmatch(path.name):
                self._list(path.name, path.stat().st_size)

    def names(self, game_id: int) -> dict[str, str]:
        """The name of each picture of a game, by its step."""
        return dict(self._games.get(game_id, {}))

    def add(self, game_id: int, step: str, jpeg: bytes) -> None:
        name = f"foul-{game_id}-{step}.jpg"
        write_atomically(self._folder / name, jpeg)
        self._list(name, len(jpeg))
        while sum(self._sizes.values()) > self._most_bytes:
            self._remove(min(self._sizes, key=_numbers))

    def read(self, name: str) -> bytes | None:
        try:
            return (self._folder / name).read_bytes() if name in self._sizes else None
        except OSError:
            return None

    def remove_game(self, game_id: int) -> None:
        for name in self.names(game_id).values():
            self._remove(name)

    def _list(self, name: str, size: int) -> None:
        game_id, entry, place = _numbers(name)
        self._games.setdefault(game_id, {})[f"{entry}-{place}"] = name
        self._sizes[name] = size

    def _remove(self, name: str) -> None:
        game_id, entry, place = _numbers(name)
        del self._games[game_id][f"{entry}-{place}"], self._sizes[name]
        with suppress(OSError):
            (self._folder / name).unlink()


def _numbers(name: str) -> tuple[int, ...]:
    return tuple(map(int, re.findall("[0-9]+", name)))
