"""What the text after `--camera` means. No message made here holds any part of a password."""

import re
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from urllib.parse import quote, unquote

from hardware.frames import CameraError

SCHEMES = ("http", "https", "rtsp", "rtsps", "rtmp", "tcp", "udp")
CHOICES = "Use auto, pi, usb:0, a video file, or an address such as http://PHONE:8080/video."
BAD_ADDRESS = (
    f"A camera's address starts with one of {', '.join(SCHEMES)}, then :// and a host. "
    "A password goes before the host, as in http://NAME:PASSWORD@PHONE:8080/video."
)
ESCAPES = "In a password, write / as %2F, ? as %3F, # as %23, @ as %40 and % as %25."
USB = re.compile(r"(?:usb\s*:?\s*|/dev/video)?([0-9]{1,3})", re.IGNORECASE)
URL = re.compile(r"([a-z][a-z0-9+.-]*)://(.*)", re.IGNORECASE | re.DOTALL)
# What follows :// in a well-formed address. The host may be left out before a port, as in udp://@:5000.
LOGIN_HOST_PATH = re.compile(r"(?:[^/?#]*@)?((?:[\w.-]+|\[[\w:.%]+\]|(?=:))(?::\d{1,5})?)([/?#].*)?", re.DOTALL)
MISTYPED_ADDRESS = re.compile(r"://|:.*@|\?.*=", re.DOTALL)
UNDECODABLE = re.compile("[\0\ud800-\udfff]")  # OpenCV crashes on these
WORD = re.compile(r"[^\W_]+")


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
            return f"the camera at {self._place}" if self._place else "the network camera"
        names = {Kind.AUTO: "the camera", Kind.PI: "the Pi camera", Kind.USB: f"USB camera {self.address}"}
        return names.get(self.kind, self.address)

    @property
    def cure(self) -> str:
        if self.kind is Kind.STREAM:
            cure = "Check the address, that its app is running, and that it is on the same network."
            return cure if self._place else f"{cure} {ESCAPES}"
        if self.kind is Kind.PI:
            return "Switch the Pi off and push both ends of the ribbon cable home."
        return "Check its cable, and close any other program that is using it."

    @property
    def silence(self) -> str:
        return f"No pictures are coming from {self}. {self.cure}"

    @property
    def wrong_password(self) -> str:
        return (
            f"The name or password for {self} is wrong or missing. "
            "Give the ones set in its app, as in http://NAME:PASSWORD@PHONE:8080/video."
        )

    def without_secrets(self, text: str) -> str:
        """A driver may quote any piece of an address, so every word of it but the scheme and the host is blanked."""
        url = URL.fullmatch(self.address) if self.kind is Kind.STREAM else None
        if not url:
            return text
        private = "/".join(url[2].rsplit(self._place, 1)) if self._place else url[2]
        secrets = set(WORD.findall(f"{private} {unquote(private)}".lower()))
        return WORD.sub(lambda word: "*" if word[0].lower() in secrets else word[0], text)

    @property
    def _place(self) -> str | None:
        """A stream's host and port. With an @ further on, they may really be the start of a password."""
        if not (url := URL.fullmatch(self.address)):
            return self.address  # a named pipe
        parts = LOGIN_HOST_PATH.fullmatch(url[2])
        return parts[1] if parts and "@" not in (parts[2] or "") else None


def parse_source(spec: str) -> Source:
    text = spec.strip()
    if not text or UNDECODABLE.search(text):
        raise CameraError(f"The camera's name is empty, or is not valid text. {CHOICES}")
    if text.lower() in (Kind.AUTO, Kind.PI):
        return Source(Kind(text.lower()))
    if text.lower() == Kind.USB:
        return Source(Kind.USB, "0")
    if usb := USB.fullmatch(text):
        return Source(Kind.USB, str(int(usb[1])))
    if url := URL.fullmatch(text):
        return _parse_url(url[1].lower(), url[2])
    return _parse_path(text)


def _parse_url(scheme: str, rest: str) -> Source:
    if not LOGIN_HOST_PATH.fullmatch(rest) and rest.count("@") == 1:  # a password with / ? or # in it, as typed
        login, _, host_and_path = rest.partition("@")
        rest = f"{quote(login, safe=':')}@{host_and_path}"
    if scheme not in SCHEMES or not LOGIN_HOST_PATH.fullmatch(rest):
        raise CameraError(f"{BAD_ADDRESS} {ESCAPES}" if "@" in rest else BAD_ADDRESS)
    return Source(Kind.STREAM, f"{scheme}://{rest}")


def _parse_path(text: str) -> Source:
    path = Path(text)
    try:
        if path.is_char_device() and (usb := USB.fullmatch(str(path.resolve()))):  # a link in /dev/v4l/by-id
            return Source(Kind.USB, usb[1])
        if path.is_fifo():
            return Source(Kind.STREAM, str(path.absolute()))
        if path.exists() or (path.suffix and not MISTYPED_ADDRESS.search(text)):
            return Source(Kind.FILM, text)
        problem = f"{text!r} is neither a camera nor a file"
    except OSError as error:
        problem = f"Cannot read {text}: {error.strerror}"
    raise CameraError(BAD_ADDRESS if MISTYPED_ADDRESS.search(text) else f"{problem}. {CHOICES}")
