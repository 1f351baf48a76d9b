"""What a faulty camera does to finished pictures."""

from random import Random

import cv2
import numpy as np

from referee.simulator.scenario import Hazard, Scenario

ASPECT = 16 / 9
RIM_SHARE = 1 / 30  # of the height: 24 pixels at 720
TORN_ODDS, TORN_AT_SHARE, UNDECODED_GREY = 0.06, (0.2, 0.85), 128


class CameraFaults:
    def __init__(self, scenario: Scenario, height: int) -> None:
        self._scenario = scenario
        self.size = (2 * round(height * ASPECT / 2), height)
        rim = round(height * RIM_SHARE) if Hazard.BLACK_RIM in scenario.hazards else 0
        self.inner_size = (2 * round((height - 2 * rim) * scenario.aspect / 2), height - 2 * rim)

    def spoil(self, picture: np.ndarray, t: float) -> np.ndarray:
        """From a picture of `inner_size`, which it may overwrite, to one of `size`."""
        hazards = self._scenario.hazards
        if Hazard.MIRRORED in hazards:
            picture = cv2.flip(picture, 1)
        if Hazard.NO_COLOUR in hazards:
            picture = cv2.cvtColor(cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY), cv2.COLOR_GRAY2BGR)
        if self.size != self.inner_size:
            side, top = ((outer - inner) // 2 for outer, inner in zip(self.size, self.inner_size, strict=True))
            picture = cv2.copyMakeBorder(picture, top, top, side, side, cv2.BORDER_CONSTANT)
        if Hazard.TORN_FRAMES in hazards:
            _perhaps_tear(picture, Random(f"tear {self._scenario.seed} {t:.3f}"))
        return picture


def _perhaps_tear(picture: np.ndarray, chance: Random) -> None:
    """A JPEG that was cut short is grey from there down, and one that lost some bytes slips sideways."""
    if chance.random() < TORN_ODDS:
        lower = picture[round(len(picture) * chance.uniform(*TORN_AT_SHARE)) :]
        slipped = np.roll(lower, round(picture.shape[1] * chance.uniform(0.1, 0.9)), axis=1)
        lower[:] = chance.choice((UNDECODED_GREY, UNDECODED_GREY, slipped))
