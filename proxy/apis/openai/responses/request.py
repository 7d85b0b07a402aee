"""Where a Responses or Conversations request holds text, and the paths that are exempt."""

from collections.abc import Mapping
from typing import Any

from proxy.apis.openai.chat.request import SERVER_IDENTIFIERS
from proxy.apis.openai.parts import responses_parts
from proxy.apis.openai.responses.tools import (
    ENVIRONMENT,
    IMAGE_SETTINGS,
    OUTPUT_FORMAT,
    REASONING,
    REFERENCE,
    TOOL,
    TOOL_CHOICE,
    tools,
)
from proxy.apis.prompt import Form, Prompt
from proxy.apis.walk import (
    Rule,
    anything,
    by,
    document,
    each,
    encrypted,
    fields,
    identifier,
    keep,
    message,
    metadata,
    one_of,
    setting,
    text,
    tool_result,
)
from proxy.apis.walk_media import media, media_id, media_url, part

_MEDIA = {
    "image_url": media_url("image"),
    "audio_url": media_url("audio"),
    "video_url": media_url("video"),
    "file_url": media_url("file"),
    "file_data": media("file"),
    "file_id": media_id("file"),
    "video_id": media_id("video"),
    "input_audio": fields({"data": media("audio")}, otherwise=media("audio")),
}
_LOGPROB = fields({"top_logprobs": each(fields({}, kept="logprob"))}, kept="logprob")
# Any other `type` is scanned, because tools return lists of their own records in this place.
_PART_TYPE = one_of(
    "input_text output_text summary_text reasoning_text refusal input_image input_file input_audio "
    "computer_screenshot"
)
_PART_FIELDS = fields(
    {
        "type": _PART_TYPE,
        "detail": one_of("auto low high original"),
        "text": text,
        "refusal": text,
        **_MEDIA,
        "annotations": each(
            fields({}, kept="type file_id container_id index start_index end_index")
        ),
        "logprobs": each(_LOGPROB),
    },
    otherwise=text,
)
_PART = part(_PART_FIELDS, responses_parts)
_CONTENT = each(_PART, otherwise=text)
_CALLER = fields({}, kept="type caller_id")
_TOOL_ENTRIES = each(fields({"definition": TOOL, "reference": REFERENCE}))
_ACTION = fields({}, kept="type timeout_ms max_output_length")
_SAFETY_CHECKS = each(fields({}, kept="id"))
_ANY_ITEM = {
    "caller": _CALLER,
    "status": one_of("in_progress completed incomplete failed"),
    "phase": one_of("commentary final_answer"),
}


def _item(rules: Mapping[str, Rule], kept: str = "", *, by_model: bool = False) -> Rule:
    members = fields({**rules, **_ANY_ITEM}, kept=f"type id call_id {kept}", otherwise=text)
    return message(members, by_model=by_model)


def _written(rules: Mapping[str, Rule], kept: str = "") -> Rule:
    """An item that the model wrote."""
    return _item(rules, kept, by_model=True)


def _result(rules: Mapping[str, Rule], kept: str = "") -> Rule:
    """An item that a tool of the client's gave."""
    return tool_result(_item(rules, kept))


_MESSAGE = by(
    "role",
    {"assistant": _written({"content": _CONTENT}, "role")},
    otherwise=_item({"content": _CONTENT}, "role"),
)
_TOOL_RESULT = _result({"output": _CONTENT}, "name namespace")
_VIDEO_CALL = _written({}, "file_id video_id")
_ITEM = by(
    "type",
    {
        "function_call": _written({"arguments": text}, "name namespace"),
        "function_call_output": _TOOL_RESULT,
        "custom_tool_call": _written({"input": text}, "name namespace"),
        "custom_tool_call_output": _TOOL_RESULT,
        "reasoning": _written(
            {"summary": _CONTENT, "content": _CONTENT, "encrypted_content": encrypted}, "signature"
        ),
        "compaction": _written({}, "encrypted_content"),
        "shell_call": _written({"action": _ACTION, "environment": ENVIRONMENT}),
        "shell_call_output": _result(
            {"output": each(fields({"stdout": text, "stderr": text}))}, "max_output_length"
        ),
        "local_shell_call": _written({"action": _ACTION}),
        "local_shell_call_output": _result({"output": text}),
        "apply_patch_call": _written({"operation": fields({"diff": text})}),
        "apply_patch_call_output": _result({"output": text}),
        "computer_call": _written({"pending_safety_checks": _SAFETY_CHECKS}),
        "computer_call_output": _result(
            {"output": _PART, "acknowledged_safety_checks": _SAFETY_CHECKS}
        ),
        "web_search_call": _written({}),
        "file_search_call": _written({"results": each(fields({}, kept="file_id score"))}),
        "code_interpreter_call": _written({"code": text}, "container_id"),
        "image_generation_call": _written({"result": media("image"), **IMAGE_SETTINGS}),
        "mcp_call": _written(
            {"arguments": text, "output": text}, "name server_label approval_request_id"
        ),
        "mcp_approval_request": _written({"arguments": text}, "name server_label"),
        "mcp_approval_response": _item({"reason": text}, "approval_request_id"),
        "mcp_list_tools": _item(
            {"tools": each(fields({"input_schema": document}, kept="name"))}, "server_label"
        ),
        "tool_search_call": _written({"arguments": text}),
        "tool_search_output": _item({"tools": tools}),
        "additional_tools": _item({"tools": tools}, "role"),
        "configuration_update": _item(
            {
                "tools": fields(
                    {"replace": _TOOL_ENTRIES, "add": _TOOL_ENTRIES, "remove": each(REFERENCE)}
                ),
                "text": OUTPUT_FORMAT,
                "reasoning": REASONING,
            }
        ),
        "program": _written({"code": text}, "fingerprint"),
        "program_output": _result({"result": text}),
        "video_metadata_call": _VIDEO_CALL,
        "video_read_call": _VIDEO_CALL,
        "video_read_call_output": _result(
            {"output": fields({"audio": fields(_MEDIA), "frames": each(fields(_MEDIA))})}
        ),
    },
    otherwise=_MESSAGE,
)


def _input(prompt: Prompt, holder: Any, key: Any) -> None:
    if not isinstance(holder[key], str):
        return each(_ITEM, otherwise=_ITEM)(prompt, holder, key)
    prompt.message = 0  # where it stands once the conversation is replayed as a list
    text(prompt, holder, key)
    prompt.message = None
    return None


def _variables(prompt: Prompt, holder: Any, key: Any) -> None:
    variables = holder[key]
    if not isinstance(variables, dict):
        return anything(prompt, holder, key)
    for name, value in variables.items():
        prompt.add(name, variables, name, Form.KEY)
        (_PART if isinstance(value, dict) else anything)(prompt, variables, name)
    return None


REQUEST = fields(
    {
        "tools": tools,
        "text": OUTPUT_FORMAT,
        "instructions": message(text),
        "prompt": message(fields({"variables": _variables}, kept="id version")),
        "input": _input,
        "tool_choice": TOOL_CHOICE,
        "reasoning": REASONING,
        "service_tier": setting,
        "truncation": setting,
        "metadata": metadata,
        "user": identifier,
        "safety_identifier": identifier,
        "prompt_cache_key": identifier,
        **SERVER_IDENTIFIERS,
        "background_options": fields({"continuation_id": identifier}),
        "storage_routing": fields({}, kept="routing_key"),
        "prompt_cache_options": fields({}, kept="comparison_response_id"),
        "context_management": each(fields({}, kept="compact_threshold")),
        "conversation": fields({}, kept="id", otherwise=keep),
    },
    kept="model previous_response_id stream store temperature top_p max_output_tokens",
)
CONVERSATION = fields(
    {"items": each(_ITEM, otherwise=_ITEM), "metadata": metadata, "safety_identifier": identifier}
)
