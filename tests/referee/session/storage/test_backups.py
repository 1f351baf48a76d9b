import base64
import gzip
import json
import zlib
from contextlib import closing
from pathlib import Path
from random import Random

import pytest

from referee.session.storage.backups import Backups
from referee.store import CannotWrite, StoreError, backup_file
from referee.store.errors import BadBackupFile
from tests.referee.session.rig import DEAL, Rig
from tests.referee.store.disks import change_database, contents, full_disk
from webui.commands import NewGame, Prefer

SAMPLE = (Path(__file__).parent / "samples" / "backup-1.kings-backup").read_bytes()


def backups_of(rig):
    return Backups(rig.referee.folder, rig.referee.store)


def restore(rig, data):
    """Checked on this thread and restored on the game's, after which the session looks at the store again."""
    backups, session = backups_of(rig), rig.referee._session
    checked = backups.read(data)

    def job():
        backups.restore(checked)
        session.settings.reload()
        session._recover()
        session.publish()

    rig.referee._game_thread.call(job)


def everything(rig):
    history = [(game.started, game.scores, rig.table.record(game.id)) for game in rig.table.history()]
    return rig.state.game, rig.state.preferences, history


@pytest.fixture
def played(rig, data):
    rig.table.submit(NewGame(("Cy", "李")))
    rig.tell("result Cy 9")
    rig.begin(DEAL, "draw")
    rig.table.submit(Prefer(gentle=True))
    rig.table.remember("pairing", "our secret")
    (data / "decks").mkdir()
    (data / "decks/blue box.json").write_text("ours")
    return rig


def test_a_backup_moves_everything_but_the_secrets_to_another_running_referee(played, data, tmp_path):
    (data / "pins.toml").write_text("lights = three")
    made = backups_of(played).make()
    assert b"our secret" not in gzip.decompress(made)
    with closing(Rig(tmp_path / "new")) as new:
        new.table.remember("pairing", "their secret")
        restore(new, made)
        assert everything(new) == everything(played)
        assert new.tell("draw").revision > played.state.revision
        after = everything(new)
    (tmp_path / "new/referee.db").unlink()  # so its backup must have taken the restore too
    with closing(Rig(tmp_path / "new")) as new:
        assert everything(new) == after
        assert (new.table.recall("pairing"), new.referee.wiring.tier) == ("their secret", "three")
    assert (tmp_path / "new/decks/blue box.json").read_text() == "ours"


def test_version_1_restores_for_ever_and_what_it_replaced_can_be_had_back(played, data):
    before = everything(played)
    assert backups_of(played).last_replaced() is None
    restore(played, SAMPLE)
    assert (played.state.game.hands, played.state.preferences.muted) == (
        {"Under": 6, "李": 7, "Ten of Hearts": 7},
        True,
    )
    assert played.table.history()[1].scores["Ann"] == 12
    assert json.loads((data / "decks/blue box.json").read_text())["name"] == "Blue Box"
    restore(played, backups_of(played).last_replaced())
    assert everything(played) == before
    assert (data / "decks/blue box.json").read_text() == "ours"


def altered(**changes):
    return gzip.compress(json.dumps(json.loads(gzip.decompress(SAMPLE)) | changes).encode())


def with_games(**changes):
    return altered(games=[game | changes for game in json.loads(gzip.decompress(SAMPLE))["games"]])


def packed(log):
    return base64.b64encode(zlib.compress(log)).decode()


PATHS = ["../x.json", "/tmp/x.json", "decks/../../x.json", r"decks/..\x.json", "decks/C:x.json", "referee.db"]
BAD_FILES = {
    "empty": (b"", "not a Kings"),
    "a photo": (b"\xff\xd8\xff\xe0" + bytes(100), "not a Kings"),
    "another program's": (gzip.compress(b'{"kind": "notes", "version": 1}'), "not a Kings"),
    "cut short": (SAMPLE[:-9], "damaged"),
    "newer": (altered(version=2, games="something else"), "newer"),
    "newer inside": (altered(formats={"entry": 99}), "newer"),
    "an unknown format inside": (altered(formats={"trophies": 1}), "newer"),
    "a changed log": (with_games(packed=packed(b"{}")), "damaged"),
    "an unreadable open game": (with_games(opening='{"version": 99}'), "damaged"),
    "two open games": (with_games(is_open=True), "damaged"),
    "unreadable settings": (altered(settings='{"version": 99}'), "damaged"),
    "an impossible revision": (altered(revision=2**63), "damaged"),
    **{path: (altered(files={path: "eA=="}), "damaged") for path in PATHS},
}


def test_a_damaged_foreign_or_newer_file_changes_nothing(played, tmp_path):
    before = everything(played), contents(tmp_path)
    for name, (data, said) in BAD_FILES.items():
        with pytest.raises(BadBackupFile, match=f"{said}.*Nothing was changed"):
            restore(played, data)
            pytest.fail(f"{name} was restored")
    assert (everything(played), contents(tmp_path)) == before


def test_no_changed_byte_alters_what_is_restored(rig):
    backups, random = backups_of(rig), Random(1)
    for _ in range(300):
        data = bytearray(SAMPLE)
        data[random.randrange(len(data))] ^= 1 << random.randrange(8)
        try:
            read = backups.read(bytes(data))
        except BadBackupFile:
            continue
        assert read == backups.read(SAMPLE)


@pytest.mark.parametrize("limit", ["MOST_BYTES", "MOST_JSON_BYTES", "MOST_LOG_BYTES", "MOST_BYTES_OF_ALL_LOGS"])
def test_a_file_that_is_or_unpacks_to_more_than_a_limit_is_refused(rig, monkeypatch, limit):
    monkeypatch.setattr(backup_file, limit, 300)
    with pytest.raises(BadBackupFile):
        backups_of(rig).read(SAMPLE)


def test_no_backup_is_made_that_would_be_too_large_to_restore(played, monkeypatch):
    monkeypatch.setattr(backup_file, "MOST_BYTES", 300)
    with pytest.raises(StoreError, match="Delete some old games"):
        backups_of(played).make()


def test_a_full_disk_still_gives_a_backup_and_a_restore_changes_nothing(played, data):
    before = everything(played), contents(data)
    with full_disk():
        assert len(backups_of(played).read(backups_of(played).make()).games) == 2
        with pytest.raises(CannotWrite):
            restore(played, SAMPLE)
    assert (everything(played), contents(data)) == before


def test_a_game_damaged_in_both_copies_is_left_out_and_that_is_said(played, data):
    for path in data.rglob("referee.db"):
        change_database(path, "UPDATE games SET packed = x'00' WHERE id = 1")
    [game] = backups_of(played).read(backups_of(played).make()).games
    played.settle()
    assert game.is_open and "left out of the backup" in played.state.notices[0].text
