"""Words of a protocol that are too like a record's values to be let through by their shape."""

from typing import Any

from proxy.apis.prompt import Prompt
from proxy.apis.walk import Rule, anything


def one_of(words: str) -> Rule:
    """Exactly these go as they are, even where one is also a hidden value. Any other is scanned."""
    listed = tuple(words.split())

    def rule(prompt: Prompt, holder: Any, key: Any) -> None:
        if holder[key] not in listed:
            anything(prompt, holder, key)

    return rule
