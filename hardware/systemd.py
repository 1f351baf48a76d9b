"""Installs and removes the service."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from hardware import hotspot
from hardware.lights.panel import is_raspberry_pi
from hardware.unit import DATA, NAME, Options, format_unit, options_in

if sys.platform != "win32":  # which has no service, but whose `doctor` and `--help` load this module
    import grp
    import pwd

UNIT_FILE = Path("/etc/systemd/system") / f"{NAME}.service"
BOOTED_BY_SYSTEMD = Path("/run/systemd/system")
DEVICE_GROUPS = ("video", "gpio")
NO_SYSTEMD = "This computer has no systemd, so there is no service. Start it with 'kings-referee run'."


class ServiceError(Exception):
    """The text is one line: the cause, then the cure."""


def unit_for(program: Path, options: Options) -> str:
    """A unit that names a missing group does not start, and only a Pi has `gpio`."""
    if sys.platform == "win32":
        raise ServiceError(NO_SYSTEMD)
    present = {group.gr_name for group in grp.getgrall()}
    return format_unit(program, options, [group for group in DEVICE_GROUPS if group in present])


def installed_options() -> Options | None:
    try:
        return options_in(UNIT_FILE.read_text(encoding="utf-8", errors="replace"))
    except OSError:
        return None


def install(program: Path, options: Options) -> bool:
    """True if the referee is now running, and False if it will start at the next boot."""
    _check_allowed("install")
    if NAME not in {user.pw_name for user in pwd.getpwall()}:
        _run("useradd", "--system", "--user-group", "--home-dir", str(DATA), "--shell", "/usr/sbin/nologin", NAME)
    cure = "Install with install.sh, which puts it where every user can read it."
    _run("runuser", "-u", NAME, "--", str(program), "--version", cure=cure)
    try:
        UNIT_FILE.write_text(unit_for(program, options), encoding="utf-8")
        if is_raspberry_pi() and hotspot.PROFILE.parent.is_dir():
            hotspot.create_profile()
    except OSError as error:
        raise ServiceError(f"Cannot write {error.filename or UNIT_FILE}: {error.strerror}. Check the disk.") from None
    _run("systemctl", "enable", NAME)
    if BOOTED_BY_SYSTEMD.exists():
        _run("systemctl", "daemon-reload")
        _run("systemctl", "restart", NAME, cure=f"'journalctl -u {NAME} -n 20' shows why.")
    os.sync()  # the next thing that many owners do is pull the plug
    return BOOTED_BY_SYSTEMD.exists()


def remove() -> None:
    """The games, and the user who owns them, stay. A hotspot that is up lasts until the next boot."""
    _check_allowed("remove")
    if not UNIT_FILE.exists():
        return
    _run("systemctl", "disable", *["--now"] * BOOTED_BY_SYSTEMD.exists(), NAME)
    UNIT_FILE.unlink()
    hotspot.PROFILE.unlink(missing_ok=True)
    if BOOTED_BY_SYSTEMD.exists():
        _run("systemctl", "daemon-reload")


def _check_allowed(verb: str) -> None:
    if not shutil.which("systemctl"):
        raise ServiceError(NO_SYSTEMD)
    if os.geteuid() != 0:
        raise ServiceError(f"Only an administrator can do that. Run 'sudo kings-referee service {verb}'.")


def _run(*command: str, cure: str = "Put that right, and try again.") -> None:
    try:
        subprocess.run(command, check=True, capture_output=True, text=True, errors="replace", cwd="/")
    except OSError as error:
        raise ServiceError(f"Cannot run {command[0]}: {error.strerror}. {cure}") from None
    except subprocess.CalledProcessError as error:
        cause = (error.stderr.strip().splitlines() or [f"status {error.returncode}"])[0].rstrip(".")
        raise ServiceError(f"'{' '.join(command)}' failed: {cause}. {cure}") from None
