"""`kings-referee service`."""

import os
import sysconfig
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TypeVar

import click

from hardware import hotspot, systemd
from hardware.cameras import CameraError, parse_source
from hardware.cameras.sources import Kind
from hardware.unit import DATA, NAME, Options
from referee.store import DataFolder, Store, StoreError
from webui import DEFAULT_PORT, invitation
from webui.network.hotspot import read_hotspot

F = TypeVar("F", bound=Callable[..., object])
UNPRIVILEGED_PORTS = click.IntRange(1024, 65535)


def run_options(function: F) -> F:
    camera = click.option("--camera", metavar="auto|pi|usb:N|none|URL", help="At first, auto.")
    port = click.option("--port", type=UNPRIVILEGED_PORTS, metavar="P", help=f"At first, {DEFAULT_PORT}.")
    record = click.option("--record/--no-record", default=None, help="Film the table, to reproduce a wrong call.")
    return camera(port(record(function)))


@click.group("service")
def command() -> None:
    """Start the referee at boot, under systemd."""


@command.command()
@run_options
def install(camera: str | None, port: int | None, record: bool | None) -> None:
    """Start it now and at every boot. An option that is left out stays as it was."""
    with _refusals():
        options = _options(camera, port, record)
        if systemd.install(_program(), options):
            click.echo("The referee is running, and will start whenever this computer is switched on.")
            click.echo(_invitation(DATA, options.port))
        else:
            click.echo(f"The referee will start at the next boot. Then run 'sudo {NAME} service code' to pair a phone.")


@command.command()
def remove() -> None:
    """Stop it, now and at boot. The games are kept."""
    with _refusals():
        systemd.remove()
    click.echo(f"The service is removed. Any games are still in {DATA}.")


@command.command()
@run_options
def unit(camera: str | None, port: int | None, record: bool | None) -> None:
    """Print the unit that install would write."""
    with _refusals():
        click.echo(systemd.unit_for(_program(), _options(camera, port, record)), nl=False)


@command.command()
def code() -> None:
    """Show the code that pairs a phone."""
    with _refusals():
        click.echo(_invitation(DATA, _options().port))


@contextmanager
def _refusals() -> Iterator[None]:
    try:
        yield
    except (systemd.ServiceError, CameraError, StoreError) as error:
        raise click.ClickException(str(error)) from None


def _program() -> Path:
    return Path(sysconfig.get_path("scripts")) / NAME


def _options(camera: str | None = None, port: int | None = None, record: bool | None = None) -> Options:
    before = systemd.installed_options() or Options("auto", DEFAULT_PORT)
    options = Options(
        before.camera if camera is None else _checked_camera(camera.strip()),
        port or before.port,
        before.record if record is None else record,
    )
    if options.record and options.camera.lower() == "none":
        raise CameraError("There is nothing to record with --camera none. Name a camera, or add --no-record.")
    return options


def _checked_camera(spec: str) -> str:
    if not spec.isprintable():
        raise CameraError("The camera's name holds a control character. Type it again.")
    if spec.lower() != "none" and parse_source(spec).kind is Kind.FILM:
        return str(Path(spec).absolute())  # the service runs in another folder
    return spec


def _invitation(data: Path, port: int) -> str:
    if not data.exists():
        raise StoreError(f"The service has never run here. Start it with 'sudo {NAME} service install'.")
    if not os.access(data, os.R_OK):
        raise StoreError(f"Only an administrator may see the code. Run 'sudo {NAME} service code'.")
    with _as_owner_of(data), closing(DataFolder(data)) as folder, closing(Store(folder, beside=True)) as store:
        text = invitation(store, port)
    if wifi := read_hotspot(hotspot.PROFILE):
        text += f"\nAt another house, first join the Wi-Fi {wifi.name} with the password {wifi.password}"
    return text


@contextmanager
def _as_owner_of(folder: Path) -> Iterator[None]:
    """A file that root made in the folder would lock the service out."""
    me = os.geteuid()
    os.seteuid(folder.stat().st_uid if me == 0 else me)
    try:
        yield
    finally:
        os.seteuid(me)
