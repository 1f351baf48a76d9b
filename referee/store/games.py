"""Stores each game's opening and log entries, the replies to requests, and small named texts such as settings."""

import hashlib
import sqlite3
import time
import zlib
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, TypeVar

import msgspec

from referee.store.checksums import checksum, log_checksum
from referee.store.database import Database, Row, Statement
from referee.store.errors import Damaged
from referee.store.folder import DataFolder

T = TypeVar("T")

ACKNOWLEDGEMENTS_KEPT = 10_000
LARGEST_ID = 2**63 - 1
MEMORY_LOST = (
    "The saved preferences or paired phones were damaged, and so was their backup. "
    "Check the settings, and pair any phone that asks."
)
HEADINGS = (
    "SELECT id, started, CAST(opening AS BLOB), opening_checksum, CAST(summary AS BLOB), summary_checksum FROM games"
)


class Feats(msgspec.Struct, frozen=True):
    """By player: the most points from one round, and the most points by which a winner trailed."""

    best_rounds: dict[str, int] = {}
    comebacks: dict[str, int] = {}


class Summary(msgspec.Struct, frozen=True):
    """A game's result, stored as a fact so that listing the history replays nothing.

    `scores` has everyone who played, and `left` names those of them who have gone. A game with no scores at all is
    one whose summary is damaged in both copies.
    """

    scores: dict[str, int]
    winners: tuple[str, ...] = ()
    rounds: int = 0
    left: tuple[str, ...] = ()
    feats: Feats | None = None  # None in a game stored by an earlier release


class Acknowledgement(msgspec.Struct, frozen=True):
    """The first answer to a request."""

    revision: int
    events: tuple[dict[str, Any], ...] = ()


@dataclass(frozen=True, slots=True)
class StoredGame:
    """The opening and each entry are one line of JSON, whose meaning is the caller's affair."""

    id: int
    opening: str
    entries: Sequence[str]


class Store:
    """A write and its acknowledgement are one transaction, so a retried request is found only if it took effect."""

    def __init__(self, folder: DataFolder, beside: bool = False) -> None:
        self.database = Database(folder, beside)
        self._repairs = folder.repairs
        self._revision_if_lost = int(time.time())
        if not beside:
            self.history()  # finds damage to any game's opening or summary now, before play goes on

    def close(self) -> None:
        self.database.close()

    def revision(self) -> int:
        """If both copies of it are damaged, the clock gives a number that no earlier revision can have reached."""
        with suppress(Damaged):
            return int(self.database.read("SELECT revision, checksum FROM counters", decode=_verified)[0])
        return self._revision_if_lost

    def begin_game(
        self, opening: str, summary: Summary, acknowledgement: Acknowledgement, request_id: str | None
    ) -> None:
        """Any open game is packed into the history."""
        with self.database.lock:
            self.database.write(
                *self._pack_open_game(),
                *insert_game(time.time(), opening, summary),
                *acknowledge(acknowledgement, request_id),
            )

    def reopen_game(self, game: StoredGame, acknowledgement: Acknowledgement, request_id: str | None) -> None:
        """Make a game the open one again. Any other that is open is packed into the history."""
        with self.database.lock:
            self.database.write(
                *self._pack_open_game(),
                ("UPDATE games SET packed = NULL WHERE id = ?", (game.id,)),
                *insert_entries(game.entries),
                *acknowledge(acknowledgement, request_id),
            )

    def append(self, entry: str, summary: Summary, acknowledgement: Acknowledgement, request_id: str | None) -> None:
        self.database.write(
            *insert_entries([entry]),
            (
                "UPDATE games SET summary = ?1, summary_checksum = checksum(id, ?1),"
                " log_checksum = log_checksum_after(log_checksum, ?2) WHERE packed IS NULL",
                (_json(summary), entry),
            ),
            *acknowledge(acknowledgement, request_id),
        )

    def delete_game(self, game_id: int, acknowledgement: Acknowledgement, request_id: str | None) -> None:
        self.database.write(
            ("DELETE FROM entries WHERE ? IN (SELECT id FROM games WHERE packed IS NULL)", (game_id,)),
            ("DELETE FROM games WHERE id = ?", (game_id,)),
            *acknowledge(acknowledgement, request_id),
        )

    def acknowledgement(self, request_id: str) -> Acknowledgement | None:
        query = "SELECT request, outcome, checksum FROM receipts WHERE request = ?"
        return _only(
            self.database.read(query, _digest(request_id), decode=lambda row: _decoded(_verified(row), Acknowledgement))
        )

    def open_game_id(self) -> int | None:
        return _only(self.database.read("SELECT id FROM games WHERE packed IS NULL", decode=_first))

    def has_game(self, game_id: int) -> bool:
        query = "SELECT 1 FROM games WHERE id = ?"
        return 0 < game_id <= LARGEST_ID and bool(self.database.read(query, game_id, decode=_first))

    def game(self, game_id: int) -> StoredGame | None:
        with self.database.lock:
            if not self.has_game(game_id):
                return None
            return self.database.read_with(lambda connection: _read_game(connection, game_id))

    def packed_game(self, game_id: int) -> tuple[float, str, Summary, bytes, int] | None:
        """All of a sound game: its date, opening, summary, compressed log, and the log's checksum."""
        with self.database.lock:
            if (game := self.game(game_id)) is None:
                return None
            [(_, started, summary)] = self.database.read(f"{HEADINGS} WHERE id = ?", game_id, decode=_heading)
            query = "SELECT packed, log_checksum FROM games WHERE id = ?"
            [(packed, stored)] = self.database.read(query, game_id, decode=tuple)
        return started, game.opening, summary, packed or _pack(entry.encode() for entry in game.entries), stored

    def history(self) -> list[tuple[int, float, Summary]]:
        """Each game's id, Unix time and summary. Newest first by id, whatever the clock did."""
        with self.database.lock:
            return [self._listed(row) for row in self.database.read(f"{HEADINGS} ORDER BY id DESC", decode=tuple)]

    def summaries_of_version_1(self) -> dict[int, Summary]:
        """By game id. They are told apart by having no list of the players who left."""
        rows = self.database.read(f"""{HEADINGS} WHERE summary NOT LIKE '%"left":[%'""", decode=tuple)
        return {game_id: summary for game_id, _, summary in map(self._listed, rows) if summary.scores}

    def replace_summaries(self, summaries: Mapping[int, Summary]) -> None:
        query = "UPDATE games SET summary = ?2, summary_checksum = checksum(id, ?2) WHERE id = ?1"
        self.database.write(*((query, (game_id, _json(summary))) for game_id, summary in summaries.items()))

    def recall(self, name: str) -> str | None:
        """None too for what is damaged in both copies, since all that is remembered can be set again."""

        def decode(row: Row) -> tuple[str, str]:
            return row[0], _verified(row)

        with suppress(Damaged):  # every row is checked, since the damage may be to the name that we look for
            return dict(self.database.read("SELECT name, text, checksum FROM memory", decode=decode)).get(name)
        with suppress(Damaged):
            query = "SELECT name, text, checksum FROM memory WHERE name = ?"
            return _only(self.database.read(query, name, decode=_verified))
        if MEMORY_LOST not in self._repairs:
            self._repairs.append(MEMORY_LOST)
        return None

    def remember(self, name: str, text: str) -> None:
        self.database.write(remember(name, text))

    def _listed(self, row: Row) -> tuple[int, float, Summary]:
        """A damaged row is looked for in the backup. One that is damaged there too must not hide the others."""
        with suppress(Damaged):
            return _heading(row)
        with suppress(Damaged):
            if found := self.database.read(f"{HEADINGS} WHERE id = ?", row[0], decode=_heading):
                return found[0]
        return row[0], row[1] if checksum(*row[:3]) == row[3] else 0.0, Summary({})

    def _pack_open_game(self) -> list[Statement]:
        """A log that is damaged in both copies is packed as it is, and its checksum goes on saying so."""
        if (game_id := self.open_game_id()) is not None:
            with suppress(Damaged):
                self.game(game_id)  # brings the backup in, if only this copy is damaged
        packed = _pack(self.database.read_with(_open_entries))
        return [("UPDATE games SET packed = ? WHERE packed IS NULL", (packed,)), ("DELETE FROM entries", ())]


def _pack(entries: Iterable[bytes]) -> bytes:
    return zlib.compress(b"\n".join(entries))


def insert_game(started: float, opening: str, summary: Summary) -> Iterable[Statement]:
    """A new open game with an empty log."""
    yield "INSERT INTO games (started, opening, summary) VALUES (?, ?, ?)", (started, opening, _json(summary))
    yield (
        "UPDATE games SET opening_checksum = checksum(id, started, opening), summary_checksum = checksum(id, summary),"
        " log_checksum = 0 WHERE id = last_insert_rowid()",
        (),
    )


def insert_entries(entries: Iterable[str]) -> Iterable[Statement]:
    return (("INSERT INTO entries (entry) VALUES (?)", (entry,)) for entry in entries)


def remember(name: str, text: str) -> Statement:
    return "INSERT OR REPLACE INTO memory VALUES (?1, ?2, checksum(?1, ?2))", (name, text)


def acknowledge(acknowledgement: Acknowledgement, request_id: str | None) -> Iterable[Statement]:
    yield "UPDATE counters SET revision = ?1, checksum = checksum(?1)", (acknowledgement.revision,)
    if request_id is not None:
        yield (
            "INSERT INTO receipts (request, outcome, checksum) VALUES (?1, ?2, checksum(?1, ?2))",
            (_digest(request_id), _json(acknowledgement)),
        )
        yield "DELETE FROM receipts WHERE number <= (SELECT max(number) FROM receipts) - ?", (ACKNOWLEDGEMENTS_KEPT,)


def _digest(request_id: str) -> str:
    return hashlib.blake2b(request_id.encode(errors="surrogatepass"), digest_size=16).hexdigest()


def _json(value: object) -> str:
    return msgspec.json.encode(value).decode()


def _first(row: Row) -> Any:
    return row[0]


def _only(values: Sequence[T]) -> T | None:
    return values[0] if values else None


def _verified(row: Row) -> Any:
    """The value in a row of the form: whose it is, the value, and the checksum of both."""
    *values, stored = row
    if checksum(*values) != stored:
        raise Damaged
    return values[-1]


def _decoded(text: str | bytes, kind: type[T]) -> T:
    try:
        return msgspec.json.decode(text, type=kind)
    except (msgspec.DecodeError, UnicodeError, TypeError):
        raise Damaged from None


def _heading(row: Row) -> tuple[int, float, Summary]:
    game_id, started, *_, summary, summary_checksum = row
    _decoded(_verified(row[:4]), dict)
    return game_id, started, _decoded(_verified((game_id, summary, summary_checksum)), Summary)


def _open_entries(connection: sqlite3.Connection) -> list[bytes]:
    return [entry or b"" for (entry,) in connection.execute("SELECT CAST(entry AS BLOB) FROM entries ORDER BY number")]


def _read_game(connection: sqlite3.Connection, game_id: int) -> StoredGame:
    query = "SELECT id, started, opening, opening_checksum, packed, log_checksum FROM games WHERE id = ?"
    if (row := connection.execute(query, (game_id,)).fetchone()) is None:
        raise Damaged
    opening, (packed, stored) = _verified(row[:4]), row[4:]
    try:
        entries = _open_entries(connection) if packed is None else zlib.decompress(packed).splitlines()
        if log_checksum(entries) != stored:
            raise Damaged
        return StoredGame(game_id, opening, [entry.decode() for entry in entries])
    except (zlib.error, TypeError, UnicodeDecodeError):
        raise Damaged from None
