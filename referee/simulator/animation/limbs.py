"""A player's arm, from wherever the hand is back to the shoulder. Lengths are millimetres."""

from dataclasses import dataclass, replace
from itertools import count
from random import Random

from referee.simulator.painter.optics import projection
from referee.simulator.painter.scene import FOREARM_LENGTH, Lens, Pose, Prop, Thing
from referee.simulator.scenario import Hazard, Scenario
from referee.simulator.script import LEFT

OUT_OF_SIGHT = 90.0  # how far past the picture's edge a hand and its card are hidden
SHOULDER = 260.0  # beyond that
SHOULDER_ASIDE = 100.0  # from the middle of the chest
GRIP = 6.0  # the fingertips stop this far short of a card's middle
BEND_DEGREES = (5.0, 16.0)  # between the forearm and the straight line from the shoulder
CHILD_SIZE, CHILD_REACH = 0.75, 400.0  # a child's head is never farther than this from the fingertips
SHADOW_LENGTH = (22.0, 45.0)  # of an arm in the air
SIDED = frozenset({Hazard.HELD_CARDS, Hazard.ELBOWS, Hazard.EITHER_HAND, Hazard.POT_UNDER_STOCK})


@dataclass(frozen=True, slots=True)
class Limb:
    scenario: Scenario
    whose: int
    side: int
    shoulder: Pose
    bend: float

    @classmethod
    def of(cls, scenario: Scenario, player: str, side: int, edge: Pose) -> "Limb":
        """`edge` is just out of sight towards the player. Without a hazard that needs two arms, one comes straight."""
        whose = scenario.players.index(player)
        aside = -side * SHOULDER_ASIDE if scenario.hazards & SIDED else 0
        bend = Random(f"elbow {scenario.seed} {whose}").uniform(*BEND_DEGREES) * (Hazard.ELBOWS in scenario.hazards)
        return cls(scenario, whose, side, edge.moved(aside, -SHOULDER), side * bend)

    def things(self, grip: Pose, turn: float = 0.0) -> list[Thing]:
        """With the fingers on `grip`, and the forearm turned by `turn` from its usual slant."""
        hazards = self.scenario.hazards
        bare, is_child = Hazard.BARE_ARMS in hazards, Hazard.CHILD in hazards and self.whose == 1
        straight = grip.facing(self.shoulder).moved(turn=180)
        hand, size = straight.moved(turn=turn - self.bend).moved(down=GRIP), CHILD_SIZE if is_child else 1.0
        mirrored = self.side == LEFT and bool(hazards & SIDED)
        parts = [Thing(Prop.BARE_ARM if bare else Prop.ARM, hand, self.whose, size, mirrored)]
        if Hazard.ELBOWS in hazards:
            forearm = replace(parts[0], face=Prop.BARE_FOREARM if bare else Prop.FOREARM)
            elbow = hand.moved(down=size * FOREARM_LENGTH, turn=2.5 * self.bend)
            parts = [forearm, Thing(Prop.UPPER_ARM, elbow, self.whose, size)]
        if is_child:
            parts.append(Thing(Prop.HEAD, straight.moved(-self.side * 110, CHILD_REACH), self.whose, size))
        return parts


def shadow_of(scenario: Scenario, height: float) -> tuple[float, float] | None:
    """Where the shadow of something falls. `height` is 1 for an arm in the air."""
    if Hazard.ARM_SHADOWS not in scenario.hazards:
        return None
    chance = Random(f"sun {scenario.seed}")
    tip = Pose(angle=chance.uniform(0, 360)).moved(down=height * chance.uniform(*SHADOW_LENGTH))
    return tip.x, tip.y


def outside(lens: Lens, bearing: float) -> Pose:
    """The nearest point out of sight on that bearing, facing away from the table."""
    to_picture, margin = projection(lens, Pose()), OUT_OF_SIGHT * lens.height / lens.span

    def hidden(pose: Pose) -> bool:
        x, y, depth = to_picture @ (pose.x, pose.y, 1)
        return not (-margin < x / depth < lens.width + margin and -margin < y / depth < lens.height + margin)

    return next(filter(hidden, (Pose(angle=bearing).moved(down=-far) for far in count(lens.span / 2, 10))))
