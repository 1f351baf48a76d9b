"""Claims the pins. Whatever is missing or busy is said once, and the rest goes on working."""

import contextlib
import os
from pathlib import Path

from gpiozero import PWMLED, Device, DigitalOutputDevice, Factory, PinPWMUnsupported

from hardware.lights.board import Lights, Output
from hardware.lights.buttons import Callback, Presses, TapOrHold
from hardware.lights.gpio_chip import GpioError, open_header
from hardware.pins import BUTTONS, END_TURN, SEATS, Wiring

BOARD_MODEL = Path("/proc/device-tree/model")
NO_GPIO = "This computer has no GPIO pins, so there are no lights or buttons. The phones show everything."


class Panel:
    """`note` is a line to print once, if some or all of the pins cannot be used."""

    def __init__(self, wiring: Wiring, factory: Factory | None, presses: Presses, absence: str | None = None) -> None:
        self.wiring = wiring
        refused = []
        self.buttons: dict[str, TapOrHold] = {}
        outputs: dict[str, Output] = {}
        for name, pin in wiring.in_use.items() if factory else ():
            try:
                if name in BUTTONS:
                    self.buttons[name] = TapOrHold(pin, factory, *self._actions(name, presses))
                else:
                    outputs[name] = _open_output(name, pin, factory)
            except Exception as error:  # lgpio's own class for a busy pin is not always importable
                refused.append(f"{name} on GPIO {pin} ({error})")
        self.note = absence
        if refused:
            self.note = (
                f"Cannot use {', '.join(refused)}. Close what else uses those pins, switch SPI and 1-Wire off "
                "in raspi-config, or choose others in pins.toml."
            )
        self.lights = Lights(outputs)
        self.lights.hushed = wiring.muted
        self.lights.self_test()
        self.lights.animate()

    def close(self) -> None:
        for button in self.buttons.values():
            button.close()
        self.lights.close()

    def _actions(self, name: str, presses: Presses) -> tuple[Callback, Callback]:
        return (presses.end_turn, presses.pair) if name == END_TURN else (presses.undo, self._toggle_mute)

    def _toggle_mute(self) -> None:
        self.lights.hushed = not self.lights.hushed


def open_panel(wiring: Wiring, presses: Presses | None = None, factory: Factory | None = None) -> Panel:
    """Never fails. Without a `factory` it uses this computer's pins, if it has any."""
    absence = None
    if factory is None and wiring.in_use:
        factory, absence = find_gpio()
    return Panel(wiring, factory, presses or Presses(), absence)


def find_gpio() -> tuple[Factory | None, str | None]:
    """The pins, or else why there are none."""
    try:
        if "GPIOZERO_PIN_FACTORY" in os.environ:
            Device.ensure_pin_factory()
            return Device.pin_factory, None
        if not is_raspberry_pi():
            return None, NO_GPIO
        return open_header(), None
    except GpioError as error:
        return None, str(error)
    except Exception as error:  # gpiozero and lgpio each raise their own
        return None, f"Cannot use the GPIO pins ({error}), so there are no lights. Run install.sh again."


def is_raspberry_pi() -> bool:
    return BOARD_MODEL.exists() and b"Raspberry Pi" in BOARD_MODEL.read_bytes()


def _open_output(name: str, pin: int, factory: Factory) -> Output:
    """Only the seats fade, since each dimmed pin costs processor time."""
    if name in SEATS:
        with contextlib.suppress(PinPWMUnsupported):
            return PWMLED(pin, pin_factory=factory)
    return DigitalOutputDevice(pin, pin_factory=factory)
