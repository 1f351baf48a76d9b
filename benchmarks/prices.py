"""Measures what a hand's visit says, against the scripts of rounds that `benchmarks.games --keep` has recorded.

python -m benchmarks.prices build/rounds

Each price is the log odds against the visit being a play, or a draw. The judge keeps them in its `prices.py`.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import click

from benchmarks.games import recorded, scenario_for
from engine.piles import PILES
from referee.judge.explaining import prices, reaches
from referee.judge.explaining.seats import degrees_apart
from referee.judge.explaining.turns import prices_by_backs
from referee.simulator.director import write_script
from referee.simulator.scenario import Hazard
from referee.simulator.script import Errand, Place, Script
from vision.observations import Observation, Visit

SAME_ARM_DEGREES, SLACK_SECONDS = 45.0, 0.3
UNSEEN = {Hazard.LATE_START, Hazard.NO_COLOUR, Hazard.STOCK_OUT_OF_VIEW}  # rounds that say nothing of usual hands
BACKS = ("BACK_TAKEN", "TRACE_OF_BACK", "BACK_UNKNOWN", "NO_BACK", "BACKS_BOTH_WAYS", "MORE_BACKS_TAKEN")


def labelled(script: Script, place: Place, visits: Sequence[Visit]) -> Iterator[tuple[Visit, bool]]:
    """Whether each visit during play laid or drew a card. One stop is sometimes seen twice, and then counts once."""
    times = [event["down"] for event in script.truth["events"] if "down" in event]
    others = {visit for visit in visits if times[0] + SLACK_SECONDS < visit.start < times[-1] + SLACK_SECONDS}
    for reach in (reach for reach in script.reaches if reach.errand in (Errand.PLAY, Errand.MOVE, Errand.DRAW)):
        for stop in (stop for stop in reach.stops if stop.place == place and (stop.brings or place == "stock")):
            same = {
                visit
                for visit in others
                if stop.arrive - SLACK_SECONDS < visit.end
                and visit.start < stop.leave + SLACK_SECONDS
                and degrees_apart(visit.bearing or 0, reach.bearing) < SAME_ARM_DEGREES
            }
            others -= same
            if same:
                yield max(same, key=lambda visit: (visit.still_seconds, visit.start)), True
    yield from ((visit, False) for visit in others)


def visits_to(place: Place, observations: Iterable[Observation]) -> list[Visit]:
    """Each as it was last reported."""
    views = (view for observation in observations for view in observation.piles if view.pile == place)
    return reaches.stays(list({visit.start: visit for view in views for visit in view.visits}.values()))


def log_odds_against(counts: Counter[bool]) -> float:
    return math.log((counts[False] + 0.5) / (counts[True] + 0.5))


@click.command(help=__doc__)
@click.argument("kept", type=click.Path(exists=True, file_okay=False, path_type=Path))
def main(kept: Path) -> None:
    plays: dict[tuple[str, str], Counter[bool]] = defaultdict(Counter)
    draws: dict[tuple[float, float], Counter[bool]] = defaultdict(Counter)
    for scenario in (scenario_for(int(path.stem)) for path in kept.glob("*.jsonl")):
        if scenario.hazards & UNSEEN:
            continue
        script, observations = write_script(scenario), recorded(scenario, None, kept)[1]
        for pile in PILES:
            for visit, is_play in labelled(script, pile, visits_to(pile, observations)):
                plays[reaches.kind_of(visit)][is_play] += 1
        at_stock = {one.visit: one for observation in observations for one in observation.stock_visits}
        for visit, is_draw in labelled(script, "stock", list(at_stock)):
            draws[prices_by_backs(at_stock[visit])][is_draw] += 1
    plain = log_odds_against(plays["usual", "card"])
    click.echo(f"{'visit':28}{'were':>6}{'were not':>10}{'measured':>10}{'in use':>8}")
    rows = [
        (f"LAYING_HAND {stay} {load}", plays[stay, load], log_odds_against(plays[stay, load]) - plain, price)
        for stay, loads in prices.LAYING_HAND.items()
        for load, price in loads.items()
    ]
    for name, pair in ((name, getattr(prices, name)) for name in BACKS):
        rows.append((name, draws[pair], log_odds_against(draws[pair]), pair[0] - pair[1]))
    for name, counts, measured, in_use in rows:
        click.echo(f"{name:28}{counts[True]:6}{counts[False]:10}{measured:10.1f}{in_use:8.1f}")


if __name__ == "__main__":
    main()
