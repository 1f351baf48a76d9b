"""Undo and redo, going back into a round, and what is said before a change."""

import json
from contextlib import suppress
from random import Random

import pytest

from engine import Log, Refusal, parse_line, read_record, write_record
from engine.actions import Draw, SetTurn
from engine.log.compound_edits import amend, give_turn, insert, reopen
from engine.log.entries import Entry
from engine.reports.consequences import consequences
from engine.reports.steps_in_words import edit_in_words
from tests.engine.table import DEAL, RUN, fix, penalties, pile, random_game, say, step_of, table
from tests.engine.test_log import reloaded
from tests.engine.test_properties import any_change

STORED_UNDO = """{"version": 2, "number": 3, "basis": "told", "lines": [], "edits": {}, "keeps_players": true,
                  "judged": [], "scores": {}, "undoes": 2}"""
NEXT_DEAL = "deal 3H 4S 5C 6D"


def undo(log):
    return log.commit(log.prepare_undo())


def redo(log):
    return log.commit(log.prepare_redo())


def replacing(log, old, *new):
    return log.prepare_replace(step_of(log, old).id, map(parse_line, new))


def fines(log, number=1):
    return [(fine.player, fine.reason, fine.waived) for fine in log.game.receipts[number - 1].fines]


def test_undo_takes_back_a_correction_and_not_the_last_play():
    log = table("deal 8H 4S QC 2D; play 7S N; play 3H E; play JD S")
    fix(log, "play 7S N", "play 7C N")
    assert edit_in_words(log.edits.to_undo()) == "“Ann played 7♠ on 8♥” became “Ann played 7♣ on 8♥”"
    assert [event.get("card") for event in undo(log)] == [None, "7S"]
    assert (pile(log, "N"), pile(log, "S")) == ("8H 7S", "QC JD")
    undo(log)
    assert pile(log, "S") == "QC"
    redo(log)
    redo(log)
    assert (pile(log, "N"), pile(log, "S")) == ("8H 7C", "QC JD")


def test_a_new_action_ends_the_redoing():
    log = table(f"{DEAL}; draw")
    undo(log)
    say(log, "play 6S N")
    with pytest.raises(Refusal, match="nothing to redo"):
        log.prepare_redo()


def test_a_stored_undo_of_version_2_reads_the_same_for_ever():
    log = table(f"{DEAL}; draw")
    stored = Entry.from_json(json.loads(STORED_UNDO))
    assert Log(log.start.players, log.start.rules, [*log.entries, stored]).game == table(DEAL).game
    assert log.prepare_undo().entry.to_json() == json.loads(STORED_UNDO)
    with pytest.raises(Refusal, match="not the latest"):
        Log(log.start.players, log.start.rules, [*log.entries, stored._replace(undoes=1)])


@pytest.mark.parametrize("seed", range(8))
def test_undo_walks_back_through_every_change_and_redo_walks_forward_even_after_a_restart(seed):
    log, random = random_game(seed, rounds=seed % 2).log, Random(seed)
    records = [write_record(log)]
    for _ in range(60):
        with suppress(Refusal):
            if not (change := any_change(log, random)).entry.is_reversal:
                log.commit(change)
                records.append(write_record(log))
    for record in reversed(records[:-1]):
        undo(log)
        assert write_record(log) == record
    log = reloaded(log)
    for record in records[1:]:
        redo(log)
        assert write_record(log) == record
        assert edit_in_words(log.edits.to_undo())


def test_going_back_reopens_the_round_that_was_dealt_again_and_undo_returns():
    log = table(f"{DEAL}; {RUN}; {NEXT_DEAL}; play 2S N; {DEAL}; draw")
    before = log.game
    change = reopen(log)
    assert consequences(log, change) == ("Round 3, which is being played, is taken out.",)
    log.commit(change)
    assert (log.game.round_number, pile(log, "N"), log.game.scores["Ann"]) == (2, "3H 2S", 17)
    assert edit_in_words(log.edits.to_undo()) == "Round 2 was reopened"
    undo(log)
    assert log.game == before


def test_a_round_is_named_as_taken_out_only_if_its_deal_goes():
    log = table(f"{DEAL}; {DEAL}")
    assert consequences(log, reopen(log)) == ("Round 2, which is being played, is taken out.",)
    log = table(f"result Bo 5; {DEAL}")
    assert consequences(log, replacing(log, "result Bo 5")) == ("Round 1 loses its score: Bo 5.",)


def test_going_back_keeps_who_came_and_went_and_names_the_change_of_rules():
    log = table(f"{DEAL}; {RUN}; leave Bo; join Di; target: 50; {NEXT_DEAL}")
    change = reopen(log)
    assert consequences(log, change) == (
        "Round 1 loses its score: Ann 17.",
        "Round 2, which is being played, is taken out.",
        "“The house rules changed (target: 50)” is taken out too.",
    )
    assert (change.game.players, change.game.round_players, change.game.turn) == (
        ("Ann", "Cy", "Di"),
        ("Ann", "Cy"),
        "Ann",
    )


def test_going_back_names_a_leaver_without_whom_the_round_cannot_go_on():
    log = table(f"{DEAL}; {RUN}; join Di; leave Bo", players="Ann, Bo")
    assert "“Bo left” is taken out too." in consequences(log, reopen(log))


@pytest.mark.parametrize(
    ("lines", "change", "due"),
    [
        (f"{DEAL}; {RUN}; {NEXT_DEAL}", ("play 8H E", "play 8H E by Bo"), ["Round 1 loses its score: Ann 17."]),
        (f"{DEAL}; {RUN}; {NEXT_DEAL}", ("play AH N", "play AD N"), []),
        (f"{DEAL}; draw; out Cy", ("draw",), ["Round 1 changes from Cy 19 to Cy 17."]),
        ("result Bo 120", ("result Bo 120",), ["Round 1 loses its score: Bo 120.", "The game is no longer won by Bo."]),
        (
            "deal 9S 3S QC 4D; play 8H N; play 7C N; play 6H N",
            ("play 7C N", "play 2D N"),
            [
                "“Ann played 2♦ on 8♥” is then against the rules. It stays, and nobody is fined.",
                "“Ann played 6♥ on 2♦” is then against the rules. It stays, and nobody is fined.",
            ],
        ),
    ],
)
def test_what_a_correction_would_do_is_named(lines, change, due):
    log = table(lines)
    assert list(consequences(log, replacing(log, *change))) == due


@pytest.mark.parametrize(
    ("line", "due"),
    [
        ("result Ann 70", []),
        ("target: 50", ["The game is then won by Bo: Bo 60."]),
        ("scoring: wins", ["The totals change from Bo 60 to no points."]),
        ("result Bo 40", []),
    ],
)
def test_what_a_new_line_would_do_to_the_settled_score_is_named(line, due):
    log = table("result Bo 60")
    assert list(consequences(log, log.prepare_append([parse_line(line)]))) == due


@pytest.mark.parametrize("waiver", ["waive Ann pass 2", "waive Ann pass"])
def test_a_waiver_stays_with_its_penalty_when_an_earlier_one_goes(waiver):
    log = table(f"{DEAL}; draw; draw; draw; {waiver}", players="Ann, Bo")
    log.replace(log.steps[1].id, [])
    assert fines(log) == fines(reloaded(log)) == [("Bo", "pass", False), ("Ann", "pass", True)]
    assert read_record(write_record(log)).game == log.game


def test_a_waiver_does_not_pass_to_another_penalty():
    log = table(f"{DEAL}; draw; draw; draw; waive Ann pass 1", players="Ann, Bo")
    log.replace(log.steps[1].id, [])
    assert fines(log) == [("Bo", "pass", False), ("Ann", "pass", False)]


def test_a_waiver_in_an_old_round_stays_with_its_penalty_when_an_earlier_one_is_put_in():
    log = table(f"{DEAL}; play 6S N; draw; draw; draw; out Bo; {NEXT_DEAL}", players="Ann, Bo")
    log.commit(amend(log, 1, [parse_line("waive Ann pass 1")]))
    fix(log, "play 6S N")
    assert [waived for player, reason, waived in fines(log) if (player, reason) == ("Ann", "pass")] == [False, True]


def test_a_play_given_to_bo_counts_in_the_turn_that_is_then_given_to_bo():
    log = table(f"{DEAL}; play 6S N; play 8D E; play 7S E")
    fix(log, "play 8D E", "play 8D E by Bo")
    fix(log, "play 7S E", "play 7S E by Bo")
    log.commit(give_turn(log, SetTurn("bo")))
    say(log, "draw")
    assert (penalties(log), log.game.turn) == ([], "Cy")
    log.commit(insert(log, step_of(log, "turn bo").id, [Draw()]))
    assert (penalties(log), log.game.turn, log.game.hands) == ([], "Cy", {"Ann": 7, "Bo": 6, "Cy": 7})


def test_a_turn_given_to_someone_who_has_not_played_can_still_be_a_pass():
    log = table(f"{DEAL}; play 6S N")
    log.commit(give_turn(log, SetTurn("Bo")))
    say(log, "draw")
    assert penalties(log) == [("Bo", 1, "pass")]


def test_after_a_missed_draw_the_later_plays_are_the_next_players():
    log = table(f"{DEAL}; play 6S N; play 8D E; draw")
    log.commit(insert(log, step_of(log, "play 8D E").id, [Draw()]))
    assert (penalties(log), log.game.turn, log.game.hands) == ([], "Cy", {"Ann": 7, "Bo": 7, "Cy": 7})


def test_points_saved_unchanged_go_on_following_the_round():
    log = table(f"{DEAL}; draw; out Cy; rescore Ann 0, Bo 0, Cy 19; waive Ann pass")
    assert log.game.scores["Cy"] == log.game.receipt.ledger_pot == 18


def test_points_that_the_table_changed_stand_until_it_goes_back_to_the_rules():
    log = table(f"{DEAL}; draw; out Cy; rescore Cy 30; waive Ann pass")
    assert (log.game.scores["Cy"], log.game.receipt.overruled["Cy"]) == (30, 18)
    say(log, "rescore Cy 18")
    assert (log.game.scores["Cy"], log.game.receipt.overruled) == (18, None)


@pytest.mark.parametrize("line", ["play 7H E; allow", "play 7H E stands"])
def test_a_card_that_stands_a_second_time_lies_on_one_pile(line):
    log = table(f"{DEAL}; play 6S N; {line}")
    assert (pile(log, "N"), pile(log, "E"), log.game.stock) == ("? 6S", "9S 7H", 27)
