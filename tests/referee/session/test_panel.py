import pytest

from engine.piles import PILES
from hardware.lights import buttons
from tests.referee.session.rig import DEAL, until
from webui.commands import DeleteGame, NewGame, Prefer, Replace, Tell, Undo, Withdraw

WRONG = "play 5S N"
WAYS_TO_CLEAR = {
    "take back": lambda rig: Tell(("takeback",)),
    "let stand": lambda rig: Tell(("allow",)),
    "play on": lambda rig: Tell(("draw",)),
    "undo": lambda rig: Undo(),
    "undo by id": lambda rig: Withdraw(rig.state.alarm.id),
    "misread": lambda rig: Replace(rig.state.steps[-1].id, ("play 6S N",)),
    "deal again": lambda rig: Tell((DEAL,)),
    "new game": lambda rig: NewGame(("Cy", "Di")),
    "delete the game": lambda rig: DeleteGame(rig.state.game_id),
}


def lit(rig, names):
    return [name for name in names if rig.pin(name).state]


def red(rig):
    return lit(rig, ("red", *map(str, PILES)))


def seats(rig):
    return lit(rig, ("seat1", "seat2", "seat3"))


@pytest.mark.parametrize("way", WAYS_TO_CLEAR)
def test_the_lights_equal_the_state_after_every_way_of_clearing_an_alarm(rig, switch_on, way):
    rig.begin(DEAL, WRONG)
    assert red(rig) == ["red", rig.state.alarm.event.pile] == ["red", "N"]
    rig.table.submit(WAYS_TO_CLEAR[way](rig))
    assert (rig.state.alarm, red(rig)) == (None, [])
    turn = rig.state.game and rig.state.game.turn
    assert seats(rig) == {"Ann": ["seat1"], "Bo": ["seat2"], None: []}[turn]
    rig.close()
    rig = switch_on()
    assert rig.state.alarm is None and "red" not in rig.state.lamps


def test_an_open_alarm_is_lit_again_after_a_restart_and_after_undoing_its_take_back(rig, switch_on):
    rig.begin(DEAL, WRONG)
    rig.close()
    rig = switch_on()
    assert red(rig) == ["red", "N"]
    rig.tell("takeback")
    rig.table.submit(Undo())
    assert red(rig) == ["red", rig.state.alarm.event.pile]


def test_a_legal_play_is_green_and_one_let_stand_is_not(rig):
    rig.begin(DEAL, WRONG, "allow")
    assert "green" not in rig.state.lamps
    rig.tell("play 8D E")
    assert "green" in rig.state.lamps


def test_gentle_play_shows_amber_for_a_wrong_card(rig):
    rig.table.submit(Prefer(gentle=True))
    rig.begin(DEAL, WRONG)
    assert (red(rig), lit(rig, ("amber", "buzzer"))) == ([], ["amber"])


def test_the_leader_is_lit_between_rounds(rig):
    rig.begin("result Bo 12")
    assert "seat2" in rig.state.lamps and "seat1" not in rig.state.lamps


@pytest.mark.parametrize(("draw", "cards"), [("end", 7), ("start", 6)])
def test_the_buttons_end_a_turn_and_undo_it(rig, draw, cards):
    rig.begin(DEAL, "play 6S N stands", draw=draw)
    rig.tap("end_turn")
    assert (rig.state.game.turn, rig.state.game.hands["Ann"]) == ("Bo", cards)
    rig.tap("undo")
    assert (rig.state.game.turn, rig.state.game.hands["Ann"]) == ("Ann", 6)


def test_a_button_that_can_do_nothing_says_why(rig):
    rig.tap("end_turn")
    assert "No game has been started" in rig.state.notices[0].text


def test_holding_the_button_opens_pairing_and_ends_no_turn(switch_on, monkeypatch):
    monkeypatch.setattr(buttons, "HOLD_SECONDS", 0.01)
    rig, opened = switch_on(), []
    rig.referee.open_pairing = lambda: opened.append(True)
    rig.begin(DEAL)
    rig.pin("end_turn").drive_low()
    until(lambda: rig.reasons() == ["pairing"])
    rig.pin("end_turn").drive_high()
    rig.settle()
    assert (opened, rig.state.game.turn) == ([True], "Ann")


def test_the_undo_button_changes_a_settled_score_only_at_the_second_press(rig):
    rig.begin("result Bo 12")
    rig.tap("undo")
    assert (rig.state.game.scores["Bo"], "Round 1 loses its score: Bo 12" in rig.state.notices[0].text) == (12, True)
    rig.referee.table.press_undo()
    until(lambda: rig.state.game.scores["Bo"] == 0)
