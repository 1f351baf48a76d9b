"""The routes behind the live table. Like all under /ui/, they promise nothing to other programs."""

from flask import Blueprint, Response, g

from engine.reports.rules_in_words import explain_rules
from engine.rules.options import PRESETS, Rules
from webui.commands import Command
from webui.context import Write, as_download, as_json, as_stream, context, read_body, submit
from webui.security.guard import public
from webui.streams import Format, Role
from webui.table import LIVE_PICTURE, Missing, MovedOn, NeedsConsent
from webui.views.receipt import receipt_view
from webui.views.steps import step_view
from webui.views.table import paired_view, watcher_view

routes = Blueprint("playing", __name__, url_prefix="/ui")

_HEARTBEAT = b"event: heartbeat\ndata:\n\n"  # a script cannot see a comment
_PHONES_CHANGED = b"event: phones\ndata:\n\n"


class _Order(Write):
    command: Command
    agreed: tuple[str, ...] = ()  # the consequences that the player has read and accepted


@routes.get("/events")
@public
def events() -> Response:
    if g.caller.role is Role.WATCHER:
        return as_stream(Format(watcher_view, heartbeat=_HEARTBEAT))
    return as_stream(Format(paired_view, heartbeat=_HEARTBEAT, phones_changed=_PHONES_CHANGED))


@routes.post("/do")
def do() -> Response:
    body = read_body(_Order)
    try:
        return submit(body.command, body, body.agreed)
    except MovedOn as error:
        return as_json({"error": str(error), "since": error.since, "revision": error.revision}, 409)
    except NeedsConsent as error:
        return as_json({"error": str(error), "consequences": error.consequences}, 409)


@routes.get("/steps")
def steps() -> Response:
    return as_json([step_view(step) for step in reversed(context().table.snapshot().steps)])


@routes.get("/receipts/<int:number>")
def receipt(number: int) -> Response:
    snapshot = context().table.snapshot()
    receipts = snapshot.game.receipts if snapshot.game else ()
    found = next((receipt for receipt in receipts if receipt.number == number), None)
    return as_json(receipt_view(found, snapshot) if found else {})


@routes.get("/rules")
@public
def rules() -> Response:
    game = context().table.snapshot().game
    presets = {name: preset.options() for name, preset in PRESETS.items()}
    return as_json({"presets": presets, "explained": explain_rules(game.rules if game else Rules())})


@routes.get("/pictures/<name>")
def picture(name: str) -> Response:
    try:
        return Response(context().table.picture(name), mimetype="image/jpeg")
    except Missing:
        if name == LIVE_PICTURE:
            return Response(status=204)  # no frame yet, which is no fault
        raise


@routes.get("/observations")
def observations() -> Response:
    return as_download(context().table.observations(), "kings-observations.jsonl", "application/jsonl")
