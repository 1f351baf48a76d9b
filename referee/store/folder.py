"""The data folder: where each thing lies, who holds it, and what happens to a damaged file."""

import itertools
import os
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

import platformdirs
import portalocker

from referee.store.errors import CannotWrite, StoreError

T = TypeVar("T")

OWNER_ONLY = 0o700  # it holds the key, and pictures of someone's home


def default_folder() -> Path:
    return Path(os.environ.get("KINGS_REFEREE_DATA") or platformdirs.user_data_path("kings-referee"))


def write_draft(path: Path, data: bytes) -> Path:
    """A hidden file beside `path`, safely on the disk and ready to take its place."""
    draft = path.with_name(f".{path.name}.new")
    try:
        path.parent.mkdir(exist_ok=True)
        with draft.open("wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
    except OSError as error:
        with suppress(OSError):
            draft.unlink()
        raise CannotWrite(error.strerror) from None
    return draft


def write_atomically(path: Path, data: bytes) -> None:
    """A power cut leaves the old file or the new one, never a mixture."""
    try:
        write_draft(path, data).replace(path)
    except OSError as error:
        raise CannotWrite(error.strerror) from None


def _open_for_locking(folder: Path) -> int:
    """The folder itself where the system allows, since that works on a full or read-only disk."""
    if sys.platform == "win32":
        return os.open(folder / "referee.lock", os.O_RDWR | os.O_CREAT)
    return os.open(folder, os.O_RDONLY)


class DataFolder:
    """`repairs` gathers a sentence for each damaged file, for the players to be told."""

    def __init__(self, path: Path) -> None:
        self.path = path.absolute()
        self.database = self.path / "referee.db"
        self.calibration = self.path / "calibration.json"
        self.observations = self.path / "observations.jsonl"
        self.pictures = self.path / "pictures"
        self.recordings = self.path / "recordings"
        self.repairs: list[str] = []
        try:
            self.path.mkdir(OWNER_ONLY, parents=True, exist_ok=True)
            self._descriptor = _open_for_locking(self.path)
        except OSError as error:
            raise StoreError(
                f"Cannot use {path} as the data folder: {error.strerror}. Name a folder of your own with --data."
            ) from None

    def claim(self) -> None:
        """The lock ends with the process, however that dies."""
        try:
            portalocker.lock(self._descriptor, portalocker.LOCK_EX | portalocker.LOCK_NB)
        except portalocker.LockException:
            raise StoreError(
                f"Another Kings Referee is already running on {self.path}. "
                "Stop that one first, or name another folder with --data."
            ) from None

    def close(self) -> None:
        os.close(self._descriptor)

    def backup_of(self, path: Path) -> Path:
        return self.path / "backup" / path.name

    def set_aside(self, path: Path, *companions: Path) -> Path:
        """Move a damaged file, with any that belong to it, to a new folder under damaged/."""
        shelf = next(shelf for n in itertools.count(1) if not (shelf := self.path / "damaged" / str(n)).exists())
        try:
            shelf.mkdir(parents=True)
            for file in (*companions, path):
                if file.exists():
                    file.rename(shelf / file.name)
        except OSError as error:
            with suppress(OSError):
                shelf.rmdir()
            raise CannotWrite(error.strerror) from None
        return shelf.relative_to(self.path)

    def load(self, path: Path, parse: Callable[[bytes], T]) -> T | None:
        """Read a small file, or its last good copy where `parse` raises ValueError. None if there is neither."""
        if not path.exists():
            return None
        with suppress(ValueError):
            return self._load_and_back_up(path, parse)
        try:
            damage = f"{path.name} was damaged, and is kept in {self.set_aside(path)}."
        except CannotWrite:
            damage = f"{path.name} is damaged, and cannot be repaired while the disk is full or read-only."
        try:
            data = self.backup_of(path).read_bytes()
            value = parse(data)
        except (OSError, ValueError):
            self.repairs.append(f"{damage} It had no good backup, so the referee starts afresh without it.")
            return None
        if not path.exists():
            with suppress(CannotWrite):
                write_atomically(path, data)
        self.repairs.append(f"{damage} Its last good backup is in use.")
        return value

    def save(self, path: Path, data: bytes) -> None:
        write_atomically(path, data)
        write_atomically(self.backup_of(path), data)

    def _load_and_back_up(self, path: Path, parse: Callable[[bytes], T]) -> T:
        try:
            data = path.read_bytes()
        except OSError as error:
            raise StoreError(f"Cannot read {path}: {error.strerror}. Check who owns it, or delete it.") from None
        value = parse(data)
        backup = self.backup_of(path)
        with suppress(OSError, CannotWrite):
            if not backup.exists() or backup.read_bytes() != data:
                write_atomically(backup, data)
        return value
