"""No damage to the database may change a game in silence."""

import pytest

from tests.referee.session.rig import DEAL
from tests.referee.store.disks import change_database, full_disk, read_only_disk
from webui.commands import DeleteGame, Prefer
from webui.table import Unavailable

CHANGES = {
    "the open game's chips": """UPDATE games SET opening = replace(opening, '"80"', '"90"') WHERE id = 2""",
    "a past game's chips": """UPDATE games SET opening = replace(opening, '"80"', '"90"') WHERE id = 1""",
    "an opening that means nothing": "UPDATE games SET opening = replace(opening, 'players', 'plaxers') WHERE id = 2",
    "an opening that is not JSON": "UPDATE games SET opening = '{' WHERE id = 2",
    "an opening that is not text": "UPDATE games SET opening = CAST(x'fffe' AS TEXT) WHERE id = 2",
    "a digit of a summary": "UPDATE games SET summary = replace(summary, '5', '6') WHERE id = 1",
    "a date": "UPDATE games SET started = started + 86400 WHERE id = 1",
    "a packed log": "UPDATE games SET packed = x'789c030000000001' WHERE id = 1",
    "a card": "UPDATE entries SET entry = replace(entry, '7H', '8H')",
    "the last entry lost": "DELETE FROM entries WHERE number = (SELECT max(number) FROM entries)",
    "the revision": "UPDATE counters SET revision = revision - 1",
    "a preference": "UPDATE memory SET text = replace(text, 'true', 'false')",
    "the name of the preferences": "UPDATE memory SET name = 'tablf'",
    "a request's answer": "UPDATE receipts SET outcome = replace(outcome, 'Ann', 'Bo')",
}


def everything(rig):
    records = [rig.table.record(game_id) for game_id in (1, 2)]
    answer = rig.tell("draw", request_id="tap")
    return rig.state.game, rig.state.revision, rig.state.preferences, rig.table.history(), records, answer


@pytest.fixture
def saved(rig):
    """Everything that two games left in the store, which is then closed."""
    rig.begin("result Ann 5")
    rig.begin(DEAL)
    rig.table.submit(Prefer(muted=True))
    rig.tell("draw", request_id="tap")
    before = everything(rig)
    rig.close()
    return before


def said(rig):
    rig.settle()
    return " ".join(notice.text for notice in rig.state.notices)


@pytest.mark.parametrize("change", CHANGES)
def test_a_changed_value_is_noticed_and_the_backup_is_used(saved, switch_on, data, change):
    change_database(data / "referee.db", CHANGES[change])
    rig = switch_on()
    assert everything(rig) == saved
    assert "backup is in use" in said(rig)


def test_a_changed_summary_is_said_before_anyone_opens_the_history(saved, switch_on, data):
    change_database(data / "referee.db", CHANGES["a digit of a summary"])
    assert switch_on().reasons() == ["damaged_file"]


@pytest.mark.parametrize("change", CHANGES)
def test_whatever_is_changed_in_both_copies_a_new_game_can_be_played(saved, switch_on, data, change):
    for path in data.rglob("referee.db"):
        change_database(path, CHANGES[change])
    rig = switch_on()
    assert rig.begin(DEAL).revision > saved[1]
    assert [game.id for game in rig.table.history()] == [3, 2, 1]
    assert rig.table.history()[2].scores in ({"Ann": 5, "Bo": 0}, {})


@pytest.mark.parametrize("change", ["a card", "the last entry lost", "the open game's chips"])
def test_a_game_damaged_in_both_copies_stays_marked_after_a_new_game_and_can_be_deleted(saved, switch_on, data, change):
    for path in data.rglob("referee.db"):
        change_database(path, CHANGES[change])
    rig = switch_on()
    assert rig.state.game is None and "Start a new game" in said(rig)
    rig.begin(DEAL)
    rig.close()
    rig = switch_on()
    with pytest.raises(Unavailable, match="damaged, and so is its backup"):
        rig.table.past_game(2)
    assert [rig.table.is_damaged(game_id) for game_id in (1, 2, 3)] == [False, True, False]
    assert rig.table.past_game(1)[0].scores["Ann"] == 5
    rig.table.submit(DeleteGame(2))
    assert [game.id for game in rig.table.history()] == [3, 1]


def test_preferences_damaged_in_both_copies_are_said_to_be_lost(saved, switch_on, data):
    for path in data.rglob("referee.db"):
        change_database(path, CHANGES["a preference"])
    assert "Check the settings" in said(switch_on())


def test_damage_during_play_is_mended_before_the_game_is_packed(rig, data):
    rig.begin(DEAL)
    change_database(data / "referee.db", CHANGES["a card"])
    rig.begin()
    assert DEAL in rig.table.record(1) and "backup is in use" in said(rig)


@pytest.mark.parametrize("lose", [lambda path: path.write_bytes(b""), lambda path: path.unlink()])
def test_the_loss_of_both_copies_is_said_once(saved, switch_on, data, lose):
    for path in list(data.rglob("referee.db")):
        lose(path)
    rig = switch_on()
    assert rig.table.history() == [] and "history starts afresh" in said(rig)
    rig.close()
    assert switch_on().reasons() == []


@pytest.mark.parametrize("disk", [full_disk, read_only_disk])
@pytest.mark.parametrize(
    "spoil",
    [lambda path: path.write_bytes(b"noise" * 1000), lambda path: change_database(path, CHANGES["a card"])],
    ids=["the file", "a row"],
)
def test_a_damaged_database_on_a_disk_that_takes_no_writes_serves_its_backup(saved, switch_on, data, disk, spoil):
    spoil(data / "referee.db")
    with disk():
        rig = switch_on()
        assert everything(rig) == saved
        assert sorted(rig.reasons()) == ["damaged_file", "disk_full"]
        with pytest.raises(Unavailable, match="full or read-only"):
            rig.tell("draw")
    rig.tell("draw")
    rig.close()
    rig = switch_on()
    assert (rig.state.game.hands, rig.reasons()) == ({"Ann": 8, "Bo": 8}, [])
    assert [path.name for path in (data / "damaged").iterdir()] == ["1"]


def test_a_damaged_backup_and_pin_file_do_not_stop_a_start_on_a_read_only_disk(saved, switch_on, data):
    for name in ("backup/referee.db", "pins.toml"):
        (data / name).write_bytes(bytes(5000))
    with read_only_disk():
        rig = switch_on()
        assert everything(rig) == saved and "pins.toml is damaged" in said(rig)
