"""What a log stores: plain values that survive JSON."""

from collections.abc import Mapping
from enum import StrEnum
from typing import Any, NamedTuple

from engine.actions import Action
from engine.errors import Refusal
from engine.record.formatting import format_line
from engine.record.parsing import parse_line
from engine.rules.round import Score

ENTRY_VERSION = 2  # version 2 added undo and redo; any other entry is still written as version 1


class Basis(StrEnum):
    """How the referee knows of an action."""

    SEEN = "seen"
    INFERRED = "inferred"
    TOLD = "told"


class Entry(NamedTuple):
    """One write: `actions` added at the end, `edits` that put other actions in place of some steps, an undo or a redo.

    `judged` and `scores` are facts: what the rules made of the entry when it was written. They
    outrank whatever the rules would make of it now, so that a later fix to the engine changes no old game.
    """

    number: int
    basis: Basis
    actions: tuple[Action, ...] = ()
    edits: Mapping[str, tuple[Action, ...]] = {}
    keeps_players: bool = True
    judged: tuple[tuple[str | None, bool], ...] = ()  # for each of `actions`: its player, and whether it was flagged
    scores: Mapping[str, Score] = {}  # by the id of the step that settled the round
    undoes: int | None = None  # the number of the entry that this one undoes
    redoes: int | None = None

    @property
    def is_reversal(self) -> bool:
        return self.undoes is not None or self.redoes is not None

    def to_json(self) -> dict[str, Any]:
        reversal = {name: number for name in ("undoes", "redoes") if (number := getattr(self, name)) is not None}
        return {
            "version": ENTRY_VERSION if reversal else 1,
            "number": self.number,
            "basis": str(self.basis),
            "lines": [format_line(action) for action in self.actions],
            "edits": {step: [format_line(action) for action in actions] for step, actions in self.edits.items()},
            "keeps_players": self.keeps_players,
            "judged": [{"player": player, "flagged": flagged} for player, flagged in self.judged],
            "scores": {
                step: {"winners": list(score.winners), "points": dict(score.points)}
                for step, score in self.scores.items()
            },
            **reversal,
        }

    @staticmethod
    def from_json(data: Mapping[str, Any]) -> "Entry":
        try:
            if data["version"] > ENTRY_VERSION:
                raise Refusal("This game was saved by a newer Kings Referee. Update the program to open it.")
            return Entry(
                data["number"],
                Basis(data["basis"]),
                tuple(map(parse_line, data["lines"])),
                {step: tuple(map(parse_line, lines)) for step, lines in data["edits"].items()},
                data["keeps_players"],
                tuple((fact["player"], fact["flagged"]) for fact in data["judged"]),
                {step: Score(tuple(score["winners"]), score["points"]) for step, score in data["scores"].items()},
                data.get("undoes"),
                data.get("redoes"),
            )
        except Refusal:
            raise
        except (AttributeError, KeyError, TypeError, ValueError) as error:
            raise Refusal(f"A saved action is damaged ({error!r}). Restore the game from its record.") from None
