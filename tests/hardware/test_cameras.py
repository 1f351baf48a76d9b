import os
import subprocess
import sys
import time
from contextlib import closing
from unittest.mock import MagicMock, call

import cv2
import pytest

from hardware.cameras import CameraError, capturing, child, open_camera, opencv, parse_source
from hardware.cameras.sources import Kind, Source
from tests.hardware.rig import HEIGHT, WIDTH, eventually, number_in, write_film


@pytest.mark.parametrize(
    ("spec", "kind", "address"),
    [
        (" Auto ", Kind.AUTO, ""),
        ("PI", Kind.PI, ""),
        ("usb", Kind.USB, "0"),
        ("USB: 02", Kind.USB, "2"),
        ("1", Kind.USB, "1"),
        ("/dev/video3", Kind.USB, "3"),
        ("RTSP://Phone.local/Live", Kind.STREAM, "rtsp://Phone.local/Live"),
        ("game.mp4", Kind.FILM, "game.mp4"),
    ],
)
def test_a_camera_is_named_as_people_type_it(spec, kind, address):
    assert parse_source(spec) == Source(kind, address)


@pytest.mark.parametrize(
    "spec", ["", "usb:x", "usb:-1", "webcam", "ftp://host/a", "http://", "x" * 5000, "a\0", "\udce9"]
)
def test_what_names_no_camera_is_refused(spec):
    with pytest.raises(CameraError):
        parse_source(spec)


def test_a_file_opens_as_a_camera(tmp_path):
    with closing(open_camera(str(write_film(tmp_path / "a.mp4", 1)))) as camera:
        assert (number_in(camera.read().image), camera.read()) == (0, None)


def test_a_stream_gives_the_newest_picture_however_long_the_reader_was_away(phone):
    with closing(open_camera(phone.url)) as camera:
        first = camera.read()
        sent = phone.sent
        eventually(lambda: phone.sent > sent + 30)
        later = camera.read()
    assert later.image.shape == (HEIGHT, WIDTH, 3)
    assert number_in(later.image) > number_in(first.image) + 10
    assert later.t > first.t
    eventually(lambda: phone.viewers == 0)


@pytest.mark.parametrize("mood", ["off", "frozen"])
def test_a_stream_that_never_starts_is_refused_without_its_password(phone, monkeypatch, capfd, mood):
    monkeypatch.setattr(child, "OPEN_SECONDS", 2 if mood == "frozen" else 30)
    phone.mood = mood
    with pytest.raises(CameraError, match=f"the camera at 127.0.0.1:{phone.server_port}. Check") as refusal:
        open_camera(phone.url)
    assert "secret" not in str(refusal.value)
    assert capfd.readouterr() == ("", "")


def test_a_stream_that_blocks_is_given_up_and_let_go(phone, monkeypatch):
    with closing(open_camera(phone.url)) as camera:
        monkeypatch.setattr(child, "READ_SECONDS", 0.3)
        phone.mood = "frozen"
        with pytest.raises(CameraError, match="No pictures"):
            for _ in range(20):
                camera.read()
        phone.mood = "streaming"
        eventually(lambda: phone.viewers == 0)


def test_the_camera_is_freed_when_the_referee_is_killed(phone):
    program = f"from hardware.cameras import *\ncamera = open_camera({phone.url!r})\nprint(flush=True)\ninput()"
    with subprocess.Popen([sys.executable, "-c", program], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as referee:
        referee.stdout.readline()
        assert phone.viewers == 1
        referee.kill()
    eventually(lambda: phone.viewers == 0)


@pytest.fixture
def webcam(tmp_path, monkeypatch):
    """A Pi's video devices: a codec, and a webcam at 2 with its metadata at 3."""
    for number, bus, index in ((10, "platform", 0), (2, "usb1", 0), (3, "usb1", 1)):
        node = tmp_path / "devices" / bus / f"video{number}"
        node.mkdir(parents=True)
        (node / "index").write_text(f"{index}\n")
        os.symlink(node, tmp_path / node.name)
    capture = MagicMock(spec=cv2.VideoCapture)
    monkeypatch.setattr(opencv, "VIDEO_CLASS", tmp_path)
    monkeypatch.setattr(opencv, "DEVICES", tmp_path)
    monkeypatch.setattr(opencv, "ON_LINUX", True)
    monkeypatch.setattr(capturing, "has_pi_camera", lambda: False)
    monkeypatch.setattr(cv2, "VideoCapture", lambda number, _: capture if number == 2 else None)
    return capture


def test_auto_finds_the_webcam_and_asks_for_compressed_1080p(webcam):
    capturing.open_device(Source(Kind.AUTO), 50)
    assert webcam.set.call_args_list == [
        call(cv2.CAP_PROP_FOURCC, int.from_bytes(b"MJPG", "little")),
        call(cv2.CAP_PROP_FRAME_WIDTH, 1920),
        call(cv2.CAP_PROP_FRAME_HEIGHT, 1080),
    ]


def test_a_wrong_number_is_told_the_right_one(webcam):
    with pytest.raises(CameraError, match=r"no USB camera 0\. Use --camera usb:2\."):
        opencv.open_usb(0)


def test_a_busy_webcam_is_said_to_be(webcam):
    webcam.isOpened.return_value = False
    with pytest.raises(CameraError, match="busy"):
        opencv.open_usb(2)


def test_a_webcam_decodes_only_wanted_frames_until_it_is_unplugged(webcam, monkeypatch):
    monkeypatch.setattr(time, "monotonic", lambda: webcam.grab.call_count / 30)
    webcam.grab.side_effect = [True] * 30 + [False]
    webcam.retrieve.return_value = (True, None)
    camera = opencv.open_usb(2)
    with pytest.raises(CameraError, match="Check its cable"):
        while True:
            camera.read()
    assert webcam.retrieve.call_count in (10, 11)
