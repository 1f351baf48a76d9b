"""What families really do at a card table."""

import pytest

from engine.piles import PILES
from engine.rules.game import Phase
from tests.referee.judge.table import Table, after_one_lap
from vision.observations import StockVisit, Visit


def lifts_the_stock_to_pay(table, who):
    table.stock = False
    table.draw(who, back=0.9, remains=False)
    table.draw(who, back=0.0, remains=False)
    table.stock = True
    table.draw(who, back=0.0, brought=0.9)


def test_antes_under_the_stock_are_no_draws_and_the_real_draw_after_one_is_seen():
    table = Table()
    for who in ("Ann", "Bo", "Cy", "Ann"):
        lifts_the_stock_to_pay(table, who)
    table.draw("Ann")
    assert table.said("draw", "penalty") == ["draw Ann", "penalty Ann pass"]


def test_a_pile_slid_under_another_is_a_move_and_a_slide():
    table = Table("7H 8S 2C QD")
    table.move("Ann", "E", "N", under=True)
    table.play("Ann", "4D", "E")
    assert table.said("move", "play", "illegal") == ["move Ann N E", "move Ann E N", "play Ann 4D E"]
    assert table.pile("N") == "8S 7H"


@pytest.mark.parametrize(("option", "said"), [("no", "illegal Ann 8S N no_tucking"), ("yes", "play Ann 8S N")])
def test_a_tucked_card_is_flagged_unless_the_house_allows_it(option, said):
    table = Table(tuck_under=option)
    table.play("Ann", "8S", "N", under=True)
    assert table.said("play", "illegal") == [said]
    table.draw("Ann")
    assert (table.pile("N"), table.said("penalty")) == ("8S 7H", [])


def test_a_tucked_card_can_be_pulled_out_again():
    table = Table()
    table.play("Ann", "8S", "N", under=True)
    table.piles["N"].remove("8S")
    table.touch("Ann", "N")
    table.look()
    assert (table.game.alarm, table.pile("N")) == (None, "7H")


def test_a_stock_out_of_view_is_said_and_the_arms_give_the_turns():
    table = Table(deal=None)
    table.stock = False
    table.deal("7H 9S 2C QD", dealer="Cy")
    for who, card, pile in [
        ("Ann", "6S", "N"),
        ("Bo", "8D", "E"),
        ("Bo", "5H", "N"),
        ("Cy", "JS", "W"),
        ("Ann", "4C", "N"),
    ]:
        table.play(who, card, pile)
    assert [play.split()[1] for play in table.said("play")] == ["Ann", "Bo", "Bo", "Cy", "Ann"]
    assert (table.said("notice"), table.game.hands["Bo"]) == (["notice stock_out_of_view"], 6)


def test_lingering_on_a_wrong_card_invents_no_card_beneath_it():
    table = Table()
    table.play("Ann", "5H", "N", seconds=1.1, glimpsed=("5H", "5H"))
    assert table.said("play", "illegal") == ["illegal Ann 5H N wrong_rank"]


def test_lingering_is_asked_about_where_the_pile_cannot_show_what_happened():
    table = Table(attended=True)
    table.play("Ann", "5H", "N", seconds=1.1)
    table.wait(8)
    table.answer("There is no such card")
    assert (table.pile("N"), table.game.hands["Ann"]) == ("7H 5H", 6)


@pytest.mark.parametrize("first_stop", [0.1, 0.3])
def test_two_cards_that_are_brought_one_after_the_other_accuse_nobody_though_the_arm_hid_the_first(first_stop):
    table = after_one_lap()
    table.bring_one_by_one("Ann", "6S 5H", "N", seconds=(first_stop, 0.3))
    table.wait(3)
    assert not table.count("illegal") and table.game.hands["Ann"] == 6


def test_a_forearm_resting_on_a_pile_does_not_turn_a_wrong_card_into_a_run():
    table = Table()
    table.hold("Ann", "N", (), seconds=3.0)
    table.play("Ann", "3H", "N", seconds=2.5)
    assert table.said("play", "illegal") == ["illegal Ann 3H N wrong_rank"]


@pytest.mark.parametrize("count", [1, 2])
def test_a_card_or_a_pile_picked_up_looked_at_and_put_back_is_nothing(count):
    table = after_one_lap()
    table.play("Ann", "6S", "N")
    table.draw("Ann")
    said = list(table.events)
    cards = table.pick_up("Bo", "N", count)
    table.wait(4)
    table.play("Bo", cards, "N")
    assert table.events == said


def test_cards_held_face_up_beside_an_empty_stall_are_nothing():
    table = after_one_lap()
    table.hold("Bo", "NE", ("KS QH 4D 9C",) * 8, seconds=3.0)
    table.play("Ann", "6S", "N")
    assert [event["event"] for event in table.events] == ["play"]


def test_cards_laid_while_the_table_was_hidden_go_to_the_right_player_after_one_question():
    table = after_one_lap(attended=True)
    table.hidden = set(PILES)
    table.play("Ann", "6S", "N")
    table.play("Bo", "8D", "E")
    table.wait(9)
    table.hidden = set()
    table.wait(1)
    table.draw("Bo")
    table.play("Cy", "JS", "W")
    table.wait(8)
    table.answer({"Who played 6♠?": "Ann", "Who played 8♦?": "Bo"}[table.question.text])
    table.wait(8)
    while table.question:
        table.answer({"Who played 6♠?": "Ann", "Who played 8♦?": "Bo"}[table.question.text])
    assert sorted(table.said("play")) == ["play Ann 6S N", "play Bo 8D E", "play Cy JS W"]


def test_the_seats_hold_when_the_first_draw_goes_unseen():
    table = Table(deal=None, players=4)
    table.deal("7H 9S 2C QD", dealer="Di")
    table.play("Ann", "6S", "N")
    for who, card, pile in [("Bo", "8D", "E"), ("Cy", "JS", "W"), ("Di", "5H", "N"), ("Ann", "4C", "N")]:
        table.play(who, card, pile)
        table.draw(who)
    assert sorted(table.said("play")) == [
        "play Ann 4C N",
        "play Ann 6S N",
        "play Bo 8D E",
        "play Cy JS W",
        "play Di 5H N",
    ]


def test_after_the_stock_is_gone_the_arm_decides_among_six_players():
    table = Table(players=6)
    for who in table.game.players:
        table.draw(who, remains=who != "Flo")
    table.stock = False
    plays = [("Ann", "6S", "N"), ("Bo", "8D", "E"), ("Di", "JS", "W"), ("Ed", "5H", "N"), ("Ed", "4C", "N")]
    for play in plays:
        table.play(*play)
    assert table.said("play") == [f"play {' '.join(play)}" for play in plays]


def test_a_game_that_began_before_the_names_were_typed_asks_who_played_and_believes_it():
    table = Table(deal=None, players=4, attended=True)
    table.piles |= {"N": ["7H", "6S"], "E": ["9S"], "S": ["2C"], "W": ["QD"], "NE": ["KD"]}
    table.wait(2)
    table.play("Bo", "8D", "E")
    table.wait(8)
    assert table.question.text == "Who played 8♦?"
    table.answer("Bo")
    table.draw("Bo")
    table.play("Cy", "JS", "W")
    table.wait(10)
    assert (table.said("play")[-1], table.game.turn) == ("play Cy JS W", "Cy")


def test_nobody_is_crowned_while_the_accounts_differ_on_the_score():
    table = after_one_lap(attended=True)
    for line in ("hand Ann 2", "hand Bo 1", "stock 0"):
        table.type(line)
    table.play("Ann", "6S", "N")
    table.piles["E"].append("8D")  # by an arm that was not seen
    table.wait(7)  # for hands to be laid down
    assert (table.count("round"), table.question.text) == (0, "How many cards has Bo?")
    table.answer("0")
    assert (table.game.phase, table.game.receipt.winners, table.count("round")) == (Phase.SETTLED, ("Bo",), 1)


def test_where_no_draw_was_seen_every_losers_hand_is_counted_before_anyone_is_crowned():
    table = Table(deal=None, attended=True)
    table.stock = False
    table.deal("7H 9S 2C QD")
    table.type("hand Ann 2")
    for who, card, pile in (("Ann", "6S", "N"), ("Bo", "8D", "E"), ("Cy", "JS", "W"), ("Ann", "5H", "N")):
        table.play(who, card, pile)
        table.wait(2)
    table.play("Ann", "4S", "N")
    table.wait(8)
    asked = []
    while table.question:
        assert table.count("round") == 0
        asked.append(table.question.text)
        table.answer(table.question.choices[0])
        table.wait(1)
    assert asked[:2] == ["How many cards has Bo?", "How many cards has Cy?"]
    assert table.game.receipt.winners == ("Ann",)


def test_a_hand_that_lays_a_card_beside_the_stock_has_not_drawn():
    table = after_one_lap()
    reach = Visit(table.t + 0.4, table.t + 0.9, table.seats["Ann"], 1, 0.5)
    table.piles["N"].append("6S")
    table.touch("Ann", "N")
    table.look(StockVisit(reach, 0.0, 0.6, True))
    table.wait(3)
    table.play("Ann", "5H", "N")
    table.wait(3)
    assert (table.said("play", "draw"), table.game.turn) == (["play Ann 6S N", "play Ann 5H N"], "Ann")


def test_a_card_that_is_held_over_a_pile_and_laid_only_at_the_end_may_cover_another_from_the_same_handful():
    table = after_one_lap()
    table.piles["N"] += ["6S", "5H"]
    table.lay_last_at_the_end("Ann", "5H", "N")
    table.wait(10)
    assert table.count("illegal") == 0
    assert table.pile("N") in ("7H 6C 5H", "7H 6S 5H") and table.count("question") == 1


def test_a_handful_whose_top_card_comes_to_rest_half_way_through_accuses_nobody():
    table = after_one_lap()
    table.piles["N"] += ["6S", "5H", "4C"]
    table.lay_last_at_the_end("Ann", "4C", "N", seconds=1.8, rests=1.0)
    table.wait(10)
    assert (table.count("illegal"), len(table.game.piles["N"])) == (0, 4)
