"""The layout as versioned JSON."""

import msgspec

from calibration.layout import Layout
from engine.piles import PILES, Pile
from vision.lying import Point

VERSION = 1


class DamagedLayout(ValueError):
    """Text that holds no layout."""


class NewerLayout(ValueError):
    """A layout saved by a later release, which must be left as it is."""


class _Versioned(msgspec.Struct):
    version: int


class _Saved(_Versioned):
    size: tuple[int, int]
    centre: Point
    anchors: dict[Pile, Point]
    card_length: float


def dumps(layout: Layout) -> str:
    saved = _Saved(VERSION, layout.size, layout.centre, dict(layout.anchors), layout.card_length)
    return msgspec.json.encode(saved).decode()


def loads(text: str | bytes) -> Layout:
    try:
        version = msgspec.json.decode(text, type=_Versioned).version
        saved = msgspec.json.decode(text, type=_Saved) if version <= VERSION else None
    except ValueError as error:
        raise DamagedLayout(f"The calibration is damaged ({error}). Deal again to make a new one.") from None
    if saved is None:
        raise NewerLayout("The calibration was saved by a newer Kings Referee. Upgrade to use it.")
    if len(saved.anchors) != len(PILES) or min(saved.card_length, *saved.size) <= 0:
        raise DamagedLayout("The calibration lacks a place or a size. Deal again to make a new one.")
    return Layout(saved.size, saved.centre, saved.anchors, saved.card_length)
