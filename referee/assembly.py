"""Puts a running referee together from a data folder, pins and perhaps a camera, and takes it apart again."""

import time
from collections.abc import Callable
from contextlib import ExitStack, closing
from pathlib import Path
from typing import TYPE_CHECKING, Self

from hardware import watchdog
from hardware.lights import Presses, open_panel
from referee.camera.phone_photos import PhonePhotos
from referee.session.game_thread import GameThread
from referee.session.phones.upkeep import LiveUpkeep
from referee.session.phones.web_table import LiveTable
from referee.session.session import Session
from referee.session.storage import old_summaries
from referee.session.wiring import kept_wiring
from referee.store import DataFolder, Store

if TYPE_CHECKING:
    from gpiozero import Factory

    from hardware.frames import Camera
    from referee.camera.services import CameraParts

PAIRING_OPEN = "Pairing is open for a minute: any phone that opens the page now can join."


class Referee:
    """Raises StoreError or PinFileError, each one line. `open_pairing` is what holding the end-turn button does."""

    def __init__(
        self,
        data: Path,
        pins: "Factory | None" = None,
        unattended: bool = False,
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        self.open_pairing: Callable[[], None] = lambda: None
        self._start_camera: Callable[[], None] = lambda: None
        self._game_thread = GameThread()
        with ExitStack() as parts:
            self.folder = parts.enter_context(closing(DataFolder(data)))
            self.folder.claim()
            store = self.store = parts.enter_context(closing(Store(self.folder)))
            old_summaries.bring_up_to_date(store)
            self.wiring = kept_wiring(self.folder, unattended)
            presses = Presses(
                end_turn=lambda: self._game_thread.post(lambda: self.table.press_end_turn()),
                undo=lambda: self._game_thread.post(lambda: self.table.press_undo()),
                pair=lambda: self._game_thread.post(self._pair),
            )
            self.panel = parts.enter_context(closing(open_panel(self.wiring, presses, pins)))
            self._session = Session(self.folder, store, self.panel.lights, clock)
            self._photos = PhonePhotos()
            upkeep = LiveUpkeep(self._session, self._game_thread, self.folder, store, self.panel)
            self.table = LiveTable(self._session, self._game_thread, store, self._photos, upkeep)
            self._parts = parts.pop_all()

    def use_camera(
        self,
        opener: "Callable[[], Camera]",
        opened: "Camera | None" = None,
        *,
        simulated: bool = False,
        record: bool = False,
        camera_parts: "CameraParts | None" = None,
    ) -> None:
        """Call before `start`. `opener` is called again whenever the camera is lost. `record` films every game."""
        from referee.camera.services import CameraParts, CameraServices  # only now is OpenCV needed

        camera_parts = camera_parts or CameraParts()
        camera = CameraServices(self.folder, self._session, self._game_thread, camera_parts, simulated, record)
        self._parts.callback(camera.close)
        self._photos.reader_in_use = lambda: camera.reader
        self._session.use_camera(camera, camera_parts.judge)
        self._start_camera = lambda: camera.start(opener, opened)

    def start(self) -> None:
        self._parts.callback(self._game_thread.close)
        self._game_thread.start(self._tick)
        self._start_camera()

    def close(self) -> None:
        self._parts.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _tick(self) -> None:
        watchdog.alive()
        self._session.tick()

    def _pair(self) -> None:
        self.open_pairing()
        self.table.mention("pairing", PAIRING_OPEN)
