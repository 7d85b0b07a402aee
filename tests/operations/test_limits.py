"""Each limit refuses at once, names its key, and lets later requests through."""

import gzip
import socket

import pytest
import zstandard

from proxy.apis import jsonio
from tests.operations.checks import assert_refused, assert_settles, error_of, never_ending
from tests.operations.sockets import PATIENCE, body, chunked, connect, head, request, response
from tests.support import chat
from tests.support.proxies import eventually, keyed_teams

LARGE = body() + b" " * 600_000


def assert_refused_on(client, status, naming):
    with response(client) as reply:
        assert reply.status == status
        assert naming in error_of(reply.read().decode())["message"]
        return reply.headers


@pytest.mark.parametrize(
    ("path", "key"), [("/v1/chat/completions", "body_size"), ("/v1/audio", "upload_size")]
)
def test_a_large_body_is_refused_before_it_has_all_arrived(serve, provider, path, key):
    proxy = serve({"pass_routes": ["POST /v1/audio"]}, limits={key: "1KB"})
    undeclared = head(0, path).replace(b"content-length: 0", b"transfer-encoding: chunked")

    for start in (head(1025, path), undeclared + chunked(b" " * 1025)):
        with connect(proxy, start) as client:
            assert_refused_on(client, 413, f"limits.{key}")

    assert provider.received == []
    assert_settles(proxy)


@pytest.mark.parametrize(
    ("encoding", "pack"), [("gzip", gzip.compress), ("zstd", zstandard.compress)]
)
def test_a_compressed_bomb_is_not_unpacked(serve, encoding, pack):
    ten_gigabytes = pack(bytes(2**22)) * 2500
    proxy = serve(limits={"body_size": "16MB"})

    reply = proxy.post(ten_gigabytes, headers={"content-encoding": encoding})

    assert_refused(reply, 413, "request_too_large", "limits.body_size")


def test_a_teams_rate_is_its_own(serve, provider):
    teams = keyed_teams("slow") | keyed_teams("quick", requests_per_minute=3)
    proxy = serve(teams=teams, limits={"requests_per_minute": 2})

    slow = [proxy.post(body(), key="slow-key") for _ in range(3)]
    quick = [proxy.post(body(), key="quick-key") for _ in range(4)]

    for replies, wait in ((slow, 30), (quick, 20)):
        assert_refused(replies[-1], 429, "rate_limited", "requests_per_minute")
        assert 0 < int(replies[-1].headers["retry-after"]) <= wait
    assert len(provider.received) == 5


def test_open_requests(serve, provider):
    provider.answer = never_ending
    proxy = serve(limits={"open_requests": 2})

    with request(proxy, body()), request(proxy, body()):
        provider.wait_for(2)
        refused = proxy.post(body())
        assert proxy.http.get("/healthz").status_code == 200
    eventually(lambda: not proxy.runtime.open)
    provider.answer = chat.echo

    assert_refused(refused, 503, "overloaded", "limits.open_requests")
    assert refused.headers["retry-after"] == "1"
    assert proxy.post(body()).status_code == 200
    assert_settles(proxy)


def test_open_bodies_refuse_large_requests_but_not_small_ones(serve, provider):
    provider.answer = never_ending
    proxy = serve(limits={"open_bodies": "1MB"})
    packed = {"content-encoding": "gzip"}

    with request(proxy, LARGE):
        provider.wait_for(1)
        provider.answer = chat.echo
        with connect(proxy, head(len(LARGE))) as client:
            assert assert_refused_on(client, 503, "limits.open_bodies")["retry-after"] == "1"
        undeclared = proxy.http.post("/v1/chat/completions", content=iter([LARGE]))
        assert_refused(undeclared, 503, "overloaded", "limits.open_bodies")
        assert_refused(proxy.post(gzip.compress(LARGE), headers=packed), 503, "overloaded")
        assert_refused(proxy.post(body(tiny=[[]] * 20_000)), 503, "overloaded")
        assert proxy.post(body()).status_code == 200
    eventually(lambda: not proxy.runtime.open)

    assert proxy.post(LARGE + b" " * 2**20).status_code == 200  # alone, only `body_size` counts
    assert_settles(proxy)


def test_the_values_in_a_body_count_against_open_bodies(serve, provider):
    provider.answer = never_ending
    proxy = serve({"detect": {"names": "off"}}, limits={"open_bodies": "1MB"})
    emails = " ".join(f"u{number}@x.example" for number in range(2500))

    with request(proxy, LARGE):
        provider.wait_for(1)
        provider.answer = chat.echo
        assert proxy.post(emails.replace("@", " ")).status_code == 200
        assert_refused(proxy.post(emails), 503, "overloaded", "limits.open_bodies")
    eventually(lambda: not proxy.runtime.open)

    assert proxy.post(emails).status_code == 200
    assert_settles(proxy)


def test_running_out_of_memory_refuses_one_request(serve, monkeypatch):
    proxy = serve()

    with monkeypatch.context() as patch:
        patch.setattr(jsonio, "parse_request", lambda _: bytes(2**60))
        assert_refused(proxy.post(body()), 503, "overloaded", "memory")
    assert proxy.post(body()).status_code == 200


def test_held_tool_call(serve, provider):
    async def endless_call(_received):
        function = {"name": "f", "arguments": "withheld " * 100}
        while True:
            yield chat.chunk({"tool_calls": [{"index": 0, "function": function}]})

    provider.answer = endless_call
    proxy = serve(limits={"held_tool_call": "10KB"})

    reply = proxy.post(body(stream=True))

    assert_refused(reply, 200, "upstream_failed", "limits.held_tool_call")
    assert "withheld" not in reply.text
    assert provider.last.closed.wait(PATIENCE)
    assert_settles(proxy)


def test_sse_event(serve, provider):
    provider.answer = lambda _: [chat.chunk({"content": "x" * 2000}, "stop"), chat.DONE]

    reply = serve(limits={"sse_event": "1KB"}).post(body(stream=True))

    assert_refused(reply, 200, "upstream_failed", "limits.sse_event")


def test_total_timeout_ends_a_stream_that_is_never_idle(serve, provider):
    provider.answer = never_ending
    proxy = serve(limits={"total_timeout": "1s"})

    assert_refused(proxy.post(body(stream=True)), 200, "upstream_timeout", "limits.total_timeout")
    assert provider.last.closed.wait(PATIENCE)
    assert_settles(proxy)


def test_scan_timeout(serve, provider):
    proxy = serve(limits={"scan_timeout": "1ms"})

    reply = proxy.post("Ask Ann Lee about it. " * 50_000)

    assert_refused(reply, 503, "detector_failed", "limits.scan_timeout")
    assert provider.received == []
    assert_settles(proxy)


def test_connect_timeout(serve):
    with socket.create_server(("127.0.0.1", 0)) as mute:
        upstreams = {"main": {"url": f"https://127.0.0.1:{mute.getsockname()[1]}/v1"}}
        proxy = serve(upstreams=upstreams, limits={"connect_timeout": "0.2s"})

        assert_refused(proxy.post(body()), 502, "upstream_failed", "limits.connect_timeout")
        assert_settles(proxy)
