from dataclasses import replace

import cv2
import numpy as np
import pytest

from calibration.quality import assess
from referee.perception import Perception
from referee.simulator.director import write_script
from referee.simulator.filming import Filming
from referee.simulator.scenario import Scenario
from vision.reader import Reader


@pytest.fixture(scope="module")
def dealt():
    script = write_script(Scenario(seed=16))
    frame, perception = Filming(script, height=720).picture(script.truth["events"][0]["t"] + 0.3), Perception(Reader())
    for step in range(4):
        perception.look(frame, step / 5)
    return frame, perception.layout


@pytest.mark.parametrize(
    ("spoil", "reasons"),
    [
        (lambda frame: frame, []),
        (lambda frame: frame // 4, []),
        (lambda frame: frame // 9, ["too_dark"]),
        (lambda frame: np.full_like(frame, 90), ["lens_covered"]),
        (lambda frame: cv2.GaussianBlur(frame, (0, 0), 0.8), []),
        (lambda frame: cv2.GaussianBlur(frame, (0, 0), 5), ["blurred"]),
    ],
)
def test_a_spoilt_picture_is_named(dealt, spoil, reasons):
    frame, layout = dealt
    assert [fault.reason for fault in assess(spoil(frame), layout)] == reasons


def test_small_cards_and_places_out_of_view_are_named(dealt):
    frame, layout = dealt
    assert "too_small" in [fault.reason for fault in assess(frame, replace(layout, card_length=60))]
    (fault,) = assess(frame, layout.with_place("NE", (1400, 100)))
    assert (fault.reason, "(NE)" in fault.text) == ("out_of_view", True)
