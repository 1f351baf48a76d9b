"""Keeps pictures of a pile while a hand works at it, since several cards laid in one reach hide each other."""

from collections import deque
from collections.abc import Iterable, Mapping

import numpy as np

from engine.piles import Pile
from referee.perception.reading import Cutting
from referee.perception.view import View
from vision.observations import Touch
from vision.reader import Index

APART_SECONDS = 0.28
MOST_PICTURES = 12
LONG_STAY_SECONDS = 0.85
LEGIBLE = 0.7


class Glimpses:
    def __init__(self) -> None:
        self._pictures: dict[Pile, deque[Cutting]] = {}
        self._taken_at: dict[Pile, float] = {}
        self.cards: dict[Pile, tuple[str, ...]] = {}

    def keep(self, frame: np.ndarray, view: View, piles: Iterable[Pile], t: float) -> None:
        for pile in piles:
            if pile not in self._pictures:
                self._pictures[pile] = deque(maxlen=MOST_PICTURES)
                self.cards.pop(pile, None)
            elif t - self._taken_at[pile] < APART_SECONDS:
                continue
            self._pictures[pile].append(Cutting.of(frame, view.area(pile)))
            self._taken_at[pile] = t

    def note(self, pile: Pile, indices: list[Index]) -> None:
        self.cards[pile] = tuple(dict.fromkeys(str(index.card) for index in indices if index.confidence > LEGIBLE))

    def take(
        self, view: View, restless: np.ndarray, changed: np.ndarray, touches: Mapping[Pile, Touch]
    ) -> tuple[Pile, list[Cutting]] | None:
        """The pictures of a pile that the hands have left. Only a long stay that changed it is worth reading."""
        for pile in sorted(self._pictures.keys() - view.under(restless)) if self._pictures else ():
            pictures = self._pictures.pop(pile)
            if pile in touches and touches[pile].seconds > LONG_STAY_SECONDS and pile in view.under(changed):
                return pile, list(pictures)
        return None
