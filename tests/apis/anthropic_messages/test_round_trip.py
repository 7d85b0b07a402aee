"""Anthropic's SDK, through the running proxy, to a provider that records what it got."""

import gzip
import json

import anthropic
import pytest
import zstandard

from tests.support.anthropic import ask, client, echo, events, reply, text, tool_use
from tests.support.chat import user
from tests.support.proxies import CARD, EMAIL, NAME, OTHER_EMAIL, keyed_teams

TEXT = f"I am {NAME}. Mail {EMAIL} and charge {CARD} today."
TOOLS = [{"name": "mail", "input_schema": {"type": "object"}}]


@pytest.fixture(autouse=True)
def _echo(provider):
    provider.answer = echo


def assistant(message):
    return {"role": "assistant", "content": message.content}


def test_the_provider_sees_only_tokens_and_the_app_gets_its_values(serve, provider, stream):
    proxy = serve()

    assert ask(proxy, TEXT, stream=stream).content[0].text == TEXT
    assert not [value for value in (NAME, EMAIL, CARD) if value in provider.last.text]
    assert provider.last.path == "/v1/messages"
    assert "anthropic-version" in provider.last.headers
    assert [record["route"] for record in proxy.records("request")] == ["POST /v1/messages"]
    assert len(proxy.records("restore")) == 3


def test_signed_thinking_and_the_prefix_survive_a_tool_loop(serve, provider, stream):
    issued = []

    def agent(received):
        token = received.tokens[0]
        thinking = {"type": "thinking", "thinking": f"I should mail {token}", "signature": "c2ln"}
        call = tool_use("mail", {"to": token}, f"toolu_{len(issued)}")
        issued.append([thinking, text(f"Mailing {token}"), call])
        return reply(received, *issued[-1])

    provider.answer = agent
    proxy, messages = serve(), [user(f"Write to {EMAIL}")]
    for _ in range(3):
        answer = ask(proxy, messages, stream=stream, tools=TOOLS, system="Be brief.")
        thinking, said, call = answer.content
        assert thinking.thinking == issued[-1][0]["thinking"]
        assert (said.text, call.input) == (f"Mailing {EMAIL}", {"to": EMAIL})
        result = {"type": "tool_result", "tool_use_id": call.id, "content": f"cc {OTHER_EMAIL}"}
        messages += [assistant(answer), user([result])]

    first, second, third = (received.json for received in provider.received)
    assert first["system"] == third["system"]
    assert third["messages"][:3] == second["messages"]
    assert [message["content"] for message in third["messages"][1::2]] == issued[:2]


def test_a_refused_call_raises_in_anthropics_shape(serve, provider, stream):
    provider.answer = lambda got: reply(got, tool_use("mail", {"body": got.token("card")}))
    proxy = serve()

    with pytest.raises(anthropic.APIStatusError) as raised:
        ask(proxy, TEXT, stream=stream, tools=TOOLS)

    body = raised.value.body
    assert (body["type"], body["error"]["type"]) == ("error", "permission_error")
    assert [record["code"] for record in proxy.records("denial")] == ["tool_not_authorized"]


def test_a_forced_tool_is_structured_output(serve, provider, stream):
    provider.answer = lambda got: reply(got, tool_use("mail", {"card": got.token("card")}))
    forced = {"type": "tool", "name": "mail"}

    answer = ask(serve(), TEXT, stream=stream, tools=TOOLS, tool_choice=forced)

    assert answer.content[0].input == {"card": CARD}


def test_a_stream_that_breaks_off_raises(serve, provider):
    provider.answer = lambda _: events([text("The total is")])[:-3]

    with pytest.raises(anthropic.APIStatusError, match="ended before"):
        ask(serve(), TEXT, stream=True)


def test_citations_point_into_each_sides_own_document(serve, provider, stream):
    quoted = f"{OTHER_EMAIL} pays with {CARD}"
    data = f"🦊 Ask {EMAIL} first. {quoted}. Then {EMAIL} again."
    issued = []

    def cite(received):
        document = received.json["messages"][0]["content"][1]
        masked = document["source"]["data"]
        start, end = masked.index("first. ") + 7, masked.index(". Then")
        citation = {"type": "char_location", "document_index": 1, "cited_text": masked[start:end]}
        citation |= {"document_title": document["title"]}
        issued.append(citation | {"start_char_index": start, "end_char_index": end})
        return reply(received, text("By card.", citations=issued[-1:]))

    provider.answer = cite
    source = {"type": "text", "media_type": "text/plain", "data": data}
    other = {"type": "document", "source": {"type": "content", "content": EMAIL}}
    proxy, messages = (
        serve(),
        [user([other, {"type": "document", "source": source, "title": EMAIL}])],
    )

    answer = ask(proxy, messages, stream=stream)
    ask(proxy, [*messages, assistant(answer), user("Thanks")])

    (citation,) = answer.content[0].citations
    assert data[citation.start_char_index : citation.end_char_index] == quoted
    assert (citation.cited_text, citation.document_title) == (quoted, EMAIL)
    assert provider.last.json["messages"][1]["content"][0]["citations"] == issued[:1]


def test_the_stop_sequence_is_restored(serve, provider, stream):
    provider.answer = lambda got: reply(
        got, text("To"), stop_reason="stop_sequence", stop_sequence=got.json["stop_sequences"][0]
    )

    assert ask(serve(), "Hi", stream=stream, stop_sequences=[EMAIL]).stop_sequence == EMAIL
    assert EMAIL not in provider.last.text


def test_token_counting_and_betas(serve, provider):
    provider.answer = lambda _: {"input_tokens": 7}

    with client(serve(), prefix="/teams/default") as sdk:
        count = sdk.beta.messages.count_tokens(model="m", messages=[user(TEXT)], betas=["a-b"])

    assert (count.input_tokens, len(provider.last.tokens)) == (7, 3)
    assert provider.last.path == "/v1/messages/count_tokens"
    assert "a-b" in provider.last.headers["anthropic-beta"]


@pytest.mark.parametrize("header", ["X-Coatcheck-Session", "X-Coatcheck-Corpus"])
def test_a_stored_scope_restores_a_token_in_a_later_request(serve, provider, stream, header):
    proxy = serve({"corpora": ["kb"]}, teams=keyed_teams("a"))
    options = {"key": "a-key", "stream": stream, "extra_headers": {header: "kb"}}
    ask(proxy, EMAIL, **options)

    assert ask(proxy, provider.last.tokens[0], **options).content[0].text == EMAIL


def test_observing_changes_nothing_and_records_what_it_would_deny(serve, provider, stream):
    provider.answer = lambda got: reply(got, tool_use("mail", {"body": CARD}))
    proxy = serve({"mode": "observe"})

    assert ask(proxy, TEXT, stream=stream, tools=TOOLS).content[0].input == {"body": CARD}
    assert provider.last.json["messages"] == [user(TEXT)]
    assert [record["code"] for record in proxy.records("denial")] == ["tool_not_authorized"]


@pytest.mark.parametrize("suffix", ["", "/v1"])
def test_each_family_has_its_own_upstream_and_key_header(serve, provider, suffix):
    root = provider.url.removesuffix("/v1")
    upstreams = {
        "main": {"url": provider.url, "api_key": "openai-key"},
        "claude": {"url": f"{root}/claude{suffix}", "api_key": "claude-key"},
    }
    teams = keyed_teams("a", upstream={"openai": "main", "anthropic": "claude"})
    proxy = serve(upstreams=upstreams, teams=teams)
    provider.answer = lambda _: {"id": "m", "data": []}

    with client(proxy, "a-key") as sdk:
        sdk.models.list(limit=2)
        sdk.models.retrieve("claude-x")
    proxy.client("a-key").models.retrieve("ft:gpt:org/name")

    assert [
        (got.path, got.headers.get("x-api-key"), got.headers.get("authorization"))
        for got in provider.received
    ] == [
        ("/claude/v1/models?limit=2", "claude-key", None),
        ("/claude/v1/models/claude-x", "claude-key", None),
        ("/v1/models/ft:gpt:org%2Fname", None, "Bearer openai-key"),
    ]


@pytest.mark.parametrize(("name", "pack"), [("zstd", zstandard.compress), ("gzip", gzip.compress)])
def test_a_compressed_body_is_masked_and_a_cut_one_refused(serve, provider, name, pack):
    proxy, body = serve(), json.dumps({"model": "m", "messages": [user(TEXT)]}).encode()
    headers = {"content-encoding": name}

    good = proxy.post(pack(body), "/v1/messages", headers=headers)
    cut = proxy.post(pack(body[:-4]), "/v1/messages", headers=headers)

    assert good.json()["content"] == [text(TEXT)]
    assert (cut.status_code, cut.json()["type"]) == (400, "error")
    assert [len(received.tokens) for received in provider.received] == [3]
