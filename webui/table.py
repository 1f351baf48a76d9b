"""What the pages need from a table: one immutable picture of it, and a way to send it commands."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, Protocol

from engine.cards import Card
from engine.events import Announcement, EventJson
from engine.log.steps import Step
from engine.rules.game import Game
from webui.commands import Command, Preferences

Point = tuple[float, float]
"""A place in the camera's picture, as fractions of its width and height."""

Mark = tuple[float, float, float]
"""A chip's x, y and radius, each as a fraction of the picture's width."""

LIVE_PICTURE = "camera"


class TableError(Exception):
    """Nothing was changed. The message is one line for a player, with the cause and the cure."""


class Refused(TableError):
    """The command means nothing here."""


class TableConflict(TableError):
    """The command clashes with how things now stand, as when a correction would make a later play impossible."""


class MovedOn(TableConflict):
    """The game has changed since the revision that the command was meant for. `since` says how, earliest first."""

    def __init__(self, since: Sequence[str], revision: int) -> None:
        changes = "".join(f" {change}." for change in since)
        super().__init__(f"The game has moved on.{changes} Look again, and repeat it if it is still due.")
        self.since, self.revision = since, revision


class NeedsConsent(TableConflict):
    """The command has `consequences`, each a sentence, that its sender has not agreed to."""

    def __init__(self, consequences: Sequence[str]) -> None:
        super().__init__(" ".join(consequences))
        self.consequences = consequences


class Missing(TableError):
    """There is no such game, step, picture or file."""


class Unavailable(TableError):
    """The store cannot write."""


@dataclass(frozen=True, slots=True)
class Notice:
    """An amber line on the page. One that reports a lasting fault, such as a lost camera, goes with the fault."""

    key: str
    reason: str
    text: str
    dismissible: bool = True
    step: str | None = None  # the step that an out_of_turn notice is about
    player: str | None = None  # whose arm it was
    choice: str | None = None  # the label of its one button, which sends Answer(key, 0)


@dataclass(frozen=True, slots=True)
class ShownQuestion:
    key: str
    text: str
    choices: tuple[str, ...]
    picture: str | None = None


@dataclass(frozen=True, slots=True)
class CameraView:
    status: Literal["none", "starting", "watching", "lost"] = "none"
    simulated: bool = False
    thinking: bool = False
    places: Mapping[str, tuple[Point, ...]] = field(default_factory=dict)  # "N".."NW" and "stock": four corners
    shape: float = 1.0  # the picture's width over its height
    advice: tuple[str, ...] = ()  # what would improve the picture
    seats: Mapping[str, float] = field(default_factory=dict)  # degrees clockwise from the top of the picture
    misplaced: tuple[str, ...] = ()  # the places that seem to be off their piles


@dataclass(frozen=True, slots=True)
class ShownChipCount:
    """A count of 0 means that no chips were in view, and is never a score."""

    count: int
    sure: bool
    marks: tuple[Mark, ...]
    picture: str
    height: float  # of the picture, as a fraction of its width
    heaps: tuple[tuple[Mark, ...], ...] = ()  # every heap in view, the pot too
    settled: bool = False  # the table has chosen between this count and the ledger


@dataclass(frozen=True, slots=True)
class DeckCrop:
    """One corner of a card that was spread out to be learned."""

    id: int
    picture: str
    card: Card | None  # the reader's guess, until a person has said
    doubtful: bool


@dataclass(frozen=True, slots=True)
class Decks:
    profiles: tuple[str, ...] = ()
    in_use: str | None = None
    stage: Literal["idle", "looking", "checking", "learning"] = "idle"
    crops: tuple[DeckCrop, ...] = ()


@dataclass(frozen=True, slots=True)
class LatestChange:
    text: str = ""
    is_reversal: bool = False  # an undo or a redo
    can_undo: bool = False
    can_redo: bool = False


@dataclass(frozen=True, slots=True)
class Snapshot:
    revision: int = 0  # rises with each change to the game, over games and restarts too
    game_id: int | None = None
    game: Game | None = None
    steps: tuple[Step, ...] = ()  # those that stand, from the deal of the round before this one
    latest: LatestChange = field(default_factory=LatestChange)
    pictures: Mapping[str, str] = field(default_factory=dict)  # the picture of each foul, by step id
    alarm: Announcement | None = None
    question: ShownQuestion | None = None
    notices: tuple[Notice, ...] = ()
    paused: bool = False
    preferences: Preferences = field(default_factory=Preferences)
    camera: CameraView = field(default_factory=CameraView)
    lamps: Mapping[str, str] = field(default_factory=dict)  # each lit lamp, and its pattern
    chip_count: ShownChipCount | None = None
    decks: Decks = field(default_factory=Decks)
    emblems: Mapping[str, str] = field(default_factory=dict)  # by player, of this game or any other


@dataclass(frozen=True, slots=True)
class Outcome:
    """The reply to a command. It is stored as it was sent, so that a retry gets the very same reply."""

    revision: int
    events: tuple[EventJson, ...] = ()


@dataclass(frozen=True, slots=True)
class GameSummary:
    id: int
    started: float  # Unix time
    scores: Mapping[str, int]  # of all who played, in order of arrival
    winners: tuple[str, ...]  # empty for a game that was not finished
    rounds: int
    left: tuple[str, ...]  # those of `scores` who had gone by the end
    best_rounds: Mapping[str, int] = field(default_factory=dict)  # each player's most points from one round
    comebacks: Mapping[str, int] = field(default_factory=dict)  # the most points by which each winner trailed


class Photos(Protocol):
    """Reads a photo from a phone, and keeps nothing of it."""

    def chips_in(self, photo: bytes) -> ShownChipCount: ...

    def cards_in(self, photo: bytes) -> Sequence[Card]: ...


class Upkeep(Protocol):
    def check_up(self, address: str, port: int) -> Sequence[object]:
        """Findings as `doctor --json` prints them. The arguments say where phones reach the table."""

    def backup(self) -> bytes: ...

    def restore(self, data: bytes, request_id: str | None) -> int:
        """Returns how many games the file held. A file that is not wholly sound is Refused."""

    def last_replaced(self) -> bytes | None:
        """What the latest restore replaced, as a backup file."""


class Memory(Protocol):
    """Small texts that outlive a restart: the key, the pairing code and the paired phones."""

    def recall(self, name: str) -> str | None: ...

    def remember(self, name: str, text: str) -> None:
        """Return once it is on disk, or raise Unavailable."""


class Table(Memory, Protocol):
    """Every method may be called from any thread, and fails only with a TableError."""

    @property
    def photos(self) -> Photos: ...

    @property
    def upkeep(self) -> Upkeep: ...

    def snapshot(self) -> Snapshot:
        """The newest state, without waiting for the game's thread."""

    def subscribe(self, listener: Callable[[Snapshot, Sequence[Announcement]], None]) -> None:
        """Have `listener` told, in order, of every accepted command and every other change. It never blocks."""

    def submit(
        self,
        command: Command,
        request_id: str | None = None,
        revision: int | None = None,
        agreed: Sequence[str] | None = None,
    ) -> Outcome:
        """Carry out `command`, and return once it is on disk.

        A `request_id` seen before gets its first outcome again, even after a restart and whatever its `revision`.
        A sender who can be asked first lists the consequences `agreed` so far, and gets NeedsConsent if they differ.
        """

    def picture(self, name: str) -> bytes:
        """A JPEG: LIVE_PICTURE, or one that a snapshot names. During a round it shows the nine places alone."""

    def history(self, with_feats: bool = False) -> Sequence[GameSummary]:
        """Every game, the open one too, newest first.

        Games stored by earlier releases lack their best rounds and comebacks. `with_feats` works those out, once.
        """

    def is_damaged(self, game_id: int) -> bool:
        """Whether that game's plays can be read neither from the store nor from its backup."""

    def past_game(self, game_id: int) -> tuple[Game, Sequence[Step]]:
        """A game as it stands, and all its steps."""

    def record(self, game_id: int | None = None) -> str:
        """A game's record; by default the open one's."""

    def observations(self) -> bytes:
        """What the camera saw of the open game, as a file that replays a wrong call without any pixels."""
