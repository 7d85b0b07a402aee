import json

import openai
import pytest
from hypothesis import given
from hypothesis import strategies as st
from openai.types.completion_create_params import CompletionCreateParamsStreaming

from proxy.apis.framing.sse import ServerSentEvents
from proxy.apis.openai.completions import Completions
from tests.support.boundary import Turn
from tests.support.chat import DONE, HEADER, pieces
from tests.support.exempt import assert_only_listed_paths_leak
from tests.support.provider import sse
from tests.support.proxies import EMAIL, OTHER_EMAIL
from tests.support.splits import split_anywhere

# The SDK marks legacy Completions as deprecated.
pytestmark = pytest.mark.filterwarnings("ignore:deprecated:DeprecationWarning")

TURN = Turn(EMAIL)
MAIL = TURN.token(EMAIL)
TEXT = f"né 🦊 {MAIL}, {{{MAIL[2:-2].upper()}}} https://x.example/{MAIL} or {MAIL[:-9]}"


def completion(*choices):
    listed = [{"index": n, "text": text, "finish_reason": finish} for n, text, finish in choices]
    return {**HEADER, "object": "text_completion", "choices": listed}


def chunks_of(index, texts, finish="stop"):
    finishes = [None] * (len(texts) - 1) + [finish]
    return [sse(completion((index, *pair))) for pair in zip(texts, finishes, strict=True)]


def echo(received):
    prompts = list(enumerate(received.json["prompt"]))
    if not received.json.get("stream"):
        return completion(*((n, prompt, "stop") for n, prompt in prompts))
    return [*(chunk for n, prompt in prompts for chunk in chunks_of(n, pieces(prompt))), DONE]


def test_a_planted_value_reaches_the_provider_only_at_the_listed_paths():
    assert_only_listed_paths_leak("Completions", Completions(), CompletionCreateParamsStreaming)


@given(st.data(), st.sampled_from(["stop", None]))
def test_any_split_by_character_and_by_byte_gives_the_unstreamed_reply(data, finish):
    choices = [chunks_of(n, data.draw(split_anywhere(TEXT)), finish) for n in (0, 1)]
    order = data.draw(st.permutations([n for n in (0, 1) for _ in choices[n]]))
    raw = b"".join(choices[n].pop(0) for n in order) + DONE
    stream, parser = Completions().stream({"n": 2}, TURN.new_restorer(), 0), ServerSentEvents(10**6)
    expected = completion((0, TEXT, "stop"))
    Completions().restore(expected, TURN.new_restorer())

    incoming = (event for piece in data.draw(split_anywhere(raw)) for event in parser.feed(piece))
    *out, done = ServerSentEvents(10**6).feed(b"".join(map(stream.feed, incoming)))

    seen = [choice for event in out for choice in json.loads(event.data)["choices"]]
    for n in (0, 1):
        own = [choice for choice in seen if choice["index"] == n]
        assert "".join(choice["text"] for choice in own) == expected["choices"][0]["text"]
        assert own[-1]["finish_reason"] == finish
    assert EMAIL in expected["choices"][0]["text"]
    assert done.data == b"[DONE]"


def test_the_sdk_gets_each_prompts_values_back(serve, provider, stream):
    provider.answer = echo
    prompts, texts = [f"Mail {EMAIL}", f"or {OTHER_EMAIL} now"], ["", ""]

    answer = serve().client().completions.create(model="m", prompt=prompts, stream=stream)
    for part in answer if stream else [answer]:
        for choice in part.choices:
            texts[choice.index] += choice.text

    assert texts == prompts
    assert "@" not in provider.last.text


def test_a_stream_that_leaves_a_prompt_unanswered_raises(serve, provider):
    provider.answer = lambda _: chunks_of(0, ["Hi"])

    with pytest.raises(openai.APIError, match="ended before"):
        list(serve().client().completions.create(model="m", prompt=["a", "b"], stream=True))
