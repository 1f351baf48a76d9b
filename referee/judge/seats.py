"""Where each player's arm comes from, learnt from the reaches counted as theirs."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

SPREAD_DEGREES = 11.0
SAME_SEAT_DEGREES = 20.0
REMEMBERED = 5
NEWCOMER = 2.0  # while seats are still unknown, an arm from a new side is more likely one of them
NEW_SEAT, SHARED_SEAT, OUT_OF_ORDER, STRAY = 1.0, 2.5, 2.0, 4.0


def degrees_apart(one: float, other: float) -> float:
    return abs(math.remainder(one - other, 360))


@dataclass(frozen=True, slots=True)
class Seats:
    bearings: Mapping[str, tuple[float, ...]] = field(default_factory=dict)

    def owner(self, bearing: float, within: float = SAME_SEAT_DEGREES) -> str | None:
        nearest = min(self.bearings, key=lambda player: self.distance(player, bearing), default=None)
        return nearest if nearest and self.distance(nearest, bearing) <= within else None

    def distance(self, player: str, bearing: float) -> float:
        return min((degrees_apart(bearing, known) for known in self.bearings.get(player, ())), default=math.inf)

    def cost(self, player: str, bearing: float, players: Sequence[str]) -> float:
        """How surprising it is that this arm acts for this player."""
        if player in self.bearings:
            is_newcomer = len(self.bearings) < len(players) and self.owner(bearing) is None
            return min(STRAY + NEWCOMER * is_newcomer, (self.distance(player, bearing) / SPREAD_DEGREES) ** 2 / 2)
        if self.owner(bearing):
            return NEW_SEAT + SHARED_SEAT
        return NEW_SEAT + OUT_OF_ORDER * (not self._fits_clockwise(player, bearing, players))

    def learning(self, player: str, bearing: float, players: Sequence[str]) -> "Seats":
        """A neighbour's arm teaches nothing about a seat that is known. A new direction does: people shift."""
        owner, all_known = self.owner(bearing), len(self.bearings) >= len(players)
        if player in self.bearings and owner != player and (owner or not all_known):
            return self
        return Seats({**self.bearings, player: (*self.bearings.get(player, ())[1 - REMEMBERED :], bearing)})

    def _fits_clockwise(self, player: str, bearing: float, players: Sequence[str]) -> bool:
        at = players.index(player)
        known = [self.bearings[name][-1] for name in (*players[at:], *players[:at]) if name in self.bearings]
        return len(known) < 2 or (bearing - known[-1]) % 360 < (known[0] - known[-1]) % 360
