"""The controls in a closed loop with a model of a sensor, which looks at a table with cards on it."""

from collections import deque
from dataclasses import dataclass, field
from types import SimpleNamespace

import cv2
import numpy as np
import pytest

from hardware.cameras.drivers.pi_controls import FIRST_LENS_DIOPTRES, PiControls
from hardware.cameras.drivers.webcam_controls import APERTURE_PRIORITY, MANUAL, WebcamControls
from hardware.frames import Frame

ENUMS = SimpleNamespace(
    AfModeEnum=SimpleNamespace(Auto="auto", Manual="manual"),
    AfTriggerEnum=SimpleNamespace(Start="start"),
    AfStateEnum=SimpleNamespace(Focused="focused", Failed="failed"),
)
BLACK_FELT, OAK, WHITE_CLOTH, PAPER, INK = 0.03, 0.25, 0.8, 0.85, 0.05  # the share of light that each gives back
SIDE = 256
CARDS = ((40, 108), (108, 40), (108, 176), (176, 108))


@dataclass
class Table:
    surface: float = OAK
    lamp: float = 1.0
    colour: tuple = (1.0, 1.0, 1.0)  # of the lamp
    cards: bool = False
    arm: bool = False
    glare: bool = False
    dioptres: float = 1.5

    def picture(self, microseconds, lens, gains=(1.0, 1.0, 1.0), gamma=2.2):
        light = np.full((SIDE, SIDE), self.surface, np.float32)
        for y, x in CARDS if self.cards else ():
            light[y : y + 44, x : x + 32] = PAPER
            light[y + 6 : y + 38, x + 13 : x + 19] = INK
        if self.arm:
            light[70:, 90:170] = 0.4
        if self.glare:
            cv2.circle(light, (200, 200), 40, 30.0, cv2.FILLED)
        light = cv2.GaussianBlur(light, (0, 0), 0.3 + abs(lens - self.dioptres))
        scales = np.multiply(self.colour, gains) * self.lamp * microseconds / 40_000
        level = light ** (1 / gamma)
        return cv2.merge([cv2.convertScaleAbs(level, alpha=255 * scale ** (1 / gamma)) for scale in scales])


@dataclass
class Model:
    table: Table
    frames: int = 0
    image: np.ndarray = None

    @property
    def paper(self):
        return self.image[50, 114].astype(int)

    @property
    def cards_are_well_exposed(self):
        return 160 <= self.paper.max() <= 245

    def run(self, seconds, **changes):
        """Returns every control that was set meanwhile."""
        vars(self.table).update(changes)
        self.sent = []
        for _ in range(round(seconds * 10)):
            self.frames += 1
            self.step(self.frames / 10)
        return self.sent


@dataclass
class Pi(Model):
    """As in libcamera, a control takes three frames to show, and a scan sweeps the lens for `scan_frames`."""

    mains_hz: int = 50
    gamma: float = 2.2
    scan_frames: int = 20
    scan_result: str = "focused"
    now: dict = field(default_factory=lambda: {"ColourGains": (2.0, 2.0), "AfState": "idle"})

    def __post_init__(self):
        self.controls = PiControls({"AnalogueGain": (1.12, 16.0, 1.0), "AfMode": None}, ENUMS, self.mains_hz)
        self.now |= self.controls.at_start()
        self.pending = deque([{}] * 3)

    def step(self, t):
        now = self.now
        now |= self.pending.popleft()
        if now.pop("AfTrigger", None):
            now["AfState"], self.scan_ends = "scanning", self.frames + self.scan_frames
        if now["AfMode"] == "manual":
            now["AfState"] = "idle"
        elif now["AfState"] == "scanning":
            now["AfState"] = self.scan_result if self.frames >= self.scan_ends else "scanning"
            now["LensPosition"] = self.table.dioptres if now["AfState"] == "focused" else 9.0
        red, blue = now["ColourGains"]
        exposure = now["ExposureTime"] * now["AnalogueGain"]
        self.image = self.table.picture(exposure, now["LensPosition"], (blue / 2, 1, red / 2), self.gamma)
        self.pending.append(self.controls.adjust(Frame(self.image, t), dict(now)))
        self.sent += self.pending[-1]


@pytest.mark.parametrize("gamma", [1.8, 3.0])
@pytest.mark.parametrize("surface", [BLACK_FELT, OAK, WHITE_CLOTH])
def test_cards_dealt_on_any_table_are_soon_well_exposed_and_then_nothing_changes(surface, gamma):
    pi = Pi(Table(surface), gamma=gamma)
    pi.run(4)
    pi.run(5, cards=True)
    assert pi.cards_are_well_exposed
    pi.run(6)
    assert pi.run(4, arm=True) + pi.run(5, arm=False, cards=False) + pi.run(4, cards=True) == []


def test_blank_white_cards_are_put_right_before_a_deal_is_over():
    pi = Pi(Table(BLACK_FELT))
    pi.run(4)
    pi.run(0.1, cards=True)
    assert pi.paper.min() == 255
    pi.run(2.5)
    assert pi.cards_are_well_exposed


def test_a_lamps_reflection_does_not_darken_the_cards():
    pi = Pi(Table(glare=True, cards=True))
    pi.run(8)
    assert pi.cards_are_well_exposed


def test_another_lamp_is_followed_but_a_passing_shadow_is_not():
    pi = Pi(Table(cards=True))
    pi.run(8)
    assert pi.run(2, lamp=0.3) + pi.run(1, lamp=1.0) == []
    for lamp in (0.2, 5.0):
        pi.run(6, lamp=lamp)
        assert pi.cards_are_well_exposed


@pytest.mark.parametrize(("mains_hz", "shutters"), [(50, [10_000, 20_000, 20_000]), (60, [8333, 16_667, 16_667])])
def test_the_shutter_is_whole_flashes_of_the_lamp_and_stays_short_in_the_dark(mains_hz, shutters):
    pi = Pi(Table(cards=True, lamp=2.0), mains_hz=mains_hz)
    assert [(pi.run(9, lamp=lamp), pi.now["ExposureTime"])[1] for lamp in (2.0, 0.3, 0.001)] == shutters
    assert pi.now["AnalogueGain"] == 16


def test_the_colours_are_set_so_that_the_cards_are_white():
    pi = Pi(Table(colour=(0.65, 0.9, 1.1)))
    pi.run(3)
    pi.run(12, cards=True)
    assert (pi.now["AwbEnable"], np.ptp(pi.paper) < 25) == (False, True)


def test_a_bare_table_is_never_scanned_and_the_slowest_scan_is_waited_for():
    pi = Pi(Table(dioptres=2.2), scan_frames=110)
    assert "AfTrigger" not in pi.run(6)
    assert pi.run(18, cards=True).count("AfTrigger") == 1
    assert (pi.now["AfMode"], pi.now["LensPosition"]) == ("manual", 2.2)


def test_a_failed_scan_goes_back_to_the_last_good_position_and_rests_there():
    pi = Pi(Table(cards=True, dioptres=1.7))
    pi.run(8)
    pi.scan_result = "failed"
    assert pi.run(25, dioptres=3.0).count("AfTrigger") == 1
    assert (pi.now["AfMode"], pi.now["LensPosition"]) == ("manual", 1.7)


def test_a_scan_that_never_ends_is_ended():
    pi = Pi(Table(cards=True), scan_frames=10_000)
    pi.run(36)
    assert (pi.now["AfMode"], pi.now["LensPosition"]) == ("manual", FIRST_LENS_DIOPTRES)


AUTOMATICS = {cv2.CAP_PROP_AUTO_EXPOSURE: APERTURE_PRIORITY, cv2.CAP_PROP_AUTO_WB: 1, cv2.CAP_PROP_AUTOFOCUS: 1}
SETTINGS = {cv2.CAP_PROP_EXPOSURE: 156, cv2.CAP_PROP_WB_TEMPERATURE: 4000, cv2.CAP_PROP_FOCUS: 15}


@dataclass
class Webcam(Model):
    """Like many, it does not report what its automatics chose: its settings keep their last manual values."""

    now: dict = field(default_factory=lambda: AUTOMATICS | SETTINGS)

    def __post_init__(self):
        self.sent = []
        self.controls = WebcamControls(self, 50)

    @property
    def automatics(self):
        return [self.now[name] for name in AUTOMATICS]

    def get(self, name):
        return self.now.get(name, -1.0)

    def set(self, name, value):
        if name in self.now:
            self.now[name] = value
            self.sent.append(name)
        return name in self.now

    def step(self, t):
        exposure, lens = 6400 / self.table.surface / self.table.lamp, self.table.dioptres
        if self.get(cv2.CAP_PROP_AUTO_EXPOSURE) == MANUAL:
            exposure = 100 * self.now[cv2.CAP_PROP_EXPOSURE]
        if self.get(cv2.CAP_PROP_AUTOFOCUS) == 0:
            lens = self.now[cv2.CAP_PROP_FOCUS] / 10
        self.image = self.table.picture(exposure, lens)
        self.controls.adjust(Frame(self.image, t))


@pytest.mark.parametrize("lamp", [1.0, 2.2, 20.0])
def test_a_webcam_settles_on_the_cards_holds_and_is_handed_back_automatic(lamp):
    webcam = Webcam(Table(BLACK_FELT, lamp))
    webcam.run(5)
    webcam.run(8, cards=True)
    assert (webcam.automatics, webcam.cards_are_well_exposed) == ([MANUAL, 0, 0], True)
    assert webcam.run(4, arm=True) == []
    webcam.controls.release()
    assert webcam.automatics == list(AUTOMATICS.values())


def test_a_webcam_that_holding_would_darken_or_blur_is_left_automatic():
    webcam = Webcam(Table(lamp=0.15, cards=True, dioptres=3.5))
    webcam.run(18)
    assert (webcam.automatics, webcam.cards_are_well_exposed) == ([APERTURE_PRIORITY, 0, 1], True)
    assert webcam.run(10) == []


def test_a_webcam_with_no_controls_is_left_alone():
    assert Webcam(Table(cards=True), now={}).run(10) == []
