"""The `--data` option."""

from pathlib import Path

import click

from referee.store.folder import default_folder

data_option = click.option(
    "--data",
    metavar="DIR",
    type=click.Path(file_okay=False, path_type=Path),
    default=default_folder,
    help="The folder for games, settings and learned decks.",
)
