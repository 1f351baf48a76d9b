import os
import shutil
from types import SimpleNamespace

import pytest

from hardware.film import Film
from hardware.frames import CameraError, Frame
from hardware.recorder import Recorder
from tests.hardware.rig import eventually, number_in, numbered


def record(recorder, times):
    for number, t in enumerate(times):
        frame = Frame(numbered(number % 256), 5000 + t)
        eventually(lambda frame=frame: recorder.add(frame))


def numbers_in(path):
    return [number_in(frame.image) for frame in Film(path)]


def test_the_film_keeps_real_time_through_missed_frames_and_cuts_a_long_loss(tmp_path):
    recorder = Recorder(tmp_path / "new" / "game")
    record(recorder, [0, 0.1, 0.11, 0.4, 0.5, 60, 60.1])
    recorder.close()
    assert (recorder.path.name, recorder.stopped) == ("game.mkv", None)
    assert numbers_in(recorder.path) == [0, 1, 3, 3, 3, 4, 5, 6]


def test_it_stops_under_its_limit_and_keeps_the_start(tmp_path):
    recorder = Recorder(tmp_path / "game.mkv", most_bytes=800_000)
    record(recorder, [n / 10 for n in range(400)])
    recorder.close()
    assert "limit of 0.8 MB" in recorder.stopped
    assert 400_000 < recorder.path.stat().st_size <= 800_000
    assert numbers_in(recorder.path)[:50] == list(range(50))


def test_what_was_on_the_disk_at_a_power_cut_can_be_watched(tmp_path):
    recorder = Recorder(tmp_path / "game.mkv")
    record(recorder, [n / 10 for n in range(250)])
    survivor = shutil.copy(recorder.path, tmp_path / "survivor.mkv")
    recorder.close()
    os.truncate(survivor, survivor.stat().st_size - 1234)
    assert numbers_in(survivor)[:150] == list(range(150))


def test_it_leaves_the_last_of_the_disk_to_the_games(tmp_path, monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=50_000_000))
    recorder = Recorder(tmp_path / "game.mkv")
    record(recorder, [0, 0.1])
    recorder.close()
    assert "nearly full" in recorder.stopped


def test_a_camera_swapped_for_one_of_another_size_is_still_filmed(tmp_path):
    recorder = Recorder(tmp_path / "game.mkv")
    recorder.add(Frame(numbered(1), 0))
    recorder.add(Frame(numbered(2).repeat(2, axis=0).repeat(2, axis=1), 0.1))
    recorder.close()
    assert numbers_in(recorder.path) == [1, 2]


def test_it_overwrites_nothing_and_leaves_no_empty_film(tmp_path):
    (tmp_path / "old.mkv").write_text("precious")
    with pytest.raises(CameraError, match="File exists"):
        Recorder(tmp_path / "old.mkv")
    Recorder(tmp_path / "unused.mkv").close()
    assert [path.read_text() for path in tmp_path.iterdir()] == ["precious"]
