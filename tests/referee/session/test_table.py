import random
import threading
from contextlib import suppress

import pytest

from engine import read_record
from engine.actions import Draw
from engine.log.entries import Basis
from referee.session.storage import open_game, stored_values
from tests.referee.session.rig import DEAL
from webui.commands import (
    Amend,
    CountChips,
    DeleteGame,
    Dismiss,
    NewGame,
    Pause,
    Prefer,
    Redo,
    Replace,
    ResumeGame,
    Tell,
    Undo,
    Withdraw,
)
from webui.table import Missing, MovedOn, NeedsConsent, Refused, TableConflict


def kinds(events):
    return [event["event"] for event in events]


def test_a_game_resumes_after_a_restart_with_its_alarm_and_preferences(rig, switch_on):
    rig.begin(DEAL, "play 6S N", "draw", "play 5S N")
    rig.table.submit(Prefer(muted=True))
    rig.table.submit(Pause(True))
    before = rig.state
    rig.close()
    after = switch_on().state
    assert (after.game, after.revision, after.alarm) == (before.game, before.revision, before.alarm)
    assert after.alarm.event.reason == "wrong_colour"
    assert after.paused and after.preferences.muted


def test_a_retry_gets_its_first_answer_even_after_a_restart_and_with_a_stale_revision(rig, switch_on):
    rig.begin(DEAL)
    revision = rig.state.revision
    first = rig.table.submit(Tell(("draw",)), "tap", revision)
    rig.close()
    rig = switch_on()
    assert rig.table.submit(Tell(("draw",)), "tap", revision) == first
    assert rig.state.game.hands == {"Ann": 8, "Bo": 7}


def test_two_phones_tapping_at_once_act_once(rig):
    revision = rig.begin(DEAL).revision

    def tap():
        with suppress(TableConflict):
            rig.table.submit(Tell(("draw",)), revision=revision)

    phones = [threading.Thread(target=tap) for _ in range(8)]
    for phone in phones:
        phone.start()
    for phone in phones:
        phone.join()
    assert kinds(rig.events).count("draw") == 1


def test_several_lines_are_taken_all_or_none(rig):
    revision = rig.begin(DEAL).revision
    with pytest.raises(Refused):
        rig.tell("play 6S N", "allow")
    assert (rig.state.revision, rig.state.game.hands["Ann"]) == (revision, 7)


def test_undo_of_one_event_keeps_the_later_plays(rig):
    played = rig.begin(DEAL, "play 6S N", "play 8D E").events[1]
    undone = rig.table.submit(Withdraw(played["id"])).events
    assert [event["of"] for event in undone] == [played["id"]]
    piles = rig.state.game.standing()["piles"]
    assert (piles["N"], piles["E"]) == (["7H"], ["9S", "8D"])


def test_a_correction_that_makes_a_later_play_impossible_is_a_conflict(rig):
    rig.begin(DEAL, "play 6S N", "play 8D E")
    with pytest.raises(TableConflict, match="play 8D E"):
        rig.table.submit(Replace(rig.state.steps[1].id, ("play 8D N stands",)))


def test_an_event_of_the_last_game_cannot_undo_anything_in_this_one(rig):
    old = rig.begin(DEAL).events[0]
    rig.begin(DEAL)
    with pytest.raises(Refused, match="No event"):
        rig.table.submit(Withdraw(old["id"]))


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        (Tell(("draw",)), "No game has been started"),
        (Undo(), "No game has been started"),
        (NewGame(("Ann",)), "player"),
        (NewGame(("Ann", "Bo"), "poker"), "no rules called"),
        (CountChips(), "needs a camera"),
        (Prefer(recording=True), "needs a camera"),
    ],
)
def test_what_means_nothing_is_refused_and_changes_nothing(rig, command, cause):
    with pytest.raises(Refused, match=cause):
        rig.table.submit(command)
    assert (rig.state.revision, rig.table.history()) == (0, [])


def test_history_keeps_each_game_until_it_is_deleted(rig):
    rig.begin("result Ann 60", "result Ann 50")
    won = rig.state.game
    rig.begin(DEAL)
    newest, oldest = rig.table.history()
    assert (oldest.scores, oldest.winners, oldest.rounds, newest.rounds) == ({"Ann": 110, "Bo": 0}, ("Ann",), 2, 0)
    assert rig.table.past_game(oldest.id)[0] == read_record(rig.table.record(oldest.id)).game == won
    rig.table.submit(DeleteGame(oldest.id))
    rig.tell("draw")
    rig.table.submit(DeleteGame(newest.id))
    assert (rig.state.game, rig.table.history()) == (None, [])
    for ask in (lambda: rig.table.record(oldest.id), rig.table.record, lambda: rig.table.submit(DeleteGame(1))):
        with pytest.raises(Missing):
            ask()


def test_the_games_own_notice_goes_with_its_play_or_with_time_or_a_tap(rig):
    rig.begin(DEAL, "play 6S N arm Bo")
    [notice] = rig.state.notices
    assert (notice.reason, notice.player, notice.step) == ("out_of_turn", "Bo", rig.state.steps[-1].id)
    rig.table.submit(Withdraw())
    assert rig.reasons() == []
    rig.tell("end")
    rig.table.submit(Dismiss(rig.state.notices[0].key))
    assert rig.reasons() == []
    rig.tell("end")
    assert rig.reasons() == ["draw_forgotten"]
    rig.now += 60
    rig.settle()
    assert rig.reasons() == []


def test_a_game_past_its_limit_says_so(rig, monkeypatch):
    monkeypatch.setattr(open_game, "MOST_ENTRIES", 1)
    rig.begin(DEAL)
    with pytest.raises(Refused, match="Start a new one"):
        rig.tell("draw")


@pytest.mark.parametrize("seed", range(3))
def test_whatever_is_done_a_restart_and_the_record_give_the_same_game_and_no_id_is_reused(switch_on, seed):
    dice, rig, events = random.Random(seed), switch_on(), []
    lines = ["draw", "end", "allow", "takeback", "move W N", "out Bo", "turn Ann", "hand Ann 2", DEAL]
    lines += [f"play {rank}{suit} {pile}" for rank in "3568K" for suit in "SD" for pile in ("N", "E", "NE")][::3]
    rig.begin(DEAL)
    for _ in range(120):
        steps = rig.state.steps or [None]
        correction = Replace(step.id, (dice.choice(lines),)) if (step := dice.choice(steps)) else Tell((DEAL,))
        commands = [Tell((dice.choice(lines),)), Undo(), Redo(), Withdraw(), correction, NewGame(("Ann", "Bo"))]
        with suppress(Refused, TableConflict):
            rig.table.submit(dice.choices(commands, (20, 2, 2, 1, 3, 0.2))[0])
        if dice.random() < 0.05:
            before = rig.state
            rig.close()
            events += rig.events
            rig = switch_on()
            assert (rig.state.game, rig.state.alarm) == (before.game, before.alarm)
    assert read_record(rig.table.record()).game.standing() == rig.state.game.standing()
    ids = [event["id"] for event in (*events, *rig.events)]
    assert len(set(ids)) == len(ids) > 10


def test_undo_withdraws_what_the_camera_saw_last_and_then_the_correction_before_it(switch_on):
    rig = switch_on(camera=True)
    rig.begin(DEAL, "play 6S N")
    rig.table.submit(Replace(rig.state.steps[-1].id, ("play 6C N",)))
    rig.see(lambda book: book.append(Draw(), Basis.SEEN))
    rig.table.submit(Undo())
    assert (rig.state.game.turn, rig.state.latest.text) == ("Ann", "Undone: Ann drew a card")
    rig.table.submit(Undo())
    assert rig.state.game.standing()["piles"]["N"] == ["7H", "6S"]
    rig.table.submit(Redo())
    rig.table.submit(Redo())
    assert (rig.state.steps[-1].basis, rig.state.latest.can_redo) == (Basis.SEEN, False)


def test_the_cameras_plays_overtake_a_sheet_that_adds_an_action_but_not_one_that_corrects_a_step(switch_on):
    rig = switch_on(camera=True)
    seen = rig.begin(DEAL, "play 6S N").revision
    correction = Replace(rig.state.steps[-1].id, ("play 6C N",))
    rig.see(lambda book: book.append(Draw(), Basis.SEEN))
    with pytest.raises(MovedOn, match="Ann drew a card"):
        rig.table.submit(Tell(("draw",)), revision=seen)
    rig.table.submit(correction, revision=seen)
    with pytest.raises(MovedOn, match="became “Ann played 6♣ on 7♥”"):
        rig.table.submit(Replace(rig.state.steps[0].id, ("deal 7D 9S 2C 4D",)), revision=seen)


def test_two_people_show_their_hands_at_once_but_not_the_same_hand(rig):
    rig.table.submit(NewGame(("Ann", "Bo", "Cy"), "family"))
    seen = rig.tell(DEAL, "hand Bo 1", "hand Cy 1", "out Ann").revision
    rig.table.submit(Amend(1, ("show Bo 5H",)), revision=seen)
    rig.table.submit(Amend(1, ("show Cy 3H",)), revision=seen)
    with pytest.raises(MovedOn):
        rig.table.submit(Amend(1, ("show Bo 6H",)), revision=seen)
    assert rig.state.game.scores["Ann"] == 8


def test_consent_holds_only_for_the_consequences_that_were_named(rig):
    rig.begin("result Bo 12")
    rig.tell("result Ann 5")
    with pytest.raises(NeedsConsent) as asked:
        rig.table.submit(Undo(), agreed=())
    rig.table.submit(Undo(), agreed=asked.value.consequences)
    with pytest.raises(NeedsConsent, match="Round 1 loses its score: Bo 12"):
        rig.table.submit(Undo(), agreed=asked.value.consequences)


def test_a_game_ended_by_mistake_comes_back_from_the_history_and_can_be_undone(rig, switch_on):
    rig.begin("result Ann 60")
    rig.tell("result Bo 600")
    seen = rig.begin(DEAL).revision
    rig.table.submit(ResumeGame(1))
    with pytest.raises(MovedOn, match="Another game"):
        rig.table.submit(Tell(("draw",)), revision=seen)
    rig.table.submit(Undo())
    rig.close()
    rig = switch_on()
    assert (rig.state.game.scores, rig.state.game.winners) == ({"Ann": 60, "Bo": 0}, ())
    assert rig.table.past_game(2)[0].turn == "Ann"
    with pytest.raises(Missing):
        rig.table.submit(ResumeGame(3))


def test_a_past_game_is_replayed_once_and_the_open_one_never(rig, monkeypatch):
    rig.begin("result Ann 60")
    rig.begin(DEAL)
    replayed, log_of = [], stored_values.log_of
    monkeypatch.setattr(stored_values, "log_of", lambda stored: replayed.append(stored.id) or log_of(stored))
    for game_id in (1, 2, 1):
        assert read_record(rig.table.record(game_id)).game == rig.table.past_game(game_id)[0]
    assert replayed == [1]


def test_play_goes_on_while_a_past_game_is_replayed(rig, monkeypatch):
    rig.begin("result Ann 60")
    rig.begin(DEAL)
    log_of = stored_values.log_of
    monkeypatch.setattr(stored_values, "log_of", lambda stored: rig.tell("draw") and log_of(stored))
    assert (rig.table.past_game(1)[0].scores["Ann"], rig.state.game.turn) == (60, "Bo")
