import io
import json
import tempfile

import cv2
import pytest

from referee.cli import main
from tests.vision.reader.painted import table


@pytest.fixture(autouse=True)
def photos(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("KINGS_REFEREE_DATA", str(tmp_path / "data"))
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    cv2.imwrite("pile.png", table(("KS", 100, 110), ("QH", 100, 160), ("4D", 300, 130), size=(260, 400)).image)
    cv2.imwrite("german.png", table(("DH", 100, 130), ("4D", 300, 130), size=(260, 400)).image)
    cv2.imwrite("bare.png", table(size=(60, 60)).image)


def cards_in(capsys, *arguments):
    capsys.readouterr()
    assert main(["read", "--json", *arguments]) == 0
    return sorted(card["card"] for card in json.loads(capsys.readouterr().out)["cards"])


def test_one_bad_file_does_not_stop_the_rest(capsys):
    assert main(["read", "gone.jpg", "./pile.png", "--json"]) == 2
    out, err = capsys.readouterr()
    bad, good = map(json.loads, out.splitlines())
    assert bad == {"file": "gone.jpg", "error": err.strip()}
    assert (good["file"], good["piles"]) == ("./pile.png", [["KS", "QH"], ["4D"]])
    king = next(card for card in good["cards"] if card["card"] == "KS")
    assert 45 < king["x"] < 70 and 40 < king["y"] < 70 and king["confidence"] > 0.8


def test_a_person_gets_piles_in_words(capsys):
    assert main(["read", "pile.png", "bare.png"]) == 0
    assert (
        capsys.readouterr().out == "pile.png: 3 cards\n  pile, lowest first: KS QH\n  alone: 4D\nbare.png: no cards\n"
    )


def test_annotated_copies_overwrite_nothing(tmp_path):
    assert main(["read", "pile.png", "pile.png", "--annotate", "seen/new"]) == 0
    assert sorted(path.name for path in tmp_path.glob("seen/new/*")) == ["pile-read-2.jpg", "pile-read.jpg"]
    assert (cv2.absdiff(cv2.imread("seen/new/pile-read.jpg"), cv2.imread("pile.png")) > 90).sum() > 1000


def test_a_deck_is_taught_listed_used_and_reset(capsys, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO("nonsense\n qh \n\n"))
    assert main(["learn", "Oma", "german.png"]) == 0
    assert main(["learn", "--list"]) == 0
    assert "Oma: 2 of 52 cards, revision 1" in capsys.readouterr().out
    assert cards_in(capsys, "german.png") == ["4D"]
    assert cards_in(capsys, "german.png", "--deck", "oma") == ["4D", "QH"]
    assert main(["learn", "Oma", "--reset"]) == 0
    assert main(["read", "german.png", "--deck", "Oma"]) == 2


def test_unasked_it_keeps_no_doubtful_card_unless_fixed(capsys):
    assert main(["learn", "Oma", "german.png", "--yes"]) == 0
    assert cards_in(capsys, "german.png", "--deck", "Oma") == ["4D"]
    assert main(["learn", "Oma", "german.png", "--yes", "--fix", "2 = kh"]) == 0
    assert cards_in(capsys, "german.png", "--deck", "Oma") == ["4D", "KH"]


def test_the_camera_can_show_the_deck(capsys):
    film = cv2.VideoWriter("spread.avi", cv2.VideoWriter.fourcc(*"MJPG"), 30, (400, 260))
    for _ in range(3):
        film.write(cv2.imread("german.png"))
    film.release()
    assert main(["learn", "Oma", "--camera", "spread.avi", "--yes", "--fix", "2=QH"]) == 0
    assert cards_in(capsys, "german.png", "--deck", "Oma") == ["4D", "QH"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("learn", "Give a deck's name"),
        ("learn Oma", "Give a deck's name"),
        ("learn Oma bare.png", "No card was found"),
        ("learn Oma german.png gone.png --yes", "gone.png"),
        ("learn Oma german.png --fix 9=QH", "from 1 to 2"),
        ("learn Oma german.png --fix 1=ZZ", "ZZ"),
        ("learn Oma --reset", "No deck called"),
        ("learn Oma --camera gone.mp4", "gone.mp4"),
        ("learn ../Oma german.png", "cannot name a deck"),
        ("learn Oma german.png --yes --data pile.png/under", "cannot be saved"),
        ("read pile.png --annotate pile.png/under", "cannot be written"),
    ],
)
def test_bad_input_gets_one_line_and_stores_nothing(capsys, tmp_path, arguments, cause):
    assert main(arguments.split()) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert cause in line
    assert not (tmp_path / "data").exists()
