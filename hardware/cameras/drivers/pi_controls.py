"""Turns `metering`'s decisions into libcamera's controls. Each step returns at once, so pictures keep coming."""

import math
from collections.abc import Mapping
from typing import Any

from hardware.cameras.drivers.metering import Blur, Exposure, FrameMeter, Tint, flash_microseconds
from hardware.cameras.drivers.reading import FrameLevels
from hardware.frames import Frame

Controls = dict[str, Any]
Metadata = Mapping[str, Any]

MOST_FLASHES = 2  # a longer shutter than these 20 ms smears a card that is being played
SHORTEST_SHUTTER_MICROSECONDS = 100
FIRST_GAIN = 2.0
LEAST_COLOUR_GAIN, MOST_COLOUR_GAIN = 0.8, 4.0  # wider than candlelight to daylight
FIRST_LENS_DIOPTRES = 1.5  # 67 cm, the middle of the heights in the build guide
LONGEST_SCAN_FRAMES = 300  # libcamera counts a scan in frames, and a full one takes up to about 110
FIRST_RETRY_SECONDS = 60.0


class PiControls:
    """`limits` is picamera2's `camera_controls`, and `enums` is `libcamera.controls`."""

    def __init__(self, limits: Mapping[str, Any], enums: Any, mains_hz: int) -> None:
        self._least_gain, self._most_gain, _ = limits["AnalogueGain"]
        self._flash = flash_microseconds(mains_hz)
        self._meter, self._exposure, self._tint = FrameMeter(), Exposure(), Tint()
        self._lens = PiLens(enums) if "AfMode" in limits else None
        self._colour_is_held = False

    def at_start(self) -> Controls:
        return self._expose(self._flash * FIRST_GAIN) | (self._lens.hold() if self._lens else {})

    def adjust(self, frame: Frame, metadata: Metadata) -> Controls:
        reading = self._meter.take(frame)
        if self._lens and self._lens.is_scanning:  # blurred cards would mislead the rest
            return self._lens.follow_scan(metadata, reading, frame.t)
        if reading is None:
            return {}
        controls = self._balance(reading, frame.t, metadata)
        if factor := self._exposure.change(reading, frame.t):
            if not reading.paper:  # another lamp, whose colour may be so different that no card looks white
                self._colour_is_held, controls = False, {"AwbEnable": True}
            return controls | self._expose(metadata["ExposureTime"] * metadata["AnalogueGain"] * factor)
        return controls | (self._lens.consider(reading, frame.t) if self._lens else {})

    def _expose(self, microseconds_times_gain: float) -> Controls:
        shutter = max(microseconds_times_gain / self._least_gain, SHORTEST_SHUTTER_MICROSECONDS)
        if shutter >= self._flash:
            shutter = min(shutter // self._flash, MOST_FLASHES) * self._flash
        gain = min(max(microseconds_times_gain / shutter, self._least_gain), self._most_gain)
        return {"ExposureTime": round(shutter), "AnalogueGain": gain}

    def _balance(self, reading: FrameLevels, t: float, metadata: Metadata) -> Controls:
        """libcamera balances the colours until the first cards show. From then on the cards do."""
        factors = self._tint.change(reading, t)
        if reading.paper and not self._colour_is_held:
            factors = (1.0, 1.0)
        if not factors or "ColourGains" not in metadata:
            return {}
        self._colour_is_held = True
        gains = (gain * factor for gain, factor in zip(metadata["ColourGains"], factors, strict=True))
        return {
            "AwbEnable": False,
            "ColourGains": tuple(min(max(gain, LEAST_COLOUR_GAIN), MOST_COLOUR_GAIN) for gain in gains),
        }


class PiLens:
    """The lens rests at the last position that was good, except during a scan."""

    def __init__(self, enums: Any) -> None:
        self._enums = enums
        self._position = FIRST_LENS_DIOPTRES
        self._blur = Blur()
        self._frames_scanned: int | None = None
        self._retry_at, self._retry_seconds = -math.inf, FIRST_RETRY_SECONDS

    @property
    def is_scanning(self) -> bool:
        return self._frames_scanned is not None

    def hold(self) -> Controls:
        self._frames_scanned = None
        return {"AfMode": self._enums.AfModeEnum.Manual, "LensPosition": self._position}

    def consider(self, reading: FrameLevels, t: float) -> Controls:
        if not self._blur.needs_focusing(reading, t) or t < self._retry_at:
            return {}
        self._frames_scanned = 0
        return {"AfMode": self._enums.AfModeEnum.Auto, "AfTrigger": self._enums.AfTriggerEnum.Start}

    def follow_scan(self, metadata: Metadata, reading: FrameLevels | None, t: float) -> Controls:
        """A held lens reports Idle, so Focused or Failed can only be this scan's result. It stays until we hold."""
        self._frames_scanned = (self._frames_scanned or 0) + 1
        states, state = self._enums.AfStateEnum, metadata.get("AfState")
        if state == states.Focused and reading:
            self._position, self._retry_seconds = metadata["LensPosition"], FIRST_RETRY_SECONDS
            self._blur.focused(reading)
            return self.hold()
        if state == states.Failed or self._frames_scanned > LONGEST_SCAN_FRAMES:
            self._retry_at, self._retry_seconds = t + self._retry_seconds, 2 * self._retry_seconds
            return self.hold()
        return {}
