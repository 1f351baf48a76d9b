"""Looks at every frame cheaply, has what changed read, and reports the table."""

import math

import numpy as np
from msgspec.structs import replace

from calibration.following import Follower
from calibration.layout import Layout
from engine.piles import PILES, Pile
from referee.perception.faults import FaultWatch
from referee.perception.reading import Readings
from referee.perception.survey import Survey
from referee.perception.view import View
from vision.lying import LyingCard
from vision.motion.arms import RECENT_SECONDS, Arms
from vision.motion.backs import StockWatch, stock_colours
from vision.motion.scene import USUAL_CARD_LENGTH, Glance, Scene
from vision.motion.thumbnail import shrink_factor, thumbnail
from vision.observations import Observation, Reach, Sighting
from vision.reader import Reader

SHORTEST_GAP_SECONDS, IDLE_GAP_SECONDS = 0.06, 0.16  # between frames worth looking at
HEARTBEAT_SECONDS = 1.0
HANDLING_SECONDS = 0.39
IN_THE_WAY, CARD_SIZED = 0.1, 0.3  # square card lengths
MOST_OF_PICTURE = 0.3


class Eyes:
    """With `threaded`, `look` never waits for the reader. Without, the same frames always give the same result."""

    def __init__(self, reader: Reader, layout: Layout | None = None, threaded: bool = False) -> None:
        self._readings, self._follower = Readings(reader, threaded), Follower(layout)
        self._watch: _Watch | None = None
        self._looked_at = -math.inf

    @property
    def layout(self) -> Layout | None:
        return self._follower.layout

    @property
    def cards(self) -> tuple[LyingCard, ...]:
        return self._watch.survey.map.cards if self._watch else ()

    def wants(self, t: float) -> bool:
        """Whether a frame at this time is worth converting."""
        is_idle = self._watch is not None and self._watch.is_idle
        return not 0 <= t - self._looked_at < (IDLE_GAP_SECONDS if is_idle else SHORTEST_GAP_SECONDS)

    def look(self, frame: np.ndarray, t: float) -> Observation | None:
        """An observation whenever the table has news, and otherwise about once a second."""
        if not self.wants(t):
            return None
        if self._watch is None or self._watch.size != frame.shape[1::-1] or t < self._looked_at:
            self._watch = _Watch(frame, t, self._readings, self._follower)
        self._looked_at = t
        return self._watch.look(frame, t)

    def move_place(self, name: str, x: float, y: float) -> None:
        if self.layout:
            self._follower.place_by_hand(self.layout.with_place(name, (x, y)))

    def use_reader(self, reader: Reader) -> None:
        self._readings.reader, self._watch = reader, None

    def close(self) -> None:
        self._readings.close()


class _Watch:
    """One unbroken run of frames of one size."""

    def __init__(self, frame: np.ndarray, t: float, readings: Readings, follower: Follower) -> None:
        image = thumbnail(frame)
        self.size, self.is_idle = (frame.shape[1], frame.shape[0]), False
        self.survey = Survey(readings, frame, image.shape[:2], t)
        self._follower, self._factor = follower, shrink_factor(frame)
        self._scene, self._arms, self._stock, self._faults = Scene(image, t), Arms(), StockWatch(), FaultWatch()
        self._view: View | None = None
        self._followed: tuple[LyingCard, ...] | None = None
        self._restless_since: dict[Pile, float] = {}
        self._held: set[Pile] = set()
        self._unreadable: set[Pile] = set()
        self._laid_on_empty: set[Pile] = set()
        self._stock_touched = self._screened = False
        self._followed_at = self._reached_at = t
        self._upheaval_at = -math.inf
        self._reported = Observation(-math.inf)

    def look(self, frame: np.ndarray, t: float) -> Observation | None:
        card_length = self._view.places.card_length if self._view else USUAL_CARD_LENGTH
        glance = self._scene.glance(thumbnail(frame), t, card_length)
        is_restless = bool(glance.restless.any())
        if glance.changed is not None and glance.changed.mean() > MOST_OF_PICTURE:
            self._upheaval_at = t
        layout = self._follower.layout if self.survey.map.cards else None
        self._faults.check(frame, layout, t, now=t == self._upheaval_at or (self._faults.blind and is_restless))
        reaches = self._follow_hands(frame, glance, self._view, t) if self._view else []
        self.survey.note(glance, card_length, t)
        if not self._faults.blind:
            self.survey.read(frame, glance, self._view, self._arms.touches, card_length)
        unread = self.survey.unread()
        self.is_idle = not (is_restless or unread.any())
        dealt = self._follow_layout(is_read=self.survey.is_read, t=t)
        if self._view and (dealt or not is_restless):
            self._watch_stock(glance, self._view, dealt)
        return self._report(glance.restless | unread, reaches, t)

    def _follow_hands(self, frame: np.ndarray, glance: Glance, view: View, t: float) -> list[Reach]:
        reaches = self._arms.follow(glance, view.places, t)
        self._restless_since = {pile: self._restless_since.get(pile, t) for pile in view.under(glance.restless)}
        self._arms.note_stirred((p for p, since in self._restless_since.items() if t - since >= HANDLING_SECONDS), t)
        if reaches or any(arm.at_middle for arm in self._arms.arms):
            self._reached_at = t
        elif glance.changed is not None and t - self._reached_at > RECENT_SECONDS and view.is_at_stock(glance.changed):
            self._reached_at, reaches = t, [Reach(round(t, 3), None, 0.0)]  # a hand was there, though none was followed
        self._stock_touched |= bool(reaches)
        self.survey.attend(frame, view, {arm.stopped_at for arm in self._arms.arms if arm.stopped_at}, t)
        if glance.changed is not None and t != self._upheaval_at:
            for pile in view.under(glance.changed, CARD_SIZED):
                touch = self._arms.touches.get(pile)
                if not view.seen[pile] and touch and touch.seconds and t - touch.t < RECENT_SECONDS:
                    self._laid_on_empty.add(pile)
        return reaches

    def _follow_layout(self, is_read: bool, t: float) -> bool:
        """True at a new deal."""
        cards, dealt = self.survey.map.cards, False
        if self.survey.map.index_length:
            self._screened = False
        elif t - self._upheaval_at < RECENT_SECONDS and self._view and self._view.has_cards:
            self._screened = True  # hands gather cards pile by pile; when the whole picture changes, they are hidden
        if (is_read or t - self._followed_at > RECENT_SECONDS) and not self._sees_nothing:
            self._followed_at = t
            if self._followed is not cards:
                self._followed, dealt = cards, self._follower.follow(cards, self.size)
        layout, view = self._follower.layout, self._view
        if layout is None or layout.size != self.size:
            self._view = None
        elif view is None or view.layout is not layout or view.cards is not cards:
            self._view = View(layout, cards, self._factor, self._scene.obstacles.shape)
        if dealt:
            self._unreadable.clear()
        return dealt

    @property
    def _sees_nothing(self) -> bool:
        return self._faults.blind or self._screened

    def _watch_stock(self, glance: Glance, view: View, dealt: bool) -> None:
        if dealt or self._stock_touched or glance.rest is glance.image:
            colours = stock_colours(glance.rest, view.places.centre, view.places.card_length)
            if dealt:
                self._stock.learn(colours)
            else:
                self._stock.look(colours, self._stock_touched)
            self._stock_touched = False

    def _report(self, unsettled: np.ndarray, reaches: list[Reach], t: float) -> Observation | None:
        news = Observation(self._reported.t, faults=self._faults.faults)
        if (view := self._view) and not self._sees_nothing:
            busy = view.under(unsettled)
            self._held = view.under(self._scene.obstacles, IN_THE_WAY)
            if sum(map(view.shows_top, self._held - busy)) >= 2:  # no hand holds two piles: nothing is there
                self._scene.obstacles[:], self._held = 0, set()
            hidden = busy | {pile for pile in self._held if not view.shows_top(pile)}
            self._arms.note_seen(set(PILES) - hidden)
            news = replace(
                news,
                sightings=tuple(self._sighting(view, pile) for pile in PILES if pile not in hidden),
                spreads=view.spreads,
                busy=bool(busy) or any(arm.at_middle for arm in self._arms.arms),
                stock=self._stock.present,
            )
        if news == self._reported and not reaches and t - news.t < HEARTBEAT_SECONDS:
            return None
        self._reported = replace(news, t=round(t, 3))
        return replace(self._reported, reaches=tuple(reaches))

    def _sighting(self, view: View, pile: Pile) -> Sighting:
        cards, touch = view.seen[pile], self._arms.touches.get(pile)
        if pile in self._held:  # a hand that has kept still for very long may be holding what shows
            touch = None
        if pile in self._laid_on_empty:  # something with no index was laid there, or taken away again
            self._laid_on_empty.remove(pile)
            self._unreadable ^= {pile}
        if cards:
            self._unreadable.discard(pile)
        if touch and pile in self.survey.glimpses.cards:
            touch = replace(touch, glimpsed=self.survey.glimpses.cards[pile])
        return Sighting(pile, cards, touch, pile in self._unreadable or view.lacks_top(pile))
