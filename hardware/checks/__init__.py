"""What `doctor` asks of the machine."""

from hardware.checks.finding import Finding, Status
from hardware.checks.gpio import check_pins
from hardware.checks.machine import check_disk, check_heat, check_power
from hardware.checks.network import check_network

__all__ = ["Finding", "Status", "check_disk", "check_heat", "check_network", "check_pins", "check_power"]
