"""A database of every version that was ever released must open for ever. Add samples; never edit one."""

import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from referee.store.schema import MIGRATIONS

SAMPLES = Path(__file__).parent / "samples"


@pytest.mark.parametrize("version", range(1, len(MIGRATIONS) + 1))
def test_an_old_database_resumes_with_its_history_receipts_and_settings(data, switch_on, version):
    data.mkdir()
    with closing(sqlite3.connect(data / "referee.db")) as connection:
        connection.executescript((SAMPLES / f"referee-{version}.sql").read_text(encoding="utf-8"))
    rig = switch_on()
    assert (rig.reasons(), rig.state.preferences.muted, rig.state.game.rules.scoring) == ([], True, "penalty")
    assert rig.state.game.standing()["piles"]["E"] == ["9S", "8D"]
    assert (rig.state.alarm["player"], rig.state.alarm["card"], rig.state.alarm["id"]) == ("李", "5S", "8.1")
    assert [(event["event"], event["id"]) for event in rig.tell("draw", request_id="tap").events] == [("draw", "7.1")]
    assert rig.table.history()[1].winners == rig.table.past_game(1)[0].winners == ("Bo",)
    assert rig.tell("takeback").revision == 9
