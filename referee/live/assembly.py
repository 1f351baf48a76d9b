"""Puts a running referee together from a data folder, pins and perhaps a camera, and takes it apart again."""

import time
from collections.abc import Callable
from contextlib import ExitStack, closing
from pathlib import Path
from typing import TYPE_CHECKING, Self

from hardware import watchdog
from hardware.lights import Presses, open_panel
from referee.live.desk import Desk
from referee.live.loop import Loop
from referee.live.table import LiveTable
from referee.live.wiring import kept_wiring
from referee.store import DataFolder, Store

if TYPE_CHECKING:
    from gpiozero import Factory

    from hardware.frames import Camera
    from referee.live.sight import Senses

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
        self._loop = Loop()
        with ExitStack() as parts:
            self.folder = parts.enter_context(closing(DataFolder(data)))
            self.folder.claim()
            store = parts.enter_context(closing(Store(self.folder)))
            self.wiring = kept_wiring(self.folder, unattended)
            presses = Presses(
                end_turn=lambda: self._loop.post(lambda: self.table.press_end_turn()),
                undo=lambda: self._loop.post(lambda: self.table.press_undo()),
                pair=lambda: self._loop.post(self._pair),
            )
            self.panel = parts.enter_context(closing(open_panel(self.wiring, presses, pins)))
            self._desk = Desk(self.folder, store, self.panel.lights, clock)
            self.table = LiveTable(self._desk, self._loop, store)
            self._parts = parts.pop_all()

    def use_camera(
        self,
        opener: "Callable[[], Camera]",
        opened: "Camera | None" = None,
        *,
        simulated: bool = False,
        record: bool = False,
        senses: "Senses | None" = None,
    ) -> None:
        """Call before `start`. `opener` is called again whenever the camera is lost. `record` films every game."""
        from referee.live.sight import Senses, Sight  # only now is OpenCV needed

        senses = senses or Senses()
        sight = Sight(self.folder, self._desk, self._loop, senses, simulated, record)
        self._parts.callback(sight.close)
        self._desk.use_camera(sight, senses.judge)
        self._start_camera = lambda: sight.start(opener, opened)

    def start(self) -> None:
        self._parts.callback(self._loop.close)
        self._loop.start(self._tick)
        self._start_camera()

    def close(self) -> None:
        self._parts.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _tick(self) -> None:
        watchdog.alive()
        self._desk.tick()

    def _pair(self) -> None:
        self.open_pairing()
        self.table.mention("pairing", PAIRING_OPEN)
