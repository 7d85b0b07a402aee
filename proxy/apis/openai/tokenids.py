"""Prompts that may come as arrays of token ids: text that no detector can read until decoded."""

from collections.abc import Callable, Iterator
from typing import Any

from proxy.apis import walk
from proxy.apis.jsonio import JsonObject, Number
from proxy.apis.prompt import Prompt
from proxy.errors import RefusalError

Decode = Callable[[list[int]], str]


def unreadable(problem: str) -> RefusalError:
    return RefusalError(
        "not_inspectable",
        f"The request holds token ids, which cannot be scanned: {problem}. Send text instead; "
        "in LangChain, use OpenAIEmbeddings(check_embedding_ctx_length=False).",
    )


def holds_ids(value: Any) -> bool:
    return isinstance(value, list) and any(
        isinstance(item, (int, Number)) or holds_ids(item) for item in value
    )


def decode_in(body: JsonObject, key: str, decode: Decode) -> None:
    """The provider gets the text, not the ids, so that what it reads is what was scanned."""
    for holder, place in _arrays(body, key):
        ids = holder[place]
        if not all(type(item) is int for item in ids):
            raise unreadable("an array mixes them with other values")
        try:
            holder[place] = decode(ids)
        except (KeyError, OverflowError):
            raise unreadable("one is not in the model's vocabulary") from None


def _arrays(body: JsonObject, key: str) -> Iterator[tuple[Any, Any]]:
    value = body[key]
    if any(isinstance(item, (int, Number)) for item in value):
        yield body, key
    else:
        yield from ((value, at) for at, item in enumerate(value) if holds_ids(item))


def _text_or_part(prompt: Prompt, holder: Any, key: Any) -> None:
    (walk.text if isinstance(holder[key], str) else walk.anything)(prompt, holder, key)


_ONE = walk.message(_text_or_part)
_ONE_OR_MANY = walk.each(_ONE, otherwise=_ONE)


def texts(prompt: Prompt, holder: Any, key: Any) -> None:
    """The rule for one text or a list of them. Ids that nothing has decoded are refused."""
    if holds_ids(holder[key]):
        raise unreadable("they are not decoded on this route")
    _ONE_OR_MANY(prompt, holder, key)
