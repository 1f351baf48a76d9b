"""A game as an append-only list of entries. Undo, correction and recovery are all just more entries."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import count
from typing import NamedTuple

from engine.actions import Action, SetRules
from engine.errors import Refusal, quoted
from engine.events import Announcement, EventJson, IllegalEvent, UndoEvent
from engine.log.edits import Edit, Edits
from engine.log.entries import Basis, Entry
from engine.log.event_ids import announce
from engine.log.plans import appended_plans, corrected_plans
from engine.log.steps import Step, work_out
from engine.log.waivers import moved_waivers
from engine.rules.game import Game
from engine.rules.options import PRESETS, Rules


class Change(NamedTuple):
    """An entry that has been worked out but not yet made: store `entry`, then commit."""

    entry: Entry
    announcements: Sequence[Announcement]
    game: Game
    start: int
    steps: Sequence[Step]  # these take the place of the log's steps from `start` on
    edit: Edit  # the one that the entry makes, undoes or redoes


class Log:
    """Entries are numbered from `first`, and ids come from those numbers: a higher `first` keeps two games apart."""

    def __init__(
        self, players: Iterable[str], rules: Rules = PRESETS["boxed"], entries: Iterable[Entry] = (), first: int = 1
    ) -> None:
        self.start = Game(players, rules)
        self._next = first
        self._entries: list[Entry] = []
        self._touched: list[Edit] = []  # for each entry
        self._steps: list[Step] = []
        self.edits = Edits()
        for entry in entries:
            self.commit(self._work_out(entry))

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
    def alarm(self) -> Announcement | None:
        """The open `illegal` event."""
        if self.game.alarm is None:
            return None
        announced = (said for step in reversed(self._steps) for said in step.announcements)
        return next(said for said in announced if isinstance(said.event, IllegalEvent))

    def copy(self) -> "Log":
        """The same steps in a log of their own, with no past to undo. Nothing is worked out again."""
        twin = Log(self.start.players, self.start.rules, first=self._next)
        twin._steps = list(self._steps)
        return twin

    def latest_first(self) -> Iterator[tuple[Entry, Edit]]:
        """Each entry, with the edit that it made, undid or redid."""
        return zip(reversed(self._entries), reversed(self._touched), strict=True)

    def step(self, step_id: str) -> Step:
        return self._steps[self._indices([step_id])[0]]

    def step_behind(self, event_id: object) -> Step:
        """The step that caused an event which still stands."""
        for step in reversed(self._steps):
            if any(said.id == event_id for said in step.announcements):
                return step
        raise Refusal(f"No event {quoted(str(event_id))} stands in this game. It may have been withdrawn already.")

    def round_steps(self, number: int) -> list[Step]:
        """From that round's deal up to the next one."""
        return [step for step in self._steps if step.after.round_number == number]

    def append(self, action: Action, basis: str = Basis.TOLD) -> list[EventJson]:
        """Add an action, and return the events to announce."""
        return self.commit(self.prepare_append([action], basis))

    def replace(self, step_id: str, actions: Iterable[Action], basis: str = Basis.TOLD) -> list[EventJson]:
        """Put other actions, or none, in place of a step. Later steps keep their players.

        Raises `Conflict` if one of them becomes impossible.
        """
        return self.commit(self.prepare_replace(step_id, actions, basis))

    def revise(self, edits: Mapping[str, Iterable[Action]], basis: str = Basis.TOLD) -> list[EventJson]:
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
        return self.prepare_edits({step_id: actions}, basis)

    def prepare_revise(self, edits: Mapping[str, Iterable[Action]], basis: str = Basis.TOLD) -> Change:
        return self.prepare_edits(edits, basis, keeps_players=False)

    def prepare_edits(
        self, edits: Mapping[str, Iterable[Action]], basis: str = Basis.TOLD, keeps_players: bool = True
    ) -> Change:
        listed = {step_id: tuple(actions) for step_id, actions in edits.items()}
        entry = Entry(self._next, Basis(basis), edits=listed, keeps_players=keeps_players)
        change = self._prepare(entry)
        waivers = moved_waivers(change.edit.old, change.edit.new)
        return self._prepare(entry._replace(edits=waivers | listed)) if waivers.keys() - listed else change

    def prepare_undo(self) -> Change:
        """Take back the latest entry that stands, whether it added actions or corrected some."""
        return self._work_out(Entry(self._next, Basis.TOLD, undoes=self.edits.to_undo().entry.number))

    def prepare_redo(self) -> Change:
        return self._work_out(Entry(self._next, Basis.TOLD, redoes=self.edits.to_redo().entry.number))

    def commit(self, change: Change) -> list[EventJson]:
        if change.entry.number != self._next:
            raise Refusal(f"Entry {change.entry.number} came where {self._next} was due. Prepare it again.")
        self._entries.append(change.entry)
        self._touched.append(change.edit)
        self.edits.note(change.entry, change.edit)
        self._steps[change.start :] = change.steps
        self._next += 1
        return [said.to_json() for said in change.announcements]

    def _prepare(self, entry: Entry) -> Change:
        entry = Entry.from_json(entry.to_json())  # work out exactly what a later start will read back
        change = self._work_out(entry)
        steps = change.edit.new
        judged = tuple((step.player, step.flagged) for step in steps) if entry.actions else ()
        scores = {step.id: score for step in steps if (score := step.score)}
        return change._replace(entry=entry._replace(judged=judged, scores=scores))

    def _work_out(self, entry: Entry) -> Change:
        if entry.is_reversal:
            edit = self.edits.to_redo() if entry.undoes is None else self.edits.to_undo()
            if edit.entry.number not in (entry.undoes, entry.redoes):
                raise Refusal(f"Entry {entry.number} reverses one that is not the latest. Restore the game's record.")
            return self._announced(entry, edit, edit.new if entry.undoes is None else edit.old)
        index = min(self._indices(entry.edits), default=len(self._steps))
        old = self._steps[index:]
        plans = corrected_plans(old, entry) if entry.edits else appended_plans(entry)
        steps = work_out(self._game_before(index), plans, entry.scores)
        if entry.edits or any(isinstance(event, UndoEvent) for step in steps for event in step.said):
            return self._announced(entry, Edit(entry, index, old, steps), steps)
        ids = _event_ids(entry)
        steps = [
            step._replace(announcements=tuple(Announcement(next(ids), event) for event in step.said)) for step in steps
        ]
        announced = [said for step in steps for said in step.announcements]
        return Change(
            entry, announced, steps[-1].after if steps else self.game, index, steps, Edit(entry, index, (), steps)
        )

    def _announced(self, entry: Entry, edit: Edit, steps: Sequence[Step]) -> Change:
        """The change that puts `steps` at the edit's place, announcing only the events that differ."""
        start, before = edit.at, self._game_before(edit.at)
        while start and self._steps[start - 1].after.round_number == before.round_number:
            start -= 1
        numbered, announced = announce(self._steps[start:], [*self._steps[start : edit.at], *steps], _event_ids(entry))
        return Change(entry, announced, steps[-1].after if steps else before, start, numbered, edit)

    def _game_before(self, index: int) -> Game:
        return self._steps[index - 1].after if index else self.start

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


def _event_ids(entry: Entry) -> Iterator[str]:
    return (f"{entry.number}.{place}" for place in count(1))
