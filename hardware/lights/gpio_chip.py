"""Opens the Pi's header through lgpio, the only library that works on a Pi 5."""

import contextlib
import importlib
import os
import tempfile
from pathlib import Path
from types import ModuleType

from gpiozero import Factory

DEVICES = Path("/dev")
# The header's chip is pinctrl-bcm2711 on a Pi 4 and pinctrl-rp1 on a Pi 5. Its number changes between kernels.
HEADER_LABEL = "pinctrl-"


class GpioError(Exception):
    """The text is one line: the cause, then the cure."""


def open_header() -> Factory:
    lgpio = _import_lgpio()
    from gpiozero.pins.lgpio import LGPIOFactory

    return LGPIOFactory(chip=_header_chip(lgpio))


def _import_lgpio() -> ModuleType:
    """Importing lgpio makes a pipe in the working folder and opens it. Once open, the pipe needs no name."""
    try:
        with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):
            return importlib.import_module("lgpio")
    except ImportError:
        raise GpioError("lgpio is not installed, so there are no lights. Run install.sh again.") from None


def _header_chip(lgpio: ModuleType) -> int:
    chips = sorted(DEVICES.glob("gpiochip[0-9]*"))
    allowed = [chip for chip in chips if os.access(chip, os.R_OK | os.W_OK)]
    for number in (int(chip.name.removeprefix("gpiochip")) for chip in allowed):
        handle = lgpio.gpiochip_open(number)
        *_, label = lgpio.gpio_get_chip_info(handle)
        lgpio.gpiochip_close(handle)
        if HEADER_LABEL in label:
            return number
    if allowed != chips:
        raise GpioError("You may not use the GPIO pins. Run 'sudo adduser $USER gpio', then log in again.")
    raise GpioError("This system offers no GPIO header, so there are no lights. Use Raspberry Pi OS's own kernel.")
