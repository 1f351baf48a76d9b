"""Corrections that take one tap on a phone, but several edits of the log."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from engine.actions import Action, Allow, Draw, End, Join, Leave, Move, Play, SetGentle, SetHand, SetTurn
from engine.errors import Conflict, Refusal
from engine.log.log import Change, Log
from engine.log.steps import Step
from engine.names import find_player


def amend(log: Log, number: int, actions: Sequence[Action]) -> Change:
    """Add actions at the end of any round: a hand shown late, a waived penalty, a counted pot."""
    if number == log.game.round_number:
        return log.prepare_append(actions)
    if not 0 < number < log.game.round_number:
        raise Refusal(f"There is no round {number}. The game is in round {log.game.round_number}.")
    deal = log.round_steps(number + 1)[0]
    return log.prepare_replace(deal.id, [*actions, deal.action])


def insert(log: Log, step_id: str, actions: Sequence[Action]) -> Change:
    """Put in what was missed before a step. After a missed end of turn, the later plays go to the next player."""
    if any(isinstance(action, Draw | End) for action in actions):
        return log.prepare_revise({step_id: [*actions, log.step(step_id).action]})
    return log.prepare_replace(step_id, [*actions, log.step(step_id).action])


def give_turn(log: Log, action: SetTurn) -> Change:
    """Gives a player the turn.

    If they have just laid cards out of turn, their turn is made to begin with the first of those, so it is not a pass.
    """
    first = None
    if log.game.turn not in (None, player := find_player(action.player, log.game.round_players)):
        for step in reversed(log.steps):
            is_laid = isinstance(step.action, Play | Move)
            if step.before.turn != log.game.turn or (is_laid and step.player != player):
                break
            if isinstance(step.action, Draw | End) or step.before.round_number != log.game.round_number:
                break
            if isinstance(step.action, Play) and not step.action.drawn:
                first = step
    return log.prepare_replace(first.id, [action, first.action]) if first else log.prepare_append([action])


def reopen(log: Log) -> Change:
    """Goes back into the last round that ended, or that was abandoned by a new deal.

    Whoever went out is given one card back. Everything that came after is withdrawn, except that people who have joined
    or left since stay so, if the round can go on that way.
    """
    number = log.game.round_number - (log.game.turn is not None)
    edits: dict[str, tuple[Action, ...]] = {}
    seating = []
    for step in reversed(log.steps if number else ()):
        edits[step.id] = ()
        if isinstance(step.action, Join | Leave | SetGentle):
            seating.append(step.id)
        if _stops(step, number):
            if isinstance(step.action, Play | Allow) and step.player:
                edits[step.id] = (step.action, SetHand(step.player, 1))
            with suppress(Conflict):
                return log.prepare_edits({key: actions for key, actions in edits.items() if key not in seating})
            return log.prepare_edits(edits)
    raise Refusal("No round has ended yet, so there is none to reopen.")


def as_spelt_before(log: Log, action: Action) -> Action:
    """Someone who comes back is written down as they were the first time."""
    return replace(action, player=log.game.spelling(action.player)) if isinstance(action, Join) else action


def _stops(step: Step, number: int) -> bool:
    before, after = step.before, step.after
    if before.turn and before.round_number == number:
        return after.turn is None or after.round_number > number
    return before.round_number < number  # a round that was only ever a result
