"""The emulated machine, and the ways to reach into it."""

import base64
import http.client
import json
import math
import socket
import subprocess
import time
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from benchmarks.kills import KEY, Server
from tools.rehearsal.board import QEMU
from webui import DEFAULT_PORT

T = TypeVar("T")
PATIENCE_SECONDS = 1200  # of this computer's time, which may be far slower than the machine's own
COMMAND_SECONDS = 1200  # of the machine's own time
POLL_SECONDS = 1.0
FOR_SPEED = "cryptomgr.notests mitigations=off nokaslr init_on_alloc=0 audit=0"
MOUNT_SHARE = "mountpoint -q /mnt || mount -t 9p -o trans=virtio,version=9p2000.L,msize=512000,ro share /mnt"


class Failed(Exception):
    """Something that the rehearsal expected did not happen."""


def expect(condition: object, what: str) -> None:
    if not condition:
        raise Failed(f"Expected {what}.")


def wait_for(what: str, attempt: Callable[[], T | None], seconds: float = PATIENCE_SECONDS) -> T:
    deadline = time.monotonic() + seconds
    while not (result := attempt()):
        expect(time.monotonic() < deadline, what)
        time.sleep(POLL_SECONDS)
    return result


class Reply(NamedTuple):
    status: int
    headers: http.client.HTTPMessage
    text: str


class Pages(Server):
    """The referee inside the machine, through the one port that is forwarded to this computer's loopback."""

    answer_seconds = PATIENCE_SECONDS

    def __init__(self) -> None:
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]

    def ask_as_phone(self, path: str, body: dict[str, str] | None = None, cookie: str = "") -> Reply:
        headers = {"Cookie": cookie, "Content-Type": "application/json"}
        return self._send(path, json.dumps(body).encode() if body else None, headers)

    def upload(self, path: str, file: bytes) -> Reply:
        return self._send(path, file, {"Authorization": f"Bearer {KEY}", "Content-Type": "application/octet-stream"})

    def _send(self, path: str, body: bytes | None, headers: dict[str, str]) -> Reply:
        with closing(http.client.HTTPConnection("127.0.0.1", self.port, timeout=self.answer_seconds)) as connection:
            connection.request("GET" if body is None else "POST", path, body, headers)
            response = connection.getresponse()
            return Reply(response.status, response.headers, response.read().decode())


class Machine:
    """`folder` holds its disk, which starts as the board's, and its console's log. It sees `share` at /mnt."""

    def __init__(self, board: Path, folder: Path, share: Path) -> None:
        self.pages = Pages()
        self.can_run_commands = False
        self._board, self._folder, self._share = board, folder, share
        self._qemu: subprocess.Popen[bytes] | None = None
        folder.mkdir(parents=True, exist_ok=True)
        if not (folder / "disk").exists():
            overlay = ["-f", "qcow2", "-F", "raw", "-b", board / "disk", folder / "disk"]
            subprocess.run(["qemu-img", "create", "-q", *overlay], check=True)

    @property
    def console(self) -> str:
        """What it has printed since it was last switched on."""
        return (self._folder / "console.log").read_text(errors="replace")

    def switch_on(self) -> None:
        self.boot_into("/sbin/init")
        wait_for("the machine to boot", self._answers)
        self.can_run_commands = True

    def boot_into(self, program: str) -> None:
        board = self._board
        (self._folder / "console.log").write_text("")
        options = {
            "-machine": "virt",
            "-display": "none",
            # Its clock counts one nanosecond an instruction, so that no time limit depends on this computer's speed.
            "-icount": "shift=0",
            "-kernel": board / "kernel",
            "-initrd": board / "initrd",
            "-dtb": board / "tree",
            "-append": f"console=ttyAMA0 quiet {FOR_SPEED} start={program}",
            "-serial": "file:console.log",
            "-qmp": "unix:monitor,server=on,wait=off",
            "-drive": "if=none,id=card,format=qcow2,file=disk",
            "-chardev": "socket,id=agent,path=agent,server=on,wait=off",
            "-fsdev": f"local,id=share,path={self._share},security_model=none,readonly=on",
            "-netdev": f"user,id=lan,restrict=on,hostfwd=tcp:127.0.0.1:{self.pages.port}-:{DEFAULT_PORT}",
        }
        devices = (
            "virtio-blk-device,drive=card",
            "virtio-net-device,netdev=lan",
            "virtio-9p-device,fsdev=share,mount_tag=share",
            "virtio-rng-device",
            "virtio-serial-device",
            "virtserialport,chardev=agent,name=org.qemu.guest_agent.0",
        )
        words = [word for pair in (*options.items(), *(("-device", device) for device in devices)) for word in pair]
        self._qemu = subprocess.Popen([*QEMU, *words], cwd=self._folder, stdin=subprocess.DEVNULL)

    def pull_plug(self) -> None:
        """Whatever the machine has not yet sent to its disk is lost."""
        self.can_run_commands = False
        if self._qemu:
            self._qemu.kill()
            self._qemu.wait()

    def switch_off(self) -> None:
        try:
            if self.can_run_commands:
                self.run("sync")
        finally:
            self.pull_plug()

    def reboot(self) -> None:
        self.switch_off()
        self.switch_on()

    def pulse_gpio_3(self) -> None:
        """QEMU's power button raises that line for a tenth of a second."""
        with self._connect("monitor") as monitor, monitor.makefile("rwb", buffering=0) as lines:
            for command in ("qmp_capabilities", "system_powerdown"):
                lines.readline()
                lines.write(json.dumps({"execute": command}).encode())
            lines.readline()

    def run(self, script: str) -> str:
        """Run it as root, and return what it printed."""
        status, output = self.attempt(script)
        expect(status == 0, f"success from '{script}', which said:\n{output}")
        return output

    def attempt(self, script: str) -> tuple[int, str]:
        arguments = [str(COMMAND_SECONDS), "/bin/sh", "-ec", f"exec 2>&1; export HOME=/root LANG=C.UTF-8; {script}"]
        started = self._ask_agent("guest-exec", {"path": "/usr/bin/timeout", "arg": arguments, "capture-output": True})

        def finished() -> Any:
            status = self._ask_agent("guest-exec-status", started)
            return status["exited"] and status

        status = wait_for(f"'{script}' to end", finished, seconds=math.inf)  # `timeout` ends it
        return status.get("exitcode", -1), base64.b64decode(status.get("out-data", "")).decode(errors="replace")

    def wait_until(self, what: str, script: str, seconds: int = 120) -> None:
        """The seconds are the machine's own."""
        loop = f"for _ in $(seq {seconds}); do if {script}; then exit 0; fi; sleep 1; done; exit 1"
        expect(self.attempt(loop)[0] == 0, what)

    def _answers(self) -> bool:
        expect(self._qemu and self._qemu.poll() is None, "QEMU to keep running")
        try:
            with self._connect("agent") as agent, agent.makefile("rb") as lines:
                agent.sendall(b'{"execute": "guest-ping"}\n')
                return bool(lines.readline())
        except (FileNotFoundError, ConnectionError):
            return False

    def _ask_agent(self, command: str, arguments: dict[str, Any]) -> Any:
        with self._connect("agent") as agent, agent.makefile("rb") as lines:
            agent.sendall(json.dumps({"execute": command, "arguments": arguments}).encode() + b"\n")
            answer = json.loads(lines.readline())
        expect("return" in answer, f"an answer to {command}, and not {answer}")
        return answer["return"]

    def _connect(self, name: str) -> socket.socket:
        connection = socket.socket(socket.AF_UNIX)
        connection.settimeout(PATIENCE_SECONDS)
        connection.connect(str(self._folder / name))
        return connection
