"""What a wire format provides, and what it is given to restore a reply with."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal, Protocol

from proxy.apis.framing.sse import Event
from proxy.apis.jsonio import JsonObject
from proxy.apis.prompt import Prompt
from proxy.errors import RefusalError

Family = Literal["openai", "anthropic"]


@dataclass(slots=True, repr=False)
class Call:
    """A tool call whose arguments, JSON text or any other JSON value, are at `holder[key]`."""

    name: str
    holder: Any
    key: str
    free_text: bool = False  # a string that is not JSON, as a custom tool takes


class TextChannel(Protocol):
    def feed(self, text: str) -> str:
        """The restored text that is now certain."""

    def flush(self, text: str = "") -> str:
        """The same for a channel's last piece, with all that was held back."""

    def offset(self, at: int) -> int:
        """Where a place in the model's text lies in the restored text."""


class Restorer(Protocol):
    def channel(self) -> TextChannel:
        """For one run of text that a person reads."""

    def calls(self, calls: Sequence[Call]) -> None:
        """Restore these calls in place, or raise RefusalError, and then none may be sent."""

    def identifier(self, pseudonym: str) -> str:
        """The client's own value for an identifier field that the provider echoes."""


class Stream(ABC):
    """Rewrites one streamed reply. Each method returns whole events."""

    ended = False  # the reply's last event has passed, so nothing more is read

    def __init__(self, restorer: Restorer, held_limit: int) -> None:
        self.restorer = restorer
        self._held_limit = held_limit
        self.held = 0  # bytes of tool calls

    @abstractmethod
    def feed(self, event: Event) -> bytes: ...

    @abstractmethod
    def finish(self) -> bytes:
        """The provider closed the stream. Raises `cut_off()` if that was too early."""

    @abstractmethod
    def held_text(self) -> bytes:
        """Flush the text that was held back, but no tool call, because the stream has failed."""

    @abstractmethod
    def error(self, refusal: RefusalError) -> bytes:
        """The event that makes this format's clients raise."""

    def hold(self, size: int) -> None:
        self.held += size
        if self.held > self._held_limit:
            raise RefusalError(
                "upstream_failed",
                f"The reply's tool calls are over {self._held_limit} bytes "
                "(limits.held_tool_call), so they cannot be held and judged.",
            )


class Api(ABC):
    """One endpoint of a wire format."""

    has_model_text = True  # otherwise its replies are relayed unparsed

    @abstractmethod
    def read(self, body: JsonObject) -> Prompt: ...

    def add_note(self, body: JsonObject, note: str) -> None:  # noqa: B027
        """Tell the model about tokens, if the format has a place for it."""

    def add_legends(self, body: JsonObject, legends: dict[int, str]) -> None:  # noqa: B027
        """Put each text after the message at its position. Called before `add_note`."""

    def restore(self, reply: JsonObject, restorer: Restorer) -> None:  # noqa: B027
        """Restore a whole reply in place, if it holds any text of the model's."""

    def stream(self, body: JsonObject, restorer: Restorer, held_limit: int) -> Stream | None:
        """A rewriter in case the reply is streamed, if it can be."""
        return None


def cut_off() -> RefusalError:
    return RefusalError("upstream_failed", "The provider's stream ended before the reply did.")


def judge_calls(restorer: Restorer, calls: Sequence[Call]) -> str | None:
    """Restore the calls in place and return None, or return the text to send instead of them all.

    That text, under `refusals: reply`, ends the turn normally. Otherwise a refusal is raised.
    """
    try:
        restorer.calls(calls)
    except RefusalError as refusal:
        if refusal.as_reply is None:
            raise
        return refusal.as_reply
    return None


def restore_text(holder: Any, key: str, restorer: Restorer) -> TextChannel:
    """Restore `holder[key]` if it is a string; the channel maps its offsets."""
    channel = restorer.channel()
    if isinstance(holder, dict) and isinstance(holder.get(key), str):
        holder[key] = channel.flush(holder[key])
    return channel


def remap(citation: Any, channel: TextChannel) -> bool:
    """Move a citation's offsets to the restored text, and say whether any moved."""
    moved = False
    for name in ("start_index", "end_index"):
        if isinstance(citation, dict) and isinstance(at := citation.get(name), int):
            citation[name] = channel.offset(at)
            moved |= citation[name] != at
    return moved
