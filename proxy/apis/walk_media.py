"""The rules of `walk` for what is not text: pictures, files and sound."""

from typing import Any

from proxy.apis.media import Carrier, Kind, Part, PartWriter, is_data_url
from proxy.apis.prompt import Form, Prompt
from proxy.apis.walk import Rule, anything

_NAMES = ("filename", "title", "name", "displayName", "display_name")  # of a file


def media(kind: Kind) -> Rule:
    """Bytes, as base64 or a data: URL. If the policy lets them through, they go as they are."""

    def rule(prompt: Prompt, holder: Any, key: Any) -> None:
        value = holder[key]
        if isinstance(value, str):
            carrier = Carrier.DATA_URL if is_data_url(value) else Carrier.BASE64
            prompt.add_media(kind, carrier, holder, key)
        else:
            _unknown_media(prompt, holder, key, kind)

    return rule


def media_id(kind: Kind) -> Rule:
    """The id of a file that the provider holds."""

    def rule(prompt: Prompt, holder: Any, key: Any) -> None:
        if isinstance(holder[key], str):
            prompt.add_media(kind, Carrier.FILE_ID, holder, key)
        else:
            _unknown_media(prompt, holder, key, kind)

    return rule


def media_url(kind: Kind) -> Rule:
    """Media by address: the address itself is text, unless it holds the content."""

    def rule(prompt: Prompt, holder: Any, key: Any) -> None:
        value = holder[key]
        if not isinstance(value, str):
            _unknown_media(prompt, holder, key, kind)
        elif is_data_url(value):
            prompt.add_media(kind, Carrier.DATA_URL, holder, key)
        else:
            linked = prompt.add_media(kind, Carrier.URL, holder, key)
            anything(prompt, holder, key)
            linked.url_slot = next(iter(prompt.slots[linked.position :]), None)

    return rule


def _unknown_media(prompt: Prompt, holder: Any, key: Any, kind: Kind) -> None:
    if holder[key] is not None:
        prompt.add_media(kind, Carrier.UNKNOWN, holder, key)
        anything(prompt, holder, key)


def part(content: Rule, writer: PartWriter) -> Rule:
    """A content part. If it is one medium, `writer` can spell what takes its place."""

    def rule(prompt: Prompt, holder: Any, key: Any) -> None:
        first_slot, first_medium = len(prompt.slots), len(prompt.media)
        content(prompt, holder, key)
        if len(prompt.media) != first_medium + 1:
            return
        medium, original = prompt.media[-1], holder[key]
        # A part that only contains a medium, as a tool's result does, is not that medium.
        if medium.is_stray or medium.part or not _is_held_by(original, medium.holder):
            return
        names = (s for s in prompt.slots[first_slot:] if s.form is Form.STRING and s.key in _NAMES)
        medium.name_slot = next(names, None)
        if isinstance(holder, list) and not original.get("text"):
            medium.part = Part(holder, original, writer)

    return rule


def _is_held_by(outer: Any, inner: Any) -> bool:
    """Whether `inner` is this object, or one of its members that are not content themselves."""
    if not isinstance(outer, dict):
        return False
    members = (value for name, value in outer.items() if name != "content")
    return outer is inner or any(_is_held_by(value, inner) for value in members)
