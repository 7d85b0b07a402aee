"""Bad input gets a clear refusal, and all else crosses the proxy honestly."""

import asyncio
import gzip
import http.client
import json
import socket
import threading

import openai
import pytest
import zstandard
from aiohttp import web

from proxy.detect.detector import Detector
from tests.support import chat
from tests.support.provider import sse
from tests.support.proxies import CARD, EMAIL

BODY = json.dumps({"model": "m", "messages": [chat.user(f"mail {EMAIL}")]}).encode()


def content(reply):
    return reply.json()["choices"][0]["message"]["content"]


@pytest.mark.parametrize(
    ("body", "encoding"),
    [
        (gzip.compress(BODY), "GZIP"),
        (zstandard.compress(BODY[:30]) + zstandard.compress(BODY[30:]), "zstd"),
        (b"\xef\xbb\xbf" + BODY, "identity"),
    ],
    ids=["gzip", "zstd", "bom"],
)
def test_an_encoded_body_is_read(serve, provider, body, encoding):
    reply = serve().post(body, headers={"content-encoding": encoding})

    assert content(reply) == f"mail {EMAIL}"
    assert provider.last.tokens and "content-encoding" not in provider.last.headers


def test_bad_input_is_refused_and_nothing_is_sent(serve, provider):
    proxy = serve(limits={"body_size": "1MB"})
    image = {"messages": [chat.user([{"type": "image_url", "image_url": {"url": EMAIL}}])]}
    cases = [
        (BODY[:-9], {}, 400, "not valid JSON"),
        (b"", {}, 400, "not valid JSON"),
        (b"[" + BODY + b"]", {}, 400, "JSON object"),
        (BODY.decode().encode("utf-16"), {}, 400, "UTF-8"),
        (b'{"a":' * 201 + b"1" + b"}" * 201, {}, 400, "200 levels"),
        (b"[" * 100_000, {}, 400, "200 levels"),
        (BODY + b" " * 2**20, {}, 413, "body_size"),
        (gzip.compress(BODY + b" " * 2**20), {"content-encoding": "gzip"}, 413, "body_size"),
        (zstandard.compress(BODY + b" " * 2**24), {"content-encoding": "zstd"}, 413, "body_size"),
        (BODY, {"content-encoding": "gzip"}, 400, "not valid gzip"),
        (BODY, {"content-encoding": "br"}, 415, "Content-Encoding"),
        (image, {}, 400, "--allow-attachments"),
        (BODY, {"x-coatcheck-session": EMAIL + " x"}, 400, "X-Coatcheck-Session"),
        (BODY, {"x-coatcheck-corpus": "kb"}, 400, "corpora"),
        (BODY, {"x-coatcheck-types": EMAIL}, 400, "X-Coatcheck-Types"),
    ]
    for body, headers, status, cause in cases:
        reply = proxy.post(body, headers=headers)

        assert (reply.status_code, cause in reply.json()["error"]["message"]) == (status, True), (
            cause
        )
        assert "larkfield" not in reply.text
    assert provider.received == []
    assert [r["action"] for r in proxy.records("request")] == ["refused"] * len(cases)


def test_nesting_up_to_the_limit_is_masked(serve, provider):
    nested = b'{"a":' * 199 + json.dumps(f"\ud83e {EMAIL}").encode() + b"}" * 199

    assert serve().post(BODY[:-1] + b', "x":' + nested + b"}").status_code == 200
    assert EMAIL not in provider.last.text


@pytest.mark.parametrize(
    "path", ["/v1/some-new-route", f"/v1/people/{EMAIL}", "/some-new-route", "/"]
)
def test_an_unknown_route_is_refused(serve, provider, path):
    reply = serve().post(BODY, path)

    assert (reply.status_code, reply.json()["error"]["code"]) == (404, "unknown_route")
    assert EMAIL not in reply.text and provider.received == []


def test_a_passed_route_is_forwarded_unread_and_audited(serve, provider):
    provider.answer = lambda got: web.Response(body=got.raw[::-1], content_type="audio/mpeg")
    proxy = serve({"pass_routes": ["POST /v1/audio/*"]})

    reply = proxy.post(b"\xff\x00raw", "/v1/audio/speech?voice=a", headers={"content-type": "a/b"})

    assert (reply.content, reply.headers["content-type"]) == (b"war\x00\xff", "audio/mpeg")
    assert (provider.last.path, provider.last.headers["content-type"]) == (
        "/v1/audio/speech?voice=a",
        "a/b",
    )
    assert [(r["route"], r["action"]) for r in proxy.records("request")] == [
        ("POST /v1/audio/speech", "passed_unread")
    ]
    assert proxy.post(b"x", "/v1/audio/%2e%2e/other").status_code == 404


@pytest.mark.parametrize("failure", [ValueError(EMAIL), TimeoutError()])
def test_a_failed_detector_refuses_the_request(serve, provider, monkeypatch, failure):
    def fail(*_):
        raise failure

    proxy = serve()
    monkeypatch.setattr(Detector, "find", fail)
    reply = proxy.post(BODY)

    assert (reply.status_code, reply.json()["error"]["code"]) == (503, "detector_failed")
    assert EMAIL not in reply.text and provider.received == []


def test_the_rest_is_untouched_both_ways(serve, provider):
    rest = b'"seed":4155550142,"x_id":36893488147419103233,"x_ratio":0.10000000000000000001,"z":-0'
    provider.answer = lambda got: web.Response(body=b"{" + rest + b',"s":"\\ud83e"}')

    reply = serve().post(
        b'{"user":"a",' + rest + b',"messages":[{"content":"cut \\ud83e ' + EMAIL.encode() + b'"}]}'
    )

    assert rest in provider.last.raw and b"cut \\ud83e {{email" in provider.last.raw
    assert reply.content == b"{" + rest + b',"s":"\\ud83e"}'


def test_a_shadowed_duplicate_key_is_not_forwarded(serve, provider):
    serve().post(BODY[:-1] + b', "messages": [{"role": "user", "content": "hi"}]}')

    assert provider.last.json["messages"] == [chat.user("hi")] and EMAIL not in provider.last.text


def test_only_listed_headers_cross(serve, provider):
    returned = {"x-request-id": "r1", "x-ratelimit-remaining-tokens": "9", "openai-version": "1"}
    dropped = {"set-cookie": "a=b", "etag": "x", "x-coatcheck-masked": "forged"}
    provider.answer = lambda got: web.json_response(chat.echo(got), headers=returned | dropped)
    private = {"cookie": "c", "x-forwarded-for": "f", "x-user": EMAIL, "user-agent": EMAIL}
    proxy = serve()

    for _ in range(2):
        reply = proxy.post(
            f"{EMAIL} {CARD} {EMAIL} b@x.example",
            f"/v1/chat/completions?api-version=1&who={EMAIL}",
            headers={**private, "openai-project": "p", "x-coatcheck-session": "s"},
        )

    sent = provider.last.headers
    assert provider.last.path == "/v1/chat/completions?api-version=1"
    assert (sent["authorization"], sent["openai-project"]) == ("Bearer sk-test", "p")
    assert not {"cookie", "x-forwarded-for", "x-coatcheck-session"} & set(sent)
    assert EMAIL not in str(sent)
    assert returned.items() <= dict(reply.headers).items()
    assert not {"set-cookie", "etag", "server"} & set(reply.headers)
    assert reply.headers["x-coatcheck-masked"] == "card=1, email=2"
    assert reply.headers["x-coatcheck-request-id"] == proxy.records("request")[-1]["request_id"]


def test_a_providers_error_is_relayed(serve, provider, stream):
    error = {"error": {"type": "rate_limit_error", "message": "slow down"}}
    provider.answer = lambda got: web.json_response(error, status=429, headers={"retry-after": "7"})

    reply = serve().post({"messages": [], "stream": stream})

    assert (reply.status_code, reply.json(), reply.headers["retry-after"]) == (429, error, "7")


def test_a_redirect_is_not_passed_on_for_the_sdk_to_follow(serve, provider):
    provider.answer = lambda got: web.Response(status=307, headers={"location": provider.url})

    reply = serve().post(BODY)

    assert (reply.status_code, len(provider.received)) == (502, 1)
    assert "location" not in reply.headers


def test_an_unreachable_provider_is_502_and_a_silent_one_504(serve, provider):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        closed = {"main": {"url": f"http://127.0.0.1:{unused.getsockname()[1]}/v1"}}
        assert serve(upstreams=closed).post(BODY).status_code == 502

    provider.answer = lambda got: asyncio.sleep(60)
    assert serve(folder="other", limits={"idle_timeout": "0.2s"}).post(BODY).status_code == 504


def test_a_slow_provider_is_waited_for(serve, provider):
    async def slow(received):
        await asyncio.sleep(5.5)  # past the default timeout of common HTTP clients
        return chat.echo(received)

    provider.answer = slow

    assert content(serve().post("hello")) == "hello"


def test_text_is_sent_on_as_it_comes(serve, provider):
    received_hello = threading.Event()

    async def answer(received):
        yield chat.chunk({"content": "Hello "})
        assert await asyncio.to_thread(received_hello.wait, 20)
        yield chat.chunk({"content": received.tokens[0]}, "stop")

    provider.answer = answer
    texts = []
    for chunk in (
        serve()
        .client()
        .chat.completions.create(model="m", messages=[chat.user(EMAIL)], stream=True)
    ):
        texts.append(chunk.choices[0].delta.content)
        received_hello.set()

    assert texts == ["Hello ", EMAIL]


def test_any_framing_is_read_and_comments_are_relayed(serve, provider):
    def answer(received):
        data = json.dumps(
            {"choices": [{"index": 0, "delta": {"content": f"né {received.tokens[0]}"}}]},
            ensure_ascii=False,
        )
        return [
            bytes([byte])
            for byte in f": ping\r\n\r\ndata:{data}\r\n\r\ndata:[DONE]\r\n\r\n".encode()
        ]

    provider.answer = answer
    comment, *events, done, rest = serve().post(BODY).text.split("\n\n")

    assert (comment, done, rest) == (": ping", "data: [DONE]", "")
    chunks = [json.loads(event.removeprefix("data: ")) for event in events]
    assert "".join(chunk["choices"][0]["delta"]["content"] for chunk in chunks) == f"né {EMAIL}"


@pytest.mark.parametrize(
    "ending", [[], [sse({"error": {"message": "overloaded"}})], [sse("garbage")]]
)
def test_a_broken_stream_never_looks_finished(serve, provider, ending):
    provider.answer = lambda got: [chat.chunk({"content": "The total is {"}), *ending]
    proxy, texts = serve(), []

    with pytest.raises(openai.APIError):
        for chunk in proxy.client().chat.completions.create(model="m", messages=[], stream=True):
            texts.append(chunk.choices[0].delta.content)

    assert "".join(texts) == "The total is {"
    assert "[DONE]" not in proxy.post(BODY).text


def test_an_unresolved_token_is_flagged(serve, provider):
    text = "Not {{email:e_001:000000000000}}."
    provider.answer = lambda got: chat.reply(got, text)
    proxy = serve()

    whole = proxy.post(BODY)
    streamed = proxy.post(BODY[:-1] + b', "stream": true}')

    assert (content(whole), whole.headers["x-coatcheck-unresolved"]) == (text, "email:e_001")
    assert streamed.text.endswith(": X-Coatcheck-Unresolved: email:e_001\n\ndata: [DONE]\n\n")
    assert [record["token"] for record in proxy.records("unresolved")] == ["email:e_001"] * 2
    assert chat.ask(proxy.client(), EMAIL, stream=True).content == text


@pytest.mark.parametrize("chunks_first", [0, 1])
def test_a_client_that_hangs_up_ends_the_call_to_the_provider(serve, provider, chunks_first):
    async def endless(_received):
        yield chat.chunk({"content": "a"})
        await asyncio.sleep(60)

    proxy = serve(limits={"open_requests": 2})
    provider.answer = endless if chunks_first else lambda got: asyncio.sleep(60)
    for count in range(1, 6):
        connection = http.client.HTTPConnection(proxy.url.removeprefix("http://"))
        connection.request("POST", "/v1/chat/completions", BODY)
        provider.wait_for(count)
        if chunks_first:
            connection.getresponse().close()
        connection.close()

        assert provider.last.closed.wait(10)

    provider.answer = chat.echo
    assert proxy.post(BODY).status_code == 200


def test_an_offer_of_http2_does_not_lose_the_body(serve):
    offer = {"connection": "Upgrade, HTTP2-Settings", "upgrade": "h2c", "http2-settings": "AAE"}

    assert content(serve().post(BODY, headers=offer)) == f"mail {EMAIL}"


def test_health_and_readiness(serve):
    proxy = serve()

    assert [proxy.http.get(path).status_code for path in ("/healthz", "/readyz")] == [200, 200]
