"""Whose arm it was, and whether there was one at all."""

import pytest

from referee.judge.explaining import seats
from tests.referee.judge.table import Table, after_one_lap
from vision.observations import Visit

RED, GREEN, BLUE = (60, -30, 90), (-40, -30, 90), (-30, 60, 90)


@pytest.mark.parametrize("whose", ["Ann", "Bo"])
def test_the_sleeve_tells_a_drawn_king_from_the_neighbours(whose):
    table = Table(players=6)
    table.sleeves = dict(zip(table.seats, 2 * (RED, GREEN, BLUE), strict=True))
    for player in (*table.seats, *table.seats, "Ann"):
        table.draw(player)
    table.seats[whose] = 330  # halfway between the two
    table.play(whose, "KS", "NE")
    assert table.said("play") == [f"play {whose} KS NE"]


def test_a_player_may_play_with_one_hand_and_draw_with_the_other():
    table = after_one_lap(players=4)
    table.seats["Ann"] += 34
    table.play("Ann", "6S", "N")
    table.seats["Ann"] -= 34
    table.draw("Ann")
    table.play("Bo", "8D", "E")
    assert table.said("play", "draw", "notice") == ["play Ann 6S N", "draw Ann", "play Bo 8D E"]


def test_a_wrong_card_that_no_hand_was_seen_to_lay_may_still_be_in_one():
    table = after_one_lap()
    table.piles["N"].append("5H")
    table.look(seconds=0.3)
    table.piles["N"].pop()
    table.wait(5)
    assert table.count("illegal") == 0
    assert table.pile("N") == "7H"


def test_a_wrong_card_is_still_called_after_the_table_was_hidden_for_a_while():
    table = after_one_lap()
    table.hidden = set(table.piles)
    table.wait(6)
    table.hidden = set()
    table.wait(2)
    table.play("Ann", "5H", "N")
    table.wait(1)
    assert table.said("illegal") == ["illegal Ann 5H N wrong_rank"]


def test_the_next_players_side_is_theirs_the_more_surely_the_longer_nobody_has_changed_hands():
    def doubt(sides):
        known = {}
        for side in sides:
            known = seats.with_arm(seats.with_arm(known, "Ann", Visit(0, 1, side)), "Bo", Visit(0, 1, 180))
        return seats.price_of_arm(known, ("Ann", "Bo"), "Bo", Visit(0, 1, 214))

    assert doubt([0] * 60) - 1 > doubt([0] * 6) > doubt([0, 0, 34] * 20)


def test_where_a_hand_set_out_from_tells_a_players_other_arm_from_the_neighbours():
    known = {}
    for _ in range(4):
        known = seats.with_arm(seats.with_arm(known, "Ann", Visit(0, 1, -17, home=0)), "Bo", Visit(0, 1, 43, home=60))

    def likelier(home):
        arm = Visit(0, 1, 26, home=home)
        return min(known, key=lambda name: seats.price_of_arm(known, ("Ann", "Bo"), name, arm))

    assert (likelier(0), likelier(60)) == ("Ann", "Bo")
