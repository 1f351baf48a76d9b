"""Referees seeded simulated rounds, and reports the figures for each hazard.

python -m benchmarks.games observed --rounds 200     the judge alone, on noisy observations
python -m benchmarks.games rendered --rounds 20      the whole path, from painted pixels
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from random import Random

import click
import cv2
import numpy as np

from benchmarks.game_scoring import Marks, mark, referee
from benchmarks.noisy_observations import NoisyCamera
from engine import Rules
from referee.perception import Eyes
from referee.simulator.director import write_script
from referee.simulator.filming import Filming
from referee.simulator.scenario import Hazard, Scenario
from referee.simulator.script import Script
from vision.observations import Observation
from vision.reader import Reader

NAMES = ("Ann", "Bo", "Cy", "Di", "Ed", "Flo")
PRESETS = ("boxed", "boxed", "boxed", "family", "classic")
EVERYDAY = frozenset({Hazard.POT_CHIPS, Hazard.FOULS_STAND, Hazard.WITHHELD_KINGS})
OCCASIONAL = tuple(hazard for hazard in Hazard if hazard not in EVERYDAY)
HAZARDS_A_ROUND = 4
CAMERAS = ((720, 10), (720, 10), (720, 5), (1080, 10), (720, 30), (720, 10), (2160, 5), (720, 15))  # height, fps
SPAN_FOR_720 = 480  # millimetres; a wider view needs more pixels


def scenario_for(seed: int, only: tuple[Hazard, ...] = ()) -> Scenario:
    """Neighbouring seeds take turns through the hazards, so that a few rounds meet them all."""
    chance = Random(seed)
    preset = chance.choice(PRESETS)
    lap, at = divmod(seed * HAZARDS_A_ROUND, len(OCCASIONAL))
    order = Random(lap).sample(OCCASIONAL, len(OCCASIONAL))
    return Scenario(
        seed=seed,
        players=NAMES[: chance.randint(2, 4 if preset == "family" else 6)],
        rules=Rules.of(preset),
        stand=chance.random() < 0.5,
        hazards=EVERYDAY | set(only or (2 * order)[at : at + HAZARDS_A_ROUND]),
    )


def seen_in_pixels(script: Script, art: Path | None) -> Iterator[Observation]:
    height, fps = CAMERAS[script.scenario.seed % len(CAMERAS)]
    filming = Filming(script, height if script.span <= SPAN_FOR_720 else max(height, 1080), fps, art)
    eyes = Eyes(Reader())
    return filter(None, (eyes.look(frame, t) for frame, t in filming))


def report(name: str, games: list[Marks]) -> str:
    counts = sum((marks.counts for marks in games), Counter())
    plays, found = counts["play"] + counts["move"], counts["play found"] + counts["move found"]
    delay = np.percentile([delay for marks in games for delay in marks.delays] or [0], 95)
    each = "".join(f"{counts[kind] / len(games):10.2f}" for kind in ("question", "undo", "notice"))
    caught, false_alarms = counts["illegal found"] / max(counts["illegal"], 1), counts["false_alarms"] / max(plays, 1)
    return (
        f"{name:18}{len(games):7}{counts['exact'] / len(games):7.3f}{found / max(plays, 1):7.3f}"
        f"{caught:8.3f}{1000 * false_alarms:12.1f}{each}{delay:7.1f}"
    )


@click.command(help=__doc__)
@click.argument("kind", type=click.Choice(["observed", "rendered"]))
@click.option("--rounds", default=20, show_default=True)
@click.option("--first", default=0, help="The first seed.")
@click.option("--hazard", "only", multiple=True, type=click.Choice([h.value for h in Hazard]), help="Only this one.")
@click.option("--art", type=click.Path(exists=True, path_type=Path), help="Photographed decks, hands and tables.")
@click.option("--mistakes", is_flag=True, help="List every mistake.")
def main(kind: str, rounds: int, first: int, only: tuple[str, ...], art: Path | None, mistakes: bool) -> None:
    cv2.setNumThreads(1)
    groups: dict[str, list[Marks]] = defaultdict(list)
    for seed in range(first, first + rounds):
        script = write_script(scenario_for(seed, tuple(map(Hazard, only))))
        marks = mark(
            script, referee(script, NoisyCamera(script) if kind == "observed" else seen_in_pixels(script, art))
        )
        hazards = sorted(script.scenario.hazards - EVERYDAY)
        for name in ("all", *hazards):
            groups[name].append(marks)
        if mistakes and marks.mistakes:
            click.echo(f"seed {seed} ({', '.join(hazards)}): " + "; ".join(marks.mistakes))
    click.echo(f"{'hazard':18} rounds  exact  plays  caught  false/1000 questions withdrawn   notices  delay")
    for name, games in sorted(groups.items(), key=lambda group: np.mean([m.counts["exact"] for m in group[1]])):
        click.echo(report(name, games))


if __name__ == "__main__":
    main()
