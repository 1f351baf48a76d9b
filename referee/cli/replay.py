"""`kings-referee replay`: judge and score typed game records."""

import click

from engine import Refusal
from engine.record.record import MAX_RECORD_BYTES, replay
from referee.cli.common.printing import EventPrinter


@click.command()
@click.argument("records", nargs=-1, required=True, metavar="RECORD...")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object a line.")
def command(records: tuple[str, ...], as_json: bool) -> None:
    """Judge and score typed game records. A RECORD of - is standard input."""
    for number, path in enumerate(records, 1):
        several = len(records) > 1
        printer = EventPrinter(as_json)
        try:
            lines = [printer.format(said) for said in replay(_read(path), f"{number}:" if several else "")]
        except Refusal as error:
            raise click.ClickException(f"{click.format_filename(path)}: {error}") from None
        if several and not as_json:
            click.echo(f"\n== {click.format_filename(path)}")
        click.echo("\n".join(lines))


def _read(path: str) -> str:
    try:
        with click.open_file(path, "rb") as file:
            data: bytes = file.read(MAX_RECORD_BYTES + 1)
    except OSError as error:
        raise Refusal(f"{error.strerror}. Give the path of a game record.") from None
    if len(data) > MAX_RECORD_BYTES:
        raise Refusal(f"The file is over {MAX_RECORD_BYTES // 1_000_000} MB. Keep each game in a file of its own.")
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise Refusal(f"line {line}: This is not UTF-8 text. Save the record as plain text, in UTF-8.") from None
