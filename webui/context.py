"""What every route shares: the table, who is calling, and how bodies and streams travel."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Annotated, TypeVar

import msgspec
from flask import Response, current_app, g, request
from werkzeug.exceptions import BadRequest

from webui.commands import Command
from webui.security.access import Access
from webui.security.guess_limit import GuessLimit
from webui.streams import Format, Hub
from webui.table import Table

LONGEST_REQUEST_ID_CHARACTERS = 200

T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class Context:
    table: Table
    access: Access
    listening_on: str
    hub: Hub = field(default_factory=Hub)
    wrong_keys: GuessLimit = field(default_factory=GuessLimit)
    wrong_codes: GuessLimit = field(default_factory=GuessLimit)


class Write(msgspec.Struct, kw_only=True):
    request_id: Annotated[str, msgspec.Meta(min_length=1, max_length=LONGEST_REQUEST_ID_CHARACTERS)] | int | None = None
    revision: int | None = None


def context() -> Context:
    shared: Context = current_app.extensions["referee"]
    return shared


def read_body(kind: type[T]) -> T:
    try:
        return msgspec.json.decode(request.get_data() or b"{}", type=kind)
    except msgspec.ValidationError as error:
        raise BadRequest(f"The request has the wrong shape: {error}.") from None
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError):
        raise BadRequest("The request's body is not JSON. Send one JSON object, in UTF-8.") from None


def submit(command: Command, write: Write, agreed: Sequence[str] | None = None) -> Response:
    request_id = None if write.request_id is None else str(write.request_id)
    return as_json(context().table.submit(command, request_id, write.revision, agreed))


def as_json(value: object, status: int = 200) -> Response:
    return Response(msgspec.json.encode(value), status, mimetype="application/json")


def as_download(content: str | bytes, name: str, mimetype: str) -> Response:
    return Response(content, mimetype=mimetype, headers={"Content-Disposition": f'attachment; filename="{name}"'})


def as_stream(form: Format) -> Response:
    has_hung_up = request.environ.get("waitress.client_disconnected", lambda: False)
    return Response(context().hub.follow(g.caller, form, has_hung_up), mimetype="text/event-stream")
