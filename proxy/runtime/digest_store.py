"""The vault's set of digests of what providers wrote, with its writes gathered into batches."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from typing import Final

from proxy.errors import StorageError
from proxy.runtime.scheduler import Scheduler
from proxy.vault.types import Link
from proxy.vault.vault import Vault

KEPT_SECONDS: Final = 30 * 24 * 3600.0
_KIND = "own-words"
_NO_OWNER = Link("", "", {})  # a digest covers its caller
_GATHER_SECONDS = 0.2  # a commit for each reply would add a fifth to a short request's CPU time


class DigestStore:
    """A digest that is lost only means that a turn is masked like any other."""

    def __init__(self, vault: Vault, scheduler: Scheduler) -> None:
        self._vault = vault
        self._scheduler = scheduler
        self._unwritten: set[str] = set()
        self._writer: asyncio.Task[None] | None = None

    async def add_now(self, digests: Sequence[str]) -> None:
        """On return, every worker knows them."""
        with suppress(StorageError):
            put = partial(self._vault.put_links, _KIND, digests, _NO_OWNER, KEPT_SECONDS)
            await self._scheduler.stored(put)

    def add_soon(self, digests: Sequence[str]) -> None:
        """This worker knows them at once."""
        self._unwritten.update(digests)
        if self._writer is None or self._writer.done():
            self._writer = asyncio.create_task(self._write_gathered())

    async def held(self, digests: Sequence[str]) -> set[str]:
        """Those of the digests that have been added."""
        unwritten = self._unwritten.intersection(digests)
        stored = await self._scheduler.stored(partial(self._vault.held_links, _KIND, digests))
        return unwritten | stored

    async def close(self) -> None:
        if self._writer:
            self._writer.cancel()
            await asyncio.wait([self._writer])
        if self._unwritten:
            await self.add_now(list(self._unwritten))

    async def _write_gathered(self) -> None:
        while self._unwritten:
            await asyncio.sleep(_GATHER_SECONDS)
            batch = list(self._unwritten)
            await self.add_now(batch)
            self._unwritten.difference_update(batch)
