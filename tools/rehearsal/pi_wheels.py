"""Runs the aarch64 wheels on an emulated Pi 4 processor, with no machine around it."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from tools.check_pi_wheels import BOOKWORM, pip_options
from tools.rehearsal import debian
from tools.rehearsal.machine import expect


def wheels(share: Path) -> None:
    """The aarch64 wheels run on a Cortex-A72, and with them the installed reader reads a simulated deal."""
    system, site = debian.system(), debian.CACHE / "site"
    shutil.rmtree(site, ignore_errors=True)
    options = [
        *pip_options(BOOKWORM),
        "--no-warn-conflicts",
        "--no-index",
        "--find-links",
        share / "wheels",
        "--target",
        site,
    ]
    subprocess.run([sys.executable, "-m", "pip", "install", *options, *share.glob("*.whl")], check=True)
    emulator = [debian.qemu_user() / "qemu-aarch64", "-cpu", "cortex-a72", "-L", system]
    check = [system / "usr/bin/python3.11", "-P", "-S", share / "now/tools/check_installed.py", site]
    environment = os.environ | {"PYTHONPATH": str(site), "PYTHONHOME": str(system / "usr")}
    expect(subprocess.run([*emulator, *check], env=environment).returncode == 0, "the installed copy to read cards")
