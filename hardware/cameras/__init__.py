"""Live pictures: a Pi camera, a USB camera, a network stream, or a film played at its real speed."""

from hardware.cameras.sources import Kind, parse_source
from hardware.cameras.supervised import SupervisedCamera
from hardware.frames import Camera, CameraError, Frame

__all__ = ["Camera", "CameraError", "Frame", "SupervisedCamera", "open_camera", "parse_source"]


def open_camera(spec: str, mains_hz: int = 50) -> Camera:
    """Open `auto`, `pi`, `usb:N`, a file or a URL. It returns only once there is a picture to read."""
    # The camera's own process imports this package too, and with a Pi camera it has no use for OpenCV.
    from hardware.cameras.child import ChildCamera
    from hardware.cameras.paced import FRAMES_PER_SECOND, PacedFilm
    from hardware.film import Film

    source = parse_source(spec)
    if source.kind is Kind.FILM:
        return PacedFilm(Film(source.address))
    return ChildCamera(source, mains_hz, FRAMES_PER_SECOND)
