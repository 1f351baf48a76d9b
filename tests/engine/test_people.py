"""A player is a person: they keep their score and their win wherever they sit, and however their name is typed."""

import pytest

from engine import Refusal
from tests.engine.table import DEAL, RUN, fields, kinds, say, table


def test_someone_who_left_is_in_the_outcome():
    assert table("result Bo 12; leave Bo; result Ann 100").game.outcome == (("Ann",), {"Ann": 100, "Bo": 12, "Cy": 0})


def test_a_winner_who_goes_home_stays_the_winner_while_the_round_is_corrected():
    log = table(f"{DEAL}; draw; out Cy; leave Cy; waive Ann pass; draw: start", target=10)
    assert log.game.outcome == (("Cy",), {"Ann": 0, "Bo": 0, "Cy": 18})


def test_a_correction_can_win_the_game_for_someone_who_has_gone_home():
    assert table("result Bo 60; leave Bo; rescore Bo 100").game.winners == ("Bo",)


def test_a_target_lowered_after_the_leader_left_is_for_those_who_stay():
    assert table("result Bo 60; leave Bo; target: 50").game.winners == ()


def test_someone_who_joins_after_the_end_has_not_played_that_game():
    assert list(table("result Ann 100; join Di").game.outcome.points) == ["Ann", "Bo", "Cy"]
    assert list(table("result Ann 10; join Di").game.outcome.points) == ["Ann", "Bo", "Cy", "Di"]


def test_someone_who_was_never_dealt_in_cannot_win_by_the_lowest_total():
    assert table(f"{DEAL}; join Di; result Ann 30, Bo 2, Cy 3", "classic").game.winners == ("Bo",)


@pytest.mark.parametrize(("name", "again"), [("Bo", "bo"), ("O'Neil", "o’neil")])
def test_someone_who_comes_back_under_another_spelling_gets_their_total(name, again):
    log = table(f"result {name} 12; leave {name}; join {again} after Ann", players=f"Ann, Cy, {name}")
    assert (log.game.players, log.game.totals) == (("Ann", name, "Cy"), {"Ann": 0, "Cy": 0, name: 12})


def test_the_order_of_arrival_does_not_change():
    assert list(table("leave Ann; join Di after Bo; join Ann").game.totals) == ["Ann", "Bo", "Cy", "Di"]


def test_a_win_outlasts_a_change_of_scoring():
    log = table(f"result Bo 120; scoring: wins; {DEAL}; {RUN.replace('; ', ' by Ann; ')} by Ann")
    assert (log.game.scores["Ann"], log.game.outcome) == (1, (("Bo",), {"Ann": 0, "Bo": 120, "Cy": 0}))


def test_a_target_lowered_below_the_leader_ends_the_game():
    log = table("result Bo 60")
    assert (kinds(say(log, "target: 50")), log.game.winners) == (["game"], ("Bo",))


@pytest.mark.parametrize(
    "lines",
    [
        "result Bo 60; target: 50",
        "result Bo 60; leave Bo; rescore Bo 100",
        "result Bo 60; leave Bo; join bo; result bo 60",
    ],
)
def test_a_record_that_deals_on_past_a_win_which_its_table_was_not_told_of_still_reads(lines):
    log = table(f"{lines}; {DEAL}")
    assert (fields(log, "game", "winners"), log.game.winners, log.game.stock > 0) == ([(["Bo"],)], (), True)


def test_any_other_win_refuses_a_deal():
    with pytest.raises(Refusal, match="game is over"):
        table(f"result Bo 100; target: 50; draw: start; leave Bo; {DEAL}")
