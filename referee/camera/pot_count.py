"""Counts the chips in view: when asked, and by itself each time the table comes to rest after a round."""

import math
import secrets
from collections.abc import Callable
from typing import Protocol

import numpy as np

from engine.rules.game import Game, Phase
from hardware.frames import Frame
from referee.camera import jpegs
from referee.camera.background_jobs import BackgroundJobs
from vision import chips
from webui.table import ChipCount

STILL_SECONDS = 1.5
UNASKED_COUNTS = 6  # in one pause between rounds
# Unasked, a count further than this from the ledger is of something else: a purse, or a pot half tipped out.
LIKELY_SHARE = (0.5, 1.5)


class Counter(Protocol):
    def count(self, image: np.ndarray) -> chips.ChipCount: ...


class PotCount:
    """Belongs to the game's thread. `shown` is the count on offer, with its picture."""

    def __init__(
        self, jobs: BackgroundJobs, new_counter: Callable[[], Counter], complain: Callable[[str], None]
    ) -> None:
        self.shown: tuple[ChipCount, bytes] | None = None
        self._jobs, self._new_counter, self._complain = jobs, new_counter, complain
        self._pause: object = None
        self._working = self._asked = self._ask_again = False
        self._tries = 0
        self._stirred_at = math.inf

    def follow(self, game_id: int | None, game: Game | None, frame: Frame | None, stirring: bool) -> None:
        pause = (game_id, game.round_number, game.phase is Phase.PLAYING) if game else None
        if pause != self._pause:
            self._pause, self.shown, self._asked, self._ask_again, self._tries = pause, None, False, False, 0
            self._stirred_at = frame.t if frame else -math.inf
        if frame is None or self._working:
            return
        if self._ask_again:
            self.ask(frame)
        elif stirring:
            self._stirred_at = frame.t
        elif frame.t - self._stirred_at >= STILL_SECONDS and (pot := self._pot_to_check(game)):
            self._stirred_at = math.inf
            self._tries += 1
            self._count(frame, pot)

    def ask(self, frame: Frame) -> None:
        self._asked, self._ask_again = True, self._working
        if not self._working:
            self._count(frame, None)

    def _pot_to_check(self, game: Game | None) -> int:
        if game is None or game.phase not in (Phase.SETTLED, Phase.OVER) or (receipt := game.receipt) is None:
            return 0
        agreed = self.shown is not None and self.shown[0].sure and self.shown[0].count == receipt.ledger_pot
        finished = agreed or self._asked or receipt.counted_pot is not None or self._tries >= UNASKED_COUNTS
        return 0 if finished or receipt.rules.scoring != "pot" else receipt.ledger_pot

    def _count(self, frame: Frame, expected: int | None) -> None:
        pause, self._working = self._pause, True

        def work() -> tuple[ChipCount, bytes]:
            # The counter is not kept: it is needed once a round, and a Pi has better uses for its memory.
            counted = self._new_counter().count(frame.image)
            height, width = frame.image.shape[:2]
            marks = tuple((float(x / width), float(y / height), float(r / width)) for x, y, r in counted.chips)
            name = f"chips-{secrets.token_hex(5)}.jpg"
            return ChipCount(counted.count, counted.sure, marks, name), jpegs.whole(frame.image)

        def done(result: tuple[ChipCount, bytes]) -> None:
            self._working = False
            fewest, most = LIKELY_SHARE
            if pause == self._pause and (expected is None or fewest <= result[0].count / expected <= most):
                self.shown = result

        def failed(cause: str) -> None:
            self._working = False
            if expected is None:
                self._complain(cause)

        self._jobs.do(work, done, failed)
