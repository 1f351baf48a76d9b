"""The table's values as the store keeps them."""

from typing import TypeVar

import msgspec

from engine.errors import Refusal
from engine.events import EventJson
from engine.log.entries import ENTRY_VERSION, Entry
from engine.log.log import Change, Log
from engine.names import check_name, name_key
from engine.reports.feats import best_rounds, comebacks
from engine.rules.game import Game
from engine.rules.options import Rules
from referee.store import Store, StoredGame, Summary
from referee.store.errors import Damaged, TooNew
from referee.store.games import Feats
from webui.commands import Preferences

VERSION = 1
SETTINGS = "table"
MOST_EMBLEMS = 100  # past this, the one picked longest ago is forgotten


class _Versioned(msgspec.Struct, frozen=True, kw_only=True):
    version: int = VERSION


class Opening(_Versioned, frozen=True):
    """Every option is spelt out, so that a change to a preset alters no old game."""

    players: tuple[str, ...]
    rules: str
    options: dict[str, str]
    first: int  # the first entry's number. Ids come from it, so no two games share any.


class Settings(_Versioned, frozen=True):
    preferences: Preferences = msgspec.field(default_factory=Preferences)
    paused: bool = False
    deck: str | None = None
    emblems: dict[str, str] = {}  # by player, in the order that they were picked


class StoredLog(Log):
    """Entries take their numbers from the store's revisions, so a game that was reopened has a gap in them."""

    def skip_to(self, number: int) -> None:
        self._next = max(self._next, number)

    def commit(self, change: Change) -> list[EventJson]:
        self.skip_to(change.entry.number)
        return super().commit(change)


T = TypeVar("T", bound=_Versioned)


def opening_of(game: Game, first: int) -> str:
    return _encode(Opening(game.players, game.rules.preset, game.rules.options(), first))


def text_of(entry: Entry) -> str:
    return _encode(entry.to_json())


def summary_of(game: Game) -> Summary:
    winners, scores = game.outcome
    left = tuple(name for name in scores if name not in game.players)
    feats = Feats(best_rounds(game), comebacks(game)) if winners else Feats()
    return Summary(dict(scores), winners, sum(receipt.settled for receipt in game.receipts), left, feats)


def log_of(stored: StoredGame) -> StoredLog:
    opening = _decode(stored.opening, Opening, "This game")
    try:
        rules = Rules.of(opening.rules, opening.options)
        return StoredLog(opening.players, rules, map(_entry_of, stored.entries), opening.first)
    except (Refusal, msgspec.DecodeError):
        raise Damaged from None


def settings_of(text: str | None) -> Settings:
    return _decode(text, Settings, "The table's set-up") if text else Settings()


class KeptSettings:
    """`now` changes only once the change is on disk."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self.reload()

    def reload(self) -> None:
        try:
            self.now = settings_of(self._store.recall(SETTINGS))
        except Damaged:
            self.now = Settings()

    def change(self, **fields: object) -> None:
        settings = msgspec.structs.replace(self.now, **fields)
        if settings != self.now:
            self._store.remember(SETTINGS, _encode(settings))
            self.now = settings

    def pick_emblem(self, player: str, emblem: str | None) -> None:
        player = check_name(player)
        others = [(name, theirs) for name, theirs in self.now.emblems.items() if name_key(name) != name_key(player)]
        self.change(emblems=dict([*others, (player, emblem)][-MOST_EMBLEMS:] if emblem else others))


def _entry_of(text: str) -> Entry:
    if msgspec.json.decode(text, type=_Versioned).version > ENTRY_VERSION:
        raise TooNew("This game")
    return Entry.from_json(msgspec.json.decode(text))


def _encode(value: object) -> str:
    return msgspec.json.encode(value).decode()


def _decode(text: str, kind: type[T], what: str) -> T:
    try:
        if msgspec.json.decode(text, type=_Versioned).version > VERSION:
            raise TooNew(what)
        return msgspec.json.decode(text, type=kind)
    except msgspec.DecodeError:
        raise Damaged from None
