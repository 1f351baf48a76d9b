import pytest

from engine.piles import PILES, Pile
from tests.referee.judge.table import Table, after_one_lap
from vision.observations import Fault


def test_plays_moves_and_a_refilled_slot_are_logged_in_order():
    table = Table()
    table.play("Ann", "KS", "NE")
    table.move("Ann", "W", "NE")
    table.play("Ann", "4D", "W")
    assert table.said("play", "move") == ["play Ann KS NE", "move Ann W NE", "play Ann 4D W"]


@pytest.mark.parametrize(
    ("card", "pile", "reason"),
    [("6D", "N", "wrong_colour"), ("4S", "N", "wrong_rank"), ("QS", "NE", "king_only"), ("JH", "SW", "king_only")],
)
def test_a_wrong_card_raises_an_alarm_until_it_is_taken_back(card, pile, reason):
    table = Table()
    table.play("Ann", card, pile)
    assert table.said("illegal") == [f"illegal Ann {card} {pile} {reason}"]
    table.pick_up("Ann", pile)
    assert (table.game.alarm, table.said("play"), table.count("cleared")) == (None, [], 1)


def test_playing_on_lets_a_foul_stand():
    table = Table()
    table.play("Ann", "4S", "N")
    table.play("Ann", "3D", "N")
    assert (table.pile("N"), table.count("illegal")) == ("7H 4S 3D", 1)


def test_a_wrong_card_may_go_straight_to_the_right_pile():
    table = Table()
    table.play("Ann", "8D", "N")
    table.move("Ann", "N", "E", count=1)
    assert (table.said("play"), table.game.alarm) == (["play Ann 8D E"], None)


def test_part_of_a_pile_may_not_move():
    table = Table("7H 7D 2C QD")
    table.play("Ann", "6S", "N")
    table.draw("Ann")
    table.move("Bo", "N", "E", count=1)
    assert table.said("illegal") == ["illegal Bo 6S E partial_pile"]


def test_a_legal_card_picked_up_again_is_withdrawn():
    table = Table()
    table.play("Ann", "6S", "N")
    table.pick_up("Ann", "N")
    table.wait(5)  # long enough to tell it from a card that is only being looked at
    assert (table.said("play"), table.game.hands["Ann"]) == ([], 7)


def test_three_cards_in_one_reach_are_named_from_glimpses():
    table = Table()
    table.play("Ann", "KS QH JC", "NE", seconds=1.5, glimpsed=("KS", "QH"))
    assert (table.pile("NE"), table.count("illegal")) == ("KS QH JC", 0)


def test_a_guessed_card_is_put_right_when_it_turns_up_elsewhere():
    table = Table("7H 7D 2C QD")
    table.play("Ann", "6S 5H", "N", seconds=2.0, stops=2)
    assert table.pile("N") == "7H 6C 5H"
    table.play("Ann", "6C", "E")
    assert (table.pile("N"), table.pile("E"), table.count("illegal")) == ("7H 6S 5H", "7D 6C", 0)


def test_a_doubtful_reading_accuses_nobody_and_gives_way_to_a_sure_one():
    table = Table()
    table.reads_as["6S"], table.confidence["6S"] = "5S", 0.7
    table.play("Ann", "6S", "N")
    table.reads_as.clear()
    table.confidence.clear()
    table.wait(1)
    assert (table.said("play"), table.count("illegal")) == (["play Ann 6S N"], 0)


def test_glare_that_makes_a_settled_card_read_as_another_changes_nothing():
    table = Table()
    table.wait(3)
    table.reads_as["7H"] = "7D"
    table.wait(6)
    table.reads_as.clear()
    table.play("Ann", "6S", "N")
    assert [event["event"] for event in table.events] == ["deal", "play"]


def test_it_catches_up_after_two_plays_and_a_move_out_of_sight():
    table = Table("7H 9S 2C 4D")
    table.hidden = set(PILES)
    table.play("Ann", "6S", "N")
    table.play("Ann", "5H", "N")
    table.play("Ann", "8D", "E")
    table.piles[Pile.W] = ["4D"]
    table.wait(6)
    table.hidden = set()
    table.wait(1)
    table.play("Ann", "4H", "N")
    assert (table.pile("E"), table.pile("N")[-2:], table.game.hands["Ann"]) == ("9S 8D", "5H", 4)
    assert table.said("illegal") == ["illegal Ann 4H N wrong_colour"]


def test_a_wrong_card_laid_out_of_sight_gets_a_question_and_no_alarm():
    table = Table()
    table.hidden = set(PILES)
    table.play("Ann", "KD", "N")
    table.wait(6)
    table.hidden = set()
    table.wait(4)
    assert (table.count("illegal"), table.count("question"), table.pile("N")) == (0, 1, "7H KD")


def test_a_joker_gets_one_notice_and_no_action():
    table = Table()
    table.play("Ann", "joker", "N")
    table.wait(6)
    table.pick_up("Ann", "N")
    table.draw("Ann")
    assert table.said("notice", "play", "illegal") == ["notice unreadable_card"]


def test_a_card_that_could_not_be_read_is_counted_and_accuses_nobody():
    table = Table()
    table.play("Ann", "joker", "N")
    table.wait(3)
    table.draw("Ann")
    table.play("Bo", "5H", "N")
    assert (table.game.hands["Ann"], table.count("illegal")) == (7, 0)


def test_a_lasting_fault_is_said_once():
    table = Table()
    table.faults = (Fault("too_dark", "Switch on a light."),)
    table.wait(5)
    assert table.said("notice") == ["notice too_dark"]


def test_a_typed_play_absorbs_its_sighting():
    table = Table()
    table.type("play 6S N")
    table.wait(1)
    table.play("Ann", "6S", "N")
    assert table.said("play", "illegal") == ["play Ann 6S N"]


def test_a_reading_that_people_rejected_stays_rejected():
    table = Table()
    table.play("Ann", "4S", "N")
    table.correct("play 4S N")
    table.wait(5)
    table.play("Ann", "8D", "E")
    assert (table.said("play"), table.count("illegal")) == (["play Ann 8D E"], 1)


def test_a_corrected_card_keeps_its_new_name_when_its_pile_moves():
    table = Table("7H 8S 2C QD")
    table.reads_as["6S"] = "6C"
    table.play("Ann", "6S", "N")
    table.type("pile N 7H 6S")
    table.wait(1)
    table.move("Ann", "N", "E")
    assert (table.pile("E"), table.count("illegal")) == ("8S 7H 6S", 0)


def test_one_misread_card_does_not_accuse_the_next_player_too():
    table = Table()
    table.reads_as["6S"] = "8S"
    table.play("Ann", "6S", "N")
    table.play("Ann", "5H", "N")
    assert table.count("illegal") == 1


def test_a_pile_moved_onto_a_card_laid_in_the_same_moment_goes_on_top_of_it():
    table = Table("7H JC 2C 8S")
    table.play("Ann", "10H", "E")
    table.move("Ann", "N", "W")
    table.piles["N"].append("QH")
    table.move("Ann", "E", "N")
    assert (table.pile("N"), table.count("illegal")) == ("QH JC 10H", 0)


def test_two_moves_out_of_sight_are_likelier_than_a_hidden_king_and_a_lost_pile():
    table = Table("5D 8S QC KH")
    table.hidden = set(PILES)
    table.move("Ann", "S", "W")
    table.move("Ann", "W", "NE")
    table.play("Ann", "7D", "E")
    table.play("Ann", "JS", "S")
    table.wait(6)
    table.hidden = set()
    table.wait(1)
    assert (table.pile("NE"), table.pile("W"), table.game.hands["Ann"]) == ("KH QC", "", 5)


def test_a_move_is_not_called_partial_until_the_pile_that_it_came_from_has_been_read():
    table = Table("7H 7D 2C QD")
    table.play("Ann", "6S", "N")
    table.draw("Ann")
    table.hidden = {"N"}
    table.move("Bo", "N", "E", count=1)
    assert table.said("illegal") == []
    table.hidden = set()
    table.wait(2)
    assert table.said("illegal") == ["illegal Bo 6S E partial_pile"]


def test_a_king_on_a_king_is_a_wrong_card_and_no_change_of_mind():
    table = after_one_lap()
    table.play("Ann", "KS", "NE")
    table.play("Ann", "KH", "NE")
    table.wait(2)
    assert table.said("illegal") == ["illegal Ann KH NE wrong_rank"]


def test_a_pile_that_is_spread_out_as_far_as_its_neighbour_has_not_been_moved():
    table = after_one_lap(rules="family")
    table.play("Ann", "6S", "N")
    table.play("Ann", "5H", "N")
    table.pick_up("Ann", "N", 3)
    table.piles["N"], table.piles["E"] = ["7H", "joker"], ["9S", "5H"]  # a corner of the 7 shows, and no top card
    table.touch("Ann", "N")
    table.touch("Ann", "E")
    table.wait(2)
    assert table.count("illegal") == 0


@pytest.mark.parametrize(("south", "alarms"), [(["2C"], 1), (["7H", "2C"], 0)])
def test_a_move_is_not_called_wrong_by_a_card_that_shows_in_a_third_pile(south, alarms):
    table = after_one_lap()
    table.play("Ann", "6S", "N")
    table.piles["S"] = south
    table.look()
    table.move("Ann", "N", "E")
    table.wait(2)
    assert table.count("illegal") == alarms


def test_a_wrong_card_that_shows_one_corner_under_a_lingering_hand_is_not_taken_for_an_unreadable_one():
    table = after_one_lap()
    table.piles["N"] = ["2H", "joker"]  # a corner of the 2 shows, and no top card
    for _ in range(2):
        table.touch("Ann", "N")
        table.look(seconds=0.6)
    table.piles["N"] = ["7H", "2H"]
    table.touch("Ann", "N")
    table.wait(2)
    assert table.said("illegal", "play") == ["illegal Ann 2H N wrong_rank"]
