"""All that a phone or a program can ask of the table."""

from dataclasses import dataclass
from typing import Annotated, Literal

from msgspec import Meta, Struct

BIGGEST_ID = 2**63 - 1
Id = Annotated[int, Meta(ge=0, le=BIGGEST_ID)]
Fraction = Annotated[float, Meta(ge=0, le=1)]
Word = Annotated[str, Meta(pattern=r"^[a-z0-9-]{0,50}\Z")]
Calls = Literal["off", "fouls", "everything"]


@dataclass(frozen=True, slots=True)
class Preferences:
    muted: bool = False  # the buzzer
    gentle: bool = False  # a wrong card shows amber, with no buzzer
    recording: bool = False  # keep a film of the game on the device
    calls: Calls = "off"  # how much the caller says
    caller: str = ""  # the device that speaks: "tv", or a word that a phone made up for itself


class _Command(Struct, frozen=True, tag=True, tag_field="do", forbid_unknown_fields=True):
    pass


class NewGame(_Command, frozen=True):
    """Puts any open game into the history."""

    players: tuple[str, ...]
    rules: str = "boxed"
    options: dict[str, str] = {}


class Tell(_Command, frozen=True):
    """Adds lines of a record, all or none."""

    lines: tuple[str, ...]


class Replace(_Command, frozen=True):
    """Puts lines of a record in the place of a step. No lines withdraws it."""

    step: str
    lines: tuple[str, ...] = ()


class Insert(_Command, frozen=True):
    """Puts lines of a record before a step. After a missed end of turn, later plays go to the next player."""

    step: str
    lines: tuple[str, ...]


class Amend(_Command, frozen=True):
    """Adds lines at the end of any round: a waived penalty, a hand shown late, a counted pot."""

    round: int
    lines: tuple[str, ...]


class Reopen(_Command, frozen=True):
    """Goes back into the last round that ended or was dealt again, withdrawing the play that came after."""


class Undo(_Command, frozen=True):
    """Takes back the latest change, whether a person's or the camera's, and whether a play or a correction."""


class Redo(_Command, frozen=True):
    """Makes again the change that was last undone."""


class Withdraw(_Command, frozen=True):
    """Withdraws the last action, or the one behind the event whose id, as text, is `of`."""

    of: str | None = None


class Answer(_Command, frozen=True):
    key: str
    choice: Id


class Dismiss(_Command, frozen=True):
    key: str


class Pause(_Command, frozen=True):
    """While paused the camera judges nothing; it catches up afterwards."""

    paused: bool


class Prefer(_Command, frozen=True):
    """Changes the preferences that are given."""

    muted: bool | None = None
    gentle: bool | None = None
    recording: bool | None = None
    calls: Calls | None = None
    caller: Word | None = None


class PickEmblem(_Command, frozen=True):
    """It stays that person's from game to game. None goes back to their initial."""

    player: str
    emblem: Word | None


class ResumeGame(_Command, frozen=True):
    """Goes on with a game from the history, which takes in the open one."""

    game: Id


class DeleteGame(_Command, frozen=True):
    game: Id


class MovePlace(_Command, frozen=True):
    """Moves the centre of a pile's place, or the stock's, to fractions of the picture's width and height."""

    place: str
    x: Fraction
    y: Fraction


class FindPlacesAgain(_Command, frozen=True):
    """Forgets the places, dragged ones too, and finds them among the cards."""


class PlaceSeat(_Command, frozen=True):
    """Says where a player sits: in degrees clockwise from the top of the picture, seen from the layout's middle."""

    player: str
    bearing: Annotated[float, Meta(ge=-360, le=360)]


class ReadTableAgain(_Command, frozen=True):
    """Takes the piles as they lie."""


class CountChips(_Command, frozen=True):
    """Counts the chips in view. The count arrives in a later snapshot."""


class SettleCount(_Command, frozen=True):
    """The table keeps the pot's score as it is, so no phone need ask about the camera's count again."""


class LookAtDeck(_Command, frozen=True):
    """Adds the cards now spread under the camera to the crops being gathered."""


class LabelCrop(_Command, frozen=True):
    crop: Id
    card: str | None  # None: this is no card


class LearnDeck(_Command, frozen=True):
    """Saves the gathered crops, but for those still doubtful, under a name, and reads with them from now on."""

    name: str


class DropCrops(_Command, frozen=True):
    """Gives up on the crops being gathered."""


class UseDeck(_Command, frozen=True):
    name: str | None  # None: the reader as shipped


class ForgetDeck(_Command, frozen=True):
    name: str


GameCommand = NewGame | ResumeGame | Tell | Replace | Insert | Amend | Reopen | Undo | Redo | Withdraw | Answer
DeckCommand = LookAtDeck | LabelCrop | LearnDeck | DropCrops | UseDeck | ForgetDeck
CameraCommand = MovePlace | FindPlacesAgain | PlaceSeat | ReadTableAgain | CountChips | SettleCount
Command = GameCommand | DeckCommand | Dismiss | Pause | Prefer | PickEmblem | DeleteGame | CameraCommand
