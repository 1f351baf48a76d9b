"""People and the camera together."""

import pytest

from engine.piles import PILES
from referee.judge.deciding.questions import about_the_score
from tests.referee.judge.table import Table, after_one_lap


@pytest.mark.parametrize(
    "says", [lambda table: table.type("allow"), lambda table: table.correct("play 4S N", "play 4S N stands")]
)
def test_a_card_that_was_let_stand_and_is_then_taken_back_is_withdrawn(says):
    table = after_one_lap()
    table.play("Ann", "4S", "N")
    says(table)
    table.pick_up("Ann", "N")
    table.wait(4)
    assert (table.pile("N"), table.game.hands["Ann"]) == ("7H", 8)
    table.play("Ann", "3D", "N")
    assert table.said("illegal")[-1] == "illegal Ann 3D N wrong_rank"


def test_a_card_that_was_undone_and_left_lying_is_pointed_out_and_not_played_again():
    table = after_one_lap()
    table.play("Ann", "6S", "N")
    table.correct("play 6S N")
    table.wait(5)
    table.draw("Ann")
    assert [event["text"][:18] for event in table.events if event["event"] == "notice"] == ["6♠ is still there,"]
    assert table.said("play") == []


def test_building_on_a_card_that_was_undone_accuses_nobody():
    table = after_one_lap()
    table.play("Ann", "6S", "N")
    table.correct("play 6S N")
    table.play("Ann", "5H", "N")
    assert (table.pile("N"), table.count("illegal")) == ("7H 6S 5H", 0)


def test_a_correction_of_who_played_places_that_player():
    table = Table()
    table.play("Bo", "6S", "N")
    table.correct("play 6S N", "play 6S N by Bo")
    assert table.referee.judge.seat_bearings(table.game.players)["Bo"] == table.seats["Bo"]


def test_a_dragged_name_is_binding():
    table = Table()
    table.drag_name("Bo", to_seat_of="Bo")
    table.drag_name("Ann", to_seat_of="Ann")
    table.play("Bo", "6S", "N")
    table.play("Bo", "8D", "E")
    table.draw("Bo")
    table.play("Cy", "JS", "W")
    assert sorted(table.said("play")) == ["play Bo 6S N", "play Bo 8D E", "play Cy JS W"]


def test_a_dragged_name_takes_over_the_cards_that_came_from_there():
    table = Table()
    table.play("Bo", "6S", "N")
    table.draw("Bo")
    assert table.said("play") == ["play Ann 6S N"]
    table.drag_name("Bo", to_seat_of="Bo")
    table.wait(1)
    assert table.said("play") == ["play Bo 6S N"]


def test_a_turn_that_a_person_set_is_not_overruled():
    table = after_one_lap()
    table.type("turn Bo")
    table.play("Ann", "6S", "N")
    table.draw("Ann")
    table.play("Bo", "8D", "E")
    table.wait(10)
    assert table.said("play") == ["play Bo 6S N", "play Cy 8D E"]


def test_reading_the_table_again_takes_the_piles_as_they_lie():
    table = after_one_lap()
    table.play("Ann", "6S", "N")
    table.correct("play 6S N")
    table.read_again()
    assert table.pile("N") == "7H 6S"


def test_a_table_cleared_in_mid_round_offers_everyone_and_playing_on():
    table = Table(players=4, attended=True)
    piles = table.piles
    table.gather()
    table.wait(10)
    assert {*table.question.choices} >= {f"{name} went out" for name in table.game.players}
    table.answer("We are still playing")
    table.piles = piles
    table.wait(2)
    table.play("Ann", "6S", "N")
    assert (table.said("play", "round"), table.question) == (["play Ann 6S N"], None)


def test_a_typed_line_does_not_erase_the_rival_accounts():
    table = after_one_lap()
    table.play("Ann", "6S", "N")
    table.play("Bo", "8D", "E")
    table.type("waive Cy pass")
    table.play("Bo", "5H", "N")
    table.draw("Bo")
    table.play("Cy", "JS", "W")
    assert "play Bo 8D E" in table.said("play")


def test_a_pile_hidden_by_one_arm_is_judged_in_its_place_before_the_draw():
    table = after_one_lap()
    table.piles["N"].append("6S")
    table.touch("Ann", "N")
    table.hidden = {PILES[0]}
    table.look()
    table.draw("Ann")
    table.hidden = set()
    table.look()
    assert sorted(table.said("play", "draw", "penalty")) == ["draw Ann", "play Ann 6S N"]


def test_a_wrong_card_that_was_typed_past_stays_taken_back():
    table = after_one_lap(attended=True)
    table.type("play 4S N")
    table.type("play 8D E")
    table.wait(3)
    assert (table.pile("N"), table.game.hands["Ann"]) == ("7H", 7)


def test_a_late_referee_asks_about_the_first_card_that_it_sees_laid_at_once_and_only_once():
    table = Table(deal=None, players=4, attended=True)
    table.piles |= {"N": ["7H", "6S"], "E": ["9S"], "S": ["2C"], "W": ["QD"]}
    table.wait(4)
    table.play("Ann", "8D", "E")
    assert table.question.text == "Who played 8♦?"
    table.answer("Ann")
    table.draw("Ann")
    table.play("Bo", "JS", "W")
    table.wait(10)
    assert (table.count("question"), table.said("play")[-1]) == (1, "play Bo JS W")


def test_a_late_referee_accuses_no_move_of_a_pile_whose_bottom_it_never_saw():
    table = Table(deal=None)
    table.piles |= {"N": ["7H", "6S"], "E": ["9S"], "S": ["2C"], "W": ["10H", "9C"]}
    table.reads_as["10H"] = "9C"  # only the top card shows
    table.wait(4)
    table.play("Ann", "KS", "NE")
    table.play("Ann", "QH", "NE")
    table.play("Ann", "JC", "NE")
    table.move("Ann", "W", "NE")
    table.wait(5)
    assert (table.count("illegal"), table.pile("W")) == (0, "")


def test_doubts_about_fines_are_asked_in_the_same_order_in_every_run():
    best = after_one_lap(players=6).referee.judge.accounts[0]._replace(fines=())
    names = sorted(best.game.players)
    for at, name in enumerate(names):
        rival = best._replace(fines=tuple((other, "pass") for other in reversed(names[at:])))
        assert about_the_score(best, [rival], (), ()).text == f"How often did {name} pass in this round?"
