"""Makes the log read as an account does, keeping every step that still holds."""

from collections.abc import Sequence
from difflib import SequenceMatcher

from engine.actions import Action, Play, SetHand
from engine.log.entries import Basis
from engine.log.steps import Step
from referee.judge.book import Book
from referee.judge.explaining.accounts import Deed


def steps_of_round(steps: Sequence[Step]) -> Sequence[Step]:
    start = len(steps)
    while start and steps[start - 1].after.round_number == steps[-1].after.round_number:
        start -= 1
    return steps[start:]


def write(deeds: Sequence[Deed], book: Book) -> dict[str, list[Deed]]:
    """Returns the deeds behind each step of the round. Raises the engine's refusal if the log cannot follow."""
    steps, new = steps_of_round(book.steps), [deed.action for deed in deeds]
    old = [action for step in steps for action in step.applied]
    known = len(old)
    if new[:known] != old:
        # The log raises no alarm for a step that it has already, so one that turns out to be a foul is written anew.
        flagged = {_gist(step.action) for step in steps if step.flagged}
        gists = [_gist(deed.action) + "!" * (deed.is_flagged and _gist(deed.action) not in flagged) for deed in deeds]
        opcodes = SequenceMatcher(None, list(map(_gist, old)), gists, autojunk=False).get_opcodes()
        # What is new at the end is appended, so that it keeps its own basis and may still raise an alarm.
        kind, old_from, _, new_from, _ = opcodes[-1]
        known = len(new) if kind in ("equal", "delete") or not old_from else new_from
        known += _holds_open(new, known)
        book.revise(_edits(steps, new[:known], opcodes), Basis.INFERRED)
    while known < len(deeds):
        is_held_open = _holds_open(new, known + 1)
        book.append(new[known], deeds[known].basis, *new[known + 1 : known + 1 + is_held_open])
        known += 1 + is_held_open
    return _matched(steps_of_round(book.steps), deeds)


def _holds_open(actions: Sequence[Action], at: int) -> bool:
    """Such an action shares an entry with the one before it, or the round would be announced as won in between."""
    return at < len(actions) and isinstance(actions[at], SetHand)


def _edits(
    steps: Sequence[Step], new: Sequence[Action], opcodes: Sequence[tuple[str, int, int, int, int]]
) -> dict[str, list[Action]]:
    owners = [step.id for step in steps for _ in step.applied]
    wanted: dict[str, list[Action]] = {step.id: [] for step in steps}
    for kind, old_from, old_to, new_from, new_to in opcodes:
        for offset, action in enumerate(new[new_from:new_to]):
            at = old_from + offset if kind == "equal" else old_from - (old_from == old_to)
            wanted[owners[max(0, at)]].append(action)
    first = next((at for at, step in enumerate(steps) if wanted[step.id] != list(step.applied)), len(steps))
    return {step.id: wanted[step.id] for step in steps[first:] if wanted[step.id] != [step.action]}


def _matched(steps: Sequence[Step], deeds: Sequence[Deed]) -> dict[str, list[Deed]]:
    written, at = {}, 0
    for step in steps:
        written[step.id] = list(deeds[at : at + len(step.applied)]) or [Deed(step.action, step.basis)]
        at += len(step.applied)
    return written


def _gist(action: Action) -> str:
    return f"{action.card} {action.pile}" if isinstance(action, Play) else repr(action)
