"""Fetches the pieces of an arm64 Debian 12, on which Raspberry Pi OS Bookworm is based. Each is kept for next time."""

import shutil
import subprocess
from collections.abc import Callable
from pathlib import Path

import platformdirs

CACHE = platformdirs.user_cache_path("kings-referee-rehearsal")
RELEASE = "bookworm"
FOR_THE_REFEREE = "python3-venv python3-numpy libgl1 libglib2.0-0 avahi-daemon dnsmasq-base"
AS_ON_A_PI = "systemd-sysv udev dbus kmod network-manager wpasupplicant wireless-regdb libnss-mdns iproute2 procps"
FOR_THE_REHEARSAL = "qemu-guest-agent v4l-utils iw"


def cached(name: str, make: Callable[[Path], None]) -> Path:
    """A folder gets its real name only once it is whole, so an interrupted run leaves nothing that looks finished."""
    folder, unfinished = CACHE / name, CACHE / f"{name}.unfinished"
    if not folder.exists():
        print(f"Preparing {folder}", flush=True)
        shutil.rmtree(unfinished, ignore_errors=True)
        unfinished.mkdir(parents=True)
        make(unfinished)
        unfinished.rename(folder)
    return folder


def system() -> Path:
    """An installed system with no kernel. Its packages' scripts run under qemu-user-static."""
    if subprocess.run(["arch-test", "arm64"], capture_output=True, check=False).returncode:
        raise OSError("This computer cannot run arm64 programs yet. Run: update-binfmts --enable qemu-aarch64")
    packages = f"{FOR_THE_REFEREE} {AS_ON_A_PI} {FOR_THE_REHEARSAL}"
    return cached("system", lambda folder: _bootstrap(folder, RELEASE, "apt", packages, "--architectures=arm64"))


def kernel() -> Path:
    """Debian's kernel, its modules and busybox, unpacked and not installed."""
    packages = "linux-image-arm64 busybox-static"
    return cached("kernel", lambda folder: _bootstrap(folder, RELEASE, "extract", packages, "--architectures=arm64"))


def qemu_user() -> Path:
    """Debian 13's qemu-aarch64, which needs no libraries. Debian 12's crashes on our wheels."""
    return cached("qemu-user", lambda folder: _bootstrap(folder, "trixie", "extract", "qemu-user")) / "usr/bin"


def _bootstrap(folder: Path, release: str, variant: str, packages: str, *options: str) -> None:
    command = ["mmdebstrap", f"--variant={variant}", f"--include={packages}", *options, release, str(folder)]
    subprocess.run(command, check=True)
