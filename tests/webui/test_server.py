"""Streams and refusals over real connections."""

import json
import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from tests.referee.camera.squares import SquareCounter, heap, picture_of
from tests.webui.evening import DEAL, KEY, Evening
from webui import Site, SiteError
from webui.commands import Prefer
from webui.streams import MOST_STREAMS, Role


@pytest.fixture
def listen(evening, closed_afterwards):
    evening.start(DEAL)
    return lambda *arguments: closed_afterwards(evening.listen(*arguments))


def kinds(message):
    return [event["event"] for event in message["events"]]


def test_a_stream_starts_with_the_whole_state_and_gets_one_message_for_each_write(evening, listen):
    stream = listen({})
    assert stream.first == json.loads(evening.ask("GET", "/api/state").body) | {"events": []}
    evening.table.submit(Prefer(muted=True))
    for line in ("play 6S N", "turn Bo", "play 9H N"):
        evening.ask("POST", "/api/actions", {"line": line})
    played, corrected, flagged = stream.next(), stream.next(), stream.next()
    assert (kinds(played), played["piles"]["N"]) == (["play"], ["7H", "6S"])
    assert (kinds(corrected), corrected["turn"]) == ([], "Bo")
    assert flagged["alarm"] == flagged["events"][0]


def test_the_stream_tells_of_each_new_count_of_the_poured_pot(tmp_path, closed_afterwards):
    evening = closed_afterwards(Evening(tmp_path / "data", camera=True, counter=SquareCounter()))
    evening.camera.image = picture_of(purse := heap(30, 20, 20))
    evening.see()
    evening.start(DEAL)
    evening.tell("out Ann")
    stream = closed_afterwards(evening.listen({}))
    for count in (15, 17):  # two chips are found under the stock
        evening.camera.image = picture_of(purse + heap(count, 320, 240))
        (event,) = stream.next()["events"]
        assert (event["event"], event["count"], event["sure"]) == ("pot", count, True)
        assert {"id", "t"} <= set(event)


def test_a_key_keeps_sixteen_streams_while_sixty_strangers_hold_theirs(evening, listen):
    phone = evening.pair()
    ours = [listen() for _ in range(16)] + [listen(phone) for _ in range(12)]
    strangers = [listen({}) for _ in range(60)]
    assert evening.ask("GET", "/", headers={}).status == 200
    assert evening.ask("POST", "/api/actions", {"line": "draw"}, phone).status == 200
    assert all(stream.next()["turn"] == "Bo" for stream in ours)
    served = [stream.next() is not None for stream in strangers]
    assert served == [False] * (60 - MOST_STREAMS[Role.WATCHER]) + [True] * MOST_STREAMS[Role.WATCHER]


@pytest.mark.parametrize("sent", [b"", b"GET / HTTP/1.1\r\nHo"], ids=["nothing", "half a request"])
def test_hundreds_of_idle_connections_do_not_shut_out_a_phone(evening, listen, closed_afterwards, sent):
    phone = evening.pair()
    stream = listen(phone)
    for _ in range(420):
        closed_afterwards(socket.create_connection(("127.0.0.1", evening.site.port), timeout=20)).sendall(sent)
    assert evening.ask("POST", "/api/actions", {"line": "draw"}, phone).status == 200
    assert stream.next()["turn"] == "Bo"


def test_closing_is_safe_when_the_server_wakes_before_it_is_told_to(evening, monkeypatch):
    trigger = evening.site._server.trigger
    pull = trigger._physical_pull

    def pull_late():
        pull()
        evening.site._thread.join(0.3)
        pull()

    monkeypatch.setattr(trigger, "_physical_pull", pull_late)
    evening.site.close()
    with pytest.raises(ConnectionRefusedError):
        evening.ask("GET", "/api/state")


def test_abandoned_streams_do_not_push_out_one_that_listens(evening, listen):
    listener = listen()
    for _ in range(50):
        listen().close()
    evening.tell("draw")
    assert listener.next()["turn"] == "Bo"


def test_a_greedy_phone_loses_its_own_streams_first(evening, listen):
    modest, greedy = listen(evening.pair()), evening.pair()
    for _ in range(MOST_STREAMS[Role.PHONE] + 5):
        listen(greedy)
    evening.tell("draw")
    assert modest.next()["turn"] == "Bo"


def test_a_watcher_is_streamed_no_question_picture_or_place_and_revoking_ends_a_phones_stream(evening, listen):
    watcher, phone = listen({}, "/ui/events"), listen(evening.pair(), "/ui/events")
    assert watcher.first["game"] == phone.first["game"]
    assert set(phone.first) - set(watcher.first) == {"question", "preferences", "lamps", "chip_count", "decks"}
    evening.ask("POST", "/ui/phones/new-code")
    assert phone.next() is None


def test_of_many_phones_tapping_at_once_one_acts(evening, listen):
    tap = {"line": "draw", "revision": evening.state.revision}
    with ThreadPoolExecutor(8) as phones:
        answers = phones.map(lambda _: evening.ask("POST", "/api/actions", tap).status, range(8))
    assert sorted(answers) == [200] + [409] * 7


def test_a_body_of_megabytes_gets_a_json_refusal(evening):
    answer = evening.ask("POST", "/api/actions", {"line": "x" * 5_000_000})
    assert (answer.status, list(json.loads(answer.body))) == (413, ["error"])


@pytest.mark.parametrize(
    "header", [("Content-Length", "many"), ("Content-Length", "9" * 12), ("Transfer-Encoding", "x")]
)
def test_what_waitress_refuses_is_json_too(evening, header):
    with closing(evening.connect()) as connection:
        connection.putrequest("POST", "/api/actions")
        connection.putheader(*header)
        connection.endheaders()
        answer = connection.getresponse()
        assert 400 <= answer.status < 500
        assert list(json.load(answer)) == ["error"]


def test_a_busy_port_is_one_line_with_the_cure(rig):
    with socket.create_server(("127.0.0.1", 0)) as other, pytest.raises(SiteError, match=r"is busy.*--port"):
        Site(rig.table, "127.0.0.1", other.getsockname()[1])


def test_an_impossible_port_is_one_line_with_the_cure(rig):
    with pytest.raises(SiteError, match="no port 70000"):
        Site(rig.table, "127.0.0.1", 70000)


def test_the_welcome_holds_the_link_and_never_a_key_that_was_given(evening):
    welcome = evening.site.welcome()
    assert evening.site.join_url in welcome
    assert KEY not in welcome


def test_closing_ends_the_streams_and_frees_the_port(rig):
    site = Site(rig.table, "127.0.0.1", 0)
    site.start()
    with socket.create_connection(("127.0.0.1", site.port), timeout=20) as phone:
        phone.sendall(b"GET /api/events HTTP/1.1\r\nHost: localhost\r\n\r\n")
        assert phone.recv(12) == b"HTTP/1.1 200"
        site.close()
        assert b"standing" in phone.makefile("rb").read()
    Site(rig.table, "127.0.0.1", site.port).close()
