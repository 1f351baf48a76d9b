"""Start-up and shutdown shared by `run` and `demo`."""

import ctypes
import gc
import logging
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

import click

from hardware import watchdog
from hardware.frames import Camera, CameraError
from hardware.pin_file import PinFileError
from referee.assembly import Referee
from referee.cli.common.data_option import data_option
from referee.session.phones.web_table import LiveTable
from referee.store import StoreError
from webui import DEFAULT_PORT, Site, SiteError
from webui.network.addresses import EVERY_INTERFACE

if TYPE_CHECKING:
    from gpiozero import Factory

F = TypeVar("F", bound=Callable[..., object])
STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM)
SIGNAL_CHECK_SECONDS = 0.5  # Windows handles no signal during a wait
M_TRIM_THRESHOLD, M_MMAP_THRESHOLD, M_ARENA_MAX = -1, -3, -8  # from glibc's malloc.h
# Frames up to 1080p stay in the heap, since mapping fresh pages for each costs a third as much as decoding it.
THRIFTY_HEAP = {M_ARENA_MAX: 1, M_MMAP_THRESHOLD: 7_000_000, M_TRIM_THRESHOLD: 14_000_000}


def address_options(command: F) -> F:
    host = click.option("--host", default=EVERY_INTERFACE, metavar="H", help="Serve on this address only.")
    port = click.option("--port", default=DEFAULT_PORT, metavar="P", show_default=True, help="0 takes any free port.")
    return host(port(command))


def serving_options(command: F) -> F:
    return address_options(data_option(command))


@dataclass(frozen=True, slots=True)
class Served:
    table: LiveTable
    site: Site
    stopping: threading.Event

    def wait(self) -> None:
        """Until SIGTERM or Ctrl-C."""
        while not self.stopping.wait(SIGNAL_CHECK_SECONDS):
            pass


@contextmanager
def serving(
    host: str,
    port: int,
    data: Path,
    camera: Camera | None = None,
    pins: "Factory | None" = None,
    simulated: bool = False,
    connect: Callable[[Referee], None] | None = None,
    unattended: bool = False,
) -> Iterator[Served]:
    """Referee and serve until the block ends. Give a `camera` that is open already, or `connect` to attach one."""
    logging.basicConfig(format="%(message)s")
    _give_back_freed_frames()
    with ExitStack() as parts:
        stopping = parts.enter_context(_stop_signals())
        try:
            referee = parts.enter_context(Referee(data, pins, unattended))
            site = parts.enter_context(closing(Site(referee.table, host, port, os.environ.get("KINGS_REFEREE_KEY"))))
            if camera:
                referee.use_camera(lambda: camera, simulated=simulated)
            elif connect:
                connect(referee)
        except (StoreError, PinFileError, SiteError, CameraError) as error:
            raise click.ClickException(str(error)) from None
        referee.open_pairing = site.open_pairing
        referee.start()
        site.start()
        gc.freeze()  # or each full collection would walk every module again, and hold up the camera's frames
        watchdog.ready()
        for line in filter(None, (referee.panel.note, *(notice.text for notice in referee.table.snapshot().notices))):
            click.echo(line)
        click.echo(site.welcome())
        yield Served(referee.table, site, stopping)


def _give_back_freed_frames() -> None:
    """glibc gives each thread a heap that keeps the frames it has freed, which adds about 90 MB at 1080p."""
    if sys.platform == "linux" and (mallopt := getattr(ctypes.CDLL(None), "mallopt", None)):
        for option, value in THRIFTY_HEAP.items():
            mallopt(option, value)


@contextmanager
def _stop_signals() -> Iterator[threading.Event]:
    """The first signal asks for a tidy stop. A second one ends the process, which loses nothing either."""
    stopping = threading.Event()

    def stop(*_: object) -> None:
        for number in STOP_SIGNALS:
            signal.signal(number, signal.SIG_DFL)
        threading.Thread(target=stopping.set).start()  # the interrupted thread may hold the event's lock

    is_main = threading.current_thread() is threading.main_thread()
    before = {number: signal.signal(number, stop) for number in STOP_SIGNALS if is_main}
    try:
        yield stopping
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
