"""Finds the pot when it is poured out after a round, and counts it. `run` and `watch` share it."""

import dataclasses
import math
from collections.abc import Callable
from typing import NamedTuple, Protocol

import cv2
import numpy as np

from engine.events import PotEvent
from engine.rules.game import Game, Phase
from vision import chips
from vision.chips import ChipCount, CountedPicture
from vision.motion.thumbnail import above, distance

BEFORE_GAP_SECONDS = 1.0  # between the pictures that are set aside during a round
LARGEST_KEPT_PIXELS = 1200  # on the short side of those; a larger picture is halved, to spare a Pi's memory
FIRST_GAP_SECONDS, GAP_GROWTH = 0.8, 1.12  # between counts, which grow rarer as a pause goes on
GAPS_WHILE_HANDS_MOVE = 2
# A new heap further than this from the ledger is something else: a payment, or the chips being shared out.
LIKELY_SHARE = (0.5, 1.5)
EDGE_RADII = 2.0  # a chip this near the picture's edge may have a neighbour beyond it
THUMBNAIL = (160, 90)
CHANGED_LEVEL, CHANGED_PIXELS = 25, 4
FAINTEST_CHIP_LEVEL = 12  # by which a chip differs from the table, if it is of much the same colour


class Counter(Protocol):
    def count(self, image: np.ndarray) -> ChipCount: ...

    def sees_a_chip(self, image: np.ndarray, where: np.ndarray) -> bool: ...


class Found(NamedTuple):
    """The pot, and the whole table that it was picked from."""

    pot: ChipCount
    table: CountedPicture


Runner = Callable[[Callable[[], Found], Callable[[Found | None], None]], None]
"""Does the slow work on any thread, then hands over its result, or None if it failed, on the caller's."""

NO_CHIPS = ChipCount(0, False, ())
NOTHING = np.zeros((*THUMBNAIL[::-1], 3), np.uint8)


def _at_once(work: Callable[[], Found], done: Callable[[Found | None], None]) -> None:
    done(work())


class _Pause:
    """The time between a round's end and the next deal."""

    def __init__(self, number: int, before: np.ndarray | None, t: float) -> None:
        self.number, self.before = number, before
        self.counted_before: CountedPicture | None = None
        self.without_a_pot = NOTHING if before is None else _thumbnail(before)  # the latest such thumbnail
        self.looked_at, self.gap = t, FIRST_GAP_SECONDS
        self.thumbnail: np.ndarray | None = None
        self.last_seen: Found | None = None  # a heap that has been seen once, and may still be changing
        self.found: Found | None = None
        self.ledger = 0
        self.working = self.announced = False

    @property
    def likely_sizes(self) -> range:
        fewest, most = (share * self.ledger for share in LIKELY_SHARE)
        return range(math.ceil(fewest), math.floor(most) + 1)

    @property
    def agreed(self) -> bool:
        return self.found is not None and self.found.pot.count == self.ledger


class PotWatch:
    """The pot is the heap that was not there while the round was played. During a round no pixel is looked at."""

    def __init__(self, new_counter: Callable[[], Counter] = chips.ChipCounter, run: Runner = _at_once) -> None:
        self._new_counter, self._run = new_counter, run
        self._before: np.ndarray | None = None
        self._newest: np.ndarray | None = None
        self._newest_at = -math.inf
        self._pause: _Pause | None = None

    @property
    def found(self) -> Found | None:
        return self._pause.found if self._pause else None

    def follow(self, image: np.ndarray, t: float, hands_moving: bool, game: Game) -> PotEvent | None:
        """Gives a round's `pot` event once: as soon as the count agrees with the ledger, or else at the next deal."""
        ledger = pot_to_count(game)
        if self._pause and (not ledger or self._pause.number != game.round_number):
            return self.finish()
        if not ledger:
            if game.phase is Phase.PLAYING and abs(t - self._newest_at) >= BEFORE_GAP_SECONDS:
                # The older of two, since the round's end is called a moment after its last card.
                self._before, self._newest, self._newest_at = self._newest, _for_keeping(image), t
            return None
        if self._pause is None:
            self._pause = _Pause(game.round_number, self._newest if self._before is None else self._before, t)
            self._before = self._newest = None
        pause = self._pause
        pause.ledger = ledger
        gap = pause.gap * (GAPS_WHILE_HANDS_MOVE if hands_moving else 1)
        if pause.before is not None and not (pause.agreed or pause.working) and abs(t - pause.looked_at) >= gap:
            self._look(pause, image, t)
        return self._event(pause) if pause.agreed else None

    def finish(self) -> PotEvent | None:
        """The event that is still due, if any. Call it when a film ends."""
        pause, self._pause = self._pause, None
        if pause and pause.found is None:
            pause.found = pause.last_seen
        return self._event(pause) if pause else None

    def counting(self, image: np.ndarray) -> Callable[[], Found]:
        """The slow work of counting this picture, for any one thread at a time."""
        pause = self._pause
        return lambda: _count(self._new_counter(), pause, image)

    def _look(self, pause: _Pause, image: np.ndarray, t: float) -> None:
        pause.looked_at = t
        thumbnail = _thumbnail(image)
        if pause.thumbnail is not None and not _differ(thumbnail, pause.thumbnail):
            _take_in(pause, pause.last_seen)
            return
        pause.thumbnail, pause.gap, pause.working = thumbnail, pause.gap * GAP_GROWTH, True

        def work() -> Found:
            """Most changes between rounds are arms and cards, and a glance at them spares a count."""
            counter = self._new_counter()  # not kept: a Pi has better uses for its memory during a round
            seen = Found(NO_CHIPS, CountedPicture(image, NO_CHIPS))
            if counter.sees_a_chip(image, above(distance(thumbnail, pause.without_a_pot), FAINTEST_CHIP_LEVEL)):
                seen = _count(counter, pause, image)
            if not seen.pot.count:
                pause.without_a_pot = thumbnail
            return seen

        self._run(work, lambda seen: _take_in(pause, seen))

    @staticmethod
    def _event(pause: _Pause) -> PotEvent | None:
        if pause.announced or pause.found is None:
            return None
        pause.announced = True
        return PotEvent(pause.found.pot.count, pause.found.pot.sure)


def pot_to_count(game: Game) -> int:
    """What the ledger says of a pot that scores and is waiting to be poured out, or 0."""
    if game.phase not in (Phase.SETTLED, Phase.OVER) or (receipt := game.receipt) is None:
        return 0
    return receipt.ledger_pot if receipt.rules.scoring == "pot" and receipt.takings else 0


def _count(counter: Counter, pause: _Pause | None, image: np.ndarray) -> Found:
    now = CountedPicture(image, counter.count(image))
    if pause is None or pause.before is None or not now.counted.chips:
        return Found(NO_CHIPS, now)
    pause.counted_before = pause.counted_before or CountedPicture(pause.before, counter.count(pause.before))
    pot = chips.new_heap(pause.counted_before, now, pause.likely_sizes) or NO_CHIPS
    return Found(dataclasses.replace(pot, sure=False) if _reaches_edge(pot, image) else pot, now)


def _thumbnail(image: np.ndarray) -> np.ndarray:
    return cv2.resize(image, THUMBNAIL, interpolation=cv2.INTER_AREA)


def _for_keeping(image: np.ndarray) -> np.ndarray:
    if min(image.shape[:2]) <= LARGEST_KEPT_PIXELS:
        return image
    return cv2.resize(image, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)


def _take_in(pause: _Pause, seen: Found | None) -> None:
    """A count that differs from the ledger is believed once it has been seen twice, since a hand may hide chips."""
    pause.working = False
    if seen is None or seen.pot.count not in pause.likely_sizes:
        pause.last_seen = None
        return
    again = pause.last_seen is not None and pause.last_seen.pot.count == seen.pot.count
    same_heap = pause.found is None or _overlap(pause.found.pot, seen.pot)
    if seen.pot.count == pause.ledger or (again and same_heap and not _says_the_same(pause.found, seen)):
        pause.found = seen
    pause.last_seen = seen


def _reaches_edge(heap: ChipCount, image: np.ndarray) -> bool:
    height, width = image.shape[:2]
    return any(min(x, y, width - x, height - y) < EDGE_RADII * radius for x, y, radius in heap.chips)


def _says_the_same(old: Found | None, new: Found) -> bool:
    return old is not None and (old.pot.count, old.pot.sure) == (new.pot.count, new.pot.sure)


def _overlap(old: ChipCount, new: ChipCount) -> bool:
    return any(math.dist(one[:2], other[:2]) < 2 * one.radius for one in old.chips for other in new.chips)


def _differ(one: np.ndarray, other: np.ndarray) -> bool:
    return int(np.count_nonzero(distance(one, other) > CHANGED_LEVEL)) >= CHANGED_PIXELS
