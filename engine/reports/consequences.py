"""The effects of a change that the players should be asked about before it is made."""

from collections.abc import Iterator, Mapping, Sequence

from engine.actions import Join, Leave, Move, Play, SetPot, SetRules
from engine.log.log import Change, Log
from engine.log.steps import Step
from engine.reports.receipt import score_of
from engine.reports.steps_in_words import step_in_words
from engine.rules.game import Game
from engine.rules.round import Score

MOST_OF_A_KIND = 4


def consequences(log: Log, change: Change) -> tuple[str, ...]:
    """A sentence for each: a settled score that alters, a win made or unmade, a play that stops fitting."""
    counts_pot = [type(action) for action in change.entry.actions] == [SetPot]  # its whole purpose is a new score
    said = [*([] if counts_pot else _few(_scores(log.game, change.game))), *_totals(log.game, change.game)]
    if change.entry.edits:
        old = log.steps[change.start :]
        said += [*_round_in_play(old, change), *_few(_misfits(old, change.steps)), *_swept(old, change)]
    return tuple(said)


def _few(sentences: Iterator[str]) -> list[str]:
    listed = list(sentences)
    rest = len(listed) - MOST_OF_A_KIND
    return [*listed[:MOST_OF_A_KIND], f"And {rest} more like that."] if rest > 1 else listed


def _points(points: Mapping[str, int]) -> str:
    return ", ".join(f"{name} {score}" for name, score in points.items() if score) or "no points"


def _score(score: Score, rival: Score | None) -> str:
    """The winners are named only where the points alone would not show a difference."""
    alike = rival is not None and _points(rival.points) == _points(score.points)
    return _points(score.points) + (f" (won by {' and '.join(score.winners) or 'nobody'})" if alike else "")


def _scores(before: Game, after: Game) -> Iterator[str]:
    now = {receipt.number: score_of(receipt) for receipt in after.receipts}
    for receipt in before.receipts:
        old, new = score_of(receipt), now.get(receipt.number)
        if old and new is None:
            yield f"Round {receipt.number} loses its score: {_score(old, None)}."
        elif old and new and (_points(old.points), old.winners) != (_points(new.points), new.winners):
            yield f"Round {receipt.number} changes from {_score(old, new)} to {_score(new, old)}."


def _totals(before: Game, after: Game) -> Iterator[str]:
    if before.rules.scoring != after.rules.scoring and before.totals != after.totals:
        yield f"The totals change from {_points(before.totals)} to {_points(after.totals)}."
    elif before.winners and before.winners != after.winners:
        yield f"The game is no longer won by {' and '.join(before.winners)}."
    is_ordinary_win = _settled(after) > _settled(before)
    if after.winners and after.winners != before.winners and not is_ordinary_win:
        yield f"The game is then won by {' and '.join(after.winners)}: {_points(after.totals)}."


def _settled(game: Game) -> int:
    return sum(receipt.settled for receipt in game.receipts)


def _round_in_play(old: Sequence[Step], change: Change) -> Iterator[str]:
    game = old[-1].after
    if game.turn and change.game.round_number < game.round_number:
        deal = next(step for step in old if step.after.round_number == game.round_number)
        if all(step.id != deal.id for step in change.steps):
            yield f"Round {game.round_number}, which is being played, is taken out."


def _lies_unfitted(step: Step) -> bool:
    """Whether the log keeps the step only because the card lies there, though the rules would now flag it."""
    if isinstance(step.action, Play | Move) and step.action.stands:
        return False  # the sender asked for exactly that
    return any(isinstance(action, Play | Move) and action.stands for action in step.applied)


def _misfits(old: Sequence[Step], new: Sequence[Step]) -> Iterator[str]:
    known = {step.id for step in old if _lies_unfitted(step)}
    for step in new:
        if _lies_unfitted(step) and step.id not in known:
            yield f"“{step_in_words(step)}” is then against the rules. It stays, and nobody is fined."


def _swept(old: Sequence[Step], change: Change) -> Iterator[str]:
    """Changes of rules and seats that go along with other steps."""
    if len(change.entry.edits) > 1:
        kept = {step.id for step in change.steps}
        for step in old:
            if isinstance(step.action, SetRules | Join | Leave) and step.id not in kept:
                yield f"“{step_in_words(step)}” is taken out too."
