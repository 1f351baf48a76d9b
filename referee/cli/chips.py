"""`kings-referee chips`: the number of chips in photos."""

import json
from pathlib import Path

import click

from referee.cli.common.photos import annotate_option, each_photo, save_annotated
from vision.chips import ChipCount, ChipCounter
from vision.chips.drawing import draw_chips

ENOUGH_PIXELS = 6e6  # a larger photo is shrunk as it is loaded


@click.command()
@click.argument("photos", nargs=-1, required=True, metavar="PHOTO...")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object a photo.")
@annotate_option
def command(photos: tuple[str, ...], as_json: bool, annotate: Path | None) -> None:
    """Count the chips, coins or buttons spread out in photos.

    They may touch or overlap a little. Stacks and heaps make the count unsure.
    """
    counter = ChipCounter()
    for path, image in each_photo(photos, as_json, ENOUGH_PIXELS):
        counted = counter.count(image)
        click.echo(_as_json(path, counted) if as_json else _as_text(path, counted))
        if annotate:
            save_annotated(draw_chips(image, counted), annotate, f"{Path(path).stem}-chips")


def _as_json(path: str, counted: ChipCount) -> str:
    return json.dumps({"file": path, "count": counted.count, "sure": counted.sure})


def _as_text(path: str, counted: ChipCount) -> str:
    line = f"{click.format_filename(path)}: {counted.count or 'no'} chip{'' if counted.count == 1 else 's'}"
    return line if counted.sure else f"{line}, but not sure. Spread the chips out flat and take another photo."
