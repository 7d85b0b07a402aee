"""Any part of a request or a reply may have the wrong shape. That is refused, or passed on."""

import copy
import json
from contextlib import suppress

import pytest

from proxy.apis.anthropic import Messages
from proxy.apis.bedrock import counting
from proxy.apis.bedrock.converse import Converse
from proxy.apis.framing.base import Event
from proxy.apis.gemini import CountTokens, Embed, Generate, Predict
from proxy.apis.openai.rerank import Rerank
from proxy.errors import RefusalError
from tests.support import anthropic, bedrock, gemini
from tests.support.boundary import Turn
from tests.support.exempt import mask
from tests.support.proxies import CARD, EMAIL

MISFITS = (None, -1, "x", [[]], {"x": {}})
TURN = Turn(f"{EMAIL} {CARD}", refusals="reply")
MAIL, PAID = TURN.token(EMAIL), {"card": TURN.token(CARD)}

GENERATE = {
    "systemInstruction": gemini.user("Be brief"),
    "contents": [gemini.user(EMAIL), gemini.model(gemini.call("f", {"to": EMAIL}))],
    "tools": [{"functionDeclarations": [{"name": "f", "parameters": {"format": "date"}}]}],
    "toolConfig": {"functionCallingConfig": {"mode": "ANY", "allowedFunctionNames": ["f"]}},
    "generationConfig": {"responseFormat": [{"text": {"mimeType": "json"}}], "candidateCount": 1},
}
DOCUMENT = {"document": {"name": EMAIL, "format": "txt", "source": {"text": EMAIL}}}
LOCATION = {"documentChar": {"documentIndex": 0, "start": 0, "end": 2}}
CITATION = {"title": "a", "sourceContent": [{"text": MAIL}], "location": LOCATION}
CITED = {"citationsContent": {"content": [{"text": MAIL}], "citations": [CITATION]}}
CONVERSE = {
    "system": [{"text": "Be brief"}],
    "messages": [bedrock.user(DOCUMENT), bedrock.assistant(bedrock.reasoning("Hm"), CITED)],
    "toolConfig": {"tools": [{"toolSpec": {"strict": True, "inputSchema": {"json": {}}}}]},
    "requestMetadata": {"user": EMAIL},
}
SOURCES = {
    "groundingMetadata": {"groundingSupports": [{"segment": {"endIndex": 9, "partIndex": 0}}]},
    "citationMetadata": {"citations": [{"startIndex": 1}]},
}
PARTIAL = {"name": "f", "partialArgs": [{"jsonPath": "$.a[0]", "stringValue": MAIL}]}
GENERATED = gemini.whole(MAIL, gemini.call("pay", PAID), {"functionCall": PARTIAL}, **SOURCES)
BLOCK = {"contentBlockIndex": 1}
CONVERSE_EVENTS = {
    "contentBlockDelta 1": {"contentBlockIndex": 0, "delta": {"text": MAIL}},
    "contentBlockDelta 2": {"contentBlockIndex": 0, "delta": {"citation": CITATION}},
    "contentBlockStart": {**BLOCK, "start": {"toolUse": {"name": "pay"}}},
    "contentBlockDelta 3": {**BLOCK, "delta": {"toolUse": {"input": json.dumps(PAID)}}},
    "contentBlockStop": BLOCK,
    "messageStop": {"stopReason": "tool_use"},
}
_BLOCKS = anthropic.text(MAIL), anthropic.tool_use("pay", PAID), anthropic.text("a")
MESSAGE_EVENTS = {
    f"any {number}": json.loads(event.partition(b"data: ")[2])
    for number, event in enumerate(anthropic.events(_BLOCKS, split=lambda text: [text]))
}


def spoilt(whole):
    """Copies in which one member, at any depth, is a misfit."""
    for key, member in whole.items() if isinstance(whole, dict) else enumerate(whole):
        deeper = spoilt(member) if isinstance(member, (dict, list)) else ()
        for replacement in (*MISFITS, *deeper):
            changed = copy.copy(whole)
            changed[key] = replacement
            yield changed


@pytest.mark.parametrize(
    ("api", "request_body"),
    [
        (Generate, GENERATE),
        (CountTokens, {"generateContentRequest": {"contents": [gemini.user(EMAIL)]}}),
        (Embed, {"requests": [{"content": gemini.user(EMAIL)}]}),
        (Predict, {"instances": [{"content": EMAIL}]}),
        (Converse, CONVERSE),
        (counting.CountTokens, {"input": {"converse": {"messages": [bedrock.user(EMAIL)]}}}),
        (Rerank, {"query": EMAIL, "documents": [{"content": [{"text": EMAIL}]}]}),
    ],
)
def test_a_request_is_masked_or_refused(api, request_body):
    for body in spoilt(request_body):
        with suppress(RefusalError):
            reader = api()
            assert EMAIL.encode() not in reader.encode(mask(reader, body)[0])


@pytest.mark.parametrize(
    ("api", "reply"),
    [(Generate, GENERATED), (Converse, bedrock.whole(MAIL, CITED, bedrock.tool_use("pay", PAID)))],
)
def test_a_reply_never_gets_a_refused_value(api, reply):
    for body in map(copy.deepcopy, spoilt(reply)):
        with suppress(RefusalError):
            api().restore(body, TURN.new_restorer())
            assert CARD not in json.dumps(body)


@pytest.mark.parametrize(
    ("api", "events"),
    [(Generate, {"any": GENERATED}), (Converse, CONVERSE_EVENTS), (Messages, MESSAGE_EVENTS)],
)
def test_a_stream_never_gets_a_refused_value(api, events):
    for named in spoilt(events):
        stream = api().stream({}, TURN.new_restorer(), 10**6)
        with suppress(RefusalError):
            for name, data in named.items():
                event = Event(json.dumps(data).encode(), name.split()[0].encode())
                assert CARD.encode() not in stream.feed(event)
            stream.finish()
