"""An owner of the first release moves to this one."""

import re
from random import Random

from benchmarks.kills import Typist
from hardware.unit import DATA, NAME
from tools.rehearsal.first_evening import wait_for_referee
from tools.rehearsal.machine import MOUNT_SHARE, Machine, expect

PAST_GAME = ("deal 7H 9S 2C 4D", "play 6S N", "draw")
WRITES_OF_THE_OPEN_GAME = 30


def upgrade(machine: Machine) -> None:
    """Upgrading from the first release keeps its games, phones and options. Uninstalling keeps the games."""
    machine.run(MOUNT_SHARE)
    said = machine.run("sh /mnt/first/install.sh --camera none")
    pages, typist = machine.pages, Typist(Random(1))
    paired = pages.ask_as_phone("/ui/pair", {"code": re.findall(r"type the code (\S+)", said)[0]})
    cookie = paired.headers["Set-Cookie"].partition(";")[0]
    pages.ask("/api/games", {"players": ["Di", "Ed"]})
    for line in PAST_GAME:
        expect(pages.ask("/api/actions", {"line": line})[0] == 200, f"the first release to accept {line}")
    typist.tally["writes"] = pages.ask("/api/state")[1]["revision"]
    for _ in range(WRITES_OF_THE_OPEN_GAME):
        typist.write(pages)

    machine.run("sh /mnt/now/install.sh")
    machine.reboot()
    wait_for_referee(machine)
    typist.check(pages)
    typist.write(pages)
    past = pages.ask_as_phone("/ui/games/1/record", cookie=cookie)
    expect(past.status == 200, "the phone to be paired still")
    expect(set(PAST_GAME) <= set(past.text.splitlines()), f"the past game, in:\n{past.text}")
    expect("--camera none" in machine.run(f"systemctl cat {NAME}"), "the same options")
    expect(len(machine.run(f"ls -d /opt/{NAME}/venv-*").split()) == 1, "the old version to be gone")

    machine.run(f"sh /opt/{NAME}/install.sh --uninstall; test -s {DATA}/referee.db; test ! -e /opt/{NAME}")
    expect(machine.attempt(f"systemctl is-active {NAME}")[0], "the referee to have stopped")
