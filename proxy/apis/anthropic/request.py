"""Where a Messages request holds text, and the paths that are exempt."""

from typing import Any

from proxy.apis.anthropic.citations import cited, citing
from proxy.apis.anthropic.parts import blocks
from proxy.apis.media import Carrier, Kind
from proxy.apis.openai.chat.request import SERVER_IDENTIFIERS
from proxy.apis.prompt import Prompt
from proxy.apis.walk import (
    Rule,
    by,
    document,
    each,
    encrypted,
    fields,
    having,
    identifier,
    keep,
    message,
    plain_name,
    schema,
    setting,
    signed,
    text,
    tool_result,
)
from proxy.apis.walk_media import media, media_id, media_url, part


def _content(prompt: Prompt, holder: Any, key: Any) -> None:
    """A text, a block or a list of blocks. Blocks nest, so the rule is named before it is built."""
    _BLOCKS(prompt, holder, key)


def _block(rules: dict[str, Rule], kept: str = "") -> Rule:
    return fields({**rules, "cache_control": _CACHE_CONTROL}, kept=f"type {kept}", otherwise=text)


def _source(kind: Kind) -> Rule:
    return by(
        "type",
        {
            "text": fields({"data": text}, kept="type"),
            "content": fields({"content": _content}, kept="type"),
        },
        otherwise=_unreadable(kind),
    )


def _unreadable(kind: Kind) -> Rule:
    """A source of any other type is media, whatever its members are called."""
    members = fields(
        {"data": media(kind), "url": media_url(kind), "file_id": media_id(kind)},
        kept="type",
        otherwise=media_url(kind),
    )

    def rule(prompt: Prompt, holder: Any, key: Any) -> None:
        before = len(prompt.media)
        members(prompt, holder, key)
        if len(prompt.media) == before:
            prompt.add_media(kind, Carrier.UNKNOWN, holder, key)

    return rule


def _tool(input_schema: Rule) -> Rule:
    described: dict[str, Rule] = {"description": text, "input_schema": input_schema}
    listed = each(fields(described, kept="name"))
    return _block(
        {**described, "input_examples": each(document), "tools": listed},
        "name model mcp_server_name",
    )


def _tool_change(input_schema: Rule) -> Rule:
    return _block({"tool": _block({"definition": _tool(input_schema)}, "name server_name")})


_CACHE_CONTROL = fields({}, kept="type")
_CALLER = fields({}, kept="type tool_id")
_CITATION = fields({"cited_text": text}, kept="type encrypted_index file_id")
_CHAR_INDEXES = "start_char_index end_char_index"
_CHAR_CITATION = citing(fields({"cited_text": text}, kept=f"type file_id {_CHAR_INDEXES}"))
_CALL = _block({"input": document, "caller": _CALLER}, "id name server_name toolset_name")
_RESULT = tool_result(_block({"content": _content, "caller": _CALLER}, "tool_use_id toolset_name"))
_OUTPUT_FILE = _block({}, "file_id")
_RUN: dict[str, Rule] = {"stdout": text, "stderr": text, "content": _content}
_SERVER_TOOLS = (
    *("mcp", "web_search", "web_fetch", "advisor", "tool_search"),
    *("code_execution", "bash_code_execution", "text_editor_code_execution"),
)
# An unknown block may be media, so it is searched for a `source` too.
_TYPED_SOURCE = having("type", _source("file"), otherwise=text)
_OTHER = _block({"text": text, "content": _content, "source": _TYPED_SOURCE})
_BY_TYPE: dict[str, Rule] = {
    "text": _block(
        {
            "text": text,
            "citations": each(by("type", {"char_location": _CHAR_CITATION}, otherwise=_CITATION)),
        }
    ),
    "image": _block({"source": _unreadable("image")}),
    "document": cited(_block({"title": text, "context": text, "source": _source("document")})),
    "search_result": _block({"title": text, "source": text, "content": _content}),
    "container_upload": _block({"file_id": media_id("file")}),
    **dict.fromkeys(("tool_use", "server_tool_use", "mcp_tool_use"), _CALL),
    **dict.fromkeys(("tool_result", *(f"{name}_tool_result" for name in _SERVER_TOOLS)), _RESULT),
    **dict.fromkeys(("tool_addition", "tool_removal"), _tool_change(schema())),
    "tool_reference": _block({}, "tool_name"),
    "mcp_tool_listing": _tool(document),
    "tool_search_tool_search_result": _block({"tool_references": _content}),
    "web_search_result": _block({}, "encrypted_content"),
    "advisor_redacted_result": _block({}, "encrypted_content"),
    **dict.fromkeys(("code_execution_result", "bash_code_execution_result"), _block(_RUN)),
    "encrypted_code_execution_result": _block(_RUN, "encrypted_stdout"),
    **dict.fromkeys(("code_execution_output", "bash_code_execution_output"), _OUTPUT_FILE),
    "fallback": _block(dict.fromkeys(("from", "to"), fields({}, kept="model"))),
}
_BLOCK = part(by("type", _BY_TYPE, otherwise=_OTHER), blocks)
_BLOCKS = each(_BLOCK, otherwise=_BLOCK)


def _signable(name: str, rules: dict[str, Rule], kept: str = "") -> Rule:
    return having(
        "signature",
        _block({name: signed, **rules}, f"signature {kept}"),
        otherwise=_block({name: text, **rules}, kept),
    )


# A summary's tools were widened when they were first sent, and must come back as they are.
_COMPACTION = _signable(
    "content", {"tool_changes": each(_tool_change(document))}, "encrypted_content"
)
_ASSISTANT_BLOCK = by(
    "type",
    {
        "thinking": _signable("thinking", {}),
        "redacted_thinking": _block({"data": encrypted}),
        "compaction": _COMPACTION,
    },
    otherwise=_BLOCK,
)
_FORMAT = fields({"schema": schema(always_binding=True)}, kept="type")
_OUTPUT_CONFIG = fields({"format": _FORMAT, "effort": setting})


def _turn(block: Rule, *, by_model: bool = False) -> Rule:
    content = each(block, otherwise=block)
    return message(
        fields({"content": content, "output_config": _OUTPUT_CONFIG}, kept="role"),
        by_model=by_model,
    )


_MESSAGE = by(
    "role",
    {"assistant": _turn(_ASSISTANT_BLOCK, by_model=True)},
    otherwise=_turn(by("type", {"compaction": _COMPACTION}, otherwise=_BLOCK)),
)
_TOKEN = fields({}, kept="type token", otherwise=keep)
_EARLIER_MESSAGE = fields({}, kept="type previous_message_id")
_SKILL = fields({}, kept="type skill_id version")

REQUEST = fields(
    {
        "tools": each(_tool(schema())),
        "output_config": _OUTPUT_CONFIG,
        "output_format": _FORMAT,
        "system": message(_content),
        "messages": each(_MESSAGE),
        "tool_choice": fields({}, kept="type name"),
        "thinking": fields({"display": setting}, kept="type budget_tokens"),
        "service_tier": setting,
        "speed": setting,
        "metadata": fields({"user_id": identifier}),
        **SERVER_IDENTIFIERS,
        "mcp_servers": each(fields({}, kept="type name authorization_token")),
        "container": fields({"skills": each(_SKILL)}, kept="id", otherwise=keep),
        "fallbacks": each(fields({"output_config": _OUTPUT_CONFIG}, kept="model max_tokens")),
        "fallback_credit_token": _TOKEN,
        "resumption": _TOKEN,
        "thread": _EARLIER_MESSAGE,
        "diagnostics": _EARLIER_MESSAGE,
        "cache_control": _CACHE_CONTROL,
        # Headers at Anthropic, but members of the body on Bedrock:
        "anthropic_beta": each(keep),
        "user_profile_id": plain_name,
    },
    kept="model stream max_tokens temperature top_p top_k anthropic_version",
)
