"""The checks before every request and the headers after it. A route is closed unless it is marked `public`."""

from collections.abc import Callable
from typing import TypeVar

from flask import Response, current_app, g, request
from werkzeug.datastructures import WWWAuthenticate
from werkzeug.exceptions import BadRequest, Forbidden, TooManyRequests, Unauthorized

from webui.context import context
from webui.network.addresses import is_our_host
from webui.security.guess_limit import GUESS_WINDOW_SECONDS
from webui.streams import Caller, Role

COOKIE = "kings_referee"
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' blob:; object-src 'none'; base-uri 'none'; "
    "form-action 'self'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}

View = TypeVar("View", bound=Callable[..., object])
_public_views: set[Callable[..., object]] = set()


def public(view: View) -> View:
    _public_views.add(view)
    return view


def address() -> str:
    return request.remote_addr or ""


def check_request() -> None:
    host = request.headers.get("Host", "")
    if not is_our_host(host, context().listening_on):
        raise BadRequest("This table does not answer to that host name. Use the link or the code on the join card.")
    origin = request.headers.get("Origin")
    if origin is not None and origin.lower() != f"{request.scheme}://{host.lower()}":
        raise Forbidden("Another site may not use this table. Open the table's own page.")
    g.caller = _identify()
    if request.endpoint is None or current_app.view_functions[request.endpoint] in _public_views:
        return
    if g.caller.role is Role.WATCHER:
        _turn_away()
    if request.method == "POST" and request.headers.get("Sec-Fetch-Site") in ("cross-site", "same-site"):
        raise Forbidden("Another site may not change this game. Open the table's own page.")


def add_headers(response: Response) -> Response:
    response.headers.update(_HEADERS)
    response.headers.setdefault("Cache-Control", "no-store")
    return response


def _identify() -> Caller:
    access = context().access
    scheme, _, key = request.headers.get("Authorization", "").partition(" ")
    if scheme.lower() == "bearer" and access.is_key(key.strip().encode("latin-1", "replace")):
        return Caller(Role.KEY, "key")
    if phone := access.phone_with(request.cookies.get(COOKIE, "")):
        return Caller(Role.PHONE, phone.id)
    return Caller(Role.WATCHER, address())


def _turn_away() -> None:
    challenge = WWWAuthenticate("Bearer")
    if "Authorization" not in request.headers:
        raise Unauthorized("This needs a paired phone, or the key. Scan the table's code to pair.", None, challenge)
    if not context().wrong_keys.attempt(address(), correct=False):
        raise TooManyRequests("Too many wrong keys. The right one still works.", retry_after=int(GUESS_WINDOW_SECONDS))
    raise Unauthorized("That is not this table's key. Send 'Authorization: Bearer KEY'.", None, challenge)
