"""Keeps the map of cards up to date, by sending the reader wherever it is needed next."""

from collections.abc import Mapping
from functools import partial
from itertools import cycle

import numpy as np

from engine.piles import PILES, Pile
from referee.perception.glimpses import Glimpses
from referee.perception.reading import Cutting, Readings
from referee.perception.view import View
from vision.card_map import CardMap, Region
from vision.motion.scene import Glance
from vision.motion.thumbnail import shrink_factor
from vision.observations import Touch
from vision.reader import Index
from vision.rereads import Errand, Rereads

SWEEP_SECONDS = 3.0
# Until a card has been read, each look tries another size: the picture's short side in index lengths.
INDICES_ACROSS = (30, 48, 16)


class Survey:
    def __init__(self, readings: Readings, frame: np.ndarray, shape: tuple[int, ...], t: float) -> None:
        self.map, self.glimpses = CardMap(), Glimpses()
        self._readings, self._rereads, self._sweep = readings, Rereads(shape), cycle(PILES)
        self._factor, self._short_side = shrink_factor(frame), min(frame.shape[:2])
        self._under_way: Errand | None = None
        self._t = self._swept_at = t

    @property
    def is_read(self) -> bool:
        """Whether every change has had its first look."""
        return not self._rereads.is_stale and (self._under_way is None or self._under_way.changed is None)

    def unread(self) -> np.ndarray:
        """Where the map may be out of date."""
        errand, unread = self._under_way, self._rereads.unread()
        return unread if errand is None or errand.is_sweep else unread | errand.area

    def attend(self, frame: np.ndarray, view: View, piles: set[Pile], t: float) -> None:
        """Hands have stopped at these piles."""
        self.glimpses.keep(frame, view, piles, t)
        for pile in piles:
            self._rereads.prompt(view.area(pile), t)

    def note(self, glance: Glance, card_length: float, t: float) -> None:
        self._t = t
        if glance.changed is not None:
            self._rereads.note(glance.changed, card_length, t)

    def read(
        self, frame: np.ndarray, glance: Glance, view: View | None, touches: Mapping[Pile, Touch], card_length: float
    ) -> None:
        while self._readings.ready():
            length = self.map.index_length
            glimpsed = view and self.glimpses.take(view, glance.restless, self._rereads.changed, touches)
            if glimpsed and length:
                self._readings.start(glimpsed[1], length, partial(self.glimpses.note, glimpsed[0]))
                continue
            errand = self._rereads.take(glance.restless, card_length, self._t) or self._sweep_errand(glance, view)
            if errand is None:
                return
            self._under_way, length = errand, length or self._short_side / INDICES_ACROSS[errand.look - 1]
            self._readings.start([Cutting.of(frame, errand.area)], length, partial(self._note_reading, errand))

    def _sweep_errand(self, glance: Glance, view: View | None) -> Errand | None:
        """Now and then one pile is read again unprompted, in case its change was too faint to notice."""
        if not view or self._t - self._swept_at < SWEEP_SECONDS or glance.restless.any():
            return None
        self._swept_at, area = self._t, view.area(next(self._sweep))
        return Errand(area) if area.any() and self.map.cards else None

    def _note_reading(self, errand: Errand, indices: list[Index]) -> None:
        self._under_way = None
        looked_at, changed = self._region(errand.area), self._region(errand.changed)
        doubtful = self.map.update(indices, looked_at, changed, prompted=errand.changed is not None)
        spots = [(x / self._factor, y / self._factor) for x, y in doubtful]
        self._rereads.done(errand, spots, self.map.index_length is None, self._t)

    def _region(self, mask: np.ndarray | None) -> Region:
        def contains(x: float, y: float) -> bool:
            column, row = int(x / self._factor), int(y / self._factor)
            return mask is not None and 0 <= row < len(mask) and 0 <= column < mask.shape[1] and bool(mask[row, column])

        return contains
