"""The actions that stand, and how they are worked out again after a correction."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from engine.actions import Action, Allow, Deal, Draw, End, Move, Play, Rescore, Result, SetTurn, TakeBack, Waive
from engine.errors import Conflict, Refusal
from engine.events import Announcement, Event, EventJson
from engine.log.entries import Basis
from engine.record.formatting import format_line
from engine.reports.receipt import score_of
from engine.rules.game import ENDS_ALARM, Game, Phase
from engine.rules.round import Score, Verdict, left_of


class Step(NamedTuple):
    id: str
    action: Action
    player: str | None  # for a deal, the dealer
    basis: Basis
    before: Game
    after: Game
    applied: tuple[Action, ...]  # what the record shows: the action, and any others that keep its player and score
    said: Sequence[Event]  # as the game gave them, without ids
    announcements: tuple[Announcement, ...] = ()  # the events that still stand, with their ids

    @property
    def events(self) -> tuple[EventJson, ...]:
        """`announcements` as plain dictionaries, for users of the library."""
        return tuple(announcement.to_json() for announcement in self.announcements)

    @property
    def flagged(self) -> bool:
        """Whether this step raised an alarm."""
        return isinstance(self.action, Play | Move) and self.after.alarm is not None

    @property
    def score(self) -> Score | None:
        """The round's score as it stood after this step, if it was settled."""
        return score_of(self.after.receipt) if self.after.phase in (Phase.SETTLED, Phase.OVER) else None


class Plan(NamedTuple):
    """A step to be worked out. A `player` or `flagged` of None is left to the rules."""

    id: str
    action: Action
    basis: Basis
    player: str | None = None
    flagged: bool | None = None
    is_new: bool = True


def work_out(game: Game, plans: Sequence[Plan], scores: Mapping[str, Score]) -> list[Step]:
    """Apply the plans in turn. Those that no longer have any effect are left out."""
    steps = []
    for index, plan in enumerate(plans):
        following = _next_at_table(plans, index) if plan.flagged else None
        try:
            step = _step(game, plan, following, scores.get(plan.id))
        except Refusal as error:
            was_accepted_once = plan.flagged is not None
            if was_accepted_once and isinstance(plan.action, Allow | TakeBack | Waive):
                continue  # the alarm or the penalty that it answered is gone
            if plan.is_new:
                raise
            line = format_line(plan.action)
            raise Conflict(f"That would make the later '{line}' impossible, so put that right first. {error}") from None
        if step is not None:
            steps.append(step)
            game = step.after
    return steps


def _next_at_table(plans: Sequence[Plan], index: int) -> Action | None:
    """The action that ended the alarm raised at `index`."""
    later = (plans[at].action for at in range(index + 1, len(plans)))
    return next((action for action in later if isinstance(action, ENDS_ALARM)), None)


def _step(before: Game, plan: Plan, following: Action | None, score: Score | None) -> Step | None:
    *applied, action = _for_player(before, plan.action, plan.player)
    game, said = before, []
    for correction in applied:
        game, events = game.advance(correction)
        said += events
    if isinstance(action, Play | Move) and plan.flagged is not None and not action.stands:
        verdict = game.verdict(action)
        # Playing on normally means that a flagged card was taken back. A card that was just corrected is meant to stay.
        is_gone = isinstance(following, TakeBack) or not (plan.is_new or isinstance(following, Allow | None))
        if plan.flagged and verdict is Verdict.LEGAL and is_gone:
            return None  # it was legal after all, but they took it back
        if not plan.flagged and verdict is not Verdict.LEGAL:
            if verdict is Verdict.ALREADY_PLAYED and isinstance(action, Play):
                raise Refusal(f"{action.card} would be on the table twice. Check both cards.")
            action = replace(action, stands=True)
    player = game.actor(action)
    game, events = game.advance(action)
    step = Step(plan.id, plan.action, player, plan.basis, before, game, (*applied, action), said + events)
    if score is not None and step.score != score:
        rescore = (Rescore if step.score else Result)(score.points, score.winners)
        game, events = game.advance(rescore)
        step = step._replace(after=game, applied=(*step.applied, rescore), said=[*step.said, *events])
    return step


def _for_player(game: Game, action: Action, player: str | None) -> list[Action]:
    """The actions that make this one the given player's, whoever's turn it has now become."""
    if player is None or game.actor(action) == player:
        return [action]
    if isinstance(action, Deal):
        return [replace(action, dealer=player) if player in game.players else action]
    if isinstance(action, Play) and (action.drawn or action.by):
        return [replace(action, by=player)]
    if not isinstance(action, Play | Move | Draw | End):
        return [action]
    if game.turn == player:  # a second draw in a row, which is theirs only if they are given a fresh turn
        return [SetTurn(left_of(player, game.round_players)), SetTurn(player), action]
    return [SetTurn(player), action]
