"""What the HTTP client and the event stream must not do by themselves."""

import json
import socket

import pytest

from proxy.relay.connecting import new_socket
from tests.operations.sockets import Listener, body, chunked, read_request
from tests.support import chat
from tests.support.proxies import EMAIL

OK = b"HTTP/1.1 200 OK\r\nconnection: close\r\n"
EMPTY_REPLY = b'content-type: application/json\r\ncontent-length: 14\r\n\r\n{"choices":[]}'


@pytest.fixture
def answering(serve):
    """A proxy whose provider gives these bytes to every request, and the requests that it got."""
    listeners = []

    def start(answer, policy=None):
        def handle(connection):
            received.append(read_request(connection))
            connection.sendall(answer)

        received = []
        listeners.append(Listener(handle))
        url = listeners[-1].url.replace("127.0.0.1", "localhost")  # a jar ignores bare addresses
        return serve(policy, upstreams={"main": {"url": url}}), received

    yield start
    for listener in listeners:
        listener.close()


def test_no_cookie_is_kept_or_passed_on(answering):
    proxy, received = answering(OK + b"set-cookie: visitor=first; Path=/\r\n" + EMPTY_REPLY)

    replies = [proxy.post(body(), headers={"cookie": "own=1"}) for _ in range(2)]

    assert [reply.headers.get("set-cookie") for reply in replies] == [None, None]
    assert [b"cookie" in request.lower() for request in received] == [False, False]
    [transport] = proxy.runtime.upstreams._transports.values()
    assert list(transport.client.cookie_jar) == []


def test_proxy_variables_in_the_environment_are_ignored(serve, provider):
    listener = Listener(read_request)
    names = ("HTTP_PROXY", "http_proxy", "HTTPS_PROXY", "ALL_PROXY")
    env = dict.fromkeys(names, f"http://127.0.0.1:{listener.port}") | {
        "NO_PROXY": "",
        "no_proxy": "",
    }

    reply = serve(flags=[], env=env).post(body())
    listener.close()

    assert EMAIL in reply.text
    assert listener.connections == []


def test_a_reply_header_of_60_kb_is_accepted(answering):
    proxy, _ = answering(OK + b"x-trace: " + b"t" * 60_000 + b"\r\n" + EMPTY_REPLY)

    assert proxy.post(body()).json() == {"choices": []}


@pytest.mark.parametrize("policy", [None, {"mode": "observe"}], ids=["enforce", "observe"])
def test_events_pass_as_they_are(answering, policy):
    text = json.dumps("one\u2028two\u0085three", ensure_ascii=False).encode()
    first = b'data: {"choices":[{"index":0,"delta":{"content":%s}}]}\n\n' % text
    events = [b": keep-alive\n\n", first, chat.chunk({}, "stop"), chat.DONE]
    start = OK + b"content-type: text/event-stream\r\ntransfer-encoding: chunked\r\n\r\n"
    proxy, _ = answering(start + b"".join(map(chunked, [*events, b""])), policy)

    assert proxy.post(body("hello", stream=True)).content == b"".join(events)


def test_connections_to_providers_are_kept_alive():
    with new_socket(600, (socket.AF_INET, socket.SOCK_STREAM, 0, "", ("127.0.0.1", 0))) as made:
        assert made.getsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE)
        assert made.getsockopt(socket.IPPROTO_TCP, socket.TCP_KEEPINTVL) == 60
