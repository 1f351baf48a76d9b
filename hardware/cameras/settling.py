"""Lets a Pi camera find its exposure and focus, holds them, and lets go when the room changes.

Left automatic, both would hunt at every passing arm. Each step takes one frame's metadata and returns the
controls to set, so pictures keep coming while the camera settles.
"""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np

from hardware.frames import Frame

Controls = dict[str, Any]
Metadata = Mapping[str, Any]

SAMPLE_STEP = 32  # pixels
STEADY_SECONDS = 1.0
STEADY_RATIO = 1.03
LONGEST_SETTLING_SECONDS = 6.0
LIGHT_CHANGE_RATIO = 1.3
LIGHT_CHANGE_SECONDS = 3.0  # longer than a reach
MOST_OF_THE_PICTURE = 0.7
BLUR_RATIO = 0.5
BLUR_SECONDS = 8.0
SCAN_STARTS_WITHIN_SECONDS = 1.0  # until then, the metadata still describes the last scan
REFOCUS_AFTER_FAILURE_SECONDS = 10.0
AUTOMATIC: Controls = {"AeEnable": True, "AwbEnable": True, "ExposureTime": 0, "AnalogueGain": 0}


class Spell:
    """How long a condition has held without a break."""

    def __init__(self) -> None:
        self._since: float | None = None

    def length(self, holds: bool, t: float) -> float:
        if not holds:
            self._since = None
        elif self._since is None:
            self._since = t
        return 0.0 if self._since is None else t - self._since


class Exposure:
    def __init__(self) -> None:
        self._let_go()

    def adjust(self, frame: Frame, metadata: Metadata) -> Controls:
        brightness = frame.image[::SAMPLE_STEP, ::SAMPLE_STEP].mean(axis=2) + 1  # never zero, as it divides
        if self._held is None:
            return self._settle(frame.t, brightness, metadata)
        change = brightness / self._held  # a lamp changes most of the picture one way; arms and cards do not
        share = max(np.mean(change > LIGHT_CHANGE_RATIO), np.mean(change < 1 / LIGHT_CHANGE_RATIO))
        if self._changed.length(bool(share > MOST_OF_THE_PICTURE), frame.t) < LIGHT_CHANGE_SECONDS:
            return {}
        self._let_go()
        return dict(AUTOMATIC)

    def _let_go(self) -> None:
        self._held: np.ndarray | None = None
        self._last_total = math.inf
        self._settling, self._steady, self._changed = Spell(), Spell(), Spell()

    def _settle(self, t: float, brightness: np.ndarray, metadata: Metadata) -> Controls:
        total = metadata["ExposureTime"] * metadata["AnalogueGain"]
        steady = self._last_total / STEADY_RATIO < total < self._last_total * STEADY_RATIO
        self._last_total = total
        patient = self._settling.length(True, t) < LONGEST_SETTLING_SECONDS
        if self._steady.length(steady, t) < STEADY_SECONDS and patient:
            return {}
        self._held = brightness
        held = {name: metadata[name] for name in ("ExposureTime", "AnalogueGain", "ColourGains") if name in metadata}
        return held | {"AwbEnable": False}


class Focus:
    """A bare table gives nothing to focus on, so a failed scan is tried again until there are cards."""

    def __init__(self, enums: Any) -> None:
        self._enums = enums
        self._next_scan = -math.inf
        self._scanning_since: float | None = None
        self._sharpness = 0.0
        self._blurred = Spell()

    def adjust(self, t: float, metadata: Metadata) -> Controls:
        if self._scanning_since is not None:
            return self._follow_scan(t, t - self._scanning_since, metadata)
        blurred = metadata.get("FocusFoM", math.inf) < BLUR_RATIO * self._sharpness
        if self._blurred.length(blurred, t) < BLUR_SECONDS and t < self._next_scan:
            return {}
        self._scanning_since, self._sharpness, self._blurred = t, 0.0, Spell()
        return {"AfMode": self._enums.AfModeEnum.Auto, "AfTrigger": self._enums.AfTriggerEnum.Start}

    def _follow_scan(self, t: float, elapsed: float, metadata: Metadata) -> Controls:
        states, state = self._enums.AfStateEnum, metadata.get("AfState")
        if elapsed < SCAN_STARTS_WITHIN_SECONDS or (state == states.Scanning and elapsed < LONGEST_SETTLING_SECONDS):
            return {}
        self._scanning_since = None
        if state != states.Focused:
            self._next_scan = t + REFOCUS_AFTER_FAILURE_SECONDS
            return {}
        self._next_scan, self._sharpness = math.inf, metadata.get("FocusFoM", 0)
        return {"AfMode": self._enums.AfModeEnum.Manual, "LensPosition": metadata["LensPosition"]}
