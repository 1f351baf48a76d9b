"""A webcam that sets its own exposure and white balance: it drifts, and chases every arm a little late."""

import math
from random import Random

from referee.simulator.animation.reaching import eased
from referee.simulator.painter.people import person_at
from referee.simulator.script import Script

LEVEL, CAST = (0.72, 1.0), (-0.02, 0.09)  # the gain and the warmth that a film keeps to on the whole
DRIFT_GAIN, DRIFT_WARMTH = 0.04, 0.015
DRIFT_RADIANS_PER_SECOND = (0.15, 0.45)
ARM_GAIN, ARM_WARMTH = 0.2, 0.05  # for a black sleeve, and for a pure blue one
LAG_SECONDS, SETTLE_SECONDS = 0.25, 0.9


class Webcam:
    def __init__(self, script: Script) -> None:
        scenario, chance = script.scenario, Random(f"webcam {script.scenario.seed}")
        self._reaches = script.reaches
        self._level, self._cast = chance.uniform(*LEVEL), chance.uniform(*CAST)
        self._rates = [chance.uniform(*DRIFT_RADIANS_PER_SECOND) for _ in range(2)]
        self._sleeves = {name: person_at(scenario.seed, seat).sleeve for seat, name in enumerate(scenario.players)}

    def settings(self, t: float) -> tuple[float, float]:
        """The exposure and the warmth."""
        gain = 1 + DRIFT_GAIN * math.sin(self._rates[0] * t)
        warmth = self._cast + DRIFT_WARMTH * math.sin(self._rates[1] * t)
        t -= LAG_SECONDS
        for reach in self._reaches:
            if reach.start < t < reach.end + SETTLE_SECONDS:
                share = eased((t - reach.start) / SETTLE_SECONDS) - eased((t - reach.end) / SETTLE_SECONDS)
                red, green, blue = (channel / 255 for channel in self._sleeves[reach.player])
                gain += share * ARM_GAIN * (1 - 2 * (red + 2 * green + blue) / 4)
                warmth += share * ARM_WARMTH * (blue - red)
        return self._level * gain, warmth
