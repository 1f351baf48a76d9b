import os
import re
import subprocess
import sys
import threading
import time
from contextlib import closing
from unittest.mock import MagicMock, call

import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hardware.cameras import CameraError, child, driver_log, open_camera, parse_source
from hardware.cameras.drivers import __main__ as capturing
from hardware.cameras.drivers import opencv
from hardware.cameras.exchange import Order
from hardware.cameras.sources import Kind, Source
from tests.hardware.rig import HEIGHT, WIDTH, eventually, number_in, numbered, write_film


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


def test_frames_stay_as_they_were_and_start_no_thread(phone, monkeypatch):
    with closing(open_camera(phone.url)) as camera:
        monkeypatch.setattr(threading.Thread, "start", lambda _: pytest.fail("a thread was started"))
        kept = [(frame := camera.read(), frame.image.copy()) for _ in range(5)]
        monkeypatch.undo()
    assert all((frame.image == copy).all() for frame, copy in kept)
    assert len({number_in(frame.image) for frame, _ in kept}) == 5


def test_a_pi_cameras_process_does_without_opencv():
    program = "import sys, hardware.cameras.drivers.__main__; print({'cv2', 'click', 'engine'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "set()"


@pytest.mark.parametrize("login", ["ann:wr/ong@", ""])
def test_a_wrong_or_missing_password_is_said_to_be(phone, login):
    with pytest.raises(CameraError, match=rf"^The name or password for the camera at 127.0.0.1:{phone.server_port} is"):
        open_camera(phone.url.replace("ann:secret@", login))


@pytest.mark.parametrize("typed", ["se/c?r#e%t", "se%2Fc%3Fr%23e%25t"])
def test_a_password_works_with_or_without_escapes(phone, typed):
    phone.login = "ann:se/c?r#e%t"
    with closing(open_camera(phone.url.replace("secret", typed))) as camera:
        assert camera.read().image.shape == (HEIGHT, WIDTH, 3)


@settings(derandomize=True, deadline=None, database=None, max_examples=400)
@given(
    st.lists(st.sampled_from(["zq", "777", *"/?#@:%. "]), min_size=1, max_size=6).map("".join),
    st.sampled_from(
        ["http://me:{}@cam:81/v", "rtsp://me:{}@cam", "me:{}@cam/v.mjpg", "http:/me:{}@cam", "http://cam/v?pw={}"]
    ),
)
def test_no_part_of_a_password_is_shown_however_it_is_typed(password, address):
    try:
        source = parse_source(address.format(password))
        shown = f"{source.silence} {source.wrong_password} {source.without_secrets(source.address)}"
    except CameraError as error:
        shown = str(error)
    assert not re.search("zq|777", shown)


def test_what_the_driver_says_reaches_the_log_once_and_without_the_password(monkeypatch, caplog):
    driver = "import sys; [print(f'[{n}] no way into http://ann:secret@cam/', file=sys.stderr) for n in range(3)]"
    monkeypatch.setattr(child, "COMMAND", (sys.executable, "-c", driver))
    monkeypatch.setattr(driver_log, "_already_logged", set())
    monkeypatch.setenv(driver_log.SWITCH, "1")
    for _ in range(2):
        with pytest.raises(CameraError, match="No pictures"):
            open_camera("http://ann:secret@cam/")
    assert caplog.messages == ["camera: [0] no way into http://*:*@cam/"]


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
    capturing.open_device(Order(Source(Kind.AUTO), 50, 10, memory=0))
    assert webcam.set.call_args_list[:3] == [
        call(cv2.CAP_PROP_FOURCC, int.from_bytes(b"MJPG", "little")),
        call(cv2.CAP_PROP_FRAME_WIDTH, 1920),
        call(cv2.CAP_PROP_FRAME_HEIGHT, 1080),
    ]


def test_a_wrong_number_is_told_the_right_one(webcam):
    with pytest.raises(CameraError, match=r"no USB camera 0\. Use --camera usb:2\."):
        opencv.open_usb(0, 50)


def test_a_busy_webcam_is_said_to_be(webcam):
    webcam.isOpened.return_value = False
    with pytest.raises(CameraError, match="busy"):
        opencv.open_usb(2, 50)


def test_a_webcam_decodes_only_wanted_frames_until_it_is_unplugged(webcam, monkeypatch):
    monkeypatch.setattr(time, "monotonic", lambda: webcam.grab.call_count / 30)
    webcam.grab.side_effect = [True] * 30 + [False]
    webcam.retrieve.return_value = (True, numbered(0))
    camera = opencv.open_usb(2, 50)
    with pytest.raises(CameraError, match="Check its cable"):
        while True:
            camera.read(lambda _: numbered(0))
    assert webcam.retrieve.call_count in (10, 11)


def test_a_webcam_with_uncompressed_colour_gives_pictures_and_not_one_long_row(webcam):
    webcam.get.side_effect = {cv2.CAP_PROP_FRAME_HEIGHT: HEIGHT, cv2.CAP_PROP_FRAME_WIDTH: WIDTH}.get
    webcam.retrieve.return_value = (True, numbered(7).reshape(1, -1))
    assert number_in(opencv.open_usb(2, 50).read(lambda shape: np.empty(shape, np.uint8)).image) == 7
