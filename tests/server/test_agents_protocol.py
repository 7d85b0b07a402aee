"""What coding agents need of HTTP: their paths, their headers, and an unlabelled stream."""

import asyncio
import json

import pytest

from proxy.config.loading import load_config
from proxy.errors import SetupError
from tests.support import anthropic, chat, responses
from tests.support.proxies import EMAIL, write_config

SESSION = "01a2bf93-4155-7782-9201-415555013219"
AGENTS_HEADERS = {
    "session-id": SESSION,
    "originator": "codex_exec",
    "version": "0.177.3",
    "chatgpt-account-id": "6f1d2c3b-0a94-4b7e-8c55-2e7d9f10ab34",
    "x-openai-internal-codex-responses-lite": "true",
    "x-codex-routing-hint": "model=gpt-6.3-astra",
    "x-claude-code-session-id": SESSION,
    "x-session-affinity": "ses_d406c33ffffeFaH2RRfpacf9pn",
}


@pytest.mark.parametrize("prefix", ["", "/teams/default"])
@pytest.mark.parametrize(
    ("path", "answer"), [("/messages", anthropic.echo), ("/chat/completions", chat.echo)]
)
def test_a_route_is_the_same_without_v1(serve, provider, prefix, path, answer):
    provider.answer = answer

    reply = serve().post(f"Write to {EMAIL}", prefix + path)

    assert EMAIL in reply.text
    assert (provider.last.path, EMAIL in provider.last.text) == (f"/v1{path}", False)


def test_the_agents_headers_go_on_unchanged(serve, provider):
    paths = {"x-codex-turn-metadata": '{"workspaces": {"/home/mira/shop": {}}}'}
    body = {"model": "m", "messages": [chat.user("Hello")], "prompt_cache_key": SESSION}

    serve().post(body, headers=AGENTS_HEADERS | paths)

    assert provider.last.headers.items() >= AGENTS_HEADERS.items()
    assert "x-codex-turn-metadata" not in provider.last.headers


def test_a_value_in_one_of_them_does_not(serve, provider):
    names = ("session-id", "originator", "x-openai-internal-user")

    serve().post("Hello", headers=dict.fromkeys(names, EMAIL))

    assert [EMAIL in provider.last.headers[name] for name in names] == [False] * 3


def test_an_upstream_names_further_headers(serve, provider):
    upstream = {"url": provider.url, "forward_headers": ["X-Route", "gate-*"]}
    credential = "Bearer sk-proj-4f9Qz7Lm2Xw8Rt5Vb1Nc6Hd3Jk0Ys9Ae"
    headers = {"x-route": "eu", "gate-auth": credential, "gate-user": EMAIL, "x-other": "1"}

    serve(upstreams={"main": upstream}).post("Hello", headers=headers)

    got = provider.last.headers
    assert (got["x-route"], got["gate-auth"]) == ("eu", credential)
    assert EMAIL not in got["gate-user"] and "x-other" not in got


@pytest.mark.parametrize(
    "name", ["*", "x-*", "Authorization", "content-length", "x-coatcheck-types", "a b", "a*b"]
)
def test_a_header_that_cannot_be_forwarded_is_a_configuration_error(tmp_path, provider, name):
    upstreams = {"main": {"url": provider.url, "forward_headers": [name]}}

    with pytest.raises(SetupError, match="forward_headers"):
        load_config(write_config(tmp_path, provider, upstreams=upstreams))


def unlabelled(body_for):
    """aiohttp would add a Content-Type, so the reply is written to the socket."""

    async def answer(received):
        body = body_for(received)
        head = b"HTTP/1.1 200 OK\r\ncontent-length: %d\r\n\r\n" % len(body)
        received.request.transport.write(head + body)
        await asyncio.Event().wait()

    return answer


def test_a_reply_with_no_content_type_is_read_as_it_was_asked_for(serve, provider, stream):
    def body_for(received):
        reply = responses.reply(received, responses.message(received.token("email")))
        return b"".join(reply) if stream else json.dumps(reply).encode()

    provider.answer = unlabelled(body_for)

    reply = serve().post({"model": "m", "input": EMAIL, "stream": stream}, "/v1/responses")

    assert (reply.status_code, EMAIL in reply.text) == (200, True)
    assert (reply.headers.get("content-type") == "text/event-stream") == stream
