"""Where a reaching arm, and what it carries, is at a given moment."""

import math
from collections.abc import Sequence
from itertools import count

from referee.simulator.painter.optics import projection
from referee.simulator.painter.scene import Face, Lens, Pose, Prop, Thing
from referee.simulator.scenario import Hazard
from referee.simulator.script import Errand, Reach, Script, Tabletop

OUT_OF_SIGHT = 90.0  # how far past the picture's edge a hand and its card are hidden
SHOULDER = 260.0  # beyond that
GRIP = 6.0  # the fingertips stop this far short of a card's middle
LIFT = 0.07
FAN_STEP, FAN_TURN = 7.0, 5.0  # between cards held together
TREMBLE, TREMBLE_RATE = 3.0, 5.0
INSTANT = 1e-6


class Arm:
    def __init__(self, script: Script, reach: Reach, lens: Lens) -> None:
        self._script = script
        self._reach = reach
        self._outside = outside(lens, reach.bearing)
        self._shoulder = self._outside.moved(down=-SHOULDER)
        self._face = Prop.BARE_ARM if Hazard.BARE_ARMS in script.scenario.hazards else Prop.ARM

    def things(self, t: float) -> list[Thing]:
        """A leg of the journey runs from one stop's `down` to the next one's."""
        reach = self._reach
        previous = next((stop for stop in reversed(reach.stops) if stop.down <= t), None)
        coming = next((stop for stop in reach.stops if stop.down > t), None)
        start, end = previous.leave if previous else reach.start, coming.arrive if coming else reach.end
        share = _eased((t - start) / (end - start), from_rest=bool(previous), to_rest=bool(coming))
        source, target = (self._trembling(stop.pose, t) if stop else self._outside for stop in (previous, coming))
        faces = coming.brings if coming else reach.takes
        lay = _poses(faces, source, self._script.table_at(previous.down - INSTANT) if previous else None)
        will_lie = _poses(faces, target, self._script.table_at(coming.down) if coming else None)
        zoom = 1 + LIFT * (1 if reach.errand is Errand.HOVER else math.sin(math.pi * share))
        held = [
            Thing(face, between(first, last, share), zoom=zoom)
            for face, first, last in zip(faces, lay, will_lie, strict=True)
        ]
        return [*held, self._holding(between(source, target, share))]

    def _trembling(self, pose: Pose, t: float) -> Pose:
        if self._reach.errand not in (Errand.HOVER, Errand.TIDY):
            return pose
        return pose.moved(TREMBLE * math.sin(TREMBLE_RATE * t), TREMBLE * math.cos(0.7 * TREMBLE_RATE * t))

    def _holding(self, grip: Pose) -> Thing:
        pointing = math.degrees(math.atan2(grip.x - self._shoulder.x, self._shoulder.y - grip.y))
        whose = self._script.scenario.players.index(self._reach.player)
        return Thing(self._face, Pose(grip.x, grip.y, pointing).moved(down=GRIP), whose)


def outside(lens: Lens, bearing: float) -> Pose:
    """The nearest point out of sight on that bearing, facing away from the table."""
    to_picture, margin = projection(lens, Pose()), OUT_OF_SIGHT * lens.height / lens.span

    def hidden(pose: Pose) -> bool:
        x, y, depth = to_picture @ (pose.x, pose.y, 1)
        return not (-margin < x / depth < lens.width + margin and -margin < y / depth < lens.height + margin)

    return next(filter(hidden, (Pose(angle=bearing).moved(down=-far) for far in count(lens.span / 2, 10))))


def between(first: Pose, last: Pose, share: float) -> Pose:
    """A card looks the same turned half round, so it turns the shorter way and ends as `last` lies."""
    turn = (last.angle - first.angle + 90) % 180 - 90
    x, y = first.x + (last.x - first.x) * share, first.y + (last.y - first.y) * share
    return Pose(x, y, last.angle - turn * (1 - share))


def _poses(faces: Sequence[Face], hand: Pose, table: Tabletop | None) -> list[Pose]:
    """Where each card lies on that table or, if it is not there, in the hand."""
    lying = {card.face: card.pose for card in table.cards()} if table else {}
    return [
        lying.get(face) or hand.moved(number * FAN_STEP, turn=number * FAN_TURN) for number, face in enumerate(faces)
    ]


def _eased(share: float, from_rest: bool, to_rest: bool) -> float:
    share = min(1.0, max(0.0, share))
    if from_rest and to_rest:
        return share * share * (3 - 2 * share)
    return share * share if from_rest else share * (2 - share)
