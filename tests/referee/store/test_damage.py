import json
import random
import shutil
import sqlite3
from contextlib import closing

import pytest

from referee.store import Acknowledgement, DataFolder, Store, StoreError, Summary
from referee.store.database import Database
from referee.store.pictures import Pictures
from referee.store.schema import MIGRATIONS
from tests.referee.store.disks import contents

ENTRIES = [f'"play number {number}"' for number in range(40)]
PAGE = 4096


def play_two_games(store):
    for first in (1, 101):
        store.begin_game("{}", Summary({}), Acknowledgement(first), None)
        for revision, entry in enumerate(ENTRIES, start=first + 1):
            store.append(entry, Summary({}), Acknowledgement(revision), None)


@pytest.fixture
def played(open_store, folder):
    with closing(open_store()) as store:
        play_two_games(store)
    return folder


DAMAGE = {
    "noise": lambda data: random.Random(1).randbytes(len(data)),
    "emptied": lambda data: b"",
    "cut short": lambda data: data[: len(data) // 2],
    "header": lambda data: bytes(100) + data[100:],
    "pages zeroed": lambda data: data[: 2 * PAGE] + bytes(len(data) - 2 * PAGE),
    "schema": lambda data: data.replace(b"CREATE TABLE games", b"CREATE \xff\xfe\xfd\xfc\xfb games"),
    "one letter": lambda data: data.replace(b"number 17", b"number 18"),
    "not text": lambda data: data.replace(b"number 17", b"number \xff\xff"),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_database_is_kept_aside_and_nothing_is_lost(played, open_store, damage):
    damaged = DAMAGE[damage](played.database.read_bytes())
    played.database.write_bytes(damaged)
    store = open_store()
    assert store.game(1).entries == store.game(2).entries == ENTRIES
    assert (played.path / "damaged/1/referee.db").read_bytes() == damaged
    [repair] = played.repairs
    assert "damaged/1" in repair and "backup is in use" in repair
    store.remember("after", "the repair")
    assert played.backup_of(played.database).exists()


def test_a_journal_lost_in_a_power_cut_is_made_good_from_the_backup(open_store, folder, tmp_path):
    play_two_games(open_store())
    shutil.copytree(folder.path, tmp_path / "cut")
    (tmp_path / "cut/referee.db-wal").write_bytes(b"noise" * 1000)
    with closing(DataFolder(tmp_path / "cut")) as cut, closing(Store(cut)) as store:
        assert store.game(2).entries == ENTRIES


def test_with_no_good_backup_the_history_starts_afresh(played, open_store):
    for path in (played.database, played.backup_of(played.database)):
        path.write_bytes(b"noise" * 1000)
    assert open_store().history() == []
    assert len(list(played.path.glob("damaged/*/referee.db"))) == 2
    assert "starts afresh" in played.repairs[0]


def test_a_damaged_backup_is_made_again(played, open_store):
    played.backup_of(played.database).write_bytes(b"noise" * 1000)
    with closing(open_store()) as store:
        store.remember("key", "secret")
    played.database.unlink()
    assert open_store().game(1).entries == ENTRIES


def test_a_newer_database_is_refused_untouched(played, open_store):
    with closing(sqlite3.connect(played.database)) as connection:
        connection.execute(f"PRAGMA user_version = {len(MIGRATIONS) + 1}")
    before = contents(played.path)
    with pytest.raises(StoreError, match="newer Kings Referee"):
        open_store()
    assert contents(played.path) == before


def test_a_migration_keeps_the_games_and_a_failed_one_changes_nothing(played):
    add_column = "ALTER TABLE games ADD COLUMN note TEXT DEFAULT 'none'"
    with pytest.raises(StoreError, match="upgrade"):
        Database(played, migrations=(*MIGRATIONS, f"{add_column}; DROP TABLE missing"))
    with closing(Database(played, migrations=(*MIGRATIONS, add_column))) as database:
        assert database.read("SELECT id, note FROM games", decode=tuple) == [(1, "none"), (2, "none")]


def test_a_second_copy_is_refused_until_the_first_ends(tmp_path):
    first, second = DataFolder(tmp_path), DataFolder(tmp_path)
    first.claim()
    with pytest.raises(StoreError, match="already running"):
        second.claim()
    first.close()
    second.claim()
    second.close()


def test_a_damaged_small_file_gives_way_to_its_last_good_copy(folder):
    folder.calibration.write_text('{"edited": "by hand"}')
    assert folder.load(folder.calibration, json.loads) == {"edited": "by hand"}
    folder.calibration.write_text('{"edi')
    assert folder.load(folder.calibration, json.loads) == {"edited": "by hand"}
    assert folder.calibration.read_text() == '{"edited": "by hand"}'
    assert (folder.path / "damaged/1/calibration.json").read_text() == '{"edi'
    assert "calibration.json was damaged" in folder.repairs[0]


def test_the_oldest_pictures_go_first_even_after_a_restart(folder):
    for game, step in ((9, "5-0"), (10, "2-0"), (10, "11-0")):
        pictures = Pictures(folder.pictures, most_bytes=250)
        pictures.add(game, step, bytes(100))
    assert sorted(path.name for path in folder.pictures.iterdir()) == ["foul-10-11-0.jpg", "foul-10-2-0.jpg"]
    assert pictures.read(pictures.names(10)["2-0"]) == bytes(100)
    assert pictures.read("../referee.db") is None
