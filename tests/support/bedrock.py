"""Bedrock as a provider writes it and checks signatures, and boto3 as a client.

The frames and the signature check follow AWS's specifications, with no code of botocore's or ours.
"""

import base64
import hashlib
import hmac
import json
import re
import struct
from contextlib import closing
from functools import cache
from urllib.parse import quote
from zlib import crc32

import boto3
from aiohttp import web
from botocore.config import Config

from tests.support import anthropic
from tests.support.chat import pieces
from tests.support.provider import Chunks

ACCESS_KEY, SECRET_KEY = "AKIAPROXYOWN00000001", "the/proxys+own/secret"
ENVIRONMENT = {"AWS_ACCESS_KEY_ID": ACCESS_KEY, "AWS_SECRET_ACCESS_KEY": SECRET_KEY}
TEAMS = {"default": {"upstream": {"bedrock": "main", "openai": "main"}}}
EVENT_STREAM = "application/vnd.amazon.eventstream"
USAGE = {
    "usage": {"inputTokens": 3, "outputTokens": 2, "totalTokens": 5},
    "metrics": {"latencyMs": 1},
}


def frame(name, payload, kind="event"):
    fields = {f":{kind}-type": name, ":content-type": "application/json", ":message-type": kind}
    headers = b"\x04time\x08" + bytes(8)  # a header of another type than a string
    for key, value in fields.items():
        headers += struct.pack(f">B{len(key)}sBH", len(key), key.encode(), 7, len(value))
        headers += value.encode()
    body = json.dumps(payload).encode()
    out = struct.pack(">II", 16 + len(headers) + len(body), len(headers))
    out += struct.pack(">I", crc32(out)) + headers + body
    return out + struct.pack(">I", crc32(out))


def user(*blocks):
    return {"role": "user", "content": [{"text": b} if isinstance(b, str) else b for b in blocks]}


def assistant(*blocks):
    return {**user(*blocks), "role": "assistant"}


def tool_use(name, arguments, id="tooluse_1"):
    return {"toolUse": {"toolUseId": id, "name": name, "input": arguments}}


def reasoning(text, signature="c2ln"):
    return {"reasoningContent": {"reasoningText": {"text": text, "signature": signature}}}


def whole(*blocks):
    message = assistant(*blocks)
    calls = any("toolUse" in block for block in message["content"])
    return {
        "output": {"message": message},
        "stopReason": "tool_use" if calls else "end_turn",
        **USAGE,
    }


def frames(*blocks, split=pieces):
    out = [frame("messageStart", {"role": "assistant"})]
    for index, block in enumerate(assistant(*blocks)["content"]):
        place = {"contentBlockIndex": index}
        if use := block.get("toolUse"):
            start = {"toolUse": {"toolUseId": use["toolUseId"], "name": use["name"]}}
            out.append(frame("contentBlockStart", {**place, "start": start}))
            deltas = [{"toolUse": {"input": piece}} for piece in split(json.dumps(use["input"]))]
        elif "reasoningContent" in block:
            signed = block["reasoningContent"]["reasoningText"]
            deltas = [{"reasoningContent": {key: value}} for key, value in signed.items()]
        else:
            deltas = [{"text": piece} for piece in split(block["text"])]
        out += (frame("contentBlockDelta", {**place, "delta": delta}) for delta in deltas)
        out.append(frame("contentBlockStop", place))
    ending = frame("messageStop", {"stopReason": whole(*blocks)["stopReason"]})
    return Chunks(EVENT_STREAM, [*out, ending, frame("metadata", USAGE)])


def reply(received, *blocks):
    return (frames if received.path.endswith("-stream") else whole)(*blocks)


def echo(received):
    return reply(received, received.json["messages"][-1]["content"][0]["text"])


def invoke_reply(received, *blocks):
    """Anthropic's blocks, as InvokeModel gives them."""
    if not received.path.endswith("-stream"):
        return anthropic.whole(blocks)
    events = (event.partition(b"data: ")[2].strip() for event in anthropic.events(blocks))
    wrapped = ({"bytes": base64.b64encode(event).decode(), "p": "abc"} for event in events)
    return Chunks(EVENT_STREAM, [frame("chunk", payload) for payload in wrapped])


def signed_region(received):
    """The region of a request that the proxy's credentials signed correctly, or else None."""
    pattern = r"AWS4-HMAC-SHA256 Credential=(\w+)/(\S+), SignedHeaders=(\S+), Signature=(\w+)"
    found = re.fullmatch(pattern, received.headers.get("authorization", ""))
    if not found:
        return None
    access_key, scope, names, signature = found.groups()
    path, _, query = received.path.partition("?")
    lines = "".join(f"{name}:{received.headers[name]}\n" for name in names.split(";"))
    body_hash = hashlib.sha256(received.raw).hexdigest()
    canonical = "\n".join((received.method, quote(path), query, lines, names, body_hash))
    digest = hashlib.sha256(canonical.encode()).hexdigest()
    key = f"AWS4{SECRET_KEY}".encode()
    to_sign = "\n".join(("AWS4-HMAC-SHA256", received.headers["x-amz-date"], scope, digest))
    for step in (*scope.split("/"), to_sign):
        key = hmac.digest(key, step.encode(), "sha256")
    _, region, service, _ = scope.split("/")
    is_right = (access_key, service, signature) == (ACCESS_KEY, "bedrock", key.hex())
    return region if is_right and "host" in names.split(";") else None


def checked(answer):
    """Answers only what is signed correctly, as AWS does."""

    def check(received):
        if signed_region(received):
            return answer(received)
        headers = {"x-amzn-errortype": "InvalidSignatureException"}
        return web.json_response({"message": "bad signature"}, status=403, headers=headers)

    return check


@cache
def _session():
    return boto3.Session()


def client(proxy, access_key=ACCESS_KEY, secret_key=SECRET_KEY, *, prefix="", attempts=1):
    sdk = _session().client(
        "bedrock-runtime",
        region_name="eu-west-1",
        endpoint_url=proxy.url + prefix,
        aws_access_key_id=access_key,
        aws_secret_access_key=secret_key,
        config=Config(retries={"total_max_attempts": attempts}, proxies={}),
    )
    return closing(sdk)


def converse(sdk, messages, *, stream=False, model="anthropic.claude-v9:0", **options):
    """The reply's blocks and its stop reason."""
    messages = [user(messages)] if isinstance(messages, str) else messages
    if not stream:
        whole = sdk.converse(modelId=model, messages=messages, **options)
        return whole["output"]["message"]["content"], whole["stopReason"]
    with closing(sdk.converse_stream(modelId=model, messages=messages, **options)["stream"]) as got:
        return gathered(list(got))


def gathered(events):
    blocks, reason = [], None
    for event in events:
        ((name, data),) = event.items()
        if data.get("contentBlockIndex") == len(blocks):
            blocks.append(data.get("start", {}))
        if name == "contentBlockDelta":
            _grow(blocks[data["contentBlockIndex"]], data["delta"])
        reason = data.get("stopReason", reason)
    for block in blocks:
        if "toolUse" in block:
            block["toolUse"]["input"] = json.loads(block["toolUse"]["input"])
        if "reasoningContent" in block:
            block["reasoningContent"] = {"reasoningText": block["reasoningContent"]}
    return blocks, reason


def _grow(whole, delta):
    for key, value in delta.items():
        if isinstance(value, dict):
            _grow(whole.setdefault(key, {}), value)
        else:
            whole[key] = whole.get(key, "") + value
