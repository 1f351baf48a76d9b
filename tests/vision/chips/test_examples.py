import numpy as np
import pytest

from vision.chips import cells
from vision.training.chips.finder_examples import COUNTED, FinderExamples, target
from vision.training.painting.chance import Chance
from vision.training.painting.chips.scenes import ChipScene, ChipStudio, TrueChip
from vision.training.painting.masks import Clipart


def first_batch(seed):
    chance = Chance(seed)
    return FinderExamples(ChipStudio(Clipart(), chance, stock=4), chance).batch()


def target_for(radius):
    return target(ChipScene(np.empty(0), [TrueChip(50.5, 81, radius, shown=1, heaped=True)]))


def test_the_seed_alone_decides_a_batch():
    assert all(map(np.array_equal, first_batch(1), first_batch(1)))
    assert not np.array_equal(first_batch(1)[0], first_batch(2)[0])


def test_a_chips_cell_holds_its_place_and_size():
    assert target_for(cells.USUAL)[:, 20, 12] == pytest.approx([1, 0.25, -0.125, 0, 1, 1])


def test_a_chip_just_too_large_teaches_nothing_and_one_far_too_large_is_no_chip():
    assert target_for(1.1 * cells.LARGEST)[[cells.HEAT, COUNTED], 20, 12].tolist() == [0, 0]
    assert target_for(2 * cells.LARGEST)[[cells.HEAT, COUNTED], 20, 12].tolist() == [0, 1]
