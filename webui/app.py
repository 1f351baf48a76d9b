"""The Flask application."""

from flask import Flask, Response
from werkzeug.exceptions import HTTPException

from webui.context import Context, as_json
from webui.network.addresses import EVERY_INTERFACE
from webui.routes import api, assets, family, history, joining, playing, uploads
from webui.security import guard
from webui.security.access import Access
from webui.table import Missing, Table, TableConflict, TableError, Unavailable

LARGEST_BODY_BYTES = 64 * 1024
_STATUS = {TableConflict: 409, Missing: 404, Unavailable: 503}
_PLAIN_WORDS = {
    404: "There is nothing at this address. The table's page is at /.",
    405: "This address does not take that method. Read with GET and write with POST.",
    413: f"The request is too big. Keep it under {LARGEST_BODY_BYTES // 1024} kB.",
    500: "The referee met a fault of its own. Try again, and if it repeats, report it with the referee's log.",
}


def create_app(table: Table, key: str | None = None, listening_on: str = EVERY_INTERFACE) -> Flask:
    """`key` overrides the one that was made at the first start."""
    shared = Context(table, Access(table, key), listening_on)
    table.subscribe(shared.hub.publish)
    shared.hub.begin(table.snapshot())

    app = Flask(__name__, static_folder=None)
    app.extensions["referee"] = shared
    app.config["MAX_CONTENT_LENGTH"] = LARGEST_BODY_BYTES
    app.url_map.merge_slashes = False
    app.before_request(guard.check_request)
    app.after_request(guard.add_headers)
    app.register_error_handler(TableError, _table_error)
    app.register_error_handler(HTTPException, _http_error)
    for topic in (api, assets, family, history, joining, playing, uploads):
        app.register_blueprint(topic.routes)
    return app


def _table_error(error: TableError) -> Response:
    status = next((status for kind, status in _STATUS.items() if isinstance(error, kind)), 400)
    return as_json({"error": str(error)}, status)


def _http_error(error: HTTPException) -> Response:
    status = error.code or 500
    response = as_json({"error": _PLAIN_WORDS.get(status, error.description)}, status)
    response.headers.extend((name, value) for name, value in error.get_headers() if name != "Content-Type")
    return response
