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


def test_a_winner_who_goes_home_is_everywhere_and_a_latecomer_has_not_lost(program, rig):
    program.post("/api/games", json={"players": ["Ann", "Bo", "Cy", "Di"]})
    rig.tell("result Bo 12", "leave Bo", "result Ann 100", "leave Ann", "join Ed")
    scores = [["Ann", 100], ["Bo", 12], ["Cy", 0], ["Di", 0]]
    history, game = program.get("/ui/history").json, program.get("/ui/games/1").json
    assert history["games"][0]["scores"] == game["scores"] == scores
    assert [tuple(player.values()) for player in history["players"]][:2] == [("Ann", 1, 1), ("Bo", 0, 1)]
    assert len(history["players"]) == 4
    assert (game["totals"], game["left"]) == ([[0, 12, 0, 0], [100, 12, 0, 0]], ["Ann", "Bo"])
    assert [row[2:4] for row in rows(program.get("/ui/history.csv"))[1:]] == [[name, str(n)] for name, n in scores]
    by_round = rows(program.get("/ui/games/1/scores.csv"))
    assert ["1", "Bo", "12", "12", "yes"] in by_round and ["2", "Ann", "100", "100", "yes"] in by_round


def test_one_person_has_one_tally_however_the_name_was_typed(program, rig):
    for names in (["bo", "O'Neil"], ["Bo", "O’Neil"]):
        program.post("/api/games", json={"players": names})
        rig.tell("result BO 100")
    tallies = [tuple(player.values()) for player in program.get("/ui/history").json["players"]]
    assert tallies == [("Bo", 2, 2), ("O’Neil", 0, 2)]
    assert program.get("/ui/names").json == ["Bo", "O’Neil"]
    assert {row[2] for row in rows(program.get("/ui/history.csv"))[1:]} == {"Bo", "O’Neil"}


def test_a_win_stays_in_the_history_when_the_scoring_changes(finished, rig):
    rig.tell("scoring: wins", "join Di")
    [listed], game = finished.get("/ui/history").json["games"], finished.get("/ui/games/1").json
    assert listed["winners"] == game["winners"] == ["=1+1"]
    assert game["totals"][-1] == [score for _, score in listed["scores"]] == [0, 21, 0, 5]
