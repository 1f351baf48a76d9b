"""Who may watch, who may play, and how that is given and taken away."""

import re
import socket

import pytest

from tests.webui.evening import BEARER, KEY
from webui import create_app, invitation
from webui.security.access import OPEN_PAIRING_SECONDS, Access
from webui.security.guess_limit import GUESS_WINDOW_SECONDS, GUESSES_IN_ALL, GUESSES_PER_ADDRESS, GuessLimit
from webui.table import Refused

GAME = {"players": ["Ann", "Bo"]}
FORMAT_1 = (
    '{"version":1,"key":"kept-key","code":"BCDFGH","phones":[{"label":"iPad","paired":1700000000.0,'
    '"id":"2bb80d537b1da3e38bd30361aa855686bde0eacd7162fef6a25fe97bf527a25b"}]}'
)


@pytest.fixture
def code(program):
    return program.get("/ui/phones").json["code"]


def paired(app, code):
    phone = app.test_client()
    phone.get(f"/join/{code}")
    return phone


def may_play(phone, **options):
    return phone.post("/api/games", json=GAME, **options).status_code == 200


def test_a_stranger_reaches_the_score_and_nothing_more(app, program):
    program.post("/api/games", json=GAME)
    reached = set()
    for rule in app.url_map.iter_rules():
        path = re.sub(r"<any.*?>", "name", rule.rule)
        answer = app.test_client().open(re.sub(r"<.*?>", "1", path), method=max(rule.methods - {"HEAD", "OPTIONS"}))
        if answer.status_code != 401:
            reached.add(rule.rule)
        answer.close()
    pages = {"/", "/ui/static/<path:name>", "/ui/events", "/ui/rules"}
    assert reached == pages | {"/api/state", "/api/events", "/join/<code>", "/ui/pair"}


def test_the_link_pairs_with_a_cookie_that_scripts_and_other_sites_cannot_use(app, code):
    phone = app.test_client()
    answer = phone.get(f"/join/{code}")
    assert answer.location == "/"
    assert {"HttpOnly", "SameSite=Strict"} <= set(answer.headers["Set-Cookie"].split("; "))
    assert may_play(phone)
    phone.get(f"/join/{code}")
    assert len(phone.get("/ui/phones").json["phones"]) == 1


@pytest.mark.parametrize("typed", [str.lower, lambda code: code.replace("-", ""), lambda code: f" {' '.join(code)} "])
def test_the_code_is_taken_as_people_type_it(app, code, typed):
    phone = app.test_client()
    phone.post("/ui/pair", json={"code": typed(code)})
    assert may_play(phone)


def test_guessing_codes_is_cut_off_but_not_for_the_other_phones(app, code):
    guesser = app.test_client()
    guesser.environ_base["REMOTE_ADDR"] = "127.0.0.2"
    answers = [guesser.post("/ui/pair", json={"code": "AAAAAA"}).status_code for _ in range(GUESSES_PER_ADDRESS + 1)]
    assert answers == [403] * GUESSES_PER_ADDRESS + [429]
    assert guesser.get(f"/join/{code}").location == "/#join/stale"
    assert not may_play(guesser)
    assert may_play(paired(app, code))


def test_guesses_from_many_addresses_are_limited_too_and_the_wait_ends():
    now = 0.0
    limit = GuessLimit(lambda: now)
    assert sum(limit.attempt(str(guesser), False) for guesser in range(1000)) == GUESSES_IN_ALL
    now = GUESS_WINDOW_SECONDS + 1
    assert limit.attempt("0", True)


def test_wrong_keys_get_401_then_429_and_never_lock_out_the_right_one(app):
    client = app.test_client()
    answers = [client.post("/api/undo", headers={"Authorization": f"Bearer é{n}"}).status_code for n in range(200)]
    assert answers[:10] == [401] * 10
    assert answers[-1] == 429
    assert may_play(client, headers=BEARER)


def test_a_revoked_phone_can_only_watch(app, code, program):
    phone, other = paired(app, code), paired(app, code)
    program.post("/ui/phones/revoke", json={"phone": program.get("/ui/phones").json["phones"][0]["id"]})
    assert (may_play(phone), may_play(other), phone.get("/api/state").status_code) == (False, True, 200)


def test_a_new_code_removes_every_other_phone_and_the_old_link(app, code):
    phone, other = paired(app, code), paired(app, code)
    phone.post("/ui/phones/new-code")
    assert (may_play(phone), may_play(other), may_play(paired(app, code))) == (True, False, False)


def test_holding_the_button_opens_pairing_for_a_minute(app, rig):
    phone = app.test_client()
    assert phone.post("/ui/pair").status_code == 403
    app.extensions["referee"].access.open_pairing()
    phone.post("/ui/pair")
    assert may_play(phone)

    now = 0.0
    access = Access(rig.table, clock=lambda: now)
    access.open_pairing()
    now = OPEN_PAIRING_SECONDS
    assert not access.is_open


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "http://elsewhere.example"},
        {"Origin": "http://localhost:9"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
    ],
)
def test_another_site_cannot_use_a_paired_phone(app, code, headers):
    phone = paired(app, code)
    assert phone.post("/api/games", json=GAME, headers=headers).status_code == 403
    assert may_play(phone, headers={"Origin": "http://localhost"})


@pytest.mark.parametrize(
    ("host", "status"),
    [
        ("table.local:8000", 200),
        ("Table-2.local", 200),
        ("table", 200),
        ("192.168.1.77:8000", 200),
        ("[::1]:8000", 200),
        ("elsewhere.example", 400),
        ("table.local.example", 400),
        ("127.0.0.1.example:8000", 400),
        ("[", 400),
    ],
)
def test_only_this_machines_names_and_bare_addresses_are_answered(program, monkeypatch, host, status):
    monkeypatch.setattr(socket, "gethostname", lambda: "table")
    assert program.get("/api/state", environ_overrides={"HTTP_HOST": host}).status_code == status


def test_the_key_code_and_phones_outlive_a_restart_and_a_given_key_replaces_the_made_one(app, code, rig):
    cookie = paired(app, code).get_cookie("kings_referee").value
    again = Access(rig.table)
    assert (again.code, again.key) == (code, Access(rig.table).key)
    assert again.phone_with(cookie)
    assert cookie not in rig.table.recall("pairing")
    assert not may_play(app.test_client(), headers={"Authorization": f"Bearer {again.key}"})
    assert f":8123/join/{code}" in invitation(rig.table, 8123)


def test_the_first_stored_format_is_read(rig):
    rig.table.remember("pairing", FORMAT_1)
    access = Access(rig.table)
    assert (access.key, access.code, access.phone_with("secret").label) == ("kept-key", "BCD-FGH", "iPad")


def test_a_newer_stored_format_is_refused_untouched(rig):
    rig.table.remember("pairing", '{"version": 2}')
    with pytest.raises(Refused, match="newer"):
        create_app(rig.table, KEY)
    assert rig.table.recall("pairing") == '{"version": 2}'
