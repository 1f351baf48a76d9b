"""LEDs, the buzzer and the buttons."""

from hardware.lights.board import Lights
from hardware.lights.buttons import Presses
from hardware.lights.panel import Panel, open_panel
from hardware.lights.signals import Signals

__all__ = ["Lights", "Panel", "Presses", "Signals", "open_panel"]
