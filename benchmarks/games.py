"""Referees seeded rounds of a lively simulated table, each with four more habits or hazards, and reports the figures.

Rendering is slow, so with --keep the observations are saved, and later runs judge those again in seconds.

python -m benchmarks.games --first 8000 --rounds 100 --art PHOTOGRAPHS --keep build/rounds
"""

import json
import operator
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from random import Random

import click
import cv2
import numpy as np

from benchmarks.game_scoring import Marks, Truth, mark, referee
from engine import Log, Rules
from referee.judge.hands import are_hands_due
from referee.perception import Perception
from referee.simulator.director import write_script
from referee.simulator.filming import Filming
from referee.simulator.scenario import LIVELY, Hazard, Scenario
from referee.simulator.script import Script
from referee.watching.unattended import UnattendedTable
from vision import observation_file
from vision.observations import Observation
from vision.reader import Reader

NAMES = ("Ann", "Bo", "Cy", "Di", "Ed", "Flo")
PRESETS = ("boxed", "boxed", "boxed", "family", "classic")
EVERYDAY = LIVELY | {Hazard.POT_CHIPS, Hazard.FOULS_STAND, Hazard.WITHHELD_KINGS}
OCCASIONAL = tuple(hazard for hazard in Hazard if hazard not in EVERYDAY)
HAZARDS_A_ROUND = 4
WIDEST_SPAN_FOR_720_MM = 520  # a wider view needs more pixels
FPS = 10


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


def filming_of(script: Script, art: Path | None) -> Filming:
    return Filming(script, 720 if script.span <= WIDEST_SPAN_FOR_720_MM else 1080, FPS, art)


def seen_in_pixels(script: Script, art: Path | None) -> Iterator[Observation]:
    """A judge runs beside the camera, as at a real table, to say when the players' hands are worth reading."""
    perception = Perception(Reader())
    table = UnattendedTable(Log(script.scenario.players, script.scenario.rules), lambda _: None)
    for frame, t in filming_of(script, art):
        perception.are_hands_wanted = are_hands_due(table.log.game)
        if observation := perception.look(frame, t):
            table.take(observation)
            yield observation


def recorded(scenario: Scenario, art: Path | None, keep: Path | None) -> tuple[Truth, list[Observation]]:
    path = keep and keep / f"{scenario.seed}.jsonl"
    if path and path.exists():
        items = observation_file.read_items(path)
        return json.loads(path.with_suffix(".json").read_text()), [
            item for item in items if isinstance(item, Observation)
        ]
    script = write_script(scenario)
    observations = list(seen_in_pixels(script, art))
    if path:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.with_suffix(".json").write_text(json.dumps(script.truth))
        path.write_bytes(b"".join([observation_file.header_line(""), *map(observation_file.line_of, observations)]))
    return script.truth, observations


def figures(games: list[Marks]) -> dict[str, float]:
    counts = sum((marks.counts for marks in games), Counter[str]())
    return {
        "rounds": len(games),
        "sound": counts["sound"] / len(games),
        "silently_wrong": counts["silently_wrong"],
        "false_alarms": counts["false_alarms"],
        "questions": counts["question"] / len(games),
        "plays": (counts["play found"] + counts["move found"]) / max(counts["play"] + counts["move"], 1),
        "caught": counts["illegal found"] / max(counts["illegal"], 1),
        "score_when_answered": counts["right_when_answered"] / len(games),
        "delay_p95": float(np.percentile([delay for marks in games for delay in marks.delays] or [0], 95)),
    }


@click.command(help=__doc__)
@click.option("--rounds", default=20, show_default=True)
@click.option("--first", default=0, help="The first seed.")
@click.option("--hazard", "only", multiple=True, type=click.Choice([h.value for h in Hazard]), help="Only this one.")
@click.option("--art", type=click.Path(exists=True, path_type=Path), help="Photographed decks, hands and tables.")
@click.option("--keep", type=click.Path(path_type=Path), help="A folder for the observations.")
@click.option("--mistakes", is_flag=True, help="List every mistake, and the figures for each hazard.")
@click.option("--need", "needs", multiple=True, metavar="FIGURE>=VALUE", help="Exit with 1 unless this holds.")
def main(
    rounds: int,
    first: int,
    only: tuple[str, ...],
    art: Path | None,
    keep: Path | None,
    mistakes: bool,
    needs: tuple[str, ...],
) -> None:
    cv2.setNumThreads(1)
    groups: dict[str, list[Marks]] = defaultdict(list)
    for seed in range(first, first + rounds):
        scenario = scenario_for(seed, tuple(map(Hazard, only)))
        truth, observations = recorded(scenario, art, keep)
        marks = mark(truth, referee(truth, observations))
        answered = mark(truth, referee(truth, observations, answers=True)) if marks.counts["question"] else marks
        marks.counts["right_when_answered"] = answered.counts["right_score"]
        hazards = sorted(scenario.hazards - EVERYDAY)
        for name in ("all", *hazards):
            groups[name].append(marks)
        if mistakes and marks.mistakes:
            click.echo(f"seed {seed} ({', '.join(hazards)}): " + "; ".join(marks.mistakes))
    overall = figures(groups.pop("all"))
    for name, games in sorted(groups.items(), key=lambda group: figures(group[1])["sound"]) if mistakes else ():
        click.echo(f"{name:22}{sum(marks.counts['sound'] for marks in games)} of {len(games)} sound")
    click.echo(json.dumps({name: round(value, 3) for name, value in overall.items()}))
    for need in needs:
        sign, holds = (">=", operator.ge) if ">=" in need else ("<=", operator.le)
        name, bound = need.split(sign)
        if not holds(overall[name], float(bound)):
            sys.exit(f"That falls short of {need}.")


if __name__ == "__main__":
    main()
