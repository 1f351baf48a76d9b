"""A game as an append-only list of entries. Undo, correction and recovery are all just more entries."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import count
from typing import NamedTuple

from engine.actions import Action, Allow, Play, SetHand, SetRules
from engine.errors import Refusal, quoted
from engine.events import Event
from engine.log.entries import Basis, Entry
from engine.log.event_ids import announce, with_id
from engine.log.plans import appended_plans, corrected_plans
from engine.log.steps import Step, work_out
from engine.rules.game import Game
from engine.rules.options import PRESETS, Rules
from engine.rules.round import Fine


class Change(NamedTuple):
    """An entry that has been worked out but not yet made: store `entry`, then commit."""

    entry: Entry
    events: list[Event]
    game: Game
    start: int
    steps: Sequence[Step]  # these take the place of the log's steps from `start` on


class Log:
    """Entries are numbered from `first`, and ids come from those numbers: a higher `first` keeps two games apart."""

    def __init__(
        self, players: Iterable[str], rules: Rules = PRESETS["boxed"], entries: Iterable[Entry] = (), first: int = 1
    ) -> None:
        self.start = Game(players, rules)
        self._next = first
        self._entries: list[Entry] = []
        self._steps: list[Step] = []
        for entry in entries:
            self.commit(self._work_out(entry)[0])

    @property
    def game(self) -> Game:
        return self._steps[-1].after if self._steps else self.start

    @property
    def entries(self) -> Sequence[Entry]:
        return self._entries

    @property
    def steps(self) -> Sequence[Step]:
        """The actions that stand, in the order of play."""
        return self._steps

    @property
    def alarm(self) -> Event | None:
        """The open `illegal` event."""
        if self.game.alarm is None:
            return None
        return next(event for step in reversed(self._steps) for event in step.events if event["event"] == "illegal")

    def step(self, step_id: str) -> Step:
        return self._steps[self._indices([step_id])[0]]

    def step_behind(self, event_id: object) -> Step:
        """The step that caused an event which still stands."""
        for step in reversed(self._steps):
            if any(event["id"] == event_id for event in step.events):
                return step
        raise Refusal(f"No event {quoted(str(event_id))} stands in this game. It may have been withdrawn already.")

    def round_steps(self, number: int) -> list[Step]:
        """From that round's deal up to the next one."""
        return [step for step in self._steps if step.after.round_number == number]

    def step_that_fined(self, number: int, fine: Fine) -> Step:
        """The step that put a fine on that round's receipt."""
        for step in self.round_steps(number):
            if step.after.receipt and any(other.key == fine.key for other in step.after.receipt.fines):
                return step
        raise Refusal(f"Round {number} has no such penalty. See its receipt.")

    def append(self, action: Action, basis: str = Basis.TOLD) -> list[Event]:
        """Add an action, and return the events to announce."""
        return self.commit(self.prepare_append([action], basis))

    def replace(self, step_id: str, actions: Iterable[Action], basis: str = Basis.TOLD) -> list[Event]:
        """Put other actions, or none, in place of a step. Later steps keep their players.

        Raises `Conflict` if one of them becomes impossible.
        """
        return self.commit(self.prepare_replace(step_id, actions, basis))

    def revise(self, edits: Mapping[str, Iterable[Action]], basis: str = Basis.TOLD) -> list[Event]:
        """Replace several steps at once. Later steps go to whoever's turn it has now become."""
        return self.commit(self.prepare_revise(edits, basis))

    def prepare_append(self, actions: Iterable[Action], basis: str = Basis.TOLD) -> Change:
        """One entry for all these actions."""
        rules, spelt = self.game.rules, []
        for action in actions:
            if isinstance(action, SetRules):
                # Spelt out in full, the coming rounds' options are facts that no change to a preset can alter.
                rules = rules.changed(action.options)
                action = SetRules({"rules": rules.preset, **rules.options()})
            spelt.append(action)
        return self._prepare(Entry(self._next, Basis(basis), tuple(spelt)))

    def prepare_replace(self, step_id: str, actions: Iterable[Action], basis: str = Basis.TOLD) -> Change:
        return self._prepare(Entry(self._next, Basis(basis), edits={step_id: tuple(actions)}))

    def prepare_revise(self, edits: Mapping[str, Iterable[Action]], basis: str = Basis.TOLD) -> Change:
        listed = {step_id: tuple(actions) for step_id, actions in edits.items()}
        return self._prepare(Entry(self._next, Basis(basis), edits=listed, keeps_players=False))

    def prepare_amend(self, number: int, action: Action, basis: str = Basis.TOLD) -> Change:
        """Add an action at the end of any round: a hand shown late, a waived penalty, a counted pot."""
        if number == self.game.round_number:
            return self.prepare_append([action], basis)
        if not 0 < number < self.game.round_number:
            raise Refusal(f"There is no round {number}. The game is in round {self.game.round_number}.")
        deal = self.round_steps(number + 1)[0]
        return self.prepare_replace(deal.id, [action, deal.action], basis)

    def prepare_reopen(self, basis: str = Basis.TOLD) -> Change:
        """Go back into the last round that ended, withdrawing all that came after. Whoever went out holds one card."""
        edits: dict[str, tuple[Action, ...]] = {}
        ended = {receipt.number for receipt in self.game.receipts if receipt.ending not in (None, "void")}
        for step in reversed(self._steps):
            edits[step.id] = ()
            was_open = step.before.turn or step.after.round_number > step.before.round_number
            if was_open and step.after.turn is None and step.after.round_number in ended:
                if isinstance(step.action, Play | Allow) and step.player:
                    edits[step.id] = (step.action, SetHand(step.player, 1))
                return self._prepare(Entry(self._next, Basis(basis), edits=edits))
        raise Refusal("No round has ended yet, so there is none to reopen.")

    def commit(self, change: Change) -> list[Event]:
        if change.entry.number != self._next:
            raise Refusal(f"Entry {change.entry.number} came where {self._next} was due. Prepare it again.")
        self._entries.append(change.entry)
        self._steps[change.start :] = change.steps
        self._next += 1
        return change.events

    def _prepare(self, entry: Entry) -> Change:
        entry = Entry.from_json(entry.to_json())  # work out exactly what a later start will read back
        change, steps = self._work_out(entry)
        judged = tuple((step.player, step.flagged) for step in steps) if entry.actions else ()
        scores = {step.id: score for step in steps if (score := step.score)}
        return change._replace(entry=entry._replace(judged=judged, scores=scores))

    def _work_out(self, entry: Entry) -> tuple[Change, list[Step]]:
        """The change, and the steps that had to be worked out for it."""
        index = min(self._indices(entry.edits), default=len(self._steps))
        plans = corrected_plans(self._steps[index:], entry) if entry.edits else appended_plans(entry)
        before = self._steps[index - 1].after if index else self.start
        steps = work_out(before, plans, entry.scores)
        game = steps[-1].after if steps else before
        ids = (f"{entry.number}.{place}" for place in count(1))
        if not entry.edits and not any(event["event"] == "undo" for step in steps for event in step.said):
            steps = [step._replace(events=tuple(with_id(event, next(ids)) for event in step.said)) for step in steps]
            return Change(entry, [event for step in steps for event in step.events], game, index, steps), steps
        start = index
        while start and self._steps[start - 1].after.round_number == before.round_number:
            start -= 1
        announced, events = announce(self._steps[start:], self._steps[start:index] + steps, ids)
        return Change(entry, events, game, start, announced), steps

    def _indices(self, step_ids: Iterable[str]) -> list[int]:
        wanted = set(step_ids)
        indices: list[int] = []
        for index in reversed(range(len(self._steps))):
            if len(indices) == len(wanted):
                break
            if self._steps[index].id in wanted:
                indices.append(index)
        if missing := wanted - {self._steps[index].id for index in indices}:
            raise Refusal(
                f"No action {quoted(str(missing.pop()))} stands in this game. It may have been withdrawn already."
            )
        return indices
