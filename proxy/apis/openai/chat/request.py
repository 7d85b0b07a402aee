"""Where a chat request holds text, and the paths that are exempt."""

from proxy.apis.jsonio import JsonObject, member
from proxy.apis.openai.parts import chat_parts
from proxy.apis.walk import (
    anything,
    by,
    credential,
    each,
    fields,
    having,
    identifier,
    keep,
    message,
    metadata,
    schema,
    setting,
    signed,
    text,
    tool_result,
)
from proxy.apis.walk_media import media, media_id, media_url, part

# OpenRouter and vLLM group requests by these, so each must stay the same and differ from others.
SERVER_IDENTIFIERS = dict.fromkeys(("session_id", "cache_salt"), identifier)

_IMAGE = media_url("image")
_THINKING = having(
    "signature",
    fields(
        {"text": signed, "thinking": signed, "summary": signed}, kept="type id format signature"
    ),
    otherwise=fields(
        {"text": text, "thinking": text, "summary": text}, kept="type id format data signature"
    ),
)
_FILE = fields(
    {"file_data": media("file"), "file_id": media_id("file"), "file_url": media_url("file")},
    otherwise=media("file"),
)
_PART = by(
    "type",
    {"thinking": _THINKING, "redacted_thinking": _THINKING},
    otherwise=fields(
        {
            "text": text,
            "refusal": text,
            "image_url": fields({"url": _IMAGE}, kept="detail", otherwise=_IMAGE),
            "input_audio": fields(
                {"data": media("audio")}, kept="format", otherwise=media("audio")
            ),
            "audio_url": fields({"url": media_url("audio")}, otherwise=media_url("audio")),
            "video_url": fields({"url": media_url("video")}, otherwise=media_url("video")),
            "file": _FILE,
            # Other providers' spellings of the same, which compatible servers accept.
            "file_id": media_id("file"),
            **dict.fromkeys(("file_data", "image", "image_embeds"), media("file")),
            **dict.fromkeys(("file_url", "document_url"), media_url("file")),
            **dict.fromkeys(
                ("source", "inline_data"),
                fields({"data": media("file"), "url": media_url("file")}),
            ),
        },
        kept="type",
        otherwise=text,
    ),
)
CONTENT = each(part(_PART, chat_parts), otherwise=text)
_CALLED = fields({"arguments": text, "input": text}, kept="name")
_THOUGHT_SIGNATURE = fields({}, kept="thought_signature")
_TOOL_CALL = fields(
    {
        "function": _CALLED,
        "custom": _CALLED,
        "extra_content": fields({"google": _THOUGHT_SIGNATURE, "vertex": _THOUGHT_SIGNATURE}),
    },
    kept="id type",
)
_ASSISTANT = fields(
    {
        "reasoning": text,
        "reasoning_content": text,
        "reasoning_details": each(_THINKING),
        "thinking_blocks": each(_THINKING),
        "content": CONTENT,
        "refusal": text,
        "tool_calls": each(_TOOL_CALL),
        "function_call": _CALLED,
        "audio": fields({"data": media("audio")}, kept="id"),
        "extra_content": fields({"google": _THOUGHT_SIGNATURE, "vertex": _THOUGHT_SIGNATURE}),
        "name": identifier,
    },
    kept="role",
)
_TOOL_RESULT = tool_result(message(fields({"content": CONTENT}, kept="role name tool_call_id")))
_MESSAGE = by(
    "role",
    {
        "assistant": message(_ASSISTANT, by_model=True),
        "tool": _TOOL_RESULT,
        "function": _TOOL_RESULT,
    },
    otherwise=message(
        fields(
            {"content": CONTENT, "name": identifier, "images": each(media("image"))},
            kept="role",
        )
    ),
)
_FUNCTION = fields({"description": text, "parameters": schema()}, kept="name strict")
_NAMED = fields({}, kept="name")
_CHOSEN = fields({"function": _NAMED, "custom": _NAMED}, kept="type")
_TOOL_CHOICE = fields(
    {
        "function": _NAMED,
        "custom": _NAMED,
        "allowed_tools": fields({"tools": each(_CHOSEN)}, kept="mode"),
    },
    kept="type",
    otherwise=anything,
)
_AUTHENTICATED = {"authentication": credential}
# Where Azure searches before it answers.
_DATA_SOURCE = fields(
    {"parameters": fields({**_AUTHENTICATED, "embedding_dependency": fields(_AUTHENTICATED)})}
)
_BINDING_SCHEMA = schema(always_binding=True)

REQUEST = fields(
    {
        "tools": each(
            fields(
                {"function": _FUNCTION, "custom": fields({"description": text}, kept="name")},
                kept="type",
            )
        ),
        "functions": each(_FUNCTION),
        "response_format": fields(
            {
                "json_schema": fields(
                    {"description": text, "schema": _BINDING_SCHEMA}, kept="name strict"
                )
            },
            kept="type",
        ),
        "structured_outputs": fields({"json": _BINDING_SCHEMA}),  # vLLM's, and its older name
        "guided_json": _BINDING_SCHEMA,
        "messages": each(_MESSAGE),
        "prediction": message(fields({"content": CONTENT}, kept="type")),
        "audio": fields({"voice": setting, "format": setting}),
        **dict.fromkeys(("reasoning_effort", "service_tier", "verbosity"), setting),
        "reasoning": fields({"effort": setting}),
        "provider": fields(dict.fromkeys(("order", "only", "ignore"), setting)),
        "tool_choice": _TOOL_CHOICE,
        "function_call": _NAMED,
        "metadata": metadata,
        "user": identifier,
        "safety_identifier": identifier,
        "prompt_cache_key": identifier,
        **SERVER_IDENTIFIERS,
        "data_sources": each(_DATA_SOURCE),
        "stream_options": fields({}, kept="include_usage"),
        "model": keep,
    },
    kept="stream seed n temperature top_p max_tokens max_completion_tokens presence_penalty "
    "frequency_penalty",
)


def asks_for_json(body: JsonObject) -> bool:
    has_format = member(body, "response_format", "type") not in (None, "text")
    return has_format or bool(member(body, "structured_outputs", "json") or body.get("guided_json"))
