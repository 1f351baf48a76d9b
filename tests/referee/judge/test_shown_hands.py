"""The hands that are laid down after a round are evidence of who holds how many."""

import pytest

from tests.referee.judge.table import after_one_lap


def last_cards(*counts, **options):
    table = after_one_lap(attended=True, **options)
    for player, count in zip(table.game.players, counts, strict=True):
        table.type(f"hand {player} {count}")
    return table


def test_they_settle_a_doubt_about_the_winner_with_no_question():
    table = last_cards(2, 1, 3)
    table.type("stock 0")
    table.play("Ann", "6S", "N")
    table.piles["E"].append("8D")  # by an arm that was not seen
    table.wait(2)
    assert table.count("round") == 0
    table.lay_down(Ann="4H", Cy="3C 3D 3H")
    table.wait(8)
    assert (table.count("question"), table.count("round"), table.game.hands) == (0, 1, {"Ann": 1, "Bo": 0, "Cy": 3})


def test_a_card_more_than_was_counted_is_believed():
    table = last_cards(1, 2, 3)
    table.play("Ann", "6S", "N")
    table.lay_down(Bo="4H 4D 4C", Cy="3C 3D 3H")
    table.wait(8)
    assert table.game.hands == {"Ann": 0, "Bo": 3, "Cy": 3}


def test_a_card_fewer_may_only_be_hidden():
    table = last_cards(1, 2, 3)
    table.play("Ann", "6S", "N")
    table.lay_down(Bo="4H 4D", Cy="3C 3D")
    table.wait(8)
    assert (table.count("question"), table.game.hands) == (0, {"Ann": 0, "Bo": 2, "Cy": 3})


def test_whoever_lays_down_cards_has_not_won():
    table = last_cards(1, 2, 3)
    table.play("Ann", "6S", "N")
    table.lay_down(Ann="5C 5D", Bo="4H 4D", Cy="3C 3D 3H")
    table.wait(8)
    assert (table.game.hands["Ann"], any(table.game.scores.values())) == (2, False)
    assert table.question is not None


def test_a_blocked_round_is_scored_from_the_hands_even_if_one_was_miscounted():
    table = last_cards(1, 2, 3, rules="classic")
    table.type("stock 0")
    table.lay_down(Ann="5C 5D", Bo="4H KD", Cy="3C 3D 3H")
    table.answer("Nobody can play")
    table.wait(8)
    assert table.game.scores == {"Ann": 2, "Bo": 11, "Cy": 3}


def test_a_spread_hand_that_is_short_is_asked_about_and_a_miscount_puts_the_other_hands_in_doubt():
    table = last_cards(1, 3, 3, rules="classic")
    table.play("Ann", "6S", "N")
    table.lay_down(Bo="4H 4D")
    table.wait(6)
    assert table.question.text == "How many cards has Bo?"
    table.answer("2")
    assert table.question.text == "How many cards has Cy?"
    table.answer("4")
    table.wait(2)
    assert (table.question, table.game.hands) == (None, {"Ann": 0, "Bo": 2, "Cy": 4})


def test_a_hand_that_is_said_to_be_empty_takes_the_win_from_whoever_was_counted_out():
    table = last_cards(1, 3, 3, rules="classic")
    table.play("Ann", "6S", "N")
    table.lay_down(Bo="4H 4D")
    table.wait(6)
    assert table.question.choices == ("3", "0", "1", "2", "4", "5", "6", "7")
    table.answer("0")
    counts = {"How many cards has Ann?": "2", "How many cards has Cy?": "3"}
    while counts:
        table.wait(1)
        table.answer(counts.pop(table.question.text))
    assert table.game.hands == {"Ann": 2, "Bo": 0, "Cy": 3}


def test_chips_paid_for_the_cards_left_are_no_passes_once_the_winner_is_named():
    table = last_cards(2, 2, 3)
    table.type("stock 0")
    table.stock = False
    table.play("Ann", "6S", "N")  # her last, though the count has one more
    for loser in ("Bo", "Cy"):
        table.draw(loser, back=0.0, remains=False)
    assert table.said("penalty") == ["penalty Bo pass", "penalty Cy pass"]
    table.wait(10)
    table.answer("Ann went out")
    while table.wait(6) or table.question:
        table.answer("Once" if "pass" in table.question.text else table.question.choices[0])
    assert table.game.scores["Ann"] == 3 + 3 + 5  # antes, the first lap's passes, and the cards left


def test_when_play_stops_after_the_stock_a_nearly_empty_hand_may_be_named_as_out():
    table = last_cards(2, 3, 3)
    table.type("stock 0")
    table.play("Ann", "6S", "N")
    table.wait(45)
    assert table.question.choices == ("Nobody can play", "Ann went out", "We are still playing")


def test_a_card_that_is_misread_in_a_half_covered_hand_is_asked_about_and_not_added_to_it():
    table = last_cards(1, 3, 3)
    table.play("Ann", "6S", "N")
    table.lay_down(Bo="4H 4D 3C", Cy="8C 8D 8H")
    table.lay_down(Bo="4H 5C", Cy="8C 8D 8H")
    table.wait(8)
    assert (table.question.text, table.question.choices[0]) == ("How many cards has Bo?", "3")


@pytest.mark.parametrize(
    "later", [{"Bo": "4H 4D 3C 8D"}, {"Bo": "4H 4D 8C 8D"}], ids=["one card is misread", "they come to touch"]
)
def test_two_hands_that_were_seen_apart_stay_two(later):
    table = last_cards(1, 3, 2)
    table.play("Ann", "6S", "N")
    table.lay_down(Bo="4H 4D 3C", Cy="8C 8D")
    table.lay_down(**later)
    table.wait(8)
    assert (table.count("question"), table.game.hands) == (0, {"Ann": 0, "Bo": 3, "Cy": 2})


@pytest.mark.parametrize(("cards", "is_over"), [("5C KC", True), ("KC", False)])
def test_a_losers_hand_that_is_dropped_in_an_empty_stall_is_no_play(cards, is_over):
    table = last_cards(1, 2, 3)
    table.play("Ann", "6S", "N")
    table.wait(8)
    table.piles["NE"], table.reads_whole_stalls = cards.split(), True
    table.touch("Bo", "NE")
    table.wait(8)
    assert (table.game.turn is None, table.count("illegal")) == (is_over, 0)
