"""`kings-referee run`."""

from functools import partial
from pathlib import Path

import click

from hardware.frames import CameraError
from referee.assembly import Referee
from referee.cli.common.serving import serving, serving_options

NO_CAMERA = "none"


@click.command("run")
@click.option(
    "--camera",
    default="auto",
    metavar="auto|pi|usb:N|none|FILE|URL",
    show_default=True,
    help="With none it is a scorepad. A video file plays at its real speed.",
)
@click.option("--wait-for-camera", is_flag=True, help="Start even if the camera is missing, and keep trying it.")
@click.option("--record", is_flag=True, help="Film each game into the data folder, for `watch` to go over.")
@serving_options
def command(camera: str, wait_for_camera: bool, record: bool, host: str, port: int, data: Path) -> None:
    """Referee a live table and serve the phones."""
    connect = None if camera.strip().lower() == NO_CAMERA else partial(_connect, camera, wait_for_camera, record)
    if record and connect is None:
        raise click.ClickException(
            "There is nothing to record with --camera none. Name a camera, or leave --record out."
        )
    with serving(host, port, data, connect=connect, unattended=wait_for_camera) as served:
        served.wait()


def _connect(spec: str, wait: bool, record: bool, referee: Referee) -> None:
    from hardware.cameras import open_camera, parse_source  # a scorepad does without OpenCV

    parse_source(spec)  # waiting cannot mend a mistyped name
    opener = partial(open_camera, spec, referee.wiring.mains_hz)
    try:
        opened = None if wait else opener()
    except CameraError as error:
        cure = "" if "--camera none" in str(error) else " To keep score with no camera, use --camera none."
        raise CameraError(f"{error}{cure}") from None
    referee.use_camera(opener, opened, record=record)
