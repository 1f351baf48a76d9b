"""A whole game as text that a person can type."""

import io
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from typing import TypeVar

from engine.actions import Action, Deal, Result, SetRules
from engine.errors import Refusal
from engine.events import Announcement, UndoEvent
from engine.log.log import Log
from engine.names import check_players, name_key
from engine.record.everyday import in_record_wording
from engine.record.formatting import format_line, format_name
from engine.record.parsing import Setting, parse_action, read_line, refuse_heading
from engine.record.titles import could_be_title, is_divider
from engine.record.words import parse_names, without_comment
from engine.rules.game import Game
from engine.rules.options import Rules, parse_number

RECORD_FORMAT = 1
MAX_RECORD_BYTES = 10_000_000
_REMEMBERED_LINES = 4096  # more than all the plays and moves there are
_MOST_TITLE_LINES = 10
T = TypeVar("T")
Numbered = tuple[int, Action, str]  # a line's number, its meaning and its text
Options = list[tuple[int, str, str]]  # each line's number, name and value


def write_record(log: Log) -> str:
    """The game as it now stands, with every option written out."""
    rules = log.start.rules
    lines = [f"format: {RECORD_FORMAT}", f"rules: {rules.preset}"]
    lines += [f"{name}: {value}" for name, value in rules.options().items()]
    lines.append(f"players: {', '.join(map(format_name, log.start.players))}")
    for step in log.steps:
        if isinstance(step.action, Deal | Result | SetRules):
            lines.append("")
        lines += map(format_line, step.applied)
    return "\n".join(lines) + "\n"


def read_record(text: str) -> Log:
    """The game that a record describes. A `Refusal` names the line at fault."""
    game, actions = _read(text)
    log = Log(game.players, game.rules)
    for line in actions:
        _carry_out(log.append, *line)
    return log


def replay(text: str, prefix: str = "") -> Iterator[Announcement]:
    """A record's events and then its standing, with no history kept. An id is the line's number and a count."""
    game, actions = _read(text)
    said: list[Announcement] = []
    for number, action, line in actions:
        game, events = _carry_out(game.advance, number, action, line)
        if type(action) is Deal:
            said.clear()
        for place, event in enumerate(events, 1):
            identity = f"{prefix}{number}.{place}"
            if isinstance(event, UndoEvent):
                withdrawn = said.pop(next(at for at in reversed(range(len(said))) if said[at].event == event.of))
                yield Announcement(identity, UndoEvent(withdrawn.id))
            else:
                said.append(Announcement(identity, event))
                yield said[-1]
    yield Announcement(f"{prefix}end", game.standing_event())


def _carry_out(apply: Callable[[Action], T], number: int, action: Action, line: str) -> T:
    """Only the game can tell that `turn Bo.` or `show Bo ace of clubs` names nobody as it stands."""
    try:
        return apply(action)
    except Refusal as error:
        refusal = error
    with _on_line(number):
        try:
            reworded = parse_action(in_record_wording(without_comment(line)))
        except Refusal:
            raise refusal from None
        return apply(reworded)


def _at_line(number: int, error: Refusal) -> Refusal:
    return Refusal(f"line {number}: {error}")


@contextmanager
def _on_line(number: int) -> Iterator[None]:
    try:
        yield
    except Refusal as error:
        raise _at_line(number, error) from None


@lru_cache(_REMEMBERED_LINES)
def _meaning(line: str) -> Action | Setting | None:
    text = without_comment(line)
    return None if is_divider(text) else read_line(text)


def _lines(text: str) -> Iterator[tuple[int, str]]:
    return enumerate(io.StringIO(text, newline=None), 1)


def _blocks(text: str) -> Iterator[tuple[int, Action | Options, str]]:
    """Each action, and each run of options as one block, since options make sense only together."""
    options: Options = []
    in_header, titles = True, 0
    for number, line in _lines(text):
        try:
            meaning = _meaning(line)
        except Refusal as error:
            if in_header and not options and titles < _MOST_TITLE_LINES and could_be_title(line):
                titles += 1
                continue
            if options and not in_header:
                yield options[0][0], options, ""  # they may be at fault too, and they come first
            raise _at_line(number, error) from None
        if isinstance(meaning, Setting):
            options.append((number, *meaning))
            if meaning.name == "format":
                _check_format(number, meaning.value)
        elif meaning is not None:
            if options:
                yield options[0][0], options, ""
                options = []
            in_header = False
            yield number, meaning, line
    if options:
        yield options[0][0], options, ""


def _check_format(number: int, text: str) -> None:
    with _on_line(number):
        version = parse_number(text, "format")
        if version != RECORD_FORMAT:
            cure = "Update Kings Referee to read it." if version else f"Write format: {RECORD_FORMAT}."
            raise Refusal(f"This record is in format {version}, and this program reads format {RECORD_FORMAT}. {cure}")


def _read(text: str) -> tuple[Game, Iterator[Numbered]]:
    if len(text) > MAX_RECORD_BYTES:
        raise Refusal(f"The record is over {MAX_RECORD_BYTES // 1_000_000} MB. Keep each game in a file of its own.")
    blocks = _blocks(text)
    number, header, _ = next(blocks, (1, [], ""))
    lines = header if isinstance(header, list) else []
    named = [line for line in lines if line[1] == "players"]
    options = _options([line for line in lines if line[1] != "format" and line not in named[:1]])
    if not named:
        cure = "Put a line like 'players: Ann, Bo' above the first action, and a # before any remark."
        raise _at_line(number, Refusal(f"The record names no players. {cure}"))
    with _on_line(named[0][0]):
        players = check_players(parse_names(named[0][2], lambda name: _is_named_below(text, named[0][0], name)))
    with _on_line(max((line[0] for line in lines if line[1] in ("scoring", "blocked")), default=number)):
        game = Game(players, Rules().changed(options))
    return game, (
        (at, SetRules(_options(block)) if isinstance(block, list) else block, line) for at, block, line in blocks
    )


def _is_named_below(text: str, number: int, name: str) -> bool:
    key = name_key(name)
    below = (line.partition("#")[0].rstrip().rstrip(".") for at, line in _lines(text) if at > number)
    return any(key in name_key(line) for line in below)


def _options(lines: Options) -> dict[str, str]:
    for number, name, _ in lines:
        with _on_line(number):
            refuse_heading(name)
    return {name: value for _, name, value in lines}
