"""Saves and loads versioned JSON through `webui.table.Memory`."""

from typing import TypeVar

import msgspec

from webui.table import Memory, Refused

VERSION = 1


class Saved(msgspec.Struct, frozen=True, kw_only=True):
    version: int = VERSION


T = TypeVar("T", bound=Saved)


def load(memory: Memory, name: str, kind: type[T]) -> T | None:
    """None if nothing usable is there, since all that the pages keep can be made again."""
    text = memory.recall(name)
    if text is None:
        return None
    try:
        if msgspec.json.decode(text, type=Saved).version > VERSION:
            raise Refused(f"The saved {name} settings come from a newer Kings Referee. Upgrade this one to use them.")
        return msgspec.json.decode(text, type=kind)
    except msgspec.DecodeError:
        return None


def save(memory: Memory, name: str, value: Saved) -> None:
    memory.remember(name, msgspec.json.encode(value).decode())
