"""The loop of every command that takes photos."""

import json
import math
from collections.abc import Iterable, Iterator
from pathlib import Path

import click
import cv2
import numpy as np

from referee.cli import EXIT_BAD_INPUT
from vision.photos import PhotoError, load_photo

annotate_option = click.option(
    "--annotate",
    metavar="DIR",
    type=click.Path(file_okay=False, path_type=Path),
    help="Draw what was seen on a copy of each photo, in DIR.",
)


def each_photo(
    paths: Iterable[str], as_json: bool = False, enough_pixels: float = math.inf
) -> Iterator[tuple[str, np.ndarray]]:
    """Yield each path with its pixels. A bad file is reported and skipped, and after the last the command exits 2."""
    failed = False
    for path in paths:
        try:
            image = load_photo(path, enough_pixels)
        except PhotoError as error:
            failed = True
            click.echo(error, err=True)
            if as_json:
                click.echo(json.dumps({"file": path, "error": str(error)}))
        else:
            yield path, image
    if failed:
        raise click.exceptions.Exit(EXIT_BAD_INPUT)


def save_annotated(picture: np.ndarray, folder: Path, stem: str) -> None:
    """Never overwrites a file, which could be an original, or the copy of another photo with the same name."""
    path, number = folder / f"{stem}.jpg", 1
    try:
        folder.mkdir(parents=True, exist_ok=True)
        while path.exists():
            number += 1
            path = folder / f"{stem}-{number}.jpg"
        path.write_bytes(cv2.imencode(".jpg", picture)[1].tobytes())
    except OSError as error:
        raise click.ClickException(
            f"{path} cannot be written: {error.strerror}. Give --annotate another folder."
        ) from None
