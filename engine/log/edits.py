"""What each entry did to the steps, which is all that undo and redo need to know."""

from collections.abc import Sequence
from typing import NamedTuple

from engine.errors import Refusal
from engine.log.entries import Entry
from engine.log.steps import Step


class Edit(NamedTuple):
    """`entry` put the steps `new` in place of `old`, which ran from index `at` to the end of the log."""

    entry: Entry
    at: int
    old: Sequence[Step]
    new: Sequence[Step]


class Edits:
    """The edits that stand, and those undone since the last new one. Each list has its latest last."""

    def __init__(self) -> None:
        self.done: list[Edit] = []
        self.undone: list[Edit] = []

    def to_undo(self) -> Edit:
        if not self.done:
            raise Refusal("Nothing has happened in this game yet, so there is nothing to undo.")
        return self.done[-1]

    def to_redo(self) -> Edit:
        if not self.undone:
            raise Refusal("Nothing has been undone since the last change, so there is nothing to redo.")
        return self.undone[-1]

    def note(self, entry: Entry, edit: Edit) -> None:
        if entry.undoes is not None:
            self.undone.append(self.done.pop())
        elif entry.redoes is not None:
            self.done.append(self.undone.pop())
        else:
            self.done.append(edit)
            self.undone.clear()
