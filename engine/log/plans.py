"""Turns a log entry into plans: the steps that it asks for, before the rules have been applied to them."""

from collections.abc import Sequence
from itertools import zip_longest

from engine.actions import Action, Allow, Deal, Move, Play, TakeBack
from engine.log.entries import Entry
from engine.log.steps import Plan, Step
from engine.rules.game import ENDS_ALARM


def appended_plans(entry: Entry) -> list[Plan]:
    return [
        Plan(f"{entry.number}-{at}", action, entry.basis, *(facts or ()))
        for at, (action, facts) in enumerate(zip_longest(entry.actions, entry.judged))
    ]


def corrected_plans(steps: Sequence[Step], entry: Entry) -> list[Plan]:
    """`steps`, from the first one edited, with the entry's edits made."""
    plans: list[Plan] = []
    for old in steps:
        if old.id in entry.edits:
            plans += _edited(old, entry, first=len(plans))
        else:
            player = old.player if entry.keeps_players or isinstance(old.action, Deal) else None
            plans.append(Plan(old.id, old.action, old.basis, player, old.flagged, is_new=False))
    following: Action | None = None
    for at in reversed(range(len(plans))):
        plan = plans[at]
        if plan.flagged is None and not isinstance(following, Allow | TakeBack | None):
            plans[at] = plan._replace(flagged=False)  # play went on over this card, so it is too late for an alarm
        if isinstance(plan.action, ENDS_ALARM):
            following = plan.action
    return plans


def _edited(old: Step, entry: Entry, first: int) -> list[Plan]:
    """The plans that replace one step.

    If one of the new actions equals the old one, it keeps that step's id. Otherwise the last play or move among them
    inherits the old step's alarm.
    """
    actions = entry.edits[old.id]
    plans = [Plan(f"{entry.number}-{at}", action, entry.basis) for at, action in enumerate(actions, first)]
    same = [at for at, action in enumerate(actions) if action == old.action]
    laid = [at for at, action in enumerate(actions) if isinstance(action, Play | Move)]
    if same:
        player = old.player if isinstance(old.action, Deal) else None
        plans[same[-1]] = Plan(old.id, old.action, old.basis, player, old.flagged, is_new=False)
    elif laid and old.flagged:
        plans[laid[-1]] = plans[laid[-1]]._replace(flagged=True)
    if plans and entry.keeps_players and old.applied[0] != old.action and _same_hand(actions[0], old.action):
        plans[0] = plans[0]._replace(player=old.player)  # an earlier correction gave this step to its player
    return plans


def _same_hand(new: Action, old: Action) -> bool:
    """False if the correction itself changes who made the play, through `drawn` or `by`."""
    return not (isinstance(new, Play) and isinstance(old, Play)) or (new.drawn, new.by) == (old.drawn, old.by)
