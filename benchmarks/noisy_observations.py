"""What an imperfect camera would report of a simulated game, worked out from its script with no pixels."""

import math
from collections.abc import Iterator
from random import Random

import msgspec

from engine.cards import DECK, Card
from engine.piles import PILES, Pile
from referee.judge.rereading import twin
from referee.judge.seats import degrees_apart
from referee.simulator import script as scripts
from referee.simulator.painter.scene import CARD_HEIGHT, Prop, Thing
from referee.simulator.scenario import Hazard
from vision.observations import Observation, Reach, SeenCard, Sighting, Spread, Touch

STEP_SECONDS = 0.2
SETTLING_SECONDS = 0.1
BEARING_DEGREES = 4.0
# Chances, each for one card at one place or for one reach.
BURIED_MISSED, DOUBTFUL, MISREAD, PHANTOM = 0.03, 0.03, 0.01, 0.002
BACK_NOT_CAUGHT, BACK_MISSED, REACH_MISSED, GLIMPSED = 0.05, 0.02, 0.003, 0.9
SECOND_LOOK_SECONDS = 0.6  # after this a misread card is read rightly
SETTLED_SECONDS = 1.0  # glare misreads a card confidently only after this; sooner, no judge could tell
UNDER_ARM_DEGREES = 35.0
BLINDING = (Hazard.HIDDEN_TABLE, Hazard.COVERED_LENS)


class NoisyCamera:
    def __init__(self, script: scripts.Script) -> None:
        self._script, self._chance = script, Random(script.scenario.seed)
        self._touches: dict[Pile, Touch] = {}
        self._readings: dict[tuple[Card, Pile], tuple[float, float]] = {}
        self._visible: dict[Pile, tuple[scripts.Tabletop, scripts.Cards]] = {}
        self._handled: set[Pile] = set()
        self._coming = sorted(script.reaches, key=lambda reach: -reach.start)
        self._in_view: list[scripts.Reach] = []

    def __iter__(self) -> Iterator[Observation]:
        """As the eyes do: when something has changed, and otherwise once a second."""
        last = Observation(-math.inf)
        for step in range(int(self._script.seconds / STEP_SECONDS)):
            seen = self._observe(round(step * STEP_SECONDS, 1))
            if seen.t - last.t >= 1 or msgspec.structs.replace(seen, t=last.t) != last:
                yield (last := seen)

    def _observe(self, t: float) -> Observation:
        table, now = self._script.table_at(t), [d for d in self._script.disturbances if d.start <= t <= d.end]
        while self._coming and self._coming[-1].start <= t:
            self._in_view.append(self._coming.pop())
        ended = [reach for reach in self._in_view if reach.end + SETTLING_SECONDS < t]
        self._in_view = [reach for reach in self._in_view if reach not in ended]
        if any(disturbance.kind in BLINDING for disturbance in now):
            return Observation(t)
        reaches = tuple(found for reach in ended for found in self._note(reach))
        hidden = {stop.place for reach in self._in_view for stop in reach.stops}
        for bearing in [r.bearing for r in self._in_view] + [d.pose.angle for d in now if d.kind is Hazard.LEAN]:
            hidden |= {
                p
                for at, p in enumerate(PILES)
                if degrees_apart(45 * at + table.origin.angle, bearing) < UNDER_ARM_DEGREES
            }
        glared = {d.pile: d.start for d in now if d.kind is Hazard.GLARE}
        sightings = tuple(self._sighting(pile, table, glared.get(pile), t) for pile in PILES if pile not in hidden)
        self._handled &= hidden
        groups = [(self._script.seats[name], cards) for name, cards in table.shown.items()]
        groups += [(math.degrees(math.atan2(thing.pose.x, -thing.pose.y)), (thing,)) for thing in table.clutter]
        spreads = tuple(
            Spread(bearing, tuple(SeenCard(str(c.face), 0.99, 2) for c in cards if isinstance(c.face, Card)))
            for bearing, cards in groups
        )
        return Observation(t, sightings, reaches, spreads, busy=bool(hidden), stock=table.stock > 0)

    def _note(self, reach: scripts.Reach) -> Iterator[Reach]:
        chance = self._chance
        for stop in reach.stops:
            bearing = (reach.bearing + chance.gauss(0, BEARING_DEGREES)) % 360
            if isinstance(stop.place, Pile):
                so_far = self._touches[stop.place] if stop.place in self._handled else Touch(0, None, first=bearing)
                caught = [
                    str(face) for face in stop.brings[:1] if isinstance(face, Card) and chance.random() < GLIMPSED
                ]
                seconds = so_far.seconds + stop.leave - stop.arrive + chance.uniform(0.1, 0.3)
                self._touches[stop.place] = Touch(
                    stop.down, bearing, seconds, (*so_far.glimpsed, *caught), so_far.first
                )
                self._handled.add(stop.place)
            elif stop.place == "stock" and chance.random() > REACH_MISSED:
                shows = Prop.BACK in reach.takes and chance.random() > BACK_MISSED
                back = chance.uniform(0.2, 0.9) if shows else chance.uniform(0, 0.04)
                yield Reach(stop.down, bearing, None if chance.random() < BACK_NOT_CAUGHT else back)

    def _sighting(self, pile: Pile, table: scripts.Tabletop, glared: float | None, t: float) -> Sighting:
        if self._visible.get(pile, (None,))[0] is not table:
            self._visible[pile] = table, table.visible(pile)
        things = self._visible[pile][1]
        cards = [self._read(thing, pile, thing is things[-1], glared, table, t) for thing in things]
        if self._chance.random() < PHANTOM:
            cards.append(SeenCard(str(self._chance.choice(DECK)), self._chance.uniform(0.3, 0.6), 1, 1.5, False))
        unreadable = bool(things) and things[-1].face is Prop.JOKER
        return Sighting(pile, tuple(filter(None, cards)), self._touches.get(pile), unreadable)

    def _read(
        self, thing: Thing, pile: Pile, on_top: bool, glared: float | None, table: scripts.Tabletop, t: float
    ) -> SeenCard | None:
        if not isinstance(card := thing.face, Card):
            return None
        luck, since = self._readings.setdefault((card, pile), (self._chance.random(), t))
        offset = thing.pose.seen_from(table.origin)
        reach = math.hypot(offset.x, offset.y) / CARD_HEIGHT
        if glared is not None and on_top:
            return SeenCard(
                str(twin(card) if luck < 0.5 else Random(luck).choice(DECK)),
                0.95 if glared - since > SETTLED_SECONDS else 0.6,
                2,
                reach,
            )
        if not on_top and luck > 1 - BURIED_MISSED:
            return None
        if luck < MISREAD and t - since < SECOND_LOOK_SECONDS:
            return SeenCard(str(twin(card) if luck < MISREAD / 2 else Random(luck).choice(DECK)), 0.7, 1, reach)
        return SeenCard(str(card), 0.75 if MISREAD < luck < MISREAD + DOUBTFUL else 0.99, 2, reach, on_top)
