"""The moments that the hand finder is trained on."""

import numpy as np
import pytest

from vision.motion import hands
from vision.training.hands.examples import SHAPES, painted_examples
from vision.training.painting.chance import Chance
from vision.training.painting.hands.people import Arm
from vision.training.painting.hands.table import PaintedTable


@pytest.mark.parametrize("seed", range(20))
def test_an_arm_ends_at_its_fingertips_whatever_its_grip(seed):
    table = PaintedTable(Chance(seed), 200, 200, 24)
    arm, canvas, tip = Arm(table, 100 + 400j), np.zeros((200, 200, 4), np.uint8), 100 + 80j
    arm.paint(canvas, tip, [])
    rows, columns = np.nonzero(canvas[..., 3])
    ahead = (columns + 1j * rows - tip) / arm.direction(tip) / arm.length
    assert np.abs(ahead).min() < 0.1 and ahead.real.max() < 0.15


def test_the_seed_alone_decides_the_examples_and_each_hot_cell_points_to_fingertips_nearby():
    (pixels, target), again = (painted_examples(Chance(1), SHAPES[0]) for _ in range(2))
    assert np.array_equal(pixels, again[0]) and np.array_equal(target, again[1])
    shifts = np.linalg.norm(target[:, hands.SHIFT], axis=1)[target[:, hands.HEAT] == 1]
    assert len(shifts) > len(pixels) and 0 < shifts.max() < 2.1
