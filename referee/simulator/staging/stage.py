"""The clock of a script being written: it times each reach and keeps the table's changes in order."""

from bisect import insort
from collections.abc import Sequence
from dataclasses import dataclass, replace
from random import Random

from engine import Pile
from referee.simulator.painter.scene import Face, Pose
from referee.simulator.scenario import Hazard, Scenario
from referee.simulator.script import Disturbance, Errand, Place, Reach, ScriptedStop, Tabletop
from referee.simulator.staging.laying import Laying, faces_of, lift, top_of, with_pile
from referee.simulator.staging.seating import Seating

Seconds = tuple[float, float]  # the shortest and the longest


@dataclass(frozen=True, slots=True)
class Pace:
    travel: Seconds  # between the seat and a stop
    hop: Seconds  # between stops
    dwell: Seconds
    breath: Seconds  # between one player's reaches
    handover: Seconds  # between two players' reaches


CALM = Pace(travel=(0.6, 0.85), hop=(0.35, 0.5), dwell=(0.25, 0.4), breath=(0.4, 1.0), handover=(0.4, 1.0))
BRISK = Pace(travel=(0.4, 0.55), hop=(0.3, 0.5), dwell=(0.2, 0.4), breath=(0.0, 0.2), handover=(0.0, 1.2))
FLICKING = replace(BRISK, hop=(0.22, 0.32), dwell=(0.04, 0.08))  # cards being dealt
OVERLAP_LAG_SECONDS = (0.25, 0.5)

ARM_SCATTER_DEGREES, OTHER_HAND_DEGREES = 6.0, 16.0
OTHER_HAND_ODDS = 0.25
OVERLAP_ODDS = 0.5
PARENTS_SEAT_ODDS = 0.4


@dataclass(frozen=True, slots=True)
class PlannedStop:
    """A stop that has no times yet. `table` is what the hand leaves behind, if it changes anything."""

    place: Place
    pose: Pose
    brings: tuple[Face, ...] = ()
    table: Tabletop | None = None
    linger: float = 0.0
    under: bool = False
    pushed: bool = False


class Stage:
    def __init__(self, scenario: Scenario) -> None:
        self.scenario = scenario
        self.chance = chance = Random(f"stage {scenario.seed}")
        self.laying = Laying(scenario, chance)
        self.seating = Seating(scenario, chance, self.laying.span, self.laying.piles_end)
        self.seats = self.seating.bearings
        self._pace = BRISK if Hazard.BRISK in scenario.hazards else CALM
        self.now = 0.0
        table = self.laying.empty_table()
        self.tables = [(0.0, replace(table, stock_place=self.seating.stock_place(table.origin)))]
        self.reaches: list[Reach] = []
        self.gestures: list[Reach] = []  # reaches that play does not wait for
        self.disturbances: list[Disturbance] = []
        self.moments: list[tuple[float, Hazard, float]] = []  # from, what and to, of all that must cause no event

    @property
    def table(self) -> Tabletop:
        return self.tables[-1][1]

    def has(self, hazard: Hazard, odds: float = 1.0) -> bool:
        return hazard in self.scenario.hazards and self.chance.random() < odds

    def wait(self, seconds: float) -> None:
        self.now += seconds

    def wait_for_gestures(self) -> None:
        self.now = max([self.now, *(gesture.end for gesture in self.gestures)])

    def change(self, table: Tabletop) -> None:
        """Change the table now, with no arm."""
        self.tables.append((self.now, table))

    def lay(self, table: Tabletop, pile: Pile, faces: Sequence[Face]) -> PlannedStop:
        after = self.laying.add(table, pile, faces)
        return PlannedStop(pile, top_of(after, pile), tuple(faces), after)

    def lay_under(self, table: Tabletop, pile: Pile, faces: Sequence[Face]) -> PlannedStop:
        after = self.laying.add(with_pile(table, pile, ()), pile, [*faces, *faces_of(table.piles[pile])])
        return PlannedStop(pile, after.piles[pile][0].pose, tuple(faces), after, under=True)

    def pick_up(self, table: Tabletop, pile: Pile, count: int) -> PlannedStop:
        return PlannedStop(pile, top_of(table, pile), table=lift(table, pile, count))

    def carry(self, source: Pile, target: Pile, count: int) -> list[PlannedStop]:
        faces = faces_of(self.table.piles[source][-count:])
        return [self.pick_up(self.table, source, count), self.lay(lift(self.table, source, count), target, faces)]

    def reach(
        self,
        player: str,
        errand: Errand,
        visits: Sequence[PlannedStop],
        takes: Sequence[Face] = (),
        pace: Pace | None = None,
    ) -> Reach:
        """Send an arm in after the last one, or before it has left where the hazards allow."""
        pace, last = pace or self._pace, self.reaches[-1] if self.reaches else None
        travel, bearing, side = self.chance.uniform(*pace.travel), self._bearing(player, errand), self._side(player)
        start = self.now + self.chance.uniform(*(pace.breath if last and last.player == player else pace.handover))
        if last and self._overlaps(player, errand):
            start = max(last.start, last.stops[-1].leave + self.chance.uniform(*OVERLAP_LAG_SECONDS) - travel)
            if last.player == player:
                bearing = last.bearing + (OTHER_HAND_DEGREES if last.bearing < bearing else -OTHER_HAND_DEGREES)
                side = -last.side
        start = max([start, *(gesture.end for gesture in self.gestures if gesture.player == player)])
        reach = self._timed(player, errand, bearing, start, travel, visits, pace)
        self.reaches.append(replace(reach, takes=tuple(takes), side=side))
        self.now = max(self.now, reach.end)
        return self.reaches[-1]

    def point_meanwhile(self, player: str, pile: Pile, during: Reach) -> None:
        """A second arm, which rests on a pile and changes nothing."""
        if not self.is_gesturing(player, during.start):
            visit = PlannedStop(pile, top_of(self.table, pile), linger=self.chance.uniform(0.5, 1.5))
            reach = self._timed(player, Errand.POINT, self.seats[player], during.start, CALM.travel[1], [visit], CALM)
            self.reaches.append(replace(reach, side=self.seating.postures[player].side))
            self.now = max(self.now, reach.end)

    def gesture(
        self,
        player: str,
        errand: Errand,
        visits: Sequence[PlannedStop],
        start: float,
        side: int,
        takes: Sequence[Face] = (),
    ) -> Reach:
        """An arm that comes in while other things go on."""
        travel = self.chance.uniform(*self._pace.travel)
        reach = self._timed(player, errand, self.seats[player], start, travel, visits, self._pace)
        self.gestures.append(replace(reach, side=side, takes=tuple(takes)))
        return self.gestures[-1]

    def is_gesturing(self, player: str, after: float) -> bool:
        return any(gesture.player == player and gesture.end > after for gesture in self.gestures)

    def disturb(self, kind: Hazard, seconds: float, pose: Pose | None = None, pile: Pile | None = None) -> None:
        """Start something now. Play goes on under it unless the caller waits."""
        self.disturbances.append(Disturbance(kind, self.now, self.now + seconds, pose or Pose(), pile))

    def _bearing(self, player: str, errand: Errand) -> float:
        parent, child = self.scenario.players[:2]
        on_a_lap = player == child and errand is not Errand.SHOW and self.has(Hazard.PARENTS_SEAT, PARENTS_SEAT_ODDS)
        return self.seats[parent if on_a_lap else player] + self.chance.uniform(
            -ARM_SCATTER_DEGREES, ARM_SCATTER_DEGREES
        )

    def _side(self, player: str) -> int:
        usual = self.seating.postures[player].side
        return -usual if self.has(Hazard.EITHER_HAND, OTHER_HAND_ODDS) else usual

    def _overlaps(self, player: str, errand: Errand) -> bool:
        in_turn = (Errand.PLAY, Errand.MOVE, Errand.DRAW)
        if errand not in in_turn:
            return False
        last = self.reaches[-1]
        # Time that has passed since the last arm left was a pause that someone meant.
        if last.errand not in in_turn or last.end != self.now or self.tables[-1][0] > last.stops[-1].leave:
            return False
        if last.player != player:
            return self.has(Hazard.EAGER, OVERLAP_ODDS) or self.has(Hazard.BRISK, OVERLAP_ODDS)
        both_hands_busy = len(self.reaches) > 1 and self.reaches[-2].end > last.start
        return last.errand is not Errand.DRAW and not both_hands_busy and self.has(Hazard.TWO_ARMS, OVERLAP_ODDS)

    def _timed(
        self,
        player: str,
        errand: Errand,
        bearing: float,
        start: float,
        travel: float,
        visits: Sequence[PlannedStop],
        pace: Pace,
    ) -> Reach:
        stops: list[ScriptedStop] = []
        for visit in visits:
            arrive = stops[-1].leave + self.chance.uniform(*pace.hop) * (1 + visit.pushed) if stops else start + travel
            dwell = self.chance.uniform(*pace.dwell) + visit.linger
            down, leave = arrive + dwell * 0.7, arrive + dwell
            stops.append(
                ScriptedStop(visit.place, visit.pose, visit.brings, arrive, down, leave, visit.under, visit.pushed)
            )
            if visit.table:
                insort(self.tables, (down, visit.table), key=lambda change: change[0])
        return Reach(player, errand, bearing % 360, start, stops[-1].leave + travel, tuple(stops))
