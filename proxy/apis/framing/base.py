"""What every way of framing a streamed reply has in common."""

from abc import ABC, abstractmethod
from typing import ClassVar, NamedTuple

from proxy.errors import RefusalError


class Event(NamedTuple):
    """One message of a stream, without its framing."""

    data: bytes
    name: bytes = b""
    headers: bytes = b""  # of a binary frame, as they came

    def __repr__(self) -> str:
        return f"<{type(self).__name__}>"  # it can hold a value


class Comment(NamedTuple):
    """A remark between events, which clients pass over."""

    text: bytes


class Framing(ABC):
    """Cuts one reply's bytes into events, and frames events for its client in the same way."""

    content_type: ClassVar[str]
    has_comments: ClassVar[bool] = False
    idle: ClassVar[bytes] = b""  # says nothing, but keeps a client's read timer alive

    def __init__(self, limit: int) -> None:
        self._limit = limit

    @abstractmethod
    def feed(self, chunk: bytes) -> list[Event | Comment]:
        """The events that are now whole."""

    @abstractmethod
    def encode(self, event: Event) -> bytes: ...

    def encode_comment(self, comment: Comment) -> bytes:
        return self.idle

    def end(self) -> bytes:
        """What follows the last event."""
        return b""

    def is_cut(self) -> bool:
        """Whether the bytes so far stop where a stream may not end."""
        return False

    def _check_size(self, size: int) -> None:
        if size > self._limit:
            raise RefusalError(
                "upstream_failed",
                f"The provider sent an event of over {self._limit} bytes (limits.sse_event).",
            )
