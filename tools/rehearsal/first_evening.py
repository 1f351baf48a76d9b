"""From a fresh card to a game. Each step says in its docstring what it proves, and needs `install` before it."""

import http.client
import threading
from random import Random

from benchmarks.kills import KEY, PLAYERS, Typist
from hardware.pins import DEFAULT_PINS
from hardware.unit import DATA, NAME
from tools.rehearsal.machine import MOUNT_SHARE, Machine, expect, wait_for

KILLS = 20
MOST_WRITES_BEFORE_A_KILL = 12
PINS = {"end_turn": 3, "green": 4, "amber": 5, "red": 6, "seat1": 7}  # the emulated chip has only eight lines
UNHEARD_OF_CHIP = "/dev/gpiochip11"
MAIN_PID = f"$(systemctl show --value -p MainPID {NAME})"
# Starts the referee with no systemd, in a third of the time. Only the boot after the last kill is a full one.
QUICK_BOOT = "/usr/local/sbin/referee-only"
QUICK_BOOT_SCRIPT = f"""#!/bin/sh
export PATH=/usr/local/bin:/usr/sbin:/usr/bin KINGS_REFEREE_KEY={KEY} HOME={DATA} LANG=C.UTF-8
mount -t proc proc /proc; mount -t devtmpfs dev /dev; modprobe --all virtio_net virtio_rng
ip address add 10.0.2.15/24 dev eth0; ip link set eth0 up; ip link set lo up
exec setpriv --reuid {NAME} --regid {NAME} --init-groups {NAME} run --camera none --data {DATA}"""


def install(machine: Machine) -> None:
    """install.sh installs a wheel, and after a reboot systemd runs the referee unprivileged and in its sandbox."""
    machine.run(MOUNT_SHARE)
    machine.run("python3 -m zipfile -e /mnt/*.whl /tmp/wheel")
    said = machine.run("sh /tmp/wheel/*.data/*/*/*/install.sh --from /mnt/*.whl --camera none")
    expect("Scan this" in said, f"a code to scan, in:\n{said}")
    machine.reboot()
    wait_for_referee(machine)
    expect(machine.pages.ask("/")[0] == 200, "the page")
    expect(machine.run(f"ps -o user:20= -p {MAIN_PID}").strip() == NAME, "an unprivileged user")
    status = machine.run(f"cat /proc/{MAIN_PID}/status").expandtabs(1)
    expect("NoNewPrivs: 1" in status and f"CapBnd: {0:016}" in status, "no privileges to gain")
    expect(machine.attempt(f"touch /proc/{MAIN_PID}/root/usr/probe")[0], "/usr to be read-only to the referee")


def power_cuts(machine: Machine) -> None:
    """Nothing that /api/ acknowledged is lost or repeated when the machine is killed 20 times during writes."""
    wait_for_referee(machine)
    machine.run(f"echo '{QUICK_BOOT_SCRIPT}' > {QUICK_BOOT}; chmod +x {QUICK_BOOT}; sync")
    fate, typist = Random(1), Typist(Random(1))
    # Request ids are made from this count, so none is one that an earlier step used.
    typist.tally["writes"] = machine.pages.ask("/api/state")[1]["revision"]
    for kill in range(KILLS):
        for _ in range(fate.randint(1, MOST_WRITES_BEFORE_A_KILL)):
            typist.write(machine.pages)
        plug = threading.Timer(fate.random(), machine.pull_plug)
        plug.start()
        try:
            while True:
                typist.write(machine.pages)
        except (OSError, http.client.HTTPException):
            plug.join()
        if kill < KILLS - 1:
            machine.boot_into(QUICK_BOOT)
            wait_for("the referee to start", lambda: "type the code" in machine.console)
        else:
            machine.switch_on()
            wait_for_referee(machine)
        typist.check(machine.pages)
        print(f"    kill {kill + 1}: {dict(typist.tally)}", flush=True)
    expect(machine.attempt(f"test -e {DATA}/damaged")[0], "no damaged file")


def watchdog(machine: Machine) -> None:
    """systemd restarts a referee that has hung, and the game is as it was."""
    wait_for_referee(machine)
    _start_a_round(machine)
    before, hung = machine.pages.ask("/api/state")[1], machine.run(f"echo {MAIN_PID}").strip()
    machine.run(f"kill -STOP {hung}")
    _wait_for_journal(machine, "Watchdog timeout")
    machine.wait_until("the hung referee to be killed", f"! test -e /proc/{hung}")
    wait_for_referee(machine)
    expect(machine.pages.ask("/api/state")[1] == before, "the same game")


def backup(machine: Machine) -> None:
    """From the sandbox a backup is downloaded and restored, and one that is cut short changes nothing."""
    wait_for_referee(machine)
    _start_a_round(machine)
    pages = machine.pages
    saved, file = pages.ask("/api/record")[1], pages.ask("/ui/backup")[1]
    pages.ask("/api/actions", {"line": "play 6S N"})
    later = pages.ask("/api/record")[1]
    expect(later != saved, "a play after the backup")
    refusal = pages.upload("/ui/backup", file[:-20])
    expect("damaged" in refusal.text and pages.ask("/api/record")[1] == later, f"a refusal, and not {refusal.text}")
    restored = pages.upload("/ui/backup", file)
    expect(pages.ask("/api/record")[1] == saved, f"the game as it was saved, after {restored.text}")


def pins(machine: Machine) -> None:
    """Real lgpio finds a renumbered chip, drives a light and hears a button, even from a read-only folder."""
    wiring = "\n".join(f'{name} = "{PINS.get(name, "none")}"' for name in DEFAULT_PINS)
    machine.run(f"systemctl stop {NAME}; mv /dev/gpiochip0 {UNHEARD_OF_CHIP}; echo '{wiring}' > {DATA}/pins.toml")
    # The emulated line has no pull-up, so its button is down from the start. Only a working lgpio can see that.
    found = machine.attempt(f"{MOUNT_SHARE}; cd /mnt; {NAME} doctor --camera none")[1]
    expect("Stuck down: end_turn" in found, f"doctor to read the button, in:\n{found}")
    machine.run(f"systemctl start {NAME}")
    _start_a_round(machine)
    expect(_level(machine, "red") == "lo", "no red light")
    machine.pages.ask("/api/actions", {"line": "play 5S N"})
    expect(_level(machine, "red") == "hi", "the red light for an illegal play")
    expect(not _pairs_with_no_code(machine), "pairing to be closed")
    machine.pulse_gpio_3()  # the button comes up, goes down, and is held
    wait_for("the held button to open pairing", lambda: _pairs_with_no_code(machine, after_seconds=4), seconds=60)


def webcam(machine: Machine) -> None:
    """A real V4L2 device, the kernel's vivid, is opened from the sandbox, timed, unplugged, and found again."""
    plug_in = "modprobe vivid n_devs=1 node_types=0x1 vid_cap_nr=0"
    machine.run(f"{plug_in}; udevadm settle")
    _set_camera(machine, "usb:0")
    machine.pages.ask("/api/games", {"players": PLAYERS})  # during a round the picture shows only the piles
    _wait_for_moving_pictures(machine)
    wait_for("the check-up to time the camera", lambda: "ms a frame" in machine.pages.upload("/ui/check-up", b"").text)
    machine.run("v4l2-ctl --set-ctrl disconnect=1")
    _wait_for_journal(machine, "USB camera 0")
    machine.wait_until("the referee to let go of the camera", "rmmod vivid")
    machine.run(plug_in)
    _wait_for_moving_pictures(machine)
    expect(machine.run(f"systemctl show --value -p NRestarts {NAME}").strip() == "0", "no restart")
    _set_camera(machine, "none")


def wait_for_referee(machine: Machine) -> None:
    machine.wait_until("the referee to start", f"systemctl is-active -q {NAME}")
    machine.wait_until("an address", "ip -4 address show eth0 | grep -q inet")


def _set_camera(machine: Machine, camera: str) -> None:
    machine.run(f"{NAME} service install --camera {camera}")


def _start_a_round(machine: Machine) -> None:
    expect(machine.pages.ask("/api/games", {"players": PLAYERS})[0] < 300, "a new game")
    expect(machine.pages.ask("/api/actions", {"line": "deal 7H 9S 2C 4D"})[0] < 300, "a deal")


def _wait_for_journal(machine: Machine, words: str) -> None:
    machine.wait_until(f"'{words}' in the journal", f"journalctl -b -u {NAME} | grep -q '{words}'")


def _level(machine: Machine, lamp: str) -> str:
    """As the kernel reads it from the chip: hi or lo."""
    lines = machine.run("grep gpio- /sys/kernel/debug/gpio").splitlines()  # those in use, in order
    return lines[sorted(PINS.values()).index(PINS[lamp])].rpartition(")")[2].split()[1]


def _pairs_with_no_code(machine: Machine, after_seconds: int = 0) -> bool:
    machine.run(f"sleep {after_seconds}")
    return machine.pages.ask_as_phone("/ui/pair", {"code": ""}).status == 200


def _wait_for_moving_pictures(machine: Machine) -> None:
    """vivid writes the time on every frame."""
    seen = set()

    def has_moved() -> bool:
        status, picture = machine.pages.ask("/ui/pictures/camera")
        if status == 200:
            seen.add(picture)
        return len(seen) >= 3

    wait_for("pictures from the camera", has_moved)
