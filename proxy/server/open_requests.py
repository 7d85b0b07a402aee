"""A request that is under way, and can be stopped from outside."""

import asyncio

from proxy.errors import RefusalError
from proxy.relay.client import ClientGoneError


class OpenRequest:
    """A handle on the task that serves one request."""

    def __init__(self) -> None:
        self.abort_reason: RefusalError | ClientGoneError | None = None
        self._task = asyncio.current_task()

    def abort(self, reason: RefusalError | ClientGoneError) -> None:
        """Stop the handler wherever it is waiting, which also ends the call to the provider."""
        if self._task and not self.abort_reason:
            self.abort_reason = reason
            self._task.cancel()

    def close(self) -> None:
        """The handler has ended. The task goes on, to tell the client how."""
        if self._task and self.abort_reason:
            self._task.uncancel()
        self._task = None
