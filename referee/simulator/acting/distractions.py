"""What happens between plays and must cause no event."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from engine import Card, Pile
from engine.piles import PILES
from referee.simulator.painter.scene import Pose, Prop, Thing
from referee.simulator.scenario import Hazard
from referee.simulator.script import INDEX_ENDS, Disturbance, Errand
from referee.simulator.staging.laying import faces_of, knocked, lift, scattered, top_of, with_pile
from referee.simulator.staging.stage import PlannedStop, Stage

ODDS_OF_ONE, MOST_ODDS = 0.09, 0.7  # before each step of a turn, for each hazard that is switched on
KNOCK_SECONDS, KNOCK_STEPS = 0.3, 3
KNOCK_SHIFT, KNOCK_TURN = 12.0, 7.0
JOKER_LIES = 4.0
MUG_STANDS_SECONDS, PAUSE_SECONDS = (2.0, 4.0), (25.0, 45.0)
SPREAD_STEP, SPREAD_WIDTH = 16.0, 130.0
ONCE_A_GAME = (Hazard.LONG_PAUSE, Hazard.MOVED_MUG)


class Distractions:
    """The hazards take turns, so that even a short round meets most of them."""

    def __init__(self, stage: Stage) -> None:
        self._stage = stage
        self._chance = stage.chance
        self._home = stage.table.origin
        self._player = ""
        self._hand: Sequence[Card] = ()
        self._makers: dict[Hazard, Callable[[], None]] = {
            Hazard.HOVER: self._hover,
            Hazard.TIDY: self._tidy,
            Hazard.SQUARED_STOCK: self._square_stock,
            Hazard.JOKER: self._joker,
            Hazard.LEAN: self._lean,
            Hazard.GLARE: self._glare,
            Hazard.STAND_KNOCK: self._knock_stand,
            Hazard.CAMERA_KNOCK: self._knock_camera,
            Hazard.COVERED_LENS: partial(self._interrupt, Hazard.COVERED_LENS, 6.0),
            Hazard.LAMP: partial(self._interrupt, Hazard.LAMP, 0.5),
            Hazard.SHADOW: partial(self._meanwhile, Hazard.SHADOW, 3.0, 6.0),
            Hazard.EXPOSURE: partial(self._meanwhile, Hazard.EXPOSURE, 2.0, 5.0),
            Hazard.FOCUS: partial(self._meanwhile, Hazard.FOCUS, 1.5, 3.0),
            Hazard.DROPPED_FRAMES: self._drop_frames,
            Hazard.INSPECTING: self._inspect,
            Hazard.SPREAD_PILE: self._spread_pile,
            Hazard.SQUARED_PILE: self._square_pile,
            Hazard.MOVED_MUG: self._move_mug,
            Hazard.LONG_PAUSE: self._pause,
        }
        self._queue = [hazard for hazard in self._makers if hazard in stage.scenario.hazards]
        self._chance.shuffle(self._queue)

    def perhaps(self, player: str, hand: Sequence[Card]) -> None:
        stage = self._stage
        if self._chance.random() >= min(MOST_ODDS, ODDS_OF_ONE * (len(self._queue) + 1)) or not self._queue:
            return
        self._player, self._hand = player, hand
        if (hazard := self._queue.pop(0)) not in ONCE_A_GAME:
            self._queue.append(hazard)
        start, known = stage.now, len(stage.disturbances)
        self._makers[hazard]()
        end = max([stage.now, *(disturbance.end for disturbance in stage.disturbances[known:])])
        stage.moments.append((start, hazard, end))

    def _some_pile(self) -> Pile:
        return self._chance.choice([pile for pile in PILES if self._stage.table.piles[pile]])

    def _some_seat(self) -> Pose:
        return Pose(angle=self._chance.choice(list(self._stage.seats.values())))

    def _hover(self) -> None:
        pile, card, between = self._chance.choice(PILES), self._chance.choice(self._hand), self._chance.uniform
        above = top_of(self._stage.table, pile).moved(between(-10, 10), between(-25, 0), between(-20, 20))
        self._stage.reach(
            self._player, Errand.HOVER, [PlannedStop(pile, above, (card,), linger=between(1, 2.2))], [card]
        )

    def _tidy(self) -> None:
        stage, pile = self._stage, self._some_pile()
        faces = faces_of(stage.table.piles[pile])
        tidied = stage.lay(lift(stage.table, pile, len(faces)), pile, faces)
        stage.reach(self._player, Errand.TIDY, [replace(tidied, brings=(), linger=1.0)])

    def _square_stock(self) -> None:
        table = self._stage.table
        squared = replace(table, stock_turn=self._chance.uniform(-3, 3))
        self._stage.reach(
            self._player, Errand.TIDY, [PlannedStop("stock", table.stock_pose, table=squared, linger=0.8)]
        )

    def _joker(self) -> None:
        stage, pile = self._stage, self._some_pile()
        stage.reach(self._player, Errand.JOKER, [stage.lay(stage.table, pile, [Prop.JOKER])])
        stage.wait(JOKER_LIES)
        stage.reach(self._player, Errand.TAKE_BACK, [stage.pick_up(stage.table, pile, 1)], [Prop.JOKER])

    def _longest_pile(self) -> Pile:
        return max(PILES, key=lambda pile: (len(self._stage.table.piles[pile]), self._chance.random()))

    def _inspect(self) -> None:
        """A pile, or its top card, is carried towards the player, looked at and put back."""
        stage, pile = self._stage, self._some_pile()
        faces = faces_of(stage.table.piles[pile][self._chance.choice((0, -1)) :])
        near = stage.seating.towards(self._player, top_of(stage.table, pile), self._chance.uniform(0.4, 1))
        look = PlannedStop("seat", near, faces, linger=self._chance.uniform(1, 2.5))
        picked, put_back = stage.carry(pile, pile, len(faces))
        stage.reach(self._player, Errand.INSPECT, [picked, look, put_back])

    def _spread_pile(self) -> None:
        """A pile is spread out where it lies, to see what is in it, and closed again."""
        stage, pile = self._stage, self._longest_pile()
        cards = stage.table.piles[pile]
        step = min(SPREAD_STEP, SPREAD_WIDTH / len(cards))
        spread = tuple(
            replace(card, pose=cards[0].pose.moved(number * step, -number * step / 2, 3 * number))
            for number, card in enumerate(cards)
        )
        picked, put_back = stage.carry(pile, pile, len(cards))
        opened = PlannedStop(pile, spread[-1].pose, faces_of(cards), with_pile(stage.table, pile, spread), pushed=True)
        closing = replace(picked, pose=opened.pose, linger=self._chance.uniform(0.8, 2))
        stage.reach(self._player, Errand.INSPECT, [picked, opened, closing, replace(put_back, pushed=True)])

    def _square_pile(self) -> None:
        """A fan is pushed together, so that only its top card shows."""
        stage, pile = self._stage, self._longest_pile()
        cards = stage.table.piles[pile]
        squared = tuple(replace(card, pose=scattered(cards[0].pose, 0.7, self._chance)) for card in cards)
        pushed = PlannedStop(
            pile, squared[-1].pose, faces_of(cards), with_pile(stage.table, pile, squared), pushed=True
        )
        stage.reach(self._player, Errand.TIDY, [stage.pick_up(stage.table, pile, len(cards)), pushed])

    def _move_mug(self) -> None:
        """A mug is passed across the layout: one player stands it on the barest place, and the next takes it."""
        stage, players = self._stage, self._stage.scenario.players
        table, whose = stage.table, players.index(self._player)
        pile = min(PILES, key=lambda pile: (len(table.piles[pile]), self._chance.random()))
        mug = Thing(Prop.MUG, table.place(pile), whose)
        stage.reach(self._player, Errand.MUG, [PlannedStop(pile, mug.pose, (Prop.MUG,), replace(table, mug=mug))])
        stage.wait(self._chance.uniform(*MUG_STANDS_SECONDS))
        stage.reach(
            players[(whose + 1) % len(players)], Errand.MUG, [PlannedStop(pile, mug.pose, table=table)], [Prop.MUG]
        )

    def _pause(self) -> None:
        self._stage.wait(self._chance.uniform(*PAUSE_SECONDS))

    def _lean(self) -> None:
        self._interrupt(Hazard.LEAN, self._chance.uniform(4, 6), self._some_seat())

    def _glare(self) -> None:
        pile = self._some_pile()
        self._interrupt(Hazard.GLARE, 4.0, top_of(self._stage.table, pile).moved(*INDEX_ENDS[1]), pile)

    def _knock(self) -> Pose:
        shift, turn = KNOCK_SHIFT, KNOCK_TURN
        return Pose(*(self._chance.uniform(-most, most) for most in (1.5 * shift, shift, turn)))

    def _knock_stand(self) -> None:
        stage = self._stage
        stage.wait(KNOCK_SECONDS)
        step = self._home.then(self._knock()).seen_from(stage.table.origin)
        stage.disturb(Hazard.STAND_KNOCK, KNOCK_SECONDS, step)
        for _ in range(KNOCK_STEPS):
            stage.wait(KNOCK_SECONDS / KNOCK_STEPS)
            origin = stage.table.origin.moved(*(part / KNOCK_STEPS for part in (step.x, step.y, step.angle)))
            stage.tables.append((stage.now, knocked(stage.table, origin)))

    def _knock_camera(self) -> None:
        self._interrupt(Hazard.CAMERA_KNOCK, 2 * KNOCK_SECONDS, self._knock())

    def _drop_frames(self) -> None:
        """They go missing from whatever comes next."""
        start = self._stage.now + self._chance.uniform(0, 2)
        self._stage.disturbances.append(
            Disturbance(Hazard.DROPPED_FRAMES, start, start + self._chance.uniform(0.2, 0.7))
        )

    def _interrupt(self, hazard: Hazard, seconds: float, pose: Pose | None = None, pile: Pile | None = None) -> None:
        self._stage.disturb(hazard, seconds, pose, pile)
        self._stage.wait(seconds)

    def _meanwhile(self, hazard: Hazard, shortest: float, longest: float) -> None:
        self._stage.disturb(hazard, self._chance.uniform(shortest, longest), self._some_seat())
