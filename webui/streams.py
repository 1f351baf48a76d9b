"""Server-sent events. Each stream holds one of the server's threads, so their number is capped."""

import threading
from collections import Counter, deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from enum import Enum

import msgspec

from engine.events import Announcement
from webui.table import Snapshot

HEARTBEAT_SECONDS = 4.0
BACKLOG_UPDATES = 256  # a stream that is further behind skips ahead, and loses nothing since each state is whole
_HEARTBEAT = b": still here\n\n"


class Role(Enum):
    WATCHER = "watcher"
    PHONE = "phone"
    KEY = "key"


MOST_STREAMS = {Role.WATCHER: 24, Role.PHONE: 24, Role.KEY: 16}


@dataclass(frozen=True, slots=True)
class Caller:
    role: Role
    name: str  # a watcher's address, or a phone's id


@dataclass(eq=False, slots=True)
class Update:
    number: int
    snapshot: Snapshot
    announcements: Sequence[Announcement]
    changes_game: bool
    is_about_phones: bool = False
    _messages: dict["Render", bytes] = field(default_factory=dict)

    def message(self, render: "Render") -> bytes:
        """Made by the first stream that wants it, off the game's thread, and shared with the rest."""
        if render not in self._messages:
            self._messages[render] = (
                b"data: " + msgspec.json.encode(render(self.snapshot, self.announcements)) + b"\n\n"
            )
        return self._messages[render]


Render = Callable[[Snapshot, Sequence[Announcement]], object]


@dataclass(frozen=True, slots=True)
class Format:
    render: Render
    game_only: bool = False
    heartbeat: bytes = _HEARTBEAT
    phones_changed: bytes = b""

    def message(self, update: Update) -> bytes:
        if update.is_about_phones:
            return self.phones_changed
        return update.message(self.render) if update.changes_game or not self.game_only else b""


@dataclass(eq=False, slots=True)
class _Stream:
    caller: Caller
    has_hung_up: Callable[[], bool]


class Hub:
    """Hands each of the table's updates to every stream, in order."""

    def __init__(self) -> None:
        self._changed = threading.Condition()
        self._updates: deque[Update] = deque(maxlen=BACKLOG_UPDATES)
        self._streams: list[_Stream] = []
        self._closed = False

    def begin(self, snapshot: Snapshot) -> None:
        """Sets the first state, unless the table has already published a newer one."""
        with self._changed:
            if not self._updates:
                self.publish(snapshot, ())

    def publish(self, snapshot: Snapshot, announcements: Sequence[Announcement]) -> None:
        with self._changed:
            last = self._updates[-1] if self._updates else None
            changes_game = bool(announcements) or last is None or snapshot.revision != last.snapshot.revision
            self._updates.append(Update(last.number + 1 if last else 0, snapshot, announcements, changes_game))
            self._changed.notify_all()

    def announce_phones(self) -> None:
        """A phone has been paired or removed."""
        with self._changed:
            last = self._updates[-1]
            self._updates.append(Update(last.number + 1, last.snapshot, (), changes_game=False, is_about_phones=True))
            self._changed.notify_all()

    def follow(self, caller: Caller, form: Format, has_hung_up: Callable[[], bool]) -> Iterator[bytes]:
        stream = _Stream(caller, has_hung_up)
        newest = self._admit(stream)
        try:
            yield Update(newest.number, newest.snapshot, (), True).message(form.render)
            sent = newest.number
            while (updates := self._wait(stream, sent)) is not None:
                sent = updates[-1].number if updates else sent
                yield b"".join(map(form.message, updates)) or form.heartbeat
        finally:
            with self._changed:
                self._streams = [other for other in self._streams if other is not stream]

    def end(self, which: Callable[[Caller], bool]) -> None:
        with self._changed:
            self._streams = [stream for stream in self._streams if not which(stream.caller)]
            self._changed.notify_all()

    def close(self) -> None:
        with self._changed:
            self._closed = True
            self._changed.notify_all()

    def _admit(self, new: _Stream) -> Update:
        """A new stream always gets in. If its group is full, the caller with most streams loses their oldest.

        Refusing it would be worse, because a phone that has gone to sleep looks just like one that is listening.
        """
        with self._changed:
            self._streams = [stream for stream in self._streams if not stream.has_hung_up()]
            peers = [stream for stream in self._streams if stream.caller.role is new.caller.role]
            if len(peers) >= MOST_STREAMS[new.caller.role]:
                held = Counter(stream.caller for stream in peers)
                self._streams.remove(max(peers, key=lambda stream: held[stream.caller]))
            self._streams.append(new)
            self._changed.notify_all()
            return self._updates[-1]

    def _wait(self, stream: _Stream, sent: int) -> list[Update] | None:
        """The updates after `sent`: none if it is time for a heartbeat, and None if the stream is over."""

        def is_over() -> bool:
            return self._closed or stream not in self._streams

        with self._changed:
            self._changed.wait_for(lambda: is_over() or self._updates[-1].number > sent, HEARTBEAT_SECONDS)
            return None if is_over() else [update for update in self._updates if update.number > sent]
