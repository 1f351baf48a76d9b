"""`kings-referee doctor`."""

import os
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

import click
import msgspec

from hardware import systemd
from hardware.checks import Finding, Status, check_machine, check_pins
from hardware.frames import CameraError
from hardware.pin_file import FILE_NAME, PinFileError, load_wiring
from hardware.pins import Wiring
from hardware.unit import DATA, NAME, Options
from referee.cli.common.picture_checks import CHECKS, check_picture, unchecked
from referee.store import DataFolder, StoreError, default_folder
from webui.network.addresses import DEFAULT_PORT, EVERY_INTERFACE, reachable_at

EXIT_FAULT_FOUND = 1
MARKS = {Status.OK: ("ok", "green"), Status.FAULT: ("FAULT", "red"), Status.SKIPPED: ("-", None)}
STOP_IT = f"The running referee has it. Stop that first ('sudo systemctl stop {NAME}' for the service)."


@click.command("doctor")
@click.option("--camera", metavar="auto|pi|usb:N|none|FILE|URL", help="By default the service's, or auto.")
@click.option(
    "--port", type=click.IntRange(1, 65535), metavar="P", help=f"By default the service's, or {DEFAULT_PORT}."
)
@click.option(
    "--data",
    metavar="DIR",
    type=click.Path(file_okay=False, path_type=Path),
    help="By default your own data folder, or with sudo the service's.",
)
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object a check.")
def command(camera: str | None, port: int | None, data: Path | None, as_json: bool) -> None:
    """Check the camera, the picture, the pins and the machine. Exits with 1 if it finds a fault."""
    service = systemd.installed_options()
    usual = service or Options("auto", DEFAULT_PORT)
    data = data or (DATA if service and os.access(DATA, os.R_OK) else default_folder())
    faults = 0
    try:
        for finding in _examine(camera, usual.camera, port or usual.port, data):
            faults += finding.status is Status.FAULT
            click.echo(msgspec.json.encode(finding) if as_json else _describe(finding))
    except CameraError as error:
        raise click.ClickException(str(error)) from None
    if not as_json:
        click.echo(f"\n{faults} to put right." if faults else "\nNo faults found.")
    if faults:
        raise click.exceptions.Exit(EXIT_FAULT_FOUND)


def _examine(named_camera: str | None, usual_camera: str, port: int, data: Path) -> Iterator[Finding]:
    running = _is_in_use(data)
    wiring, mistake = _read_wiring(data)
    camera = usual_camera if named_camera is None else named_camera
    if camera.strip().lower() == "none":
        yield from unchecked("No camera is in use.", ("camera", *CHECKS))
    elif running and named_camera is None:
        yield Finding.skipped("camera", STOP_IT)
        yield from unchecked("It needs a picture.")
    else:
        yield from check_picture(camera, wiring.mains_hz)
    yield mistake or (Finding.skipped("pins", STOP_IT) if running else check_pins(wiring))
    yield from check_machine(data, reachable_at(EVERY_INTERFACE), port, running)


def _read_wiring(data: Path) -> tuple[Wiring, Finding | None]:
    """Writes no default file: run with sudo, that would leave one that the service does not own."""
    try:
        return load_wiring(data) if os.path.exists(data / FILE_NAME) else Wiring(), None
    except PinFileError as error:
        return Wiring(), Finding.fault("pins", str(error))


def _is_in_use(data: Path) -> bool:
    if not os.access(data, os.R_OK):
        return False
    try:
        with closing(DataFolder(data)) as folder:
            folder.claim()
    except StoreError:
        return True
    return False


def _describe(finding: Finding) -> str:
    mark, colour = MARKS[finding.status]
    line = f"{click.style(f'{mark:<6}', fg=colour)}{finding.check:<11}{finding.text}"
    return f"{line}\n{'':<17}{finding.cure}" if finding.cure else line
