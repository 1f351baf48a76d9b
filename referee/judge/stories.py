"""The ways in which one thing seen can continue an account of the round, each with its price.

The cards are settled before they get here. What is open is whose turn it was, and who drew.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from engine.actions import Action, Allow, Draw, End, Move, Play, SetHand, SetStock, SetTurn, TakeBack
from engine.cards import KING
from engine.errors import Refusal
from engine.rules.game import Game
from engine.rules.round import HAND_SIZE, Verdict
from referee.judge.seats import SAME_SEAT_DEGREES, Seats, degrees_apart

# Roughly negative log odds.
UNSEEN_DRAW, DRAW_WHILE_BLIND = 6.0, 0.7
FORGOT_DRAW, SKIPPED_TURN, OTHER_STARTER = 5.2, 6.8, 7.0
TURN_OVER, FREE_PASS, SILENT_PASS, NEXT_PASS, PAID_PASS = 0.3, 0.5, 1.8, 0.7, 1.0
STRAY_AGAIN, LATE_KING, WITHHELD_KING = 0.8, 1.0, 1.0
MISCOUNT, SHORT_STOCK = 4.0, 3.0
HOPELESS = 13.0  # behind the best account
# The share of a card's back that left with a hand. A plain one is believed even when no stock should be left.
FAINT_BACK, CLEAR_BACK, PLAIN_BACK = 0.06, 0.15, 0.35
# Each is a reach's cost as a draw, and as anything else.
BACK, PERHAPS_BACK, NO_BACK_WHEN_DUE, NO_BACK = (0.0, 7.0), (0.8, 1.5), (2.0, 0.8), (3.0, 0.5)
IDLE_REACH = 0.9


class Laid(NamedTuple):
    """A play or a move. Unless `provable`, it is taken as it lies. It has a bearing for each hand that stopped."""

    action: Play | Move
    bearings: tuple[float, ...]
    provable: bool


class Reached(NamedTuple):
    """A hand at the middle. `stock_shows` says that there was a card to take."""

    bearing: float | None
    back: float | None
    stock_shows: bool


class TakenBack(NamedTuple):
    """The flagged card left its pile."""


class Blind(NamedTuple):
    """The table was out of sight for long enough to miss turns."""


class StockGone(NamedTuple):
    """The middle no longer shows a back."""


Happening = Laid | Reached | TakenBack | Blind | StockGone


class Story(NamedTuple):
    """`told` holds the actions that this account puts in the log since the rivals last parted."""

    game: Game
    seats: Seats
    cost: float = 0.0
    told: tuple[Action, ...] = ()
    stray: tuple[str, float] | None = None
    has_passed: bool = False

    def then(self, action: Action, cost: float = 0.0) -> "Story | None":
        """Playing on lets an open foul stand, and shows that a hand which we counted empty was not."""
        story: Story | None = self
        game = self.game
        if game.alarm and not isinstance(action, Allow | TakeBack):
            story = self.then(Allow())
        elif game.turn is None and not isinstance(action, SetHand):
            out = next((name for name, held in game.hands.items() if not held), None)
            story = self.then(SetHand(out, 1), MISCOUNT) if out else None
        if story is not self:
            return story and story.then(action, cost)
        try:
            game, events = game.apply(action)
        except Refusal:
            return None
        cost += WITHHELD_KING * any(event.get("reason") == "withheld_king" for event in events)
        return self._replace(game=game, cost=self.cost + cost, told=(*self.told, action), has_passed=False)

    def by_arm(self, player: str | None, bearing: float | None) -> "Story":
        if player is None or bearing is None:
            return self
        cost = self.seats.cost(player, bearing, self.game.players)
        stray = (player, bearing) if self.seats.is_foreign(player, bearing) else None
        if (
            stray
            and self.stray
            and self.stray[0] == player
            and degrees_apart(self.stray[1], bearing) < SAME_SEAT_DEGREES
        ):
            cost = min(cost, STRAY_AGAIN)
        return self._replace(
            cost=self.cost + cost, seats=self.seats.learning(player, bearing, self.game.players), stray=stray
        )

    def costing(self, cost: float) -> "Story":
        return self._replace(cost=self.cost + cost)


def continuations(story: Story, happening: Happening) -> list[Story]:
    found: Sequence[Story | None]
    match happening:
        case Laid():
            found = [told for start in _with_turns_missed(story) for told in _laid(start, happening, story)]
        case Reached():
            found = list(_reached(story, happening))
        case TakenBack():
            found = [story.then(TakeBack()) if story.game.alarm else story]
        case Blind():
            found = list(_with_turns_missed(story, DRAW_WHILE_BLIND))
        case StockGone():
            stock = story.game.stock
            found = [story.then(SetStock(0), SHORT_STOCK * stock) if stock and story.game.turn else story]
    return [told for told in found if told]


def _with_turns_missed(story: Story, draw_cost: float = UNSEEN_DRAW) -> Iterator[Story]:
    """The story as it is, and with each run of turns that could have ended unnoticed."""
    game, frontier = story.game, [story]
    if game.turn and not game.has_played and not game.alarm and set(game.hands.values()) == {HAND_SIZE}:
        yield from filter(None, (story.then(SetTurn(name), OTHER_STARTER) for name in game.hands if name != game.turn))
    for _ in range(len(game.players) + 1):
        yield from frontier
        steps = (step for told in frontier for step in _turn_endings(told, draw_cost))
        frontier = sorted((s for s in steps if s and s.cost <= HOPELESS), key=lambda s: s.cost)[:2]


def _turn_endings(story: Story, draw_cost: float) -> Iterator[Story | None]:
    game = story.game
    has_played = game.has_played or game.alarm is not None
    if game.stock:
        undrawn = TURN_OVER if game.has_drawn else FORGOT_DRAW if has_played else SKIPPED_TURN
        endings: tuple[tuple[Action, float], ...] = (Draw(), draw_cost), (End(), undrawn)
        yield from (story.then(action, cost) for action, cost in endings if story.cost + cost <= HOPELESS)
    elif has_played or game.has_drawn:
        yield story.then(End(), TURN_OVER)
    elif passed := story.then(
        End(), NEXT_PASS if story.has_passed else SILENT_PASS if game.rules.pass_chips else FREE_PASS
    ):
        yield passed._replace(has_passed=True)


def _laid(story: Story, laid: Laid, origin: Story) -> Iterator[Story | None]:
    game, action = story.game, laid.action
    versions: list[tuple[Play | Move, float]] = [(action, 0.0)]
    is_king = isinstance(action, Play) and action.card is not None and action.card.rank == KING
    if is_king and isinstance(action, Play) and game.rules.draw == "end" and game.drawer:
        versions.append((replace(action, drawn=True), LATE_KING * game.has_played))
    for version, cost in versions:
        told = story.then(version, cost)
        if told and (alarm := told.game.alarm):
            undrawn = alarm.reason is Verdict.DRAW_FIRST
            # A turn that we merely suppose to have begun proves no missing draw.
            if not laid.provable or (undrawn and story is not origin):
                told = story.then(replace(version, stands=True), cost)
            told = told and told.costing(FORGOT_DRAW * undrawn)
        if told:
            player = game.actor(version) or _holder(told)
            yield min((told.by_arm(player, bearing) for bearing in laid.bearings), key=lambda s: s.cost, default=told)


def _holder(story: Story) -> str | None:
    return next((action.player for action in reversed(story.told) if isinstance(action, SetHand)), None)


def _reach_costs(reach: Reached, game: Game) -> tuple[float, float]:
    """As a draw, and as anything else."""
    back = reach.back
    if not (game.stock or reach.stock_shows or (back or 0.0) >= PLAIN_BACK):
        return NO_BACK
    if back is not None and back >= CLEAR_BACK:
        return BACK
    # A player who has not played may be paying for a pass. Otherwise a hand has little else to do there.
    is_due = game.has_played or not game.rules.pass_chips
    if back is None or back >= FAINT_BACK:
        return PERHAPS_BACK if is_due else PERHAPS_BACK[::-1]
    return NO_BACK_WHEN_DUE if is_due else NO_BACK


def _reached(story: Story, reach: Reached) -> Iterator[Story | None]:
    as_draw, as_nothing = _reach_costs(reach, story.game)
    yield story.costing(as_nothing if story.game.stock else max(as_nothing, IDLE_REACH))
    for start in _with_turns_missed(story):
        game = start.game
        if game.stock:
            told = start.then(Draw(), as_draw)
        elif not as_draw:
            told = (found := start.then(SetStock(1), MISCOUNT)) and found.then(Draw())
        elif game.rules.pass_chips and game.turn and not game.has_played:
            told = start.then(End(), TURN_OVER if start.has_passed else PAID_PASS)
            told = told and told._replace(has_passed=True)
        else:
            continue
        yield told and told.by_arm(game.actor(Draw()) or _holder(told), reach.bearing)
