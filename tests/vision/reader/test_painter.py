"""The training scenes must be repeatable and truthfully labelled."""

import math

import numpy as np
import pytest

from tests.vision.reader.painted import table
from vision.reader.networks import outputs
from vision.reader.networks.inputs import peaks
from vision.training.examples import FINDER_SIDE_PIXELS, finder_target
from vision.training.painting.chance import Chance
from vision.training.painting.masks import Clipart
from vision.training.painting.scenes import Studio


def scenes(seed):
    studio = Studio(Clipart(), Chance(seed), stock=12)
    return [studio.scene(FINDER_SIDE_PIXELS, 22, 2) for _ in range(25)]


def test_a_seed_decides_every_pixel():
    first, again, other = ([scene.image.tobytes() for scene in scenes(seed)] for seed in (1, 1, 2))
    assert first == again != other


def test_a_covered_index_is_labelled_hidden():
    truth = table(("3H", 200, 150), ("4S", 200, 210)).truth()
    assert sorted((index.printed.rank, index.legible, index.hidden) for index in truth) == [
        ("3", False, True),
        ("3", True, False),
        ("4", True, False),
        ("4", True, False),
    ]


def test_the_finders_target_decodes_to_the_true_poses():
    canvas = table(("9D", 64, 64, 0.6), size=(FINDER_SIDE_PIXELS, FINDER_SIDE_PIXELS), zoom=0.35)
    poses = [index.pose for index in canvas.truth()]
    cells = finder_target(canvas.truth(), poses)[: outputs.FINDER_CHANNELS]
    found = [pose for _, pose in peaks(cells, least_heat=1 / (1 + math.exp(-0.99)), most=9)]
    assert len(found) == 2
    for pose in poses:
        assert min(np.abs(pose.correction_to(other)).max() for other in found) == pytest.approx(0, abs=1e-4)
