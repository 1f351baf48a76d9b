"""A waiver names its penalty by number, and a correction can renumber the penalties. This keeps each with its own."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from itertools import groupby
from typing import NamedTuple

from engine.actions import Action, Waive
from engine.log.steps import Step
from engine.rules.game import Game
from engine.rules.round import Fine


class _Origin(NamedTuple):
    """Which penalty it is, in terms that a correction does not change."""

    step: str | None  # the step that caused it or, if that one was replaced, the next that was not
    player: str
    reason: str
    from_last: int  # among that player's penalties for that reason at that step


def moved_waivers(old: Sequence[Step], new: Sequence[Step]) -> dict[str, tuple[Action, ...]]:
    """The further edits that `new` needs, so that the waivers among `old` cancel the penalties that they did."""
    kept = {step.id for step in old} & {step.id for step in new}
    edits: dict[str, tuple[Action, ...]] = {}
    for number, grouped in groupby(old, key=lambda step: step.after.round_number):
        before = list(grouped)
        if not any(isinstance(step.action, Waive) for step in before):
            continue
        shared = {step.id for step in before} & kept
        number = next((step.after.round_number for step in new if step.id in shared), number)
        after = [step for step in new if step.after.round_number == number]
        origins = {key: origin for origin, key in _keys_by_origin(before, kept).items()}
        keys = _keys_by_origin(after, kept)
        waived_now = {step.id: _waived_by(step) for step in after if isinstance(step.action, Waive)}
        waived = {step.id: _waived_by(step) for step in before if isinstance(step.action, Waive)}
        # A penalty with no origin here comes before the correction, and keeps its number.
        due = {step: keys.get(origins[key]) if key in origins else key for step, key in waived.items()}
        if any(waived_now.get(step) != key for step, key in due.items()):
            edits |= {step: (Waive(*key),) if key else () for step, key in due.items()}
    return edits


def _fines_before(step: Step) -> Sequence[Fine]:
    return _fines(step.before) if step.before.round_number == step.after.round_number else ()


def _fines(game: Game) -> Sequence[Fine]:
    receipt = game.receipt
    return receipt.fines if receipt else ()


def _waived_by(step: Step) -> tuple[str, str, int] | None:
    already = {fine.key for fine in _fines_before(step) if fine.waived}
    return next((fine.key for fine in _fines(step.after) if fine.waived and fine.key not in already), None)


def _keys_by_origin(steps: Sequence[Step], kept: Collection[str]) -> dict[_Origin, tuple[str, str, int]]:
    """The key of each penalty that these steps of one round caused, by its origin.

    Payments for leftover cards are left out: each hand has only one, so no correction can renumber it.
    """
    keys: dict[_Origin, tuple[str, str, int]] = {}
    counts: dict[tuple[str | None, str, str], int] = defaultdict(int)
    anchor: str | None = None
    for step in reversed(steps):
        anchor = step.id if step.id in kept else anchor
        earlier = {fine.key for fine in _fines_before(step)}
        for fine in reversed(_fines(step.after)):
            if fine.key not in earlier and fine.reason != "cards_left":
                place = (anchor, fine.player, fine.reason)
                keys[_Origin(*place, counts[place])] = fine.key
                counts[place] += 1
    return keys
