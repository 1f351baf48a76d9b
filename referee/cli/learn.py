"""`kings-referee learn`: teach the reader a deck that it reads badly."""

import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import closing
from pathlib import Path

import click
import cv2
import numpy as np

from engine import Refusal
from engine.cards import DECK, Card, parse_card
from hardware.cameras import CameraError, open_camera
from referee.cli.common.data_option import data_option
from referee.cli.common.photos import each_photo
from vision.reader import DeckError, DeckShelf, Example, Proposal, Reader, propose
from vision.reader.drawing import draw_sheet

SETTLING_SECONDS = 2.0  # for the camera's exposure and focus
NOT_A_CARD = "-"
TERMINAL_PICTURE_PIXELS = (28, 32)
CardsByNumber = dict[int, Card | None]  # by the number on the sheet


@click.command()
@click.argument("name", required=False)
@click.argument("photos", nargs=-1, metavar="[PHOTO]...")
@click.option("--camera", metavar="SOURCE", help="Take the picture now: auto, pi, usb:N, a file or a URL.")
@click.option(
    "--fix", "fixes", multiple=True, metavar="N=CARD", help="Card N of the sheet is really CARD; N=- is no card."
)
@click.option("--yes", is_flag=True, help="Ask nothing: keep the sure cards and those named by --fix.")
@click.option("--list", "listing", is_flag=True, help="List the learned decks.")
@click.option("--reset", is_flag=True, help="Forget the deck called NAME.")
@data_option
def command(
    name: str | None,
    photos: tuple[str, ...],
    camera: str | None,
    fixes: tuple[str, ...],
    yes: bool,
    listing: bool,
    reset: bool,
    data: Path,
) -> None:
    """Teach the reader the deck called NAME.

    Spread the cards face up, with a corner of each showing, and give photos of them or --camera. You confirm or fix
    the doubtful ones. Run it again to add more. Then use it with 'read --deck NAME'.
    """
    shelf = DeckShelf(data)
    if listing + reset + bool(photos) + (camera is not None) != 1 or listing == (name is not None):
        raise click.UsageError("Give a deck's name and then photos, --camera or --reset; or give --list alone.")
    try:
        if name is None:
            _list(shelf)
        elif reset:
            click.echo(f"Forgot {name}. Its crops are set aside in {shelf.reset(name)}.")
        else:
            reader = Reader(shelf.load_or_new(name))
            pictures = _from_camera(camera) if camera is not None else (image for _, image in each_photo(photos))
            proposals = [proposal for picture in pictures for proposal in propose(reader, picture)]
            _teach(shelf, name, _review(proposals, fixes, ask=not yes))
    except (DeckError, CameraError) as error:
        raise click.ClickException(str(error)) from None


def _list(shelf: DeckShelf) -> None:
    for name in shelf.names():
        try:
            deck = shelf.load(name)
            click.echo(f"{name}: {len(deck.cards)} of {len(DECK)} cards, revision {deck.revision}")
        except DeckError as error:
            click.echo(error)
    if not shelf.names():
        click.echo("No deck has been learnt. Most decks need no teaching.")


def _from_camera(source: str) -> Iterator[np.ndarray]:
    with closing(open_camera(source)) as camera:
        newest, settled = camera.read(), time.monotonic() + SETTLING_SECONDS
        while time.monotonic() < settled and (frame := camera.read()):
            newest = frame
    if newest:
        yield newest.image


def _review(proposals: Sequence[Proposal], fixes: Sequence[str], ask: bool) -> list[Example]:
    if not proposals:
        raise click.ClickException("No card was found. Spread them face up, nearer the camera, and try again.")
    answers = _parse_fixes(fixes, len(proposals))
    doubtful = [number for number, proposal in enumerate(proposals, 1) if not proposal.sure and number not in answers]
    click.echo(f"Found {len(proposals)} cards, {len(doubtful)} of them doubtful. See {_save_sheet(proposals)}")
    for number in doubtful:
        answers[number] = _ask_about(number, proposals[number - 1]) if ask else None
    named = {number: answers.get(number, proposal.guess) for number, proposal in enumerate(proposals, 1)}
    click.echo("  ".join(f"{number}={card or NOT_A_CARD}" for number, card in named.items()))
    if ask:
        named |= click.prompt(
            "Press Enter if these are right, or fix some, as in 12=QH 30=-",
            default="",
            show_default=False,
            value_proc=lambda text: _parse_fixes([text], len(proposals)),
        )
    return [example for number, card in named.items() if card for example in proposals[number - 1].confirmed(card)]


def _save_sheet(proposals: Sequence[Proposal]) -> str:
    with tempfile.NamedTemporaryFile(prefix="kings-referee-", suffix=".png", delete=False) as sheet:
        sheet.write(cv2.imencode(".png", draw_sheet(proposals))[1].tobytes())
    return sheet.name


def _ask_about(number: int, proposal: Proposal) -> Card | None:
    if sys.stdout.isatty():  # a Pi has no screen on which to open the sheet
        rows = cv2.resize(proposal.confirmed()[0].pixels, TERMINAL_PICTURE_PIXELS, interpolation=cv2.INTER_AREA)[
            ..., ::-1
        ].tolist()
        for upper, lower in zip(rows[::2], rows[1::2], strict=True):
            click.echo(
                "".join(click.style("▀", fg=tuple(top), bg=tuple(foot)) for top, foot in zip(upper, lower, strict=True))
            )
    card: Card | None = click.prompt(
        f"Which card is {number}? ({NOT_A_CARD} for none)", str(proposal.guess), value_proc=_card_or_none
    )
    return card


def _card_or_none(text: str) -> Card | None:
    try:
        return None if text.strip() == NOT_A_CARD else parse_card(text)
    except Refusal as error:
        raise click.UsageError(str(error)) from None


def _parse_fixes(texts: Sequence[str], count: int) -> CardsByNumber:
    numbers = {str(number): number for number in range(1, count + 1)}
    answers = {}
    for fix in "=".join(part.strip() for part in " ".join(texts).replace(",", " ").split("=")).split():
        number, _, card = fix.partition("=")
        if number not in numbers or not card:
            raise click.UsageError(f"{fix!r} fixes nothing. Give a number from 1 to {count} and its card, as in 1=QH.")
        answers[numbers[number]] = _card_or_none(card)
    return answers


def _teach(shelf: DeckShelf, name: str, examples: Sequence[Example]) -> None:
    if not examples:
        raise click.ClickException(
            "No card was confirmed, so nothing was learnt. Leave out --yes to name the doubtful ones."
        )
    deck = shelf.teach(name, examples)
    missing = [str(card) for card in DECK if card not in deck.cards]
    click.echo(f"{deck.name} now knows {len(deck.cards)} of {len(DECK)} cards (revision {deck.revision}).")
    if missing:
        click.echo(f"Not yet shown: {' '.join(missing)}")
