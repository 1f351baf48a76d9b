"""Learned decks on disk: named sets of labelled crops, which hold nothing of any one network and so outlive it."""

import os
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import cv2
import msgspec
import numpy as np

from engine.cards import DECK, Card

FORMAT = 1
EXAMPLE_SIZE = (56, 64)  # upright, with room to reframe
EXAMPLE_LENGTH = 35
MOST_PER_CARD = 8
NAME = re.compile(r"\w[\w '-]{0,39}")
CARDS = {str(card): card for card in DECK}


class DeckError(ValueError):
    """A learned deck that cannot be named, found, read or saved. The message gives the cause and the cure."""


@dataclass(frozen=True, slots=True)
class Example:
    """One index that a person has confirmed."""

    card: Card
    png: bytes

    @property
    def pixels(self) -> np.ndarray:
        return cv2.imdecode(np.frombuffer(self.png, np.uint8), cv2.IMREAD_COLOR)


@dataclass(frozen=True, slots=True)
class LearnedDeck:
    name: str
    examples: tuple[Example, ...] = ()
    revision: int = 0  # how many times it has been taught

    @property
    def cards(self) -> frozenset[Card]:
        return frozenset(example.card for example in self.examples)

    def taught(self, examples: Iterable[Example]) -> "LearnedDeck":
        """With these examples too. A crop's newest label stands, and each card keeps its newest few crops."""
        newest = {example.png: example for example in (*self.examples, *examples)}
        counts: Counter[Card] = Counter()
        kept = []
        for example in reversed(newest.values()):
            counts[example.card] += 1
            if counts[example.card] <= MOST_PER_CARD:
                kept.append(example)
        return LearnedDeck(self.name, tuple(reversed(kept)), self.revision + 1)


class _Header(msgspec.Struct):
    format: int


class _Profile(_Header):
    name: str
    revision: int
    examples: list[tuple[str, bytes]]


class DeckShelf:
    """The learned decks in a data folder. Names match whatever their letter case and spacing."""

    def __init__(self, data: Path) -> None:
        self._folder = data / "decks"

    def names(self) -> list[str]:
        return sorted(path.stem for path in self._folder.glob("*.json") if NAME.fullmatch(path.stem))

    def load(self, name: str) -> LearnedDeck:
        path = self._existing(name)
        try:
            return _parse(path.read_bytes(), name)
        except OSError as error:
            raise DeckError(f"{path} cannot be read: {error.strerror}. Check its permissions.") from None

    def load_or_new(self, name: str) -> LearnedDeck:
        return self.load(name) if os.path.exists(self._path(name)) else LearnedDeck(_tidy(name))

    def teach(self, name: str, examples: Iterable[Example]) -> LearnedDeck:
        """Add confirmed examples to a deck, new or old, and save it."""
        deck = self.load_or_new(name).taught(examples)
        profile = _Profile(
            FORMAT, deck.name, deck.revision, [(str(example.card), example.png) for example in deck.examples]
        )
        path = self._path(name)
        try:
            self._folder.mkdir(parents=True, exist_ok=True)
            with path.with_suffix(".draft").open("wb") as draft:
                draft.write(msgspec.json.encode(profile))
                draft.flush()
                os.fsync(draft.fileno())
            os.replace(draft.name, path)
        except OSError as error:
            raise DeckError(
                f"{path} cannot be saved: {error.strerror}. Free space there, or choose another --data."
            ) from None
        return deck

    def reset(self, name: str) -> Path:
        """Forget a deck. Its file is set aside, in case that was a slip, and the new path is returned."""
        path = self._existing(name)
        try:
            return path.replace(path.with_suffix(".forgotten"))
        except OSError as error:
            raise DeckError(f"{path} cannot be moved: {error.strerror}. Check its permissions.") from None

    def _existing(self, name: str) -> Path:
        if not os.path.exists(path := self._path(name)):
            known = f"Choose from {', '.join(self.names())}, or teach" if self.names() else "Teach"
            raise DeckError(f"No deck called {name!r} has been learnt. {known} it with 'kings-referee learn'.")
        return path

    def _path(self, name: str) -> Path:
        return self._folder / f"{_tidy(name).lower()}.json"


def _tidy(name: str) -> str:
    tidy = unicodedata.normalize("NFC", " ".join(name.replace("’", "'").split()))
    if not NAME.fullmatch(tidy):
        raise DeckError(f"{name[:60]!r} cannot name a deck. Use up to 40 letters, digits and spaces, as in 'Blue box'.")
    return tidy


def _parse(stored: bytes, name: str) -> LearnedDeck:
    damaged = DeckError(f"The learned deck {name!r} is damaged. Forget it with 'learn --reset', and teach it again.")
    try:
        if msgspec.json.decode(stored, type=_Header).format > FORMAT:
            raise DeckError(f"The learned deck {name!r} is from a newer Kings Referee. Upgrade to use it.")
        profile = msgspec.json.decode(stored, type=_Profile)
        examples = tuple(Example(CARDS[card], png) for card, png in profile.examples)
        if any(np.shape(example.pixels)[1::-1] != EXAMPLE_SIZE for example in examples):
            raise damaged
    except (msgspec.DecodeError, UnicodeError, KeyError, cv2.error):
        raise damaged from None
    return LearnedDeck(profile.name, examples, profile.revision)
