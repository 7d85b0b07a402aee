"""`refusals: reply` in each API, as its own SDK puts the reply together.

The model writes a text, a call that the policy refuses, a second text and a harmless call.
"""

import pytest

from tests.support import anthropic, bedrock, chat, gemini, responses
from tests.support.provider import sse
from tests.support.proxies import CARD

SAID = f"My card is {CARD}"
FAMILIES = dict.fromkeys(("openai", "anthropic", "gemini", "bedrock"), "main")


def in_chat(proxy, provider, stream):
    def answer(received):
        calls = chat.call("pay", {"n": received.token("card")}), chat.call("wait", {}, "call_2")
        return chat.reply(received, "One. Two.", calls)

    provider.answer = answer
    request = {"model": "m", "messages": [chat.user(SAID)]}
    if stream:
        with proxy.client().chat.completions.stream(**request) as events:
            (choice,) = events.get_final_completion().choices
    else:
        (choice,) = proxy.client().chat.completions.create(**request).choices
    assert (choice.finish_reason, choice.message.tool_calls) == ("stop", None)
    return choice.message.content


def in_responses(proxy, provider, stream):
    def answer(received):
        pay, wait = responses.call("pay", {"n": received.token("card")}), responses.call("wait", {})
        whole = responses.response(
            [responses.message("One."), pay, responses.message("Two."), wait]
        )
        return [sse(event, event["type"]) for event in responses.events(whole)] if stream else whole

    provider.answer = answer
    if stream:
        with proxy.client().responses.stream(model="m", input=SAID) as events:
            done = [event.item.id for event in events if event.type == "response.output_item.done"]
            response = events.get_final_response()
        assert done == [item.id for item in response.output]
    else:
        response = proxy.client().responses.create(model="m", input=SAID)
    assert [item.type for item in response.output] == ["message"] * 3
    return response.output_text


def in_messages(proxy, provider, stream):
    def answer(received):
        pay = anthropic.tool_use("pay", {"n": received.token("card")})
        wait = anthropic.tool_use("wait", {}, "toolu_2")
        return anthropic.reply(received, anthropic.text("One."), pay, anthropic.text("Two."), wait)

    provider.answer = answer
    message = anthropic.ask(proxy, SAID, stream=stream)
    assert message.stop_reason == "end_turn"
    return "".join(block.text for block in message.content)


def in_gemini(proxy, provider, stream):
    provider.answer = lambda r: gemini.reply(
        r, "One.", gemini.call("pay", {"n": r.token("card")}), "Two.", gemini.call("wait", {})
    )
    with gemini.client(proxy) as sdk:
        return "".join(part.text for part in gemini.ask(sdk, SAID, stream=stream))


def in_converse(proxy, provider, stream):
    def answer(received):
        pay = bedrock.tool_use("pay", {"n": received.token("card")})
        return bedrock.reply(received, "One.", pay, "Two.", bedrock.tool_use("wait", {}, "t2"))

    provider.answer = answer
    with bedrock.client(proxy) as sdk:
        blocks, reason = bedrock.converse(sdk, SAID, stream=stream)
    assert reason == "end_turn"
    return "".join(block["text"] for block in blocks)


@pytest.mark.parametrize("ask", [in_chat, in_responses, in_messages, in_gemini, in_converse])
def test_a_text_takes_the_place_of_all_the_calls(serve, provider, monkeypatch, ask):
    for name, value in bedrock.ENVIRONMENT.items():
        monkeypatch.setenv(name, value)
    proxy = serve({"refusals": "reply"}, teams={"default": {"upstream": FAMILIES}})

    for stream in (False, True):
        before, _, refusal = ask(proxy, provider, stream).partition("Two.")
        assert before.strip() == "One." and "pay" in refusal and CARD not in refusal
