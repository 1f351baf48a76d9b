"""A script and a time to the scene that the painter paints."""

import math
from dataclasses import replace
from random import Random

from engine.piles import SLOTS
from referee.simulator.arms import Arm, between, outside
from referee.simulator.painter.scene import Lens, Pose, Prop, Scene, Thing, place_of
from referee.simulator.scenario import Hazard
from referee.simulator.script import Disturbance, Script, Tabletop

ASPECT = 16 / 9
TILT = 25.0
# The top few backs of the stock, from the lowest up.
STOCK_EDGES = (Pose(1.6, 1.8, 1.2), Pose(-0.8, 1.2, -1.0), Pose(0.8, 0.4, 0.6), Pose(0, -0.4, -0.2))
SLIDE_SECONDS = 0.8
HEAD_RADIUS = 130.0  # how near the middle a leaning head comes
SHEET_SIZE = 600.0  # at zoom 1
EXPOSURE_SWING, EXPOSURE_RATE = 0.35, 0.7
MOST_BLUR, FOCUS_RATE = 2.2, 0.6
COVERED_EXPOSURE, COVERED_BLUR = 0.04, 12.0
GLARE_DRIFT = 14.0


class Animation:
    def __init__(self, script: Script, height: int) -> None:
        self._script = script
        tilt = TILT if Hazard.TILT in script.scenario.hazards else 0
        towards = Random(f"tilt {script.scenario.seed}").uniform(0, 360)
        self.lens = Lens(2 * round(height * ASPECT / 2), height, script.span, tilt, towards)
        self._arms = [(reach, Arm(script, reach, self.lens)) for reach in script.reaches]
        self._still: tuple[Tabletop | None, tuple[Thing, ...]] = (None, ())

    def scene(self, t: float) -> Scene:
        table = self._script.table_at(t)
        if table is not self._still[0]:
            self._still = (table, self._things_on(table))
        arms = [thing for reach, arm in self._arms if reach.start <= t < reach.end for thing in arm.things(t)]
        scene = Scene(self._still[1], tuple(arms))
        for disturbance in self._script.disturbances:
            if disturbance.start <= t:
                scene = self._disturbed(scene, disturbance, t)
        return scene

    def is_dropped(self, t: float) -> bool:
        return any(gap.kind is Hazard.DROPPED_FRAMES and gap.start <= t < gap.end for gap in self._script.disturbances)

    def _things_on(self, table: Tabletop) -> tuple[Thing, ...]:
        top = table.origin.moved(turn=table.stock_turn)
        stock = [Thing(Prop.BACK, top.then(edge)) for edge in STOCK_EDGES[: table.stock]]
        if not self._script.scenario.stand:
            return (*table.clutter, *stock, *table.cards())
        holders = [Thing(Prop.HOLDER, table.origin.then(place_of(slot))) for slot in SLOTS]
        return (*table.clutter, Thing(Prop.STAND, table.origin), *stock, *table.cards(), *holders)

    def _disturbed(self, scene: Scene, disturbance: Disturbance, t: float) -> Scene:
        elapsed, seconds = t - disturbance.start, disturbance.end - disturbance.start
        share = min(1.0, elapsed / seconds)
        swell = math.sin(math.pi * share)
        match disturbance.kind:
            case Hazard.LAMP:
                return replace(scene, lamp=not scene.lamp)
            case Hazard.CAMERA_KNOCK:
                overshooting = 1 - (1 - share) * math.cos(3 * math.pi * share)
                return replace(scene, jolt=between(scene.jolt, disturbance.pose, overshooting))
            case _ if share == 1:
                return scene
            case Hazard.EXPOSURE:
                gain = 1 + EXPOSURE_SWING * swell * math.sin(math.tau * EXPOSURE_RATE * elapsed)
                return replace(scene, exposure=scene.exposure * gain)
            case Hazard.FOCUS:
                return replace(scene, blur=MOST_BLUR * swell * abs(math.sin(math.tau * FOCUS_RATE * elapsed)))
            case Hazard.COVERED_LENS:
                return replace(scene, exposure=COVERED_EXPOSURE, blur=COVERED_BLUR)
        slid_in = min(1.0, elapsed / SLIDE_SECONDS, (seconds - elapsed) / SLIDE_SECONDS)
        return replace(scene, moving=(*scene.moving, *self._passing(disturbance, share, slid_in)))

    def _passing(self, disturbance: Disturbance, share: float, slid_in: float) -> list[Thing]:
        """What comes between the camera and the table."""
        seat = Pose(angle=disturbance.pose.angle)
        edge = outside(self.lens, seat.angle)
        match disturbance.kind:
            case Hazard.LEAN:
                head = between(edge.moved(down=-HEAD_RADIUS), seat.moved(down=-HEAD_RADIUS), slid_in)
                whose = list(self._script.seats.values()).index(seat.angle)
                return [Thing(Prop.HEAD, head.moved(right=4 * math.sin(9 * share), turn=180), whose)]
            case Hazard.HIDDEN_TABLE:
                zoom = self.lens.span / SHEET_SIZE
                return [Thing(Prop.SHEET, between(edge.moved(down=-self.lens.span), seat, slid_in), zoom=zoom)]
            case Hazard.SHADOW:
                return [
                    Thing(Prop.SHADOW, between(edge.moved(down=-self.lens.span / 2), seat, math.sin(math.pi * share)))
                ]
            case Hazard.GLARE:
                return [
                    Thing(Prop.GLARE, disturbance.pose.moved(right=GLARE_DRIFT * (2 * share - 1)), zoom=slid_in + 0.01)
                ]
        return []
