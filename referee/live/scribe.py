"""Writes changes into the game, from people and the camera alike, and sees to what follows from each."""

from collections.abc import Callable, Sequence
from contextlib import suppress

from engine.actions import Action
from engine.events import Event
from engine.log.entries import Basis
from engine.log.log import Change
from engine.piles import Pile
from engine.record.formatting import format_line
from engine.record.record import write_record
from engine.rules.game import Game
from referee.live.ledger import Ledger
from referee.live.notices import NoticeBoard
from referee.live.trail import Trail
from referee.store import CannotWrite, DataFolder, Store
from referee.store.pictures import Pictures

Photograph = Callable[[Sequence[Pile]], bytes | None]
"""A JPEG of these piles, or of all nine places, if the camera can give one."""

PICTURED_PENALTIES = ("withheld_king", "illegal_play")


class Scribe:
    """Events gather in `unsaid` until the phones are told. `legal_plays` counts up for the green light."""

    def __init__(self, folder: DataFolder, store: Store, clock: Callable[[], float]) -> None:
        self.unsaid: list[Event] = []
        self.legal_plays = 0
        self.photograph: Photograph = lambda piles: None
        self.ledger = Ledger(store)
        self.board = NoticeBoard(self.unsaid.append, clock)
        self.pictures = Pictures(folder.pictures)
        self.trail = Trail(folder.observations, lambda: write_record(self.ledger.log))
        self._last_illegal: Event = {}

    @property
    def alarm(self) -> Event | None:
        """The open `illegal` event, with the camera's time if it was announced with one."""
        alarm = self.ledger.log.alarm if self.ledger.game else None
        return {**self._last_illegal, **alarm} if alarm and alarm["id"] == self._last_illegal.get("id") else alarm

    def begin(self, game: Game, request_id: str | None) -> None:
        self.ledger.begin(game, request_id)
        self._forget_game()

    def delete(self, game_id: int, request_id: str | None) -> None:
        was_open = game_id == self.ledger.game_id
        self.ledger.delete(game_id, request_id)
        self.pictures.remove_game(game_id)
        if was_open:
            self._forget_game()

    def tell(self, actions: Sequence[Action], request_id: str | None = None) -> tuple[Event, ...]:
        events = self.write(self.ledger.log.prepare_append(actions, Basis.TOLD), request_id)
        for action in actions:
            self.trail.tell(format_line(action))
        return events

    def write(self, change: Change, request_id: str | None = None, t: float | None = None) -> tuple[Event, ...]:
        events = self.ledger.write(change, request_id, t)
        self.unsaid += events
        steps = {event["id"]: step.id for step in change.steps for event in step.events}
        for event in events:
            self.board.follow(event, steps.get(event["id"]))
            self._act_on(event, steps.get(event["id"]))
        return events

    def _act_on(self, event: Event, step: str | None) -> None:
        match event:
            case {"event": "play" | "move"} if not event.get("foul"):
                self.legal_plays += 1
            case {"event": "illegal", "pile": pile}:
                self._last_illegal = event
                self._picture(step, [Pile(pile)])
            case {"event": "penalty", "reason": reason} if reason in PICTURED_PENALTIES:
                self._picture(step, [])

    def _picture(self, step: str | None, piles: Sequence[Pile]) -> None:
        game_id = self.ledger.game_id
        if step is None or game_id is None or step in self.pictures.names(game_id):
            return
        if jpeg := self.photograph(piles):
            with suppress(CannotWrite):  # the foul itself is safe
                self.pictures.add(game_id, step, jpeg)

    def _forget_game(self) -> None:
        self.board.forget_game()
        self.trail.erase()
