"""Learning the family's own deck from a phone: look, check each card, save."""

import secrets
from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import count
from typing import Literal

import cv2
import numpy as np

from engine.cards import Card, parse_card
from referee.camera import jpegs
from referee.camera.background_jobs import BackgroundJobs
from referee.session.storage.stored_values import KeptSettings
from vision.reader import DeckError, DeckShelf, LearnedDeck, Proposal, Reader, propose
from webui.table import DeckCrop, Decks, Missing, Refused, TableConflict

MOST_CROPS = 208  # the pack, four times over
NOTHING_SEEN = "No cards can be seen. Spread them face up under the camera, with their corners showing."


@dataclass(frozen=True, slots=True)
class _Gathered:
    proposal: Proposal
    card: Card | None
    doubtful: bool


class DeckLearning:
    """Use it only on the game's thread, except for `picture`. `use_reader` is given each new deck's reader."""

    def __init__(
        self,
        shelf: DeckShelf,
        settings: KeptSettings,
        jobs: BackgroundJobs,
        make_reader: Callable[[LearnedDeck | None], Reader],
        use_reader: Callable[[Reader], None],
        complain: Callable[[str], None],
    ) -> None:
        self._shelf, self._settings, self._jobs = shelf, settings, jobs
        self._make_reader, self._use_reader, self._complain = make_reader, use_reader, complain
        self._gathered: dict[int, _Gathered] = {}
        self._ids, self._prefix = count(1), f"crop-{secrets.token_hex(5)}-"
        self._doing: Literal["looking", "learning"] | None = None
        self.reader = self._first_reader()
        self._show()

    def picture(self, name: str) -> bytes | None:
        crop = next((crop for crop in self.shown.crops if crop.picture == name), None)
        if crop is None or (gathered := self._gathered.get(crop.id)) is None:
            return None
        return jpegs.whole(cv2.imdecode(np.frombuffer(gathered.proposal.crops[0], np.uint8), cv2.IMREAD_COLOR))

    def look(self, image: np.ndarray) -> None:
        if len(self._gathered) >= MOST_CROPS:
            raise Refused(f"{MOST_CROPS} cards are the most for one lesson. Save these, and then add more.")
        self._begin("looking")
        self._jobs.do(lambda: propose(self.reader, image), self._gather, self._failed)

    def label(self, crop: int, card: str | None) -> None:
        if crop not in self._gathered:
            raise Missing("That card is no longer among those being checked. Look at the deck again.")
        self._gathered[crop] = replace(self._gathered[crop], card=parse_card(card) if card else None, doubtful=False)
        self._show()

    def drop(self) -> None:
        self._gathered = {}
        self._show()

    def learn(self, name: str) -> None:
        sure = [gathered for gathered in self._gathered.values() if gathered.card and not gathered.doubtful]
        examples = [example for gathered in sure for example in gathered.proposal.confirmed(gathered.card)]
        if not examples:
            raise Refused("No card has been checked yet. Spread the deck under the camera, look, and check each one.")
        self._expect_idle()
        self._take_up(name, self._shelf.teach(name, examples))
        self.drop()

    def use(self, name: str | None) -> None:
        self._expect_idle()
        self._take_up(name, None if name is None else self._shelf.load(name))

    def forget(self, name: str) -> None:
        self._expect_idle()
        self._shelf.reset(name)
        if self._settings.now.deck is not None and not self._shelf.listed_as(self._settings.now.deck):
            self._take_up(None, None)
        self._show()

    def _first_reader(self) -> Reader:
        name = self._settings.now.deck
        try:
            return self._make_reader(None if name is None else self._shelf.load(name))
        except DeckError as error:
            self._complain(f"{error} Meanwhile the cards are read without it.")
            return self._make_reader(None)

    def _take_up(self, name: str | None, deck: LearnedDeck | None) -> None:
        def done(reader: Reader) -> None:
            self.reader, self._doing = reader, None
            self._use_reader(reader)
            self._show()

        self._settings.change(deck=name and self._shelf.listed_as(name))
        self._begin("learning")
        self._jobs.do(lambda: self._make_reader(deck), done, self._failed)

    def _expect_idle(self) -> None:
        if self._doing:
            raise TableConflict(f"The referee is still {self._doing}. Wait a moment, and try again.")

    def _begin(self, doing: Literal["looking", "learning"]) -> None:
        self._expect_idle()
        self._doing = doing
        self._show()

    def _gather(self, proposals: list[Proposal]) -> None:
        if not proposals:
            self._complain(NOTHING_SEEN)
        for proposal in proposals[: MOST_CROPS - len(self._gathered)]:
            self._gathered[next(self._ids)] = _Gathered(proposal, proposal.guess, not proposal.sure)
        self._doing = None
        self._show()

    def _failed(self, cause: str) -> None:
        self._doing = None
        self._complain(cause)
        self._show()

    def _show(self) -> None:
        crops = tuple(
            DeckCrop(number, f"{self._prefix}{number}.jpg", item.card, item.doubtful)
            for number, item in self._gathered.items()
        )
        stage = self._doing or ("checking" if crops else "idle")
        in_use = self._settings.now.deck
        self.shown = Decks(tuple(self._shelf.names()), in_use and self._shelf.listed_as(in_use), stage, crops)
