"""The official SDK, through the running proxy, to a provider that records what it got."""

import json

import openai
import pydantic
import pytest

from tests.support import chat
from tests.support.proxies import CARD, EMAIL, NAME, OTHER_EMAIL, PASSWORD

TEXT = f"I am {NAME}. Mail {EMAIL}, charge {CARD}, and use DB_PASSWORD={PASSWORD} today."
TOOLS = [{"type": "function", "function": {"name": "mail", "parameters": {}, "strict": True}}]


def test_the_provider_sees_only_tokens_and_the_app_gets_its_values(serve, provider, stream):
    message = chat.ask(serve().client(), TEXT, stream=stream)

    assert message.content == TEXT
    assert not [value for value in (NAME, EMAIL, CARD, PASSWORD) if value in provider.last.text]
    assert [token.rpartition(":")[0] for token in provider.last.tokens] == [
        "{{person:p_001",
        "{{email:e_001",
        "{{card:cc_001",
        "{{secret:s_001",
    ]


async def test_the_async_client(serve, provider):
    async with openai.AsyncOpenAI(base_url=f"{serve().url}/v1", api_key="k") as client:
        request = {"model": "m", "messages": [chat.user(TEXT)]}
        whole = await client.chat.completions.create(**request)
        chunks = [c async for c in await client.chat.completions.create(**request, stream=True)]
        async with client.chat.completions.stream(**request) as events:
            final = await events.get_final_completion()

    assert whole.choices[0].message.content == final.choices[0].message.content == TEXT
    assert "".join(c.choices[0].delta.content or "" for c in chunks if c.choices) == TEXT
    assert final.usage.total_tokens == 5
    assert not any(EMAIL in received.text for received in provider.received)


def test_a_tool_loop_keeps_its_prefix(serve, provider, stream):
    def agent(received):
        if received.json["messages"][-1]["role"] == "tool":
            return chat.reply(received, f"Sent to {' and '.join(received.tokens)}.")
        arguments = {"contact": {"emails": received.tokens}}
        return chat.reply(received, calls=[chat.call("mail", arguments)])

    provider.answer = agent
    client, messages = serve().client(), [chat.user(f"Write to {EMAIL}")]

    (call,) = chat.ask(client, messages, stream=stream, tools=TOOLS).tool_calls
    messages += [
        {"role": "assistant", "tool_calls": [chat.call("mail", call.function.arguments, call.id)]},
        {"role": "tool", "tool_call_id": call.id, "content": f"delivered; cc {OTHER_EMAIL}"},
    ]
    answer = chat.ask(client, messages, stream=stream, tools=TOOLS)

    first, second = (received.json["messages"] for received in provider.received)
    assert json.loads(call.function.arguments) == {"contact": {"emails": [EMAIL]}}
    assert answer.content == f"Sent to {EMAIL} and {OTHER_EMAIL}."
    assert second[:2] == first
    assert second[2]["tool_calls"][0]["id"] == "call_1"
    assert json.loads(second[2]["tool_calls"][0]["function"]["arguments"]) == {
        "contact": {"emails": provider.received[0].tokens}
    }


class Contact(pydantic.BaseModel):
    email: str = pydantic.Field(json_schema_extra={"format": "email"})
    visits: int


def test_parse_with_a_format_that_would_forbid_a_token(serve, provider):
    provider.answer = lambda got: chat.reply(got, json.dumps({"email": got.tokens[0], "visits": 2}))

    completion = (
        serve()
        .client()
        .chat.completions.parse(model="m", messages=[chat.user(EMAIL)], response_format=Contact)
    )

    schema = provider.last.json["response_format"]["json_schema"]["schema"]
    original, token = schema["properties"]["email"]["anyOf"]
    assert completion.choices[0].message.parsed == Contact(email=EMAIL, visits=2)
    assert original == {"type": "string", "format": "email"}
    assert pydantic.TypeAdapter(pydantic.constr(pattern=token["pattern"])).validate_python(
        provider.last.tokens[0]
    )


def test_models_are_listed(serve, provider):
    provider.answer = lambda got: {"object": "list", "data": [{"id": "m", "object": "model"}]}

    assert [model.id for model in serve().client().models.list()] == ["m"]
    assert provider.last.path == "/v1/models"


def test_a_tool_that_the_policy_does_not_name_gets_no_guarded_type(serve, provider, stream):
    provider.answer = lambda got: chat.reply(got, calls=[chat.call("mail", {"c": got.tokens[0]})])

    with pytest.raises(openai.APIError) as refusal:
        chat.ask(serve().client(), f"card {CARD}", stream=stream)

    assert refusal.value.code == "tool_not_authorized"
    assert "arguments: {c: [card]}" in refusal.value.message


def test_a_forced_tool_is_structured_output(serve, provider, stream):
    provider.answer = lambda got: chat.reply(got, calls=[chat.call("mail", {"c": got.tokens[0]})])
    client = serve({"types": {"card": {"display": "partial"}}}).client()
    forced = {"type": "function", "function": {"name": "mail"}}

    message = chat.ask(client, f"card {CARD}", stream=stream, tools=TOOLS, tool_choice=forced)

    assert json.loads(message.tool_calls[0].function.arguments) == {"c": "**** 5676"}
