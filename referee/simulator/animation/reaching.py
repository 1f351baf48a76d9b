"""Where a reaching arm, and what it carries, is at a given moment. Lengths are millimetres."""

import math
from collections.abc import Sequence
from dataclasses import replace

from referee.simulator.animation.limbs import Limb, outside, shadow_of
from referee.simulator.painter.scene import Face, Lens, Pose, Prop, Thing
from referee.simulator.scenario import Hazard
from referee.simulator.script import Errand, Reach, Script, Tabletop

LIFT = 0.07  # how much larger a card looks in the air
FAN_STEP, FAN_TURN_DEGREES = 7.0, 5.0  # between cards held together
TREMBLE, TREMBLE_RADIANS_PER_SECOND = 3.0, 5.0
TREMBLING = (Errand.HOVER, Errand.TIDY, Errand.REST, Errand.INSPECT, Errand.HOLD_OUT, Errand.LIFT_STOCK)
OWN_SEAT_DEGREES = 30.0
HOLD_BELOW_MIDDLE = 30.0  # of a hand of cards
SHUTTER_SECONDS = 1 / 50
SLANT_SECONDS = 0.4  # for an arm to swing from its resting slant to this reach's
INSTANT = 1e-6


class ReachMotion:
    """Where hands are in view, a reach sets out from its player's cards. Otherwise it comes from outside."""

    def __init__(self, script: Script, reach: Reach, lens: Lens) -> None:
        self._script = script
        self.reach = reach
        scenario, seat = script.scenario, script.seats[reach.player]
        off_seat = (reach.bearing - seat + 180) % 360 - 180
        self.from_cards = Hazard.HELD_CARDS in scenario.hazards and abs(off_seat) < OWN_SEAT_DEGREES
        edge = outside(lens, seat if self.from_cards else reach.bearing)
        self._home = script.postures[reach.player].cards.moved(down=HOLD_BELOW_MIDDLE) if self.from_cards else edge
        self._slant = off_seat if self.from_cards else 0.0
        self._limb = Limb.of(scenario, reach.player, reach.side, edge)
        self._shadow = shadow_of(scenario, height=1)

    def things(self, t: float) -> list[Thing]:
        grip, height, covering, held = self._at(t)
        slant = self._slant * min(1, (t - self.reach.start) / SLANT_SECONDS, (self.reach.end - t) / SLANT_SECONDS)
        streak = (0.0, 0.0)
        if Hazard.MOTION_BLUR in self._script.scenario.hazards:
            earlier = self._at(t - SHUTTER_SECONDS)[0]
            streak = (grip.x - earlier.x, grip.y - earlier.y)

        def in_the_air(things: list[Thing], height: float) -> list[Thing]:
            shadow = (height * self._shadow[0], height * self._shadow[1]) if self._shadow and height > 0.1 else None
            return [replace(thing, streak=streak, shadow=shadow) for thing in things]

        arm = self._limb.things(grip, slant)
        return [
            *in_the_air(held[:1], height),
            *in_the_air(held[1:], 0),
            *covering,
            *in_the_air(arm, 0.6 + 0.4 * height),
        ]

    def _at(self, t: float) -> tuple[Pose, float, Sequence[Thing], list[Thing]]:
        """The grip, its height from 0 to 1, the cards that lie over those held, and those held.

        A leg of the journey runs from one stop's `down` to the next one's.
        """
        reach, script = self.reach, self._script
        previous = next((stop for stop in reversed(reach.stops) if stop.down <= t), None)
        coming = next((stop for stop in reach.stops if stop.down > t), None)
        start, end = previous.leave if previous else reach.start, coming.arrive if coming else reach.end
        share = eased((t - start) / (end - start), bool(previous) or self.from_cards, bool(coming) or self.from_cards)
        source, target = (self._trembling(stop.pose, t) if stop else self._home for stop in (previous, coming))
        faces = coming.brings if coming else reach.takes
        lay = _poses(faces, source, script.table_at(previous.down - INSTANT) if previous else None)
        will_lie = _poses(faces, target, script.table_at(coming.down) if coming else None)
        height = 1 if reach.errand is Errand.HOVER else 0 if coming and coming.pushed else math.sin(math.pi * share)
        held = [
            Thing(face, between(first, last, share), self._variant(face), 1 + LIFT * height)
            for face, first, last in zip(faces, lay, will_lie, strict=True)
        ]
        piles = script.table_at(t).piles
        covering = next((piles[pile] for pile in piles if coming and coming.under and pile == coming.place), ())
        grip = between(source, target, share)
        return grip.moved(down=HOLD_BELOW_MIDDLE * (reach.errand is Errand.HOLD_OUT)), height, covering, held

    def _variant(self, face: Face) -> int:
        mug = self._script.table_at(self.reach.start).mug
        return 0 if face is not Prop.MUG else mug.variant if mug else self._limb.whose

    def _trembling(self, pose: Pose, t: float) -> Pose:
        if self.reach.errand not in TREMBLING:
            return pose
        phase = TREMBLE_RADIANS_PER_SECOND * t
        return pose.moved(TREMBLE * math.sin(phase), TREMBLE * math.cos(0.7 * phase))


def between(first: Pose, last: Pose, share: float) -> Pose:
    """A card looks the same turned half round, so it turns the shorter way and ends as `last` lies."""
    turn = (last.angle - first.angle + 90) % 180 - 90
    x, y = first.x + (last.x - first.x) * share, first.y + (last.y - first.y) * share
    return Pose(x, y, last.angle - turn * (1 - share))


def eased(share: float, from_rest: bool = True, to_rest: bool = True) -> float:
    share = min(1.0, max(0.0, share))
    if from_rest and to_rest:
        return share * share * (3 - 2 * share)
    return share * share if from_rest else share * (2 - share)


def _poses(faces: Sequence[Face], hand: Pose, table: Tabletop | None) -> list[Pose]:
    """Where each card lies on that table or, if it is not there, in the hand."""
    lying = {card.face: card.pose for card in table.cards()} if table and faces else {}
    return [
        lying.get(face) or hand.moved(number * FAN_STEP, turn=number * FAN_TURN_DEGREES)
        for number, face in enumerate(faces)
    ]
