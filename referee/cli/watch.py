"""`kings-referee watch`: referee a recording."""

from collections.abc import Iterable, Iterator
from contextlib import ExitStack, closing
from pathlib import Path

import click

from calibration.quality import assess
from engine import Log, Refusal, Rules, read_record, write_record
from engine.events import Announcement, StandingEvent
from hardware.film import Film
from hardware.frames import CameraError
from referee.camera.pot_watch import PotWatch
from referee.cli.common.printing import EventPrinter
from referee.cli.common.progress import Progress
from referee.cli.common.rule_options import players_option, rules_options
from referee.judge.hands import are_hands_due
from referee.perception import Perception
from referee.watching.films import AnnotatedFilm, observations_of
from referee.watching.unattended import UnattendedTable
from vision import observation_file
from vision.observation_file import ObservationFileError
from vision.observations import Observation
from vision.reader import Reader

OUTPUT = click.Path(dir_okay=False, path_type=Path)
NO_DEAL = "No deal was seen. Film from above, with the stock and all four slots in view from the start of a round."


@click.command()
@click.argument("video", type=click.Path(path_type=Path))
@players_option(required=False)
@rules_options
@click.option("--record", type=OUTPUT, help="Write the game's record to this file.")
@click.option("--annotate", type=OUTPUT, metavar="OUT.mp4", help="Write a video of what was seen.")
@click.option("--observations", type=OUTPUT, help="Save what was seen, to replay or report without the video.")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object a line.")
def command(
    video: Path,
    players: tuple[str, ...] | None,
    rules: Rules,
    record: Path | None,
    annotate: Path | None,
    observations: Path | None,
    as_json: bool,
) -> None:
    """Referee a filmed game, or a file of saved observations."""
    _check_outputs(video, [path for path in (record, annotate, observations) if path])
    printer = EventPrinter(as_json)
    try:
        with ExitStack() as stack:
            if video.is_file() and observation_file.holds_observations(video):
                table = _replay(video, printer)
            elif players is None:
                raise click.UsageError("Name the players, as in --players Ann,Bo.")
            else:
                film = stack.enter_context(Film(video))
                table = _watch(film, Log(players, rules), printer, annotate, observations, stack)
        if record:
            record.write_text(write_record(table.log), encoding="utf-8")
    except (CameraError, ObservationFileError, Refusal) as error:
        raise click.ClickException(str(error)) from None
    except BrokenPipeError:
        raise
    except OSError as error:
        raise click.ClickException(f"Cannot use {error.filename}: {error.strerror}. Choose another file.") from None
    if not table.log.game.round_number:
        table.book.notice("no_deal", NO_DEAL)
    table.board.announce(table.log.game.standing_event())


def _check_outputs(video: Path, outputs: list[Path]) -> None:
    """Refuse now what would otherwise fail, or destroy the video, only at the end."""
    taken = {video.resolve()}
    for path in outputs:
        if path.resolve() in taken:
            raise click.ClickException(f"{path} is named twice and would be overwritten. Choose another name.")
        if not path.resolve().parent.is_dir():
            raise click.ClickException(f"There is no folder {path.parent} to write {path.name} in. Make it first.")
        taken.add(path.resolve())


def _replay(path: Path, printer: EventPrinter) -> UnattendedTable:
    table = UnattendedTable(read_record(observation_file.read_header(path).record), printer.print)
    for item in observation_file.read_items(path):
        table.take(item)
    table.finish(table.book.t)
    return table


def _watch(
    film: Film, log: Log, printer: EventPrinter, annotate: Path | None, saved: Path | None, stack: ExitStack
) -> UnattendedTable:
    drawn = stack.enter_context(closing(AnnotatedFilm(annotate, film.fps))) if annotate else None
    progress = stack.enter_context(closing(Progress(film.path.name, film.frame_count / film.fps)))

    def announce(said: Announcement) -> None:
        progress.make_way()
        printer.print(said)
        if drawn and not isinstance(said.event, StandingEvent):
            drawn.caption(said.event)

    def onlooker(t: float) -> None:
        progress.show(t)
        perception.are_hands_wanted = are_hands_due(log.game)
        if drawn:
            drawn.add(perception, log.game)
        if perception.picture is not None and (pot := pot_watch.follow(perception.picture, t, is_busy, log.game)):
            table.board.announce(pot)

    table, pot_watch, is_busy = UnattendedTable(log, announce), PotWatch(), False
    perception = Perception(Reader())
    observations = observations_of(film, perception, onlooker, every_frame=drawn is not None)
    for observation in _saving(observations, saved, write_record(log)) if saved else observations:
        table.take(observation)
        is_busy = observation.busy
    table.finish(film.t)
    if not log.game.round_number and perception.picture is not None:  # the film may be too short for a fault to last
        for fault in assess(perception.picture, perception.layout, perception.cards):
            if fault not in perception.faults:
                table.book.notice(fault.reason, fault.text)
    if pot := pot_watch.finish():
        table.board.announce(pot)
    if film.warning:
        table.book.notice("truncated", film.warning)
    return table


def _saving(items: Iterable[Observation], path: Path, record: str) -> Iterator[Observation]:
    with path.open("wb") as file:
        file.write(observation_file.header_line(record))
        for item in items:
            file.write(observation_file.line_of(item))
            yield item
