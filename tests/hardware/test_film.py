import os
import struct
import subprocess
import sys
from itertools import pairwise
from random import Random

import PIL.Image
import pytest

from hardware.cameras.paced import PacedFilm
from hardware.film import Film
from hardware.frames import CameraError
from tests.hardware.rig import HEIGHT, WIDTH, number_in, numbered, write_film


def write_uneven_film(path, milliseconds):
    first, *rest = (PIL.Image.fromarray(numbered(number)) for number in range(len(milliseconds)))
    first.save(path, save_all=True, append_images=rest, duration=milliseconds)
    return path


@pytest.mark.parametrize(
    ("name", "codec", "fps"), [("a.mp4", "mp4v", 10), ("a.avi", "MJPG", 25), ("a.mkv", "mp4v", 60)]
)
def test_every_frame_comes_in_order_at_its_own_time(tmp_path, name, codec, fps):
    with Film(write_film(tmp_path / name, 30, fps, codec)) as film:
        frames = list(film)
        assert (film.fps, film.frame_count, film.warning) == (fps, 30, None)
    assert [number_in(frame.image) for frame in frames] == list(range(30))
    assert [frame.t for frame in frames] == pytest.approx([n / fps for n in range(30)], abs=0.001)


def test_a_variable_frame_rate_keeps_its_own_times(tmp_path):
    film = Film(write_uneven_film(tmp_path / "a.gif", [100, 500, 40, 2000, 100]))
    assert [frame.t for frame in film] == pytest.approx([0, 0.1, 0.6, 0.64, 2.64])
    assert not film.truncated


def test_skipping_keeps_the_count_and_the_clock(tmp_path):
    film = Film(write_film(tmp_path / "a.mp4"))
    assert all(film.skip() for _ in range(7))
    frame = film.read()
    assert (number_in(frame.image), frame.t) == (7, pytest.approx(0.7))


def test_time_runs_on_through_clips_that_were_joined(tmp_path):
    clip = write_film(tmp_path / "a.ts", 40).read_bytes()
    (tmp_path / "joined.ts").write_bytes(clip + clip)
    assert [frame.t for frame in Film(tmp_path / "joined.ts")] == pytest.approx([n / 10 for n in range(80)])


def test_a_phone_film_is_turned_upright(tmp_path):
    data = bytearray(write_film(tmp_path / "a.mp4", 3).read_bytes())
    matrix = data.rindex(b"tkhd") + 44
    data[matrix : matrix + 20] = struct.pack(">5i", 0, 1 << 16, 0, -(1 << 16), 0)
    (tmp_path / "a.mp4").write_bytes(data)
    assert Film(tmp_path / "a.mp4").read().image.shape == (WIDTH, HEIGHT, 3)


def test_a_film_cut_short_is_read_as_far_as_it_goes_and_says_so(tmp_path, clock, caplog):
    path = write_film(tmp_path / "a.avi", 100, codec="MJPG")
    os.truncate(path, path.stat().st_size // 2)
    film = Film(path)
    assert 45 <= len(list(film)) <= 50
    assert "as far as 5 s of 10 s" in film.warning
    play(path, clock)
    assert caplog.messages == [film.warning]


@pytest.mark.parametrize("name", ["100%d é.mp4", "concat:a.mp4", "-i.mp4"])
def test_a_name_means_nothing_to_the_decoder(tmp_path, monkeypatch, name):
    monkeypatch.chdir(tmp_path)
    write_film(tmp_path / "plain.mp4", 4).rename(name)
    assert len(list(Film(name))) == 4


@pytest.mark.parametrize(
    ("name", "make", "cause"),
    [
        ("missing.mp4", lambda path: None, "No such file"),
        ("folder.mp4", os.mkdir, "not a file"),
        ("pipe.mp4", os.mkfifo, "not a file"),
        ("empty.mp4", lambda path: path.touch(), "is empty"),
        ("noise.mp4", lambda path: path.write_bytes(Random(1).randbytes(50_000)), "not a video"),
        ("record.txt", lambda path: path.write_text("play 6S N\n" * 300), "not a video"),
        ("unfinished.mp4", lambda path: os.truncate(write_film(path), 20_000), "not a video"),
        ("latin\udce9.mp4", lambda path: path.write_text("x"), "Rename"),
    ],
)
def test_what_is_no_film_gets_one_line(tmp_path, name, make, cause):
    make(tmp_path / name)
    with pytest.raises(CameraError, match=cause) as refusal:
        Film(tmp_path / name)
    assert "\n" not in str(refusal.value)


def test_the_decoder_itself_says_nothing(tmp_path):
    os.truncate(write_film(tmp_path / "a.mp4"), 20_000)
    program = "from hardware.film import *\ntry: Film('a.mp4')\nexcept CameraError: print('refused')"
    environment = {name: value for name, value in os.environ.items() if not name.startswith("OPENCV")}
    result = subprocess.run([sys.executable, "-c", program], cwd=tmp_path, env=environment, capture_output=True)
    assert (result.stdout, result.stderr) == (b"refused\n", b"")


@pytest.mark.parametrize("seed", range(12))
def test_damage_in_the_middle_costs_only_the_frames_that_it_touches(tmp_path, seed):
    data = bytearray(write_film(tmp_path / "a.mp4", 60).read_bytes())
    start = Random(seed).randrange(len(data) // 4, len(data) // 2)
    data[start : start + 15_000] = Random(seed).randbytes(15_000) if seed % 2 else bytes(15_000)
    (tmp_path / "a.mp4").write_bytes(data)
    times = [frame.t for frame in Film(tmp_path / "a.mp4")]
    assert len(times) >= 50
    assert times[-1] == pytest.approx(5.9)
    assert all(earlier < later for earlier, later in pairwise(times))


def play(path, clock, thinking=0.0):
    camera, start, shown = PacedFilm(Film(path), clock, clock.sleep), clock(), []
    while frame := camera.read():
        shown.append((frame.t, clock() - start))
        clock.sleep(thinking)
    return shown


@pytest.mark.parametrize("fps", [10, 15, 24, 30, 60])
def test_a_film_plays_at_its_real_speed_and_ten_frames_a_second(tmp_path, clock, fps):
    shown = play(write_film(tmp_path / "a.mp4", 3 * fps, fps), clock)
    assert 29 <= len(shown) <= 31
    assert all(t == pytest.approx(elapsed) for t, elapsed in shown)


def test_a_slow_reader_misses_frames_and_falls_no_further_behind_than_a_buffer_holds(tmp_path, clock):
    shown = play(write_film(tmp_path / "a.mp4", 200), clock, thinking=0.45)
    assert len(shown) == pytest.approx(21.2 / 0.45, abs=1)
    assert all(elapsed - t < 1.2 for t, elapsed in shown)


def test_a_reader_that_is_a_little_too_slow_loses_frames_evenly(tmp_path, clock):
    shown = play(write_film(tmp_path / "a.mp4", 100), clock, thinking=0.15)
    assert max(later - earlier for (earlier, _), (later, _) in pairwise(shown)) == pytest.approx(0.2)
    assert all(elapsed - t < 0.4 for t, elapsed in shown)


def test_a_still_scene_stored_once_is_not_a_lost_camera(tmp_path, clock):
    shown = play(write_uneven_film(tmp_path / "a.gif", [6000, 100]), clock)
    assert shown[-1] == pytest.approx((6, 6))
    assert all(0 < later - earlier <= 1 for (earlier, _), (later, _) in pairwise(shown))
