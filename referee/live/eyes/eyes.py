"""Looks at every frame cheaply, reads what changed, and reports the table."""

import math
from functools import partial
from itertools import cycle

import cv2
import msgspec
import numpy as np

from calibration.following import Follower
from calibration.layout import Layout
from engine.piles import PILES, Pile
from referee.live.eyes.faults import FaultWatch
from referee.live.eyes.glimpses import LEGIBLE, Glimpses
from referee.live.eyes.reading import Cutting, Readings
from referee.live.eyes.view import View
from vision.card_map import CardMap, Region
from vision.lying import LyingCard
from vision.motion.arms import RECENT_SECONDS, Arms
from vision.motion.backs import StockWatch, stock_colours
from vision.motion.scene import USUAL_CARD_LENGTH, Glance, Scene
from vision.motion.thumbnail import shrink_factor, thumbnail
from vision.observations import Observation, Reach, Sighting
from vision.reader import Index, Reader
from vision.rereads import Errand, Rereads

SHORTEST_GAP_SECONDS, IDLE_GAP_SECONDS = 0.06, 0.16  # between frames worth looking at
HEARTBEAT_SECONDS = 1.0
SWEEP_SECONDS = 3.0
INDICES_ACROSS = (30, 48, 16)  # the picture's short side in index lengths: what each look tries, until a card is read
CARD_SIZED = 0.3  # square card lengths
MOST_OF_PICTURE = 0.3


class Eyes:
    """With `threaded`, `look` never waits for the reader. Without, the same frames always give the same result."""

    def __init__(self, reader: Reader, layout: Layout | None = None, threaded: bool = False) -> None:
        self._readings, self._follower = Readings(reader, threaded), Follower(layout)
        self._arms, self._stock, self._faults = Arms(), StockWatch(), FaultWatch()
        self._sweep = cycle(PILES)
        self._size = (0, 0)
        self._looked_at = self._swept_at = -math.inf
        self._reported = Observation(-math.inf)
        self._map, self._is_idle = CardMap(), False

    @property
    def layout(self) -> Layout | None:
        return self._follower.layout

    @property
    def cards(self) -> tuple[LyingCard, ...]:
        return self._map.cards

    def wants(self, t: float) -> bool:
        """Whether a frame at this time is worth converting."""
        return t - self._looked_at >= (IDLE_GAP_SECONDS if self._is_idle else SHORTEST_GAP_SECONDS)

    def move_place(self, name: str, x: float, y: float) -> None:
        if self.layout:
            self._follower.place_by_hand(self.layout.with_place(name, (x, y)))

    def use_reader(self, reader: Reader) -> None:
        self._readings.reader, self._size = reader, (0, 0)

    def close(self) -> None:
        self._readings.close()

    def look(self, frame: np.ndarray, t: float) -> Observation | None:
        """An observation whenever the table has news, and otherwise about once a second."""
        if not self.wants(t) and t >= self._looked_at:
            return None
        image = thumbnail(frame)
        if (frame.shape[1], frame.shape[0]) != self._size or t < self._looked_at:
            self._start_afresh(frame, image, t)
        self._looked_at = t
        card_length = self._view.places.card_length if self._view else USUAL_CARD_LENGTH
        glance = self._scene.glance(image, t, card_length)
        upheaval = glance.changed is not None and glance.changed.mean() > MOST_OF_PICTURE
        self._faults.check(
            frame, self.layout if self.cards else None, t, now=upheaval or self._faults.blind and glance.restless.any()
        )
        if upheaval:
            self._upheaval_at = t
        if glance.changed is not None:
            self._rereads.note(glance.changed, card_length, t)
        reaches = self._follow_hands(frame, glance, upheaval, t)
        if not self._faults.blind:
            self._read(frame, glance, card_length, t)
        unread = self._rereads.unread() | self._being_read
        self._sort_cards(settled=not unread.any() or t - self._sorted_at > RECENT_SECONDS, glance=glance, t=t)
        self._is_idle = not (glance.restless.any() or unread.any())
        return self._report(glance, unread, reaches, t)

    def _start_afresh(self, frame: np.ndarray, image: np.ndarray, t: float) -> None:
        self._size, self._factor = (frame.shape[1], frame.shape[0]), shrink_factor(frame)
        self._scene, self._rereads = Scene(image, t), Rereads(image.shape[:2])
        self._map, self._glimpses = CardMap(), Glimpses()
        self._nothing = self._being_read = np.zeros(image.shape[:2], np.uint8)
        self._view: View | None = None
        self._unreadable: set[Pile] = set()
        self._laid_on_empty: set[Pile] = set()
        self._followed: tuple[LyingCard, ...] | None = None
        self._stock_touched = self._screened = False
        self._upheaval_at = -math.inf
        self._sorted_at = self._swept_at = t
        self._reported = Observation(-math.inf)

    def _follow_hands(self, frame: np.ndarray, glance: Glance, upheaval: bool, t: float) -> list[Reach]:
        if (view := self._view) is None:
            return []
        reaches = self._arms.follow(glance, view.places, t)
        self._stock_touched |= bool(reaches)
        attended = {arm.stopped_at for arm in self._arms.arms if arm.stopped_at}
        self._glimpses.keep(frame, view, attended, t)
        for pile in attended:
            self._rereads.prompt(view.area(pile), t)
        if glance.changed is not None and not upheaval:
            for pile in view.under(glance.changed, CARD_SIZED):
                touch = self._arms.touches.get(pile)
                if not view.seen[pile] and touch and touch.seconds and t - touch.t < RECENT_SECONDS:
                    self._laid_on_empty.add(pile)
        return reaches

    def _read(self, frame: np.ndarray, glance: Glance, card_length: float, t: float) -> None:
        while self._readings.ready():
            length, view = self._map.index_length, self._view
            glimpsed = view and self._glimpses.take(view, glance.restless, self._rereads.changed, self._arms.touches)
            if glimpsed and length:
                self._readings.start(glimpsed[1], length, partial(self._note_glimpses, glimpsed[0]))
                continue
            errand = self._rereads.take(glance.restless, card_length, t) or self._sweep_errand(glance, t)
            if errand is None:
                return
            self._being_read = self._nothing if errand.changed is None and errand.look == 1 else errand.area
            length = length or min(self._size) / INDICES_ACROSS[errand.look - 1]
            self._readings.start([Cutting.of(frame, errand.area)], length, partial(self._note_reading, errand))

    def _sweep_errand(self, glance: Glance, t: float) -> Errand | None:
        """Now and then one pile is read again unprompted, in case its change was too faint to notice."""
        if not self._view or t - self._swept_at < SWEEP_SECONDS or glance.restless.any():
            return None
        self._swept_at = t
        area = self._view.area(next(self._sweep))
        return Errand(area) if area.any() and self.cards else None

    def _note_reading(self, errand: Errand, indices: list[Index]) -> None:
        self._being_read = self._nothing
        if errand.area.shape == self._nothing.shape:
            doubtful = self._map.update(
                indices, self._region(errand.area), self._region(errand.changed), errand.changed is not None
            )
            spots = [(x / self._factor, y / self._factor) for x, y in doubtful]
            self._rereads.done(errand, spots, self._map.index_length is None, self._looked_at)

    def _note_glimpses(self, pile: Pile, indices: list[Index]) -> None:
        self._glimpses.cards[pile] = tuple(dict.fromkeys(str(i.card) for i in indices if i.confidence > LEGIBLE))

    def _region(self, mask: np.ndarray | None) -> Region:
        def contains(x: float, y: float) -> bool:
            column, row = int(x / self._factor), int(y / self._factor)
            return mask is not None and 0 <= row < len(mask) and 0 <= column < mask.shape[1] and bool(mask[row, column])

        return contains

    def _sort_cards(self, settled: bool, glance: Glance, t: float) -> None:
        dealt = False
        if self._map.index_length:
            self._screened = False
        elif t - self._upheaval_at < RECENT_SECONDS and self._view and self._view.has_cards:
            self._screened = True  # hands gather cards pile by pile; when the whole picture changes, they are hidden
        if settled and not self._faults.blind and not self._screened:
            self._sorted_at = t
            if self._followed is not self.cards:
                self._followed, dealt = self.cards, self._follower.follow(self.cards, self._size)
        layout, view = self.layout, self._view
        if layout is None or layout.size != self._size:
            self._view = None
            return
        if view is None or view.layout is not layout or view.cards is not self.cards:
            self._view = view = View(layout, self.cards, self._factor, glance.restless.shape)
        if dealt:
            self._unreadable.clear()
        if dealt or (not glance.restless.any() and (self._stock_touched or glance.rest is glance.image)):
            colours = stock_colours(glance.rest, view.places.centre, view.places.card_length)
            self._stock.learn(colours) if dealt else self._stock.look(colours, self._stock_touched)
            self._stock_touched = False

    def _report(self, glance: Glance, unread: np.ndarray, reaches: list[Reach], t: float) -> Observation | None:
        news = Observation(self._reported.t, faults=self._faults.faults)
        if (view := self._view) and not self._faults.blind and not self._screened:
            unsettled = view.under(cv2.bitwise_or(glance.restless, unread))
            hidden = unsettled | view.obstructed(self._scene.obstacles)
            self._arms.note_seen(set(PILES) - hidden)
            news = msgspec.structs.replace(
                news,
                sightings=tuple(self._sighting(view, pile) for pile in PILES if pile not in hidden),
                spreads=view.spreads,
                busy=bool(unsettled) or any(arm.at_middle for arm in self._arms.arms),
                stock=self._stock.present,
            )
        if news == self._reported and not reaches and t - news.t < HEARTBEAT_SECONDS:
            return None
        self._reported = msgspec.structs.replace(news, t=round(t, 3))
        return msgspec.structs.replace(self._reported, reaches=tuple(reaches))

    def _sighting(self, view: View, pile: Pile) -> Sighting:
        cards, touch = view.seen[pile], self._arms.touches.get(pile)
        if pile in self._laid_on_empty:  # something with no index was laid there, or taken away again
            self._laid_on_empty.remove(pile)
            self._unreadable ^= {pile}
        if cards:
            self._unreadable.discard(pile)
        if touch and pile in self._glimpses.cards:
            touch = msgspec.structs.replace(touch, glimpsed=self._glimpses.cards[pile])
        return Sighting(pile, cards, touch, pile in self._unreadable or view.lacks_top(pile))
