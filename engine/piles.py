"""The names of the eight piles."""

from enum import StrEnum

from engine.errors import Refusal, quoted


class Pile(StrEnum):
    """In clockwise order."""

    N = "N"
    NE = "NE"
    E = "E"
    SE = "SE"
    S = "S"
    SW = "SW"
    W = "W"
    NW = "NW"

    @property
    def is_stall(self) -> bool:
        return len(self) == 2


PILES = tuple(Pile)
SLOTS = PILES[::2]
STALLS = PILES[1::2]

_POINTS = {"N": "north", "E": "east", "S": "south", "W": "west"}


def pile_name(pile: Pile) -> str:
    """`north`, `north-east` and so on."""
    return "-".join(_POINTS[letter] for letter in pile)


_PILES = {spelling: pile for pile in PILES for spelling in (pile.lower(), pile_name(pile).replace("-", ""))}


def find_pile(text: str) -> Pile | None:
    """The pile that `text` spells, if it spells one."""
    return _PILES.get(text.lower().replace("-", "").replace("_", ""))


def parse_pile(text: str) -> Pile:
    """Read `NE`, `ne` or `north-east`."""
    pile = find_pile(text)
    if pile is None:
        raise Refusal(f"{quoted(text)} is no pile. The slots are N, E, S and W; the stalls are NE, SE, SW and NW.")
    return pile
