"""A database of every version that was ever released must open for ever. Add samples; never edit one."""

import sqlite3
import zipfile
from contextlib import closing
from pathlib import Path

import pytest

from referee.store.schema import MIGRATIONS
from tests.referee.store.disks import change_database, full_disk, read_only_disk
from webui.security.access import Access
from webui.table import Unavailable

SAMPLES = Path(__file__).parent / "samples"


@pytest.mark.parametrize("version", range(1, len(MIGRATIONS) + 1))
def test_an_old_database_resumes_with_its_history_receipts_and_settings(data, switch_on, version):
    data.mkdir()
    with closing(sqlite3.connect(data / "referee.db")) as connection:
        connection.executescript((SAMPLES / f"referee-{version}.sql").read_text(encoding="utf-8"))
    rig = switch_on()
    assert (rig.reasons(), rig.state.preferences.muted, rig.state.game.rules.scoring) == ([], True, "penalty")
    assert rig.state.game.standing()["piles"]["E"] == ["9S", "8D"]
    alarm = rig.state.alarm.to_json()
    assert (alarm["player"], alarm["card"], alarm["id"]) == ("李", "5S", "8.1")
    assert [(event["event"], event["id"]) for event in rig.tell("draw", request_id="tap").events] == [("draw", "7.1")]
    assert rig.table.history()[1].winners == rig.table.past_game(1)[0].winners == ("Bo",)
    assert rig.tell("takeback").revision == 9


@pytest.fixture
def first_release(data):
    """A whole data folder as the first release left it when it was killed, with its journals."""
    with zipfile.ZipFile(SAMPLES / "data-folder-1.zip") as sample:
        sample.extractall(data)
    return data


def expect_all_of_the_first_release(rig):
    game = rig.state.game
    assert (game.hands, game.turn, rig.state.revision) == ({"Under": 6, "李": 7, "Ten of Hearts": 7}, "李", 12)
    assert (game.standing()["piles"]["N"], rig.state.preferences.muted) == (["7H", "6S", "5H"], True)
    earlier = rig.table.history()[1]
    assert (earlier.scores["Ann"], earlier.scores["Bo"], earlier.rounds) == (12, 7, 3)
    assert "leave Cy" in rig.table.record(1) and "play 6S N arm" in rig.table.record(2)
    assert Access(rig.table).phone_with("7Gj9dB8uwSyGVkuyMNvFykSHpjRKnFtf").label == "Kitchen phone"
    assert [event["id"] for event in rig.tell("draw", request_id="tap").events] == ["11.1"]


def test_a_folder_of_the_first_release_opens_whole_and_so_does_its_upgraded_backup(first_release, switch_on):
    rig = switch_on()
    expect_all_of_the_first_release(rig)
    assert rig.reasons() == []
    rig.close()
    (first_release / "referee.db").unlink()
    expect_all_of_the_first_release(switch_on())


@pytest.mark.parametrize("disk", [full_disk, read_only_disk])
def test_a_folder_of_the_first_release_is_shown_until_there_is_room_to_upgrade_it(first_release, switch_on, disk):
    with disk():
        rig = switch_on()
        expect_all_of_the_first_release(rig)
        assert rig.reasons() == ["disk_full"]
    assert (rig.tell("draw").revision, rig.reasons()) == (13, [])


SPOIL_AN_ENTRY = "UPDATE entries SET entry = replace(entry, '7H', '8H')"


def test_damage_from_before_the_upgrade_gives_way_to_the_old_backup(first_release, switch_on):
    change_database(first_release / "referee.db", SPOIL_AN_ENTRY)
    rig = switch_on()
    expect_all_of_the_first_release(rig)
    assert rig.reasons() == ["damaged_file"]


def test_the_upgrade_does_not_pass_a_damaged_log_as_sound(first_release, switch_on):
    for path in first_release.rglob("referee.db"):
        change_database(path, SPOIL_AN_ENTRY)
    with pytest.raises(Unavailable, match="damaged"):
        switch_on().table.record(2)


def test_the_upgrade_gives_a_player_who_left_their_score_back(first_release, switch_on):
    rig = switch_on()
    assert rig.table.history()[1].scores == {"Ann": 12, "Bo": 7, "Cy": 30}
    assert rig.referee.store.summaries_of_version_1() == {}
