"""All that needs a camera. A scorepad never imports this, and so never loads OpenCV."""

import dataclasses
import threading
import time
from collections.abc import Callable, Sequence
from functools import partial
from typing import Literal

from calibration.layout import Layout
from engine.piles import Pile
from engine.rules.game import Game, Phase
from hardware.checks import Finding
from hardware.frames import Camera
from referee.camera.background_jobs import BackgroundJobs
from referee.camera.deck_learning import DeckLearning
from referee.camera.feed import Feed, Perceiver, saved_layout
from referee.camera.framing import Framing
from referee.camera.pot_count import PotCount
from referee.camera.pot_watch import Counter
from referee.camera.recordings import Recordings
from referee.camera.speed import SpeedMeter, TimedReader
from referee.judge import Judge
from referee.perception import Perception
from referee.session.game_thread import GameThread
from referee.session.session import Session
from referee.store import DataFolder
from vision.chips import ChipCounter
from vision.observations import Observation
from vision.reader import DeckError, DeckShelf, Reader
from webui import commands
from webui.table import LIVE_PICTURE, CameraView, Refused, Snapshot

MOST_WAITING_OBSERVATIONS = 32  # once this many wait to be judged, the camera drops frames


def _threaded_perception(reader: Reader, layout: Layout | None) -> Perception:
    return Perception(reader, layout, threaded=True)


@dataclasses.dataclass(frozen=True, slots=True)
class CameraParts:
    """Makers of the parts that look, judge and count, so that a test can put its own in their place."""

    perception: Callable[[Reader, Layout | None], Perceiver] = _threaded_perception
    judge: Callable[[], Judge] = Judge
    counter: Callable[[], Counter] = ChipCounter


class CameraServices:
    """Implements `CameraSide`. Use it only on the game's thread, except for `picture` and `measurements`."""

    def __init__(
        self,
        folder: DataFolder,
        session: Session,
        game_thread: GameThread,
        camera_parts: CameraParts,
        simulated: bool,
        record: bool,
    ) -> None:
        self._session, self._game_thread, self._simulated, self._record = session, game_thread, simulated, record
        self._room = threading.Semaphore(MOST_WAITING_OBSERVATIONS)
        self.latest: Observation | None = None
        layout, board = saved_layout(folder), session.board
        self._jobs, self._recordings = BackgroundJobs(game_thread), Recordings(folder.recordings)
        self._pot_count = PotCount(self._jobs, camera_parts.counter, partial(board.mention, "chips"), board.announce)
        self._speed = SpeedMeter()
        self._deck_learning = DeckLearning(
            DeckShelf(folder.path),
            session.settings,
            self._jobs,
            make_reader=partial(TimedReader, self._note_read, time.thread_time),
            use_reader=lambda reader: self._feed.use_reader(reader),
            complain=partial(board.mention, "deck"),
        )
        perception = camera_parts.perception(self._deck_learning.reader, layout)
        self._feed: Feed = Feed(folder, perception, self._recordings, self._speed, self._report)
        self.framing = Framing(self._feed, simulated)

    @property
    def film_has_ended(self) -> bool:
        return self._feed.finished

    @property
    def reader(self) -> Reader:
        return self._deck_learning.reader

    @property
    def round_began(self) -> float | None:
        return self.framing.round_began

    def photograph(self, piles: Sequence[Pile]) -> bytes | None:
        return self.framing.photograph(piles)

    def start(self, opener: Callable[[], Camera], opened: Camera | None) -> None:
        self._feed.start(opener, opened)

    def close(self) -> None:
        self._room.release(MOST_WAITING_OBSERVATIONS)  # the game's thread has stopped, and will make no more room
        self._feed.close()
        self._jobs.close()

    def take_in(self, observation: Observation) -> None:
        self.latest = observation
        self.framing.take_in(observation)

    def follow(self, game_id: int | None, game: Game | None) -> None:
        """Starts or stops whatever depends on the game's phase: hiding hands, filming, and counting the pot."""
        self.framing.follow(game)
        filming = self._record or self._session.settings.now.preferences.recording
        self._recordings.game_id = game_id if filming and game and game.phase is not Phase.OVER else None
        frame = None if self._feed.fault or self._session.settings.now.paused else self._feed.frame
        self._pot_count.follow(game_id, game, frame, hands_moving=self.latest is not None and self.latest.busy)

    def faults(self) -> dict[str, str]:
        """A text for each lasting fault."""
        lost = self._feed.fault
        others = {"camera_lost": lost, "truncated": self._feed.warning, "recording_stopped": self._recordings.fault}
        return ({} if lost else self._picture_faults()) | {reason: text for reason, text in others.items() if text}

    def measurements(self) -> list[Finding]:
        return self._speed.findings()

    def shown_in(self, snapshot: Snapshot) -> Snapshot:
        status: Literal["lost", "watching", "starting"]
        status = "lost" if self._feed.fault else "watching" if self._feed.frame else "starting"
        moving = status == "watching" and not self._feed.finished
        camera = CameraView(
            status=status,
            simulated=self._simulated,
            thinking=moving and self.latest is not None and self.latest.busy,
            places=self.framing.places(),
            seats=snapshot.camera.seats,
            misplaced=self.framing.misplaced(snapshot.game),
            shape=layout.size[0] / layout.size[1] if (layout := self._feed.layout) else 1.0,
            advice=tuple(self._picture_faults().values()),
        )
        count = self._pot_count.shown
        return dataclasses.replace(snapshot, camera=camera, chip_count=count, decks=self._deck_learning.shown)

    def picture(self, name: str) -> bytes | None:
        if name == LIVE_PICTURE:
            return self.framing.live()
        return self._pot_count.picture(name) or self._deck_learning.picture(name)

    def carry_out(self, command: commands.Command) -> None:
        try:
            match command:
                case commands.MovePlace():
                    self.framing.move_place(command)
                case commands.FindPlacesAgain():
                    self._feed.find_places_again()
                case commands.CountChips():
                    self._pot_count.ask(self.framing.whole_frame("Chips are counted"))
                case commands.SettleCount():
                    self._pot_count.settle()
                case commands.LookAtDeck():
                    self._deck_learning.look(self.framing.whole_frame("A deck is learned").image)
                case commands.LabelCrop(crop, card):
                    self._deck_learning.label(crop, card)
                case commands.LearnDeck(name):
                    self._deck_learning.learn(name)
                case commands.DropCrops():
                    self._deck_learning.drop()
                case commands.UseDeck(name):
                    self._deck_learning.use(name)
                case commands.ForgetDeck(name):
                    self._deck_learning.forget(name)
        except DeckError as error:
            raise Refused(str(error)) from None

    def _report(self, observation: Observation) -> None:
        """On the camera's thread."""
        self._room.acquire()
        self._game_thread.post(self._room.release)
        self._game_thread.post(partial(self._session.observe, observation))

    def _note_read(self, seconds: float) -> None:
        """On a reader's thread. Between rounds it searches the whole table, which is far slower than reading a pile."""
        if self.round_began is not None:
            self._speed.note_read(seconds)

    def _picture_faults(self) -> dict[str, str]:
        return {fault.reason: fault.text for fault in self.latest.faults} if self.latest else {}
