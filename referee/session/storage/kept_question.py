"""The open question as the store keeps it, so that it survives a restart."""

from contextlib import suppress

import msgspec

from engine.errors import Refusal
from engine.piles import Pile
from engine.record.formatting import format_line
from engine.record.parsing import parse_line
from referee.judge.book import Choice, Question
from referee.store import CannotWrite, Store

VERSION = 1
NAME = "question"


class _Choice(msgspec.Struct):
    label: str
    lines: list[str]
    instead_of: str | None


class _Question(msgspec.Struct):
    version: int
    game: int | None
    key: str
    text: str
    choices: list[_Choice]
    piles: tuple[Pile, ...]


class KeptQuestion:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._kept: Question | None = None

    def recall(self, game_id: int | None) -> Question | None:
        """The question that was open in this game. If it cannot be read it is dropped, since no play is lost."""
        with suppress(msgspec.DecodeError, Refusal):
            old = msgspec.json.decode(self._store.recall(NAME) or "null", type=_Question | None)
            if old and old.version <= VERSION and old.game == game_id:
                choices = (Choice(one.label, tuple(map(parse_line, one.lines)), one.instead_of) for one in old.choices)
                self._kept = Question(old.key, old.text, tuple(choices), old.piles)
        return self._kept

    def keep(self, question: Question | None, game_id: int | None) -> None:
        if question is self._kept:
            return
        self._kept, stored = question, None
        if question:
            choices = [_Choice(one.label, [*map(format_line, one.actions)], one.instead_of) for one in question.choices]
            stored = _Question(VERSION, game_id, question.key, question.text, choices, question.piles)
        with suppress(CannotWrite):  # the question is still on the phones
            self._store.remember(NAME, msgspec.json.encode(stored).decode())
