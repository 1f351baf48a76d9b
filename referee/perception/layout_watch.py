"""Watches the eight piles and the stock of one layout, and has each pile read when it needs it."""

import statistics
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import cv2
import numpy as np

from calibration.layout import Layout
from calibration.sorting import sort_cards
from engine.piles import PILES, Pile
from referee.perception.pile_watch import Need, PileWatch
from referee.perception.reading import Box, Crop, Readings
from referee.perception.tracks import Track
from referee.perception.visits import Place, VisitWatch
from vision.held_fans import HeldFans
from vision.lying import UNMISTAKABLE_CONFIDENCE, LyingCard, Point, seen_again
from vision.motion.background import SPECK, Motion
from vision.motion.thumbnail import above, distance, gain_between, relit
from vision.observations import PileView, Visit

# In card lengths.
CARD_RADIUS = 0.42
NEXT_CARD = 0.15  # outward from the top card, to where a hand lays the next
AROUND_CORNER, AROUND_CHANGE, AROUND_TOP, WIDE_SEARCH = 0.18, 0.12, 0.8, 1.3
NEAR_TOP, MASK_MARGIN = 1.1, 0.12
WITH_EDGES = 1.35  # across a pile, and any card that peeps out from under it
# In square card lengths.
COVERING_AREA, CHANGED_AREA, MOVING_AREA = 0.04, 0.02, 0.08
NEW_CARD_LEVELS = 14  # of the thumbnail
INDEX_LENGTH = 0.2
COARSER_SEARCH = 1.15  # the finder still finds indices that it is shown this much smaller, in far less time
SWEEP_SECONDS = 3.0  # each pile in turn is read again unprompted, in case a change was too faint to notice
FALSE_COVERS = 3  # piles that show their old top card through what was taken for an arm


class LayoutWatch:
    """`mask` covers the piles in the thumbnail, whose pixels are `factor` pixels of the frame."""

    def __init__(self, layout: Layout, readings: Readings, factor: float, shape: tuple[int, ...], t: float) -> None:
        self.layout, self._readings, self._factor, self._shape = layout, readings, factor, shape
        self.piles = {pile: PileWatch(pile, t) for pile in PILES}
        self.visited_at = self._swept_at = t
        self._visits = {pile: VisitWatch(self._place(pile)) for pile in PILES}
        self._unread, self._people = np.zeros((2, *shape), np.uint8)
        self._image = np.zeros((*shape, 3), np.uint8)
        self._read_in: dict[Pile, np.ndarray] = {}  # the thumbnail at each pile's last clear reading
        self._showing_through: dict[Pile, float] = {}
        self._displaced: set[Pile] = set()  # not read since the layout moved, so their cards' spots are out of date
        self._index_length, self._fans = INDEX_LENGTH * layout.card_length, HeldFans()
        self._draw_places()

    @property
    def cards(self) -> list[LyingCard]:
        return [card for watch in self.piles.values() for card in watch.cards]

    @property
    def places(self) -> list[Place]:
        return [visits.place for visits in self._visits.values()]

    def take_views(self) -> tuple[PileView, ...]:
        """The latest view of each pile, and before it any earlier ones that have not been taken yet."""
        views = [view for watch in self.piles.values() for view in watch.unreported or filter(None, [watch.view])]
        for watch in self.piles.values():
            watch.unreported = []
        return tuple(views)

    @property
    def covered(self) -> tuple[Pile, ...]:
        return tuple(p for p, watch in self.piles.items() if watch.is_covered or watch.is_stale or watch.is_being_read)

    @property
    def is_settled(self) -> bool:
        """Whether every pile in view has been read since it last changed."""
        return all(watch.is_covered or not (watch.is_stale or watch.is_being_read) for watch in self.piles.values())

    @property
    def is_idle(self) -> bool:
        return all(watch.is_idle for watch in self.piles.values())

    def is_cover_false(self, t: float) -> bool:
        """No arm leaves several piles it lies on wholly in view. The picture has shifted, or the light has changed."""
        return sum(t - at < 1.0 for at in self._showing_through.values()) >= FALSE_COVERS

    def move(self, layout: Layout) -> None:
        self.layout, self._displaced = layout, set(PILES)
        self._draw_places()
        for pile in PILES:
            self._visits[pile].place = self._place(pile)
        self.read_again()

    def read_again(self) -> None:
        self._showing_through.clear()
        self._read_in.clear()
        for watch in self.piles.values():
            watch.is_stale = True

    def recall_visits(self, pile: Pile, visits: Sequence[Visit]) -> None:
        """Hands that were at a pile before the layout was known."""
        self.piles[pile].note_visits(visits)

    def look(
        self, frame: np.ndarray, motion: Motion, tracks: Sequence[Track], places: Sequence[Place], is_late: bool
    ) -> None:
        t, loose = motion.t, (motion.solid & ~motion.people) | motion.settled
        self._unread |= motion.settled
        self._people, self._image = motion.people, motion.image
        covers, changes, moves = (self._areas(mask) for mask in (motion.people, loose, motion.moving))
        is_all_hidden = sum(area > COVERING_AREA for area in covers) > len(PILES) - FALSE_COVERS
        for at, (pile, watch) in enumerate(self.piles.items()):
            visits = self._visits[pile]
            gone = visits.follow(tracks, t, places)
            watch.note_hands(visits.hands, gone, t)
            if any(hand.stops for hand in visits.hands):
                self.visited_at = t
            covered, moving = covers[at] > COVERING_AREA, moves[at] > MOVING_AREA
            is_new = changes[at] > CHANGED_AREA and (moving or t - watch.read_at > 0.5)
            need = watch.need(t, covered, is_new, moving, is_all_hidden)
            is_optional = need in (Need.GLIMPSE, Need.PARTLY)
            if need is Need.KEEP:
                watch.kept.append(Crop.of(frame, self._box(watch, need, loose), t))
            elif need and not (is_optional and self._readings.is_busy):
                self._read(watch, need, frame, loose, t)
        if t - max(self._swept_at, self.visited_at - SWEEP_SECONDS / 2) >= SWEEP_SECONDS and not is_late:
            self._sweep(frame, loose, t)

    def _sweep(self, frame: np.ndarray, loose: np.ndarray, t: float) -> None:
        self._swept_at, covered = t, self.covered
        if idle := [watch for pile, watch in self.piles.items() if pile not in covered]:
            self._read(min(idle, key=lambda watch: watch.read_at), Need.AGAIN, frame, loose, t)

    def _read(self, watch: PileWatch, need: Need, frame: np.ndarray, loose: np.ndarray, t: float) -> None:
        kept, watch.kept = watch.kept, []
        for crop in kept if need is not Need.CLEAR or watch.stopping_visits > 1 else ():
            self._start(watch, Need.KEEP, crop, ())
        # Where nothing seems to have changed, naming the known corners again is proof enough and far quicker.
        is_alike = need is Need.AGAIN or (need is Need.CLEAR and self._looks_as_it_did(watch))
        if need in (Need.CLEAR, Need.AGAIN):
            self._read_in[watch.pile] = self._image
        is_known = is_alike and watch.top is not None and watch.top.confidence > UNMISTAKABLE_CONFIDENCE
        self._start(watch, need, Crop.of(frame, self._box(watch, need, loose), t), watch.cards if is_known else ())

    def _looks_as_it_did(self, watch: PileWatch) -> bool:
        """In the thumbnail, since its last clear reading. Many hands only pass over a pile, or point at it."""
        if (before := self._read_in.get(watch.pile)) is None:
            return False
        first, last, length = self._place(watch.pile)
        area = np.zeros(self._shape, np.uint8)
        cv2.line(area, *((round(end.real), round(end.imag)) for end in (first, last)), 255, round(WITH_EDGES * length))
        apart = distance(relit(before, gain_between(before, self._image)), self._image)
        return cv2.countNonZero(above(apart, NEW_CARD_LEVELS) & area) < SPECK.size

    def _start(self, watch: PileWatch, need: Need, crop: Crop, expected: Sequence[LyingCard]) -> None:
        handler = partial(self._take_reading, watch, need, crop.t, watch.start_reading(need, crop.t), self._people)
        self._readings.start(
            partial(crop.cards, length=COARSER_SEARCH * self._index_length, expected=expected), handler
        )

    def _take_reading(
        self,
        watch: PileWatch,
        need: Need,
        t: float,
        since: tuple[tuple[Visit, ...], float],
        people: np.ndarray,
        found: list[LyingCard],
    ) -> None:
        held = self._fans.among(found, [card for card in self.cards if card.looks > 1 or card.whole])
        if need in (Need.CLEAR, Need.AGAIN):  # a card or two make no fan, but may still be in somebody's fingers
            known = {card.card for card in watch.cards}
            gripped = [card for card in found if card.card not in known and self._is_within(people, card)]
            held += [card for card in gripped if not watch.has_kept_still(card)]
            watch.doubted = [seen_again(card, watch.doubted) for card in gripped]
        cards, old_top = self._own(watch, [card for card in found if card not in held]), watch.top
        is_beside_a_hand = bool(self._own(watch, held))
        if is_beside_a_hand and watch.cards and not cards and need in (Need.CLEAR, Need.AGAIN):
            need = Need.PARTLY
        if need is Need.PARTLY and old_top and any(card.whole and card.card == old_top.card for card in cards):
            self._showing_through[watch.pile] = t
        watch.take_reading(need, t, cards, [self.layout.reach(card.centre) for card in cards], since)
        if need is Need.CLEAR and not watch.is_stale:
            self._displaced.discard(watch.pile)
        if is_beside_a_hand:
            self._read_in.pop(watch.pile, None)
            watch.read_again_soon(t)
        if watch.top and need is Need.CLEAR:
            tops = [top for other in self.piles.values() if (top := other.top)]
            self._index_length = statistics.median(top.indices[0].length for top in tops)
        visits, place = self._visits[watch.pile], self._place(watch.pile)
        if abs(visits.place.last - place.last) > 1:
            visits.place = place
            self._draw_places()

    def _is_within(self, mask: np.ndarray, card: LyingCard) -> bool:
        """The middle of a card is known only if it shows whole."""
        margin, points = round(MASK_MARGIN * card.length / self._factor), [*card.corners, *[card.centre] * card.whole]
        spots = [(round(x / self._factor), round(y / self._factor)) for x, y in points]
        near = [mask[max(0, y - margin) : y + margin + 1, max(0, x - margin) : x + margin + 1] for x, y in spots]
        return sum(bool(area.any()) for area in near) > len(near) / 2

    def _own(self, watch: PileWatch, found: Sequence[LyingCard]) -> list[LyingCard]:
        """Those of the cards read that lie in this pile, each once. Where cards lay before helps to follow a fan."""
        if not found:
            return []
        own = sort_cards(found, self.layout, {pile: self._as_known(pile) for pile in PILES}).piles[watch.pile]
        surest = {card.card: card for card in sorted(own, key=lambda card: (card.whole, card.confidence))}
        return [card for card in own if surest[card.card] is card]

    def _as_known(self, pile: Pile) -> list[LyingCard]:
        """After a knock, a neighbour's cards may lie where this pile's did. Only how far it fans out still holds."""
        cards, layout = self.piles[pile].cards, self.layout
        if pile not in self._displaced:
            return cards
        first = layout.reach(layout.anchors[pile])
        return [replace(card, centre=layout.along(pile, layout.reach(card.centre) - first)) for card in cards]

    def _box(self, watch: PileWatch, need: Need, loose: np.ndarray) -> Box:
        """The part of the frame to read: the corners that showed, and whatever has changed near them."""
        length, top = self.layout.card_length, self._top_of(watch.pile)
        discs = [(corner, AROUND_CORNER) for card in watch.cards for corner in card.corners]
        if need is Need.AGAIN and not watch.top and watch.cards:
            discs.append((self.layout.along(watch.pile, self._fan(watch) + NEAR_TOP), WIDE_SEARCH))
            discs.append((self.layout.anchors[watch.pile], WIDE_SEARCH))  # a pile may also fan inward
        if need in (Need.KEEP, Need.GLIMPSE):
            discs = [(top, AROUND_TOP)]
        elif need is Need.PARTLY or not watch.top:
            discs.append((top, AROUND_TOP))
        if watch.has_gone_astray:  # a long fan may have been squared up, far from where its top card lay
            discs.append((self.layout.anchors[watch.pile], AROUND_TOP))
        if need is Need.CLEAR:
            discs += [(corner, AROUND_CHANGE) for corner in self._changes_near(top, loose)]
            if watch.pile in self._displaced:
                discs += [(self.layout.along(watch.pile, at), AROUND_TOP) for at in (0, self._fan(watch))]
        lefts, tops, rights, bottoms = zip(
            *((x - r * length, y - r * length, x + r * length, y + r * length) for (x, y), r in discs), strict=True
        )
        return min(lefts), min(tops), max(rights), max(bottoms)

    def _changes_near(self, spot: Point, loose: np.ndarray) -> list[Point]:
        """Opposite corners of each changed patch that comes near the spot."""
        x, y = spot[0] / self._factor, spot[1] / self._factor
        near, corners = CARD_RADIUS * self.layout.card_length / self._factor, []
        patches = cv2.dilate(loose | self._unread, None)
        for outline in cv2.findContours(patches, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
            if cv2.pointPolygonTest(outline, (x, y), True) > -near:
                left, top, width, height = cv2.boundingRect(outline)
                farthest = 5 * near
                corners += [(max(left, x - farthest), max(top, y - farthest))]
                corners += [(min(left + width, x + farthest), min(top + height, y + farthest))]
                cv2.drawContours(self._unread, [outline], 0, 0, cv2.FILLED)
        return [(across * self._factor, down * self._factor) for across, down in corners]

    def _fan(self, watch: PileWatch) -> float:
        first = self.layout.reach(self.layout.anchors[watch.pile])
        return max([0.0, *(self.layout.reach(card.centre) - first for card in watch.cards)])

    def _top_of(self, pile: Pile) -> Point:
        watch = self.piles[pile]
        return watch.top.centre if watch.top else self.layout.along(pile, self._fan(watch))

    def _place(self, pile: Pile) -> Place:
        layout, first, last = self.layout, complex(*self.layout.anchors[pile]), complex(*self._top_of(pile))
        if self.piles[pile].cards:
            last += complex(*layout.along(pile, NEXT_CARD)) - first
        return Place(first / self._factor, last / self._factor, layout.card_length / self._factor)

    def _draw_places(self) -> None:
        self._labels = np.zeros(self._shape, np.uint8)
        width = max(1, round(2 * CARD_RADIUS * self.layout.card_length / self._factor))
        for label, pile in enumerate(PILES, start=1):
            cv2.line(self._labels, *((round(end.real), round(end.imag)) for end in self._place(pile)[:2]), label, width)
        self.mask = cv2.dilate(cv2.compare(self._labels, 0, cv2.CMP_GT), None, iterations=max(1, width // 4))
        x, y, across, down = cv2.boundingRect(self.mask)
        self._box_of_piles = np.s_[y : y + max(down, 1), x : x + max(across, 1)]

    def _areas(self, mask: np.ndarray) -> list[float]:
        """How much of each pile the mask covers, in square card lengths."""
        if not cv2.countNonZero(mask := mask[self._box_of_piles] & self.mask[self._box_of_piles]):
            return [0.0] * len(PILES)
        counts = cv2.calcHist([self._labels[self._box_of_piles]], [0], mask, [len(PILES)], [1, len(PILES) + 1])
        areas: list[float] = (counts.ravel() * (self._factor / self.layout.card_length) ** 2).tolist()
        return areas
