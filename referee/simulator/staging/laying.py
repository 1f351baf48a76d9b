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
GRID_PITCH, GRID_MOST_TURNED = (88.0, 108.0), 12.0
SIDEWAYS_STEP, SIDEWAYS_LENGTH = (13.0, 16.0), 33.0
DROPPED_STEP, DROPPED_SCATTER = 14.0, 7.0


class Laying:
    def __init__(self, scenario: Scenario, chance: Random) -> None:
        self._scenario = scenario
        self._chance = chance
        long_fans = Hazard.LONG_FANS in scenario.hazards
        self._fan_length = 0 if scenario.on_stand else LONG_FAN_LENGTH if long_fans else FAN_LENGTH
        self._sloppiness = SLOPPINESS["stand" if scenario.on_stand else "long" if long_fans else "table"]
        self._squared = chance.sample(PILES, 5) if Hazard.HIDDEN_BOTTOM in scenario.hazards else []
        self._grid = Hazard.GRID in scenario.hazards
        self._inward = Hazard.FANS_INWARD in scenario.hazards and not self._grid
        self.piles_end = piles_end = STALL_RADIUS + self._fan_length + CARD_HEIGHT / 2
        self._hands_radius = piles_end + HAND_GAP + CARD_HEIGHT / 2
        shows_hands = scenario.rules.scoring in ("values", "penalty")
        self._cards_end = self._hands_radius + CARD_HEIGHT / 2 if shows_hands else piles_end
        self.span = 2 * (self._cards_end + MARGIN)
        if Hazard.TILT in scenario.hazards:
            self.span *= TILT_ROOM

    def empty_table(self) -> Tabletop:
        between = self._chance.uniform
        most_turned = GRID_MOST_TURNED if self._grid else MOST_TURNED
        origin = Pose(between(-25, 25), between(-6, 6), between(-most_turned, most_turned))
        return Tabletop(origin, clutter=self._clutter(), places={pile: self._place(pile) for pile in PILES})

    def add(self, table: Tabletop, pile: Pile, faces: Sequence[Face]) -> Tabletop:
        place, cards, heading = table.place(pile), table.piles[pile], self._fan_heading(pile)
        fan = place.moved(turn=heading)
        for face in faces:
            along = self._next_along(pile, -cards[-1].pose.seen_from(fan).y, heading % 180 != 0) if cards else 0
            across, turn = (self._chance.gauss(0, self._sloppiness) for _ in range(2))
            cards += (Thing(face, fan.moved(across, -along, turn - heading)),)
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

    def drop(self, table: Tabletop, player: str, where: Pose, faces: Sequence[Face]) -> Tabletop:
        """Let a hand fall face up, with no care that each card shows."""
        left = where.moved(-DROPPED_STEP * (len(faces) - 1) / 2)
        cards = tuple(
            Thing(face, scattered(left.moved(number * DROPPED_STEP), DROPPED_SCATTER, self._chance))
            for number, face in enumerate(faces)
        )
        return replace(table, shown={**table.shown, player: cards})

    def _place(self, pile: Pile) -> Pose:
        if self._grid:
            column, row = ("E" in pile) - ("W" in pile), ("S" in pile) - ("N" in pile)
            return Pose(column * GRID_PITCH[0], row * GRID_PITCH[1])
        return place_of(pile).moved(down=-self._fan_length) if self._inward else place_of(pile)

    def _fan_heading(self, pile: Pile) -> float:
        """Which way a pile grows, in degrees from its bottom card's top edge."""
        if self._grid:
            return {Pile.E: 90, Pile.W: 270}.get(pile, 180 if "S" in pile else 0)
        if self._inward:
            return 180
        return 90 if Hazard.FANS_SIDEWAYS in self._scenario.hazards else 0

    def _next_along(self, pile: Pile, top_along: float, sideways: bool) -> float:
        if pile in self._squared:
            return self._chance.uniform(0, 2)
        if self._scenario.on_stand:
            return (0 if pile.is_stall else SLOT_STEP) + self._chance.uniform(-1, 1)
        step, length = (SIDEWAYS_STEP, SIDEWAYS_LENGTH) if sideways else (FAN_STEP, self._fan_length)
        along = top_along + self._chance.uniform(*step)
        return along if along <= length else top_along + self._chance.uniform(-1, 1)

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


def scattered(pose: Pose, spread: float, chance: Random) -> Pose:
    """Off by about `spread` millimetres each way, and as many degrees."""
    return pose.moved(*(chance.gauss(0, spread) for _ in range(3)))


def with_pile(table: Tabletop, pile: Pile, cards: Cards) -> Tabletop:
    return replace(table, piles={**table.piles, pile: cards})


def lift(table: Tabletop, pile: Pile, count: int) -> Tabletop:
    """Without the top `count` cards of a pile."""
    return with_pile(table, pile, table.piles[pile][:-count])


def knocked(table: Tabletop, origin: Pose) -> Tabletop:
    """With the whole layout carried to a new origin."""

    def carried(cards: Cards) -> Cards:
        return tuple(replace(card, pose=origin.then(card.pose.seen_from(table.origin))) for card in cards)

    return replace(table, origin=origin, piles={pile: carried(cards) for pile, cards in table.piles.items()})


def top_of(table: Tabletop, pile: Pile) -> Pose:
    cards = table.piles[pile]
    return cards[-1].pose if cards else table.place(pile)


def faces_of(cards: Cards) -> tuple[Face, ...]:
    return tuple(card.face for card in cards)
