"""Gemini as a provider writes it, and google-genai as a client."""

import json

from google import genai
from google.genai import types
from google.oauth2.credentials import Credentials

from tests.support.chat import pieces
from tests.support.provider import Chunks, sse
from tests.support.proxies import NO_TRUST

TEAMS = {"default": {"upstream": {"gemini": "main", "openai": "main"}}}
GENERATE = "/v1beta/models/m:generateContent"


def user(*parts):
    return {"role": "user", "parts": [{"text": p} if isinstance(p, str) else p for p in parts]}


def model(*parts):
    return {**user(*parts), "role": "model"}


def call(name, args, **more):
    return {"functionCall": {"name": name, "args": args}, **more}


def whole(*parts, **more):
    candidate = {"content": model(*parts), "finishReason": "STOP", "index": 0, **more}
    return {"candidates": [candidate], "usageMetadata": {"totalTokenCount": 5}}


def chunks(*parts, split=pieces, **more):
    """One part each. A text's signature comes with its last piece, and the finish with the last."""
    cut = []
    for part in model(*parts)["parts"]:
        if "text" in part:
            unsigned = {key: value for key, value in part.items() if key != "thoughtSignature"}
            *first, last = split(part["text"]) or [""]
            cut += ({**unsigned, "text": piece} for piece in first)
            part = {**part, "text": last}
        cut.append(part)
    earlier = ({"candidates": [{"content": model(part), "index": 0}]} for part in cut[:-1])
    return [*earlier, whole(cut[-1], **more)]


def as_sse(events):
    return [sse(event).replace(b"\n", b"\r\n") for event in events]


def as_array(events):
    texts = [json.dumps(event, indent=2).encode() for event in events]
    rest = (b"\n,\r\n" + text for text in texts[1:])
    return Chunks("application/json", [b"[" + texts[0], *rest, b"\n]"])


def reply(received, *parts, **more):
    """Whole or streamed, as the request asked."""
    if "streamGenerateContent" not in received.path:
        return whole(*parts, **more)
    return (as_sse if "alt=sse" in received.path else as_array)(chunks(*parts, **more))


def echo(received):
    return reply(received, received.json["contents"][-1]["parts"][-1]["text"])


def client(proxy, key="AIza-test", *, vertex=False):
    """With credentials given, Google's libraries look for none elsewhere."""
    trust = {"verify": NO_TRUST}
    options = types.HttpOptions(
        base_url=proxy.url, client_args=trust, async_client_args={**trust, "ssl": NO_TRUST}
    )
    if not vertex:
        return genai.Client(api_key=key, http_options=options)
    place = {"project": "acme", "location": "europe-west4"}
    return genai.Client(vertexai=True, credentials=Credentials(key), http_options=options, **place)


def ask(sdk, contents, *, stream=False, **config):
    """The parts of the reply."""
    request = {"model": "gemini-3-pro", "contents": contents, "config": config}
    if not stream:
        return sdk.models.generate_content(**request).parts
    return [part for chunk in sdk.models.generate_content_stream(**request) for part in chunk.parts]


def text_of(parts):
    return "".join(part.text or "" for part in parts)
