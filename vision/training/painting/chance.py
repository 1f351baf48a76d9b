"""One seeded source for every random choice that the card painter makes."""

import math
import random

import cv2
import numpy as np

Colour = tuple[float, float, float]
NOISE_SIDE = 640


class Chance(random.Random):
    def __init__(self, seed: int | str) -> None:
        super().__init__(seed)
        self.arrays = np.random.default_rng(self.getrandbits(64))
        self._noise = self.arrays.standard_normal((NOISE_SIDE, NOISE_SIDE, 3), np.float32)

    def odds(self, probability: float) -> bool:
        return self.random() < probability

    def scale(self, low: float, high: float) -> float:
        """A size, with every octave equally likely."""
        return math.exp(self.uniform(math.log(low), math.log(high)))

    def colour(self) -> Colour:
        level, spread = self.scale(15, 250), self.choice((0.08, 0.3, 0.7))
        blue, green, red = (min(255.0, level * self.lognormvariate(0, spread)) for _ in range(3))
        return blue, green, red

    def vivid(self) -> Colour:
        """The colour of plastic or of a game's box."""
        channels = [self.uniform(150, 250), self.uniform(20, 220), self.uniform(5, 70)]
        blue, green, red = self.sample(channels, 3)
        return blue, green, red

    def noise(self, height: int, width: int) -> np.ndarray:
        """Three channels of unit noise, cut from a stock because drawing it afresh is slow."""
        top, left = self.randint(0, NOISE_SIDE - height), self.randint(0, NOISE_SIDE - width)
        return self._noise[top : top + height, left : left + width]

    def field(self, height: int, width: int, rows: int, columns: int | None = None) -> np.ndarray:
        """Smooth noise with about `rows` by `columns` bumps."""
        coarse = np.ascontiguousarray(self.noise(rows, columns or rows)[..., 0])
        return cv2.resize(coarse, (width, height), interpolation=cv2.INTER_CUBIC)
