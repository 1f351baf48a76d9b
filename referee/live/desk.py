"""All that the game's thread owns: it carries out commands, takes observations, and publishes whole states."""

import dataclasses
import math
from collections import OrderedDict
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from engine.events import Event
from engine.rules.game import Game
from engine.rules.options import Rules
from hardware.lights import Lights
from referee.live import playing
from referee.live.judging import Judging, Observer
from referee.live.saved import KeptSettings
from referee.live.scribe import Scribe
from referee.live.signals import signals_of
from referee.store import CannotWrite, DataFolder, Store
from vision.observations import Observation
from webui import commands
from webui.commands import Command
from webui.table import Conflict, Missing, Outcome, Refused, Snapshot

if TYPE_CHECKING:
    from referee.live.sight import Sight

Listener = Callable[[Snapshot, Sequence[Event]], None]

DISK_RETRY_SECONDS = 1.0
BUTTON_GRACE_SECONDS = 3.0
PASSING_OUTCOMES_KEPT = 256
NO_CAMERA = "That needs a camera, and the referee was started without one. Start it with --camera auto."
UNREADABLE_GAME = "The game that was open is damaged, and so is its backup. Start a new game."


class Desk:
    """Only `snapshot` and `listeners` may be touched from another thread."""

    def __init__(self, folder: DataFolder, store: Store, lights: Lights, clock: Callable[[], float]) -> None:
        self.scribe = Scribe(folder, store, clock)
        self.settings = KeptSettings(store)
        self.sight: Sight | None = None
        self.snapshot = Snapshot()
        self.listeners: list[Listener] = []
        self._folder, self._store, self._lights, self._clock = folder, store, lights, clock
        self._ledger, self._board = self.scribe.ledger, self.scribe.board
        self._judging: Judging | None = None
        self._disk_fault: str | None = None
        self._disk_tried_at = self._judged_at = -math.inf
        self._passing_outcomes: OrderedDict[str, Outcome] = OrderedDict()
        if self._ledger.unreadable:
            folder.repairs.append(UNREADABLE_GAME)
        self._try_disk()
        self.publish()

    def use_camera(self, sight: "Sight", new_judge: Callable[[], Observer]) -> None:
        self.sight, self._judging = sight, Judging(self.scribe, new_judge)
        self.scribe.photograph = sight.framing.photograph
        self.publish()

    def submit(self, command: Command, request_id: str | None, revision: int | None) -> Outcome:
        self._recover()
        if request_id is not None and (first := self._first_outcome(request_id)):
            return first
        if revision not in (None, self._ledger.revision):
            raise Conflict("The game has moved on since you last looked. Look again, and repeat it if it is still due.")
        try:
            events = self._carry_out(command, request_id)
        except CannotWrite as error:
            self.note_disk_fault(error)
            raise
        outcome = Outcome(self._ledger.revision, events)
        if request_id is not None:
            self._passing_outcomes[request_id] = outcome
            if len(self._passing_outcomes) > PASSING_OUTCOMES_KEPT:
                self._passing_outcomes.popitem(last=False)
        self.publish(always=True)
        return outcome

    def observe(self, observation: Observation) -> None:
        if self.sight:
            self.sight.take_in(observation)
        if self._judging and self._ledger.game and not self.settings.now.paused:
            self._judging.hold(observation)
            self._judge_held()
        self.publish()

    def tick(self) -> None:
        if self._disk_fault and self._clock() - self._disk_tried_at >= DISK_RETRY_SECONDS:
            self._recover()
        if self.sight and self.sight.film_has_ended:
            playing.guess_answer(self.scribe)
        self._board.expire()
        self.publish()

    def press_end_turn(self) -> None:
        """A press just after the camera ended that same turn must not end the next player's too."""
        log = self._ledger.log
        if self._clock() - self._judged_at < BUTTON_GRACE_SECONDS and playing.camera_just_passed_the_turn(log):
            self._judged_at = -math.inf
        else:
            self.submit(playing.turn_ending(log.game), None, None)

    def note_disk_fault(self, error: CannotWrite) -> None:
        self._disk_fault, self._disk_tried_at = str(error), self._clock()
        self.publish()

    def publish(self, always: bool = False) -> None:
        """The lights change first, so that they already agree when a phone hears of it."""
        if self.sight:
            self.sight.follow(self._ledger.game_id, self._ledger.game)
        self._pin_up_faults()
        snapshot = self._take_snapshot()
        self._lights.show(signals_of(snapshot, self.scribe.legal_plays, self._board.wants_amber))
        snapshot = dataclasses.replace(snapshot, lamps=dict.fromkeys(self._lights.lit(), "on"))
        events = tuple(self.scribe.unsaid)
        self.scribe.unsaid.clear()
        if always or events or snapshot != self.snapshot:
            self.snapshot = snapshot
            for listener in self.listeners:
                listener(snapshot, events)

    def _first_outcome(self, request_id: str) -> Outcome | None:
        """The store has those of the commands that change it; the rest last only as long as their effects."""
        first = self._store.acknowledgement(request_id)
        return Outcome(first.revision, first.events) if first else self._passing_outcomes.get(request_id)

    def _carry_out(self, command: Command, request_id: str | None) -> tuple[Event, ...]:
        match command:
            case _ if isinstance(command, playing.Playing):
                return playing.play(self.scribe, command, request_id)
            case commands.NewGame(players, rules, options):
                game = Game(players, Rules.of(rules, options))
                self.settings.change(paused=False)
                self.scribe.begin(game, request_id)
                self._judge_afresh()
            case commands.DeleteGame(game_id):
                self._delete(game_id, request_id)
            case commands.Dismiss(key):
                self._board.dismiss(key)
            case commands.Pause(paused):
                self.settings.change(paused=paused)
            case commands.Prefer():
                self.settings.change(preferences=self._preferred(command))
            case _ if self.sight:
                self.sight.carry_out(command)
            case _:
                raise Refused(NO_CAMERA)
        return ()

    def _preferred(self, command: commands.Prefer) -> commands.Preferences:
        if command.recording and not self.sight:
            raise Refused(NO_CAMERA)
        given = {name: value for name in command.__struct_fields__ if (value := getattr(command, name)) is not None}
        return dataclasses.replace(self.settings.now.preferences, **given)

    def _delete(self, game_id: int, request_id: str | None) -> None:
        if not self._store.has_game(game_id):
            raise Missing("There is no such game. It may have been deleted already.")
        self.scribe.delete(game_id, request_id)
        if self._ledger.game is None:
            self._judge_afresh()

    def _judge_afresh(self) -> None:
        if self._judging:
            self._judging.start_afresh()

    def _judge_held(self) -> None:
        if self._disk_fault or not self._judging:
            return
        revision = self._ledger.revision
        try:
            self._judging.catch_up()
        except CannotWrite as error:
            self.note_disk_fault(error)
        if self._ledger.revision != revision:
            self._judged_at = self._clock()

    def _try_disk(self) -> None:
        try:
            self._store.database.write()
            self._disk_fault = None
        except CannotWrite as error:
            self._disk_fault, self._disk_tried_at = str(error), self._clock()

    def _recover(self) -> None:
        """Make good whatever the disk has done since last time: refused writes, or gone back to its backup."""
        if self._disk_fault:
            self._try_disk()
        if self._ledger.is_stale():
            self._ledger.resume()
            self._passing_outcomes.clear()
            self._judge_afresh()
        self._judge_held()

    def _pin_up_faults(self) -> None:
        while self._folder.repairs:
            self._board.report("damaged_file", self._folder.repairs.pop(0))
        faults = self.sight.faults() if self.sight else {}
        disk = {"disk_full": self._disk_fault} if self._disk_fault else {}
        self._board.set_faults(faults | disk, self.sight.latest.t if self.sight and self.sight.latest else None)

    def _take_snapshot(self) -> Snapshot:
        ledger, last = self._ledger, self.snapshot
        unchanged = last.game is ledger.game and last.revision == ledger.revision
        snapshot = Snapshot(
            revision=ledger.revision,
            game_id=ledger.game_id,
            game=ledger.game,
            steps=last.steps if unchanged else tuple(ledger.recent_steps()),
            pictures=last.pictures if unchanged else self.scribe.pictures.names(ledger.game_id or 0),
            alarm=self.scribe.alarm,
            question=self._board.question,
            notices=self._board.notices,
            paused=self.settings.now.paused,
            preferences=self.settings.now.preferences,
        )
        return self.sight.shown_in(snapshot) if self.sight else snapshot
