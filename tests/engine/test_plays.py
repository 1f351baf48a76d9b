import pytest

from engine import Pile, Refusal, Verdict, parse_line
from tests.engine.table import DEAL, RUN, faults, fields, kinds, penalties, pile, say, table


@pytest.mark.parametrize(
    ("lines", "reason"),
    [
        ("play 6S N; play 6S E", "already_played"),
        ("play 7H NE", "already_played"),
        ("play KS NE; move NE W", "piles_stay"),
        ("play KS NE; move W NE; move NE W", "piles_stay"),
        ("play 8H E; play 7S E; move E N from 7S", "partial_pile"),
        ("play QS NE", "king_only"),
        ("move W NE", "king_only"),
        ("play KS NE; move W NE; play KH W", "king_belongs_in_stall"),
        ("play 5S N", "wrong_rank"),
        ("play 5H N", "wrong_rank"),
        ("play AH S; play KS S", "wrong_rank"),
        ("move S N", "wrong_rank"),
        ("play 6D N", "wrong_colour"),
        ("play KH NE; move W NE", "wrong_colour"),
    ],
)
def test_an_illegal_play_gets_its_first_reason_and_changes_nothing(lines, reason):
    log = table(f"{DEAL}; {lines}")
    assert faults(log) == [reason]
    assert log.game.standing() == log.steps[-1].before.standing()


def test_a_king_opens_a_stall_and_a_run_follows_in_one_turn():
    log = table(f"{DEAL}; play KC NE; move W NE; play JS NE; play 3D W")
    assert (faults(log), pile(log, "NE"), pile(log, "W"), log.game.hands["Ann"]) == ([], "KC QD JS", "3D", 4)


def test_an_optional_king_may_fill_a_slot():
    assert faults(table(f"{DEAL}; play KS NE; move W NE; play KH W", "classic")) == []


def test_a_dealt_king_stays_until_it_is_moved():
    log = table("deal 7H 9S 2C KD; play QS W; move W SE")
    assert (faults(log), pile(log, "SE")) == ([], "KD QS")


def test_a_dealt_king_in_a_stall_comes_out_of_the_stock():
    assert table(f"{DEAL} NE=KD SW=KS", "family").game.stock == 52 - 21 - 6


def test_a_deal_that_stands_is_taken_as_it_lies():
    assert pile(table("deal 7H 9S 2C KD stands", "family"), "W") == "KD"


def test_the_draw_comes_before_plays_and_moves_until_the_stock_is_gone():
    log = table(f"{DEAL}; play 6S N; move S N; draw; move S N; play 6S N; end; stock 0; play 5H N", "family")
    assert faults(log) == ["draw_first", "draw_first", "piles_stay"]


def test_sliding_a_pile_to_an_empty_slot_is_legal_under_any_rules_and_still_a_pass():
    log = table(f"{DEAL}; pile W; move N W; draw; end", "family", pass_chips=1)
    assert (faults(log), pile(log, "W"), penalties(log)) == ([], "7H", [("Ann", 1, "pass")])


def test_a_draw_ends_the_turn_or_opens_the_next():
    assert table(f"{DEAL}; draw").game.turn == "Bo"
    log = table(f"{DEAL}; draw; draw; end; draw", "family")
    assert (fields(log, "draw", "player"), log.game.turn) == ([("Ann",), ("Bo",), ("Cy",)], "Cy")


def test_a_draw_from_no_stock_is_an_end():
    log = table(f"{DEAL}; stock 0; play 6S N")
    assert (say(log, "draw"), log.game.turn, log.game.hands["Ann"]) == ([], "Bo", 6)


def test_a_forgotten_draw_gets_a_reminder_and_no_penalty():
    log = table(f"{DEAL}; play 6S N; end")
    assert (fields(log, "notice", "reason"), penalties(log)) == ([("draw_forgotten",)], [])


def test_neither_an_attempt_nor_a_drawn_king_undoes_a_pass():
    log = table(f"{DEAL}; play 5S N; draw; play KS NE drawn; draw")
    assert penalties(log) == [("Ann", 1, "pass"), ("Bo", 1, "pass")]


def test_a_foul_let_stand_lies_there_and_counts_as_a_play():
    log = table(f"{DEAL}; play 5S N", illegal_play_chips=2)
    cleared, play = say(log, "allow")
    say(log, "draw")
    assert (cleared["event"], play["foul"], pile(log, "N")) == ("cleared", True, "7H 5S")
    assert penalties(log) == [("Ann", 2, "illegal_play")]


def test_part_of_a_pile_let_stand_moves_only_that_part():
    log = table(f"{DEAL}; play 8H E; play 7S E; move E N from 8H; allow")
    assert (pile(log, "E"), pile(log, "N"), fields(log, "illegal", "card")) == ("9S", "7H 8H 7S", [("8H",)])


def test_playing_on_in_a_record_drops_the_flagged_card():
    log = table(f"{DEAL}; play 5S N")
    assert (kinds(say(log, "play 6S N")), pile(log, "N"), log.alarm) == (["cleared", "play"], "7H 6S", None)


def test_an_alarm_says_why_and_what_would_fit():
    log = table(f"{DEAL}; play 6D N")
    assert log.alarm.event.text == "6♦ is the same colour as 7♥. The north pile needs a black 6."
    assert [str(card) for card in log.game.fits(Pile.N)] == ["6C", "6S"]
    assert [log.game.hint(name) for name in (Pile.W, Pile.S, Pile.NE)] == ["a black jack", "a red ace", "a king"]


def test_a_card_not_seen_accuses_nobody():
    log = table("deal 7H 9S ? QD; play ? N; play KD N; play ? NE; play 2H NE; move S E; draw; play ? SE")
    assert (faults(log), penalties(log), pile(log, "N")) == ([], [], "7H ? KD")


def test_another_arm_plays_for_whoever_has_the_turn():
    log = table(f"{DEAL}; play 6S N arm cy")
    assert (fields(log, "notice", "reason", "arm"), log.game.hands["Ann"]) == ([("out_of_turn", "Cy")], 6)


def test_someone_elses_own_card_leaves_their_hand_and_not_the_turn():
    log = table(f"{DEAL}; play 6S N by Cy; draw")
    assert (log.game.hands, penalties(log)) == ({"Ann": 8, "Bo": 7, "Cy": 6}, [("Ann", 1, "pass")])


def test_a_verdict_changes_nothing():
    game = table(DEAL).game
    assert game.verdict(parse_line("play 6H N")) is Verdict.WRONG_COLOUR
    assert game == table(DEAL).game


def test_a_corrected_turn_raises_no_alarm_about_its_draw():
    assert faults(table(f"{DEAL}; draw; turn Cy; play 6S N", "family")) == []


def test_catching_up_on_a_pile_and_a_hand_leaves_the_stock_right():
    log = table(f"{DEAL}; stock 2; pile N 7H 6S 5H; hand Ann 5; pile E 9S 8H 7H 6S 5H; hand Ann 4")
    assert (log.game.stock, pile(log, "N")) == (2, "")


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        ("play 6S N", "No round has been dealt"),
        (f"{DEAL}; {RUN}; draw", "Ann went out"),
        (f"{DEAL}; move NE N", "NE is empty"),
        (f"{DEAL}; move N N", "onto itself"),
        (f"{DEAL}; move N E from 2C", "2C is not in N"),
        (f"{DEAL}; allow", "No illegal play"),
        (f"{DEAL}; play 5S N; draw; allow", "No illegal play"),
        (f"{DEAL}; takeback", "No illegal play"),
        (f"{DEAL}; play KS NE drawn", "just drawn"),
        (f"{DEAL}; draw; play KS NE drawn; play KH SE drawn", "just drawn"),
        (f"{DEAL}; draw; play 6S N drawn", "Only a king"),
        (f"{DEAL}; turn Zed", "Nobody called 'Zed'"),
        (f"{DEAL}; hand Bo 53", "cannot hold 53"),
        (f"{DEAL}; pile N 6S 6S", "named twice"),
        ("deal 7H 7H 2C 4D", "dealt twice"),
        (f"{DEAL} NE=5D", "Only a king"),
        (f"{DEAL} NE=KD", "stays in its slot"),
        ("dealt_king: stall; deal 7H 9S 2C KD", "goes to a stall"),
    ],
)
def test_a_line_that_means_nothing_is_refused(lines, cause):
    with pytest.raises(Refusal, match=cause):
        table(lines)
