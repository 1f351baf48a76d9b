"""`kings-referee read`: the cards and piles in photos."""

import json
from pathlib import Path

import click

from referee.cli.common.data_option import data_option
from referee.cli.common.photos import annotate_option, each_photo, save_annotated
from vision.reader import DeckError, DeckShelf, Reader, Reading
from vision.reader.drawing import draw_reading


@click.command()
@click.argument("photos", nargs=-1, required=True, metavar="PHOTO...")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object a photo.")
@annotate_option
@click.option("--deck", metavar="NAME", help="Use a deck taught with 'learn'.")
@data_option
def command(photos: tuple[str, ...], as_json: bool, annotate: Path | None, deck: str | None, data: Path) -> None:
    """Read the cards in photos, and which lie on which.

    Takes JPEG, PNG and WebP. A file that cannot be read is reported, the rest are still read, and the exit status is 2.
    """
    try:
        reader = Reader(None if deck is None else DeckShelf(data).load(deck))
    except DeckError as error:
        raise click.ClickException(str(error)) from None
    for path, image in each_photo(photos, as_json):
        reading = reader.read(image)
        click.echo(_as_json(path, reading) if as_json else _as_text(path, reading))
        if annotate:
            save_annotated(draw_reading(image, reading), annotate, f"{Path(path).stem}-read")


def _as_json(path: str, reading: Reading) -> str:
    cards = [
        {"card": str(seen.card), "confidence": round(seen.confidence, 4), "x": round(seen.x), "y": round(seen.y)}
        for seen in reading.cards
    ]
    return json.dumps({"file": path, "cards": cards, "piles": [list(map(str, pile)) for pile in reading.piles]})


def _as_text(path: str, reading: Reading) -> str:
    name, count = click.format_filename(path), len(reading.cards)
    if not count:
        return f"{name}: no cards"
    lines = [f"{name}: {count} card{'s' if count > 1 else ''}"]
    if reading.mirrored:
        lines.append("  the photo is mirrored, so it was read the other way round")
    lines += [f"  pile, lowest first: {' '.join(map(str, pile))}" for pile in reading.piles if len(pile) > 1]
    if alone := sorted(pile[0] for pile in reading.piles if len(pile) == 1):
        lines.append(f"  alone: {' '.join(map(str, alone))}")
    return "\n".join(lines)
