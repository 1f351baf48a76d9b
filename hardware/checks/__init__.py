"""What `doctor` asks of the machine. A running referee can ask the same, through `check_running_referee`."""

from pathlib import Path

from hardware.checks.camera import check_frame_rate
from hardware.checks.finding import Finding, Status
from hardware.checks.gpio import check_panel, check_pins
from hardware.checks.machine import check_disk, check_heat, check_power
from hardware.checks.network import check_network
from hardware.lights import Panel

__all__ = [
    "Finding",
    "Status",
    "check_disk",
    "check_frame_rate",
    "check_heat",
    "check_machine",
    "check_network",
    "check_pins",
    "check_power",
    "check_running_referee",
]


def check_machine(data: Path, address: str, port: int, referee_running: bool) -> list[Finding]:
    return [check_disk(data), check_power(), check_heat(), check_network(address, port, referee_running)]


def check_running_referee(panel: Panel, data: Path, address: str, port: int) -> list[Finding]:
    """Every check that needs no picture. It lights the lamps in turn, and may take a few seconds on any thread."""
    return [check_panel(panel), *check_machine(data, address, port, referee_running=True)]
