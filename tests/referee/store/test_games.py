import shutil
from contextlib import closing

import pytest

from referee.store import Acknowledgement, CannotWrite, DataFolder, Store, Summary, games
from tests.referee.store.disks import full_disk

SCORES = Summary({"Ann": 3, "Bo": 0}, rounds=1)


def test_a_game_comes_back_after_a_restart(open_store):
    store = open_store()
    store.begin_game('{"players": 2}', SCORES, Acknowledgement(1), None)
    store.append('"deal"', SCORES, Acknowledgement(2), None)
    store.append('"李 plays"', SCORES, Acknowledgement(3), None)
    store.close()
    store = open_store()
    assert store.revision() == 3
    assert store.game(store.open_game_id()).entries == ['"deal"', '"李 plays"']


def test_a_new_game_puts_the_open_one_into_the_history_whatever_the_clock_says(open_store, monkeypatch):
    store = open_store()
    monkeypatch.setattr(games.time, "time", lambda: 2e9)
    store.begin_game("{}", Summary({}), Acknowledgement(1), None)
    store.append('"a\u2028b"', SCORES, Acknowledgement(2), None)
    monkeypatch.setattr(games.time, "time", lambda: 0.0)
    store.begin_game("{}", Summary({}), Acknowledgement(3), None)
    assert store.history() == [(2, 0.0, Summary({})), (1, 2e9, SCORES)]
    assert (store.game(1).entries, store.game(2).entries) == (['"a\u2028b"'], [])


def test_a_deleted_game_takes_only_its_own_entries_and_its_id_is_not_reused(open_store):
    store = open_store()
    store.begin_game("{}", SCORES, Acknowledgement(1), None)
    store.begin_game("{}", SCORES, Acknowledgement(2), None)
    store.append("1", SCORES, Acknowledgement(3), None)
    store.delete_game(1, Acknowledgement(3), None)
    assert store.game(2).entries == ["1"]
    store.delete_game(2, Acknowledgement(4), None)
    store.begin_game("{}", SCORES, Acknowledgement(5), None)
    assert (store.open_game_id(), store.game(3).entries) == (3, [])
    assert store.game(2) is store.game(10**30) is None


@pytest.mark.parametrize("request_id", ["", "a", "'; DROP TABLE games; --", "\ud800", "x" * 5000], ids=len)
def test_any_request_id_finds_its_receipt(open_store, request_id):
    acknowledgement = Acknowledgement(1, ({"event": "deal", "id": 1},))
    open_store().begin_game("{}", SCORES, acknowledgement, request_id)
    assert open_store().acknowledgement(request_id) == acknowledgement
    assert open_store().acknowledgement(request_id + "2") is None


def test_only_the_newest_receipts_are_kept(open_store, monkeypatch):
    monkeypatch.setattr(games, "ACKNOWLEDGEMENTS_KEPT", 2)
    store = open_store()
    for number in (1, 2, 3):
        store.begin_game("{}", SCORES, Acknowledgement(number), str(number))
    assert [store.acknowledgement(request) for request in "123"] == [None, Acknowledgement(2), Acknowledgement(3)]


def test_a_full_disk_refuses_writes_still_reads_and_recovers(open_store):
    store = open_store()
    store.begin_game("{}", SCORES, Acknowledgement(1), None)
    with full_disk():
        with pytest.raises(CannotWrite, match="full or read-only"):
            store.append("1", SCORES, Acknowledgement(2), "lost")
        assert (store.revision(), store.acknowledgement("lost"), store.game(1).entries) == (1, None, [])
    store.append("2", SCORES, Acknowledgement(2), "lost")
    assert open_store().game(1).entries == ["2"]


def test_a_store_opens_on_a_full_disk(open_store):
    store = open_store()
    store.remember("key", "secret")
    store.close()
    with full_disk():
        store = open_store()
        assert store.recall("key") == "secret"
    store.remember("key", "another")
    assert store.recall("key") == "another"


def test_a_write_from_beside_reaches_the_backup_with_the_next_one(open_store, folder):
    store, beside = open_store(), open_store(beside=True)
    store.remember("key", "secret")
    beside.remember("code", "1234")
    store.remember("names", "Ann")
    store.close()
    beside.close()
    folder.database.unlink()
    assert open_store().recall("code") == "1234"


def test_a_power_cut_on_a_full_disk_loses_nothing(open_store, folder, tmp_path):
    open_store().remember("key", "only in the journal")
    shutil.copytree(folder.path, tmp_path / "cut")
    with full_disk(), closing(DataFolder(tmp_path / "cut")) as cut, closing(Store(cut)) as store:
        assert store.recall("key") == "only in the journal"
    with closing(DataFolder(tmp_path / "cut")) as cut, closing(Store(cut)) as store:
        assert (store.recall("key"), cut.repairs) == ("only in the journal", [])
