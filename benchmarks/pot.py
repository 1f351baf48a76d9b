"""How often the poured pot is counted with no tap, in simulated rounds with the purses in view.

    python -m benchmarks.pot --rounds 30

The pot's watcher is given the true game, and so the true moment of the round's end. The rest it gets from pixels.
"""

from pathlib import Path

import click

from engine import read_record
from engine.events import Event
from referee.camera.pot_watch import PotWatch
from referee.simulator.director import write_script
from referee.simulator.filming import Filming
from referee.simulator.scenario import LIVELY, Hazard, Scenario
from referee.simulator.script import Script

NAMES = ("Ann", "Bo", "Cy", "Di")
FPS = 2.5
LEAD_IN_SECONDS = 2.4


def poured_round(seed: int) -> Script:
    """Half of the rounds have the stand, and two in three have all that every family does."""
    hazards = {Hazard.PURSES, Hazard.POURED_POT} | (LIVELY if seed % 3 else set())
    return write_script(Scenario(seed, NAMES[: 2 + seed // 3 % 3], stand=seed % 2 == 0, hazards=frozenset(hazards)))


def pot_event(script: Script, height: int, art: Path | None = None) -> Event | None:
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
    right = sure = sure_but_wrong = 0
    for seed in range(first_seed, first_seed + rounds):
        script = poured_round(seed)
        poured, event = script.truth["pot"]["count"], pot_event(script, height, art)
        is_right, is_sure = event is not None and event["count"] == poured, event is not None and event["sure"]
        right, sure, sure_but_wrong = right + is_right, sure + is_sure, sure_but_wrong + (is_sure and not is_right)
        click.echo(f"seed {seed}: {poured} poured, {event}{'' if is_right else '  WRONG'}")
    click.echo(f"{right} of {rounds} right; {sure} sure; {sure_but_wrong} sure but wrong")


if __name__ == "__main__":
    main()
