"""The open game's observations in a bounded file, from which a wrong call can be replayed."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import msgspec

from engine.log.log import Change
from engine.record.formatting import format_line
from vision.observation_file import Corrected, Item, Told, header_line, line_of
from vision.observations import Observation

PART_BYTES = 8_000_000


class ObservationLog:
    """The file is kept in two parts, so that when a new part starts, the play just before it is still there.

    Each part starts with the game's record as it then stood. The first observation of a game, or after a restart,
    starts a fresh file, since its judge and its clock are new. If the disk refuses a write, the file is only cut short.
    """

    def __init__(self, path: Path, record: Callable[[], str], part_bytes: int = PART_BYTES) -> None:
        self._path, self._older = path, path.with_suffix(f".older{path.suffix}")
        self._record, self._part_bytes = record, part_bytes
        self._size: int | None = None
        self._continues_older = False

    def add(self, item: Item) -> None:
        """Call this before the item is judged."""
        with suppress(OSError):
            if self._size is None or self._size > self._part_bytes:
                self._start_part()
            self._append(line_of(item))

    def tell(self, change: Change) -> None:
        """Note what a person has just written."""
        if self._size is not None:
            with suppress(OSError):
                self._append(b"".join(map(line_of, _items_of(change))))

    def read(self, secret_from: float | None = None) -> bytes | None:
        """Cards seen outside the piles from `secret_from` on are left out, since they may be someone's hand."""
        try:
            lines = self._path.read_bytes().splitlines(keepends=True)
            if self._continues_older:
                lines[:1] = self._older.read_bytes().splitlines(keepends=True)
        except OSError:
            return None
        return b"".join(lines if secret_from is None else (_without_hands(line, secret_from) for line in lines))

    def erase(self) -> None:
        self._size, self._continues_older = None, False
        for path in (self._path, self._older):
            with suppress(OSError):
                path.unlink()

    def _start_part(self) -> None:
        if self._path.exists():
            self._path.replace(self._older)
        self._continues_older, self._size = self._size is not None, None
        self._size = self._path.write_bytes(header_line(self._record()))

    def _append(self, line: bytes) -> None:
        """Written at the last whole line's end, over any piece that a full disk left."""
        assert self._size is not None
        with self._path.open("r+b") as file:
            file.seek(self._size)
            file.write(line)
            file.truncate()
        self._size += len(line)


def _items_of(change: Change) -> list[Item]:
    """Steps are named by their place from the log's end, since a replay gives them other ids."""
    edit = change.edit
    old, new = (edit.old, edit.new) if change.entry.undoes is None else (edit.new, edit.old)
    kept = {step.id for step in old} & {step.id for step in new}
    gone = [at for at, step in enumerate(old) if step.id not in kept]
    if not old:
        return [Told(format_line(step.action)) for step in new]
    first, last = (gone[0], gone[-1]) if gone else (0, len(old) - 1)
    lines = [format_line(step.action) for step in new[first : len(new) - (len(old) - 1 - last)]]
    return [Corrected(len(old) - first, last - first + 1, lines)]


def _without_hands(line: bytes, secret_from: float) -> bytes:
    if b'"spreads":' not in line:
        return line
    try:
        observation = msgspec.json.decode(line, type=Observation)
    except msgspec.DecodeError:
        return b""
    return line if observation.t < secret_from else line_of(msgspec.structs.replace(observation, spreads=()))
