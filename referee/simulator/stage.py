"""The clock of a script being written: it times each reach and keeps the table's changes in order."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from random import Random

from engine import Pile
from referee.simulator.laying import Laying, faces_of, lift, top_of
from referee.simulator.painter.scene import Face, Pose
from referee.simulator.scenario import Hazard, Scenario
from referee.simulator.script import Disturbance, Errand, Place, Reach, Stop, Tabletop

# Ranges of seconds
TRAVEL = (0.6, 0.85)
HOP = (0.35, 0.5)
DWELL = (0.25, 0.4)
BREATH = (0.4, 1.0)
OVERLAP_LAG = (0.25, 0.5)

SEAT_SCATTER, ARM_SCATTER = 9.0, 6.0  # degrees
OTHER_HAND = 16.0
OVERLAP_ODDS = 0.5
PARENTS_SEAT_ODDS = 0.4


@dataclass(frozen=True, slots=True)
class Visit:
    """A stop that has no times yet. `table` is what the hand leaves behind, if it changes anything."""

    place: Place
    pose: Pose
    brings: tuple[Face, ...] = ()
    table: Tabletop | None = None
    linger: float = 0.0


class Stage:
    def __init__(self, scenario: Scenario) -> None:
        self.scenario = scenario
        self.chance = chance = Random(f"stage {scenario.seed}")
        self.laying = Laying(scenario, chance)
        first, apart = chance.uniform(0, 360), 360 / len(scenario.players)
        self.seats = {
            name: (first + number * apart + chance.uniform(-SEAT_SCATTER, SEAT_SCATTER)) % 360
            for number, name in enumerate(scenario.players)
        }
        self.now = 0.0
        self.tables = [(0.0, self.laying.empty_table())]
        self.reaches: list[Reach] = []
        self.disturbances: list[Disturbance] = []

    @property
    def table(self) -> Tabletop:
        return self.tables[-1][1]

    def has(self, hazard: Hazard, odds: float = 1.0) -> bool:
        return hazard in self.scenario.hazards and self.chance.random() < odds

    def wait(self, seconds: float) -> None:
        self.now += seconds

    def lay(self, table: Tabletop, pile: Pile, faces: Sequence[Face]) -> Visit:
        after = self.laying.add(table, pile, faces)
        return Visit(pile, top_of(after, pile), tuple(faces), after)

    def pick_up(self, table: Tabletop, pile: Pile, count: int) -> Visit:
        return Visit(pile, top_of(table, pile), table=lift(table, pile, count))

    def carry(self, source: Pile, target: Pile, count: int) -> list[Visit]:
        faces = faces_of(self.table.piles[source][-count:])
        return [self.pick_up(self.table, source, count), self.lay(lift(self.table, source, count), target, faces)]

    def reach(self, player: str, errand: Errand, visits: Sequence[Visit], takes: Sequence[Face] = ()) -> Reach:
        """Send an arm in after the last one, or before it has left where the hazards allow."""
        travel, bearing = self.chance.uniform(*TRAVEL), self._bearing(player, errand)
        start = self.now + self.chance.uniform(*BREATH)
        if self._overlaps(player, errand):
            last = self.reaches[-1]
            start = max(last.start, last.stops[-1].leave + self.chance.uniform(*OVERLAP_LAG) - travel)
            if last.player == player:
                bearing = last.bearing + (OTHER_HAND if last.bearing < bearing else -OTHER_HAND)
        reach = self._timed(player, errand, bearing, start, travel, visits)
        self.reaches.append(replace(reach, takes=tuple(takes)))
        self.now = max(self.now, reach.end)
        return self.reaches[-1]

    def point_meanwhile(self, player: str, pile: Pile, during: Reach) -> None:
        """A second arm, which rests on a pile and changes nothing."""
        visit = Visit(pile, top_of(self.table, pile), linger=self.chance.uniform(0.5, 1.5))
        reach = self._timed(player, Errand.POINT, self.seats[player], during.start, TRAVEL[1], [visit])
        self.reaches.append(reach)
        self.now = max(self.now, reach.end)

    def disturb(self, kind: Hazard, seconds: float, pose: Pose | None = None, pile: Pile | None = None) -> None:
        """Start something now. Play goes on under it unless the caller waits."""
        self.disturbances.append(Disturbance(kind, self.now, self.now + seconds, pose or Pose(), pile))

    def _bearing(self, player: str, errand: Errand) -> float:
        parent, child = self.scenario.players[:2]
        on_a_lap = player == child and errand is not Errand.SHOW and self.has(Hazard.PARENTS_SEAT, PARENTS_SEAT_ODDS)
        return self.seats[parent if on_a_lap else player] + self.chance.uniform(-ARM_SCATTER, ARM_SCATTER)

    def _overlaps(self, player: str, errand: Errand) -> bool:
        in_turn = (Errand.PLAY, Errand.MOVE, Errand.DRAW)
        if not self.reaches or errand not in in_turn:
            return False
        last = self.reaches[-1]
        # Time that has passed since the last arm left was a pause that someone meant.
        if last.errand not in in_turn or last.end != self.now:
            return False
        if last.player != player:
            return self.has(Hazard.EAGER, OVERLAP_ODDS)
        both_hands_busy = len(self.reaches) > 1 and self.reaches[-2].end > last.start
        return last.errand is not Errand.DRAW and not both_hands_busy and self.has(Hazard.TWO_ARMS, OVERLAP_ODDS)

    def _timed(
        self, player: str, errand: Errand, bearing: float, start: float, travel: float, visits: Sequence[Visit]
    ) -> Reach:
        stops: list[Stop] = []
        for visit in visits:
            arrive = stops[-1].leave + self.chance.uniform(*HOP) if stops else start + travel
            dwell = self.chance.uniform(*DWELL) + visit.linger
            stops.append(Stop(visit.place, visit.pose, visit.brings, arrive, arrive + dwell * 0.7, arrive + dwell))
            if visit.table:
                self.tables.append((stops[-1].down, visit.table))
        return Reach(player, errand, bearing % 360, start, stops[-1].leave + travel, tuple(stops))
