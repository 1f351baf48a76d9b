"""Ids for events: one that still holds after a change keeps its id, and is not announced again."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from engine.cards import card_code
from engine.events import Event, undo
from engine.log.steps import Step
from engine.rules.round import Alarm

_DETAILS = ("id", "text", "foul", "nth")  # these may change while the event still holds


def with_id(event: Event, identity: str) -> Event:
    return {"event": event["event"], "id": identity, **event}


def announce(old: Sequence[Step], new: Sequence[Step], ids: Iterator[str]) -> tuple[list[Step], list[Event]]:
    """Give `new` its events, and list what to announce. Both start where a round does, so no undo reaches out."""
    upheld = _upheld(new)
    alarm = new[-1].after.alarm if new else None
    spare = {event["id"]: (step.id, _gist(event, alarm)) for step in old for event in step.events}
    found: dict[int, str] = {}
    for same_step in (True, False):
        candidates = defaultdict(list)
        for identity, (step_id, gist) in reversed(spare.items()):
            candidates[step_id if same_step else None, gist].append(identity)
        for index, (at, event) in enumerate(upheld):
            key = (new[at].id if same_step else None, _gist(event, alarm))
            if index not in found and (matches := candidates.get(key)):
                found[index] = matches.pop()
                del spare[found[index]]
    announced = [with_id(undo(identity), next(ids)) for identity in reversed(spare)]
    events: list[list[Event]] = [[] for _ in new]
    for index, (at, event) in enumerate(upheld):
        events[at].append(with_id(event, found.get(index) or next(ids)))
        if index not in found:
            announced.append(events[at][-1])
    return [step._replace(events=tuple(own)) for step, own in zip(new, events, strict=True)], announced


def _upheld(steps: Sequence[Step]) -> list[tuple[int, Event]]:
    """The events that no later step withdraws, each with the index of its step."""
    upheld: list[tuple[int, Event]] = []
    for at, step in enumerate(steps):
        for event in step.said:
            if event["event"] == "undo":
                del upheld[next(index for index in reversed(range(len(upheld))) if upheld[index][1] == event["of"])]
            else:
                upheld.append((at, event))
    return upheld


def _gist(event: Event, alarm: Alarm | None) -> str:
    """An alarm is about a card on a pile. Another player never sounds it again, and another reason only while open."""
    details: tuple[str, ...] = _DETAILS
    if event["event"] in ("illegal", "cleared"):
        is_open = alarm is not None and (event["card"], event["pile"]) == (card_code(alarm.card), alarm.pile)
        details += ("player",) if is_open else ("player", "reason")
    return repr([item for item in event.items() if item[0] not in details])
