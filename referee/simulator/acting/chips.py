"""Chips in view: the purses, payments into the pot, and the pot poured out to be counted."""

import math
from collections import Counter
from dataclasses import replace
from itertools import product

from referee.simulator.painter.furniture import CHIP_COLOURS, CHIP_WIDTH
from referee.simulator.painter.scene import Pose, Prop, Thing
from referee.simulator.scenario import Hazard
from referee.simulator.script import Errand, Reach, Tabletop
from referee.simulator.staging.laying import scattered
from referee.simulator.staging.stage import PlannedStop, Stage

PURSE_SCATTER, POT_SCATTER, POT_UNDER_SCATTER = 12.0, 14.0, 5.0  # millimetres
POURED_GAP, POURED_CLEARANCE = CHIP_WIDTH + 1, 40.0
CLEAR_OF_A_HAND, FINGERS_TO_WRIST = 60.0, (0, 50, 100, 150)
SLIDES = sorted(product(range(-200, 201, 8), repeat=2), key=lambda slide: math.hypot(*slide))
MOST_SEEN_IN_A_HAND = 4
STOCK_HELD_SECONDS = 1.9  # long enough for the other hand to come and go
STOCK_HELD_SHARE = 0.45  # of the way to its holder


class Chips:
    """Does nothing unless the rules have chips and a hazard shows them."""

    def __init__(self, stage: Stage) -> None:
        self._stage = stage
        scenario = stage.scenario
        shown = scenario.hazards & {Hazard.PURSES, Hazard.POT_UNDER_STOCK, Hazard.POURED_POT}
        self.in_view = bool(shown and scenario.rules.chips)
        self.under_stock = Hazard.POT_UNDER_STOCK in scenario.hazards
        in_middle = self.under_stock or scenario.on_stand
        self._side_pot = stage.seating.claim_spot() if self.in_view and not in_middle else None
        self._paid: Counter[str] = Counter()
        self._pouring_spot: Pose | None = None

    def share_out(self) -> None:
        if not self.in_view:
            return
        stage, players = self._stage, self._stage.scenario.players
        self._paid.clear()
        each = stage.scenario.rules.chips // len(players)
        purses = {
            name: self._heap(posture.purse, PURSE_SCATTER, each) for name, posture in stage.seating.postures.items()
        }
        stage.change(replace(stage.table, purses=purses, pot=(), is_poured=False))

    def pay_up(self, player: str, fines: int, unseen: bool = False) -> None:
        """The player pays whatever is still owed of the ante and of this round's `fines`."""
        stage = self._stage
        count = stage.scenario.rules.ante_chips + fines - self._paid[player]
        if not self.in_view or count <= 0:
            return
        self._paid[player] += count
        if unseen:
            stage.change(self._paid_in(self._taken_out(stage.table, player, count), count))
        elif self.under_stock and stage.table.stock:
            self._pay_under_stock(player, count)
        else:
            taken = PlannedStop(
                "seat", stage.seating.postures[player].purse, table=self._taken_out(stage.table, player, count)
            )
            stage.reach(player, Errand.PAY, [taken, self._dropping(taken.table or stage.table, count)])

    def pour_out(self, winner: str) -> Reach:
        """The winner takes the pot, and spreads it beside the layout with no chip on another."""
        stage, table = self._stage, self._stage.table
        self._pouring_spot = spot = self._pouring_spot or stage.seating.claim_spot(POURED_CLEARANCE)
        poured: list[Thing] = []
        for chip in table.pot:
            poured.append(replace(chip, pose=self._free_place(spot, poured)))
        after = replace(table, pot=tuple(self._brought_into_view(poured)), is_poured=True)
        visits = [
            PlannedStop("pot", self._pot(), table=replace(table, pot=()), linger=0.4),
            PlannedStop("seat", spot, _in_a_hand(len(poured)), after, linger=0.8),
        ]
        return stage.reach(winner, Errand.POUR, visits)

    def _pay_under_stock(self, player: str, count: int) -> None:
        """One hand holds the stock aside while the other drops the chips."""
        stage, stock = self._stage, self._stage.table.stock
        lifted = replace(self._taken_out(stage.table, player, count), stock=0)
        dropping, home = self._dropping(lifted, count), lifted.stock_pose
        backs = (Prop.BACK,) * min(stock, 2)
        visits = [
            PlannedStop("stock", home, table=lifted),
            PlannedStop(
                "seat", stage.seating.towards(player, home, STOCK_HELD_SHARE), backs, linger=STOCK_HELD_SECONDS
            ),
            PlannedStop("stock", home, backs, replace(dropping.table or lifted, stock=stock)),
        ]
        lifting = stage.reach(player, Errand.LIFT_STOCK, visits)
        stage.gesture(player, Errand.PAY, [dropping], lifting.stops[1].arrive, -lifting.side)

    def _pot(self) -> Pose:
        table = self._stage.table
        return self._side_pot or (table.stock_pose if self.under_stock else table.origin)

    def _dropping(self, table: Tabletop, count: int) -> PlannedStop:
        return PlannedStop("pot", self._pot(), _in_a_hand(count), self._paid_in(table, count))

    def _taken_out(self, table: Tabletop, player: str, count: int) -> Tabletop:
        return replace(table, purses={**table.purses, player: table.purses[player][:-count]})

    def _paid_in(self, table: Tabletop, count: int) -> Tabletop:
        scatter = POT_SCATTER if self._side_pot else POT_UNDER_SCATTER
        return replace(table, pot=table.pot + self._heap(self._pot(), scatter, count))

    def _heap(self, middle: Pose, scatter: float, count: int) -> tuple[Thing, ...]:
        chance = self._stage.chance
        return tuple(
            Thing(Prop.CHIP, scattered(middle, scatter, chance), chance.randrange(len(CHIP_COLOURS) - 1))
            for _ in range(count)
        )

    def _free_place(self, middle: Pose, lying: list[Thing]) -> Pose:
        """A chip rolls outward, by a winding way, until it touches no other."""
        radius, chance = 0.0, self._stage.chance
        while True:
            turn = chance.uniform(0, math.tau)
            place = middle.moved(radius * math.cos(turn), radius * math.sin(turn), math.degrees(turn))
            if all(place.distance_to(chip.pose) >= POURED_GAP for chip in lying):
                return place
            radius += 0.5

    def _brought_into_view(self, poured: list[Thing]) -> list[Thing]:
        """A chip that is out of the picture, among the piles or under a resting hand goes to the nearest free place.

        This draws no random number and takes no time, so the rest of the film is the same either way.
        """
        stage, chips = self._stage, list(poured)
        half_height = stage.laying.span / 2
        right, bottom = half_height * stage.scenario.aspect - CHIP_WIDTH / 2, half_height - CHIP_WIDTH / 2
        purses = [chip for purse in stage.table.purses.values() for chip in purse]
        sitting = stage.seating.postures.values() if Hazard.HELD_CARDS in stage.scenario.hazards else ()
        fingers = [hand for posture in sitting for hand in (posture.free_hand, posture.cards)]
        hands = [pose.moved(down=back) for pose in fingers for back in FINGERS_TO_WRIST]

        def is_shown(pose: Pose) -> bool:
            return (
                abs(pose.x) <= right
                and abs(pose.y) <= bottom
                and pose.distance_to(Pose()) >= stage.laying.piles_end + CHIP_WIDTH / 2
                and all(pose.distance_to(hand) >= CLEAR_OF_A_HAND for hand in hands)
            )

        for number, chip in enumerate(poured):
            if not is_shown(chip.pose):
                others = chips[:number] + chips[number + 1 :] + purses
                shown = filter(is_shown, (chip.pose.moved(*slide) for slide in SLIDES))
                free = (pose for pose in shown if all(pose.distance_to(other.pose) >= POURED_GAP for other in others))
                chips[number] = replace(chip, pose=next(free, chip.pose))
        return chips


def _in_a_hand(count: int) -> tuple[Prop, ...]:
    return (Prop.CHIP,) * min(count, MOST_SEEN_IN_A_HAND)
