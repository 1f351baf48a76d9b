"""Events are plain dictionaries, ready for JSON, with their kind under `event`."""

from typing import Any

Event = dict[str, Any]


def notice(reason: str, text: str, **fields: object) -> Event:
    return {"event": "notice", "reason": reason, "text": text, **fields}


def undo(of: Event | str) -> Event:
    """A game knows no ids, so it names the event itself. Whoever numbers events swaps in the id."""
    return {"event": "undo", "of": of}


def changes(old: tuple[Event, ...], new: tuple[Event, ...]) -> list[Event]:
    """What to announce so that `new` stands in place of `old`."""
    return [undo(event) for event in reversed(old) if event not in new] + [event for event in new if event not in old]
