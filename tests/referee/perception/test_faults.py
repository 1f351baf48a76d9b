"""Which faults in the picture are reported, and for how long."""

from itertools import count, islice

import numpy as np

from calibration.quality import COVERED, NO_COLOUR
from referee.perception.faults import FaultWatch
from tests.calibration.test_layout import cross


def test_a_picture_stays_without_colour_while_the_lens_is_covered_and_until_colour_is_seen():
    watch, chance, clock = FaultWatch(), np.random.default_rng(0), count()

    def faults_after(seconds, brightest, channels):
        for t in islice(clock, seconds):
            picture = np.broadcast_to(chance.integers(0, brightest, (480, 640, channels), np.uint8), (480, 640, 3))
            watch.check(picture, picture[::4, ::4].copy(), None, cross(), t)
        return watch.faults

    assert NO_COLOUR in faults_after(6, 240, 1)
    assert COVERED in faults_after(8, 2, 1)
    assert NO_COLOUR in faults_after(2, 240, 1)
    assert NO_COLOUR not in faults_after(4, 240, 3)
