"""The vocabulary in which a wire format says where its texts are.

A rule takes the value at `holder[key]`. Whatever has no rule, or not the shape that its rule
expects, falls to `anything`, so a field is exempt only where a format lists it.
"""

import re
from collections.abc import Callable, Mapping
from typing import Any

from proxy.apis import jsonio
from proxy.apis.jsonio import JsonObject, Number
from proxy.apis.media import Carrier, kind_of
from proxy.apis.prompt import Form, Prompt
from proxy.pacing import paced

Rule = Callable[[Prompt, Any, Any], None]

_DATA_URL = re.compile(r"\s*data:[^,\s]{0,200};\s?base64,", re.IGNORECASE)
_SHORTEST_SENSITIVE_NUMBER = 6
_SETTING = re.compile(r"[A-Za-z]{1,16}")
_METADATA_KEY_LIMIT, _METADATA_VALUE_LIMIT = 64, 512


def anything(prompt: Prompt, holder: Any, key: Any, label: str = "") -> None:
    """Every string, key and long number at or below this place."""
    value = holder[key]
    label = key if isinstance(key, str) else label
    if isinstance(value, str):
        if _DATA_URL.match(value):
            _stray_media(prompt, holder, key)
        elif value:
            prompt.add(value, holder, key, label=label)
    elif isinstance(value, dict):
        for name in paced(value):
            _unknown_member(prompt, value, name)
    elif isinstance(value, list):
        for index in paced(range(len(value))):
            anything(prompt, value, index, label)
    elif isinstance(value, (int, Number)) and len(str(value)) >= _SHORTEST_SENSITIVE_NUMBER:
        prompt.add(str(value), holder, key, label=label)


def _stray_media(prompt: Prompt, holder: Any, key: Any) -> None:
    stray = prompt.add_media("file", Carrier.DATA_URL, holder, key)
    stray.kind, stray.is_stray = kind_of(stray.media_type), True


def _unknown_member(prompt: Prompt, holder: JsonObject, name: str) -> None:
    prompt.add(name, holder, name, Form.KEY)
    anything(prompt, holder, name)


def keep(prompt: Prompt, holder: Any, key: Any) -> None:
    """A protocol value, such as an id, that must arrive as it is."""
    if isinstance(holder[key], (dict, list)):
        anything(prompt, holder, key)


def read_apart(prompt: Prompt, holder: Any, key: Any) -> None:
    """A member that is checked or read by other code."""


def credential(prompt: Prompt, holder: Any, key: Any) -> None:
    """A key that the provider needs to call a service for the client. It goes whole, unread."""


def one_of(words: str) -> Rule:
    """Exactly these go as they are, even where one is also a hidden value. Any other is scanned."""
    listed = tuple(words.split())

    def rule(prompt: Prompt, holder: Any, key: Any) -> None:
        if holder[key] not in listed:
            anything(prompt, holder, key)

    return rule


def setting(prompt: Prompt, holder: Any, key: Any) -> None:
    """A choice from the provider's list. Voices and providers are often named like people."""
    value = holder[key]
    if isinstance(value, list):
        for index in range(len(value)):
            setting(prompt, value, index)
    elif not (isinstance(value, str) and _SETTING.fullmatch(value)):
        anything(prompt, holder, key)


def text(prompt: Prompt, holder: Any, key: Any) -> None:
    value = holder[key]
    if not isinstance(value, str):
        document(prompt, holder, key)
    elif value:
        prompt.add(value, holder, key)


def document(prompt: Prompt, holder: Any, key: Any) -> None:
    """The user's own JSON, such as a schema or a tool's input, read as one text."""
    value = holder[key]
    if isinstance(value, (dict, list)):
        prompt.add(jsonio.dumps(value).decode(), holder, key, Form.DOCUMENT)
    else:
        anything(prompt, holder, key)


def identifier(prompt: Prompt, holder: Any, key: Any) -> None:
    value = holder[key]
    if isinstance(value, str) and value:
        prompt.add(value, holder, key, Form.IDENTIFIER)
    else:
        anything(prompt, holder, key)


def signed(prompt: Prompt, holder: Any, key: Any) -> None:
    """Text that the provider signed, and would reject if it were changed."""
    if isinstance(holder[key], str):
        prompt.signed.append(holder[key])
        prompt.mark_signed()
    else:
        anything(prompt, holder, key)


def encrypted(prompt: Prompt, holder: Any, key: Any) -> None:
    """Reasoning that only the provider can read."""
    if holder[key]:
        prompt.mark_signed()
    keep(prompt, holder, key)


def plain_name(prompt: Prompt, holder: Any, key: Any) -> None:
    """A name in which braces are illegal. If it holds a value, all of it becomes a keyed hash."""
    first = len(prompt.slots)
    anything(prompt, holder, key)
    for slot in prompt.slots[first:]:
        slot.takes_tokens = False


def metadata(prompt: Prompt, holder: Any, key: Any) -> None:
    pairs = holder[key]
    if not isinstance(pairs, dict):
        return anything(prompt, holder, key)
    for name, value in pairs.items():
        prompt.add(name, pairs, name, Form.KEY, limit=_METADATA_KEY_LIMIT)
        if isinstance(value, str):
            prompt.add(value, pairs, name, label=name, limit=_METADATA_VALUE_LIMIT)
        else:
            anything(prompt, pairs, name)
    return None


def fields(rules: Mapping[str, Rule], *, kept: str = "", otherwise: Rule = anything) -> Rule:
    """An object: its listed members in this order, those named in `kept`, then the unknown ones."""
    listed = {**rules, **dict.fromkeys(kept.split(), keep)}
    in_order = tuple(listed.items())
    names = frozenset(listed)

    def rule(prompt: Prompt, holder: Any, key: Any) -> None:
        value = holder[key]
        if not isinstance(value, dict):
            return otherwise(prompt, holder, key)
        for name, listed_rule in in_order:
            # Most members are protocol strings, which need no call.
            if name in value and not (listed_rule is keep and type(value[name]) is str):
                listed_rule(prompt, value, name)
        if not names.issuperset(value):
            for name in value:
                if name not in listed:
                    _unknown_member(prompt, value, name)
        return None

    return rule


def each(item: Rule, *, otherwise: Rule = anything) -> Rule:
    def rule(prompt: Prompt, holder: Any, key: Any) -> None:
        value = holder[key]
        if not isinstance(value, list):
            return otherwise(prompt, holder, key)
        for index in paced(range(len(value))):
            item(prompt, value, index)
        return None

    return rule


def by(name: str, rules: Mapping[str, Rule], *, otherwise: Rule) -> Rule:
    """An object whose rule depends on one of its members, such as `type`."""

    def rule(prompt: Prompt, holder: Any, key: Any) -> None:
        tag = jsonio.member(holder[key], name)
        (rules.get(tag, otherwise) if isinstance(tag, str) else otherwise)(prompt, holder, key)

    return rule


def having(name: str, present: Rule, *, otherwise: Rule) -> Rule:
    """An object whose rule depends on whether a member is set, such as `signature`."""

    def rule(prompt: Prompt, holder: Any, key: Any) -> None:
        (present if jsonio.member(holder[key], name) else otherwise)(prompt, holder, key)

    return rule


def message(content: Rule, *, by_model: bool = False) -> Rule:
    """A turn of the conversation. Its position is its index in a list, or else -1."""

    def rule(prompt: Prompt, holder: Any, key: Any) -> None:
        outer = prompt.message, prompt.by_model
        prompt.message, prompt.by_model = key if isinstance(key, int) else -1, by_model
        content(prompt, holder, key)
        prompt.message, prompt.by_model = outer

    return rule


def tool_result(content: Rule) -> Rule:
    def rule(prompt: Prompt, holder: Any, key: Any) -> None:
        outer, prompt.by_tool = prompt.by_tool, True
        content(prompt, holder, key)
        prompt.by_tool = outer

    return rule


def schema(*, always_binding: bool = False) -> Rule:
    """A JSON Schema. It binds the model's output where `strict` stands beside it."""

    def rule(prompt: Prompt, holder: Any, key: Any) -> None:
        document(prompt, holder, key)
        if always_binding or holder.get("strict") is True:
            prompt.schemas.append((holder, key))

    return rule


def read(rule: Rule, body: JsonObject) -> Prompt:
    prompt = Prompt(body)
    rule(prompt, [body], 0)
    return prompt
