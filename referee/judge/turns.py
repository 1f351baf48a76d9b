"""Keeps rival accounts of who did what alive outside the log, and rewrites the log when another one wins."""

from collections.abc import Sequence
from difflib import SequenceMatcher

from engine.actions import Action, Draw, End, Play, TakeBack
from engine.errors import Refusal
from engine.log.log import Basis, Step
from engine.rules.game import Game
from referee.judge.book import Book
from referee.judge.seats import Seats
from referee.judge.stories import CLEAR_BACK, HOPELESS, Happening, Laid, Reached, Story, continuations

RIVALS = 10
FADING = 0.1  # rivals that nothing tells apart make room in the end
LOYALTY = 0.4  # a rival must lead by this much, so that the log does not flap


class Turns:
    def __init__(self) -> None:
        self.seats = Seats()
        self._stories: list[Story] = []
        self._start = 0
        self._game_as_left: Game | None = None

    @property
    def stray(self) -> tuple[str, float] | None:
        """The player and the bearing, if the last action came from an arm that is not theirs."""
        return self._stories[0].stray if self._stories else None

    def record(self, happening: Happening, book: Book, basis: Basis = Basis.SEEN) -> bool:
        """False if no account of the round has room for it."""
        if book.game is not self._game_as_left:  # others have written since, so the log is the only account
            self._stories, self._start = [Story(book.game, self.seats)], len(book.steps)
        logged = self._stories[0]
        grown = [(told, story) for story in self._stories for told in continuations(story, happening)]
        grown.sort(key=lambda pair: pair[0].cost - LOYALTY * (pair[1] is logged))
        for best, parent in grown:
            try:
                self._write(logged.told, best.told, len(parent.told), happening, basis, book)
            except Refusal:
                if tuple(step.action for step in book.steps[self._start :]) != logged.told:
                    break
                continue
            self.seats, self._stories = best.seats, _survivors(best, [told for told, _ in grown])
            self._game_as_left = book.game
            return True
        self._game_as_left = None
        return False

    def _write(
        self, old: Sequence[Action], new: Sequence[Action], past: int, happening: Happening, basis: Basis, book: Book
    ) -> None:
        if tuple(new[: len(old)]) != tuple(old):
            book.revise(_edits(book.steps[self._start - 1 :], new[:past]), Basis.INFERRED)
            old = new[:past]
        for at in range(len(old), len(new)):
            was_seen = at == len(new) - 1 and at >= past and _shows(happening, new[at])
            book.append(new[at], basis if was_seen else Basis.INFERRED)


def _shows(happening: Happening, action: Action) -> bool:
    if isinstance(happening, Reached):
        return isinstance(action, End) or (isinstance(action, Draw) and (happening.back or 0.0) >= CLEAR_BACK)
    return isinstance(happening, Laid) or isinstance(action, TakeBack)


def _survivors(best: Story, stories: Sequence[Story]) -> list[Story]:
    """The cheapest of each kind: accounts that have come to the same state have the same future."""
    kinds: dict[object, Story] = {}
    for story in (best, *stories):
        game = story.game
        owners = tuple(round(bearings[-1]) for bearings in story.seats.bearings.values())
        kind = game.turn, tuple(game.hands.values()), game.drawer, game.has_played, game.has_drawn, owners
        if story.cost < best.cost + HOPELESS:
            kinds.setdefault(kind, story)
    return [
        story._replace(cost=story.cost - best.cost + FADING * (story is not best))
        for story in list(kinds.values())[:RIVALS]
    ]


def _edits(steps: Sequence[Step], actions: Sequence[Action]) -> dict[str, list[Action]]:
    """What to put in place of which steps, so that all after the first of them read as `actions`."""
    old, new = [step.action for step in steps], [steps[0].action, *actions]
    edits: dict[str, list[Action]] = {}
    matcher = SequenceMatcher(None, list(map(_gist, old)), list(map(_gist, new)), autojunk=False)
    for kind, old_from, old_to, new_from, new_to in matcher.get_opcodes():
        if kind == "equal":
            pairs = zip(steps[old_from:old_to], new[new_from:new_to], strict=True)
            edits |= {step.id: [action] for step, action in pairs if action != step.action}
        else:
            edits |= {step.id: [] for step in steps[old_from:old_to]}
            if new_to > new_from:
                edits.setdefault(steps[old_from - 1].id, [old[old_from - 1]]).extend(new[new_from:new_to])
    return edits


def _gist(action: Action) -> str:
    return f"{action.card} {action.pile}" if isinstance(action, Play) else repr(action)
