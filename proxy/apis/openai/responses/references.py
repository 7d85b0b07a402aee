"""What a request takes from the provider's storage, where it may hold tokens unseen."""

from typing import Literal, NamedTuple

from proxy.apis.jsonio import JsonObject, member, objects


class Reference(NamedTuple):
    """The name of something that the provider has stored."""

    kind: Literal["response", "conversation", "item"]
    name: str
    # Reasoning goes with the turns that it was about; anything else stands in for its turns.
    is_reasoning: bool = False


def continued(body: JsonObject) -> Reference | None:
    """The response or conversation that the request goes on from."""
    conversation = member(body, "conversation", "id") or body.get("conversation")
    if conversation and isinstance(conversation, str):
        return Reference("conversation", conversation)
    previous = body.get("previous_response_id")
    return Reference("response", previous) if previous and isinstance(previous, str) else None


def unreadable_items(body: JsonObject) -> list[Reference]:
    """Items that are named by id or encrypted, newest first."""
    references = []
    for item in reversed(objects(body.get("input", body.get("items")))):
        kind = item.get("type") or ("message" if "role" in item else "item_reference")
        if kind in ("item_reference", "reasoning", "compaction") and (names := names_of(item)):
            references.append(Reference("item", names[0], kind == "reasoning"))
    return references


def names_of(item: JsonObject) -> list[str]:
    """Clients that store nothing drop an item's id, and then its ciphertext names it."""
    names = (item.get("id"), item.get("encrypted_content"))
    return [name for name in names if name and isinstance(name, str)]
