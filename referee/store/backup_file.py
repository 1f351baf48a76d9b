"""One file with the games, learned decks and settings, to keep somewhere other than the memory card.

It is gzipped JSON. It holds no key and no paired phone, so whoever finds it cannot change a game with it.
"""

import gzip
import io
import re
import zlib
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Annotated

import msgspec

from referee.store import games
from referee.store.checksums import log_checksum
from referee.store.database import Statement
from referee.store.errors import BadBackupFile, Damaged, StoreError
from referee.store.folder import DataFolder, write_atomically, write_draft
from referee.store.games import Acknowledgement, Store, StoredGame, Summary

KIND = "kings-referee backup"
VERSION = 1
SUFFIX = ".kings-backup"
MOST_BYTES = 30_000_000  # several thousand games
MOST_JSON_BYTES = 60_000_000
MOST_LOG_BYTES = 40_000_000  # of one game, unpacked
MOST_BYTES_OF_ALL_LOGS = 1_000_000_000
SHORTEST_ENTRY_BYTES = 50
MOST_GAMES, MOST_FILES = 20_000, 200
LAST_UNIX_SECONDS = 2**35  # about the year 3000
# The only paths that a file may name, so that none can leave the data folder.
PATHS = re.compile(r'pins\.toml|decks/(?!\.)[^\\/:*?"<>|\x00-\x1f]{1,80}\.json')

NOT_OURS = "That is not a Kings Referee backup."
DAMAGED = "That backup is damaged, or was not downloaded to its end."


class SavedGame(msgspec.Struct, frozen=True):
    started: Annotated[float, msgspec.Meta(ge=-LAST_UNIX_SECONDS, le=LAST_UNIX_SECONDS)]
    opening: str
    summary: Summary
    packed: bytes
    checksum: int  # of the log
    is_open: bool = False

    def unpacked(self) -> StoredGame:
        return StoredGame(0, self.opening, [entry.decode() for entry in _entries(self.packed)])


class _Header(msgspec.Struct, frozen=True):
    kind: str
    version: int
    formats: dict[str, int] = {}  # the version of each kind of value inside, which the store itself cannot read


class Contents(_Header, frozen=True, kw_only=True):
    revision: Annotated[int, msgspec.Meta(ge=0, le=2**50)]
    games: Annotated[list[SavedGame], msgspec.Meta(max_length=MOST_GAMES)]  # oldest first
    settings: str | None
    files: Annotated[dict[str, bytes], msgspec.Meta(max_length=MOST_FILES)]


class BackupFiles:
    """Makes, reads and restores them. `settings_name` is what the settings are remembered as in the store."""

    def __init__(self, folder: DataFolder, store: Store, settings_name: str, formats: Mapping[str, int]) -> None:
        self._folder, self._store, self._settings_name, self._formats = folder, store, settings_name, dict(formats)
        self._replaced = folder.path / "replaced"

    def make(self) -> bytes:
        """From any thread. Play goes on meanwhile."""
        contents = self._gather()
        text = msgspec.json.encode(contents)
        data = gzip.compress(text, compresslevel=1)
        too_many = len(contents.games) > MOST_GAMES or len(contents.files) > MOST_FILES
        if too_many or len(data) > MOST_BYTES or len(text) > MOST_JSON_BYTES:
            raise StoreError(
                f"A backup holds at most {MOST_BYTES // 1_000_000} MB, {MOST_GAMES:,} games and {MOST_FILES} files. "
                "Delete some old games or learned decks first."
            )
        return data

    def read(self, data: bytes) -> Contents:
        """From any thread. Raises BadBackupFile unless all of it is sound, and changes nothing either way."""
        text = _unzipped(data)
        try:
            header = msgspec.json.decode(text, type=_Header)
        except (ValueError, RecursionError, msgspec.DecodeError):
            raise BadBackupFile(NOT_OURS) from None
        if header.kind != KIND:
            raise BadBackupFile(NOT_OURS)
        if header.version > VERSION or any(used > self._formats.get(name, 0) for name, used in header.formats.items()):
            raise BadBackupFile("That backup was made by a newer Kings Referee.", "Upgrade this one, and try again.")
        try:
            contents = msgspec.json.decode(text, type=Contents)
            _check(contents)
        except (ValueError, RecursionError, msgspec.DecodeError, zlib.error):
            raise BadBackupFile(DAMAGED) from None
        return contents

    def restore(self, contents: Contents, request_id: str | None = None) -> None:
        """On the game's thread. What is here now is first saved as a backup file of its own, in `replaced/`.

        All that needs free space is done before anything changes. Decks that the file does not name are left alone.
        """
        kept = self._kept(max(self._numbers(), default=0) + 1)
        drafts: dict[Path, Path] = {}
        try:
            write_atomically(kept, self.make())
            for name, data in contents.files.items():
                drafts[self._folder.path / name] = write_draft(self._folder.path / name, data)
            acknowledgement = Acknowledgement(max(self._store.revision(), contents.revision) + 1)
            self._store.database.write(*self._statements(contents), *games.acknowledge(acknowledgement, request_id))
        except StoreError:
            for draft in drafts.values():
                with suppress(OSError):
                    draft.unlink()
            raise
        try:
            for path, draft in drafts.items():
                draft.replace(path)
        except OSError as error:
            self._folder.repairs.append(
                f"The games were restored, but {path.name} was not ({error.strerror}). Restore the backup again."
            )

    def last_replaced(self) -> bytes | None:
        """What was here when the latest restore began, as a backup file. Restoring it takes that restore back."""
        if not (numbers := self._numbers()):
            return None
        try:
            return self._kept(max(numbers)).read_bytes()
        except OSError as error:
            raise StoreError(f"Cannot read {self._replaced}: {error.strerror}. Check the memory card.") from None

    def _kept(self, number: int) -> Path:
        return self._replaced / f"{number}{SUFFIX}"

    def _numbers(self) -> list[int]:
        return [int(path.stem) for path in self._replaced.glob(f"*{SUFFIX}") if path.stem.isdecimal()]

    def _gather(self) -> Contents:
        open_id, saved = self._store.open_game_id(), []
        for game_id, _, _ in reversed(self._store.history()):
            try:
                if found := self._store.packed_game(game_id):
                    saved.append(SavedGame(*found, is_open=game_id == open_id))
            except Damaged:
                self._folder.repairs.append(f"Game {game_id} is damaged, so it was left out of the backup file.")
        settings = self._store.recall(self._settings_name)
        revision = self._store.revision()  # read last, so that no entry above has a higher number
        return Contents(
            KIND, VERSION, self._formats, revision=revision, games=saved, settings=settings, files=self._files()
        )

    def _files(self) -> dict[str, bytes]:
        root = self._folder.path
        paths = {path.relative_to(root).as_posix(): path for path in (*root.glob("*.toml"), *root.glob("decks/*"))}
        try:
            return {name: path.read_bytes() for name, path in sorted(paths.items()) if PATHS.fullmatch(name)}
        except OSError as error:
            raise StoreError(f"Cannot read {error.filename}: {error.strerror}. Check who owns it.") from None

    def _statements(self, contents: Contents) -> Iterable[Statement]:
        """The games get new ids, so that no foul's picture is shown with the wrong game."""
        yield "DELETE FROM entries", ()
        yield "DELETE FROM games", ()
        for game in contents.games:
            yield from games.insert_game(game.started, game.opening, game.summary)
            yield (
                "UPDATE games SET packed = ?, log_checksum = ? WHERE id = last_insert_rowid()",
                (None if game.is_open else game.packed, game.checksum),
            )
            if game.is_open:
                yield from games.insert_entries(game.unpacked().entries)
        if contents.settings is None:
            yield "DELETE FROM memory WHERE name = ?", (self._settings_name,)
        else:
            yield games.remember(self._settings_name, contents.settings)


def _unzipped(data: bytes) -> bytes:
    if len(data) > MOST_BYTES:
        raise BadBackupFile(f"That file is over {MOST_BYTES // 1_000_000} MB, which no backup is.")
    try:
        with gzip.open(io.BytesIO(data)) as file:
            text = file.read(MOST_JSON_BYTES + 1)
    except (OSError, EOFError, zlib.error):
        raise BadBackupFile(DAMAGED if data.startswith(b"\x1f\x8b") else NOT_OURS) from None
    if len(text) > MOST_JSON_BYTES:
        raise BadBackupFile(NOT_OURS)
    return text


def _entries(packed: bytes) -> list[bytes]:
    unpacker = zlib.decompressobj()
    log = unpacker.decompress(packed, MOST_LOG_BYTES)
    if not unpacker.eof or log.count(b"\n") + log.count(b"\r") > MOST_LOG_BYTES // SHORTEST_ENTRY_BYTES:
        raise ValueError("a log is cut short or too long")
    return log.splitlines()


def _check(contents: Contents) -> None:
    """Raises ValueError for anything that `make` could not have written."""
    if not all(map(PATHS.fullmatch, contents.files)) or sum(game.is_open for game in contents.games) > 1:
        raise ValueError("a strange path, or two open games")
    room = MOST_BYTES_OF_ALL_LOGS
    for game in contents.games:
        msgspec.json.decode(game.opening, type=dict)
        entries = _entries(game.packed)
        room -= sum(map(len, entries)) + SHORTEST_ENTRY_BYTES * len(entries)
        if room < 0 or log_checksum(entries) != game.checksum:
            raise ValueError("the logs are changed or too long")
