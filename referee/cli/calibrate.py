"""`kings-referee calibrate`: find the nine places, and save a picture that shows them."""

from contextlib import closing
from pathlib import Path

import click
import cv2
import numpy as np

from calibration import saved
from calibration.drawing import annotated
from calibration.quality import assess
from hardware.cameras import open_camera
from hardware.frames import Camera, CameraError
from referee.cli.common.data_option import data_option
from referee.perception import Perception
from referee.store import DataFolder, StoreError
from vision.reader import Reader

EXIT_NO_DEAL = 1
NO_DEAL = "No deal was found. Lay the stock in the middle with one card face up on each of its four sides."


@click.command()
@click.option("--camera", default="auto", show_default=True, metavar="auto|pi|usb:N|FILE|URL")
@click.option(
    "--out",
    default="calibration.png",
    show_default=True,
    type=click.Path(dir_okay=False, path_type=Path),
    help="Where to save the picture.",
)
@click.option("--seconds", default=30, show_default=True, type=click.IntRange(1), help="How long to wait for a deal.")
@data_option
def command(camera: str, out: Path, seconds: int, data: Path) -> None:
    """Find the places from a deal and save an annotated picture. Exits with 1 if there is no deal to see.

    The referee does this by itself at every deal, so this is only for checking the camera's aim.
    """
    if out.suffix.lower() not in (".png", ".jpg", ".jpeg"):
        raise click.ClickException(f"{out} is not a picture's name. End it in .png or .jpg.")
    perception = Perception(Reader())
    try:
        with closing(DataFolder(data)) as folder:
            folder.claim()
            with closing(open_camera(camera)) as source:
                frame = _wait_for_deal(source, perception, seconds)
            out.write_bytes(
                cv2.imencode(out.suffix, annotated(frame, perception.layout, perception.cards))[1].tobytes()
            )
            if perception.layout:
                folder.save(folder.calibration, saved.dumps(perception.layout).encode())
    except (CameraError, StoreError) as error:
        raise click.ClickException(str(error)) from None
    except OSError as error:
        raise click.ClickException(f"Cannot write {out}: {error.strerror}. Choose another place with --out.") from None
    click.echo(
        f"Found all nine places. A card is {perception.layout.card_length:.0f} px long."
        if perception.layout
        else NO_DEAL
    )
    for fault in assess(frame, perception.layout, perception.cards):
        click.echo(fault.text)
    click.echo(f"The picture is in {out}.")
    if perception.layout is None:
        raise click.exceptions.Exit(EXIT_NO_DEAL)


def _wait_for_deal(camera: Camera, perception: Perception, seconds: float) -> np.ndarray:
    if (first := camera.read()) is None:
        raise CameraError("The camera gave no picture. Run 'kings-referee doctor' to see why.")
    frame = first
    while True:
        perception.look(frame.image, frame.t)
        if perception.layout or frame.t - first.t > seconds or (following := camera.read()) is None:
            return frame.image if perception.picture is None else perception.picture
        frame = following
