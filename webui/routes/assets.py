"""The page's own files, compressed once and revalidated by their digest."""

import gzip
import hashlib
from functools import cache
from pathlib import Path

from flask import Blueprint, Response, request
from werkzeug.exceptions import NotFound

from webui.security.guard import public

routes = Blueprint("assets", __name__)

_FOLDER = Path(__file__).parents[1] / "static"
_TEXT_TYPES = {
    ".html": "text/html",
    ".css": "text/css",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
    ".webmanifest": "application/manifest+json",
}
_TYPES = _TEXT_TYPES | {".png": "image/png", ".mp4": "video/mp4"}


@cache
def _files() -> dict[str, Path]:
    return {path.relative_to(_FOLDER).as_posix(): path for path in _FOLDER.rglob("*") if path.suffix in _TYPES}


@cache
def _load(path: Path) -> tuple[bytes, bytes, str]:
    plain = path.read_bytes()
    return plain, gzip.compress(plain), hashlib.sha256(plain).hexdigest()[:16]


@routes.get("/")
@routes.get("/ui/static/<path:name>")
@public
def asset(name: str = "index.html") -> Response:
    if (path := _files().get(name)) is None:
        raise NotFound
    plain, compressed, digest = _load(path)
    response = Response(plain, mimetype=_TYPES[path.suffix])
    is_text = path.suffix in _TEXT_TYPES
    if is_text and request.accept_encodings["gzip"]:
        response.data = compressed
        response.content_encoding = "gzip"
    response.vary.add("Accept-Encoding")
    response.cache_control.no_cache = True
    response.set_etag(digest, weak=True)
    # Safari plays no film from a server that cannot send part of it.
    response.make_conditional(request, accept_ranges=not is_text, complete_length=len(plain))
    return response
