"""The pins. A missing LED cannot be sensed, so the lamps are lit in turn for a person to watch."""

import time
from contextlib import closing

from hardware.checks.finding import Finding
from hardware.lights.panel import NO_GPIO, Panel, open_panel
from hardware.lights.signals import SELF_TEST_STEP_SECONDS
from hardware.pins import LAMPS, Wiring


def check_pins(wiring: Wiring) -> Finding:
    with closing(open_panel(wiring)) as panel:
        return check_panel(panel)


def check_panel(panel: Panel) -> Finding:
    if not panel.wiring.in_use:
        return Finding.skipped("pins", "pins.toml says that there are no lights.")
    if panel.note == NO_GPIO:
        return Finding.skipped("pins", NO_GPIO)
    if panel.note:
        return Finding.fault("pins", panel.note)
    lamps = [name for name in LAMPS if name in panel.wiring.in_use]
    panel.lights.self_test()
    time.sleep(len(lamps) * SELF_TEST_STEP_SECONDS)
    if stuck := [name for name, button in panel.buttons.items() if button.is_down]:
        return Finding.fault(
            "pins", f"Stuck down: {' and '.join(stuck)}. Wire a button by two legs that are diagonally opposite."
        )
    return Finding.ok("pins", f"These should just have lit in turn: {' '.join(lamps)}.")
