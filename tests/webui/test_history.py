"""Past games and their downloads."""

import csv
import io

import pytest

from engine import read_record

NAMES = ["<img src=x onerror=a()>", "=1+1", "O'Neil, Jr #2", "李"]


def rows(answer):
    return list(csv.reader(io.StringIO(answer.data.decode("utf-8-sig"))))


@pytest.fixture
def finished(program, rig):
    program.post("/api/games", json={"players": NAMES, "options": {"target": 20}})
    rig.tell('result "=1+1" 12', "result 李 5", 'result "=1+1" 9')
    return program


def test_awkward_names_survive_the_record_and_stay_out_of_the_headers(finished):
    answer = finished.get("/ui/games/1/record")
    assert read_record(answer.text).game.scores == dict(zip(NAMES, (0, 21, 0, 5), strict=True))
    assert answer.headers["Content-Disposition"] == 'attachment; filename="kings-game-1.txt"'


def test_no_name_is_a_formula_in_a_csv(finished):
    assert rows(finished.get("/ui/games/1/scores.csv"))[-4:] == [
        ["3", NAMES[0], "0", "0", "no"],
        ["3", "'=1+1", "9", "21", "yes"],
        ["3", NAMES[2], "0", "0", "no"],
        ["3", "李", "0", "5", "no"],
    ]
    assert [row[2:] for row in rows(finished.get("/ui/history.csv"))][2] == ["'=1+1", "21", "yes"]


def test_the_chart_has_each_rounds_totals(finished):
    assert finished.get("/ui/games/1").json["totals"] == [[0, 12, 0, 0], [0, 12, 0, 5], [0, 21, 0, 5]]


def test_wins_count_only_finished_games_and_the_latest_names_are_offered_first(finished):
    finished.post("/api/games", json={"players": ["Ann", "李"]})
    players = finished.get("/ui/history").json["players"]
    assert players[0] == {"name": "=1+1", "wins": 1, "played": 1}
    assert [player["played"] for player in players] == [1] * 4
    assert finished.get("/ui/names").json == ["Ann", "李", *NAMES[:3]]


def test_a_deleted_game_is_gone(finished):
    finished.post("/ui/do", json={"command": {"do": "DeleteGame", "game": 1}})
    assert finished.get("/ui/history").json == {"players": [], "games": []}
    assert finished.get("/ui/games/1").status_code == 404
