"""What the text after `--camera` means."""

import re
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

from hardware.capture import is_unicode
from hardware.frames import CameraError

SCHEMES = ("http", "https", "rtsp", "rtsps", "rtmp", "tcp", "udp")
CHOICES = "Use auto, pi, usb:0, a video file, or an address such as http://PHONE:8080/video."
USB = re.compile(r"(?:usb\s*:?\s*|/dev/video)?([0-9]{1,3})", re.IGNORECASE)
URL = re.compile(r"([a-z][a-z0-9+.-]*)://(?:[^/]*@)?([^/?#]*).*", re.IGNORECASE | re.DOTALL)


class Kind(StrEnum):
    AUTO = "auto"
    PI = "pi"
    USB = "usb"
    STREAM = "stream"
    FILM = "film"


@dataclass(frozen=True, slots=True)
class Source:
    kind: Kind
    address: str = ""

    def __str__(self) -> str:
        """A name fit for every phone to see: an address loses its password, path and query."""
        if self.kind is Kind.STREAM:
            url = URL.fullmatch(self.address)
            return f"the camera at {url[2] if url else self.address}"
        names = {Kind.AUTO: "the camera", Kind.PI: "the Pi camera", Kind.USB: f"USB camera {self.address}"}
        return names.get(self.kind, self.address)

    @property
    def cure(self) -> str:
        if self.kind is Kind.STREAM:
            return "Check the address, that its app is running, and that it is on the same network."
        if self.kind is Kind.PI:
            return "Switch the Pi off and push both ends of the ribbon cable home."
        return "Check its cable, and close any other program that is using it."


def parse_source(spec: str) -> Source:
    text = spec.strip()
    if not text or not is_unicode(text):
        raise CameraError(f"{spec!a} names no camera. {CHOICES}")
    if text.lower() in (Kind.AUTO, Kind.PI):
        return Source(Kind(text.lower()))
    if text.lower() == Kind.USB:
        return Source(Kind.USB, "0")
    if usb := USB.fullmatch(text):
        return Source(Kind.USB, str(int(usb[1])))
    if url := URL.fullmatch(text):
        scheme = url[1].lower()
        if scheme not in SCHEMES or not url[2]:
            raise CameraError(f"A camera's address starts with one of {', '.join(SCHEMES)}, then :// and a host.")
        return Source(Kind.STREAM, scheme + text[len(scheme) :])
    return _parse_path(text)


def _parse_path(text: str) -> Source:
    path = Path(text)
    try:
        if path.is_char_device() and (usb := USB.fullmatch(str(path.resolve()))):  # a link in /dev/v4l/by-id
            return Source(Kind.USB, usb[1])
        if path.is_fifo():
            return Source(Kind.STREAM, str(path.absolute()))
        if path.suffix or path.exists():
            return Source(Kind.FILM, text)
    except OSError as error:
        raise CameraError(f"Cannot read {text}: {error.strerror}. {CHOICES}") from None
    raise CameraError(f"{text!r} is neither a camera nor a file. {CHOICES}")
