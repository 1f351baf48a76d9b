"""An owner of the first release moves to this one, and later removes it."""

import re
from random import Random

from benchmarks.kills import Typist
from hardware import hotspot
from hardware.unit import DATA, NAME
from tools.rehearsal.first_evening import wait_for_referee
from tools.rehearsal.machine import MOUNT_SHARE, Machine, expect

PAST_GAME = ("deal 7H 9S 2C 4D", "play 6S N", "draw")
WRITES_OF_THE_OPEN_GAME = 30
# As the referee's own user, since a file that root made beside the database would lock the referee out.
COUNT_GAMES = f"""runuser -u {NAME} -- python3 -c '
import sqlite3
print(*sqlite3.connect("file:{DATA}/referee.db?mode=ro", uri=True).execute("SELECT count(*) FROM games").fetchone())'"""


def upgrade(machine: Machine) -> None:
    """install.sh upgrades the first release from a folder, and keeps its games, phones and options."""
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
    expect(machine.attempt(f"test -s {hotspot.PROFILE}")[0] == 0, "a hotspot, which the first release had not")


def uninstall(machine: Machine) -> None:
    """Uninstalling removes the program, its service and its hotspot, and keeps the games. Purging deletes them."""
    wait_for_referee(machine)
    games = machine.run(COUNT_GAMES)
    expect(int(games) > 0, "some games to keep")
    machine.run(f"sh /opt/{NAME}/install.sh --uninstall")
    expect(machine.attempt(f"pgrep -u {NAME}")[0] == 1, "the referee to have stopped")
    left = machine.run(
        f"find /opt /usr/local/bin /etc/systemd/system /etc/NetworkManager -name '{NAME}*' ! -name '*.d'"
    )
    expect(not left, f"nothing to be left, and not:\n{left}")
    expect(machine.run(COUNT_GAMES) == games, "the games to be kept")

    machine.run(f"{MOUNT_SHARE}; sh /mnt/now/install.sh --purge")
    expect(machine.attempt(f"test -e {DATA} || id {NAME}")[0], "the games and their user to be gone")
