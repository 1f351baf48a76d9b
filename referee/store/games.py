"""Games as their openings and log entries, the answers given to requests, and the phones' memory."""

import hashlib
import time
import zlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

import msgspec

from referee.store.database import Database, Row, Statement
from referee.store.errors import Damaged
from referee.store.folder import DataFolder

T = TypeVar("T")

ACKNOWLEDGEMENTS_KEPT = 10_000
LARGEST_ID = 2**63 - 1


class Summary(msgspec.Struct, frozen=True):
    """A game's result, stored as a fact so that listing the history replays nothing."""

    scores: dict[str, int]
    winners: tuple[str, ...] = ()
    rounds: int = 0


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

    def close(self) -> None:
        self.database.close()

    def revision(self) -> int:
        return self.database.read("SELECT revision FROM counters", decode=lambda row: _checked(row[0], int))[0]

    def begin_game(
        self, opening: str, summary: Summary, acknowledgement: Acknowledgement, request_id: str | None
    ) -> None:
        """Any open game is packed into the history."""
        entries = self.database.read("SELECT CAST(entry AS BLOB) FROM entries ORDER BY revision", decode=_first)
        self.database.write(
            ("UPDATE games SET packed = ? WHERE packed IS NULL", (zlib.compress(b"\n".join(entries)),)),
            ("DELETE FROM entries", ()),
            ("INSERT INTO games (started, opening, summary) VALUES (?, ?, ?)", (time.time(), opening, _json(summary))),
            *_acknowledge(acknowledgement, request_id),
        )

    def append(self, entry: str, summary: Summary, acknowledgement: Acknowledgement, request_id: str | None) -> None:
        self.database.write(
            ("INSERT INTO entries VALUES (?, ?, ?)", (acknowledgement.revision, entry, zlib.crc32(entry.encode()))),
            ("UPDATE games SET summary = ?1 WHERE packed IS NULL AND summary != ?1", (_json(summary),)),
            *_acknowledge(acknowledgement, request_id),
        )

    def delete_game(self, game_id: int, acknowledgement: Acknowledgement, request_id: str | None) -> None:
        self.database.write(
            ("DELETE FROM entries WHERE ? IN (SELECT id FROM games WHERE packed IS NULL)", (game_id,)),
            ("DELETE FROM games WHERE id = ?", (game_id,)),
            *_acknowledge(acknowledgement, request_id),
        )

    def acknowledgement(self, request_id: str) -> Acknowledgement | None:
        query = "SELECT outcome FROM receipts WHERE request = ?"
        return _only(
            self.database.read(query, _digest(request_id), decode=lambda row: _decoded(row[0], Acknowledgement))
        )

    def open_game_id(self) -> int | None:
        return _only(self.database.read("SELECT id FROM games WHERE packed IS NULL", decode=_first))

    def has_game(self, game_id: int) -> bool:
        query = "SELECT 1 FROM games WHERE id = ?"
        return 0 < game_id <= LARGEST_ID and bool(self.database.read(query, game_id, decode=_first))

    def game(self, game_id: int) -> StoredGame | None:
        with self.database.lock:  # so that the game is not packed between the two reads
            if not self.has_game(game_id):
                return None
            query = "SELECT opening, packed FROM games WHERE id = ?"
            [(opening, entries)] = self.database.read(query, game_id, decode=_unpacked)
            if entries is None:
                entries = self.database.read("SELECT entry, checksum FROM entries ORDER BY revision", decode=_verified)
            return StoredGame(game_id, opening, entries)

    def history(self) -> list[tuple[int, float, Summary]]:
        """Each game's id, Unix time and summary. Newest first by id, whatever the clock did."""
        query = "SELECT id, started, summary FROM games ORDER BY id DESC"
        return self.database.read(query, decode=lambda row: (row[0], row[1], _decoded(row[2], Summary)))

    def recall(self, name: str) -> str | None:
        query = "SELECT text FROM memory WHERE name = ?"
        return _only(self.database.read(query, name, decode=lambda row: _checked(row[0], str)))

    def remember(self, name: str, text: str) -> None:
        self.database.write(("INSERT OR REPLACE INTO memory VALUES (?, ?)", (name, text)))


def _acknowledge(acknowledgement: Acknowledgement, request_id: str | None) -> Iterable[Statement]:
    yield "UPDATE counters SET revision = ?", (acknowledgement.revision,)
    if request_id is not None:
        yield "INSERT INTO receipts (request, outcome) VALUES (?, ?)", (_digest(request_id), _json(acknowledgement))
        yield "DELETE FROM receipts WHERE number <= (SELECT max(number) FROM receipts) - ?", (ACKNOWLEDGEMENTS_KEPT,)


def _digest(request_id: str) -> str:
    return hashlib.blake2b(request_id.encode(errors="surrogatepass"), digest_size=16).hexdigest()


def _json(value: object) -> str:
    return msgspec.json.encode(value).decode()


def _first(row: Row) -> Any:
    return row[0]


def _only(values: Sequence[T]) -> T | None:
    return values[0] if values else None


def _checked(value: object, kind: type[T]) -> T:
    if not isinstance(value, kind):
        raise Damaged
    return value


def _decoded(text: object, kind: type[T]) -> T:
    try:
        return msgspec.json.decode(_checked(text, str), type=kind)
    except msgspec.DecodeError:
        raise Damaged from None


def _verified(row: Row) -> str:
    entry = _checked(row[0], str)
    if zlib.crc32(entry.encode()) != row[1]:
        raise Damaged
    return entry


def _unpacked(row: Row) -> tuple[str, list[str] | None]:
    opening, packed = row
    _decoded(opening, dict)
    if packed is None:
        return opening, None
    try:
        return opening, [line.decode() for line in zlib.decompress(_checked(packed, bytes)).splitlines()]
    except (zlib.error, UnicodeDecodeError):
        raise Damaged from None
