import json

import pytest

from engine import Conflict, Log, Refusal, parse_line, read_record, write_record
from engine.actions import End
from engine.log.compound_edits import amend, reopen
from engine.log.entries import ENTRY_VERSION, Entry
from engine.rules.game import Phase
from tests.engine.table import DEAL, RUN, faults, fields, fix, kinds, penalties, pile, say, step_of, table

STORED = """{"version": 1, "number": 2, "basis": "seen", "lines": ["play 6S N"], "edits": {}, "keeps_players": true,
             "judged": [{"player": "Ann", "flagged": false}], "scores": {}}"""


def reloaded(log, change=lambda stored: stored):
    stored = change(json.dumps([entry.to_json() for entry in log.entries]))
    return Log(log.start.players, log.start.rules, map(Entry.from_json, json.loads(stored)))


def test_a_misread_suit_is_put_right_without_repeating_what_followed():
    log = table(f"{DEAL}; play 6S N; play 5H N; draw; play 4C N")
    old = step_of(log, "play 6S N").events[0]["id"]
    undo, play = fix(log, "play 6S N", "play 6C N")
    assert (undo["of"], play["card"], pile(log, "N")) == (old, "6C", "7H 6C 5H 4C")


def test_later_plays_stay_as_they_lie_with_no_new_alarm():
    log = table(f"{DEAL}; play 6S N; play 5H N", illegal_play_chips=2)
    assert kinds(fix(log, "play 6S N")) == ["undo"]
    assert (pile(log, "N"), faults(log), penalties(log)) == ("7H 5H", [], [])
    assert read_record(write_record(log)).game == log.game


def test_a_correction_raises_an_alarm_only_while_the_card_can_still_be_taken_back():
    assert kinds(fix(table(f"{DEAL}; play 6S N"), "play 6S N", "play 6H N")) == ["undo", "illegal"]
    assert kinds(fix(table(f"{DEAL}; play 6S N; draw"), "play 6S N", "play 6H N")) == ["undo", "play"]


def test_a_misread_card_withdraws_its_alarm_and_its_fine():
    log = table(f"{DEAL}; play 6H N", illegal_play_chips=2)
    assert kinds(fix(log, "play 6H N", "play 6S N")) == ["undo", "undo", "play"]
    assert (log.alarm, log.game.standing()["pot"]) == (None, 3)


@pytest.mark.parametrize(("answer", "due"), [("", "7S 6H"), ("allow", "7S 6H"), ("takeback", "7S"), ("draw", "7S")])
def test_a_play_flagged_by_mistake_ends_up_where_the_table_left_it(answer, due):
    log = table(f"{DEAL}; play 6H N; {answer}")
    fix(log, DEAL, DEAL.replace("7H", "7S"))
    assert (pile(log, "N"), faults(log), fields(log, "cleared")) == (due, [], [])


@pytest.mark.parametrize("answer", ["", "allow", "takeback", "turn Bo"])
def test_a_changed_reason_is_announced_only_while_its_alarm_is_open(answer):
    log = table(f"{DEAL}; play 6S N; play 5S N; {answer}")
    assert kinds(fix(log, "play 6S N")) == (["undo"] if answer else ["undo", "undo", "illegal"])
    assert faults(log) == ["wrong_rank"]


def test_undoing_an_allow_brings_back_the_alarm():
    log = table(f"{DEAL}; play 6H N")
    alarm = log.alarm
    say(log, "allow")
    fix(log, "allow")
    assert log.alarm == alarm


def test_later_plays_keep_their_player():
    log = table(f"{DEAL}; draw; play KS NE drawn; play 6S N; draw")
    assert kinds(fix(log, "draw")) == ["undo"]
    fix(log, "draw")
    assert (fields(log, "play", "player"), log.game.turn) == ([("Ann",), ("Bo",)], "Bo")
    fix(log, "play 6S N", "play 6C N")
    assert fields(log, "play", "player") == [("Ann",), ("Bo",)]
    assert read_record(write_record(log)).game == log.game


def test_a_revision_lets_later_plays_follow_the_turn_and_repeats_no_alarm():
    log = table(f"{DEAL}; play 6S N; play 8H E; play 3D N")
    step = step_of(log, "play 8H E")
    assert kinds(log.revise({step.id: [End(), step.action]})) == ["undo", "notice", "play"]
    assert (log.step(step.id).player, log.alarm.event.player) == ("Bo", "Bo")


def test_a_king_that_was_the_drawers_is_refunded():
    log = table(f"{DEAL}; draw; draw; draw; draw; play KS NE")
    assert kinds(fix(log, "play KS NE", "play KS NE drawn")) == ["undo", "undo", "play"]


@pytest.mark.parametrize(
    ("lines", "old", "new", "named"),
    [
        ("play KS NE; move W NE; play 3D W; move W E; allow", "play 3D W", [], "move W E"),
        ("play 6S N; play 5H N; play 4C N", "play 6S N", ["play 4C N"], "play 4C N"),
        ("play 6S N", DEAL, [], "play 6S N"),
    ],
)
def test_a_correction_that_makes_a_later_play_impossible_is_refused(lines, old, new, named):
    log = table(f"{DEAL}; {lines}")
    steps, entries = list(log.steps), list(log.entries)
    with pytest.raises(Conflict, match=named):
        fix(log, old, *new)
    assert (log.steps, log.entries) == (steps, entries)


def test_a_hand_corrected_before_the_last_play_reopens_the_game():
    log = table(f"{DEAL}; {RUN}", target=5)
    assert kinds(fix(log, "play 8H E", "hand Ann 2", "play 8H E")) == ["undo"] * 4
    assert (log.game.phase, log.game.hands["Ann"]) == (Phase.PLAYING, 1)


def test_withdrawing_the_last_play_of_an_old_round_keeps_the_next_round():
    log = table(f"{DEAL}; {RUN}; {DEAL}; play 6C N")
    standing = log.game.standing()
    fix(log, "play 8H E")
    assert log.game.standing() == {**standing, "scores": {"Ann": 0, "Bo": 0, "Cy": 0}}


@pytest.mark.parametrize("ending", [RUN, "blocked", "out Ann", "result Bo 3"])
def test_a_round_reopens_even_after_the_next_deal(ending):
    log = table(f"{DEAL}; {ending}; {DEAL}; draw")
    log.commit(reopen(log))
    assert (log.game.round_number, log.game.turn, max(log.game.scores.values())) == (1, "Ann", 0)


def test_a_round_that_is_in_play_again_is_not_reopened_twice():
    with pytest.raises(Refusal, match="none to reopen"):
        reopen(table(f"{DEAL}; {RUN}; hand Ann 1; draw"))


@pytest.mark.parametrize(("following", "due"), [("draw", "7H 6S"), ("takeback", "7H")])
def test_a_misread_card_corrected_late_lies_there_unless_it_was_taken_back(following, due):
    log = table(f"{DEAL}; play 6H N; {following}")
    fix(log, "play 6H N", "play 6S N")
    assert pile(log, "N") == due


def test_a_stored_result_settles_a_round_that_the_rules_would_now_play_on():
    log = reloaded(table(f"{DEAL}; out Ann; {DEAL}"), lambda stored: stored.replace("out Ann", "hand Ann 1"))
    assert log.game.scores["Ann"] == 17


def test_an_old_round_can_be_given_its_hands_and_have_a_fine_waived():
    log = table(f"{DEAL}; draw; hand Bo 1; out Ann; {DEAL}", players="Ann, Bo", scoring="values")
    log.commit(amend(log, 1, [parse_line("show Bo 9D")]))
    assert (log.game.scores["Ann"], fields(log, "notice")) == (9, [])
    assert kinds(log.commit(amend(log, 1, [parse_line("waive Ann pass")]))) == ["undo"]


def test_a_waiver_goes_with_the_penalty_that_it_waived():
    log = table(f"{DEAL}; draw; waive Ann pass")
    fix(log, "draw", "play 6S N", "draw")
    assert len(log.steps) == 3


def test_nothing_changes_until_an_entry_is_committed():
    log = table(DEAL)
    first, second = (log.prepare_append([parse_line("play 6S N"), parse_line("draw")]) for _ in range(2))
    assert log.game == table(DEAL).game
    assert (kinds(log.commit(first)), log.game.turn) == (["play", "draw"], "Bo")
    with pytest.raises(Refusal, match="Prepare it again"):
        log.commit(second)


def test_ids_come_from_entry_numbers():
    log = Log(["Ann", "Bo"], first=40)
    assert [event["id"] for line in (DEAL, "draw") for event in say(log, line)] == ["40.1", "41.1", "41.2"]
    assert log.step_behind("41.2") == log.steps[-1]
    with pytest.raises(Refusal, match="No event"):
        log.step_behind("1.1")
    with pytest.raises(Refusal, match="No action"):
        log.replace("1-0", [])


def test_a_stored_entry_of_version_1_reads_the_same_for_ever():
    log = table(DEAL)
    log.append(parse_line("play 6S N"), "seen")
    assert log.entries[-1] == Entry.from_json(json.loads(STORED))
    assert log.entries[-1].to_json() == json.loads(STORED)


@pytest.mark.parametrize(
    ("damage", "cause"), [({"version": ENTRY_VERSION + 1}, "newer"), ({"judged": None}, "damaged")]
)
def test_a_newer_or_damaged_entry_is_refused(damage, cause):
    with pytest.raises(Refusal, match=cause):
        Entry.from_json(json.loads(STORED) | damage)


def test_a_stored_result_outranks_what_the_rules_now_make_of_the_round():
    log = reloaded(table(f"{DEAL}; {RUN}; {DEAL}"), lambda stored: stored.replace('"Ann": 17', '"Ann": 19'))
    assert (log.game.scores["Ann"], fields(log, "round", "winners")) == (19, [(["Ann"],)])
    assert read_record(write_record(log)).game.scores["Ann"] == 19


def test_a_stored_play_stays_legal_whatever_the_rules_now_say():
    log = reloaded(table(f"{DEAL}; play 6S N"), lambda stored: stored.replace("6S", "6H"))
    assert (pile(log, "N"), faults(log)) == ("7H 6H", [])
