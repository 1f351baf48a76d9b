"""The database's tables. A released migration never changes: add another, and a sample of it to the tests."""

import sqlite3
from collections.abc import Sequence

MIGRATIONS: tuple[str, ...] = (
    """
    CREATE TABLE counters (commits INTEGER NOT NULL, revision INTEGER NOT NULL);
    INSERT INTO counters VALUES (0, 0);

    -- `packed` holds a past game's entries, compressed. It is NULL for the open game.
    CREATE TABLE games (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        started REAL NOT NULL,
        opening TEXT NOT NULL,
        summary TEXT NOT NULL,
        packed BLOB
    );
    CREATE INDEX open_game ON games (id) WHERE packed IS NULL;

    -- The open game's log.
    CREATE TABLE entries (revision INTEGER PRIMARY KEY, entry TEXT NOT NULL, checksum INTEGER NOT NULL);

    CREATE TABLE receipts (number INTEGER PRIMARY KEY, request TEXT NOT NULL UNIQUE, outcome TEXT NOT NULL);
    CREATE TABLE memory (name TEXT PRIMARY KEY, text TEXT NOT NULL);
    """,
)


def version_of(connection: sqlite3.Connection) -> int:
    version: int = connection.execute("PRAGMA user_version").fetchone()[0]
    return version


def migrate(connection: sqlite3.Connection, migrations: Sequence[str]) -> None:
    """Each step and its new version number are one transaction, so a power cut cannot leave half a step."""
    for done in range(version_of(connection), len(migrations)):
        connection.executescript(f"BEGIN IMMEDIATE; {migrations[done]}; PRAGMA user_version = {done + 1}; COMMIT;")
