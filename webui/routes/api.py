"""The public routes under /api/."""

from collections.abc import Sequence

import msgspec
from flask import Blueprint, Response
from werkzeug.exceptions import BadRequest

from engine.errors import quoted
from engine.events import Announcement, StandingEvent
from engine.piles import PILES
from webui.commands import NewGame, Tell, Withdraw
from webui.context import Write, as_download, as_json, as_stream, context, read_body, submit
from webui.security.guard import public
from webui.streams import Format
from webui.table import Snapshot

routes = Blueprint("api", __name__, url_prefix="/api")

_NO_GAME = StandingEvent(scores={}, chips={}, hands={}, pot=0, stock=0, piles=dict.fromkeys(PILES, ()), turn=None)


class _Game(Write):
    players: tuple[str, ...]
    rules: str = "boxed"
    options: dict[str, str | int | bool] = msgspec.field(default_factory=dict)


class _Action(Write):
    line: str


class _Undo(Write):
    of: str | int | None = None


def _state(snapshot: Snapshot) -> dict[str, object]:
    standing = snapshot.game.standing_event() if snapshot.game else _NO_GAME
    alarm = snapshot.alarm.to_json() if snapshot.alarm else None
    return {**standing.to_json(), "revision": snapshot.revision, "alarm": alarm}


def _message(snapshot: Snapshot, announcements: Sequence[Announcement]) -> dict[str, object]:
    return {**_state(snapshot), "events": [said.to_json() for said in announcements]}


@routes.get("/state")
@public
def state() -> Response:
    return as_json(_state(context().table.snapshot()))


@routes.get("/events")
@public
def events() -> Response:
    return as_stream(Format(_message, game_only=True))


@routes.post("/games")
def start_game() -> Response:
    body = read_body(_Game)
    return submit(NewGame(body.players, body.rules, {name: str(value) for name, value in body.options.items()}), body)


@routes.post("/actions")
def act() -> Response:
    body = read_body(_Action)
    return submit(Tell((body.line,)), body)


@routes.post("/undo")
def undo() -> Response:
    body = read_body(_Undo)
    strays = [name for name in read_body(dict) if name not in _Undo.__struct_fields__]
    if strays and body.of is None:  # it meant some event, and the latest action would go instead
        raise BadRequest(f'An undo has no field {quoted(strays[0])}. Name the event with "of", or send neither.')
    return submit(Withdraw(None if body.of is None else str(body.of)), body)


@routes.get("/record")
def record() -> Response:
    return as_download(context().table.record(), "kings-game.txt", "text/plain")
