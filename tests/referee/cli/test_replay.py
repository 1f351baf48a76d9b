import json

import pytest

from engine.events import Announcement, DrawEvent
from referee.cli import main
from referee.cli.common.printing import EventPrinter

RECORD = "players: Ann, 李\ndeal 7H 9S 2C KD\nplay 6H N\ndraw\nwaive Ann pass\n"


@pytest.fixture
def record(tmp_path):
    path = tmp_path / "game.txt"
    path.write_text(RECORD, encoding="utf-8-sig")
    return str(path)


def test_each_record_gives_its_events_and_a_standing_with_no_id_used_twice(record, capsys):
    assert main(["replay", record, record, "--json"]) == 0
    events = [json.loads(line) for line in capsys.readouterr().out.splitlines()]
    kinds = ["deal", "illegal", "cleared", "draw", "penalty", "undo", "standing"]
    assert [event["event"] for event in events] == kinds * 2
    assert len({event["id"] for event in events}) == len(events)
    assert (events[5]["of"], events[6]["turn"]) == (events[4]["id"], "李")


def test_a_person_gets_sentences(record, capsys):
    assert main(["replay", record]) == 0
    printed = capsys.readouterr().out
    assert "Not allowed, Ann: 6♥ is the same colour as 7♥." in printed
    assert "Withdrawn: Ann pays 1 chip for passing." in printed
    assert "李       0     39      7  to play" in printed


def test_an_event_from_a_film_shows_its_time():
    assert EventPrinter(False).format(Announcement("1.1", DrawEvent("Bo"), t=119.97)) == "  2:00.0  Bo draws."


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (None, "No such file"),
        (b"", "names no players"),
        (RECORD.encode("utf-16"), "UTF-8"),
        ("\nplayers: Zoë, Bo".encode("latin-1"), "line 2: This is not UTF-8"),
        (RECORD.encode() + b"allow", "line 6: No illegal play"),
    ],
)
def test_a_bad_record_gets_one_line(tmp_path, capsys, content, cause):
    path = tmp_path / "bad.txt"
    if content is not None:
        path.write_bytes(content)
    assert main(["replay", str(path), "--json"]) == 2
    out, error = capsys.readouterr()
    assert (out, len(error.splitlines())) == ("", 1)
    assert "bad.txt" in error and cause in error


def test_rules_explains_the_options_in_force(capsys):
    assert main(["rules", "--rules", "family", "--set", "king_value=25"]) == 0
    assert "25 for a king" in " ".join(capsys.readouterr().out.split())
    assert main(["rules", "--set", "scoring=wins", "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["options"]["target"] == "3"


@pytest.mark.parametrize("arguments", ["--rules poker", "--set target", "--rules classic --set blocked=bonus"])
def test_senseless_rules_get_one_line(arguments, capsys):
    assert main(["rules", *arguments.split()]) == 2
    assert len(capsys.readouterr().err.splitlines()) == 1
