"""The names of the eight piles."""

from enum import StrEnum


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
