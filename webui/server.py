"""Serves the pages with waitress, on threads of the calling process."""

import errno
import logging
import socket
import threading
from collections import Counter
from typing import Any

import msgspec
from waitress import wasyncore
from waitress.channel import HTTPChannel
from waitress.server import create_server
from waitress.task import ErrorTask

from webui.app import create_app
from webui.context import Context
from webui.network.addresses import DEFAULT_PORT, EVERY_INTERFACE, reachable_at, url_at
from webui.routes.joining import describe_joining, join_url
from webui.security.access import Access
from webui.streams import MOST_STREAMS
from webui.table import Memory, Table, TableError

_THREADS_FOR_PAGES = 12
_MOST_THREADS = sum(MOST_STREAMS.values()) + _THREADS_FOR_PAGES
_MOST_CONNECTIONS = 400
_CROWDED_CONNECTIONS = 200  # past this, which is far more than a table of phones opens, idle ones are closed
# Up to this size a body is read to its end, so that its sender gets the refusal and not a reset connection.
_LARGEST_BODY_READ_BYTES = 32 * 1024 * 1024
_SILENT_PEER_MS = 30_000
_HIGHEST_PORT = 65535


class SiteError(Exception):
    """The pages cannot be served. The message is one line, with the cause and the cure."""


class _JsonErrorTask(ErrorTask):
    """Answers in JSON what waitress refuses before Flask sees it."""

    request: Any
    response_headers: Any

    def execute(self) -> None:
        error = self.request.error
        body = msgspec.json.encode({"error": f"{error.reason}: {error.body}"})
        self.status = "400 Bad Request" if error.code == 501 else f"{error.code} {error.reason}"
        self.response_headers.append(("Content-Type", "application/json"))
        self.set_close_on_finish()
        self.content_length = len(body)
        self.write(body)


class _Channel(HTTPChannel):
    """One connection. At its limit waitress stops accepting, so a new one makes room for itself.

    It closes the longest idle connection of the device that holds the most. A stream is a running request, never idle.
    """

    error_task_class = _JsonErrorTask

    def __init__(self, server: Any, *arguments: Any, **options: Any) -> None:
        super().__init__(server, *arguments, **options)
        channels = list(server.active_channels.values())
        workers = server.task_dispatcher
        # A stream may hold its thread for a moment after its connection has gone, so busy threads are counted too.
        if len(workers.threads) < min(len(channels) + workers.active_count, _MOST_THREADS):
            workers.set_thread_count(len(workers.threads) + 1)
        idle = [channel for channel in channels if not channel.requests and channel is not self]
        if len(channels) > _CROWDED_CONNECTIONS and idle:
            held = Counter(channel.addr[0] for channel in idle)
            min(idle, key=lambda channel: (-held[channel.addr[0]], channel.last_activity)).handle_close()


def _listen(host: str, port: int) -> socket.socket:
    if not 0 <= port <= _HIGHEST_PORT:
        raise SiteError(f"There is no port {port}. Give --port a number up to {_HIGHEST_PORT}.")
    try:
        family, *_, address = min(socket.getaddrinfo(host, port, type=socket.SOCK_STREAM))
        listener = socket.create_server(address, family=family)
    except (OSError, UnicodeError) as error:
        code = getattr(error, "errno", None)
        if code == errno.EADDRINUSE:
            raise SiteError(f"Port {port} is busy. Stop what is using it, or pick another with --port.") from None
        if code == errno.EACCES:
            raise SiteError(f"This user may not open port {port}. Pick one above 1023 with --port.") from None
        raise SiteError(f"{host!r} is not an address of this machine. Leave --host out to use them all.") from None
    if hasattr(socket, "TCP_USER_TIMEOUT"):  # inherited by each connection: frees the thread of a phone that vanished
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_USER_TIMEOUT, _SILENT_PEER_MS)
    return listener


class Site:
    """Takes the port at once, and serves from `start` until `close`. Port 0 means any free one."""

    def __init__(
        self, table: Table, host: str = EVERY_INTERFACE, port: int = DEFAULT_PORT, key: str | None = None
    ) -> None:
        try:
            app = create_app(table, key, host)
        except TableError as error:
            raise SiteError(str(error)) from None
        listener = _listen(host, port)
        self.port: int = listener.getsockname()[1]
        self._host = host
        self._key_was_given = bool(key)
        self._context: Context = app.extensions["referee"]
        self._sockets: dict[int, Any] = {}
        logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # a short queue is no news to a family
        self._server: Any = create_server(
            app,
            map=self._sockets,
            sockets=[listener],
            threads=1,  # each connection adds one, so that a Pi keeps none for phones that never come
            connection_limit=_MOST_CONNECTIONS,
            max_request_body_size=_LARGEST_BODY_READ_BYTES,
            channel_request_lookahead=1,  # without it waitress does not notice a client hanging up
            asyncore_use_poll=True,
            log_socket_errors=False,
            ident="kings-referee",
        )
        self._server.channel_class = _Channel  # type: ignore[union-attr]
        self._thread = threading.Thread(target=self._server.run, name="web", daemon=True)

    @property
    def key(self) -> str:
        return self._context.access.key

    @property
    def url(self) -> str:
        return url_at(reachable_at(self._host), self.port)

    @property
    def join_url(self) -> str:
        """Opening this pairs a browser."""
        return join_url(reachable_at(self._host), self.port, self._context.access)

    def welcome(self) -> str:
        text = describe_joining(self._host, self.port, self._context.access)
        return text if self._key_was_given else f"{text}\nPrograms that use /api/ need the key {self.key}"

    def open_pairing(self) -> None:
        self._context.access.open_pairing()

    def start(self) -> None:
        self._thread.start()

    def close(self) -> None:
        self._context.hub.close()
        self._server.task_dispatcher.shutdown()
        if self._thread.is_alive():
            pulled = threading.Event()

            def close_sockets() -> None:
                pulled.wait()  # the loop may be awake already, and must not close the trigger before it is written to
                wasyncore.close_all(self._sockets)

            self._server.trigger.pull_trigger(close_sockets)
            pulled.set()
            self._thread.join()
        else:
            wasyncore.close_all(self._sockets)


def invitation(memory: Memory, port: int = DEFAULT_PORT) -> str:
    """The QR code and link for joining a table, for a process other than the running referee to print."""
    return describe_joining(EVERY_INTERFACE, port, Access(memory))
