import pytest

from engine import Refusal
from engine.cards import DECK
from engine.rules.game import Phase
from tests.engine.table import DEAL, RUN, fields, kinds, penalties, say, table

OUT = f"{DEAL}; hand Bo 2; hand Cy 3; out Ann"
HANDS = "show Bo KS AD; show Cy JH 5C 10D"
TIED = f"{DEAL}; hand Ann 1; hand Bo 1; hand Cy 3; blocked"
TIED_HANDS = "show Ann 4S; show Bo 4H; show Cy KH 5C 10D"


def result(log):
    [(winners, points)] = fields(log, "round", "winners", "points")
    return winners, list(points.values())


def test_the_winner_takes_antes_passes_and_a_chip_a_card():
    log = table(f"{DEAL}; draw; draw; hand Ann 3; hand Bo 4; out Cy")
    assert result(log) == (["Cy"], [0, 0, 12])
    assert log.game.receipt.reasons == {"Cy": "A point a chip: the pot held 12 chips."}


@pytest.mark.parametrize(
    ("lines", "options", "due"),
    [
        (f"{OUT}; {HANDS}", {"scoring": "values"}, (["Ann"], [36, 0, 0])),
        (f"{OUT}; {HANDS}", {"scoring": "values", "king_value": 25}, (["Ann"], [51, 0, 0])),
        (f"{OUT}; {HANDS}", {"scoring": "penalty"}, (["Ann"], [0, 11, 3])),
        (OUT, {"scoring": "wins"}, (["Ann"], [1, 0, 0])),
        (TIED, {"ante_chips": 2}, (["Ann", "Bo"], [4, 4, 0])),
        (TIED, {"scoring": "wins"}, (["Ann", "Bo"], [1, 1, 0])),
        (TIED, {"blocked": "bonus"}, (["Ann", "Bo"], [10, 10, 0])),
        (TIED, {"blocked": "redeal", "scoring": "values"}, ([], [0, 0, 0])),
        (f"{TIED}; {TIED_HANDS}", {"scoring": "values"}, (["Ann", "Bo"], [12, 12, 0])),
        (f"{TIED}; {TIED_HANDS}", {"scoring": "penalty"}, (["Ann", "Bo"], [1, 1, 12])),
        (f"{TIED}; show Ann KS; show Bo QS; show Cy AC AD 2D", {"scoring": "values"}, (["Cy"], [0, 0, 20])),
    ],
)
def test_each_way_of_scoring(lines, options, due):
    assert result(table(lines, **options)) == due


def test_tied_winners_pay_nothing_and_leave_the_odd_chip():
    log = table(TIED, ante_chips=2)
    assert (penalties(log), log.game.standing()["pot"]) == ([("Cy", 3, "cards_left")], 1)


def test_a_bonus_moves_no_chips():
    log = table(TIED, blocked="bonus")
    assert (penalties(log), log.game.standing()["pot"]) == ([], 3)


def test_a_round_is_blocked_after_a_whole_lap_with_no_draw_and_no_play():
    log = table(f"{DEAL}; stock 1; draw; end; play 6S N; end; end; end")
    assert log.game.phase is Phase.PLAYING
    say(log, "end")
    assert log.game.receipt.ending == "blocked"


def test_the_round_waits_for_every_hand():
    log = table(f"{OUT}; show Bo KS AD", scoring="values")
    assert (log.game.phase, log.game.receipt.waiting_for, log.game.turn) == (Phase.WAITING_FOR_HANDS, ("Cy",), None)


def last_hand_is_kd(first_cards=""):
    hidden = {"KD", "3C", "7H", "9S", "QD"}
    rest = " ".join(str(card) for card in DECK if str(card) not in hidden)
    lines = f"{DEAL}; draw; draw; draw; pile S {first_cards} {rest}; stock 0; hand Bo 1; hand Cy 1; out Ann; show Bo 3C"
    return table(lines, scoring="values")


def test_the_last_hand_is_deduced_and_its_king_charged():
    log = last_hand_is_kd()
    assert (log.game.receipt.deduced, result(log)) == ("Cy", (["Ann"], [13, 0, 0]))
    assert ("Cy", 3, "withheld_king") in penalties(log)
    assert say(log, "show Cy KD") == []


def test_nothing_is_deduced_past_a_card_not_seen():
    assert last_hand_is_kd("?").game.phase is Phase.WAITING_FOR_HANDS


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        (f"{DEAL}; show Bo KS", "still being played"),
        (f"{OUT}; show Bo KS", "holds 2"),
        (f"{OUT}; show Bo KS 7H", "7H is on the table"),
        (f"{OUT}; show Bo KS KS", "shown twice"),
        (f"{OUT}; show Bo KS AD; show Cy KS 3D 4D", "Bo has shown KS"),
        (f"{OUT}; show Bo KS AD; pile N KS", "shown in a hand"),
        (f"{DEAL}; target: 50", "between rounds"),
        (f"scoring: values; {OUT}; target: 50", "between rounds"),
        (f"target: 5; {OUT}; {DEAL}", "game is over"),
        (f"{OUT}; target: 50; hand Ann 1", "have changed"),
        (f"scoring: wins; {OUT}; pot 4", "not scored"),
        (f"{DEAL}; leave Ann; leave Bo", "needs 2 players"),
        ("join bo", "Two players"),
    ],
)
def test_what_cannot_be_is_refused(lines, cause):
    with pytest.raises(Refusal, match=cause):
        table(lines)


def test_the_counted_pot_is_scored_and_the_ledger_still_adds_up():
    log = table(f"{OUT}; pot 11")
    assert (log.game.scores["Ann"], sum(log.game.standing()["chips"].values())) == (11, 80)
    say(log, "pot ledger")
    assert log.game.scores["Ann"] == 8


def test_the_lowest_totals_share_a_penalty_game():
    log = table("result Ann 3, Bo 25, Cy 3", "classic")
    assert fields(log, "game", "winners") == [(["Ann", "Cy"],)]


def test_a_teaching_round_does_not_count_towards_the_points_game():
    log = table(f"scoring: wins; {OUT}")
    assert (log.game.rules.target, log.game.scores["Ann"]) == (3, 1)
    say(log, "scoring: pot")
    assert (log.game.rules.target, log.game.scores["Ann"]) == (100, 0)


def test_points_can_follow_a_finished_teaching_game():
    log = table(f"scoring: wins; target: 1; {OUT}; scoring: pot; target: 50; {DEAL}")
    assert (fields(log, "game", "winners"), log.game.phase) == ([(["Ann"],)], Phase.PLAYING)


def test_raising_the_target_carries_a_finished_game_on():
    log = table(OUT, target=5)
    assert (kinds(say(log, "target: 50")), log.game.phase) == (["undo"], Phase.SETTLED)


def test_a_settled_round_keeps_its_own_options():
    log = table(f"{OUT}; {HANDS}; king_value: 25; show Bo KS 2D", scoring="values")
    assert log.game.scores["Ann"] == 37


def test_a_deal_in_mid_round_voids_it_and_the_same_player_deals():
    log = table(f"{DEAL}; draw; {DEAL}")
    assert log.game.standing() == table(DEAL).game.standing()
    assert (fields(log, "notice", "reason"), log.game.receipts[0].ending) == ([("round_void",)], "void")


def test_a_deal_without_the_last_hands_leaves_that_round_unscored():
    log = table(f"{OUT}; {DEAL}", scoring="values")
    assert (fields(log, "notice", "reason"), log.game.turn) == ([("hands_missing",)], "Bo")


def test_giving_the_winner_a_card_reopens_the_round():
    log = table(f"{DEAL}; {RUN}")
    assert kinds(say(log, "hand Ann 1")) == ["undo"] * 3
    assert (log.game.turn, log.game.scores["Ann"], log.game.standing()["pot"]) == ("Ann", 0, 3)


def test_bare_results_add_up_and_move_the_deal():
    log = table(f"result Ann 12; result Bo 7 won, Cy 7; rescore Bo 9; {DEAL}")
    assert (log.game.scores, log.game.turn) == ({"Ann": 12, "Bo": 9, "Cy": 0}, "Cy")
    assert table("result Bo won", scoring="wins").game.scores["Bo"] == 1


def test_a_result_settles_the_round_in_play():
    game = table(f"{OUT}; result Ann 30", scoring="values").game
    assert (game.round_number, game.phase, game.scores["Ann"]) == (1, Phase.SETTLED, 30)


def test_a_latecomer_sits_out_until_the_next_deal():
    log = table(f"{DEAL}; join Di after Ann; draw")
    assert (log.game.turn, log.game.standing()["hands"]["Di"]) == ("Bo", 0)
    say(log, "out Bo")
    say(log, DEAL)
    assert (log.game.turn, log.game.hands["Di"]) == ("Di", 7)


def test_a_latecomer_to_a_penalty_game_starts_level_with_the_last():
    assert table("result Ann 3, Bo 9; join Di", "classic").game.scores["Di"] == 9


def test_a_leavers_cards_go_under_the_stock_and_their_score_waits_for_them():
    log = table(f"result Bo 12; {DEAL}; leave Bo")
    standing = log.game.standing()
    assert (standing["turn"], standing["stock"], sum(standing["chips"].values())) == ("Cy", 34, 77)
    say(log, "join Bo")
    assert log.game.scores["Bo"] == 12
