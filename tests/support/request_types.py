"""Google's and AWS's descriptions of their requests, as types that `planting` can walk."""

import enum
from functools import cache
from typing import Any, Literal, TypedDict, Union, get_args, get_origin

import botocore.session
import pydantic
from google.genai import types

_DEEPEST_SCHEMA = dict[str, Any]  # Google's `Schema` holds itself


def gemini_requests(*, snake_case):
    """The bodies of `generateContent` and of the embedding routes."""

    def spelt(name):
        return name if snake_case else pydantic.alias_generators.to_camel(name)

    def body(**members):
        return TypedDict("Body", {spelt(name): hint for name, hint in members.items()})

    def wire(hint):
        return _from_pydantic(hint, snake_case)

    content = wire(types.Content)
    generate = body(
        contents=list[content],
        system_instruction=content,
        tools=list[wire(types.Tool)],
        tool_config=wire(types.ToolConfig),
        generation_config=wire(types.GenerationConfig),
        safety_settings=list[wire(types.SafetySetting)],
        model_armor_config=wire(types.ModelArmorConfig),
        labels=dict[str, str],
        cached_content=str,
        continuation_token=str,
    )
    embed = body(model=str, content=content, title=str, task_type=str)
    return generate, body(requests=list[embed])


@cache
def _from_pydantic(hint, snake_case):
    if hint is types.Schema:
        return _DEEPEST_SCHEMA
    if isinstance(hint, type) and issubclass(hint, pydantic.BaseModel):
        members = {
            name if snake_case else field.alias: _from_pydantic(field.annotation, snake_case)
            for name, field in hint.model_fields.items()
        }
        return TypedDict(hint.__name__, members, total=False)
    if hint is bytes or (isinstance(hint, type) and issubclass(hint, enum.Enum)):
        return str
    if get_origin(hint) is Literal or not get_args(hint):
        return hint
    inner = tuple(_from_pydantic(arm, snake_case) for arm in get_args(hint))
    return get_origin(hint)[inner] if get_origin(hint) in (list, dict) else Union[inner]  # noqa: UP007


def converse_requests():
    model = botocore.session.Session().get_service_model("bedrock-runtime")
    return [
        _from_shape(model.operation_model(n).input_shape) for n in ("Converse", "ConverseStream")
    ]


def _from_shape(shape):
    if getattr(shape, "is_document_type", False):
        return Any
    if shape.name == "Message":  # its role decides how it is read
        content = _from_shape(shape.members["content"])
        user, assistant = (
            TypedDict("Message", {"role": Literal[role], "content": content})
            for role in ("user", "assistant")
        )
        return user | assistant
    if shape.type_name == "structure":
        in_body = {n: m for n, m in shape.members.items() if "location" not in m.serialization}
        return TypedDict(shape.name, {n: _from_shape(m) for n, m in in_body.items()}, total=False)
    if shape.type_name == "list":
        return list[_from_shape(shape.member)]
    if shape.type_name == "map":
        return dict[str, _from_shape(shape.value)]
    if getattr(shape, "enum", None):
        return Literal[tuple(shape.enum)]
    return str if shape.type_name in ("string", "blob") else int
