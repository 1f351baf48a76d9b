"""Tells systemd that the referee is alive. Outside a service it does nothing."""

import contextlib
import os
import socket


def ready() -> None:
    """The page is being served."""
    _notify("READY=1")


def alive() -> None:
    """Send this from the game's own thread, so that a stuck game is restarted and a lost camera is not."""
    _notify("WATCHDOG=1")


def _notify(message: str) -> None:
    if not (address := os.environ.get("NOTIFY_SOCKET")):
        return
    if address.startswith("@"):  # an abstract socket
        address = "\0" + address[1:]
    with contextlib.suppress(OSError), socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as channel:
        channel.setblocking(False)
        channel.sendto(message.encode(), address)
