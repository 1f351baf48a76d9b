"""Pairing a phone, inviting a guest, and taking a pairing away."""

import io
from datetime import timedelta
from typing import Annotated

import click
import msgspec
import segno
import segno.helpers
from flask import Blueprint, Response, g, request
from werkzeug.exceptions import Forbidden, NotFound, TooManyRequests

from webui.context import as_json, context, read_body
from webui.network.addresses import local_name, reachable_at, url_at
from webui.network.hotspot import our_hotspot
from webui.security.access import Access
from webui.security.guard import COOKIE, address, public
from webui.security.guess_limit import GUESS_WINDOW_SECONDS
from webui.streams import Role

routes = Blueprint("joining", __name__)

_COOKIE_LIFE = timedelta(days=400)  # the longest that browsers allow
_DEVICES = {
    "iPhone": "iPhone",
    "iPad": "iPad",
    "TV": "Television",
    "Android": "Android phone",
    "Windows": "Windows computer",
    "Macintosh": "Mac or iPad",
    "Linux": "Linux computer",
}


class _Typed(msgspec.Struct):
    code: Annotated[str, msgspec.Meta(max_length=100)] = ""


class _Chosen(msgspec.Struct):
    phone: str


def join_url(host: str, port: int, access: Access) -> str:
    return f"{url_at(host, port)}join/{access.code}"


def describe_joining(host: str, port: int, access: Access) -> str:
    """For `click.echo`: a QR code and the link that it holds."""
    link = join_url(reachable_at(host), port, access)
    drawing = io.StringIO()
    segno.make_qr(link).terminal(drawing, compact=True, border=2)
    # The blocks are the code's light squares, so a terminal with a light theme would show its negative.
    rows = "\n".join(click.style(row, fg="bright_white", bg="black") for row in drawing.getvalue().splitlines())
    if host == "localhost" or host.startswith("127."):
        return f"{rows}\nOpen {link}\nOnly this computer can. To let phones in, leave out --host."
    return (
        f"{rows}\n"
        f"Scan this with a phone on the same Wi-Fi, or open {link}\n"
        f"Or open {url_at(local_name(), port)} and type the code {access.code}"
    )


def _pair(code: str, response: Response) -> Response:
    shared = context()
    if g.caller.role is Role.PHONE:
        return response
    if not shared.access.is_open:
        correct = shared.access.is_code(code)
        if not shared.wrong_codes.attempt(address(), correct):
            raise TooManyRequests(
                "Too many wrong codes. Try again in five minutes.", retry_after=int(GUESS_WINDOW_SECONDS)
            )
        if not correct:
            raise Forbidden("That is not this table's code. Look at the join card, or ask someone who has joined.")
    label = next((name for sign, name in _DEVICES.items() if sign in request.user_agent.string), "Phone")
    response.set_cookie(COOKIE, shared.access.pair(label), _COOKIE_LIFE, httponly=True, samesite="Strict")
    shared.hub.announce_phones()
    return response


def _go_to(location: str) -> Response:
    return Response(status=303, headers={"Location": location})


@routes.get("/join/<code>")
@public
def join_by_link(code: str) -> Response:
    try:
        return _pair(code, _go_to("/"))
    except (Forbidden, TooManyRequests):
        return _go_to("/#join/stale")


@routes.post("/ui/pair")
@public
def join_by_code() -> Response:
    return _pair(read_body(_Typed).code, as_json({}))


def _place(by: str) -> tuple[str, int]:
    host = local_name() if by == "name" else reachable_at(context().listening_on)
    return host, _port()


def _port() -> int:
    return int(request.environ["SERVER_PORT"])


@routes.get("/ui/phones")
def phones() -> Response:
    access, hotspot = context().access, our_hotspot()
    return as_json(
        {
            "code": access.code,
            "address": url_at(*_place("address")),
            "name": url_at(*_place("name")),
            "hotspot": hotspot
            and {"name": hotspot.name, "password": hotspot.password, "address": url_at(hotspot.address, _port())},
            "phones": [msgspec.structs.asdict(phone) | {"me": phone.id == g.caller.name} for phone in access.phones],
        }
    )


@routes.get("/ui/qr/<any(name, address):by>.svg")
def qr_code(by: str) -> Response:
    return _as_qr_code(join_url(*_place(by), context().access))


@routes.get("/ui/qr/hotspot.svg")
def hotspot_qr_code() -> Response:
    if not (hotspot := our_hotspot()):
        raise NotFound("This table has no hotspot.")
    return _as_qr_code(segno.helpers.make_wifi_data(hotspot.name, hotspot.password, security="WPA"))


def _as_qr_code(text: str) -> Response:
    drawing = io.BytesIO()
    segno.make_qr(text).save(drawing, kind="svg", light="white", omitsize=True)
    return Response(drawing.getvalue(), mimetype="image/svg+xml")


@routes.post("/ui/phones/revoke")
def revoke() -> Response:
    phone = read_body(_Chosen).phone
    context().access.revoke(phone)
    context().hub.end(lambda caller: caller.name == phone)
    context().hub.announce_phones()
    return as_json({})


@routes.post("/ui/phones/new-code")
def change_code() -> Response:
    me = g.caller.name
    context().access.change_code(keeping=me)
    context().hub.end(lambda caller: caller.role is Role.PHONE and caller.name != me)
    context().hub.announce_phones()
    return as_json({})
