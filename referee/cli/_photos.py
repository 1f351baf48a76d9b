"""The loop of every command that takes photos."""

import json
from collections.abc import Iterable, Iterator

import click
import numpy as np

from referee.cli import BAD_INPUT
from vision.photos import PhotoError, load_photo


def each_photo(paths: Iterable[str], as_json: bool = False) -> Iterator[tuple[str, np.ndarray]]:
    """Yield each path with its pixels. A bad file is reported and skipped, and after the last the command exits 2."""
    failed = False
    for path in paths:
        try:
            image = load_photo(path)
        except PhotoError as error:
            failed = True
            click.echo(error, err=True)
            if as_json:
                click.echo(json.dumps({"file": path, "error": str(error)}))
        else:
            yield path, image
    if failed:
        raise click.exceptions.Exit(BAD_INPUT)
