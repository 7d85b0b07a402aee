"""Ties the ids in a reply to their owner and their chain, before the client sees them."""

from dataclasses import replace
from typing import Literal

from proxy.apis.jsonio import JsonObject
from proxy.apis.openai.responses.references import Reference, names_of
from proxy.apis.openai.responses.reply import Origin
from proxy.relay.context import RequestContext
from proxy.scopes.chain_state import KEPT_SECONDS, ChainState
from proxy.vault.types import Link


class Linker:
    """Stores a link for each object and item that restoring has met in the reply."""

    def __init__(self, context: RequestContext, origin: Origin) -> None:
        self._context = context
        self._origin = origin
        self._object: tuple[Literal["response", "conversation"], ChainState] | None = None
        self._item_state: ChainState | None = None
        self._items_are_stored = False
        self._seen: set[Reference] = set()
        self._unwritten: list[tuple[Reference, ChainState]] = []

    def link_object_to(self, kind: Literal["response", "conversation"], state: ChainState) -> None:
        self._object = kind, state

    def link_items_to(self, state: ChainState, *, stored: bool) -> None:
        self._item_state = replace(state, note=None, pseudonyms=[])
        self._items_are_stored = stored

    def add(self, reference: Reference, state: ChainState) -> None:
        if reference not in self._seen:
            self._seen.add(reference)
            self._unwritten.append((reference, state))

    async def write(self) -> None:
        while self._origin.met_objects:
            self._add_object(self._origin.met_objects.pop())
        while self._origin.met_items:
            self._add_item(self._origin.met_items.pop())
        unwritten, self._unwritten = self._unwritten, []
        if unwritten:
            await self._context.stored(lambda: self._put(unwritten))

    def _add_object(self, described: JsonObject) -> None:
        if self._object:
            kind, state = self._object
            for name in names_of(described):
                self.add(Reference(kind, name), state)

    def _add_item(self, item: JsonObject) -> None:
        """A later request can name a stored item, and can carry an encrypted one."""
        can_be_carried = item.get("encrypted_content") or item.get("type") == "reasoning"
        if self._item_state and (self._items_are_stored or can_be_carried):
            for name in names_of(item):
                self.add(Reference("item", name), self._item_state)

    def _put(self, links: list[tuple[Reference, ChainState]]) -> None:
        caller = self._context.caller
        for reference, state in links:
            link = Link(caller.team.name, caller.name, state.stored())
            self._context.vault.put_link(reference.kind, reference.name, link, KEPT_SECONDS)
