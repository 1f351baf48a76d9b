"""Turns `metering`'s decisions into a webcam's V4L2 controls. What a camera lacks or refuses stays automatic."""

import math

import cv2

from hardware.cameras.drivers.metering import Blur, Exposure, FrameMeter, Spell, flash_microseconds
from hardware.cameras.drivers.reading import FrameLevels
from hardware.frames import Frame

# The choices of V4L2_CID_EXPOSURE_AUTO. Most webcams call their automatic mode "aperture priority".
FULLY_AUTOMATIC, MANUAL, APERTURE_PRIORITY = 0, 1, 3
SHUTTER_UNIT_MICROSECONDS = 100
LONGEST_SHUTTER_MICROSECONDS = 34_000  # a frame at 30 a second; webcams have too little gain for a shorter limit
ROUND_UP_WITHIN_FLASHES = 0.35  # a little dark is better than clipped
MOST_FAILED_STEPS = 8
SETTLING_SECONDS = 3.0
FOCUSING_SECONDS = 4.0
HOLD_SHOWS_WITHIN_SECONDS = 1.0


class WebcamControls:
    def __init__(self, capture: cv2.VideoCapture, mains_hz: int) -> None:
        self._capture = capture
        self._meter = FrameMeter()
        self._settled_at: float | None = None
        self._steady_cards = Spell()
        self._colour_is_held = False
        self._shutter, self._lens = Shutter(capture, mains_hz), WebcamLens(capture)
        self.release()  # a webcam remembers its settings, even after a crash

    def adjust(self, frame: Frame) -> None:
        if self._settled_at is None:
            self._settled_at = frame.t + SETTLING_SECONDS
        if frame.t < self._settled_at or not (reading := self._meter.take(frame)):
            return
        changed = self._shutter.adjust(reading, frame.t)
        self._lens.adjust(reading, frame.t)
        steady_for = self._steady_cards.length(bool(reading.paper) and not changed, frame.t)
        if changed:  # new cards or another lamp, so the colours may be wrong too
            self._colour_is_held = False
            self._capture.set(cv2.CAP_PROP_AUTO_WB, 1)
        elif steady_for >= SETTLING_SECONDS and not self._colour_is_held:
            self._colour_is_held = True
            _hold(self._capture, cv2.CAP_PROP_AUTO_WB, cv2.CAP_PROP_WB_TEMPERATURE)

    def release(self) -> None:
        """Put everything back to automatic, as the owner's next video call will expect."""
        self._shutter.release()
        self._capture.set(cv2.CAP_PROP_AUTO_WB, 1)
        self._capture.set(cv2.CAP_PROP_AUTOFOCUS, 1)


class Shutter:
    """Many webcams do not report the exposure that they chose, so the pictures say whether the held one is right."""

    def __init__(self, capture: cv2.VideoCapture, mains_hz: int) -> None:
        self._capture = capture
        self._flash = flash_microseconds(mains_hz)
        self._exposure = Exposure()
        self._steps_with_cards = 0
        self._is_held = self._is_left_automatic = False

    def adjust(self, reading: FrameLevels, t: float) -> bool:
        """True if it changed the exposure."""
        if self._is_left_automatic:
            return False
        if not self._is_held:
            self._is_held = _hold(self._capture, cv2.CAP_PROP_AUTO_EXPOSURE, cv2.CAP_PROP_EXPOSURE, off=MANUAL)
            self._is_left_automatic = not self._is_held
            return False
        if not (factor := self._exposure.change(reading, t)):
            if not self._exposure.is_correcting:
                self._steps_with_cards = 0
            return False
        before = self._capture.get(cv2.CAP_PROP_EXPOSURE)
        self._capture.set(cv2.CAP_PROP_EXPOSURE, self._next_shutter(before, factor))
        self._steps_with_cards += bool(reading.paper)
        if self._steps_with_cards >= MOST_FAILED_STEPS:  # no shutter time will do, and only the camera knows its gain
            self._is_left_automatic = True
            self.release()
        return True

    def release(self) -> None:
        if not self._capture.set(cv2.CAP_PROP_AUTO_EXPOSURE, APERTURE_PRIORITY):
            self._capture.set(cv2.CAP_PROP_AUTO_EXPOSURE, FULLY_AUTOMATIC)

    def _next_shutter(self, before: float, factor: float) -> int:
        microseconds = before * SHUTTER_UNIT_MICROSECONDS * factor
        if microseconds >= self._flash:
            flashes = int(microseconds / self._flash + ROUND_UP_WITHIN_FLASHES)
            microseconds = min(flashes, LONGEST_SHUTTER_MICROSECONDS // self._flash) * self._flash
        return max(1, round(microseconds / SHUTTER_UNIT_MICROSECONDS))


class WebcamLens:
    """A webcam does not say when it has focused, so it is given a few seconds of cards to look at."""

    def __init__(self, capture: cv2.VideoCapture) -> None:
        self._capture = capture
        self._blur = Blur()
        self._cards = Spell()
        self._is_held = self._is_left_automatic = False
        self._check_at = math.inf

    def adjust(self, reading: FrameLevels, t: float) -> None:
        if self._is_left_automatic:
            return
        if not self._is_held:
            if self._cards.length(bool(reading.paper), t) >= FOCUSING_SECONDS:
                self._is_held = _hold(self._capture, cv2.CAP_PROP_AUTOFOCUS, cv2.CAP_PROP_FOCUS)
                self._is_left_automatic = not self._is_held
                self._blur.focused(reading)
                self._check_at = t + HOLD_SHOWS_WITHIN_SECONDS
            return
        if t >= self._check_at:  # some webcams jump to another position when they are told to hold
            self._check_at, self._is_left_automatic = math.inf, self._blur.is_blurred(reading)
        if self._is_left_automatic or self._blur.needs_focusing(reading, t):
            self._is_held, self._cards = False, Spell()
            self._capture.set(cv2.CAP_PROP_AUTOFOCUS, 1)


def _hold(capture: cv2.VideoCapture, automatic: int, setting: int, off: int = 0) -> bool:
    """Switch one of the camera's automatics off, and keep the setting where it was. False if it has no such pair."""
    value = capture.get(setting)  # -1 if there is no such control
    if value < 0 or not capture.set(automatic, off):
        return False
    capture.set(setting, value)
    return True
