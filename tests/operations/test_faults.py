"""Providers and clients that break, over real sockets."""

import asyncio
import socket
import sys
import threading
import time
from contextlib import suppress

import httpx2
import pytest

from tests.operations.checks import (
    assert_no_value,
    assert_refused,
    assert_settles,
    error_of,
    never_ending,
    total,
)
from tests.operations.sockets import (
    PATIENCE,
    body,
    chunked,
    connect,
    head,
    read_request,
    read_to_end,
    request,
    reset,
    response,
)
from tests.support import chat
from tests.support.proxies import eventually

OK = b"HTTP/1.1 200 OK\r\n"
WHOLE = OK + b"content-type: application/json\r\ncontent-length: 40\r\n"
EVENTS = OK + b"content-type: text/event-stream\r\n"
STREAM = EVENTS + b"transfer-encoding: chunked\r\n\r\n"
BEGUN = STREAM + chunked(chat.chunk({"content": "To {{ema"}))
EMPTY = b"content-length: 2\r\n\r\n{}"


def hang_up(_connection):
    pass


def endless(piece):
    def send(connection):
        while True:
            connection.sendall(piece)

    return send


def later(data):
    def send(connection):
        time.sleep(0.1)
        connection.sendall(data)
        read_to_end(connection)

    return send


FAULTS = {
    "reset at once": (b"", reset),
    "closed at once": (b"", hang_up),
    "reset in the headers": (OK + b"content-", reset),
    "reset in a body": (WHOLE + b'\r\n{"choices"', reset),
    "closed in a body": (WHOLE + b'\r\n{"choices"', hang_up),
    "reset in a stream": (BEGUN, reset),
    "closed in a stream": (BEGUN, hang_up),
    "closed in an unframed stream": (EVENTS + b"\r\n" + chat.chunk({"content": "a"}), hang_up),
    "not HTTP": (b"\x16\x03\x01\xff\x00 garbage\r\n\r\n", read_to_end),
    "unknown status": (b"HTTP/1.1 999 Odd\r\n" + EMPTY, hang_up),
    "switching protocols": (
        b"HTTP/1.1 101 Up\r\nconnection: upgrade\r\nupgrade: x\r\n\r\n",
        hang_up,
    ),
    "control character in a header": (OK + b"x-request-id: a\x01b\r\n" + EMPTY, hang_up),
    "endless header": (OK + b"x: ", endless(b"x" * 4096)),
    "endless headers": (OK, endless(b"x: y\r\n")),
    "endless body": (OK + b"\r\n", endless(b" " * 65536)),
    "not JSON": (WHOLE + b"\r\n" + b"<html>\xff\xfe" * 5, hang_up),
    "not gzip": (WHOLE + b"content-encoding: gzip\r\n\r\n" + b"x" * 40, read_to_end),
    "bad chunk framing": (BEGUN, later(b"zz\r\ngarbage\r\n")),
    "bad chunk framing at once": (BEGUN + b"zz\r\n", read_to_end),
    "event that is not JSON": (BEGUN, later(chunked(b"data: \xff\x00{\n\n"))),
    "event nested too deeply": (BEGUN, later(chunked(b"data: " + b"[" * 50000 + b"\n\n"))),
    "stream without events": (STREAM + chunked(b"<html>\n\n") + chunked(b""), hang_up),
    "endless line": (BEGUN + chunked(b"data: "), endless(chunked(b"x" * 65536))),
    "endless event": (BEGUN, endless(chunked(b"data: x\n" * 4096))),
}


@pytest.fixture
def behind(serve, listen):
    """A proxy whose provider reads a request, sends `start`, and then does `then`."""

    def make(start, then, **limits):
        def handle(connection):
            received.append(read_request(connection))
            connection.sendall(start)
            then(connection)

        received, provider = [], listen(handle)
        return serve(upstreams={"main": {"url": provider.url}}, limits=limits), provider, received

    return make


@pytest.mark.parametrize("fault", FAULTS)
def test_a_broken_provider_gives_an_error_and_leaves_nothing_behind(behind, fault):
    proxy, provider, received = behind(*FAULTS[fault], sse_event="200KB", body_size="1MB")

    reply = proxy.post(body(stream=True))

    is_stream = reply.headers["content-type"] == "text/event-stream"
    assert_refused(reply, 200 if is_stream else 502, "upstream_failed")
    assert len(received) == 1
    assert_no_value(received[0].decode() + reply.text)
    eventually(lambda: not provider.busy)
    assert_settles(proxy)


@pytest.mark.parametrize(
    ("start", "status"),
    [(b"", 504), (WHOLE + b"\r\n{", 504), (BEGUN, 200)],
    ids=["before the reply", "in a body", "in a stream"],
)
def test_a_provider_that_stalls_is_given_up(behind, start, status):
    proxy, provider, _ = behind(start, read_to_end, idle_timeout="0.5s")

    assert_refused(proxy.post(body()), status, "upstream_timeout", "limits.idle_timeout")
    eventually(lambda: not provider.busy)
    assert_settles(proxy)


@pytest.mark.skipif(sys.platform != "linux", reason="needs TCP_USER_TIMEOUT")
def test_a_provider_that_stops_reading_is_given_up(serve, listen):
    over = threading.Event()
    provider = listen(lambda _connection: over.wait(PATIENCE))
    proxy = serve(
        {"pass_routes": ["POST /v1/audio"]},
        upstreams={"main": {"url": provider.url}},
        limits={"idle_timeout": "0.3s"},
    )

    reply = proxy.post(bytes(2**24), "/v1/audio")

    assert_refused(reply, 504, "upstream_timeout", "limits.idle_timeout")
    assert_settles(proxy)
    over.set()


def test_a_relayed_reply_that_breaks_off_breaks_the_clients_connection(behind):
    start = b"HTTP/1.1 500 Oops\r\ntransfer-encoding: chunked\r\n\r\n" + chunked(b"half")
    proxy, _, _ = behind(start, hang_up)

    with suppress(httpx2.RemoteProtocolError):  # unless the break was seen before the first byte
        assert_refused(proxy.post(body()), 502, "upstream_failed")
    assert_settles(proxy)


@pytest.mark.parametrize(
    "sent", [b"", head(10)[:-9], b"\x00\xff garbage\r\n\r\n"], ids=["nothing", "head", "garbage"]
)
def test_a_client_that_never_gets_to_a_request_is_dropped(serve, sent):
    proxy = serve(limits={"client_timeout": "0.2s"})

    with connect(proxy, sent) as client:
        assert read_to_end(client)[:12] in (b"", b"HTTP/1.1 400")
    assert_settles(proxy)


def test_a_client_that_stalls_in_its_body_gets_408(serve, provider):
    proxy = serve(limits={"client_timeout": "0.5s"})

    with connect(proxy, head(1000) + body()) as client:
        answer = read_to_end(client).decode()

    assert answer.startswith("HTTP/1.1 408") and "limits.client_timeout" in answer
    assert provider.received == []
    assert_settles(proxy)


@pytest.mark.parametrize("rest", [b"ab", b"abcd"], ids=["part", "all"])
def test_a_body_that_follows_its_refusal_does_not_keep_the_connection(serve, rest):
    proxy = serve(limits={"client_timeout": "0.5s"})

    with connect(proxy, head(4, "/v1/unknown")) as client:
        with response(client) as reply:
            assert error_of(reply.read().decode())["code"] == "unknown_route"
        client.sendall(rest)
        assert read_to_end(client) == b""
    assert_settles(proxy)


@pytest.mark.parametrize(
    "start",
    [head(0)[:-2], b"POST /v1/moderations HTTP/1.1\r\ntransfer-encoding: chunked\r\n\r\n0\r\n"],
    ids=["headers", "trailers"],
)
def test_endless_headers_are_cut_short(serve, start):
    proxy = serve()

    with connect(proxy, start + b"x: ") as client, pytest.raises(ConnectionError):
        for _ in range(1000):
            client.sendall(b"x" * 65536)
    assert_settles(proxy)


@pytest.mark.parametrize("leave", [socket.socket.close, reset])
@pytest.mark.parametrize("moment", ["sending", "waiting", "reading"])
def test_a_client_that_vanishes_ends_all_work_for_it(serve, provider, leave, moment):
    provider.answer = never_ending if moment == "reading" else lambda _: asyncio.sleep(60)
    proxy = serve()

    client = connect(proxy, head(len(body()) + (moment == "sending")) + body())
    eventually(lambda: proxy.runtime.open if moment == "sending" else provider.received)
    if moment == "reading":
        client.recv(1)
    leave(client)

    assert_settles(proxy)
    assert [received.closed.wait(PATIENCE) for received in provider.received] == (
        [] if moment == "sending" else [True]
    )


def test_a_client_that_stops_reading_holds_up_the_provider_and_is_then_dropped(serve, provider):
    async def flood(_received):
        while True:
            sent.append(len(piece := chat.chunk({"content": " " * 60_000})))
            yield piece

    sent, buffered, provider.answer = [], [], flood
    proxy = serve(limits={"client_timeout": "0.5s", "client_buffer": "16KB"})

    def dropped():
        connections = list(proxy.worker.server_state.connections)
        buffered.extend(c.transport.get_write_buffer_size() for c in connections)
        return provider.received and provider.last.closed.is_set()

    with request(proxy, body(stream=True)):
        eventually(dropped)
        assert_settles(proxy)

    assert 16 * 1024 < max(buffered) < 2**20  # the limit, and the one write that crossed it
    assert sum(sent) < 2**26  # all that the kernel's four buffers can take


def test_a_dropped_reader_is_not_counted_as_served(serve, provider, stream):
    padded = chat.chunk({"content": " " * 2**20})
    provider.answer = lambda _: [padded] * 16 if stream else {"choices": [], "pad": " " * 2**24}
    proxy = serve(limits={"client_timeout": "0.3s"})

    with request(proxy, body(stream=stream)):
        provider.wait_for(1)
        assert_settles(proxy)

    metrics = proxy.runtime.metrics.render().decode()
    assert total(metrics, "coatcheck_errors_total", code="client_too_slow") == 1
    assert total(metrics, "coatcheck_requests_total", status="200") == 0


def test_a_large_reply_waits_for_a_slow_reader_but_not_for_a_stalled_one(serve, provider):
    provider.answer = lambda _: {"choices": [], "padding": " " * 2**24, "end": True}
    proxy = serve(limits={"client_timeout": "1s"})

    with request(proxy, body()), request(proxy, body()) as slow:
        with response(slow) as reply:
            while piece := reply.read(2**20):
                last = piece
                time.sleep(0.12)
        slow.close()

        assert last.endswith(b"true}")
        assert_settles(proxy)


def test_a_provider_that_keeps_talking_may_take_longer_than_idle_timeout(serve, provider):
    async def trickle(_received):
        for _ in range(40):
            await asyncio.sleep(0.04)
            yield chat.chunk({"content": "word "})
        yield chat.chunk({}, "stop")

    provider.answer = trickle

    reply = serve(limits={"idle_timeout": "1s"}).post(body(stream=True))

    assert (reply.text.count("word "), "upstream_timeout" in reply.text) == (40, False)


def test_a_provider_that_a_slow_client_holds_up_is_not_silent(serve, provider):
    padded = chat.chunk({"content": " " * 2**19})
    provider.answer = lambda _: [padded] * 48 + [chat.chunk({"content": "end"}, "stop")]
    proxy = serve(limits={"idle_timeout": "0.5s"})

    with request(proxy, body(stream=True)) as slow:
        time.sleep(1.5)
        with response(slow) as reply:
            ending = reply.read()[-1000:]

    assert b'"end"' in ending and b"upstream_timeout" not in ending
