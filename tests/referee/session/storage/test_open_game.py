from contextlib import closing

import pytest

from engine import Game, Refusal, parse_line
from engine.record.record import write_record
from referee.session.storage.open_game import OpenGame
from referee.store import DataFolder, Store, StoreError
from tests.referee.session.rig import DEAL
from tests.referee.store.disks import change_database, full_disk


@pytest.fixture
def store(data):
    with closing(DataFolder(data)) as folder, closing(Store(folder)) as store:
        yield store


def tell(open_game, *lines):
    """Returns the ids of the events."""
    ids = []
    for line in lines:
        change = open_game.log.prepare_append([parse_line(line)])
        open_game.save(change, tuple(change.announcements), None)
        ids += [event["id"] for event in open_game.log.commit(change)]
    return ids


def play(open_game, players, *lines):
    open_game.begin(Game(players), None)
    return tell(open_game, *lines)


def test_a_past_game_reopens_and_goes_on_with_new_ids_while_the_open_one_goes_to_the_history(store):
    open_game = OpenGame(store)
    ids = play(open_game, ("Ann", "Bo"), DEAL, "play 6S N")
    first = open_game.game
    ids += play(open_game, ("Cy", "Di"), DEAL, "draw", "draw")
    second = open_game.game
    open_game.reopen(1, "tap")
    assert (open_game.game_id, open_game.game) == (1, first)
    assert store.acknowledgement("tap").revision == open_game.revision == 8
    ids += tell(open_game, "play 5H N", "draw")
    assert len(set(ids)) == len(ids)
    record = write_record(open_game.log)
    assert write_record(OpenGame(store).log) == record
    for game_id in (2, 2):
        open_game.reopen(game_id, None)
        assert open_game.game == second
    open_game.reopen(1, None)
    assert write_record(open_game.log) == record


def test_a_game_that_cannot_be_reopened_changes_nothing(store, data):
    open_game = OpenGame(store)
    for players in (("Ann", "Bo"), ("Cy", "Di"), ("Ed", "Flo")):
        play(open_game, players, DEAL)
    for path in data.rglob("referee.db"):
        change_database(path, "UPDATE games SET packed = x'00' WHERE id = 1")
    with pytest.raises(StoreError, match="damaged"):
        open_game.reopen(1, None)
    with full_disk(), pytest.raises(StoreError, match="full"):
        open_game.reopen(2, None)
    with pytest.raises(Refusal, match="no such game"):
        open_game.reopen(9, None)
    assert (open_game.game_id, OpenGame(store).game) == (3, open_game.game)
