"""A player's two hands and held cards at the picture's edge, while they are not reaching. Lengths are millimetres."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from random import Random

from engine import Card
from referee.simulator.animation.limbs import Limb, outside, shadow_of
from referee.simulator.animation.reaching import HOLD_BELOW_MIDDLE, ReachMotion, between, eased
from referee.simulator.painter.scene import Face, Fan, Lens, Prop, Shift, Swaying, Thing
from referee.simulator.script import Errand, Script, Tabletop

TO_CARDS_SECONDS = 0.7  # the free hand goes to the cards before each reach, and back afterwards
STEPS_TO_CARDS = 8
SWAYS = ((10.0, 0.5), (4.5, 1.7), (1.5, 4.3))  # how far, and about how many radians a second
TURN_DEGREES, TURN_STEP_DEGREES, TURN_RADIANS_PER_SECOND = 3.0, 1.5, 0.4


class SittingMotion:
    def __init__(self, script: Script, player: str, lens: Lens) -> None:
        self._script, self._player, self._posture = script, player, script.postures[player]
        edge, side = outside(lens, script.seats[player]), self._posture.side
        self._free, self._holding = (Limb.of(script.scenario, player, hand, edge) for hand in (side, -side))
        self._reaches = [reach for reach in script.reaches if reach.player == player]
        self._shadow = shadow_of(script.scenario, height=0.6)
        self._grip = self._posture.cards.moved(down=HOLD_BELOW_MIDDLE)
        self._unplayed: tuple[Tabletop | None, list[Card]] = (None, [])
        self._held = lru_cache(1)(self._holding_hand)
        self._free_hands = [
            self._shadowed(self._free.things(between(self._posture.free_hand, self._grip, step / STEPS_TO_CARDS)))
            for step in range(STEPS_TO_CARDS + 1)
        ]
        chance = Random(f"fidget {script.scenario.seed} {player}")
        # One set of waves for each axis of each hand.
        self._waves = [
            [(size, rate * chance.uniform(0.7, 1.4), chance.uniform(0, math.tau)) for size, rate in SWAYS]
            for _ in range(4)
        ]

    def hands(self, t: float, moving: Sequence[ReachMotion]) -> Iterator[Swaying]:
        """Poses change in steps, so that the painter can reuse its work. The sway makes up the smoothness."""
        away = {motion.reach.side for motion in moving if motion.reach.player == self._player and motion.from_cards}
        swing = TURN_DEGREES * math.sin(TURN_RADIANS_PER_SECOND * t + self._waves[0][0][2])
        turn = TURN_STEP_DEGREES * round(swing / TURN_STEP_DEGREES)
        yield Swaying(self._held(self._cards(t, moving), turn, self._holding.side not in away), self._sway(0, t))
        if self._free.side not in away:
            yield Swaying(self._free_hands[round(self._readiness(t) * STEPS_TO_CARDS)], self._sway(2, t))

    def _holding_hand(self, cards: tuple[Card, ...], turn: float, with_arm: bool) -> tuple[Thing, ...]:
        posture = self._posture
        fan = Fan(cards if posture.face_up else (Prop.BACK,) * len(cards), posture.foreshortening)
        things = [Thing(fan, posture.cards.moved(turn=turn))] if cards else []
        return self._shadowed(things + (self._holding.things(self._grip, turn) if with_arm else []))

    def _shadowed(self, things: list[Thing]) -> tuple[Thing, ...]:
        return tuple(replace(thing, shadow=self._shadow) for thing in things)

    def _cards(self, t: float, moving: Sequence[ReachMotion]) -> tuple[Card, ...]:
        """Those received that are neither on the table nor on their way."""
        table = self._script.table_at(t)
        if table is not self._unplayed[0]:
            lying = {card.face for card in table.cards()}
            self._unplayed = (table, [card for card in table.received.get(self._player, ()) if card not in lying])
        received = self._unplayed[1]
        gone: set[Face] = set()
        for reach in (motion.reach for motion in moving):
            gone.update(reach.takes, *(stop.brings for stop in reach.stops))
            if reach.player == self._player and reach.errand is Errand.HOLD_OUT:
                return ()
            if reach.player == self._player and reach.errand is Errand.DRAW and t >= reach.stops[0].down:
                gone.update(table.received[self._player][-1:])
        return tuple(card for card in received if card not in gone)

    def _readiness(self, t: float) -> float:
        """1 with the free hand at the cards, and 0 with it at rest."""
        near = (reach for reach in self._reaches if reach.start - TO_CARDS_SECONDS < t < reach.end + TO_CARDS_SECONDS)
        idle = min((max(reach.start - t, t - reach.end) for reach in near), default=math.inf)
        return eased(1 - idle / TO_CARDS_SECONDS)

    def _sway(self, first: int, t: float) -> Shift:
        x, y = (
            sum(size * math.sin(rate * t + phase) for size, rate, phase in waves)
            for waves in self._waves[first : first + 2]
        )
        return x, y
