"""LiteLLM's library, which translates Chat Completions for each provider."""

import json

import litellm
import pytest

from tests.clients.model import MAIL, MAIL_THE_CARD, RECEIPT, SUM_UP, SUMMARY, TASK, Model
from tests.support.chat import user
from tests.support.proxies import EMAIL

pytestmark = [
    pytest.mark.filterwarnings("ignore::UserWarning:pydantic"),  # about LiteLLM's own classes
    pytest.mark.usefixtures("redirected"),
    pytest.mark.parametrize("model", ["openai/gpt-4o", "anthropic/claude-sonnet-4-5"]),
]
_SCHEMA = {"type": "object", "properties": {"to": {"type": "string"}}}
_TOOLS = [{"type": "function", "function": {"name": "mail", "parameters": _SCHEMA}}]


def ask(model, messages, stream):
    reply = litellm.completion(model, messages, tools=_TOOLS, stream=stream, max_retries=0)
    whole = litellm.stream_chunk_builder(list(reply)) if stream else reply
    return whole.choices[0].message


def test_a_tool_run(provider, model, stream):
    provider.answer = Model(MAIL, SUM_UP)

    first = ask(model, [user(TASK)], stream)
    (call,) = first.tool_calls
    result = {"role": "tool", "tool_call_id": call.id, "content": RECEIPT}
    last = ask(model, [user(TASK), first, result], stream)

    assert (json.loads(call.function.arguments), last.content) == ({"to": EMAIL}, SUMMARY)


def test_a_refused_call_raises(provider, model, stream):
    provider.answer = Model(MAIL_THE_CARD)

    with pytest.raises(Exception, match="call to mail was withheld"):
        ask(model, [user(TASK)], stream)
