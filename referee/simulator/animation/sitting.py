"""A player's two hands and held cards at the picture's edge, while they are not reaching. Lengths are millimetres."""

import math
from collections.abc import Sequence
from dataclasses import replace
from random import Random

from engine import Card
from referee.simulator.animation.limbs import Limb, outside, shadow_of
from referee.simulator.animation.reaching import HOLD_BELOW_MIDDLE, ReachMotion, between, eased
from referee.simulator.painter.scene import Fan, Lens, Prop, Shift, Thing
from referee.simulator.script import Errand, Script

TO_CARDS_SECONDS = 0.7  # the free hand goes to the cards before each reach, and back afterwards
SWAYS = ((10.0, 0.5), (4.5, 1.7), (1.5, 4.3))  # how far, and about how many radians a second
TURN_DEGREES, TURN_STEP_DEGREES, TURN_RADIANS_PER_SECOND = 3.0, 1.5, 0.4


class SittingMotion:
    def __init__(self, script: Script, player: str, lens: Lens) -> None:
        self._script, self._player, self._posture = script, player, script.postures[player]
        edge, side = outside(lens, script.seats[player]), self._posture.side
        self._free, self._holding = (Limb.of(script.scenario, player, hand, edge) for hand in (side, -side))
        self._reaches = [reach for reach in script.reaches if reach.player == player]
        self._shadow = shadow_of(script.scenario, height=0.6)
        chance = Random(f"fidget {script.scenario.seed} {player}")
        # One set of waves for each axis of each hand.
        self._waves = [
            [(size, rate * chance.uniform(0.7, 1.4), chance.uniform(0, math.tau)) for size, rate in SWAYS]
            for _ in range(4)
        ]

    def things(self, t: float, moving: Sequence[ReachMotion]) -> list[Thing]:
        posture, grip = self._posture, self._posture.cards.moved(down=HOLD_BELOW_MIDDLE)
        away = {motion.reach.side for motion in moving if motion.reach.player == self._player and motion.from_cards}
        swing = TURN_DEGREES * math.sin(TURN_RADIANS_PER_SECOND * t + self._waves[0][0][2])
        turn = TURN_STEP_DEGREES * round(swing / TURN_STEP_DEGREES)  # in steps, so that the painter can reuse its work
        held = []
        if cards := self._cards(t, moving):
            fan = Fan(cards if posture.face_up else (Prop.BACK,) * len(cards), posture.foreshortening)
            held.append(Thing(fan, posture.cards.moved(turn=turn)))
        if self._holding.side not in away:
            held += self._holding.things(grip, turn)
        things = [replace(thing, shadow=self._shadow, sway=self._sway(0, t)) for thing in held]
        if self._free.side not in away:
            share = self._readiness(t)
            free = self._free.things(between(posture.free_hand, grip, share))
            sway = self._sway(2, t) if share in (0, 1) else None
            things += [replace(thing, shadow=self._shadow, sway=sway) for thing in free]
        return things

    def _cards(self, t: float, moving: Sequence[ReachMotion]) -> tuple[Card, ...]:
        """Those received that are neither on the table nor on their way."""
        table = self._script.table_at(t)
        received, gone = table.received.get(self._player, ()), {card.face for card in table.cards()}
        for reach in (motion.reach for motion in moving):
            gone.update(reach.takes, *(stop.brings for stop in reach.stops))
            if reach.player == self._player and reach.errand is Errand.HOLD_OUT:
                return ()
            if reach.player == self._player and reach.errand is Errand.DRAW and t >= reach.stops[0].down:
                gone.update(received[-1:])
        return tuple(card for card in received if card not in gone)

    def _readiness(self, t: float) -> float:
        """1 with the free hand at the cards, and 0 with it at rest."""
        idle = min((max(reach.start - t, t - reach.end) for reach in self._reaches), default=math.inf)
        return eased(1 - idle / TO_CARDS_SECONDS)

    def _sway(self, first: int, t: float) -> Shift:
        x, y = (
            sum(size * math.sin(rate * t + phase) for size, rate, phase in waves)
            for waves in self._waves[first : first + 2]
        )
        return x, y
