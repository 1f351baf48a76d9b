"""Our calls against the real Picamera2's signatures. libcamera and the camera behind it are stand-ins."""

import importlib
import importlib.util
import sys
from unittest.mock import MagicMock, create_autospec, patch

import numpy as np
import pytest

from hardware.cameras.drivers.pi import PiCamera, full_view_mode, has_pi_camera, picture_size
from hardware.frames import CameraError

ONLY_ON_A_PI = "libcamera videodev2 prctl piexif pidng pidng.camdefs pidng.core pykms simplejpeg av".split()  # noqa: SIM905


def modes(*listing):
    return [{"size": size, "bit_depth": 10, "crop_limits": (0, 0, *view)} for size, view in listing]


MODULE_2 = modes(
    ((640, 480), (1280, 960)), ((1640, 1232), (3280, 2464)), ((1920, 1080), (1920, 1080)), ((3280, 2464), (3280, 2464))
)
MODULE_3 = modes(((1536, 864), (3072, 1728)), ((2304, 1296), (4608, 2592)), ((4608, 2592), (4608, 2592)))
EXPOSURE_CONTROLS = dict.fromkeys(("AwbEnable", "ExposureTime", "ColourGains")) | {"AnalogueGain": (1.0, 16.0, 1.0)}


@pytest.fixture(scope="module")
def picamera2():
    if importlib.util.find_spec("picamera2") is None:
        pytest.skip("It needs picamera2's source: pip install --no-deps picamera2")
    with patch.dict(sys.modules, {name: MagicMock() for name in ONLY_ON_A_PI}):
        yield importlib.import_module("picamera2")


@pytest.fixture
def device(picamera2, monkeypatch):
    """A Module 3. `picamera2.Picamera2` hands it out."""
    real = picamera2.Picamera2
    kind = create_autospec(real)
    kind.global_camera_info.return_value = [{"Id": "/base/soc/i2c0mux/imx708@1a"}]
    device = kind.return_value
    device.sensor_modes = MODULE_3
    device.camera_controls = EXPOSURE_CONTROLS | dict.fromkeys(("AfMode", "AfTrigger", "LensPosition"))
    metadata = {"ExposureTime": 20_000, "AnalogueGain": 2.0, "ColourGains": (1.5, 2.0)}
    device.capture_arrays.return_value = ([np.full((72, 128, 3), 120, np.uint8)], metadata)
    assert all(isinstance(getattr(real, name), property) for name in ("sensor_modes", "camera_controls"))
    monkeypatch.setattr(picamera2, "Picamera2", kind)
    return device


def controls_set(device):
    return {name: value for call in device.set_controls.call_args_list for name, value in call.args[0].items()}


@pytest.mark.parametrize(("listing", "size"), [(MODULE_2, (1640, 1232)), (MODULE_3, (2304, 1296))])
def test_the_binned_full_view_is_chosen(listing, size):
    assert full_view_mode(listing)["size"] == picture_size(size) == size


def test_a_huge_sensor_is_scaled_and_not_cropped():
    assert picture_size((4608, 2592)) == (2304, 1296)


@pytest.mark.parametrize(("mains_hz", "period"), [(50, 10_000), (60, 16_667 / 2)])
def test_it_starts_in_the_full_view_without_flicker(device, mains_hz, period):
    camera = PiCamera(mains_hz, 10)
    asked = device.create_video_configuration.call_args.kwargs
    assert asked["main"] == {"format": "RGB888", "size": (2304, 1296)}
    assert asked["sensor"]["output_size"] == (2304, 1296)
    assert (controls_set(device)["ExposureTime"], controls_set(device)["LensPosition"]) == (2 * period, 1.5)
    assert camera.read(lambda _: None).image.shape == (72, 128, 3)
    camera.close()
    device.close.assert_called_once()


def test_a_module_2_is_locked_and_never_asked_to_focus(device, clock, monkeypatch):
    device.sensor_modes, device.camera_controls = MODULE_2, EXPOSURE_CONTROLS
    monkeypatch.setattr("time.monotonic", clock)
    device.capture_arrays.return_value[0][0][:, ::12] = 0  # print, so that it takes the picture for cards
    camera = PiCamera(50, 10)
    for _ in range(60):
        camera.read(lambda _: None)
        clock.sleep(0.1)
    assert set(controls_set(device)) == set(EXPOSURE_CONTROLS)


def test_a_loose_cable_does_not_block_for_ever(device, picamera2):
    camera = PiCamera(50, 10)
    device.capture_arrays.side_effect = picamera2.TimeoutError
    with pytest.raises(CameraError, match="ribbon cable"):
        camera.read(lambda _: None)
    assert device.capture_arrays.call_args.kwargs["wait"] < 3
    device.cancel_all_and_flush.assert_called_once()


@pytest.mark.parametrize("listed", [[], [{"Id": "/base/scb/pcie@7d500000/pci@0,0/usb@0,0-1.1:1.0-046d:0825"}]])
def test_a_webcam_is_not_taken_for_a_pi_camera(device, picamera2, listed):
    picamera2.Picamera2.global_camera_info.return_value = listed
    assert not has_pi_camera()
    with pytest.raises(CameraError, match="No Pi camera"):
        PiCamera(50, 10)


@pytest.mark.parametrize(("cause", "said"), [("Device or resource busy", "is busy"), ("No memory", "No memory")])
def test_the_true_cause_of_a_failed_opening_is_given(device, picamera2, cause, said):
    error = RuntimeError("Camera __init__ sequence did not complete.")
    error.__cause__ = RuntimeError(f"Failed to acquire camera: {cause}")
    picamera2.Picamera2.side_effect = error
    with pytest.raises(CameraError, match=said):
        PiCamera(50, 10)


def test_without_picamera2_the_cure_is_given(monkeypatch):
    monkeypatch.setitem(sys.modules, "picamera2", None)
    with pytest.raises(CameraError, match="--camera usb:0"):
        PiCamera(50, 10)
