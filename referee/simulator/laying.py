"""How these players put cards down: in a stand's trays, or in fans that are never quite straight."""

from collections.abc import Sequence
from dataclasses import replace
from random import Random

from engine import Pile
from engine.cards import DECK
from engine.piles import PILES
from referee.simulator.painter.scene import CARD_HEIGHT, SLOT_STEP, STALL_RADIUS, Face, Pose, Prop, Thing, place_of
from referee.simulator.scenario import Hazard, Scenario
from referee.simulator.script import Cards, Tabletop

FAN_STEP = (22.0, 27.0)
FAN_LENGTH, LONG_FAN_LENGTH = 54.0, 125.0
SLOPPINESS = {"stand": 0.7, "table": 1.8, "long": 3.6}  # millimetres sideways, and degrees
HAND_STEP, HAND_WIDTH, HAND_GAP = 17.0, 200.0, 12.0
MARGIN = 28.0
TILT_ROOM = 1.1
MOST_TURNED = 28.0  # beyond 45 degrees, another slot would be nearest the top and be called N
CLUTTER_GAP, CLUTTER_ROW = 80.0, 130.0
CHIPS_IN_A_HEAP = 7


class Laying:
    def __init__(self, scenario: Scenario, chance: Random) -> None:
        self._scenario = scenario
        self._chance = chance
        long_fans = Hazard.LONG_FANS in scenario.hazards
        self._fan_length = 0 if scenario.stand else LONG_FAN_LENGTH if long_fans else FAN_LENGTH
        self._sloppiness = SLOPPINESS["stand" if scenario.stand else "long" if long_fans else "table"]
        self._squared = chance.sample(PILES, 5) if Hazard.HIDDEN_BOTTOM in scenario.hazards else []
        piles_end = STALL_RADIUS + self._fan_length + CARD_HEIGHT / 2
        self._hands_radius = piles_end + HAND_GAP + CARD_HEIGHT / 2
        shows_hands = scenario.rules.scoring in ("values", "penalty")
        self._cards_end = self._hands_radius + CARD_HEIGHT / 2 if shows_hands else piles_end
        self.span = 2 * (self._cards_end + MARGIN)
        if Hazard.TILT in scenario.hazards:
            self.span *= TILT_ROOM

    def empty_table(self) -> Tabletop:
        between = self._chance.uniform
        origin = Pose(between(-25, 25), between(-6, 6), between(-MOST_TURNED, MOST_TURNED))
        return Tabletop(origin, clutter=self._clutter())

    def add(self, table: Tabletop, pile: Pile, faces: Sequence[Face]) -> Tabletop:
        place, cards = table.origin.then(place_of(pile)), table.piles[pile]
        for face in faces:
            outward = self._next_outward(pile, -cards[-1].pose.seen_from(place).y) if cards else 0
            sideways, turn = (self._chance.gauss(0, self._sloppiness) for _ in range(2))
            cards += (Thing(face, place.moved(sideways, -outward, turn)),)
        return replace(table, piles={**table.piles, pile: cards})

    def show(self, table: Tabletop, player: str, bearing: float, faces: Sequence[Face]) -> Tabletop:
        """Spread a hand in a row that faces its seat."""
        middle = Pose(table.origin.x, table.origin.y, bearing + 180).moved(down=self._hands_radius)
        step, scatter = min(HAND_STEP, HAND_WIDTH / len(faces)), self._chance.gauss
        cards = tuple(
            Thing(face, middle.moved((number - (len(faces) - 1) / 2) * step, scatter(0, 1.5), scatter(0, 1)))
            for number, face in enumerate(faces)
        )
        return replace(table, shown={**table.shown, player: cards})

    def _next_outward(self, pile: Pile, top_outward: float) -> float:
        if pile in self._squared:
            return self._chance.uniform(0, 2)
        if self._scenario.stand:
            return (0 if pile.is_stall else SLOT_STEP) + self._chance.uniform(-1, 1)
        outward = top_outward + self._chance.uniform(*FAN_STEP)
        return outward if outward <= self._fan_length else top_outward + self._chance.uniform(-1, 1)

    def _clutter(self) -> tuple[Thing, ...]:
        chance, hazards = self._chance, self._scenario.hazards
        spots = [
            Pose(side * (self._cards_end + CLUTTER_GAP), row * CLUTTER_ROW, chance.uniform(0, 360))
            for side in (-1, 1)
            for row in (-1, 0, 1)
        ]
        chance.shuffle(spots)
        things = []
        if Hazard.SPARE_CARDS in hazards:
            things += [Thing(card, spots.pop()) for card in chance.sample(DECK, 2)]
        if Hazard.MUGS in hazards:
            things += [Thing(Prop.MUG, spots.pop(), variant) for variant in chance.sample(range(4), 2)]
        if Hazard.CHIPS in hazards:
            for heap in spots[-2:] * CHIPS_IN_A_HEAP:
                things.append(
                    Thing(Prop.CHIP, heap.moved(chance.gauss(0, 18), chance.gauss(0, 18)), chance.randrange(4))
                )
        return tuple(things)


def lift(table: Tabletop, pile: Pile, count: int) -> Tabletop:
    """Without the top `count` cards of a pile."""
    return replace(table, piles={**table.piles, pile: table.piles[pile][:-count]})


def knocked(table: Tabletop, origin: Pose) -> Tabletop:
    """With the whole layout carried to a new origin."""

    def carried(cards: Cards) -> Cards:
        return tuple(replace(card, pose=origin.then(card.pose.seen_from(table.origin))) for card in cards)

    return replace(table, origin=origin, piles={pile: carried(cards) for pile, cards in table.piles.items()})


def top_of(table: Tabletop, pile: Pile) -> Pose:
    cards = table.piles[pile]
    return cards[-1].pose if cards else table.origin.then(place_of(pile))


def faces_of(cards: Cards) -> tuple[Face, ...]:
    return tuple(card.face for card in cards)
