"""How often the poured pot is counted with no tap, in simulated rounds with the purses in view.

    python -m benchmarks.pot --rounds 30

The pot's watcher is given the true game, and so the true moment of the round's end. The rest it gets from pixels.
"""

from pathlib import Path
from typing import NamedTuple

import click

from engine import read_record
from engine.events import PotEvent
from referee.camera.pot_watch import PotWatch
from referee.simulator.director import write_script
from referee.simulator.filming import Filming
from referee.simulator.painter.furniture import CHIP_WIDTH
from referee.simulator.scenario import LIVELY, Hazard, Scenario
from referee.simulator.script import Script

NAMES = ("Ann", "Bo", "Cy", "Di")
FPS = 2.5
LEAD_IN_SECONDS = 2.4


class PotOutcome(NamedTuple):
    in_view: bool  # every chip lies wholly in the picture
    right: bool
    sure: bool


def poured_round(seed: int) -> Script:
    """Half of the rounds have the stand, and two in three have all that every family does."""
    hazards = {Hazard.PURSES, Hazard.POURED_POT} | (LIVELY if seed % 3 else set())
    return write_script(Scenario(seed, NAMES[: 2 + seed // 3 % 3], stand=seed % 2 == 0, hazards=frozenset(hazards)))


def is_in_view(script: Script) -> bool:
    """A pot runs out of the picture only where the table has no room for it."""
    half_height = script.span / 2
    half_width = half_height * script.scenario.aspect
    chips = script.table_at(script.truth["pot"]["t"]).pot
    return all(min(half_width - abs(chip.pose.x), half_height - abs(chip.pose.y)) >= CHIP_WIDTH / 2 for chip in chips)


def pot_event(script: Script, height: int, art: Path | None = None) -> PotEvent | None:
    log = read_record(script.record)
    playing = next(step.before for step in reversed(log.steps) if step.before.turn)
    ended = max(event["t"] for event in script.truth["events"] if "t" in event)
    filming, watch, t = Filming(script, height, art=art), PotWatch(), ended - LEAD_IN_SECONDS
    while t < script.seconds:
        moving = any(reach.start <= t < reach.end for reach in script.reaches)
        if event := watch.follow(filming.picture(t), t, moving, playing if t < ended else log.game):
            return event
        t += 1 / FPS
    return watch.finish()


@click.command()
@click.option("--rounds", default=30)
@click.option("--first-seed", default=1000)
@click.option("--height", default=1080, help="Of the picture, in pixels.")
@click.option("--art", type=click.Path(path_type=Path), help="A folder of photographed decks, hands and tables.")
def main(rounds: int, first_seed: int, height: int, art: Path | None) -> None:
    results = []
    for seed in range(first_seed, first_seed + rounds):
        script = poured_round(seed)
        poured, event = script.truth["pot"]["count"], pot_event(script, height, art)
        count = event.count if event else None
        result = PotOutcome(is_in_view(script), count == poured, event is not None and event.sure)
        results.append(result)
        click.echo(f"seed {seed}: {poured} poured, {count} counted, {result}")
    for title, some in (("All", results), ("In view", [result for result in results if result.in_view])):
        right, sure = sum(result.right for result in some), [result.right for result in some if result.sure]
        click.echo(f"{title}: {right} of {len(some)} right; {len(sure)} sure, of which {sure.count(False)} wrong")


if __name__ == "__main__":
    main()
