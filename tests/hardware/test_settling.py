from itertools import count
from types import SimpleNamespace

import numpy as np

from hardware.cameras.settling import AUTOMATIC, Exposure, Focus
from hardware.frames import Frame

ENUMS = SimpleNamespace(
    AfModeEnum=SimpleNamespace(Auto="auto", Manual="manual"),
    AfTriggerEnum=SimpleNamespace(Start="start"),
    AfStateEnum=SimpleNamespace(Scanning="scanning", Focused="focused"),
)
SCAN = {"AfMode": "auto", "AfTrigger": "start"}


class Room:
    """Each method lets some seconds pass, and returns the controls that were set meanwhile."""

    def __init__(self):
        self.exposure, self.focus, self.ticks = Exposure(), Focus(ENUMS), count()

    def times(self, seconds):
        return [next(self.ticks) / 10 for _ in range(round(seconds * 10))]

    def lit(self, seconds, level=120, shutter=lambda t: 20_000, arm=0.0):
        image = np.full((320, 320, 3), level, np.uint8)
        image[: round(320 * arm)] = 20
        steps = [(Frame(image, t), {"ExposureTime": shutter(t), "AnalogueGain": 2.0}) for t in self.times(seconds)]
        return [controls for step in steps if (controls := self.exposure.adjust(*step))]

    def focusing(self, seconds, state, sharpness=1000):
        metadata = {"AfState": state, "FocusFoM": sharpness, "LensPosition": 1.6}
        return [controls for t in self.times(seconds) if (controls := self.focus.adjust(t, metadata))]


def held(shutter):
    return {"ExposureTime": shutter, "AnalogueGain": 2.0, "AwbEnable": False}


def test_exposure_is_held_only_once_it_has_stopped_moving():
    room = Room()
    assert room.lit(2, shutter=lambda t: 1000 * 4**t) == []
    assert room.lit(30) == [held(20_000)]


def test_exposure_that_never_rests_is_held_in_the_end():
    assert len(Room().lit(10, shutter=lambda t: 10_000 * (1 + round(t * 10) % 2))) == 1


def test_arms_and_passing_shadows_leave_it_alone():
    room = Room()
    room.lit(3)
    assert room.lit(20, arm=0.5) + room.lit(2, level=50) + room.lit(5) == []


def test_a_lamp_switched_on_or_off_settles_it_again():
    room = Room()
    room.lit(3)
    for level, shutter in ((50, 60_000), (220, 10_000)):
        assert room.lit(3.2, level) == [AUTOMATIC]
        assert room.lit(10, shutter=lambda t, shutter=shutter: shutter) == [held(shutter)]


def test_focus_is_found_held_and_found_again_when_the_camera_is_moved():
    room = Room()
    assert room.focusing(2, "scanning") == [SCAN]
    assert room.focusing(60, "focused") == [{"AfMode": "manual", "LensPosition": 1.6}]
    assert room.focusing(4, "idle", sharpness=200) + room.focusing(4, "idle") == []
    assert room.focusing(8.5, "idle", sharpness=200) == [SCAN]


def test_a_bare_table_is_tried_again_and_again():
    assert Room().focusing(30, "failed") == [SCAN] * 3
