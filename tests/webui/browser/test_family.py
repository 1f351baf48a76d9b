"""The family's table, emblems, and gentle play for one player."""

import time
from datetime import datetime

import msgspec
from playwright.sync_api import expect

from engine import read_record
from referee.session.storage import stored_values
from tests.referee.session.rig import Rig, until
from tests.webui.browser.tour import shows, tap, tap_start
from tests.webui.evening import DEAL
from webui.commands import NewGame, PickEmblem
from webui.views.table import watcher_view


def play(rig, players, *lines):
    rig.table.submit(NewGame(players))
    rig.tell(*lines)


def rows(table):
    return [tuple(player.values()) for player in table["players"]]


def test_wins_streaks_best_rounds_and_comebacks_by_year(rig, program, monkeypatch):
    with monkeypatch.context() as earlier:
        earlier.setattr(time, "time", datetime(2020, 6, 1).timestamp)
        play(rig, ("ann", "Bo"), "result Bo 70", "result ann 100")
    play(rig, ("Bo", "Cy"), "result Cy 120")
    play(rig, ("Ann", "Bo"), "result Ann 40", "result Ann 60")
    play(rig, ("Ann", "Bo"), "result Bo 99")  # not finished
    always, this_year, first_year = program.get("/ui/family").json
    assert list(always["players"][0]) == ["name", "played", "wins", "streak", "best_round", "comeback"]
    assert rows(always) == [("Ann", 2, 2, 2, 100, 70), ("Cy", 1, 1, 1, 120, 0), ("Bo", 3, 0, 0, 70, 0)]
    assert ("Ann", 1, 1, 1, 60, 0) in rows(this_year)
    assert (first_year["year"], rows(first_year)[0]) == (2020, ("Ann", 1, 1, 1, 100, 70))


def test_a_game_from_an_earlier_release_is_replayed_once_for_its_feats(rig, program, monkeypatch):
    play(rig, ("Ann", "Bo"), "result Bo 70", "result Ann 100")
    play(rig, ("Ann", "Bo"), DEAL)
    store = rig.referee.store
    game_id, _, summary = store.history()[1]
    store.replace_summaries({game_id: msgspec.structs.replace(summary, feats=None)})
    first = program.get("/ui/family").json
    monkeypatch.delattr(stored_values, "summary_of")
    assert rows(first[0])[0] == ("Ann", 1, 1, 1, 100, 70)
    assert program.get("/ui/family").json == first


def test_an_emblem_outlasts_a_restart_and_watchers_learn_only_the_names_at_the_table(tmp_path, closed_afterwards):
    rig = Rig(tmp_path)
    for player, emblem in [("gran", "cat"), ("Grandpa", "boat"), ("Gran", "moon"), ("Bo", "sun"), ("bo", None)]:
        rig.table.submit(PickEmblem(player, emblem))
    rig.close()
    rig = closed_afterwards(Rig(tmp_path))
    rig.table.submit(NewGame(("Gran", "Bo")))
    assert rig.state.emblems == {"Grandpa": "boat", "Gran": "moon"}
    assert watcher_view(rig.state, ())["emblems"] == {"Gran": "moon"}


def test_a_child_gets_hints_and_no_fines_while_the_adults_pay(evening, open_phone):
    page = open_phone(evening)
    tap(page, "Start a game")
    for name in ("Gus", "Gran"):
        page.get_by_label("Add a name").fill(name)
        tap(page, "Add")
    tap_start(page, "Gus: emblem")
    tap_start(page, "Plays gently")
    for label in ("rocket", "Done", "Start the game"):
        tap(page, label)
    until(lambda: evening.game and evening.game.gentle_players == {"Gus"})
    expect(page.locator(".player .avatar svg")).to_have_count(1)

    evening.tell(DEAL, "play 6H N")
    shows(page, "Nearly, Gus!")
    assert "red" not in evening.state.lamps
    evening.tell("takeback")
    page.locator(".hint").first.wait_for()
    evening.tell("draw", "play 6H N")
    shows(page, "Not there, Gran!")
    expect(page.locator(".hint")).to_have_count(0)
    evening.tell("draw")
    assert evening.game.standing()["chips"] == {"Gus": 39, "Gran": 38}
    assert read_record(evening.table.record()).game == evening.game
