"""Reads the table at large, where deals are found and hands are laid down. It looks only where something changed."""

import math
import statistics
from collections.abc import Iterable, Sequence
from functools import partial

import cv2
import numpy as np

from engine.cards import Card
from referee.perception.reading import Box, Crop, Readings
from vision.lying import SURE, LyingCard, seen_again
from vision.motion.background import SPECK, Motion
from vision.motion.thumbnail import SHORT_SIDE_PIXELS, grow

# Until a card has been read its size is unknown, so each of these is tried: the picture's short side in index lengths.
INDICES_ACROSS = (28, 48, 14)
# In thumbnail pixels.
MARGIN, SMALLEST_PATCH = 3, 60
PICTURES_A_SECOND = 0.2  # how much reading the survey may do
PICTURES_SAVED_UP = 0.4
SECOND_LOOK_SECONDS = 0.15
# Whole cards this near one another, in card lengths, may be part of a deal whose other cards were missed.
DEAL_SPAN, CARDS_OF_A_DEAL = 3.6, 2
TO_THE_NEXT_SLOT = 2.2  # card lengths from those, to the far edge of a card that was missed
FIRST_RETRY_SECONDS = 0.4  # doubled after each retry that finds nothing new
AROUND_PRINT = 0.35  # card lengths. On a white table, only a card's print shows as a change
# Between readings of the players' hands in a pause. The gap grows while they find no card in a new place.
LEAST_GAP_SECONDS, MOST_GAP_SECONDS, GAP_GROWTH = 0.6, 5.0, 1.3


class Survey:
    """`cards` holds the face-up cards read so far. `version` rises whenever they change."""

    def __init__(self, readings: Readings, factor: float, shape: tuple[int, ...], t: float) -> None:
        self.cards: list[LyingCard] = []
        self.version = 0
        self.index_length: float | None = None
        self.last_crop: Crop | None = None  # the latest in which anything like a card was found
        self._readings, self._factor, self._shape = readings, factor, shape
        self._stale = np.full(shape, 255, np.uint8)
        self._again: list[tuple[float, Box, int]] = []
        self._allowance, self._t = PICTURES_SAVED_UP, t
        self._lain: Iterable[LyingCard] = ()  # where each card last lay, since a spare one may be covered for a while
        self._is_reading = False
        self._retried: tuple[frozenset[Card], float, float] = (
            frozenset(),
            t,
            0.0,
        )  # cards, when, next wait
        self._hands_read_at, self._gap, self._seen_in_pause = -math.inf, 0.0, set[object]()
        self._hand_boxes: list[Box] = []  # still to be read, one a frame

    def start_afresh(self) -> None:
        self._stale[:] = 255
        self.cards, self.version = [], self.version + 1

    def note(self, motion: Motion) -> None:
        """Cards that were moved or covered are forgotten at once, whether or not there is time to read."""
        self._allowance = min(PICTURES_SAVED_UP, self._allowance + (motion.t - self._t) * PICTURES_A_SECOND)
        self._t = motion.t
        if cv2.countNonZero(motion.settled) < SMALLEST_PATCH / 10:
            return
        self._stale |= motion.settled
        kept = [card for card in self.cards if not self._is_mostly(self._stale, card)]
        if len(kept) < len(self.cards):
            self.cards, self.version = kept, self.version + 1

    def read(self, frame: np.ndarray, motion: Motion) -> None:
        """Start on one changed patch that nothing is moving over, the nearest to the picture's middle first."""
        if self._is_reading or self._readings.is_busy:
            return
        restless = motion.moving & motion.solid
        for job in self._again:
            if job[0] <= motion.t and self._is_calm(job[1], restless) and (self._allowance > 0 or not job[2]):
                self._again.remove(job)
                return self._start(frame, job[1], job[2], is_first=False)
        if (deal := self._unfinished_deal(motion.t)) and self._is_calm(deal, restless):
            cards, _, wait = self._retried
            self._retried = cards, motion.t, 2 * wait
            return self._start(frame, deal, 0, is_first=False)
        if self._allowance <= 0:
            return
        patches = cv2.findContours(grow(self._stale, 1), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
        boxes = [cv2.boundingRect(patch) for patch in patches if cv2.contourArea(patch) >= SMALLEST_PATCH]
        middle = self._shape[1] / 2, self._shape[0] / 2
        for x, y, width, height in sorted(boxes, key=lambda b: math.dist((b[0] + b[2] / 2, b[1] + b[3] / 2), middle)):
            box = x - MARGIN, y - MARGIN, x + width + MARGIN, y + height + MARGIN
            if self._is_calm(box, restless | motion.people):
                self._stale[y : y + height, x : x + width] = 0
                return self._start(frame, self._widened(box), 0, is_first=True)

    def read_hands(
        self, frame: np.ndarray, motion: Motion, piles: np.ndarray, card_length: float, paused_since: float
    ) -> None:
        """In a pause, start on one place away from the `piles` where a hand of cards may have been laid down."""
        if self._hands_read_at < paused_since:
            self._gap, self._seen_in_pause, self._hand_boxes = 0.0, set(), []
        if self._is_reading or self._readings.is_busy:
            return
        if not self._hand_boxes and self._t - self._hands_read_at >= self._gap:
            seen = {(card.card, *(round(at / card.length) for at in card.centre)) for card in self.cards}
            gap = min(MOST_GAP_SECONDS, self._gap * GAP_GROWTH) if seen <= self._seen_in_pause else 0.0
            self._gap, self._hands_read_at = max(gap, LEAST_GAP_SECONDS), self._t
            self._seen_in_pause |= seen
            self._hand_boxes = self._changed_boxes(motion, piles, card_length)
        if self._hand_boxes:
            left, top, right, bottom = box = self._hand_boxes.pop()
            self._stale[round(top) : round(bottom), round(left) : round(right)] = 0
            self._start(frame, self._widened(box), 0, is_first=False)

    def _changed_boxes(self, motion: Motion, piles: np.ndarray, card_length: float) -> list[Box]:
        """People are taken in too, since a hand of cards often lies under resting fingers."""
        changed = cv2.morphologyEx(self._stale | motion.solid, cv2.MORPH_OPEN, SPECK)
        for card in (card for card in self.cards if card.looks < 2):
            cv2.circle(changed, [round(at / self._factor) for at in card.centre], MARGIN, 255, cv2.FILLED)
        changed &= ~piles
        patches = cv2.findContours(
            grow(changed, AROUND_PRINT * card_length), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE
        )
        return [
            (x, y, x + width, y + height)
            for x, y, width, height in map(cv2.boundingRect, patches[0])
            if cv2.countNonZero(changed[y : y + height, x : x + width]) >= SMALLEST_PATCH / 3
        ]

    def _unfinished_deal(self, t: float) -> Box | None:
        """Around the cards that look like part of a deal, if it is time to look there again."""
        whole = [card for card in self.cards if card.whole]
        groups = [
            [one for one in whole if math.dist(one.centre, card.centre) < DEAL_SPAN * card.length] for card in whole
        ]
        group = max(groups, key=len, default=[])
        if len(group) < CARDS_OF_A_DEAL:
            return None
        if (names := frozenset(card.card for card in group)) != self._retried[0]:
            self._retried = names, t, FIRST_RETRY_SECONDS
        if t < self._retried[1] + self._retried[2]:
            return None
        centres = np.array([card.centre for card in group])
        (x, y), radius = cv2.minEnclosingCircle(centres.astype(np.float32))
        x, y, radius = (value / self._factor for value in (x, y, radius + TO_THE_NEXT_SLOT * group[0].length))
        return x - radius, y - radius, x + radius, y + radius

    def _is_calm(self, box: Box, restless: np.ndarray) -> bool:
        left, top, right, bottom = (max(0, round(edge)) for edge in box)
        area = restless[top:bottom, left:right]
        return cv2.countNonZero(area) < (0.03 if area.size < restless.size / 4 else 0.2) * area.size

    def _is_mostly(self, mask: np.ndarray, card: LyingCard) -> bool:
        x, y, radius = (round(value / self._factor) for value in (*card.centre, card.length / 3))
        area = mask[max(0, y - radius) : y + radius + 1, max(0, x - radius) : x + radius + 1]
        return bool(area.size) and cv2.countNonZero(area) > area.size / 3

    def _widened(self, box: Box) -> Box:
        """To take in the whole of any card that the box cuts."""
        for card in self.cards:
            x, y, radius = (value / self._factor for value in (*card.centre, 0.6 * card.length))
            if box[0] < x < box[2] and box[1] < y < box[3]:
                box = min(box[0], x - radius), min(box[1], y - radius), max(box[2], x + radius), max(box[3], y + radius)
        return box

    def _start(self, frame: np.ndarray, box: Box, size: int, is_first: bool) -> None:
        left, top, right, bottom = (edge * self._factor for edge in box)
        crop = Crop.of(frame, (left, top, right, bottom), self._t)
        length = self.index_length or SHORT_SIDE_PIXELS * self._factor / INDICES_ACROSS[size]
        share = (box[2] - box[0]) * (box[3] - box[1]) / (self._shape[0] * self._shape[1])
        self._allowance -= min(share * (INDICES_ACROSS[size] / INDICES_ACROSS[0]) ** 2, PICTURES_SAVED_UP)
        self._is_reading = True
        self._readings.start(partial(crop.cards, length=length), partial(self._take_reading, crop, box, size, is_first))

    def _take_reading(self, crop: Crop, box: Box, size: int, is_first: bool, found: Sequence[LyingCard]) -> None:
        self._is_reading = False

        def is_inside(card: LyingCard) -> bool:
            x, y = (value / self._factor for value in card.centre)
            return box[0] < x < box[2] and box[1] < y < box[3]

        def is_cut(card: LyingCard) -> bool:
            corners = np.array(card.corners) / self._factor
            return bool((corners < box[:2]).any() or (corners > box[2:]).any())

        # What a reading makes of a card that its edge cuts is worse than what was known.
        outside = [card for card in self.cards if not is_inside(card) or (card.whole and is_cut(card))]
        known = {card.card for card in outside if card.whole}
        found = [
            seen_again(card, (*self.cards, *self._lain))
            for card in found
            if is_inside(card) and (card.whole or card.card not in known)
        ]
        outside = [card for card in outside if not (is_inside(card) and card.card in {one.card for one in found})]
        if found or len(outside) < len(self.cards):
            self.cards, self.version = outside + found, self.version + 1
            self._lain = {card.card: card for card in (*self._lain, *found) if card.looks > 1}.values()
        if found:
            self.last_crop = crop
        if lengths := [card.indices[0].length for card in self.cards if card.whole and card.confidence > SURE]:
            self.index_length = statistics.median(lengths)
        if self.index_length is None and size + 1 < len(INDICES_ACROSS):
            self._again = [*self._again[-3:], (self._t, box, size + 1)]
        elif is_first and found:
            corners = np.array([corner for card in found for corner in card.corners]) / self._factor
            reach = max(card.length for card in found) / self._factor * (0.25 if all(c.whole for c in found) else 1)
            (left, top), (right, bottom) = corners.min(axis=0) - reach, corners.max(axis=0) + reach
            self._again.append((self._t + SECOND_LOOK_SECONDS, (left, top, right, bottom), 0))
