"""Fits prices jointly, so that true accounts lead their rivals in the rounds that `benchmarks.games --keep` recorded.

python -m benchmarks.fitting build/rounds

It prints the prices for `prices.py`. Other prices keep other accounts alive, so it goes over the rounds several times.
"""

import multiprocessing
import sys
from collections.abc import Sequence
from pathlib import Path

import click
import numpy as np

from benchmarks.fitting.contests import Contest, contests_in
from benchmarks.fitting.traced import trace, values_of
from benchmarks.games import recorded, scenario_for
from referee.judge.explaining import prices
from referee.simulator.scenario import Hazard

# Turns, arms and what the camera misses. Fitting the prices of cards and habits as well lowers the loss, but the
# judge then misses plain fouls.
FITTED = """
    HIDDEN_WHILE_BLIND HIDDEN_IN_ANOTHER_STOP HIDDEN_IN_LONG_STAY HIDDEN_IN_A_GAP SHORT_STAY COVERED_SOON
    PILE_BRIEFLY_HIDDEN HIDDEN_LIKE_THE_LAST HIDDEN_IN_A_FAN HIDDEN_UNDER_FIRST_CARD
    RESTING_HAND PASSING_HAND NO_HAND ONLY_LIKELY_HAND CAME_AFTER_THE_CARD LAY_THERE_ALREADY EMPTY_HAND
    OUT_OF_ITS_TURN OUT_OF_ITS_TURN_A_SECOND
    OLD_CORNER CORNER_OF_ANOTHER_PILE CORNER_OF_A_HANDLED_PILE BESIDE_AN_UNTOUCHED_PILE
    TURN_OVER SILENT_PASS PAID_PASS SLOT_LEFT_EMPTY FULL_HAND_KEPT DRAWN_KING LATE_KING SKIPPED OTHER_STARTER
    UNSEEN_DRAW DRAW_UNDER_AN_ARM DRAW_WHILE_BLIND DRAW_BEFORE_STOCK_IS_FOUND HURRIED_A_SECOND
    TRACE_OF_BACK BACK_UNKNOWN NO_BACK BACKS_BOTH_WAYS MORE_BACKS_TAKEN
    STOCK_LIFTED_OR_FINISHED SAME_REACH_AGAIN MEANT_FOR_A_PILE BACK_MEANT_FOR_A_PILE BACK_FROM_A_LOST_STOCK
    PASSING_DRAW BRIEF_DRAW SLOW_DRAW IDLE_REACH BRIEF_BUT_NO_DRAW PASSING_BUT_NO_DRAW
    FIRST_SEAT MISPLACED_SEAT OTHER_HAND_AGAIN STRAY_ARM STRAY_ARM_AGAIN STRAY_HOME FIRST_SLEEVE OTHER_SLEEVE
    SLEEVE_SHARE BRIEF_ARM_SHARE LAST_PLAYERS_ARM
"""
UNFOLLOWED = {Hazard.LATE_START, Hazard.NO_COLOUR}
LEAST_PRICE = 0.1
STIFFNESS, SHARE_STIFFNESS = 4.0, 150.0  # what it costs to move a price by one, squared
ROUND_LOSS = 15.0  # beyond this a round is spoilt anyway, and further loss counts for less and less
WRONG_TRUTH = 0.01  # the chance that the camera gave no account a way to be right
STEPS, FIRST_STEP, MOMENTUM = 300, 0.1, 0.9
DEEPEST_SUM = 100_000

Prices = dict[tuple[str, int], float]


class Contests:
    """Those of many rounds, that were judged with the prices `judged_with`."""

    def __init__(self, rounds: Sequence[Sequence[Contest]], judged_with: np.ndarray) -> None:
        every = [contest for contests in rounds for contest in contests]
        self._slopes = np.array([contest.slopes for contest in every], np.float32)
        self._leads = np.array([contest.lead for contest in every]) - self._slopes @ judged_with
        self._weights = np.array([contest.weight for contest in every])
        self._rounds = np.repeat(np.arange(len(rounds)), [len(contests) for contests in rounds])

    def loss(self, values: np.ndarray) -> tuple[float, np.ndarray]:
        """How unlikely these prices make the truth, and how that changes with each."""
        won = (1 + np.tanh((self._leads + self._slopes @ values.astype(np.float32)) / 2)) / 2
        chance = WRONG_TRUTH + (1 - WRONG_TRUTH) * won
        spoilt = 1 + np.bincount(self._rounds, -self._weights * np.log(chance)) / ROUND_LOSS
        pulls = self._weights * (1 - WRONG_TRUTH) * won * (1 - won) / chance / spoilt[self._rounds]
        return ROUND_LOSS * float(np.log(spoilt).sum()), -pulls.astype(np.float32) @ self._slopes


def fitted(passes: Sequence[Contests], start: np.ndarray, stiffness: np.ndarray) -> np.ndarray:
    """Each price steps the way that its slope has lately pointed, by less and less."""
    values, drift = start.copy(), np.zeros_like(start)
    for step in np.linspace(FIRST_STEP, 0, STEPS):
        slopes = np.mean([contests.loss(values)[1] for contests in passes], axis=0) + stiffness * (values - start)
        drift = MOMENTUM * drift + slopes
        values = np.maximum(
            values - step * np.sign(drift) * np.sqrt(STIFFNESS / stiffness), np.minimum(start, LEAST_PRICE)
        )
    return values


def _prepare(values: Prices) -> None:
    sys.setrecursionlimit(DEEPEST_SUM)
    trace(values)


def _contests_of(path: Path) -> list[Contest]:
    scenario = scenario_for(int(path.stem))
    return [] if scenario.hazards & UNFOLLOWED else contests_in(*recorded(scenario, None, path.parent))


@click.command(help=__doc__)
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--passes", default=2, show_default=True, type=click.IntRange(1))
def main(folder: Path, passes: int) -> None:
    if not (paths := sorted(folder.glob("[0-9]*.jsonl"))):
        raise click.ClickException(f"{folder} holds no rounds. Record some with python -m benchmarks.games --keep.")
    first = values_of(FITTED.split())
    values = start = np.array(list(first.values()))
    stiffness = np.array([SHARE_STIFFNESS if name.endswith("SHARE") else STIFFNESS for name, _ in first])
    judged: list[Contests] = []
    for _ in range(passes):
        with multiprocessing.Pool(None, _prepare, [dict(zip(first, values.tolist(), strict=True))]) as pool:
            judged.append(Contests(pool.map(_contests_of, paths, 1), values))
        before, values = judged[-1].loss(values)[0], fitted(judged, start, stiffness)
        click.echo(f"# loss {before:.0f}, and {judged[-1].loss(values)[0]:.0f} with the new prices")
    for name in FITTED.split():
        own = tuple(round(float(value), 1) for (other, _), value in zip(first, values, strict=True) if other == name)
        click.echo(f"{name} = {own if isinstance(getattr(prices, name), tuple) else own[0]}")


if __name__ == "__main__":
    main()
