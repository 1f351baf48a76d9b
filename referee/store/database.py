"""A database with a backup that takes every write too, so that a backup costs the same however many games there are."""

import sqlite3
import threading
from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from typing import Any, TypeVar

from referee.store import files
from referee.store.errors import CannotWrite, Damaged, StoreError
from referee.store.folder import DataFolder
from referee.store.schema import MIGRATIONS

T = TypeVar("T")
Statement = tuple[str, Sequence[object]]
Row = tuple[Any, ...]

COUNT_COMMIT: Statement = ("UPDATE counters SET commits = commits + 1", ())
BACKUP_IN_USE = "The last good backup is in use: check the latest plays."
NO_BACKUP = "There was no good backup, so the history starts afresh and phones must pair again. Check the memory card."
REPAIR_MUST_WAIT = (
    "The saved games are damaged, and cannot be repaired while the disk is full or read-only. "
    "The last good backup is shown meanwhile."
)


class Database:
    """Safe to use from any thread. While the disk takes no writes, reads are answered from a copy in memory.

    One opened `beside` a running referee leaves the backup and any repair to that referee.
    """

    def __init__(self, folder: DataFolder, beside: bool = False, migrations: Sequence[str] = MIGRATIONS) -> None:
        self._folder, self._beside, self._migrations = folder, beside, migrations
        self._path, self._backup_path = folder.database, folder.backup_of(folder.database)
        # An empty file that outlives the loss of both copies, and so tells that loss from a first start.
        self._ever_saved = folder.path / ".ever-saved"
        self.lock = threading.RLock()
        self._writer: sqlite3.Connection | None = None
        self._backup: sqlite3.Connection | None = None
        self._in_memory: sqlite3.Connection | None = None
        self._repair_is_due = self._backup_is_good = False
        commits = files.commits_in(self._path, len(migrations))
        if not beside:
            self._examine(commits)
        try:
            self._connect()
        except (sqlite3.Error, CannotWrite) as error:
            self._go_on_read_only(error, has_games=self._backup_is_good or bool(commits))

    def read(self, query: str, *values: object, decode: Callable[[Row], T]) -> list[T]:
        return self.read_with(lambda connection: [decode(row) for row in connection.execute(query, values).fetchall()])

    def read_with(self, reader: Callable[[sqlite3.Connection], T]) -> T:
        """`reader` raises Damaged for anything that is not as written. The backup then takes over, if it is sound."""
        with self.lock:
            try:
                return self._read(reader)
            except Damaged:
                if not self._backup_can_answer(reader):
                    raise
            self._give_way_to_backup()
            return self._read(reader)

    def write(self, *statements: Statement) -> None:
        """All or none, and on the disk before it returns."""
        with self.lock:
            try:
                _transact(self._connect(), statements)
            except sqlite3.Error as error:
                if files.is_damage(error):
                    self._give_way_to_backup()
                    raise StoreError("The database was damaged, and has just been repaired. Try again.") from None
                if files.is_read_only(error):
                    self._close_files()  # a file opened on a read-only disk stays so until it is opened again
                raise CannotWrite(error) from None
            self._drop_copy_in_memory()
            self._write_backup(statements)

    def close(self) -> None:
        with self.lock:
            self._close_files()
            self._drop_copy_in_memory()

    def _connect(self) -> sqlite3.Connection:
        if self._repair_is_due:
            self._repair()
        if self._writer is None:
            self._writer = files.open_to_write(self._path, self._migrations, "FULL")
        return self._writer

    def _go_on_read_only(self, cause: Exception, has_games: bool) -> None:
        if not has_games:
            why = cause.cause if isinstance(cause, CannotWrite) else cause
            raise StoreError(
                f"Cannot write in {self._folder.path}: {why}. Free some space, or name another folder with --data."
            )
        try:
            self._copy_in_memory()
        except sqlite3.Error as error:
            raise StoreError(f"Cannot upgrade {self._path}: {error}. Check the memory card, and start again.") from None
        if self._repair_is_due:
            self._folder.repairs.append(REPAIR_MUST_WAIT)

    def _copy_in_memory(self) -> sqlite3.Connection:
        if self._in_memory is None:
            source = self._backup_path if self._repair_is_due else self._path
            self._in_memory = files.copy_in_memory(source, self._migrations)
        return self._in_memory

    def _read(self, reader: Callable[[sqlite3.Connection], T]) -> T:
        try:
            return reader(self._writer or self._copy_in_memory())
        except sqlite3.Error as error:
            if files.is_damage(error):
                raise Damaged from None
            raise StoreError(f"Cannot read {self._path}: {error}. Check the memory card.") from None

    def _backup_can_answer(self, reader: Callable[[sqlite3.Connection], object]) -> bool:
        self._close_backup()
        if not files.commits_in(self._backup_path, len(self._migrations)):
            return False
        try:
            with closing(files.copy_in_memory(self._backup_path, self._migrations)) as backup:
                reader(backup)
        except (sqlite3.Error, Damaged):
            return False
        return True

    def _write_backup(self, statements: Sequence[Statement]) -> None:
        """A backup that missed a write is copied afresh. Its failure is not the write's, which is already safe."""
        if self._beside:
            return
        with suppress(sqlite3.Error, OSError):
            backup = self._backup = self._backup or self._open_backup()
            if files.count_commits(backup) == (files.count_commits(self._connect()) or 0) - 1:
                _transact(backup, statements)
                return
        self._close_backup()
        with suppress(sqlite3.Error, OSError):
            files.copy(self._connect(), self._backup_path)

    def _open_backup(self) -> sqlite3.Connection:
        if not self._ever_saved.exists():
            self._ever_saved.touch()
        self._backup_path.parent.mkdir(exist_ok=True)
        return files.open_to_write(self._backup_path, self._migrations, "NORMAL")

    def _give_way_to_backup(self) -> None:
        self.close()
        if self._beside:
            raise StoreError(f"{self._path} is damaged. Restart the referee, which will repair it.")
        self._examine(None)
        try:
            self._connect()
        except (sqlite3.Error, CannotWrite) as error:
            self._go_on_read_only(error, self._backup_is_good)

    def _examine(self, commits: int | None) -> None:
        """A file that holds fewer writes than its backup has lost some, however healthy it looks."""
        had_games = self._ever_saved.exists() or self._backup_path.exists()
        backed_up = files.commits_in(self._backup_path, len(self._migrations))
        if backed_up is None:
            with suppress(CannotWrite):
                self._folder.set_aside(self._backup_path, *files.companions(self._backup_path))
        self._backup_is_good = bool(backed_up)
        self._repair_is_due = commits is None or commits < (backed_up or 0) or (commits == 0 and had_games)

    def _repair(self) -> None:
        """Only renames, which need next to no free space. The next write makes a new backup."""
        own_files = (self._path, *files.companions(self._path))
        damage = "The file of saved games was missing."
        if any(file.exists() for file in own_files):
            shelf = self._folder.set_aside(*own_files)
            damage = f"The saved games were damaged, and the damaged file is kept in {shelf}."
        if self._backup_is_good:
            self._promote_backup()
        self._repair_is_due = False
        self._folder.repairs.append(f"{damage} {BACKUP_IN_USE if self._backup_is_good else NO_BACKUP}")

    def _promote_backup(self) -> None:
        journal, index = files.companions(self._backup_path)
        try:
            index.unlink(missing_ok=True)
            if journal.exists():
                journal.rename(files.companions(self._path)[0])
            self._backup_path.rename(self._path)
        except OSError as error:
            raise CannotWrite(error.strerror) from None

    def _close_files(self) -> None:
        self._close_backup()
        if self._writer:
            self._writer.close()
            self._writer = None

    def _close_backup(self) -> None:
        if self._backup:
            self._backup.close()
            self._backup = None

    def _drop_copy_in_memory(self) -> None:
        if self._in_memory:
            self._in_memory.close()
            self._in_memory = None


def _transact(connection: sqlite3.Connection, statements: Sequence[Statement]) -> None:
    connection.execute("BEGIN IMMEDIATE")
    with connection:
        for query, values in (*statements, COUNT_COMMIT):
            connection.execute(query, values)
