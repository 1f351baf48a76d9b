"""A script and a time to the scene that the painter paints."""

import math
from dataclasses import replace
from itertools import chain
from random import Random

from engine.piles import SLOTS
from referee.simulator.animation.camera_faults import CameraFaults
from referee.simulator.animation.limbs import outside
from referee.simulator.animation.reaching import ReachMotion, between
from referee.simulator.animation.sitting import SittingMotion
from referee.simulator.animation.webcam import Webcam
from referee.simulator.painter.scene import Lens, Pose, Prop, Scene, Thing, place_of
from referee.simulator.scenario import Hazard
from referee.simulator.script import Disturbance, Errand, Script, Tabletop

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
PULSE_SWING, PULSE_SECONDS = 0.2, 1.7


class Animation:
    def __init__(self, script: Script, height: int) -> None:
        self._script = script
        tilt = TILT if Hazard.TILT in script.scenario.hazards else 0
        towards = Random(f"tilt {script.scenario.seed}").uniform(0, 360)
        hazards = script.scenario.hazards
        self.faults = CameraFaults(script.scenario, height)
        self.lens = Lens(*self.faults.inner_size, script.span, tilt, towards)
        # A resting arm is painted last, so that a card laid meanwhile goes under it.
        in_order = sorted(script.reaches, key=lambda reach: reach.errand is Errand.REST)
        self._reaching = [ReachMotion(script, reach, self.lens) for reach in in_order]
        in_view = script.seats if Hazard.HELD_CARDS in hazards else ()
        self._sitting = [SittingMotion(script, player, self.lens) for player in in_view]
        self._webcam = Webcam(script) if Hazard.AUTO_EXPOSURE in hazards else None
        self._still: tuple[Tabletop | None, tuple[Thing, ...]] = (None, ())

    def scene(self, t: float) -> Scene:
        table = self._script.table_at(t)
        if table is not self._still[0]:
            self._still = (table, self._things_on(table))
        moving = [motion for motion in self._reaching if motion.reach.start <= t < motion.reach.end]
        sitting = tuple(hand for motion in self._sitting for hand in motion.hands(t, moving))
        arms = (thing for motion in moving for thing in motion.things(t))
        exposure, warmth = self._webcam.settings(t) if self._webcam else (1.0, 0.0)
        if Hazard.PULSING_LIGHT in self._script.scenario.hazards:
            exposure *= 1 + PULSE_SWING * math.sin(math.tau * t / PULSE_SECONDS)
        scene = Scene(self._still[1], tuple(arms), sitting, exposure=exposure, warmth=warmth)
        for disturbance in self._script.disturbances:
            if disturbance.start <= t:
                scene = self._disturbed(scene, disturbance, t)
        return scene

    def is_dropped(self, t: float) -> bool:
        return any(gap.kind is Hazard.DROPPED_FRAMES and gap.start <= t < gap.end for gap in self._script.disturbances)

    def frozen_since(self, t: float) -> float | None:
        gaps = (gap for gap in self._script.disturbances if gap.kind is Hazard.FROZEN_STREAM)
        return next((gap.start for gap in gaps if gap.start <= t < gap.end), None)

    def _things_on(self, table: Tabletop) -> tuple[Thing, ...]:
        top = table.stock_pose.moved(turn=table.stock_turn)
        stock = [Thing(Prop.BACK, top.then(edge)) for edge in STOCK_EDGES[: table.stock]]
        beside = (*table.clutter, *chain(*table.purses.values(), *table.heaps.values()))
        cards, mug = (*stock, *table.cards()), [table.mug] if table.mug else []
        layout = (*cards, *table.pot) if table.is_poured else (*table.pot, *cards)
        if not self._script.scenario.on_stand:
            return (*beside, *layout, *mug)
        holders = [Thing(Prop.HOLDER, table.origin.then(place_of(slot))) for slot in SLOTS]
        return (*beside, Thing(Prop.STAND, table.origin), *layout, *holders, *mug)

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
