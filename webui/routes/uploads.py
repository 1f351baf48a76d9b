"""The routes behind a phone's photos, the check-up and the backup."""

from datetime import date

from flask import Blueprint, Response, request
from werkzeug.exceptions import BadRequest, RequestEntityTooLarge

from webui.context import as_download, as_json, context
from webui.network.addresses import EVERY_INTERFACE, reachable_at

routes = Blueprint("uploads", __name__, url_prefix="/ui")

MOST_PHOTO_BYTES = 8_000_000  # the page shrinks a photo to well under 2 MB
MOST_BACKUP_BYTES = 30_000_000


def _body(most_bytes: int, too_big: str) -> bytes:
    request.max_content_length = most_bytes
    try:
        return request.get_data(cache=False)
    except RequestEntityTooLarge:
        raise BadRequest(f"That file is over {most_bytes // 1_000_000} MB. {too_big}") from None


def _photo() -> bytes:
    return _body(MOST_PHOTO_BYTES, "Send a smaller copy of the photo.")


@routes.post("/photos/chips")
def chips() -> Response:
    return as_json(context().table.photos.chips_in(_photo()))


@routes.post("/photos/cards")
def cards() -> Response:
    return as_json({"cards": [str(card) for card in context().table.photos.cards_in(_photo())]})


@routes.post("/check-up")
def check_up() -> Response:
    """A POST, because it lights the lamps."""
    return as_json(context().table.upkeep.check_up(reachable_at(EVERY_INTERFACE), int(request.environ["SERVER_PORT"])))


@routes.get("/backup")
def backup() -> Response:
    name = f"kings-{date.today()}.kings-backup"
    return as_download(context().table.upkeep.backup(), name, "application/octet-stream")


@routes.post("/backup")
def restore() -> Response:
    data = _body(MOST_BACKUP_BYTES, "No backup is that big, so choose another file.")
    return as_json({"games": context().table.upkeep.restore(data, request.args.get("request_id"))})


@routes.get("/backup/replaced")
def replaced() -> Response:
    return as_json({"may_take_back": context().table.upkeep.last_replaced() is not None})


@routes.post("/backup/replaced")
def take_back() -> Response:
    upkeep = context().table.upkeep
    if (data := upkeep.last_replaced()) is None:
        raise BadRequest("Nothing has been restored here, so there is nothing to take back.")
    return as_json({"games": upkeep.restore(data, request.args.get("request_id"))})
