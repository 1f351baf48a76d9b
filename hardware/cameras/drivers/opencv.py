"""USB cameras and network streams, through OpenCV."""

import os
import sys
import time
from pathlib import Path

import cv2

from hardware.cameras.drivers import Room
from hardware.cameras.drivers.webcam_controls import WebcamControls
from hardware.cameras.paced import Throttle
from hardware.cameras.sources import Kind, Source
from hardware.capture import open_with_ffmpeg
from hardware.frames import CameraError, Frame

USB_WIDTH, USB_HEIGHT = 1920, 1080
DEVICES = Path("/dev")
VIDEO_CLASS = Path("/sys/class/video4linux")
ON_LINUX = sys.platform == "linux"
# Left alone, FFmpeg studies a stream for five seconds, and lost UDP packets smear RTSP pictures.
STREAM_OPTIONS = "analyzeduration;500000|rtsp_transport;tcp"
FFMPEG_WARNINGS = "24"  # the level at which it reports a refused password


class OpenCvCamera:
    def __init__(self, capture: cv2.VideoCapture, source: Source, controls: WebcamControls | None = None) -> None:
        self._capture, self._source, self._controls = capture, source, controls
        self._throttle = Throttle()

    def read(self, room: Room) -> Frame | None:
        while self._capture.grab():
            if self._throttle.wants(t := time.monotonic()):
                return self._decode(room, t)
        raise CameraError(self._source.silence)

    def _decode(self, room: Room, t: float) -> Frame | None:
        height, width = (int(self._capture.get(side)) for side in (cv2.CAP_PROP_FRAME_HEIGHT, cv2.CAP_PROP_FRAME_WIDTH))
        if (memory := room((height, width, 3))) is None:
            return None
        decoded, image = self._capture.retrieve(memory)  # it takes other memory if the shape was wrong
        if not decoded:
            return None
        if image.ndim < memory.ndim:  # OpenCV 4.11 gives a V4L2 camera's uncompressed BGR as one long row
            image = image.reshape(memory.shape)
        frame = Frame(image, t)
        if self._controls:
            self._controls.adjust(frame)
        return frame

    def close(self) -> None:
        if self._controls:
            self._controls.release()
        self._capture.release()


def usb_cameras() -> list[int]:
    """A Pi has a dozen video devices that are codecs, and each webcam has a second one that gives no pictures."""
    if not ON_LINUX:
        return [0]
    return sorted(
        int(node.name.removeprefix("video"))
        for node in VIDEO_CLASS.glob("video*")
        if "/usb" in str(node.resolve()) and (node / "index").read_text().strip() == "0"
    )


def open_usb(number: int, mains_hz: int) -> OpenCvCamera:
    source = Source(Kind.USB, str(number))
    if ON_LINUX:
        _check_device(DEVICES / f"video{number}", source)
    capture = cv2.VideoCapture(number, cv2.CAP_V4L2 if ON_LINUX else cv2.CAP_ANY)
    if not capture.isOpened():
        raise CameraError(f"Cannot open {source}: it is busy, or is not a camera. {source.cure}")
    # The format comes first: uncompressed 1080p does not fit through USB 2.
    capture.set(cv2.CAP_PROP_FOURCC, cv2.VideoWriter.fourcc(*"MJPG"))
    capture.set(cv2.CAP_PROP_FRAME_WIDTH, USB_WIDTH)
    capture.set(cv2.CAP_PROP_FRAME_HEIGHT, USB_HEIGHT)
    # OpenCV has none of these controls on macOS, and on Windows their numbers mean other things.
    return OpenCvCamera(capture, source, WebcamControls(capture, mains_hz) if ON_LINUX else None)


def open_stream(source: Source) -> OpenCvCamera:
    os.environ.setdefault("OPENCV_FFMPEG_CAPTURE_OPTIONS", STREAM_OPTIONS)
    os.environ["OPENCV_FFMPEG_LOGLEVEL"] = FFMPEG_WARNINGS
    capture = open_with_ffmpeg(source.address)
    if not capture.isOpened():
        raise CameraError(f"Cannot get video from {source}. {source.cure}")
    return OpenCvCamera(capture, source)


def _check_device(device: Path, source: Source) -> None:
    if not device.exists():
        others = " or ".join(f"usb:{number}" for number in usb_cameras())
        raise CameraError(f"There is no {source}. " + (f"Use --camera {others}." if others else "Plug one in."))
    if not os.access(device, os.R_OK | os.W_OK):
        raise CameraError(f"You may not use {source}. Run 'sudo adduser $USER video', then log in again.")
