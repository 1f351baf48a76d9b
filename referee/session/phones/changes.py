"""What has changed since a phone last looked, and whether that matters to what it asks."""

from collections.abc import Sequence
from itertools import islice, takewhile

from engine.actions import Action, Show
from engine.log.edits import Edit
from engine.log.entries import Basis, Entry
from engine.log.log import Log
from engine.names import name_key
from engine.record.parsing import parse_line
from engine.reports.steps_in_words import edit_in_words
from webui.commands import Amend, Command, Insert, Replace
from webui.table import LatestChange, MovedOn

MOST_CHANGES_NAMED = 5


def latest_change(log: Log | None) -> LatestChange:
    if log is None or not log.entries:
        return LatestChange()
    entry, edit = next(log.latest_first())
    return LatestChange(_in_words(entry, edit), entry.is_reversal, bool(log.edits.done), bool(log.edits.undone))


def check_revision(log: Log | None, command: Command, seen: int, now: int) -> None:
    """Raises MovedOn unless the command means now just what it meant at the revision that its sender saw."""
    if seen == now:
        return
    # An entry is numbered by the revision that it made, so any revision without one was another game's.
    since = list(takewhile(lambda change: change[0].number > seen, log.latest_first())) if log else []
    if len(since) != now - seen:
        raise MovedOn(["Another game is on the table"] if seen < now else [], now)
    if not all(_cannot_clash(entry, command) for entry, _ in since):
        named = [_in_words(*change) for change in islice(since, MOST_CHANGES_NAMED)]
        earlier = [f"There were {len(since)} changes, ending with these"] if len(since) > len(named) else []
        raise MovedOn([*earlier, *reversed(named)], now)


def _cannot_clash(entry: Entry, command: Command) -> bool:
    """Whether the command means the same whether or not its sender had seen this entry.

    A correction names its step or round, so what the camera adds meanwhile does not matter. Nor does it matter that
    someone else has shown their own hand, as everyone does at the same time.
    """
    if not entry.actions or not isinstance(command, Replace | Insert | Amend):
        return False
    if entry.basis is not Basis.TOLD:
        return True
    theirs, ours = _hands_shown(entry.actions), _hands_shown([parse_line(line) for line in command.lines])
    return bool(theirs and ours) and theirs.isdisjoint(ours)


def _hands_shown(actions: Sequence[Action]) -> set[str]:
    """The players whose hands these actions show. It is empty if the actions do anything else as well."""
    shown = [action for action in actions if isinstance(action, Show)]
    return {name_key(action.player) for action in shown} if len(shown) == len(actions) else set()


def _in_words(entry: Entry, edit: Edit) -> str:
    if not entry.is_reversal:
        return edit_in_words(edit)
    return f"{'Redone' if entry.undoes is None else 'Undone'}: {edit_in_words(edit)}"
