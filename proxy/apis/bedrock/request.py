"""Where a Converse request holds text, and the paths that are exempt.

A block has no `type`: its only key names it.
"""

from typing import Any

from proxy.apis.anthropic.citations import cited, citing
from proxy.apis.bedrock.parts import ConverseMedia, blocks
from proxy.apis.jsonio import member
from proxy.apis.media import Carrier, Kind
from proxy.apis.prompt import Prompt
from proxy.apis.walk import (
    Rule,
    anything,
    by,
    document,
    each,
    encrypted,
    fields,
    having,
    keep,
    message,
    plain_name,
    schema,
    setting,
    signed,
    text,
    tool_result,
)
from proxy.apis.walk_media import media_url, part

_TEXT_BLOCKS = each(fields({"text": text}))


def _medium(kind: Kind, members: dict[str, Rule] | None = None) -> Rule:
    """An image, a document, audio or a video."""

    def rule(prompt: Prompt, holder: Any, key: Any) -> None:
        block = holder[key]

        def inline(prompt: Prompt, source: Any, name: Any) -> None:
            if not isinstance(source[name], str):
                return media_url(kind)(prompt, source, name)
            place = (source, name, prompt.message, prompt.by_model, len(prompt.slots))
            return prompt.media.append(ConverseMedia(kind, Carrier.BASE64, *place, block=block))

        stored = fields({"uri": media_url(kind)}, kept="bucketOwner", otherwise=media_url(kind))
        sources = {"bytes": inline, "s3Location": stored, "text": text, "content": _TEXT_BLOCKS}
        source = fields(sources, otherwise=media_url(kind))
        listed = {**(members or {}), "format": setting, "source": source}
        fields(listed, otherwise=media_url(kind))(prompt, holder, key)

    return rule


_SHARED: dict[str, Rule] = {  # by a message and a tool's result
    "text": text,
    "image": _medium("image"),
    "document": cited(_medium("document", {"name": plain_name, "context": text})),
    "video": _medium("video"),
    "audio": _medium("audio"),
    "searchResult": fields({"title": text, "source": text, "content": _TEXT_BLOCKS}),
}
_RESULT_BLOCK = part(fields({**_SHARED, "json": document}, otherwise=text), blocks)
_REASONING = fields(
    {
        "reasoningText": having(
            "signature",
            fields({"text": signed}, kept="signature"),
            otherwise=fields({"text": text}),
        ),
        "redactedContent": encrypted,
    }
)
_RANGE = fields({}, kept="documentIndex start end")
_CITATION = fields(
    {"sourceContent": _TEXT_BLOCKS, "location": fields({"documentChar": citing(_RANGE)})}
)
_TOOL_CHANGE = fields({"tool": fields({}, kept="name serverName")})
_CACHE_POINT = fields({}, kept="type")
_MEMBERS: dict[str, Rule] = {
    **_SHARED,
    "toolUse": fields({"input": document}, kept="toolUseId name"),
    "toolResult": tool_result(
        fields({"content": each(_RESULT_BLOCK), "status": setting}, kept="toolUseId")
    ),
    "guardContent": fields({"text": fields({"text": text}), "image": _medium("image")}),
    "citationsContent": fields({"content": _TEXT_BLOCKS, "citations": each(_CITATION)}),
    "toolAddition": _TOOL_CHANGE,
    "toolRemoval": _TOOL_CHANGE,
    "cachePoint": _CACHE_POINT,
}


def _blocks(members: dict[str, Rule]) -> Rule:
    plain = fields(members, otherwise=text)
    # A guarded image must stay inside its guard, so it only ever gets new bytes.
    block = having("guardContent", plain, otherwise=part(plain, blocks))
    return each(block, otherwise=block)


_MODELS_TURN = fields(
    {"content": _blocks({**_MEMBERS, "reasoningContent": _REASONING})}, kept="role"
)
_MESSAGE = by(
    "role",
    {"assistant": message(_MODELS_TURN, by_model=True)},
    otherwise=message(fields({"content": _blocks(_MEMBERS)}, kept="role")),
)


def _tool_spec(prompt: Prompt, holder: Any, key: Any) -> None:
    is_strict = member(holder[key], "strict") is True
    described = {
        "description": text,
        "inputSchema": fields({"json": schema(always_binding=is_strict)}),
    }
    fields(described, kept="name")(prompt, holder, key)


_NAMED = fields({}, kept="name")
_TOOL = fields({"toolSpec": _tool_spec, "systemTool": _NAMED, "cachePoint": _CACHE_POINT})
_JSON_SCHEMA = fields({"description": text, "schema": schema(always_binding=True)}, kept="name")
_TEXT_FORMAT = fields({"structure": fields({"jsonSchema": _JSON_SCHEMA})}, kept="type")
_NATIVE_FIELDS = fields(
    {"thinking": fields({}, kept="type budget_tokens"), "anthropic_beta": each(keep)}
)

CONVERSE = fields(
    {
        "toolConfig": fields({"tools": each(_TOOL), "toolChoice": fields({"tool": _NAMED})}),
        "outputConfig": fields({"textFormat": _TEXT_FORMAT, "effort": setting}),
        "system": message(_blocks(_MEMBERS)),
        "promptVariables": message(anything),
        "messages": each(_MESSAGE),
        "inferenceConfig": fields({}, kept="maxTokens temperature topP"),
        "guardrailConfig": fields({}, kept="guardrailIdentifier guardrailVersion"),
        "additionalModelRequestFields": _NATIVE_FIELDS,
        "requestMetadata": plain_name,
    },
    kept="projectIdentifier",
)
