"""The count of the pot that the phones are shown: the one found by itself after a round, or one that was asked for."""

import dataclasses
import secrets
from collections.abc import Callable, Sequence

import cv2
import numpy as np

from engine.events import PotEvent
from engine.rules.game import Game, Phase
from hardware.frames import Frame
from referee.camera.background_jobs import BackgroundJobs
from referee.camera.pot_watch import Counter, Found, PotWatch, pot_to_count
from vision import chips
from webui.table import Mark, ShownChipCount

DECIMALS = 4
JPEG_QUALITY = 75


def as_shown(found: Found, picture: str) -> ShownChipCount:
    height, width = found.table.picture.shape[:2]

    def marks(some: Sequence[chips.Chip]) -> tuple[Mark, ...]:
        return tuple((x, y, r) for x, y, r in np.round(np.reshape(some, (-1, 3)) / width, DECIMALS).tolist())

    heaps = tuple(marks(heap.chips) for heap in chips.heaps(found.table.counted))
    return ShownChipCount(found.pot.count, found.pot.sure, marks(found.pot.chips), picture, height / width, heaps)


class PotCount:
    """Belongs to the game's thread, but for `picture`."""

    def __init__(
        self,
        jobs: BackgroundJobs,
        new_counter: Callable[[], Counter],
        complain: Callable[[str], None],
        announce: Callable[[PotEvent, float], None],
    ) -> None:
        self._jobs, self._new_counter, self._complain, self._announce = jobs, new_counter, complain, announce
        self._announced: PotEvent | None = None
        self._t = 0.0  # of the newest frame
        self._watch = PotWatch(new_counter, self._in_background)
        self._game_id: int | None = None
        self._pause: object = None
        self._ledger = 0
        self._counted: int | None = None  # the count that the table has chosen to score
        self._unasked: Found | None = None
        self._shown: tuple[ShownChipCount, np.ndarray] | None = None
        self._counting = False

    @property
    def shown(self) -> ShownChipCount | None:
        return self._shown[0] if self._shown else None

    def picture(self, name: str) -> bytes | None:
        """At the camera's full size, since the page shows the pot close up."""
        if (shown := self._shown) is None or shown[0].picture != name:
            return None
        return bytes(cv2.imencode(".jpg", shown[1], [cv2.IMWRITE_JPEG_QUALITY, JPEG_QUALITY])[1])

    def follow(self, game_id: int | None, game: Game | None, frame: Frame | None, hands_moving: bool) -> None:
        if game_id != self._game_id:
            self._game_id, self._watch = game_id, PotWatch(self._new_counter, self._in_background)
        pause = (game_id, game.round_number, game.phase is Phase.PLAYING) if game else None
        if pause != self._pause:
            self._pause, self._shown, self._announced = pause, None, None
            self._watch.finish()
        self._ledger = pot_to_count(game) if game else 0
        counted = game.receipt.counted_pot if self._ledger and game and game.receipt else None
        if counted != self._counted:
            self._counted = counted
            self.settle()
        if game and frame:
            self._t = frame.t
            self._watch.follow(frame.image, frame.t, hands_moving, game)
        found, last = self._watch.found, self._unasked
        self._unasked = found
        if found and found is not last and not (self.shown and self.shown.settled):
            self._show(found)

    def ask(self, frame: Frame) -> None:
        """Someone says that the pot is in view. If no heap is new, the one nearest to the ledger is offered."""
        pause = self._pause

        def done(found: Found) -> None:
            self._counting = False
            if not found.pot.count and (heaps := chips.heaps(found.table.counted)):
                heap = min(heaps, key=lambda heap: abs(heap.count - self._ledger))
                found = found._replace(pot=dataclasses.replace(heap, sure=heap.sure and len(heaps) == 1))
            if pause == self._pause:
                self._show(found)

        def failed(cause: str) -> None:
            self._counting = False
            self._complain(cause)

        if not self._counting:
            self._counting = True
            self._jobs.do(self._watch.counting(frame.image), done, failed)

    def settle(self) -> None:
        if self._shown:
            self._shown = dataclasses.replace(self._shown[0], settled=True), self._shown[1]

    def _show(self, found: Found) -> None:
        self._shown = as_shown(found, f"chips-{secrets.token_hex(5)}.jpg"), found.table.picture
        event = PotEvent(found.pot.count, found.pot.sure)
        if self._ledger and event.count and event != self._announced:
            self._announced = event
            self._announce(event, self._t)

    def _in_background(self, work: Callable[[], Found], done: Callable[[Found | None], None]) -> None:
        self._jobs.do(work, done, lambda cause: done(None))
