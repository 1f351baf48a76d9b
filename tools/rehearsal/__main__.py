"""Plays an owner's first evening on an emulated arm64 machine, which reaches no network.

\b
It needs Debian, root, this project's git history, and:
  apt install qemu-system-arm qemu-utils qemu-user-static binfmt-support mmdebstrap arch-test
  apt install device-tree-compiler cpio kmod systemd

Name some STEPS to run only those. They use the machine that `install` last left, or `upgrade` for `uninstall`.
"""

import fcntl
import os
import shutil
import sys
import time
from collections.abc import Callable
from contextlib import closing
from http.client import HTTPException
from pathlib import Path

import click

from hardware.unit import NAME
from tools.rehearsal import board, debian, sources
from tools.rehearsal.first_evening import backup, install, pins, power_cuts, watchdog, webcam
from tools.rehearsal.machine import Failed, Machine
from tools.rehearsal.pi_wheels import wheels
from tools.rehearsal.upgrading import uninstall, upgrade
from tools.rehearsal.wifi import hotspot

SHARE = debian.CACHE / "share"
STEPS = {
    step.__name__: step
    for step in (install, watchdog, backup, pins, webcam, hotspot, power_cuts, upgrade, uninstall, wheels)
}
ON_THE_UPGRADED_CARD = (upgrade, uninstall)
PROGRAMS = ("qemu-system-aarch64", "qemu-img", "mmdebstrap", "arch-test", "dtc", "cpio", "depmod", "systemd-sysusers")
FAILURES = (Failed, AssertionError, OSError, HTTPException)


class Runner:
    """Keeps one machine running from step to step. After a failure, the next step begins with a boot."""

    def __init__(self) -> None:
        self._machine: Machine | None = None
        self._folder: Path | None = None

    def run(self, step: Callable[[Machine], None]) -> None:
        folder, first = (
            (debian.CACHE / "upgraded", upgrade)
            if step in ON_THE_UPGRADED_CARD
            else (debian.CACHE / "installed", install)
        )
        if step is first or folder != self._folder:
            self.close()
        self._folder = folder
        if step is first:
            shutil.rmtree(folder, ignore_errors=True)
        elif not folder.exists():
            raise Failed(f"Run the step {first.__name__} first.")
        if self._machine is None:
            self._machine = Machine(board.prepare(SHARE / "first"), folder, SHARE)
            self._machine.switch_on()
        try:
            step(self._machine)
        except FAILURES:
            if self._machine.can_run_commands:
                print(self._machine.attempt(f"journalctl -b -n 40 -u {NAME} -u NetworkManager")[1])
            raise
        if step is uninstall:  # nothing is left on that card for another run to use
            self.close()
            shutil.rmtree(folder)

    def close(self) -> None:
        if machine := self._machine:
            self._machine = None
            machine.switch_off()


@click.command(help=__doc__)
@click.argument("steps", nargs=-1, type=click.Choice(list(STEPS)))
def main(steps: tuple[str, ...]) -> None:
    if missing := [program for program in PROGRAMS if not shutil.which(program)]:
        raise click.ClickException(f"{missing[0]} is not installed. --help lists the packages to install.")
    debian.CACHE.mkdir(parents=True, exist_ok=True)
    try:
        fcntl.flock(os.open(debian.CACHE, os.O_RDONLY), fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        raise click.ClickException("Another rehearsal is using the same disks. Wait for it to end.") from None
    sources.gather(SHARE)
    failed = 0
    with closing(Runner()) as runner:
        for name in steps or STEPS:
            step, began = STEPS[name], time.monotonic()
            print(f"{name}: {step.__doc__}", flush=True)
            try:
                if step is wheels:
                    runner.close()
                    wheels(SHARE)
                else:
                    runner.run(step)
                print(f"    passed in {time.monotonic() - began:.0f} s", flush=True)
            except FAILURES as failure:
                failed += 1
                print(f"    FAILED: {failure!s}", flush=True)
                runner.close()
    print(f"{len(steps or STEPS) - failed} passed, {failed} failed")
    sys.exit(bool(failed))


if __name__ == "__main__":
    main()
