"""Where each player's arm comes from, learnt from the reaches counted as theirs."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

SPREAD_DEGREES = 11.0
SAME_SEAT_DEGREES = 20.0
REMEMBERED = 5
NEWCOMER = 2.0  # while seats are still unknown, an arm from a new side is more likely one of them
HELPED = 1.6
NEW_SEAT, SHARED_SEAT, OUT_OF_ORDER, STRAY = 1.0, 1.8, 2.0, 4.0


def degrees_apart(one: float, other: float) -> float:
    return abs(math.remainder(one - other, 360))


@dataclass(frozen=True, slots=True)
class Seats:
    bearings: Mapping[str, tuple[float, ...]] = field(default_factory=dict)
    helpers: Mapping[str, str] = field(default_factory=dict)
    """The neighbour from whose side a player has been seen to play, as a child does from a parent's."""

    def owner(self, bearing: float, within: float = SAME_SEAT_DEGREES) -> str | None:
        nearest = min(self.bearings, key=lambda player: self.distance(player, bearing), default=None)
        return nearest if nearest and self.distance(nearest, bearing) <= within else None

    def distance(self, player: str, bearing: float) -> float:
        return min((degrees_apart(bearing, known) for known in self.bearings.get(player, ())), default=math.inf)

    def is_foreign(self, player: str, bearing: float) -> bool:
        owner = self.owner(bearing)
        return owner != player and (owner is not None or player in self.bearings)

    def cost(self, player: str, bearing: float, players: Sequence[str]) -> float:
        """How surprising it is that this arm acts for this player."""
        owner = self.owner(bearing)
        if owner and self.helpers.get(player) == owner:
            return HELPED
        if player in self.bearings:
            is_newcomer = len(self.bearings) < len(players) and owner is None
            return min(STRAY + NEWCOMER * is_newcomer, (self.distance(player, bearing) / SPREAD_DEGREES) ** 2 / 2)
        if owner:
            return NEW_SEAT + SHARED_SEAT
        return NEW_SEAT + OUT_OF_ORDER * (not self._fits_clockwise(player, bearing, players))

    def learning(self, player: str, bearing: float, players: Sequence[str]) -> "Seats":
        """A new direction moves a seat, since people shift, but not while it could be a seat still unknown."""
        owner = self.owner(bearing)
        if owner and owner != player:
            return Seats(self.bearings, {**self.helpers, player: owner})
        if not owner and player in self.bearings and len(self.bearings) < len(players):
            return self
        recent = (*self.bearings.get(player, ())[1 - REMEMBERED :], bearing)
        return Seats({**self.bearings, player: recent}, self.helpers)

    def completed(self, players: Sequence[str]) -> "Seats":
        """With the players who have not reached in yet spread evenly between their neighbours."""
        known, bearings = [at for at, name in enumerate(players) if name in self.bearings], dict(self.bearings)
        for start, end in pairwise([*known, *(at + len(players) for at in known[:1])]):
            first, last = (self.bearings[players[at % len(players)]][-1] for at in (start, end))
            step = ((last - first) % 360 or 360) / (end - start)
            bearings |= {players[at % len(players)]: (first + step * (at - start),) for at in range(start + 1, end)}
        return Seats(bearings, self.helpers)

    def _fits_clockwise(self, player: str, bearing: float, players: Sequence[str]) -> bool:
        at = players.index(player)
        known = [self.bearings[name][-1] for name in (*players[at:], *players[:at]) if name in self.bearings]
        return len(known) < 2 or (bearing - known[-1]) % 360 < (known[0] - known[-1]) % 360
