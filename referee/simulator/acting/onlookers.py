"""What the other players do with their arms while one of them plays."""

from collections.abc import Mapping, Sequence

from engine import Card, Pile
from engine.piles import PILES, STALLS
from referee.simulator.painter.scene import Fan
from referee.simulator.scenario import Hazard
from referee.simulator.script import Errand
from referee.simulator.staging.laying import top_of
from referee.simulator.staging.stage import PlannedStop, Stage

ODDS = {Hazard.POINTING: 0.08, Hazard.RESTING_ARMS: 0.08, Hazard.CARDS_BY_STALL: 0.14}  # before each step of a turn
POINT_SECONDS, REST_SECONDS, HOLD_OUT_SECONDS = (0.3, 0.8), (1.0, 3.0), (2.5, 6.0)
FINGERTIPS_PAST_PILE = (110.0, 210.0)  # millimetres, when the wrist or the forearm lies on it
CARDS_FROM_STALL = (55.0, 95.0)
PILES_WITHIN_AN_ELBOW = 3


def perhaps_gesture(stage: Stage, player: str, hands: Mapping[str, Sequence[Card]]) -> None:
    hazard = next((hazard for hazard, odds in ODDS.items() if stage.has(hazard, odds)), None)
    idle = [name for name in hands if name != player and not stage.is_gesturing(name, stage.now)]
    if not hazard or not idle:
        return
    chance, table = stage.chance, stage.table
    onlooker = chance.choice(idle)
    posture = stage.seating.postures[onlooker]
    nearest = sorted(PILES, key=lambda pile: table.place(pile).distance_to(posture.cards))
    if hazard is Hazard.POINTING:
        pile = chance.choice(PILES)
        visit = PlannedStop(pile, top_of(table, pile), linger=chance.uniform(*POINT_SECONDS))
        gesture = stage.gesture(onlooker, Errand.POINT, [visit], stage.now, posture.side)
    elif hazard is Hazard.RESTING_ARMS:
        visit = resting(stage, onlooker, chance.choice(nearest[:PILES_WITHIN_AN_ELBOW]))
        gesture = stage.gesture(onlooker, Errand.REST, [visit], stage.now, posture.side)
    elif stall := next((pile for pile in nearest[:4] if pile in STALLS and not table.piles[pile]), None):
        beside = table.place(stall).facing(posture.cards).moved(down=-chance.uniform(*CARDS_FROM_STALL), turn=180)
        cards = (Fan(tuple(hands[onlooker])),)
        visit = PlannedStop("seat", beside, cards, linger=chance.uniform(*HOLD_OUT_SECONDS))
        gesture = stage.gesture(onlooker, Errand.HOLD_OUT, [visit], stage.now, -posture.side, cards)
    else:
        return
    stage.moments.append((gesture.start, hazard, gesture.end))


def resting(stage: Stage, player: str, pile: Pile) -> PlannedStop:
    """The hand goes past the pile, so that the forearm lies on it."""
    on_pile = top_of(stage.table, pile).facing(stage.seating.postures[player].free_hand)
    fingertips = on_pile.moved(down=stage.chance.uniform(*FINGERTIPS_PAST_PILE))
    return PlannedStop(pile, fingertips, linger=stage.chance.uniform(*REST_SECONDS))
