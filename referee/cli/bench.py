"""`kings-referee bench`: how fast this device referees."""

from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import click
import msgspec

from engine import Rules
from hardware.frames import CameraError
from referee.camera.speed import SLOWEST_LOOK_MS, SLOWEST_READ_MS
from referee.cli.common.rule_options import players_option, rules_options
from referee.simulator.director import write_script
from referee.simulator.filming import Filming
from referee.simulator.scenario import LIVELY, Scenario
from referee.watching.timing import Timing, time_film

PAINTED_SECONDS = 30
EXIT_TOO_SLOW = 1


@click.command()
@click.argument("video", required=False, type=click.Path(path_type=Path))
@players_option(default="Ann,Bo,Cy")
@rules_options
@click.option("--json", "as_json", is_flag=True, help="Print the figures as one JSON object.")
def command(video: Path | None, players: tuple[str, ...], rules: Rules, as_json: bool) -> None:
    """Time the referee on VIDEO, or on half a minute of a lively table. Exits with 1 if this device is too slow."""
    try:
        with TemporaryDirectory() as folder:
            timing = time_film(video or _painted(Path(folder), players, rules), players, rules)
    except CameraError as error:
        raise click.ClickException(str(error)) from None
    except OSError as error:
        raise click.ClickException(f"Cannot write the painted film: {error.strerror}. Free some space.") from None
    click.echo(msgspec.json.encode(timing) if as_json else _in_words(timing))
    if not timing.fast_enough:
        raise click.exceptions.Exit(EXIT_TOO_SLOW)


def _painted(folder: Path, players: tuple[str, ...], rules: Rules) -> Path:
    click.echo("Painting a short game to time...", err=True)
    script = write_script(Scenario(players=players, rules=rules, hazards=LIVELY))
    return Filming(replace(script, seconds=PAINTED_SECONDS)).write(folder, "bench")


def _in_words(timing: Timing) -> str:
    verdict = (
        "This device is fast enough."
        if timing.fast_enough
        else "This device is too slow, so calls will come late. Close other programs, and run 'kings-referee doctor'."
    )
    return (
        f"Decoding alone     {timing.decode_ms:7.1f} ms a frame, over {timing.frames} frames\n"
        f"Refereeing         {timing.watch_ms:7.1f} ms a frame, {timing.ratio} times as much\n"
        f"Watching for hands {timing.look_ms:7.1f} ms a frame (at most {SLOWEST_LOOK_MS:.0f})\n"
        f"Reading a pile     {timing.read_ms:7.1f} ms, {timing.reads} times (at most {SLOWEST_READ_MS:.0f})\n"
        f"Memory             {timing.peak_mb or '?':>7} MB\n{verdict}"
    )
