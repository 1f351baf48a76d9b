"""When a card was laid, and whether it has lain long enough to accuse anyone."""

import pytest

from engine import parse_card
from engine.piles import PILES, Pile
from referee.judge.explaining import prices
from tests.referee.judge.table import after_one_lap
from vision.observations import Observation, PileView, SeenCard, Visit


def show(table, seconds, *views, covered=()):
    """One observation of just these piles, as between two looks at the whole table."""
    table.t += seconds
    table.referee.take(Observation(table.t, views, covered, stock=True))


def north(table, top, since, looks=2, visits=(), beneath_is_whole=False):
    beneath = SeenCard(parse_card("7H"), 1.0, whole=beneath_is_whole)
    cards = (beneath, SeenCard(parse_card(top), 1.0, looks, 1.5, since=since)) if top else (beneath,)
    return PileView(Pile.N, table.t + 0.1, cards, visits=visits)


def test_a_card_that_an_arm_hid_until_after_the_draw_belongs_to_the_turn_before():
    table = after_one_lap()
    table.hidden = {Pile.N}
    table.play("Ann", "6S", "N")
    table.draw("Ann")
    table.hidden = set()
    table.wait(1)
    table.draw("Bo")
    table.play("Cy", "8D", "E")
    table.draw("Cy")
    assert sorted(table.said("play")) == ["play Ann 6S N", "play Cy 8D E"]


def test_a_draw_may_go_unseen_while_the_table_is_hidden_and_nobody_is_told_that_they_forgot():
    table = after_one_lap()
    table.hidden = set(PILES)
    table.wait(3)
    table.play("Ann", "6S", "N")
    table.wait(3)
    table.hidden = set()
    table.wait(1)
    table.play("Bo", "8D", "E")
    table.draw("Bo")
    assert (table.game.turn, table.count("notice")) == ("Cy", 0)
    assert sum(table.game.hands.values()) == 3 * 8 - 2 + 2


def test_a_wrong_card_sounds_the_alarm_once_a_second_look_has_confirmed_it():
    table = after_one_lap()
    hand, since = Visit(table.t - 0.5, table.t, table.seats["Ann"], brought=1.0), table.t + 0.1
    show(table, 0.1, north(table, "4H", since, looks=1, visits=(hand,)))
    show(table, 0.1, north(table, "4H", since, visits=(hand,)))
    assert table.count("illegal") == 0
    show(table, 0.3)
    assert table.said("illegal") == ["illegal Ann 4H N wrong_rank"]


def test_a_card_that_is_put_down_on_its_way_to_another_pile_accuses_nobody():
    table = after_one_lap()
    since = table.t + 0.1
    show(table, 0.1, north(table, "8D", since, looks=1))
    show(table, 0.1, north(table, "8D", since))
    show(table, 0.2)
    show(table, 0.1, north(table, None, since, beneath_is_whole=True))
    table.play("Ann", "8D", "E")
    table.wait(5)
    assert (table.count("illegal"), table.said("play")) == (0, ["play Ann 8D E"])


def test_a_card_held_beside_a_pile_whose_top_still_shows_whole_accuses_nobody():
    table = after_one_lap()
    hand = Visit(table.t - 0.5, table.t, table.seats["Ann"], brought=1.0)
    show(table, 0.1, north(table, "JH", table.t - 1, visits=(hand,), beneath_is_whole=True))
    show(table, 1.2)
    assert table.count("illegal") == 0


def test_a_drawn_card_that_is_studied_above_a_pile_accuses_nobody():
    table = after_one_lap()
    table.draw("Ann")
    hand, since = Visit(table.t - 0.1, table.t, table.seats["Ann"], brought=1.0), table.t
    show(table, 0.1, north(table, "JH", since, visits=(hand,)))
    show(table, 1.8)
    show(table, 0.1, north(table, None, since, beneath_is_whole=True))
    table.wait(5)
    assert (table.count("illegal"), table.count("question")) == (0, 0)


def test_a_wrong_card_that_an_arm_hides_at_once_accuses_nobody_until_it_is_seen_lying():
    table = after_one_lap()
    hand, since = Visit(table.t - 0.5, table.t, table.seats["Ann"], brought=1.0), table.t + 0.1
    show(table, 0.1, north(table, "4H", since, looks=1, visits=(hand,)))
    show(table, 0.1, north(table, "4H", since, visits=(hand,)))
    show(table, 1.5, covered=(Pile.N,))
    assert table.count("illegal") == 0
    show(table, 0.1, north(table, "4H", since))
    show(table, 1.1)
    assert table.said("illegal") == ["illegal Ann 4H N wrong_rank"]


def test_a_wrong_card_that_hovered_before_it_was_laid_sounds_one_alarm():
    table = after_one_lap()
    show(table, 0.1, north(table, "4H", table.t + 0.1))
    show(table, 0.3, north(table, None, None, beneath_is_whole=True))
    table.play("Ann", "4H", "N")
    table.wait(3)
    assert table.count("illegal") == 1


def test_a_wrong_card_that_only_hovered_does_not_spare_a_later_doubt_about_the_score():
    table = after_one_lap(attended=True)
    for line in ("hand Ann 2", "hand Bo 1", "stock 0"):
        table.type(line)
    for _ in range(2):
        show(table, 0.1, north(table, "4H", table.t + 0.1))
        show(table, 0.2, north(table, None, None, beneath_is_whole=True))
        table.wait(4)
    table.play("Ann", "6S", "N")
    table.piles["E"].append("8D")  # by an arm that was not seen
    table.wait(7)
    assert (table.count("illegal"), table.count("round"), table.question.text) == (0, 0, "How many cards has Bo?")


@pytest.mark.parametrize("slide", [prices.SLIDE, 1.5], ids=["waited for", "logged as fair at first"])
def test_an_empty_slot_that_shows_again_unchanged_cannot_excuse_a_wrong_card(slide, monkeypatch):
    monkeypatch.setattr(prices, "SLIDE", slide)
    table = after_one_lap(deal="7H 8S 2C QD")
    table.move("Ann", "N", "E")
    table.hidden = {Pile.N}
    table.piles["W"] = ["4H"]  # it hides the queen, which might have been slid to the empty slot
    table.hold("Ann", "W", (), seconds=0.5)
    table.hidden = set()
    table.wait(2)
    assert table.said("illegal") == ["illegal Ann 4H W wrong_rank"]


def test_three_cards_that_reach_an_empty_slot_together_are_a_run_and_no_tuck():
    table = after_one_lap(deal="7H 8S 2C QD")
    table.move("Ann", "N", "E")
    hand = Visit(table.t, table.t + 0.7, table.seats["Ann"], 1, 0.6, 0.95)
    inward = tuple(
        SeenCard(parse_card(card), 0.99, 2, 1.4 - at / 5, at == 2) for at, card in enumerate(("6H", "5S", "4D"))
    )
    show(table, 0.8, PileView(Pile.N, table.t + 0.8, inward, visits=(hand,)))
    show(table, 4)
    assert (table.pile("N"), table.count("illegal"), table.count("question")) == ("6H 5S 4D", 0, 0)


def test_a_wrong_card_that_shows_only_a_corner_is_not_excused_by_an_unreadable_card_beneath():
    table = after_one_lap()
    hand = Visit(table.t, table.t + 0.3, table.seats["Ann"], 1, 0.3, 0.99)
    corners = (
        SeenCard(parse_card("7H"), 1.0, 2, 1, False),
        SeenCard(parse_card("6D"), 1.0, 2, 1.3, False, since=table.t),
    )
    show(table, 0.5, PileView(Pile.N, table.t + 0.5, corners, visits=(hand,)))
    for _ in range(6):
        show(table, 1)
    assert (table.said("illegal"), table.count("notice")) == (["illegal Ann 6D N wrong_colour"], 0)


def test_a_card_that_fits_the_one_seen_beneath_it_accuses_nobody_whatever_the_log_says():
    table = after_one_lap()
    table.play("Ann", "6S", "N")
    table.type("pile N 7H 6S 5D")  # a slip of the finger
    table.play("Ann", "5H", "N")
    table.wait(5)
    assert table.count("illegal") == 0


def test_a_card_that_is_being_laid_does_not_undo_the_one_that_it_hides():
    table = after_one_lap()
    table.play("Ann", "6S", "N")
    hand = Visit(table.t, table.t + 0.3, table.seats["Ann"], 1, 0.3, 0.99)
    cards = SeenCard(parse_card("7H"), 0.97), SeenCard(parse_card("5D"), 0.99, 1, whole=False, held=True)
    show(table, 0.5, PileView(Pile.N, table.t + 0.5, cards, visits=(hand,)))
    cards = SeenCard(parse_card("7H"), 1.0), SeenCard(parse_card("5D"), 1.0, whole=False)
    show(table, 0.7, PileView(Pile.N, table.t + 0.7, cards, visits=(hand,)))
    table.play("Ann", "5D", "N")
    table.wait(5)
    assert (table.pile("N"), table.count("undo"), table.count("illegal"), table.count("question")) == (
        "7H 6S 5D",
        0,
        0,
        0,
    )


def test_a_card_that_fits_one_which_showed_a_moment_before_accuses_nobody():
    table = after_one_lap()
    hand = Visit(table.t, table.t + 0.7, table.seats["Ann"], 1, 0.6, 0.95)
    five = SeenCard(parse_card("5D"), 0.99, 1, whole=False)
    show(table, 0.1, PileView(Pile.N, table.t + 0.1, (five, SeenCard(parse_card("6S"), 0.99, 1, whole=False))))
    show(table, 0.2, PileView(Pile.N, table.t + 0.2, (five,)))
    show(table, 0.9, north(table, "5D", hand.start, visits=(hand,)))
    for _ in range(6):
        show(table, 1)
    assert (table.game.piles[Pile.N][-1], table.count("illegal")) == (parse_card("5D"), 0)


def test_a_wrong_card_that_is_left_beside_the_top_one_is_called_in_the_end():
    table = after_one_lap()
    hand = Visit(table.t - 0.5, table.t, table.seats["Ann"], brought=1.0)
    show(table, 0.1, north(table, "JH", table.t, visits=(hand,), beneath_is_whole=True))
    for _ in range(3):
        show(table, 0.8)
    assert table.said("illegal") == ["illegal Ann JH N wrong_rank"]


def test_a_king_goes_to_the_hand_that_was_seen_to_stop_only_after_the_king_was_read():
    table = after_one_lap()
    table.play("Ann", "6S", "N")
    table.draw("Ann")
    king = (SeenCard(parse_card("KS"), 1.0, since=table.t + 0.5),)
    show(table, 0.5, PileView(Pile.NE, table.t + 0.5, king))
    hand = Visit(table.t, table.t + 0.4, table.seats["Bo"], brought=1.0)
    show(table, 1, PileView(Pile.NE, table.t + 1, king, clear=False, visits=(hand,)))
    assert table.said("play")[-1] == "play Bo KS NE"


@pytest.mark.parametrize(("earlier_gap", "alarms"), [(0, ["illegal Ann AD SE king_only"]), (0.7, [])])
def test_one_short_gap_in_the_frames_excuses_no_wrong_card_but_repeated_gaps_do(earlier_gap, alarms):
    table = after_one_lap()
    table.referee.take(Observation(table.t + 0.1, stock=True, missed_seconds=earlier_gap))
    table.wait(1)
    table.t += 0.8
    ace = PileView(Pile.SE, table.t, (SeenCard(parse_card("AD"), 1.0, since=table.t - 0.1),))
    table.referee.take(Observation(table.t, (ace,), stock=True, missed_seconds=0.7))
    for _ in range(3):
        show(table, 0.6)
    assert table.said("illegal") == alarms


def test_a_tucked_card_is_not_taken_for_a_buried_one_of_its_suit():
    table = after_one_lap(deal="10S 4S 2C QD")
    table.play("Ann", "9D", "N")
    table.play("Ann", "8S", "N")
    hand = Visit(table.t + 0.2, table.t + 0.6, table.seats["Ann"], brought=1.0)
    cards = tuple(SeenCard(parse_card(card), 1.0, whole=card == "8S") for card in ("JD", "10S", "8S"))
    show(table, 0.8, PileView(Pile.N, table.t + 0.8, cards, visits=(hand,)))
    show(table, 1.2)
    assert table.said("illegal") == ["illegal Ann JD N no_tucking"]
