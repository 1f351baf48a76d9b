"""Learned decks on disk. Each is a named set of labelled crops, so it still works when the reader is retrained."""

import os
import re
import unicodedata
import zlib
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import cv2
import msgspec
import numpy as np

from engine.cards import DECK, Card

FORMAT = 2  # format 1 had no checksum
EXAMPLE_SIZE_PIXELS = (56, 64)  # upright, with room to reframe
EXAMPLE_INDEX_PIXELS = 35
MOST_EXAMPLES_PER_CARD = 8
# What any system allows in a file's name.
NAME = re.compile(r'(?!\.)[^\\/:*?"<>|\x00-\x1f\x7f-\x9f\ud800-\udfff]{1,40}')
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
            if counts[example.card] <= MOST_EXAMPLES_PER_CARD:
                kept.append(example)
        return LearnedDeck(self.name, tuple(reversed(kept)), self.revision + 1)


class _Header(msgspec.Struct):
    format: int


class _Named(msgspec.Struct):
    name: str


class _Profile(_Header):
    name: str
    revision: int
    examples: list[tuple[str, bytes]]
    checksum: int | None = None

    def worked_out_checksum(self) -> int:
        return zlib.crc32(msgspec.json.encode((self.name, self.revision, self.examples)))


class DeckShelf:
    """The learned decks in a data folder. A name is kept as typed, and matches whatever its letter case and spacing."""

    def __init__(self, data: Path) -> None:
        self._folder = data / "decks"

    def names(self) -> list[str]:
        return sorted(map(_name_in, self._files()), key=_key)

    def listed_as(self, name: str) -> str | None:
        """That deck's name in `names`, if there is such a deck."""
        return _name_in(path) if (path := self._find(name)) else None

    def load(self, name: str) -> LearnedDeck:
        path = self._existing(name)
        try:
            return parse_deck(path.read_bytes(), name)
        except OSError as error:
            raise DeckError(f"{path} cannot be read: {error.strerror}. Check its permissions.") from None

    def load_or_new(self, name: str) -> LearnedDeck:
        return self.load(name) if self._find(name) else LearnedDeck(_tidy(name))

    def teach(self, name: str, examples: Iterable[Example]) -> LearnedDeck:
        """Add confirmed examples to a deck, new or old, and save it."""
        deck = self.load_or_new(name).taught(examples)
        profile = _Profile(
            FORMAT, deck.name, deck.revision, [(str(example.card), example.png) for example in deck.examples]
        )
        profile.checksum = profile.worked_out_checksum()
        path = self._find(name) or self._folder / f"{_tidy(name).lower()}.json"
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
        if (path := self._find(_tidy(name))) is None:
            known = f"Choose from {', '.join(self.names())}, or teach" if self.names() else "Teach"
            raise DeckError(f"No deck called {name!r} has been learnt. {known} it with 'kings-referee learn'.")
        return path

    def _files(self) -> list[Path]:
        return sorted(path for path in self._folder.glob("*.json") if NAME.match(path.stem))

    def _find(self, name: str) -> Path | None:
        alike = [path for path in self._files() if _key(path.stem) == _key(name)]
        return min(alike, key=lambda path: path.stem != name.lower(), default=None)


def _tidy(name: str) -> str:
    tidy = unicodedata.normalize("NFC", " ".join(name.split()))
    if not NAME.fullmatch(tidy):
        raise DeckError(
            f"{name[:60]!r} cannot name a deck. Use up to 40 characters, as in 'Blue box', "
            'with no dot first and none of / \\ : * ? " < > |.'
        )
    return tidy


def _key(name: str) -> str:
    """Equal for two spellings of one name. The lower case of İ is an i with a second dot, which nobody types."""
    lower = unicodedata.normalize("NFC", " ".join(name.split())).lower()
    return unicodedata.normalize("NFC", lower.replace("i\u0307", "i").replace("’", "'"))


def _name_in(path: Path) -> str:
    """A file that is damaged, or that someone has renamed, goes by its own name."""
    try:
        name = msgspec.json.decode(path.read_bytes(), type=_Named).name
    except (OSError, ValueError, msgspec.DecodeError):
        return path.stem
    return name if _key(name) == _key(path.stem) else path.stem


def parse_deck(stored: bytes, name: str) -> LearnedDeck:
    damaged = DeckError(f"The learned deck {name!r} is damaged. Forget it with 'learn --reset', and teach it again.")
    try:
        if msgspec.json.decode(stored, type=_Header).format > FORMAT:
            raise DeckError(f"The learned deck {name!r} is from a newer Kings Referee. Upgrade to use it.")
        profile = msgspec.json.decode(stored, type=_Profile)
        if profile.checksum != (profile.worked_out_checksum() if profile.format > 1 else None):
            raise damaged
        examples = tuple(Example(CARDS[card], png) for card, png in profile.examples)
        if any(np.shape(example.pixels)[1::-1] != EXAMPLE_SIZE_PIXELS for example in examples):
            raise damaged
    except (msgspec.DecodeError, UnicodeError, KeyError, cv2.error):
        raise damaged from None
    return LearnedDeck(profile.name, examples, profile.revision)
