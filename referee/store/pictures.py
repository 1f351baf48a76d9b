"""Pictures of fouls, kept to a cap. Their order comes from their names, since a Pi's clock can jump."""

import re
from contextlib import suppress
from pathlib import Path

from referee.store.folder import write_atomically

MOST_BYTES = 50_000_000
FILE_NAME = re.compile(r"foul-(\d+)-(\d+)\.jpg")


class Pictures:
    """Changed only on the game's thread."""

    def __init__(self, folder: Path, most_bytes: int = MOST_BYTES) -> None:
        self._folder, self._most_bytes = folder, most_bytes
        self._sizes: dict[tuple[int, int], int] = {}
        for path in folder.glob("*.jpg"):
            if match := FILE_NAME.fullmatch(path.name):
                self._sizes[int(match[1]), int(match[2])] = path.stat().st_size

    def names(self, game_id: int) -> dict[int, str]:
        """The name of each picture of a game, by its step."""
        return {step: _name(game, step) for game, step in self._sizes if game == game_id}

    def add(self, game_id: int, step: int, jpeg: bytes) -> None:
        write_atomically(self._folder / _name(game_id, step), jpeg)
        self._sizes[game_id, step] = len(jpeg)
        while sum(self._sizes.values()) > self._most_bytes:
            self._remove(*min(self._sizes))

    def read(self, name: str) -> bytes | None:
        if not FILE_NAME.fullmatch(name):
            return None
        try:
            return (self._folder / name).read_bytes()
        except OSError:
            return None

    def remove_game(self, game_id: int) -> None:
        for step in self.names(game_id):
            self._remove(game_id, step)

    def _remove(self, game_id: int, step: int) -> None:
        del self._sizes[game_id, step]
        with suppress(OSError):
            (self._folder / _name(game_id, step)).unlink()


def _name(game_id: int, step: int) -> str:
    return f"foul-{game_id}-{step}.jpg"
