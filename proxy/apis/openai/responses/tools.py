"""Where the tools and output formats of a Responses request hold text."""

from typing import Any

from proxy.apis.prompt import Prompt
from proxy.apis.walk import by, credential, document, each, fields, keep, schema, setting, text
from proxy.apis.walk_media import media, media_id, media_url

_NAMES = each(keep, otherwise=keep)
_NAME_FILTER = fields({"tool_names": _NAMES}, otherwise=_NAMES)
_SKILL = fields(
    {"description": text, "source": fields({"data": media("archive")})},
    kept="type name skill_id version",
)
ENVIRONMENT = fields(
    {
        "skills": each(_SKILL),
        "file_ids": _NAMES,
        "network_policy": fields({"domain_secrets": each(fields({}, kept="domain name value"))}),
    },
    kept="type container_id",
    otherwise=keep,
)
OUTPUT_FORMAT = fields(
    {
        "format": fields(
            {"description": text, "schema": schema(always_binding=True)}, kept="type name"
        ),
        "verbosity": setting,
    }
)
REASONING = fields(dict.fromkeys(("effort", "summary", "generate_summary", "mode"), setting))
IMAGE_SETTINGS = dict.fromkeys(("quality", "background", "output_format"), setting)
REFERENCE = fields({}, kept="type name namespace server_label")


def _parameters(prompt: Prompt, holder: Any, key: Any) -> None:
    """Unlike chat, this API makes a function strict unless it is told not to."""
    schema(always_binding=holder.get("strict") is not False)(prompt, holder, key)


def tools(prompt: Prompt, holder: Any, key: Any) -> None:
    each(TOOL)(prompt, holder, key)


TOOL = by(
    "type",
    {
        "function": fields(
            {"description": text, "parameters": _parameters, "output_schema": document},
            kept="type name",
        ),
        "custom": fields({"description": text}, kept="type name"),
        "namespace": fields({"description": text, "tools": tools}, kept="type name"),
        "tool_search": fields({"description": text, "parameters": document}, kept="type"),
        "file_search": fields({"vector_store_ids": _NAMES}, kept="type"),
        "mcp": fields(
            {
                "headers": credential,
                "allowed_tools": _NAME_FILTER,
                "require_approval": fields({"always": _NAME_FILTER, "never": _NAME_FILTER}),
            },
            kept="type server_label authorization connector_id tunnel_id",
        ),
        "code_interpreter": fields({"container": ENVIRONMENT}, kept="type"),
        "shell": fields({"environment": ENVIRONMENT}, kept="type"),
        "image_generation": fields(
            {
                "input_image_mask": fields(
                    {"file_id": media_id("image"), "image_url": media_url("image")}
                ),
                "svg": fields({"reasoning": REASONING}),
                **IMAGE_SETTINGS,
            },
            kept="type model",
        ),
    },
    otherwise=fields({}, kept="type"),
)
TOOL_CHOICE = fields(
    {"tools": each(REFERENCE)}, kept="type name namespace server_label", otherwise=setting
)
