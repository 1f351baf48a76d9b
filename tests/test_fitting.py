"""The tool that proposes the judge's prices."""

import numpy as np
import pytest

from benchmarks.fitting import traced
from benchmarks.fitting.__main__ import FITTED, STIFFNESS, Contests, fitted
from benchmarks.fitting.contests import Contest
from referee.judge.explaining import prices


def test_every_price_that_is_fitted_exists():
    assert {name for name, _ in traced.values_of(FITTED.split())} == set(FITTED.split())


def test_a_sum_of_prices_knows_how_much_of_each_it_holds(monkeypatch):
    for name in ("PASS", "NO_BACK"):
        monkeypatch.setattr(prices, name, getattr(prices, name))
    traced.trace({("PASS", 0): 2.0, ("NO_BACK", 0): 3.0, ("NO_BACK", 1): 5.0})
    cost = 1 + 2 * prices.PASS + min(prices.NO_BACK) * prices.PASS - (10 - prices.NO_BACK[1])
    assert (cost, traced.slopes_of(cost).tolist()) == (6.0, [5.0, 2.0, 1.0])


@pytest.mark.parametrize("odds", [1, 4, 9])
def test_a_price_is_fitted_to_the_log_odds_against_its_step(odds):
    def contest(was_taken):
        return Contest(-1.0 if was_taken else 1.0, np.array([-1.0 if was_taken else 1.0]), 1.0)

    rounds = [[contest(True), *[contest(False)] * odds]] * 300
    start = np.array([1.0])
    (price,) = fitted([Contests(rounds, start)], start, np.array([STIFFNESS]))
    assert price == pytest.approx(max(0.1, np.log(odds)), abs=0.15)
