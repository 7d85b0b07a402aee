"""A turn that the provider wrote goes back as it wrote it. Any other is masked."""

import pytest

from tests.support import anthropic, bedrock, chat, gemini, responses
from tests.support.anthropic import text
from tests.support.chat import user
from tests.support.proxies import EMAIL, OTHER_EMAIL, eventually, keyed_teams

FOUND = "press@harbour-museum.example"  # what the provider came up with


def assistant(content):
    return {"role": "assistant", "content": content}


def say(proxy, *messages, **options):
    reply = proxy.post({"model": "m", "messages": list(messages)}, **options)
    return reply.json()["choices"][0]["message"]["content"]


def searched(token):
    result = {"type": "web_search_result", "url": "https://x.example", "title": f"Write to {FOUND}"}
    query = {"query": f"{token} {FOUND}", "limit": 3}
    return [
        {"type": "thinking", "thinking": f"Look up {token}", "signature": "c2ln"},
        {"type": "server_tool_use", "id": "srv_1", "name": "web_search", "input": query},
        {"type": "web_search_tool_result", "tool_use_id": "srv_1", "content": [result]},
        text(f"{token} should write to {FOUND}."),
        anthropic.tool_use("send_email", {"to": FOUND, "cc": token}),
    ]


def test_a_searched_turn_goes_back_to_the_letter_on_another_replica(serve, provider, stream):
    first, second = serve(), serve()
    provider.answer = lambda r: anthropic.reply(r, *searched(r.token("email")))
    messages = [user(f"I am {EMAIL}")]

    blocks = [b.to_dict() for b in anthropic.ask(first, messages, stream=stream).content]
    token = provider.last.token("email")
    blocks[-1]["input"] = dict(reversed(blocks[-1]["input"].items()))  # as clients reorder keys
    anthropic.ask(second, [*messages, assistant(blocks), user(f"Ask {FOUND}")], stream=stream)

    _, replayed, last = provider.last.json["messages"]
    assert blocks[3]["text"] == f"{EMAIL} should write to {FOUND}."
    assert replayed["content"] == searched(token)
    assert EMAIL not in provider.last.text and FOUND not in last["content"]


@pytest.mark.parametrize("policy", [None, {"tokens": {"style": "short"}}])
@pytest.mark.parametrize("headers", [None, {"x-coatcheck-session": "one"}])
def test_a_conversation_keeps_its_prefix_and_its_ids(serve, provider, policy, headers):
    proxy, messages, written = serve(policy), [], []

    def answer(received):
        written.append(f"{received.json['messages'][-1]['content']} or {len(written)}{FOUND}?")
        return chat.reply(received, written[-1])

    provider.answer = answer
    for said in (EMAIL, OTHER_EMAIL, f"0{FOUND}", "Thanks"):
        messages += [user(said), assistant(say(proxy, *messages, user(said), headers=headers))]

    sent = provider.last.json["messages"]
    assert [m["content"] for m in sent if m["role"] == "assistant"] == written[:-1]
    assert all(r.json["messages"] == sent[: len(r.json["messages"])] for r in provider.received)
    assert EMAIL not in provider.last.text and OTHER_EMAIL not in provider.last.text


def test_a_plain_reply_is_known_to_another_replica_a_moment_later(serve, provider):
    first, second = serve(), serve()
    provider.answer = lambda r: chat.reply(r, f"Write to {FOUND}")
    said = say(first, user("Hello"))
    provider.answer = chat.echo

    eventually(lambda: say(second, assistant(said), user("Thanks")) and FOUND in provider.last.text)


def test_a_turn_that_the_app_wrote_or_changed_is_masked(serve, provider):
    proxy = serve()
    provider.answer = lambda r: chat.reply(r, f"{r.token('email')}, write to {FOUND}")
    said = say(proxy, user(EMAIL))

    for history in (
        [user(EMAIL), assistant(f"Write to {FOUND}")],
        [user(EMAIL), assistant(f"{said} or {OTHER_EMAIL}")],
        [user(EMAIL), assistant(said.replace(EMAIL, OTHER_EMAIL))],
        [user(EMAIL), user(said)],
        [assistant(said)],  # nothing now says that a restore wrote its first address
    ):
        say(proxy, *history, user("Go on"))
        assert not any(value in provider.last.text for value in (FOUND, EMAIL, OTHER_EMAIL))


def test_a_repeated_key_hides_nothing_in_a_known_call(serve, provider):
    proxy = serve()
    provider.answer = lambda r: chat.reply(r, None, [chat.call("mail", {"to": FOUND})])
    proxy.post("Hello")

    spoilt = chat.call("mail", f'{{"to": "{EMAIL}", "to": "{FOUND}"}}')
    proxy.post({"messages": [{"role": "assistant", "tool_calls": [spoilt]}]})

    assert EMAIL not in provider.last.text


def test_it_holds_only_for_the_same_caller_and_upstream(serve, provider):
    upstreams = {"main": {"url": provider.url}, "other": {"url": provider.url + "/other/v1"}}
    teams = keyed_teams("a", "b", upstream={"openai": "main", "anthropic": "other"})
    proxy = serve(teams=teams, upstreams=upstreams)
    provider.answer = lambda r: chat.reply(r, f"Write to {FOUND}")
    body = {"messages": [assistant(say(proxy, user("Hello"), key="a-key"))]}
    provider.answer = lambda _: {}

    proxy.post(body, key="a-key")
    proxy.post(body, key="b-key")
    proxy.post(body, "/v1/messages", key="a-key")

    assert [FOUND in received.text for received in provider.received[1:]] == [True, False, False]


def test_a_blocked_type_in_the_providers_own_words_does_not_end_the_conversation(serve, provider):
    proxy = serve({"types": {"email": {"model": "block"}}})
    provider.answer = lambda r: chat.reply(r, f"Write to {FOUND}")

    assert say(proxy, user("Hi"), assistant(say(proxy, user("Hi"))), user("Thanks"))


def test_responses_gemini_and_converse_do_the_same(serve, provider, monkeypatch, stream):
    for name, value in bedrock.ENVIRONMENT.items():
        monkeypatch.setenv(name, value)
    families = dict.fromkeys(("openai", "gemini", "bedrock"), "main")
    proxy = serve(teams={"default": {"upstream": families}})

    def written(received):
        return f"{received.token('email')}: write to {FOUND} today."

    def assert_replayed(pieces):
        assert "".join(pieces) == written(provider.last) and EMAIL not in provider.last.text

    provider.answer = lambda r: responses.reply(r, responses.message(written(r)))
    said = responses.ask(proxy.client(), EMAIL, stream=stream, store=False).output_text
    responses.ask(proxy.client(), [user(EMAIL), assistant(said)], store=False)
    assert_replayed(provider.last.json["input"][1]["content"])

    provider.answer = lambda r: bedrock.reply(r, written(r))
    with bedrock.client(proxy) as sdk:
        blocks, _ = bedrock.converse(sdk, EMAIL, stream=stream)
        bedrock.converse(sdk, [bedrock.user(EMAIL), bedrock.assistant(*blocks)])
    assert_replayed(provider.last.json["messages"][1]["content"][0]["text"])

    def in_clauses(received):
        if "stream" not in received.path:
            return gemini.whole(written(received))
        return gemini.as_sse(gemini.chunks(written(received), split=lambda t: t.partition("write")))

    provider.answer = in_clauses
    with gemini.client(proxy) as sdk:
        parts = gemini.ask(sdk, EMAIL, stream=stream)
        gemini.ask(sdk, [gemini.user(EMAIL), *(gemini.model(part.text) for part in parts)])
    assert_replayed(turn["parts"][0]["text"] for turn in provider.last.json["contents"][1:])
