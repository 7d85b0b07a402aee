"""Ties the ids in a reply to their owner and their map, before the client sees them."""

from dataclasses import replace

from proxy.apis.jsonio import JsonObject
from proxy.apis.openai.responses.references import Reference, names_of
from proxy.relay.context import RequestContext
from proxy.relay.responses.trace import KEPT_SECONDS, ChainState
from proxy.vault.types import Link


class Linker:
    def __init__(self, context: RequestContext) -> None:
        self._context = context
        self._seen: set[Reference] = set()
        self._unwritten: list[tuple[Reference, ChainState]] = []

    def add(self, reference: Reference, trace: ChainState) -> None:
        if reference not in self._seen:
            self._seen.add(reference)
            self._unwritten.append((reference, trace))

    def add_response(self, trace: ChainState, response: JsonObject) -> None:
        for name in names_of(response):
            self.add(Reference("response", name), trace)

    def add_item(self, trace: ChainState, item: JsonObject, *, stored: bool) -> None:
        """A later request can name a stored item, and can carry an encrypted one."""
        if stored or item.get("encrypted_content") or item.get("type") == "reasoning":
            for name in names_of(item):
                self.add(Reference("item", name), replace(trace, note=None, pseudonyms=[]))

    async def write(self) -> None:
        unwritten, self._unwritten = self._unwritten, []
        caller, runtime = self._context.caller, self._context.runtime

        def put() -> None:
            for reference, trace in unwritten:
                link = Link(caller.team.name, caller.name, trace.stored())
                runtime.state.vault.put_link(reference.kind, reference.name, link, KEPT_SECONDS)

        if unwritten:
            await runtime.stored(put)
