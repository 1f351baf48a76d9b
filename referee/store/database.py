"""A database with a backup that takes every write too, so that a backup costs the same however many games there are."""

import sqlite3
import threading
from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from pathlib import Path
from typing import Any, TypeVar

from referee.store import files
from referee.store.errors import CannotWrite, Damaged, StoreError
from referee.store.folder import DataFolder
from referee.store.schema import MIGRATIONS

T = TypeVar("T")
Statement = tuple[str, Sequence[object]]
Row = tuple[Any, ...]

COUNT_COMMIT: Statement = ("UPDATE counters SET commits = commits + 1", ())


class Database:
    """Safe to use from any thread. `restorations` counts the times that the backup has taken its place.

    One opened `beside` a running referee leaves the backup and any repair to that referee.
    """

    def __init__(self, folder: DataFolder, beside: bool = False, migrations: Sequence[str] = MIGRATIONS) -> None:
        self.restorations = 0
        self._folder, self._beside, self._migrations = folder, beside, migrations
        self._path, self._backup_path = folder.database, folder.backup_of(folder.database)
        self.lock = threading.RLock()
        self._writer: sqlite3.Connection | None = None
        self._backup: sqlite3.Connection | None = None
        commits = files.commits_in(self._path, len(migrations))
        if not beside:
            self._mend(commits)
        try:
            self._connect()
        except sqlite3.Error as error:
            if commits and self._fetch("PRAGMA user_version", ()) != [(len(migrations),)]:
                raise StoreError(f"Cannot upgrade {self._path}: {error}. Free some space, and start again.") from None
            if not commits:
                raise StoreError(
                    f"Cannot write in {folder.path}: {error}. Free some space, or name another folder with --data."
                ) from None

    def read(self, query: str, *values: object, decode: Callable[[Row], T]) -> list[T]:
        """`decode` raises Damaged for a row that is not as written. The backup then takes over, if it is sound."""
        with self.lock:
            try:
                return [decode(row) for row in self._fetch(query, values)]
            except Damaged:
                if not self._backup_can_answer(query, values, decode):
                    raise
            self._restore()
            return [decode(row) for row in self._fetch(query, values)]

    def write(self, *statements: Statement) -> None:
        """All or none, and on the disk before it returns."""
        with self.lock:
            try:
                _transact(self._connect(), statements)
            except sqlite3.Error as error:
                if files.is_damage(error):
                    self._restore()
                    raise StoreError("The database was damaged, and has just been repaired. Try again.") from None
                if files.is_read_only(error):
                    self.close()  # a file opened on a read-only disk stays so until it is opened again
                raise CannotWrite(error) from None
            self._write_backup(statements)

    def close(self) -> None:
        with self.lock:
            self._close_backup()
            if self._writer:
                self._writer.close()
                self._writer = None

    def _fetch(self, query: str, values: Sequence[object]) -> list[Row]:
        try:
            return self._writer.execute(query, values).fetchall() if self._writer else _look(self._path, query, values)
        except sqlite3.Error as error:
            if files.is_damage(error):
                raise Damaged from None
            raise StoreError(f"Cannot read {self._path}: {error}. Check the memory card.") from None

    def _backup_can_answer(self, query: str, values: Sequence[object], decode: Callable[[Row], object]) -> bool:
        self._close_backup()
        try:
            for row in _look(self._backup_path, query, values):
                decode(row)
        except (sqlite3.Error, Damaged):
            return False
        return True

    def _close_backup(self) -> None:
        if self._backup:
            self._backup.close()
            self._backup = None

    def _connect(self) -> sqlite3.Connection:
        if self._writer is None:
            self._writer = files.open_to_write(self._path, self._migrations, "FULL")
        return self._writer

    def _write_backup(self, statements: Sequence[Statement]) -> None:
        """A backup that missed a write is copied afresh. Its failure is not the write's, which is already safe."""
        if self._beside:
            return
        try:
            backup = self._backup = self._backup or self._open_backup()
            if files.count_commits(backup) == (files.count_commits(self._connect()) or 0) - 1:
                _transact(backup, statements)
                return
        except (sqlite3.Error, OSError):
            pass
        self._close_backup()
        with suppress(sqlite3.Error, OSError):
            files.copy(self._connect(), self._backup_path)

    def _open_backup(self) -> sqlite3.Connection:
        self._backup_path.parent.mkdir(exist_ok=True)
        return files.open_to_write(self._backup_path, self._migrations, "NORMAL")

    def _restore(self) -> None:
        self.close()
        if self._beside:
            raise StoreError(f"{self._path} is damaged. Restart the referee, which will repair it.")
        self._mend(None)
        with suppress(sqlite3.Error):
            self._connect()

    def _mend(self, commits: int | None) -> None:
        """A file that holds fewer writes than its backup has lost some, however healthy it looks."""
        backed_up = files.commits_in(self._backup_path, len(self._migrations))
        if backed_up is None:
            self._folder.set_aside(self._backup_path, *files.companions(self._backup_path))
        if commits is not None and commits >= (backed_up or 0):
            return
        shelf = self._folder.set_aside(self._path, *files.companions(self._path))
        damage = f"The saved games were damaged, and the damaged file is kept in {shelf}."
        self.restorations += 1
        if backed_up:
            self._promote_backup()
            self._folder.repairs.append(f"{damage} The last good backup is in use: check the latest plays.")
        else:
            self._folder.repairs.append(f"{damage} There was no good backup, so the history starts afresh.")

    def _promote_backup(self) -> None:
        """Renaming needs no free space. The next write makes a new backup."""
        journal, index = files.companions(self._backup_path)
        try:
            index.unlink(missing_ok=True)
            if journal.exists():
                journal.rename(files.companions(self._path)[0])
            self._backup_path.rename(self._path)
        except OSError as error:
            raise CannotWrite(error.strerror) from None


def _transact(connection: sqlite3.Connection, statements: Sequence[Statement]) -> None:
    connection.execute("BEGIN IMMEDIATE")
    with connection:
        for query, values in (*statements, COUNT_COMMIT):
            connection.execute(query, values)


def _look(path: Path, query: str, values: Sequence[object]) -> list[Row]:
    with closing(files.open_to_look(path)) as connection:
        return connection.execute(query, values).fetchall()
