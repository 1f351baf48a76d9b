"""One SQLite file: opening it to write or only to look, judging its health, and copying it."""

import os
import sqlite3
import sys
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

from referee.store.errors import StoreError, TooNew
from referee.store.schema import migrate, version_of

DAMAGE_CODES = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR)
PRIMARY_CODE_MASK = 0xFF
BUSY_SECONDS = 2.0
JOURNAL_PAGES = 256  # a megabyte, where SQLite would let it reach four
WITHOUT_LOCKS = "win32-none" if sys.platform == "win32" else "unix-none"


def companions(path: Path) -> tuple[Path, Path]:
    return path.with_name(f"{path.name}-wal"), path.with_name(f"{path.name}-shm")


def is_damage(error: sqlite3.Error) -> bool:
    """Our statements never vary, so an error such as a missing table means damage too.

    So does text that cannot be decoded, which raises an error with no code.
    """
    code = getattr(error, "sqlite_errorcode", None)
    return isinstance(error, sqlite3.OperationalError) if code is None else code & PRIMARY_CODE_MASK in DAMAGE_CODES


def is_read_only(error: sqlite3.Error) -> bool:
    return getattr(error, "sqlite_errorcode", 0) & PRIMARY_CODE_MASK == sqlite3.SQLITE_READONLY


def open_to_write(path: Path, migrations: Sequence[str], synchronous: str) -> sqlite3.Connection:
    connection = sqlite3.connect(path, BUSY_SECONDS, isolation_level=None, check_same_thread=False)
    try:
        connection.execute("PRAGMA journal_mode = WAL")
        connection.execute(f"PRAGMA synchronous = {synchronous}")
        connection.execute(f"PRAGMA wal_autocheckpoint = {JOURNAL_PAGES}")
        migrate(connection, migrations)
    except sqlite3.Error:
        connection.close()
        raise
    return connection


def open_to_look(path: Path) -> sqlite3.Connection:
    """Works on a full or read-only disk. Only with an empty journal may the file be taken as it is."""
    journal, _ = companions(path)
    if not journal.exists() or not journal.stat().st_size:
        return sqlite3.connect(f"{path.as_uri()}?immutable=1", uri=True)
    connection = sqlite3.connect(f"{path.as_uri()}?mode=ro", BUSY_SECONDS, uri=True)
    try:
        version_of(connection)
    except sqlite3.Error:
        # With no room for the journal's shared index, nobody else can be writing: keep the index in memory.
        connection.close()
        connection = sqlite3.connect(f"{path.as_uri()}?mode=ro&vfs={WITHOUT_LOCKS}", uri=True)
        connection.execute("PRAGMA locking_mode = EXCLUSIVE")
    return connection


def copy_in_memory(path: Path, migrations: Sequence[str]) -> sqlite3.Connection:
    """The file's contents in today's tables, with nothing written to the disk."""
    copied = sqlite3.connect(":memory:", isolation_level=None, check_same_thread=False)
    try:
        with closing(open_to_look(path)) as connection:
            connection.backup(copied)
        copied.execute("PRAGMA temp_store = MEMORY")
        migrate(copied, migrations)
    except sqlite3.Error:
        copied.close()
        raise
    return copied


def commits_in(path: Path, newest_version: int) -> int | None:
    """How many writes a file holds: 0 if it is missing or blank, and None if it is damaged."""
    if not path.exists():
        return 0
    try:
        with closing(open_to_look(path)) as connection:
            if version_of(connection) > newest_version:
                raise TooNew(path)
            if connection.execute("PRAGMA quick_check(1)").fetchone() != ("ok",):
                return None
            if not connection.execute("SELECT 1 FROM sqlite_master").fetchone():
                return 0
            return count_commits(connection) if version_of(connection) > 0 else None
    except UnicodeDecodeError:  # SQLite's complaint quotes the damaged bytes
        return None
    except sqlite3.Error as error:
        if is_damage(error):
            return None
        raise StoreError(f"Cannot read {path}: {error}. Check who owns it, and the memory card.") from None


def count_commits(connection: sqlite3.Connection) -> int | None:
    row = connection.execute("SELECT commits FROM counters").fetchone()
    return row[0] if row and isinstance(row[0], int) else None


def copy(source: sqlite3.Connection, target: Path) -> None:
    """The target is replaced only by a whole and healthy copy."""
    draft = target.with_name(f".{target.name}.new")
    target.parent.mkdir(exist_ok=True)
    draft.unlink(missing_ok=True)
    try:
        source.execute("VACUUM INTO ?", (str(draft),))
        with draft.open("r+b") as file:  # Windows syncs only a file that is open for writing
            os.fsync(file.fileno())
        for stale in companions(target):
            stale.unlink(missing_ok=True)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
