"""Where the players sit, and where they keep their cards, their chips and the stock. Lengths are millimetres."""

import math
from itertools import accumulate
from random import Random

from referee.simulator.painter.scene import Pose
from referee.simulator.scenario import Hazard, Scenario
from referee.simulator.script import LEFT, RIGHT, Posture

SEAT_SCATTER_DEGREES = 9.0
UNEVEN_GAPS = (0.7, 1.45)  # the narrowest and the widest, before they are scaled to go round the table
LEFT_HANDED_ODDS, FACE_UP_ODDS = 0.25, 0.45
# How far inside the picture's edge each is kept, where the piles leave room.
CARDS_INSET, FREE_HAND_INSET, PURSE_INSET = (30.0, 110.0), (-20.0, 110.0), (40.0, 80.0)
ASIDE = 105.0  # from the cards held to the free hand on one side, and to the purse on the other
CLEAR_OF_PILES = 50.0
OUT_OF_VIEW = 110.0  # beyond the picture's edge
SIDE_BEARINGS = (*range(60, 121, 10), *range(240, 301, 10))  # where the picture is wider than the layout


class Seating:
    def __init__(self, scenario: Scenario, chance: Random, span: float, piles_end: float) -> None:
        self._scenario, self._span, self._nearest = scenario, span, piles_end + CLEAR_OF_PILES
        self._own_chance = Random(f"seating {scenario.seed}")
        count = len(scenario.players)
        first, steps = chance.uniform(0, 360), [number * (360 / count) for number in range(count)]
        if Hazard.UNEVEN_SEATS in scenario.hazards:
            gaps = [self._own_chance.uniform(*UNEVEN_GAPS) for _ in range(count)]
            steps = [360 * so_far / sum(gaps) for so_far in accumulate(gaps[:-1], initial=0.0)]
        self.bearings = {
            name: (first + step + chance.uniform(-SEAT_SCATTER_DEGREES, SEAT_SCATTER_DEGREES)) % 360
            for name, step in zip(scenario.players, steps, strict=True)
        }
        self.postures = {name: self._posture(bearing) for name, bearing in self.bearings.items()}
        self._taken = [pose for posture in self.postures.values() for pose in (posture.cards, posture.purse)]

    def stock_place(self, origin: Pose) -> Pose:
        """Seen from the middle of the layout."""
        if Hazard.STOCK_OUT_OF_VIEW in self._scenario.hazards:
            bearing = self._own_chance.uniform(0, 360)
            return _at(bearing, self._edge(bearing) + OUT_OF_VIEW).seen_from(origin)
        return self.claim_spot().seen_from(origin) if Hazard.STOCK_ASIDE in self._scenario.hazards else Pose()

    def claim_spot(self, clearance: float = 15.0) -> Pose:
        """The emptiest place beside the layout, which is then no longer empty."""
        spots = [_at(bearing, self._nearest + clearance) for bearing in SIDE_BEARINGS]
        self._taken.append(max(spots, key=lambda spot: min(map(spot.distance_to, self._taken))))
        return self._taken[-1]

    def towards(self, player: str, start: Pose, share: float) -> Pose:
        """That share of the way from `start` to a player's cards, turned for them to read."""
        end = self.postures[player].cards
        return Pose(start.x + share * (end.x - start.x), start.y + share * (end.y - start.y), end.angle)

    def _posture(self, bearing: float) -> Posture:
        chance = self._own_chance
        left_handed = chance.random() < LEFT_HANDED_ODDS and Hazard.EITHER_HAND in self._scenario.hazards
        side = LEFT if left_handed else RIGHT
        cards = self._inside(bearing, CARDS_INSET)
        aside = side * math.degrees(math.atan2(ASIDE, cards.distance_to(Pose())))
        free_hand, purse = self._inside(bearing - aside, FREE_HAND_INSET), self._inside(bearing + aside, PURSE_INSET)
        return Posture(side, cards, free_hand, purse, chance.random() < FACE_UP_ODDS, chance.uniform(0.6, 1))

    def _inside(self, bearing: float, inset: tuple[float, float]) -> Pose:
        return _at(bearing, max(self._nearest, self._edge(bearing) - self._own_chance.uniform(*inset)))

    def _edge(self, bearing: float) -> float:
        """From the middle of the picture to its edge."""
        direction = Pose(angle=bearing).moved(down=-1)
        return self._span / 2 / max(abs(direction.x) / self._scenario.aspect, abs(direction.y))


def _at(bearing: float, radius: float) -> Pose:
    """Facing the middle."""
    return Pose(angle=bearing + 180).moved(down=radius)
