import json
from pathlib import Path

import cv2
import numpy as np
import pytest
from PIL import ExifTags, Image

from referee.cli import main
from tests.vision.chips.tables import grid, lay, table
from vision.reader.drawing import GREEN


@pytest.fixture(autouse=True)
def photos(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, chips in (("six", 6), ("one", 1), ("bare", 0)):
        cv2.imwrite(f"{name}.jpg", lay(table(), grid(3, 2, 110)[:chips], 32))


def test_each_photo_gets_one_line(capsys):
    assert main(["chips", "six.jpg", "one.jpg", "bare.jpg"]) == 0
    assert capsys.readouterr().out == "six.jpg: 6 chips\none.jpg: 1 chip\nbare.jpg: no chips\n"


def test_a_heap_asks_to_be_spread(capsys):
    heap = np.random.default_rng(3).normal((240, 180), 26, (30, 2)).astype(int).tolist()
    cv2.imwrite("heap.jpg", lay(table(), heap, 26))
    assert main(["chips", "heap.jpg"]) == 0
    assert "not sure. Spread the chips out" in capsys.readouterr().out


def test_a_bad_file_is_reported_and_the_rest_are_still_counted(capsys):
    Path("notes.jpg").write_text("six chips")
    assert main(["chips", "notes.jpg", "./six.jpg", "--json"]) == 2
    bad, good = map(json.loads, capsys.readouterr().out.splitlines())
    assert bad["file"] == "notes.jpg"
    assert "is not a JPEG" in bad["error"]
    assert good == {"file": "./six.jpg", "count": 6, "sure": True}


def test_annotate_rings_the_chip_on_a_copy():
    assert main(["chips", "one.jpg", "--annotate", "marked"]) == 0
    rows, columns = np.nonzero(np.abs(cv2.imread("marked/one-chips.jpg") - np.array(GREEN)).max(2) < 70)
    assert (columns.min(), rows.min(), columns.max(), rows.max()) == pytest.approx((78, 78, 142, 142), abs=4)


@pytest.mark.parametrize("name", ["large.jpg", "large.png"])
def test_a_large_photo_is_shrunk_as_it_is_loaded_and_stays_upright(name, capsys, monkeypatch):
    monkeypatch.setattr("referee.cli.chips.ENOUGH_PIXELS", 480 * 360)
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    Image.open("six.jpg").resize((1920, 1440)).save(name, exif=exif)
    assert main(["chips", name, "--annotate", "marked"]) == 0
    assert capsys.readouterr().out == f"{name}: 6 chips\n"
    assert cv2.imread("marked/large-chips.jpg").shape == (480, 360, 3)
