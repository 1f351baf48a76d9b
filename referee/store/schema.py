"""The database's tables. A released migration never changes: add another, and a sample of it to the tests."""

import sqlite3
import zlib
from collections.abc import Sequence

from referee.store.checksums import NEVER_MATCHES, checksum, log_checksum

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
    """
    -- Every value gets a checksum, and a game's log gets one for the whole of it, whether it is open or packed.
    -- Text is handed over as bytes, since text that is already damaged may not decode.
    ALTER TABLE counters ADD COLUMN checksum INTEGER;
    UPDATE counters SET checksum = checksum(revision);
    ALTER TABLE receipts ADD COLUMN checksum INTEGER;
    UPDATE receipts SET checksum = checksum(CAST(request AS BLOB), CAST(outcome AS BLOB));
    ALTER TABLE memory ADD COLUMN checksum INTEGER;
    UPDATE memory SET checksum = checksum(CAST(name AS BLOB), CAST(text AS BLOB));

    ALTER TABLE games ADD COLUMN opening_checksum INTEGER;
    ALTER TABLE games ADD COLUMN summary_checksum INTEGER;
    ALTER TABLE games ADD COLUMN log_checksum INTEGER;
    UPDATE games SET
        opening_checksum = checksum(id, started, CAST(opening AS BLOB)),
        summary_checksum = checksum(id, CAST(summary AS BLOB)),
        log_checksum = CASE WHEN packed IS NOT NULL THEN checksum_of_packed(packed) ELSE coalesce((
            SELECT checksum_of_rows(revision, CAST(entry AS BLOB), checksum) FROM entries
        ), 0) END;

    CREATE TABLE numbered_entries (number INTEGER PRIMARY KEY, entry TEXT NOT NULL);
    INSERT INTO numbered_entries SELECT revision, entry FROM entries;
    DROP TABLE entries;
    ALTER TABLE numbered_entries RENAME TO entries;
    """,
)


def version_of(connection: sqlite3.Connection) -> int:
    version: int = connection.execute("PRAGMA user_version").fetchone()[0]
    return version


def migrate(connection: sqlite3.Connection, migrations: Sequence[str]) -> None:
    """Each step and its new version number are one transaction, so a power cut cannot leave half a step."""
    _add_functions(connection)
    for done in range(version_of(connection), len(migrations)):
        connection.executescript(f"BEGIN IMMEDIATE; {migrations[done]}; PRAGMA user_version = {done + 1}; COMMIT;")


def _add_functions(connection: sqlite3.Connection) -> None:
    connection.create_function("checksum", -1, checksum)
    connection.create_function("log_checksum_after", 2, _log_checksum_after)
    connection.create_function("checksum_of_packed", 1, _checksum_of_packed)
    connection.create_aggregate("checksum_of_rows", 3, _ChecksumOfRows)  # type: ignore[arg-type]


def _log_checksum_after(so_far: object, entry: str) -> int:
    return log_checksum([entry.encode()], so_far) if isinstance(so_far, int) else NEVER_MATCHES


def _checksum_of_packed(packed: bytes) -> int:
    try:
        return log_checksum(zlib.decompress(packed).splitlines())
    except (zlib.error, TypeError):
        return NEVER_MATCHES


class _ChecksumOfRows:
    """Version 1 had a checksum for each entry of the open game. If one of them fails, the log stays marked."""

    def __init__(self) -> None:
        self._rows: list[tuple[int, bytes, int]] = []

    def step(self, revision: int, entry: bytes, stored: int) -> None:
        self._rows.append((revision, entry or b"", stored))

    def finalize(self) -> int:
        if any(zlib.crc32(entry) != stored for _, entry, stored in self._rows):
            return NEVER_MATCHES
        return log_checksum(entry for _, entry, _ in sorted(self._rows))
