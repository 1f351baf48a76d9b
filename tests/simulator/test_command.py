"""`python -m referee.simulator`."""

import json

import cv2
import numpy as np
import pytest
from click.testing import CliRunner

from engine import read_record
from engine.cards import DECK
from hardware.film import Film
from referee.simulator.__main__ import command
from referee.simulator.director import write_script
from referee.simulator.filming import Filming
from referee.simulator.scenario import Hazard, Scenario

BLUE, GREEN, RED = (255, 0, 0), (0, 255, 0), (0, 0, 255)


def simulate(*words):
    return CliRunner().invoke(command, [*map(str, words), "--height", "240", "--fps", "2"])


@pytest.fixture
def art(tmp_path):
    """Red cards, a green table and a blue hand."""
    folder = tmp_path / "art"
    pictures = {f"decks/plain/{name}.jpg": RED for name in (*DECK, "back")}
    for name, colour in {**pictures, "tables/plain.jpg": GREEN, "hands/plain.png": (*BLUE, 255)}.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        cv2.imwrite(str(folder / name), np.full((140, 40, len(colour)), colour, np.uint8))
    return folder


def test_it_writes_a_film_with_its_truth_and_record(tmp_path):
    result = simulate(tmp_path / "new", "--seed", 7, "--hazard", "Dropped_Frames", "--table", "--set", "draw=start")
    assert result.exit_code == 0, result.output
    path = tmp_path / "new" / "boxed-table-dropped_frames-7.mp4"
    truth = json.loads(path.with_suffix(".json").read_text())
    with Film(path) as film:
        frames = list(film)
    assert frames[0].image.shape == (240, 426, 3)
    assert frames[-1].t == pytest.approx(truth["seconds"], abs=0.51)
    assert truth["options"]["draw"] == "start"
    assert read_record(path.with_suffix(".txt").read_text()).game.scores == truth["standing"]["scores"]


def test_photographs_take_the_place_of_cards_table_and_hands(art):
    script = write_script(Scenario(stand=False, hazards=frozenset({Hazard.BARE_ARMS})))
    picture = Filming(script, 240, art=art).picture(script.reaches[-1].stops[0].arrive)
    strongest = picture.argmax(axis=2)[picture.max(axis=2) > 100]
    assert (np.bincount(strongest, minlength=3) > 1500).all()


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda art: (art / "decks/plain/7H.jpg").unlink(), "has no 7H.jpg"),
        (lambda art: (art / "hands/plain.png").unlink(), "has no hands/*.png"),
        (lambda art: (art / "tables/plain.jpg").write_text("text"), "is not a picture"),
        (lambda art: cv2.imwrite(str(art / "hands/plain.png"), np.zeros((90, 40, 4), np.uint8)), "No wrist"),
    ],
)
def test_faulty_art_is_named_and_leaves_no_film(tmp_path, art, spoil, cause):
    spoil(art)
    result = simulate(tmp_path / "films", "--art", art)
    assert (result.exit_code, len(result.output.splitlines())) == (2, 1)
    assert cause in result.output
    assert not list(tmp_path.glob("films/*"))


def test_unknown_rules_and_a_folder_that_cannot_be_made_get_one_line(tmp_path):
    (tmp_path / "file").touch()
    for words, cause in (([tmp_path, "--rules", "bridge"], "no rules called"), ([tmp_path / "file/films"], "Cannot")):
        result = simulate(*words)
        assert (result.exit_code, len(result.output.splitlines())) == (2, 1)
        assert cause in result.output
