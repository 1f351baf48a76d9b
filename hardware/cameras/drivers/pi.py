"""The Raspberry Pi camera, through picamera2."""

import time
from collections.abc import Mapping, Sequence
from typing import Any

from hardware.cameras.drivers import Room
from hardware.cameras.drivers.pi_controls import Controls, PiControls
from hardware.cameras.sources import Kind, Source
from hardware.frames import CameraError, Frame

SOURCE = Source(Kind.PI)
MICROSECONDS = 1_000_000
CAPTURE_WAIT_SECONDS = 2.0
BUFFERS = 3
NARROWEST_USEFUL, WIDEST_USEFUL = 1600, 2400  # pixels
FULL_VIEW = 0.95  # of the widest mode's area; some modes trim a few rows

Size = tuple[int, int]


class PiCamera:
    def __init__(self, mains_hz: int, frames_per_second: int) -> None:
        picamera2, enums = _import_libraries()
        if not _ribbon_cameras(picamera2):
            raise CameraError(f"No Pi camera was found. {SOURCE.cure}")
        try:
            self._camera = picamera2.Picamera2(0)  # ribbon cameras are listed before USB ones
        except RuntimeError as error:
            raise CameraError(_why_it_would_not_open(error)) from None
        self._configure(frames_per_second)
        self._controls = PiControls(self._camera.camera_controls, enums, mains_hz)
        self._set(self._controls.at_start())
        self._camera.start()

    def read(self, room: Room) -> Frame:
        try:
            (image,), metadata = self._camera.capture_arrays(["main"], wait=CAPTURE_WAIT_SECONDS)
        except TimeoutError:
            self._camera.cancel_all_and_flush()
            raise CameraError(SOURCE.silence) from None
        frame = Frame(image, time.monotonic())
        self._set(self._controls.adjust(frame, metadata))
        return frame

    def close(self) -> None:
        self._camera.close()

    def _configure(self, frames_per_second: int) -> None:
        mode = full_view_mode(self._camera.sensor_modes)
        self._camera.configure(
            self._camera.create_video_configuration(
                main={"format": "RGB888", "size": picture_size(mode["size"])},  # its bytes are blue, green, red
                sensor={"output_size": mode["size"], "bit_depth": mode["bit_depth"]},
                controls={"FrameDurationLimits": (MICROSECONDS // frames_per_second,) * 2},
                buffer_count=BUFFERS,
            )
        )

    def _set(self, controls: Controls) -> None:
        """picamera2 raises on a control that this module lacks."""
        if offered := {name: value for name, value in controls.items() if name in self._camera.camera_controls}:
            self._camera.set_controls(offered)


def has_pi_camera() -> bool:
    try:
        return bool(_ribbon_cameras(_import_libraries()[0]))
    except CameraError:
        return False


def full_view_mode(modes: Sequence[Mapping[str, Any]]) -> Mapping[str, Any]:
    """The smallest mode that sees the whole table and is sharp enough. Left to itself, libcamera crops."""

    def view(mode: Mapping[str, Any]) -> int:
        _, _, width, height = mode["crop_limits"]
        return int(width * height)

    widest = max(map(view, modes))
    full = sorted((mode for mode in modes if view(mode) >= FULL_VIEW * widest), key=lambda mode: mode["size"])
    return next((mode for mode in full if mode["size"][0] >= NARROWEST_USEFUL), full[-1])


def picture_size(sensor: Size) -> Size:
    """The sensor's own shape, since any other is cut from the middle of the view."""
    width, height = sensor
    while width > WIDEST_USEFUL:
        width, height = width // 2, height // 2
    return width - width % 2, height - height % 2


def _import_libraries() -> tuple[Any, Any]:
    try:
        import libcamera
        import picamera2
    except ImportError:
        raise CameraError("picamera2 is not installed. On a Pi run install.sh; elsewhere use --camera usb:0.") from None
    except ValueError:  # "dtype size changed"
        raise CameraError("picamera2 cannot work with this numpy. Run install.sh again to get the right one.") from None
    return picamera2, libcamera.controls


def _ribbon_cameras(picamera2: Any) -> list[Mapping[str, Any]]:
    return [camera for camera in picamera2.Picamera2.global_camera_info() if "/usb" not in camera["Id"]]


def _why_it_would_not_open(error: RuntimeError) -> str:
    cause = str(error.__cause__ or error)
    if "busy" in cause.lower():
        return "The Pi camera is busy. Close the program that has it; for ours, 'sudo systemctl stop kings-referee'."
    return f"Cannot open {SOURCE} ({cause}). {SOURCE.cure}"
