"""What a request's record may say about its body: only names that can hold no value."""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from typing import Any, Final

from proxy.apis.jsonio import JsonObject
from proxy.masking.plan import MaskResult
from proxy.masking.short_texts import KnownValues, holds_finding
from proxy.policy.policy import Policy

UNDECLARED: Final = "?"

_LONGEST_MODEL: Final = 200
# A name made of these alone is a product's, even in a request about someone called Claude.
_PRODUCT_WORDS: Final = (
    "ada amazon anthropic audio chat chatgpt claude coder codex command deepseek embed "
    "embedding eu flash gemini gemma global google gpt grok haiku hermes instruct kimi large "
    "latest lite llama max medium meta micro mini mistral models moderation moonshotai nano "
    "nousresearch nova omni openai opus oss preview pro qwen small sonnet text titan turbo us"
)
_VERSION: Final = r"[a-z]?\d{1,3}[a-z]?|202\d(?:[01]\d[0-3]\d)?"
_PRODUCT_PART: Final = rf"(?:{_PRODUCT_WORDS.replace(' ', '|')}|{_VERSION})"
_PRODUCT_NAME: Final = re.compile(rf"{_PRODUCT_PART}(?:[-./:@]{_PRODUCT_PART})*")
_GROUPED_NUMBER: Final = re.compile(r"(?<!\d)\d{3}\D\d{2,3}\D\d|(?:\d\D?){13}")  # such as a phone
# Those of a free-text tool, and of the shells and editors whose schemas only the provider has.
_PROVIDERS_KEYS: Final = (
    *("input", "action", "command", "commands", "operation", "diff", "path"),
    *("file_text", "insert_text", "old_str", "new_str"),
)
_TOOL_LISTS: Final = ("tools", "functions", "toolConfig")  # in each API's spelling


def end_user_of(body: JsonObject) -> str | None:
    """The id that the client gives the person for whom it calls."""
    metadata = body.get("metadata")
    in_metadata = metadata.get("user_id") if isinstance(metadata, dict) else None
    ids = (body.get("user"), body.get("safety_identifier"), in_metadata)
    return next((str(id_) for id_ in ids if id_ and isinstance(id_, str | int)), None)


def model_holds_value(model: str, policy: Policy, masked: MaskResult) -> bool:
    """A fine-tuned model or a deployment is named by the client, and can be named for a person."""
    if len(model) > _LONGEST_MODEL:
        return True
    if _is_product_name(model):
        return False
    if KnownValues(masked, with_session=False).are_in(model):  # a session can be very large
        return True
    with suppress(_HoldsFindingError):
        _check_no_finding(model, policy)
        return False
    return True


def _is_product_name(model: str) -> bool:
    return bool(_PRODUCT_NAME.fullmatch(model.lower())) and not _GROUPED_NUMBER.search(model)


class _HoldsFindingError(Exception):
    """Raised rather than returned, so that the cache keeps no name that holds a value."""


@lru_cache(maxsize=256)
def _check_no_finding(model: str, policy: Policy) -> None:
    if holds_finding(model, policy):
        raise _HoldsFindingError


class DeclaredKeys:
    """The argument keys that a request's tool schemas or the policy declare.

    A model chooses every other key, as in `{"payers": {"Holt": 20}}`, and can put a value there.
    """

    def __init__(self, policy: Policy, body: JsonObject | None = None) -> None:
        self._policy = policy
        self._tools = [body[name] for name in _TOOL_LISTS if name in body] if body else []
        self._by_tool: dict[str, set[str]] = {}

    def only_declared(self, tool: str, argument: str) -> str:
        """The dotted path, with a question mark for each key that is not declared."""
        if tool not in self._by_tool:
            in_schema = list(self._in_schema(tool)) or _PROVIDERS_KEYS
            names = (*self._in_policy(tool), *in_schema)
            self._by_tool[tool] = {key for name in names for key in name.split(".")}
        declared = self._by_tool[tool]
        return ".".join(key if key in declared else UNDECLARED for key in argument.split("."))

    def _in_policy(self, tool: str) -> Iterator[str]:
        yield from self._policy.tool(tool).argument_names
        for test in self._policy.tests:
            if test.tool == tool:
                yield from test.arguments

    def _in_schema(self, tool: str) -> Iterator[str]:
        for declaration in _objects_in(self._tools, enter_named=False):
            if declaration.get("name") == tool:
                for schema in _objects_in(declaration, enter_named=True):
                    if isinstance(schema.get("properties"), dict):
                        yield from schema["properties"]


def _objects_in(root: Any, *, enter_named: bool) -> Iterator[JsonObject]:
    """Without `enter_named`, it stays out of tools' declarations, but for a group of tools."""
    waiting = [root]
    while waiting:
        node = waiting.pop()
        if isinstance(node, list):
            waiting += node
        elif isinstance(node, dict):
            yield node
            if enter_named or "name" not in node or "tools" in node:
                waiting += node.values()
