"""`python -m referee.simulator FOLDER`: film simulated games, each with its truth."""

from pathlib import Path

import click

from engine import Refusal, Rules
from engine.names import MAX_PLAYERS, MIN_PLAYERS
from referee.simulator.director import write_script
from referee.simulator.filming import Filming
from referee.simulator.painter.photographs import ArtError
from referee.simulator.scenario import LIVELY, Hazard, Scenario

NAMES = ("Ann", "Bo", "Cy", "Di", "Ed", "Flo")
GROUPS = {"all": frozenset(Hazard), "lively": LIVELY}
MOST_HAZARDS_IN_A_NAME = 3


class BadInput(click.ClickException):
    exit_code = 2


@click.command(context_settings={"help_option_names": ["-h", "--help"], "show_default": True})
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
@click.option("--seed", "seeds", type=int, multiple=True, default=[0], help="One film for each; may repeat.")
@click.option(
    "--hazard",
    "hazards",
    type=click.Choice([*(hazard.value for hazard in Hazard), *GROUPS], case_sensitive=False),
    multiple=True,
    help="May repeat.",
)
@click.option("--players", type=click.IntRange(MIN_PLAYERS, MAX_PLAYERS), default=3)
@click.option("--rules", "preset", default="boxed")
@click.option("--set", "settings", multiple=True, metavar="OPTION=VALUE", help="Change a house rule; may repeat.")
@click.option("--stand/--table", default=True, help="Play on the stand, or on the bare table.")
@click.option("--rounds", type=click.IntRange(1, 1000), default=1, help="Fewer if the game is won first.")
@click.option("--wrong-rate", type=click.FloatRange(0, 1), default=0.08, help="Wrong cards for each step of a turn.")
@click.option("--height", type=click.IntRange(240, 2160), default=1080, help="Of the picture, in pixels.")
@click.option("--fps", type=click.IntRange(1, 60), default=10)
@click.option("--art", type=click.Path(path_type=Path), help="A folder of photographed decks, hands and tables.")
def command(
    folder: Path,
    seeds: tuple[int, ...],
    hazards: tuple[str, ...],
    players: int,
    preset: str,
    settings: tuple[str, ...],
    stand: bool,
    rounds: int,
    wrong_rate: float,
    height: int,
    fps: int,
    art: Path | None,
) -> None:
    """Film simulated games into FOLDER: NAME.mp4, its truth NAME.json and its record NAME.txt."""
    chosen = frozenset(hazard for word in hazards for hazard in GROUPS.get(word) or [Hazard(word)])
    label = "+".join(sorted({*hazards})) if len({*hazards}) <= MOST_HAZARDS_IN_A_NAME else f"{len(chosen)}_hazards"
    try:
        rules = Rules.of(preset, dict(setting.partition("=")[::2] for setting in settings))
        for seed in seeds:
            script = write_script(Scenario(seed, NAMES[:players], rules, stand, rounds, chosen, wrong_rate))
            name = f"{rules.preset}-{'stand' if stand else 'table'}-{label or 'calm'}-{seed}"
            click.echo(f"{Filming(script, height, fps, art).write(folder, name)}  {script.seconds:.0f} s")
    except (Refusal, ArtError) as error:
        raise BadInput(str(error)) from None
    except OSError as error:
        raise BadInput(f"Cannot write {error.filename}: {error.strerror}. Choose another folder.") from None


if __name__ == "__main__":
    command()
