"""Google's SDK against the proxy, over sockets."""

import json

import anthropic as anthropic_sdk
import pytest
from google.genai import errors, types

from tests.support import anthropic, gemini
from tests.support.gemini import GENERATE, TEAMS, ask, call, text_of, user
from tests.support.proxies import CARD, EMAIL, NO_TRUST, keyed_teams

SIGNATURE = "CiQB-_9zaWduZWQ="


@pytest.fixture
def start(serve, provider):
    provider.answer = gemini.echo
    return lambda policy=None, **settings: serve(policy, **{"teams": TEAMS, **settings})


@pytest.mark.parametrize("vertex", [False, True], ids=["google-ai", "vertex"])
def test_a_tool_loop_runs_with_real_values_and_the_provider_sees_none(
    start, provider, stream, vertex
):
    sent_to = []

    def send_email(to: str) -> str:
        """Sends an email."""
        sent_to.append(to)
        return f"Delivered to {to}"

    def answer(received):
        token = received.token("email")
        if len(provider.received) == 1:
            signed = call("send_email", {"to": token}, thoughtSignature=SIGNATURE)
            return gemini.reply(received, f"Writing to {token}.", signed)
        return gemini.reply(received, f"Sent to {token}")

    proxy = start()
    provider.answer = answer
    with gemini.client(proxy, vertex=vertex) as sdk:
        chat = sdk.chats.create(model="gemini-3-pro", config={"tools": [send_email]})
        if stream:
            said = text_of(p for c in chat.send_message_stream(f"Mail {EMAIL}") for p in c.parts)
        else:
            said = chat.send_message(f"Mail {EMAIL}").text

    first, second = provider.received
    assert sent_to == [EMAIL] and said.endswith(f"Sent to {EMAIL}")
    assert EMAIL not in first.text + second.text and second.tokens == first.tokens
    assert SIGNATURE in second.text
    assert second.json["contents"][:1] == first.json["contents"]
    assert second.json["systemInstruction"] == first.json["systemInstruction"]
    place = "/v1beta1/projects/acme/locations/europe-west4/publishers/google" if vertex else "/v1"
    assert first.path.startswith(f"{place}/models/gemini-3-pro:")
    key = ("authorization", "Bearer AIza-test") if vertex else ("x-goog-api-key", "AIza-test")
    assert key in first.headers.items()


def test_a_refused_call_raises_with_our_message(start, provider, stream):
    proxy = start()
    provider.answer = lambda r: gemini.reply(r, "Paying.", call("pay", {"card": r.token("card")}))

    with gemini.client(proxy) as sdk, pytest.raises(errors.ClientError, match="tools") as raised:
        ask(sdk, f"My card is {CARD}", stream=stream)

    assert (raised.value.code, raised.value.status) == (403, "PERMISSION_DENIED")
    assert CARD not in str(raised.value)


def test_a_blocked_request_raises_and_nothing_is_sent(start, provider, stream):
    proxy = start({"types": {"card": {"model": "block"}}})

    with gemini.client(proxy) as sdk, pytest.raises(errors.ClientError, match="policy blocks"):
        ask(sdk, f"My card is {CARD}", stream=stream)
    assert not provider.received


def test_a_stream_that_was_cut_raises(start, provider):
    proxy = start()
    provider.answer = lambda _: gemini.as_sse(gemini.chunks("Half of it", split=list)[:-1])

    with gemini.client(proxy) as sdk, pytest.raises(errors.ServerError, match="ended before"):
        ask(sdk, "Hello", stream=True)


def test_an_unresolved_token_and_a_comment_do_not_trip_the_sdk(start, provider):
    forged = "{{email:e_009:0123456789ab}}"
    proxy = start()
    provider.answer = lambda r: [b": keep-alive\n\n", *gemini.reply(r, forged)]

    with gemini.client(proxy) as sdk:
        assert text_of(ask(sdk, EMAIL, stream=True)) == forged
    raw = proxy.post({"contents": [user(EMAIL)]}, "/v1/models/m:streamGenerateContent?alt=sse")
    assert '"coatcheckUnresolved":"email:e_009"' in raw.text


def test_a_stream_without_sse_is_one_json_array(start, provider):
    proxy, path = start(), "/v1beta/models/m:streamGenerateContent"

    events = proxy.post({"contents": [user(f'"]}} {EMAIL}')]}, path).json()

    said = "".join(event["candidates"][0]["content"]["parts"][0]["text"] for event in events)
    assert said == f'"]}} {EMAIL}' and EMAIL not in provider.last.text

    provider.answer = lambda r: gemini.Chunks("application/json", gemini.echo(r)[:-1])
    assert proxy.post({"contents": [user(EMAIL)]}, path).json()[-1]["error"]["code"] == 502


@pytest.mark.parametrize("vertex", [False, True], ids=["google-ai", "vertex"])
def test_embeddings_agree_between_calls_and_tokens_are_counted_masked(start, provider, vertex):
    proxy, vector = start(), {"values": [0.5]}
    provider.answer = lambda _: {
        "embeddings": [vector],
        "predictions": [{"embeddings": vector}],
        "totalTokens": 7,
    }
    with gemini.client(proxy, vertex=vertex) as sdk:
        for text in (EMAIL, f"Card {CARD} of {EMAIL}"):
            result = sdk.models.embed_content(model="gemini-embedding-001", contents=text)
            assert result.embeddings[0].values == [0.5]
        assert sdk.models.count_tokens(model="m", contents=EMAIL).total_tokens == 7

    first, second, counted = provider.received
    assert first.token("email") == second.token("email")
    assert EMAIL not in counted.text and "placeholder" in counted.text
    assert ("systemInstruction" in counted.json) == vertex


def test_a_session_restores_a_token_that_only_a_cache_holds(start, provider):
    proxy, session = start(), {"x-coatcheck-session": "one"}
    proxy.post({"contents": [user(EMAIL)]}, GENERATE, headers=session)
    token = provider.last.token("email")
    provider.answer = lambda _: gemini.whole(token)

    body = {"cachedContent": "cachedContents/1", "contents": [user("Who?")]}
    assert EMAIL in proxy.post(body, GENERATE, headers=session).text
    assert EMAIL not in proxy.post(body, GENERATE, key="another", headers=session).text


@pytest.mark.parametrize("policy", [None, {"mode": "observe"}])
def test_a_teams_key_in_the_query_is_swapped_for_the_held_one(start, provider, policy):
    proxy = start(policy, teams=keyed_teams("a", upstream={"gemini": "main"}))

    response = proxy.http.post(f"{GENERATE}?key=a-key", json={"contents": [user("Hi")]})

    assert response.status_code == 200
    assert (provider.last.path, provider.last.headers["x-goog-api-key"]) == (
        GENERATE,
        "provider-key",
    )
    assert proxy.http.post(f"{GENERATE}?key=b-key", json={}).json()["error"]["code"] == 401


def test_observing_changes_nothing_and_records_the_denial(start, provider, stream):
    proxy = start({"mode": "observe"})
    provider.answer = lambda r: gemini.reply(r, call("pay", {"card": CARD}))

    with gemini.client(proxy) as sdk:
        (part,) = ask(sdk, f"My card is {CARD}", stream=stream)

    assert part.function_call.args == {"card": CARD} and CARD in provider.last.text
    assert proxy.records("denial")


def test_claude_on_vertex_is_masked_and_restored(start, provider):
    proxy = start()
    provider.answer = anthropic.echo
    http = anthropic_sdk.DefaultHttpxClient(verify=NO_TRUST)
    place = {"project_id": "acme", "region": "us-east5", "base_url": f"{proxy.url}/v1"}
    request = {"model": "claude@2026", "messages": [{"role": "user", "content": EMAIL}]}

    with anthropic_sdk.AnthropicVertex(access_token="ya29", http_client=http, **place) as sdk:
        assert sdk.messages.create(max_tokens=9, **request).content[0].text == EMAIL
        with sdk.messages.stream(max_tokens=9, **request) as streamed:
            assert streamed.get_final_text() == EMAIL
        sdk.messages.count_tokens(**request)

    assert not any(EMAIL in received.text for received in provider.received)


def test_no_call_of_googles_sdk_is_taken_for_one_of_openais(serve, provider):
    upstreams = {"main": {"url": provider.url}, "google": {"url": f"{provider.url}/google"}}
    teams = {"default": {"upstream": {"openai": "main", "gemini": "google"}}}
    proxy = serve({"mode": "observe"}, teams=teams, upstreams=upstreams)
    provider.answer, paths = lambda _: {}, ["/v1/models", "/v1/files", "/v1/interactions"]

    for path in paths:
        proxy.http.get(path, headers={"x-goog-api-key": "AIza-test"})

    assert [received.path for received in provider.received] == [f"/v1/google{p}" for p in paths]


def test_a_file_that_does_not_name_gemini_sends_it_nowhere(serve, provider):
    error = serve().post({"contents": [user("Hi")]}, GENERATE).json()["error"]

    assert (error["status"], provider.received) == ("NOT_FOUND", [])
    assert "no `upstream` for the gemini APIs" in error["message"]


def test_a_route_that_such_a_file_passes_still_reaches_its_upstream(serve, provider):
    provider.answer = lambda _: {}
    proxy = serve({"pass_routes": ["POST /v1/models/m:generateContent"]})

    assert proxy.post({}, "/v1/models/m:generateContent").status_code == 200


def test_json_output_is_escaped_and_its_schema_takes_tokens(start, provider, stream):
    proxy = start({"types": {"custom:alias": {"terms": ['Big "Al"']}}})
    provider.answer = lambda r: gemini.reply(r, json.dumps({"who": r.tokens[0]}))
    schema = types.Schema(type="OBJECT", properties={"who": {"type": "STRING", "max_length": 9}})

    with gemini.client(proxy) as sdk:
        options = {"response_mime_type": "application/json", "response_schema": schema}
        parts = ask(sdk, 'Call Big "Al"', stream=stream, **options)

    assert json.loads(text_of(parts)) == {"who": 'Big "Al"'}
    who = provider.last.json["generationConfig"]["responseSchema"]["properties"]["who"]
    assert who.keys() == {"type", "description"}
