"""Looks at every frame cheaply, has what changed read, and reports the table."""

import math
from collections import deque

import cv2
import numpy as np
from msgspec.structs import replace

from calibration.following import Follower
from calibration.layout import Layout
from calibration.sorting import loose_groups
from engine.piles import PILES, SLOTS
from hardware.cameras.paced import Throttle
from referee.perception.faults import FaultWatch
from referee.perception.layout_watch import INDEX_LENGTH, LayoutWatch
from referee.perception.picture import Mirror, Tears, inside_bars
from referee.perception.reading import Readings
from referee.perception.stock_watch import StockWatch
from referee.perception.survey import Survey
from referee.perception.tracks import Tracks
from referee.perception.visits import VisitWatch
from vision.lying import LyingCard, Point, bearing
from vision.motion.background import Background, Motion
from vision.motion.thumbnail import SHORT_SIDE_PIXELS, grow, shrink_factor, thumbnail
from vision.observations import Fault, Observation, SeenCard, Spread, StockVisit
from vision.reader import Reader

IDLE_GAP_SECONDS = 0.35  # between full looks, while nothing comes near the layout
APPROACH_PIXELS = 12  # of the thumbnail, around the layout
# When frames wait, the players' cards are left unread and every other frame is left out, except while a hand is at the
# stock: a card stays to be read, but a draw shows only in passing. Piles under hands are still read, since leaving
# them saves little and loses the cards of a quick run.
LATE_SECONDS = 0.15
SPARING_GAP_SECONDS = 0.16
RECOVERY_SECONDS = 2.0  # of prompt frames, before the players' cards are read again
MISSED_GAP_SECONDS = 0.45  # a longer gap between frames can hide a whole reach
STUCK_SECONDS = 1.5
HEARTBEAT_SECONDS, QUICK_HEARTBEAT_SECONDS = 1.0, 0.25  # the second while a new card may still be moved on
RECENT_SECONDS = 2.0  # of motion, kept for looking back at what a hand did
QUIET_SECONDS = 1.8  # with no hand at the layout, before the rest of the table is read
BARS_CHECKED_SECONDS = 10.0
FOLLOW_SECONDS = 2.0
LOST_SECONDS = 2.0
USUAL_CARD_PIXELS = SHORT_SIDE_PIXELS / 6  # in the thumbnail, until a card has been measured
LAYOUT_REACH = 3.0  # card lengths from its middle. Cards farther out may be in somebody's hand


class Perception:
    """With `threaded`, `look` hardly waits for the reader. Without, the same frames always give the same result.

    `picture` is the latest frame without bars and the right way round. The layout and the cards lie in its pixels.
    """

    def __init__(self, reader: Reader, layout: Layout | None = None, threaded: bool = False) -> None:
        self.are_hands_wanted = True  # whether to read cards that are laid down away from the piles
        self.picture: np.ndarray | None = None
        self._readings, self._follower = Readings(reader, threaded), Follower(layout)
        self._mirror, self._tears, self._faults = Mirror(), Tears(), FaultWatch()
        self._table: _Table | None = None
        self._bars, self._bars_checked = np.s_[:, :], (-math.inf, ())
        self._looked_at = self._seen_at = self._late_at = -math.inf
        self._missed_seconds, self._throttle = 0.0, Throttle()
        self._reported = Observation(-math.inf)

    @property
    def layout(self) -> Layout | None:
        return self._follower.layout

    @property
    def cards(self) -> list[LyingCard]:
        return self._table.cards if self._table else []

    @property
    def faults(self) -> tuple[Fault, ...]:
        return self._faults.faults

    @property
    def stock(self) -> Point | None:
        """Where the stock is taken to lie."""
        return self._table.stock_spot if self._table else None

    def wants(self, t: float) -> bool:
        """Whether a frame at this time is worth converting. While nobody is in the picture, every other one is."""
        is_spared = self._table is not None and self._table.is_deserted and t - self._looked_at < SPARING_GAP_SECONDS
        return t < self._looked_at or (self._throttle.is_due(t) and not is_spared)

    def look(self, frame: np.ndarray, t: float, late_seconds: float = 0.0) -> Observation | None:
        """An observation whenever the table has news, and otherwise about once a second.

        `late_seconds` is how long the frame has waited. When that is long, the least useful work is left out.
        """
        if is_late := late_seconds > LATE_SECONDS:
            self._late_at = t
        is_drawing = self._table is not None and self._table.stock_watch.is_busy
        if not self.wants(t) or (is_late and not is_drawing and 0 < t - self._looked_at < SPARING_GAP_SECONDS):
            return None
        if t < self._looked_at:
            self._table, self._seen_at, self._throttle = None, -math.inf, Throttle()
        self._throttle.wants(t)
        self._looked_at = t
        picture = self._upright(frame, t)
        image = thumbnail(picture)
        if self._tears.is_torn(image, t):
            return None
        if self._tears.was_first_torn:
            self._table = None
        self.picture = picture
        if self._table is None or self._table.size != picture.shape[1::-1]:
            self._table = _Table(picture, image, t, self._readings, self._follower)
        table = self._table
        self._faults.check(picture, image, self.layout if table.cards else None, table.cards, t)
        stock_visits: list[StockVisit] = []
        if not self._faults.is_blind:
            if MISSED_GAP_SECONDS < (gap := t - self._seen_at) < math.inf:
                self._missed_seconds += gap
                self._faults.note_gap(gap, t)
            self._seen_at, are_hands_wanted = t, self.are_hands_wanted and abs(t - self._late_at) > RECOVERY_SECONDS
            stock_visits = table.look(picture, image, t, is_late, are_hands_wanted)
            # No arm reaches the piles in one frame, so a still picture that jumps like that had been frozen.
            if self._faults.stuck_seconds > STUCK_SECONDS and table.layout_watch and table.layout_watch.covered:
                self._missed_seconds += self._faults.stuck_seconds
        if self._is_turned_over(table):
            return None
        return self._report(table, stock_visits, t)

    def move_place(self, name: str, x: float, y: float) -> None:
        if self.layout:
            self._follower.place_by_hand(self.layout.with_place(name, (x, y)))

    def find_places_again(self) -> None:
        self._follower.undo_placing()
        self._table = None

    def use_reader(self, reader: Reader) -> None:
        self._readings.reader, self._table = reader, None

    def close(self) -> None:
        self._readings.close()

    def _upright(self, frame: np.ndarray, t: float) -> np.ndarray:
        checked_at, shape = self._bars_checked
        # Once cards are in view the bars stay put, so that a dark sleeve along one edge changes nothing.
        if frame.shape != shape or (not self.cards and t - checked_at > BARS_CHECKED_SECONDS):
            self._bars, self._bars_checked = inside_bars(frame), (t, frame.shape)
        picture = frame[self._bars]
        return cv2.flip(picture, 1) if self._mirror.is_mirrored else picture

    def _is_turned_over(self, table: "_Table") -> bool:
        crop, table.survey.last_crop = table.survey.last_crop, None
        if crop is None or self._mirror.is_known:
            return False
        length = table.survey.index_length or INDEX_LENGTH * max((card.length for card in table.cards), default=100)
        if is_turned := self._mirror.weigh(crop, self._readings.reader, length):
            self._follower.forget()
            self._table = None
        return is_turned

    def _report(self, table: "_Table", stock_visits: list[StockVisit], t: float) -> Observation | None:
        news = Observation(self._reported.t, faults=self.faults)
        if watch := table.layout_watch:
            news = replace(
                news,
                piles=watch.take_views(),
                covered=PILES if self._faults.is_blind else watch.covered,
                stock=table.stock_watch.is_in_view,
                stock_covered=table.stock_watch.is_busy,
                stock_hidden=table.stock_watch.is_hidden,
                spreads=table.spreads,
            )
        # Which piles an arm is passing over is no news, but that the table has come clear is.
        last = self._reported
        is_same = replace(news, covered=last.covered, stock_covered=last.stock_covered) == last
        is_recent = any(t - view.t < HEARTBEAT_SECONDS for view in news.piles)
        if is_same and not stock_visits and t - last.t < (QUICK_HEARTBEAT_SECONDS if is_recent else HEARTBEAT_SECONDS):
            return None
        self._reported = replace(news, t=round(t, 3))
        missed, self._missed_seconds = round(self._missed_seconds, 2), 0.0
        return replace(self._reported, stock_visits=tuple(stock_visits), missed_seconds=missed)


class _Table:
    """One unbroken run of pictures of one size."""

    def __init__(
        self, picture: np.ndarray, image: np.ndarray, t: float, readings: Readings, follower: Follower
    ) -> None:
        self.size, self._shape = (picture.shape[1], picture.shape[0]), image.shape[:2]
        self._readings, self._follower, self._factor = readings, follower, shrink_factor(picture)
        self._background, self.survey = Background(image, t), Survey(readings, self._factor, self._shape, t)
        self.layout_watch: LayoutWatch | None = None
        self.stock_watch = StockWatch((0, 0), 1)
        self.cards: list[LyingCard] = []
        self.spreads: tuple[Spread, ...] = ()
        self.is_deserted = False
        self._recent: deque[Motion] = deque()
        self._tracks = Tracks()
        self._followed: object = None
        self._followed_at = self._in_sight_at = t

    @property
    def stock_spot(self) -> Point | None:
        x, y = self.stock_watch.spot
        return (x * self._factor, y * self._factor) if self.layout_watch else None

    def look(
        self, picture: np.ndarray, image: np.ndarray, t: float, is_late: bool, are_hands_wanted: bool
    ) -> list[StockVisit]:
        watch, stock_visits, self.is_deserted = self.layout_watch, [], False
        if (
            watch
            and watch.is_idle
            and not self.stock_watch.is_busy
            and len(self.cards) > 1
            and t - self._recent[-1].t < IDLE_GAP_SECONDS
            and self._background.is_calm(image, grow(self.stock_watch.mark(watch.mask), APPROACH_PIXELS))
        ):
            self.is_deserted = not self._tracks.live and self._background.is_calm(image)
            return []
        if watch is None and self._recent and t - self._recent[-1].t < SPARING_GAP_SECONDS:
            return []
        motion = self._background.compare(image, t, *self._middle_and_card_length())
        self._recent.append(motion)
        while self._recent[0].t < t - RECENT_SECONDS:
            self._recent.popleft()
        self.survey.note(motion)
        if watch:
            self._follow_hands(motion)
            places = [*watch.places, *self.stock_watch.places]
            watch.look(picture, motion, self._tracks.believed, places, is_late)
            stock_visits = self.stock_watch.look(list(self._recent), self._tracks.believed, places, watch.mask)
            self._mend_background(watch, motion)
        if watch is None or sum(bool(pile.cards) for pile in watch.piles.values()) < 3 or self._is_lost(t):
            self.survey.read(picture, motion)
        elif t - watch.visited_at > QUIET_SECONDS and are_hands_wanted:
            self.survey.read_hands(picture, motion, watch.mask, self._middle_and_card_length()[1], watch.visited_at)
        self._readings.hand_over()
        self._follow_layout(t)
        return stock_visits

    def _follow_hands(self, motion: Motion) -> None:
        middle, card_length = self._middle_and_card_length()
        self._tracks.follow(motion.hands, motion.t, middle, card_length)
        self._tracks.note_sleeves(motion, card_length)

    def _middle_and_card_length(self) -> tuple[complex, float]:
        """In the thumbnail."""
        if layout := self.layout_watch and self.layout_watch.layout:
            return complex(*layout.centre) / self._factor, layout.card_length / self._factor
        length = self.survey.index_length
        return complex(
            *self.size
        ) / 2 / self._factor, length / INDEX_LENGTH / self._factor if length else USUAL_CARD_PIXELS

    def _is_lost(self, t: float) -> bool:
        return t - self._in_sight_at > LOST_SECONDS

    def _mend_background(self, watch: LayoutWatch, motion: Motion) -> None:
        """When most piles seem covered, the cards themselves tell whether they are."""
        was_lost = self._is_lost(self._recent[-2].t) if len(self._recent) > 1 else False
        if sum(pile.is_covered for pile in watch.piles.values()) <= len(PILES) // 2:
            self._in_sight_at = motion.t
        elif self._is_lost(motion.t) and not was_lost:
            self.survey.start_afresh()
        cards = self.survey.cards if self._is_lost(motion.t) else []
        showing = {card.card for card in cards if card.whole and watch.layout.reach(card.centre) < LAYOUT_REACH}
        if watch.is_cover_false(motion.t) or len(showing) >= max(
            4, sum(bool(p.cards) for p in watch.piles.values()) - 1
        ):
            self._background.start_afresh()
            self._in_sight_at = motion.t
            watch.read_again()

    def _follow_layout(self, t: float) -> None:
        watch = self.layout_watch
        state = self.survey.version, watch and [[card.since for card in pile.cards] for pile in watch.piles.values()]
        is_due = watch is None or watch.is_settled or t - self._followed_at > FOLLOW_SECONDS
        dealt = False
        if (state != self._followed or t >= self._follower.waits_until) and is_due:
            self._followed, self._followed_at = state, t
            in_piles = watch.cards if watch else []
            names = {card.card for card in in_piles}
            elsewhere = [card for card in self.survey.cards if card.card not in names]
            self.cards = in_piles + elsewhere
            dealt = self._follower.follow(
                self.cards, self.size, {p: one.cards for p, one in watch.piles.items()} if watch else None, t
            )
            self.spreads = _spreads(elsewhere, watch) if watch else ()
        layout = self._follower.layout
        if layout is None or layout.size != self.size:
            self.layout_watch = None
            return
        if watch is None:
            watch = self.layout_watch = LayoutWatch(layout, self._readings, self._factor, self._shape, t)
            self._recall_dealer(watch)
        elif watch.layout is not layout:
            watch.move(layout)
        elif not dealt:
            return
        self.stock_watch = StockWatch(self._small(layout.centre), layout.card_length / self._factor)

    def _recall_dealer(self, watch: LayoutWatch) -> None:
        """The layout is found only after the last card is dealt, so look back at the arm that dealt it."""
        self._tracks, places = Tracks(), watch.places
        visits = {pile: VisitWatch(place) for pile, place in zip(PILES, places, strict=True) if pile in SLOTS}
        for motion in self._recent:
            self._follow_hands(motion)
            for slot, visit_watch in visits.items():
                gone = visit_watch.follow(self._tracks.believed, motion.t, places)
                watch.recall_visits(slot, [hand.visit for hand in gone if hand.stops])

    def _small(self, point: Point) -> Point:
        return point[0] / self._factor, point[1] / self._factor


def _spreads(cards: list[LyingCard], watch: LayoutWatch) -> tuple[Spread, ...]:
    layout = watch.layout
    return tuple(
        Spread(
            round(bearing(layout.centre, np.mean([card.centre for card in group], axis=0))),
            tuple(
                SeenCard(
                    card.card,
                    round(card.confidence, 3),
                    card.looks,
                    round(layout.reach(card.centre), 2),
                    card.whole,
                    since=round(card.since, 2),
                )
                for card in group
            ),
            round(max(card.since for card in group), 2),
        )
        for group in loose_groups(cards, layout)
    )
