"""Whole simulated rounds, seen through an imperfect camera with no pixels."""

from collections import Counter

from benchmarks.game_scoring import mark, referee
from benchmarks.games import scenario_for
from benchmarks.noisy_observations import NoisyCamera
from engine.cards import DECK
from referee.simulator.director import write_script
from referee.simulator.scenario import Hazard

MESSY = (Hazard.HOVER, Hazard.TIDY, Hazard.SQUARED_STOCK, Hazard.LEAN, Hazard.SPARE_CARDS)


def test_messy_rounds_are_followed_and_nobody_is_falsely_accused():
    counts = Counter()
    for seed in range(12):
        script = write_script(scenario_for(seed, MESSY))
        counts += mark(script, referee(script, NoisyCamera(script))).counts
    assert counts["false_alarms"] == 0
    assert counts["exact"] >= 10
    assert counts["play found"] >= 0.98 * counts["play"]
    assert counts["illegal found"] >= 0.85 * counts["illegal"]


def test_under_every_hazard_at_once_no_card_is_ever_counted_twice():
    for seed in range(3):
        script = write_script(scenario_for(seed, tuple(set(Hazard) - {Hazard.BLOCKED})))
        standing = referee(script, NoisyCamera(script))[-1]
        cards = [card for pile in standing["piles"].values() for card in pile if card != "?"]
        assert 4 <= len(cards) == len(set(cards)) <= len(DECK)
