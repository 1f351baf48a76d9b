"""The routes under /api/, as a program uses them."""

import pytest

from engine import read_record
from tests.referee.session.rig import Rig
from tests.referee.store.disks import full_disk
from tests.webui.evening import BEARER, DEAL, KEY
from webui import create_app


def act(program, line, **fields):
    return program.post("/api/actions", json={"line": line, **fields})


def state(program):
    return program.get("/api/state").json


@pytest.fixture
def dealt(program):
    program.post("/api/games", json={"players": ["Ann", "Bo"]})
    act(program, DEAL)
    return program


def test_before_any_game_the_state_is_empty_and_an_action_says_why_not(program):
    assert state(program)["scores"] == {}
    assert list(state(program)["piles"]) == ["N", "NE", "E", "SE", "S", "SW", "W", "NW"]
    assert "No game has been started" in act(program, "draw").json["error"]
    assert program.get("/api/record").status_code == 404


def test_a_play_is_answered_with_its_events_and_shows_in_the_state(dealt):
    answer = act(dealt, "play 6S N").json
    assert [(event["event"], event["player"], event["card"]) for event in answer["events"]] == [("play", "Ann", "6S")]
    now = state(dealt)
    assert (now["piles"]["N"], now["hands"], now["alarm"]) == (["7H", "6S"], {"Ann": 6, "Bo": 7}, None)
    assert now["revision"] == answer["revision"]


def test_an_illegal_play_is_a_finding_and_is_the_alarm_until_it_is_let_stand(dealt):
    answer = act(dealt, "play 6H N")
    assert answer.status_code == 200
    assert state(dealt)["alarm"] == answer.json["events"][0]
    assert state(dealt)["alarm"]["reason"] == "wrong_colour"
    act(dealt, "allow")
    assert (state(dealt)["alarm"], state(dealt)["piles"]["N"]) == (None, ["7H", "6H"])


def test_options_may_be_text_numbers_or_booleans(program):
    options = {"target": 50, "move_piles": True, "draw": "end"}
    program.post("/api/games", json={"players": ["Ann", "Bo"], "rules": "family", "options": options})
    rules = read_record(program.get("/api/record").text).game.rules
    assert (rules.preset, rules.target, rules.move_piles, rules.draw) == ("family", 50, True, "end")


def test_undo_takes_the_last_action_or_the_one_behind_an_event(dealt):
    first = act(dealt, "play 6S N").json["events"][0]["id"]
    act(dealt, "play 8D E")
    act(dealt, "play 3S W")
    dealt.post("/api/undo")
    assert [event["of"] for event in dealt.post("/api/undo", json={"of": first}).json["events"]] == [first]
    piles = state(dealt)["piles"]
    assert (piles["N"], piles["E"], piles["W"]) == (["7H"], ["9S", "8D"], ["4D"])


def test_undo_goes_by_the_order_of_play_and_needs_no_consent(dealt):
    first = act(dealt, "play 6S N").json["events"][0]["id"]
    act(dealt, "play 8D E")
    act(dealt, "out Ann")
    assert dealt.post("/api/undo", json={"of": first, "note": "a slip"}).status_code == 200
    assert dealt.post("/api/undo", json={"request_id": "tap"}).status_code == 200
    assert (state(dealt)["piles"]["N"], state(dealt)["turn"]) == (["7H"], "Ann")


def test_an_undo_that_makes_a_later_action_impossible_is_a_conflict_that_names_it(dealt):
    king = act(dealt, "play KS NE").json["events"][0]["id"]
    act(dealt, "move NE SE stands")
    answer = dealt.post("/api/undo", json={"of": king})
    assert answer.status_code == 409
    assert "move NE SE" in answer.json["error"]


def test_a_stale_revision_changes_nothing(dealt):
    seen = state(dealt)["revision"]
    assert act(dealt, "draw", revision=seen).status_code == 200
    assert act(dealt, "draw", revision=seen).status_code == 409
    assert state(dealt)["hands"] == {"Ann": 8, "Bo": 7}


@pytest.mark.parametrize("request_id", ["once", 7])
def test_a_retry_gets_its_first_answer_even_after_a_restart(dealt, rig, tmp_path, closed_afterwards, request_id):
    retry = {"line": "draw", "request_id": request_id, "revision": state(dealt)["revision"]}
    first = dealt.post("/api/actions", json=retry)
    rig.close()
    again = create_app(closed_afterwards(Rig(tmp_path / "data")).table, KEY).test_client()
    assert again.post("/api/actions", json=retry, headers=BEARER).data == first.data
    assert state(again)["hands"] == {"Ann": 8, "Bo": 7}


def test_a_new_game_puts_the_open_one_into_the_history(dealt):
    dealt.post("/api/games", json={"players": ["Cy", "Di"]})
    assert [dict(game["scores"]) for game in dealt.get("/ui/history").json["games"]] == [
        {"Cy": 0, "Di": 0},
        {"Ann": 0, "Bo": 0},
    ]


def test_a_full_disk_is_a_503_and_the_retry_goes_through_once_there_is_room(dealt):
    with full_disk():
        answer = act(dealt, "draw", request_id="tap")
    assert answer.status_code == 503
    assert "full" in answer.json["error"]
    assert act(dealt, "draw", request_id="tap").status_code == 200
    assert state(dealt)["hands"] == {"Ann": 8, "Bo": 7}


@pytest.mark.parametrize(
    ("path", "body", "status", "cause"),
    [
        ("/api/actions", b"play 6S N", 400, "not JSON"),
        ("/api/actions", b'{"line": "\xff"}', 400, "not JSON"),
        ("/api/actions", b'{"line": "draw", "x": ' + b"[" * 30_000, 400, "not JSON"),
        ("/api/actions", b"[]", 400, "Expected `object`"),
        ("/api/actions", b"{}", 400, "line"),
        ("/api/actions", b'{"line": 5}', 400, "line"),
        ("/api/actions", b'{"line": "draw", "revision": "2"}', 400, "revision"),
        ("/api/actions", b'{"line": "draw", "request_id": ""}', 400, "request_id"),
        ("/api/actions", b'{"line": "draw\\ndraw"}', 400, "more than one line"),
        ("/api/actions", b'{"line": "play 1X N"}', 400, "no card"),
        ("/api/actions", b'{"line": "' + b"x" * 100_000 + b'"}', 413, "too big"),
        ("/api/games", b'{"players": "Ann, Bo"}', 400, "players"),
        ("/api/games", b'{"players": ["Ann"]}', 400, "2 to 6"),
        ("/api/games", b'{"players": ["Ann", "Bo"], "options": {"colour": 1}}', 400, "colour"),
        ("/api/undo", b'{"of": "nothing"}', 400, "nothing"),
        ("/api/undo", b'{"id": "2.1"}', 400, "no field 'id'"),
        ("/api/undo", b'{"event": "2.1", "of": null}', 400, "no field 'event'"),
        ("/api/state", b"{}", 405, "method"),
        ("/api/nowhere", b"{}", 404, "nothing at this address"),
    ],
    ids=lambda value: str(value)[:40],
)
def test_a_bad_request_names_its_cause_and_changes_nothing(dealt, path, body, status, cause):
    before = state(dealt)
    answer = dealt.post(path, data=body)
    assert answer.status_code == status
    assert cause in answer.json["error"]
    assert state(dealt) == before
