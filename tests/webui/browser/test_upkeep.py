"""The check-up and the backup, from a phone."""

import pytest

from referee.store import backup_file
from tests.referee.session.rig import until
from tests.webui.browser.tour import begin, shows, tap, tap_start, visit
from tests.webui.evening import DEAL
from vision.observations import Fault
from webui.commands import NewGame, PickEmblem
from webui.routes import uploads


@pytest.fixture(autouse=True)
def quick_lamps(monkeypatch):
    monkeypatch.setattr("hardware.checks.gpio.SELF_TEST_STEP_SECONDS", 0)


def test_the_check_up_shows_the_running_cameras_faults_with_their_cures(filmed, open_phone):
    page = open_phone(filmed)
    filmed.find_places()
    filmed.see()
    visit(page, "checkup", "keeping up with the camera")
    shows(page, "Memory card")
    shows(page, "Reading a pile")
    faults = (Fault("dark", "It is too dark. Switch on a lamp."), Fault("falling_behind", "It lags. Close programs."))
    filmed.see(faults=faults)
    tap(page, "Check again")
    shows(page, "Switch on a lamp.")
    assert page.locator(".poor").all_inner_texts()[:2] == [
        "Picture\nIt is too dark.\nSwitch on a lamp.",
        "Speed\nIt lags.\nClose programs.",
    ]
    assert page.get_by_text("keeping up").count() == 0


def test_with_no_camera_the_machine_is_still_checked(program):
    findings = program.post("/ui/check-up").json
    assert [finding["check"] for finding in findings] == ["camera", "pins", "disk", "power", "heat", "network"]
    assert findings[0]["status"] == "skipped"


def test_a_backup_is_downloaded_restored_and_the_restore_taken_back(evening, open_phone):
    page = open_phone(evening)
    begin(page, evening, DEAL, "play 6S N")
    evening.table.submit(PickEmblem("Ann", "cat"))
    saved = evening.game
    visit(page, "backup", "Download a backup")
    with page.expect_download() as download:
        tap(page, "Download a backup")
    assert download.value.suggested_filename.endswith(backup_file.SUFFIX)

    evening.table.submit(PickEmblem("Ann", None))
    begin(page, evening, DEAL, players=("Di", "Ed"))
    later = evening.game
    visit(page, "backup", "Choose a backup file")
    page.locator("input[type=file]").set_input_files(download.value.path())
    tap(page, "Restore")
    shows(page, "Restored: 1 game,")
    assert (evening.game, evening.state.emblems) == (saved, {"Ann": "cat"})

    tap_start(page, "Take the last restore back")
    tap(page, "Take it back")
    shows(page, "Restored: 2 games")
    assert evening.game == later
    evening.tell("draw")
    until(lambda: evening.game.turn == "Ed")


def test_a_bad_file_changes_nothing_and_a_retry_restores_once(rig, app, program):
    rig.begin(DEAL)
    backup, before = program.get("/ui/backup").data, rig.state
    too_big = bytes(backup_file.MOST_BYTES + 1)
    for data, cause in [(b"", "not a Kings"), (backup[:-20], "damaged"), (too_big, "over 30 MB")]:
        answer = program.post("/ui/backup", data=data)
        assert (answer.status_code, cause in answer.json["error"]) == (400, True)
    assert program.post("/ui/backup/replaced").status_code == 400
    assert app.test_client().get("/ui/backup").status_code == 401
    assert app.test_client().post("/ui/backup", data=backup).status_code == 401
    assert rig.state == before
    assert uploads.MOST_BACKUP_BYTES == backup_file.MOST_BYTES

    rig.table.submit(NewGame(("Di", "Ed")))
    for _ in range(2):
        assert program.post("/ui/backup?request_id=once", data=backup).json == {"games": 1}
    assert program.post("/ui/backup/replaced").json == {"games": 2}


def test_a_game_damaged_in_both_copies_is_labelled_in_the_history_and_can_be_deleted(evening, open_phone):
    evening.start(DEAL)
    evening.start(DEAL)
    evening.referee.store.database.write(("UPDATE games SET log_checksum = 1 WHERE id = 1", ()))
    page = open_phone(evening)
    visit(page, "history", "Being played")
    tap_start(page, "A damaged game")
    tap(page, "Delete")
    until(lambda: [game.id for game in evening.table.history()] == [2])
