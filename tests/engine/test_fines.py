import pytest

from engine import Refusal
from tests.engine.table import DEAL, RUN, fields, kinds, penalties, say, table

LAP = "draw; draw; draw"
ANN_WITHHELD = [("Ann", 3, "withheld_king")]
BO_HAND = "show Bo KS 2D 3D 4D 5D 6D 7D 8D"


def kings(lines, **options):
    log = table(f"{DEAL}; {lines}", **options)
    return [penalty for penalty in penalties(log) if penalty[2] == "withheld_king"]


@pytest.mark.parametrize(
    ("lines", "due"),
    [
        ("play 6S N; play KS NE; play KH SE", []),
        (f"{LAP}; play KS NE", ANN_WITHHELD),
        (f"{LAP}; play KS NE; play KH SE", ANN_WITHHELD * 2),
        (f"{LAP}; draw; play KS NE drawn", []),
        (f"{LAP}; draw; play 6S N; play KS NE drawn", []),
        (f"{LAP}; play KS N; takeback", []),
        (f"{LAP}; play KS N; play KS NE", ANN_WITHHELD),
        (f"{LAP}; play KS N; allow", ANN_WITHHELD),
        (f"{LAP}; play KS NE; pile NE; hand Ann 8; play KS SE", ANN_WITHHELD),
        (f"foul Ann withheld_king; {LAP}; play KS NE", ANN_WITHHELD),
    ],
)
def test_a_king_is_fined_once_and_only_when_proved_late(lines, due):
    assert kings(lines) == due


def test_the_first_king_after_an_opening_draw_can_be_the_drawn_one():
    assert kings(f"{LAP}; draw; play KS NE", draw="start") == []
    assert kings(f"{LAP}; draw; play KS NE; play KH SE", draw="start") == ANN_WITHHELD
    assert kings(f"{LAP}; end; stock 0; play KS NE", draw="start") == ANN_WITHHELD


def test_a_drawn_king_stays_the_drawers_after_the_next_player_starts():
    log = table(f"{DEAL}; draw; play 6S N; play KS NE drawn")
    assert (fields(log, "play", "player"), log.game.turn) == ([("Bo",), ("Ann",)], "Bo")


def test_a_shown_king_joins_the_pot_and_the_round_is_settled_again():
    log = table(f"{DEAL}; {LAP}; hand Ann 7; {RUN}")
    assert log.game.scores["Ann"] == 3 + 3 + 16
    assert kinds(say(log, BO_HAND)) == ["undo", "penalty", "round"]
    assert log.game.scores["Ann"] == 3 + 3 + 16 + 3
    assert say(log, BO_HAND) == []
    assert kinds(say(log, BO_HAND.replace("KS", "JS"))) == ["undo", "undo", "round"]
    assert log.game.scores["Ann"] == 3 + 3 + 16


def test_a_shown_king_is_free_before_its_holder_has_had_a_turn():
    assert kings(f"{RUN}; show Bo KS 2D 3D 4D 5D 6D 7D") == []


def test_a_shown_king_can_win_the_game():
    log = table(f"{DEAL}; {LAP}; hand Ann 7; {RUN}", target=25)
    assert (kinds(say(log, BO_HAND))[-1], log.game.winners) == ("game", ("Ann",))


def test_a_waived_penalty_is_withdrawn_and_stays_on_the_receipt():
    log = table(f"{DEAL}; {LAP}; draw")
    assert kinds(say(log, "waive Ann pass 1")) == ["undo"]
    assert [fine.waived for fine in log.game.receipt.fines] == [True, False, False, False]
    assert log.game.standing()["pot"] == 3 + 3
    say(log, "waive Ann pass")
    with pytest.raises(Refusal, match="no such"):
        say(log, "waive Ann pass")


def test_waiving_after_the_round_rescores_it():
    log = table(f"{DEAL}; {LAP}; hand Ann 7; {RUN}; {BO_HAND}; waive Bo withheld_king; waive Cy cards_left")
    assert log.game.scores["Ann"] == 3 + 3 + 8


def test_gentle_play_corrects_but_fines_nobody():
    log = table(f"{DEAL}; {LAP}; play 5S N; play KS NE; foul Bo", gentle="yes", illegal_play_chips=2)
    assert (penalties(log), len(fields(log, "illegal"))) == ([], 1)


def test_a_called_must_play_foul_costs_an_illegal_play():
    log = table(f"{DEAL}; foul Bo must play", must_play="yes", illegal_play_chips=2)
    assert penalties(log) == [("Bo", 2, "illegal_play")]
    with pytest.raises(Refusal, match="no foul"):
        table(f"{DEAL}; foul Bo must_play")


@pytest.mark.parametrize(
    ("second_turn", "noted"),
    [
        ("play 6S N", []),  # it may be the card that she drew
        ("play 6S N; play 5H N", []),  # the five did not fit then
        ("play 6S N; play 8H E", ["Ann ended turn 1 holding 6♠ or 8♥, which fitted."]),
    ],
)
def test_the_review_notes_only_what_later_plays_prove(second_turn, noted):
    log = table(f"{DEAL}; {LAP}; {second_turn}; blocked", must_play="yes", illegal_play_chips=2)
    assert [text for _, text in log.game.receipt.review] == noted
    assert fields(log, "notice", "text") == [(text,) for text in noted]
    assert "illegal_play" not in [reason for _, _, reason in penalties(log)]


def test_odd_chips_go_from_the_dealers_left_and_the_deal_moves_on():
    assert table(DEAL).game.standing()["chips"] == {"Ann": 26, "Bo": 26, "Cy": 25}
    standing = table(f"{DEAL}; {RUN}; {DEAL}").game.standing()
    assert (standing["chips"], standing["pot"], standing["turn"]) == ({"Ann": 25, "Bo": 26, "Cy": 26}, 3, "Bo")


def test_a_purse_may_go_below_zero():
    assert table(f"{DEAL}; {RUN}", chips=6).game.standing()["chips"] == {"Ann": 18, "Bo": -6, "Cy": -6}
