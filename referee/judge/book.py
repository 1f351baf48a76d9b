"""What the judge needs from whoever keeps the game's log, and the questions that it may put to the table."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol

from engine.actions import Action
from engine.errors import Refusal
from engine.log.log import Basis, Step
from engine.piles import Pile
from engine.rules.game import Game


@dataclass(frozen=True, slots=True)
class Choice:
    """One button. Its actions are appended, or put in place of the step `instead_of`. It may have none."""

    label: str
    actions: tuple[Action, ...] = ()
    instead_of: str | None = None


@dataclass(frozen=True, slots=True)
class Question:
    """The first choice is the best guess, which a recording goes on with. No `piles` means picture them all.

    One that `takes_time`, such as a count of cards, is not swapped for another while somebody finds the answer.
    """

    key: str
    text: str
    choices: tuple[Choice, ...]
    piles: tuple[Pile, ...] = ()
    takes_time: bool = False


class Book(Protocol):
    """`append` and `revise` raise the engine's refusal, and change nothing, if the actions make no sense."""

    @property
    def game(self) -> Game: ...

    @property
    def steps(self) -> Sequence[Step]: ...

    @property
    def revision(self) -> int:
        """Rises with each entry, whoever wrote it."""

    def append(self, action: Action, basis: Basis, *more: Action) -> None:
        """Add the action, and any more, as one entry."""

    def revise(self, edits: Mapping[str, Sequence[Action]], basis: Basis) -> None:
        """Put actions in place of steps, as one entry. Later steps go to whoever's turn it then is."""

    def notice(self, reason: str, text: str, choice: Choice | None = None) -> None:
        """Show amber. It needs no answer, but may offer one button."""

    def ask(self, question: Question) -> None: ...

    def is_asking(self, key: str) -> bool: ...

    def retract(self, key: str) -> None:
        """Take down a question, if it is still open."""


def appended(book: Book, action: Action, basis: Basis) -> bool:
    try:
        book.append(action, basis)
    except Refusal:
        return False
    return True
