"""One question shows at a time, none that matters is lost, and the camera overrules no answer."""

from random import Random

import pytest

from engine.log.entries import Basis
from engine.rules.game import Phase
from referee.judge.book import Choice, Question
from referee.judge.deciding.asking import Asking
from tests.referee.judge.table import Table, after_one_lap
from tests.referee.judge.test_shown_hands import last_cards


def question(key, **more):
    return Question(key, f"{key}?", (Choice("Yes"), Choice("No")), **more)


def test_a_question_about_a_card_makes_way_for_one_about_the_score_and_then_comes_back():
    table, asking = Table(attended=True), Asking()
    card, score = question("card"), question("score")
    asking.put((), [card], table.book)
    asking.put([score], [card], table.book)
    assert table.question.text == "score?"
    table.answer("Yes")
    asking.put([score], [card], table.book)
    assert table.question.text == "card?"


def test_a_count_stays_up_while_somebody_may_be_counting():
    table, asking = Table(attended=True), Asking()
    asking.put([question("Bo", takes_time=True)], (), table.book)
    asking.put([question("Cy", takes_time=True)], (), table.book)
    assert table.question.text == "Bo?"


@pytest.mark.parametrize("seed", range(20))
def test_whatever_doubts_come_and_go_no_pressing_one_goes_unasked_and_no_answered_one_returns(seed):
    chance, table, asking, answered = Random(seed), Table(deal=None, attended=True), Asking(), set()
    for _ in range(40):
        pressing, others = ([question(key) for key in keys if chance.random() < 0.5] for keys in ("abc", "xyz"))
        asking.put(pressing, others, table.book)
        shown = table.question and table.question.text
        assert shown in {None, *(one.text for one in (*pressing, *others))} - answered
        if due := {one.text for one in pressing} - answered:
            assert shown in due
        if shown and chance.random() < 0.15:
            answered.add(shown)
            table.referee.board.dismiss(table.question.key)


def test_a_table_that_stalls_again_after_playing_on_is_asked_again():
    table = last_cards(3, 3, 3)
    table.type("stock 0")
    table.wait(45)
    table.answer("We are still playing")
    table.wait(45)
    assert table.question is None
    table.play("Ann", "6S", "N")
    table.wait(45)
    assert table.question.choices[0] == "Nobody can play"


@pytest.mark.parametrize(("pause", "phase"), [(2, Phase.PLAYING), (10, Phase.SETTLED)])
def test_a_film_that_ends_after_the_stock_is_blocked_only_if_play_had_stopped(pause, phase):
    table = after_one_lap()
    table.type("stock 0")
    table.play("Ann", "6S", "N")
    table.wait(pause)
    table.referee.finish(table.t)
    assert table.game.phase is phase


def with_cards_that_nobody_was_seen_to_lay(held):
    """Ann holds this many, and lays four."""
    table = last_cards(held, 4, 5)
    table.play("Ann", "6S", "N")
    for card in ("5H", "4S", "3H"):
        table.piles["N"].append(card)
        table.wait(1)
    table.wait(8)
    return table


def test_where_several_cards_went_by_unseen_the_hands_are_counted_before_anyone_is_crowned():
    table = with_cards_that_nobody_was_seen_to_lay(held=4)
    asked = []
    while table.question:
        asked.append(table.question.text)
        table.answer(table.question.choices[0])
        table.wait(1)
    assert {"How many cards has Bo?", "How many cards has Cy?"} <= set(asked)
    assert table.game.receipt.winners == ("Ann",)
    assert {step.basis for step in table.book.steps[-len(asked) :]} == {Basis.TOLD}


def test_piles_slid_under_others_put_no_count_in_doubt():
    table = after_one_lap("7H 8S 9D 10C", attended=True)
    table.type("hand Ann 1")
    for source, target in ("EN", "SN", "WN"):
        table.move("Ann", source, target, under=True)
    table.play("Ann", "6S", "N")
    table.wait(8)
    assert (table.count("move"), table.count("question"), table.count("round")) == (6, 0, 1)


def test_the_camera_does_not_overrule_a_count_that_was_given_after_the_round():
    table = last_cards(1, 3, 3)
    table.play("Ann", "6S", "N")
    table.type("hand Bo 5")
    table.lay_down(Bo="4H 4D 4C 4S 5C 5D", Cy="3C 3D 3H")
    table.wait(10)
    assert table.game.hands == {"Ann": 0, "Bo": 5, "Cy": 3}


def test_in_a_blocked_round_one_count_is_kept_while_the_next_is_asked_for():
    table = with_cards_that_nobody_was_seen_to_lay(held=8)
    table.type("stock 0")
    table.type("blocked")
    table.wait(8)
    assert table.question.text == "How many cards has Ann?"
    table.answer("7")
    table.wait(1)
    assert (table.game.hands["Ann"], table.question.text) == (7, "How many cards has Bo?")


def test_a_count_that_was_asked_for_too_soon_is_asked_for_again_at_the_real_end():
    table = Table(deal=None, attended=True)
    table.stock = False
    table.deal("7H 9S 2C QD")
    table.type("hand Ann 2")
    too_soon = "Ann 6S N", "Bo 8D E", "Cy JS W", "Ann 5H N", "Ann 4S N"
    for plays in (too_soon, ("Bo 7C E", "Cy 10H W", "Ann 3H N", "Ann 2S N")):
        for play in plays:
            table.play(*play.split())
            table.wait(2)
        table.wait(6)
        assert table.question.text == "How many cards has Bo?"
        table.answer(table.question.choices[0])


def test_where_two_arms_were_at_a_pile_naming_the_player_moves_nobodys_seat():
    table = after_one_lap(players=2, attended=True)
    table.type("stock 0")
    table.play("Ann", "6S", "N")
    table.touch("Ann", "E")
    table.play("Bo", "8D", "E")
    logged = table.said("play")[-1].split()[1]
    other = "Ann" if logged == "Bo" else "Bo"
    table.correct("play 8D E", f"play 8D E by {other}")
    assert table.referee.judge.seat_bearings(table.game.players) == pytest.approx(table.seats)
