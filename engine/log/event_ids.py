"""Ids for events: one that still holds after a change keeps its id, and is not announced again."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from engine.events import (
    Announcement,
    ClearedEvent,
    Event,
    IllegalEvent,
    MoveEvent,
    NoticeEvent,
    PenaltyEvent,
    PlayEvent,
    UndoEvent,
)
from engine.log.steps import Step
from engine.rules.round import Alarm


def announce(old: Sequence[Step], new: Sequence[Step], ids: Iterator[str]) -> tuple[list[Step], list[Announcement]]:
    """Gives the `new` steps their events' ids, and lists what has changed since the `old` steps.

    Both lists must start at the beginning of a round, so that no `undo` in them refers to an earlier step.
    """
    upheld = _upheld(new)
    alarm = new[-1].after.alarm if new else None
    spare = {said.id: (step.id, _gist(said.event, alarm)) for step in old for said in step.announcements}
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
    announced = [Announcement(next(ids), UndoEvent(identity)) for identity in reversed(spare)]
    by_step: list[list[Announcement]] = [[] for _ in new]
    for index, (at, event) in enumerate(upheld):
        by_step[at].append(Announcement(found.get(index) or next(ids), event))
        if index not in found:
            announced.append(by_step[at][-1])
    return [step._replace(announcements=tuple(own)) for step, own in zip(new, by_step, strict=True)], announced


def _upheld(steps: Sequence[Step]) -> list[tuple[int, Event]]:
    """The events that no later step withdraws, each with the index of its step."""
    upheld: list[tuple[int, Event]] = []
    for at, step in enumerate(steps):
        for event in step.said:
            if isinstance(event, UndoEvent):
                del upheld[next(index for index in reversed(range(len(upheld))) if upheld[index][1] == event.of)]
            else:
                upheld.append((at, event))
    return upheld


def _gist(event: Event, alarm: Alarm | None) -> str:
    """An event without the details that a correction may change while it is still the same event.

    An alarm is about a card on a pile, so it does not sound again when the card turns out to be another player's.
    A different reason makes it a new alarm only while it is still open.
    """
    match event:
        case IllegalEvent(card=card, pile=pile, reason=reason):
            is_open = alarm is not None and (card, pile) == (alarm.card, alarm.pile)
            return repr((IllegalEvent, card, pile, reason if is_open else None))
        case ClearedEvent():
            event = replace(event, player="")
        case PlayEvent() | MoveEvent() if event.foul:
            event = replace(event, foul=False)
        case PenaltyEvent():
            event = replace(event, nth=0)
        case NoticeEvent():
            event = replace(event, text="")
    return repr(event)
