"""The disk, the power supply and the heat."""

import shutil
import subprocess
import tempfile
from pathlib import Path

from hardware.checks.finding import Finding
from hardware.lights.panel import is_raspberry_pi

MEGABYTE = 1_000_000
LEAST_FREE_MEGABYTES = 200
THERMOMETER = Path("/sys/class/thermal/thermal_zone0/temp")  # in thousandths of a degree
SLOWS_AT_CELSIUS = 80
# Bits of `vcgencmd get_throttled`: each pair is "now" and "at some time since boot".
LOW_VOLTAGE_NOW, LOW_VOLTAGE_EARLIER = 1 << 0, 1 << 16
SLOWED = 1 << 1 | 1 << 17 | 1 << 3 | 1 << 19  # frequency capped, or at the soft temperature limit
FIRMWARE_SECONDS = 3


def check_disk(data: Path) -> Finding:
    try:
        folder = next(folder for folder in (data, *data.absolute().parents) if folder.exists())
        free = shutil.disk_usage(folder).free // MEGABYTE
        if free < LEAST_FREE_MEGABYTES:
            return Finding.fault("disk", f"Only {free} MB is free. Delete old films from {data / 'recordings'}.")
        with tempfile.TemporaryFile(dir=folder, buffering=0) as probe:
            probe.write(b"?")
    except OSError as error:
        return Finding.fault(
            "disk",
            f"Games cannot be saved in {data} ({error.strerror}). "
            "Name a folder of your own with --data; if the card has turned read-only, replace it.",
        )
    return Finding.ok("disk", f"{free:,} MB is free in {data}.")


def check_power() -> Finding:
    warnings = _firmware_warnings()
    if warnings is None:
        return Finding.skipped("power", "Only a Raspberry Pi reports on its supply, through vcgencmd.")
    if warnings & (LOW_VOLTAGE_NOW | LOW_VOLTAGE_EARLIER):
        when = "is too low" if warnings & LOW_VOLTAGE_NOW else "has dipped since the Pi was switched on"
        return Finding.fault("power", f"The voltage {when}. Use the official supply: 15 W for a Pi 4, 27 W for a Pi 5.")
    return Finding.ok("power", "The voltage has held since the Pi was switched on.")


def check_heat() -> Finding:
    if not (is_raspberry_pi() and THERMOMETER.exists()):
        return Finding.skipped("heat", "Only a Raspberry Pi's temperature is checked.")
    celsius = round(int(THERMOMETER.read_text()) / 1000)
    cure = "Fit a heatsink or a fan, and let air reach it."
    if celsius >= SLOWS_AT_CELSIUS:
        return Finding.fault("heat", f"The Pi is at {celsius} °C, which slows it. {cure}")
    warnings = _firmware_warnings() or 0
    if warnings & SLOWED and not warnings & LOW_VOLTAGE_EARLIER:  # a weak supply slows it too
        return Finding.fault("heat", f"The Pi is at {celsius} °C now, but has had to slow down to cool. {cure}")
    return Finding.ok("heat", f"The Pi is at {celsius} °C.")


def _firmware_warnings() -> int | None:
    try:
        answer = subprocess.check_output(
            ["vcgencmd", "get_throttled"], text=True, stderr=subprocess.DEVNULL, timeout=FIRMWARE_SECONDS
        )
        return int(answer.partition("=")[2], 16)
    except (OSError, ValueError, subprocess.SubprocessError):
        return None
