"""lgpio here is a stand-in that does to the working folder what the real one does."""

import os
import sys
from types import SimpleNamespace

import pytest

from hardware.lights import gpio_chip, panel

LGPIO = """
from pathlib import Path
Path(".lgd-nfy0").touch()
gpiochip_open = gpiochip_close = int
def gpio_get_chip_info(handle):
    return 0, 54, f"gpiochip{handle}", (Path(__file__).parent / f"gpiochip{handle}").read_text()
"""


@pytest.fixture
def chips(tmp_path, monkeypatch):
    (tmp_path / "lgpio.py").write_text(LGPIO)
    (tmp_path / "home").mkdir()
    monkeypatch.chdir(tmp_path / "home")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.delenv("GPIOZERO_PIN_FACTORY", raising=False)
    monkeypatch.setitem(sys.modules, "gpiozero.pins.lgpio", SimpleNamespace(LGPIOFactory=lambda chip: f"chip {chip}"))
    monkeypatch.setattr(gpio_chip, "DEVICES", tmp_path)
    monkeypatch.setattr(panel, "is_raspberry_pi", lambda: True)
    yield lambda labels: [(tmp_path / f"gpiochip{number}").write_text(label) for number, label in labels.items()]
    sys.modules.pop("lgpio", None)


@pytest.mark.parametrize(
    ("labels", "header"),
    [
        ({0: "pinctrl-bcm2711", 1: "raspberrypi-exp-gpio"}, 0),
        ({0: "gpio-brcmstb@107d508500", 4: "pinctrl-rp1"}, 4),
        ({10: "gpio-brcmstb@107d508500", 15: "pinctrl-rp1"}, 15),
    ],
)
def test_the_header_is_found_by_its_label_and_the_working_folder_is_untouched(chips, tmp_path, labels, header):
    chips(labels)
    assert panel.find_gpio() == (f"chip {header}", None)
    assert (os.getcwd(), os.listdir()) == (str(tmp_path / "home"), [])


def test_each_reason_for_no_pins_has_its_own_cure(chips, monkeypatch):
    assert "no GPIO header" in panel.find_gpio()[1]
    chips({0: "pinctrl-rp1"})
    monkeypatch.setattr(os, "access", lambda *_: False)
    assert "adduser $USER gpio" in panel.find_gpio()[1]
    monkeypatch.setitem(sys.modules, "lgpio", None)
    assert "lgpio is not installed" in panel.find_gpio()[1]
