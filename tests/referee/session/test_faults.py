import json
import re
import sqlite3
from contextlib import closing

import pytest

from engine import parse_line
from hardware.pin_file import PinFileError
from referee.store import StoreError
from referee.store.checksums import checksum
from tests.referee.session.rig import DEAL, LAYOUT, until
from tests.referee.store.disks import contents, full_disk
from webui.commands import Dismiss, NewGame
from webui.table import Unavailable


def let_a_moment_pass(rig):
    rig.now += 5
    rig.settle()


def test_a_full_disk_is_refused_clearly_said_on_the_page_and_forgotten_when_space_returns(rig, switch_on):
    rig.begin(DEAL)
    before = rig.state
    with full_disk():
        for write in (lambda: rig.tell("draw", request_id="tap"), lambda: rig.table.submit(NewGame(("Cy", "Di")))):
            with pytest.raises(Unavailable, match="full or read-only"):
                write()
        let_a_moment_pass(rig)
        assert (rig.state.game, rig.state.revision, rig.reasons()) == (before.game, before.revision, ["disk_full"])
        assert DEAL in rig.table.record() and "amber" in rig.state.lamps
    let_a_moment_pass(rig)
    assert rig.reasons() == []
    rig.tell("draw", request_id="tap")
    rig.close()
    assert switch_on().state.game.hands == {"Ann": 8, "Bo": 7}


def test_it_starts_on_a_full_disk_and_shows_the_game(rig, switch_on):
    rig.begin(DEAL)
    rig.close()
    with full_disk():
        rig = switch_on()
        assert (rig.state.game.turn, rig.reasons()) == ("Ann", ["disk_full"])
    rig.tell("draw")
    assert rig.reasons() == []


def test_what_the_camera_saw_while_the_disk_was_full_is_judged_afterwards(filmed):
    filmed.begin(DEAL)
    with full_disk():
        for line in ("play 6S N", "draw"):
            filmed.see(lambda book, line=line: book.append(parse_line(line), "seen"))
        assert (len(filmed.state.steps), filmed.reasons()) == (1, ["disk_full"])
    let_a_moment_pass(filmed)
    assert [step.action for step in filmed.state.steps[1:]] == [parse_line("play 6S N"), parse_line("draw")]


def test_a_damaged_database_is_said_on_the_page_until_dismissed(rig, switch_on, data):
    rig.begin(DEAL, "draw")
    rig.close()
    (data / "referee.db").write_bytes(b"noise" * 1000)
    rig = switch_on()
    rig.now += 3600
    rig.begin()
    rig.settle()
    assert rig.reasons() == ["damaged_file"] and rig.table.past_game(1)[0].turn == "Bo"
    rig.table.submit(Dismiss(rig.state.notices[0].key))
    assert rig.reasons() == []


def test_a_damaged_calibration_gives_way_to_its_backup(filmed, switch_on, data):
    until((data / "backup/calibration.json").exists)
    filmed.close()
    (data / "calibration.json").write_bytes(b"\0" * 300)
    rig = switch_on(camera=True)
    assert (rig.eyes.layout, rig.reasons()) == (LAYOUT, ["damaged_file"])
    assert (data / "damaged/1/calibration.json").read_bytes() == b"\0" * 300


@pytest.mark.parametrize("damage", [b"\0" * 300, b"", bytes(range(128, 256))])
def test_damaged_pin_settings_give_way_to_their_backup(switch_on, data, damage):
    data.mkdir()
    (data / "pins.toml").write_text("lights = three")
    switch_on().close()
    (data / "pins.toml").write_bytes(damage)
    rig = switch_on()
    assert (rig.referee.wiring.tier, rig.reasons()) == ("three", ["damaged_file"])
    assert (data / "damaged/1/pins.toml").read_bytes() == damage


@pytest.mark.parametrize(("typed", "said"), [("green = 13", "green and amber"), ('lights "three"', "line 1, .lights")])
def test_a_mistake_in_the_pins_stops_a_person_but_not_an_unattended_box(switch_on, data, typed, said):
    switch_on().close()
    (data / "pins.toml").write_text(typed)
    with pytest.raises(PinFileError, match=said):
        switch_on()
    assert re.search(said, switch_on(unattended=True).state.notices[0].text)
    assert (data / "pins.toml").read_text() == typed


def test_a_newer_calibration_is_refused_untouched(switch_on, data):
    data.mkdir()
    (data / "calibration.json").write_text('{"version": 99}')
    with pytest.raises(StoreError, match="newer Kings Referee"):
        switch_on(camera=True)
    assert (data / "calibration.json").read_text() == '{"version": 99}'


@pytest.mark.parametrize(
    "change",
    [
        "UPDATE games SET opening = ?1, opening_checksum = checksum(id, started, ?1)",
        "UPDATE memory SET text = ?1, checksum = checksum(name, ?1)",
    ],
)
def test_a_newer_game_or_set_up_is_refused_untouched(rig, switch_on, data, change):
    rig.begin(DEAL)
    rig.table.remember("table", "")
    rig.close()
    with closing(sqlite3.connect(data / "referee.db")) as connection, connection:
        connection.create_function("checksum", -1, checksum)
        connection.execute(change, (json.dumps({"version": 99}),))
    before = contents(data)
    with pytest.raises(StoreError, match="newer Kings Referee"):
        switch_on()
    assert contents(data) == before
