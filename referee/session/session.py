"""All that the game's thread owns: it carries out commands, takes observations, and publishes whole states."""

import dataclasses
import math
from collections import OrderedDict
from collections.abc import Callable, Sequence
from contextlib import suppress

from engine.events import Announcement, IllegalEvent, MoveEvent, PlayEvent
from engine.log.entries import Basis
from engine.log.log import Change, Log
from engine.names import find_player
from engine.record.record import write_record
from engine.rules.game import Game
from engine.rules.options import Rules
from hardware.lights import Lights
from referee.judge import Judge
from referee.session import game_commands
from referee.session.camera_side import CameraSide
from referee.session.foul_pictures import picture_fouls
from referee.session.judging import Judging
from referee.session.lights import signals_of
from referee.session.log_writer import LogWriter
from referee.session.notices import NoticeBoard
from referee.session.phones.changes import check_revision, latest_change
from referee.session.storage.kept_question import KeptQuestion
from referee.session.storage.observation_log import ObservationLog
from referee.session.storage.open_game import OpenGame
from referee.session.storage.stored_values import KeptSettings
from referee.store import CannotWrite, DataFolder, Store
from referee.store.backup_file import BackupFiles, Contents
from referee.store.pictures import Pictures
from vision.observation_file import ReadAgain, Seated
from vision.observations import Observation
from webui import commands
from webui.commands import Command
from webui.table import CameraView, Missing, NeedsConsent, Outcome, Refused, Snapshot, TableError

Listener = Callable[[Snapshot, Sequence[Announcement]], None]

DISK_RETRY_SECONDS = 1.0
BUTTON_GRACE_SECONDS = 3.0
PASSING_OUTCOMES_KEPT = 256
NO_CAMERA = "That needs a camera, and the referee was started without one. Start it with --camera auto."
NO_SUCH_GAME = "There is no such game. It may have been deleted already."
UNREADABLE_GAME = "The game that was open is damaged, and so is its backup. Start a new game."


class Session:
    """Only `snapshot` and `listeners` may be touched from another thread."""

    def __init__(self, folder: DataFolder, store: Store, lights: Lights, clock: Callable[[], float]) -> None:
        self._unsaid: list[Announcement] = []
        self._open_game, self.board = OpenGame(store), NoticeBoard(self._unsaid.append, clock)
        self._writer = LogWriter(self._open_game, self.board, self._written)
        self.pictures = Pictures(folder.pictures)
        self.observation_log = ObservationLog(folder.observations, lambda: write_record(self._open_game.log))
        self.settings = KeptSettings(store)
        self.camera: CameraSide | None = None
        self.snapshot = Snapshot()
        self.listeners: list[Listener] = []
        self._folder, self._store, self._lights, self._clock = folder, store, lights, clock
        self._legal_plays = 0  # counts up for the green light
        self._last_illegal: Announcement | None = None
        self._judging: Judging | None = None
        self._disk_fault: str | None = None
        self._disk_tried_at = self._judged_at = -math.inf
        self._undo_asked: tuple[int, Sequence[str]] = (-1, ())  # a revision, and what the undo button would do to it
        self._passing_outcomes: OrderedDict[str, Outcome] = OrderedDict()
        if self._open_game.unreadable:
            folder.repairs.append(UNREADABLE_GAME)
        self._kept_question, self._is_film_finished = KeptQuestion(store), False
        if question := self._kept_question.recall(self._open_game.game_id):
            self.board.ask(question, None, None)
        self._try_disk()
        self.publish()

    def use_camera(self, camera: CameraSide, new_judge: Callable[[], Judge]) -> None:
        self.camera, self._judging = camera, Judging(self._writer, self.observation_log, camera.photograph, new_judge)
        self.publish()

    def submit(
        self, command: Command, request_id: str | None, revision: int | None, agreed: Sequence[str] | None = None
    ) -> Outcome:
        self._recover()
        if request_id is not None and (first := self._first_outcome(request_id)):
            return first
        if revision is not None:
            check_revision(self._log, command, revision, self._open_game.revision)
        try:
            announcements = self._carry_out(command, request_id, agreed)
        except CannotWrite as error:
            self.note_disk_fault(error)
            raise
        outcome = Outcome(self._open_game.revision, tuple(said.to_json() for said in announcements))
        self._judge_held()
        if request_id is not None:
            self._passing_outcomes[request_id] = outcome
            if len(self._passing_outcomes) > PASSING_OUTCOMES_KEPT:
                self._passing_outcomes.popitem(last=False)
        self.publish(always=True)
        return outcome

    def observe(self, observation: Observation) -> None:
        if self.camera:
            self.camera.take_in(observation)
        if self._judging and self._open_game.game:
            self._judging.hold(observation)
            self._judge_held()
        self.publish()

    def tick(self) -> None:
        if self._disk_fault and self._clock() - self._disk_tried_at >= DISK_RETRY_SECONDS:
            self._recover()
        if self.camera and self.camera.film_has_ended:
            self._finish_film()
        self.board.expire()
        self.publish()

    def press_end_turn(self) -> None:
        """A press just after the camera ended that same turn must not end the next player's too."""
        log = self._open_game.log
        if self._clock() - self._judged_at < BUTTON_GRACE_SECONDS and game_commands.camera_just_passed_the_turn(log):
            self._judged_at = -math.inf
        else:
            self.submit(game_commands.turn_ending(log.game), None, None)

    def press_undo(self) -> None:
        """A button cannot ask, so where an undo needs consent the phones say why, and a second press gives it."""
        revision, agreed = self._undo_asked
        try:
            self.submit(commands.Undo(), None, None, agreed if revision == self._open_game.revision else ())
        except NeedsConsent as asked:
            self._undo_asked = self._open_game.revision, asked.consequences
            raise Refused(f"Press undo again to go ahead. {asked}") from None

    def restore(self, backups: BackupFiles, contents: Contents, request_id: str | None) -> None:
        """A retried request is ignored. Restoring twice would leave no way to take the first restore back."""
        self._recover()
        if request_id is not None and self._first_outcome(request_id):
            return
        deck = self.settings.now.deck
        backups.restore(contents, request_id)
        self.settings.reload()
        self._open_game.resume()
        self._forget_game()
        if self.camera and (deck or self.settings.now.deck):
            try:
                self.camera.carry_out(commands.UseDeck(self.settings.now.deck))
            except TableError as error:
                self.board.mention("deck", f"The backup is restored, but its deck is not in use yet. {error}")
        self.publish(always=True)

    def open_log(self, game_id: int) -> Log | None:
        """A copy of that game's log for another thread to read, if it is the open game."""
        return self._log.copy() if self._log and game_id == self._open_game.game_id else None

    def note_disk_fault(self, error: CannotWrite) -> None:
        self._disk_fault, self._disk_tried_at = str(error), self._clock()
        self.publish()

    def publish(self, always: bool = False) -> None:
        """The lights change first, so that they already agree when a phone hears of it."""
        if self.camera:
            self.camera.follow(self._open_game.game_id, self._open_game.game)
        self._pin_up_faults()
        self._kept_question.keep(self.board.open_question, self._open_game.game_id)
        snapshot = self._take_snapshot()
        self._lights.show(signals_of(snapshot, self._legal_plays, self.board.wants_amber))
        snapshot = dataclasses.replace(snapshot, lamps=dict.fromkeys(self._lights.lit(), "on"))
        announcements = tuple(self._unsaid)
        self._unsaid.clear()
        if always or announcements or snapshot != self.snapshot:
            self.snapshot = snapshot
            for listener in self.listeners:
                listener(snapshot, announcements)

    @property
    def _log(self) -> Log | None:
        return self._open_game.log if self._open_game.game else None

    def _first_outcome(self, request_id: str) -> Outcome | None:
        """The first reply to this request, if it has been seen before.

        The store keeps the replies to commands that changed it. The others are kept in memory, as their effects are.
        """
        first = self._store.acknowledgement(request_id)
        return Outcome(first.revision, first.events) if first else self._passing_outcomes.get(request_id)

    def _carry_out(
        self, command: Command, request_id: str | None, agreed: Sequence[str] | None
    ) -> tuple[Announcement, ...]:
        match command:
            case _ if isinstance(command, game_commands.Playing):
                return game_commands.play(self._writer, command, request_id, agreed)
            case commands.NewGame(players, rules, options):
                game = Game(players, Rules.of(rules, options))
                self.settings.change(paused=False)
                self._open_game.begin(game, request_id)
                self._forget_game()
            case commands.ResumeGame(game_id):
                self._resume(game_id, request_id)
            case commands.DeleteGame(game_id):
                self._delete(game_id, request_id)
            case commands.Dismiss(key):
                self.board.dismiss(key)
            case commands.Pause(paused):
                self.settings.change(paused=paused)
            case commands.Prefer():
                self.settings.change(preferences=self._preferred(command))
            case commands.PickEmblem(player, emblem):
                self.settings.pick_emblem(player, emblem)
            case commands.PlaceSeat(player, bearing) if self._judging:
                self._judging.hold(Seated(find_player(player, self._open_game.log.game.players), bearing))
            case commands.ReadTableAgain() if self._judging:
                self._judging.hold(ReadAgain())
            case _ if self.camera:
                self.camera.carry_out(command)
            case _:
                raise Refused(NO_CAMERA)
        return ()

    def _preferred(self, command: commands.Prefer) -> commands.Preferences:
        if command.recording and not self.camera:
            raise Refused(NO_CAMERA)
        given = {name: value for name in command.__struct_fields__ if (value := getattr(command, name)) is not None}
        return dataclasses.replace(self.settings.now.preferences, **given)

    def _resume(self, game_id: int, request_id: str | None) -> None:
        if not self._store.has_game(game_id):
            raise Missing(NO_SUCH_GAME)
        if game_id != self._open_game.game_id:
            self._open_game.reopen(game_id, request_id)
            self._forget_game()

    def _delete(self, game_id: int, request_id: str | None) -> None:
        if not self._store.has_game(game_id):
            raise Missing(NO_SUCH_GAME)
        was_open = game_id == self._open_game.game_id
        self._open_game.delete(game_id, request_id)
        self.pictures.remove_game(game_id)
        if was_open:
            self._forget_game()

    def _forget_game(self) -> None:
        self.board.forget_game()
        self.observation_log.erase()
        self._judge_afresh()

    def _written(self, change: Change, announcements: Sequence[Announcement]) -> None:
        self._unsaid += announcements
        for said in announcements:
            match said.event:
                case PlayEvent(foul=False) | MoveEvent(foul=False):
                    self._legal_plays += 1
                case IllegalEvent():
                    self._last_illegal = said
        if change.entry.basis is Basis.TOLD:
            self.observation_log.tell(change)
        if self.camera and self._open_game.game_id is not None:
            picture_fouls(change, self._open_game.game_id, self.camera, self.pictures)

    def _alarm(self) -> Announcement | None:
        """The open `illegal` event, with the camera's time if it was announced with one."""
        alarm, last = self._log.alarm if self._log else None, self._last_illegal
        return alarm._replace(t=last.t) if alarm and last and alarm.id == last.id else alarm

    def _finish_film(self) -> None:
        with suppress(CannotWrite):
            if self._judging and self._open_game.game and not self._is_film_finished:
                self._is_film_finished = True
                self._judging.finish()
        if self.board.question:
            game_commands.guess_answer(self._writer)
            self._judge_held()

    def _judge_afresh(self) -> None:
        if self._judging:
            self._judging.start_afresh()

    def _judge_held(self) -> None:
        if self._disk_fault or not self._judging or not self._open_game.game or self.settings.now.paused:
            return
        revision = self._open_game.revision
        try:
            self._judging.catch_up()
        except CannotWrite as error:
            self.note_disk_fault(error)
        if self._open_game.revision != revision:
            self._judged_at = self._clock()

    def _try_disk(self) -> None:
        try:
            self._store.database.write()
            self._disk_fault = None
        except CannotWrite as error:
            self._disk_fault, self._disk_tried_at = str(error), self._clock()

    def _recover(self) -> None:
        """Catches up with the disk, which may have refused writes or gone back to its backup since the last call."""
        if self._disk_fault:
            self._try_disk()
        if self._open_game.is_stale():
            self._open_game.resume()
            self._passing_outcomes.clear()
            self._judge_afresh()
        self._judge_held()

    def _pin_up_faults(self) -> None:
        while self._folder.repairs:
            self.board.report("damaged_file", self._folder.repairs.pop(0))
        faults = self.camera.faults() if self.camera else {}
        disk = {"disk_full": self._disk_fault} if self._disk_fault else {}
        self.board.set_faults(faults | disk, self.camera.latest.t if self.camera and self.camera.latest else None)

    def _take_snapshot(self) -> Snapshot:
        open_game, last = self._open_game, self.snapshot
        unchanged = last.game is open_game.game and last.revision == open_game.revision
        snapshot = Snapshot(
            revision=open_game.revision,
            game_id=open_game.game_id,
            game=open_game.game,
            steps=last.steps if unchanged else tuple(open_game.recent_steps()),
            latest=last.latest if unchanged else latest_change(self._log),
            pictures=last.pictures if unchanged else self.pictures.names(open_game.game_id or 0),
            alarm=self._alarm(),
            question=self.board.question,
            notices=self.board.notices,
            paused=self.settings.now.paused,
            preferences=self.settings.now.preferences,
            emblems=self.settings.now.emblems,
        )
        if self._judging and open_game.game:
            seats = {name: round(bearing) for name, bearing in self._judging.seats(open_game.game.players).items()}
            snapshot = dataclasses.replace(snapshot, camera=CameraView(seats=seats))
        return self.camera.shown_in(snapshot) if self.camera else snapshot
