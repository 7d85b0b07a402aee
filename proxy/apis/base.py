"""What a wire format provides (`Api`, `Stream`), and what it restores a reply with (`Restorer`)."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Protocol

from proxy.apis import jsonio
from proxy.apis.framing.base import Event, Framing
from proxy.apis.framing.sse import ServerSentEvents
from proxy.apis.jsonio import JsonObject
from proxy.apis.prompt import Prompt
from proxy.errors import RefusalError

_MOST_FLAGGED = 32


@dataclass(slots=True, repr=False)
class Call:
    """A tool call whose arguments, JSON text or any other JSON value, are at `holder[key]`."""

    name: str
    holder: Any
    key: str
    free_text: bool = False  # a string that is not JSON, as a custom tool takes


# These two are implemented in restoring/, which lies above this package.


class TextChannel(Protocol):
    """Restores one run of text, in as many pieces as it arrives in."""

    def feed(self, text: str) -> str:
        """The restored text that is now certain."""

    def flush(self, text: str = "") -> str:
        """The same for a channel's last piece, with all that was held back."""

    def offset(self, at: int) -> int:
        """Where a place in the model's text lies in the restored text."""


class Restorer(Protocol):
    """Puts values back into one reply, where the policy allows."""

    @property
    def unresolved(self) -> Collection[str]:
        """The labels of the tokens that stood for nothing."""

    @property
    def scans_text(self) -> bool:
        """Whether the policy looks for values that the provider adds: `scan_replies`."""

    def channel(self, after: TextChannel | None = None) -> TextChannel:
        """For one run of text that a person reads, perhaps right `after` another."""

    def scanning_channel(self) -> TextChannel:
        """For text of an unknown purpose, which loses such values but gets none restored."""

    def calls(self, calls: Sequence[Call]) -> None:
        """Restore these calls in place, or raise RefusalError, and then none may be sent."""

    def leave(self, block: object) -> None:
        """Note a block that goes to the client as it is, such as a hosted tool's result."""

    def identifier(self, pseudonym: str) -> str:
        """The client's own value for an identifier field that the provider echoes."""


class Answer:
    """The text blocks of one message. Clients join them, so a link can run from one to the next."""

    def __init__(self, restorer: Restorer) -> None:
        self._restorer = restorer
        self._last: TextChannel | None = None

    def channel(self) -> TextChannel:
        """For its next block."""
        self._last = self._restorer.channel(after=self._last)
        return self._last


class Stream(ABC):
    """Rewrites one streamed reply. Each method returns whole events, framed for the client."""

    framings: tuple[type[Framing], ...] = (ServerSentEvents,)  # that the reply may come in
    ended = False  # the reply's last event has passed, so nothing more is read

    def __init__(self, restorer: Restorer, held_limit: int) -> None:
        self.restorer = restorer
        self.framing = self.framings[0](0)  # reads nothing until `open`
        self.held = 0  # bytes of tool calls
        self._held_limit = held_limit

    def open(self, content_type: str, event_limit: int) -> bool:
        """Get ready for a reply of this type. False if such a reply is whole, not streamed."""
        for framing in self.framings:
            if framing.content_type == content_type:
                self.framing = framing(event_limit)
                return True
        return False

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

    def encode(self, data: JsonObject, name: bytes = b"") -> bytes:
        return self.framing.encode(Event(jsonio.dumps(data), name))

    def hold(self, size: int) -> None:
        self.held += size
        if self.held > self._held_limit:
            raise RefusalError(
                "upstream_failed",
                f"The reply's tool calls are over {self._held_limit} bytes "
                "(limits.held_tool_call), so they cannot be held and judged.",
            )

    def flag_unresolved(self, ending: JsonObject) -> None:
        """Where a stream can hold no comment, its closing event names the unresolved tokens."""
        if self.restorer.unresolved and not self.framing.has_comments:
            ending["coatcheckUnresolved"] = unresolved_flag(self.restorer)


class Api(ABC):
    """One endpoint of a wire format. An instance serves one request."""

    has_model_text: ClassVar[bool] = True  # otherwise its replies are relayed unparsed
    has_turns: ClassVar[bool] = False  # clients send its replies back as part of later requests
    signs_its_prefix: ClassVar[bool] = False  # and it refuses one that has changed
    is_embedding: ClassVar[bool] = False  # a value must then have one token in every request
    most_unions: ClassVar[int | None] = None  # `anyOf`s that the provider takes in all schemas

    def at_path(self, params: Mapping[str, str]) -> None:  # noqa: B027
        """Learn the named parts of the request's path, such as its model."""

    @abstractmethod
    def read(self, body: JsonObject) -> Prompt: ...

    def add_note(self, body: JsonObject, note: str) -> None:  # noqa: B027
        """Tell the model about tokens in the system prompt, if the format has one."""

    def add_user_note(self, body: JsonObject, note: str, start: int = 0) -> None:  # noqa: B027
        """The same, in the first user turn from the position `start` on."""

    def add_legends(self, body: JsonObject, legends: dict[int, str]) -> None:  # noqa: B027
        """Put each text after the message at its position. Called before `add_note`."""

    def encode(self, body: JsonObject) -> bytes:
        """The masked request, as it is sent."""
        return jsonio.dumps(body)

    def restore(self, reply: JsonObject, restorer: Restorer) -> None:  # noqa: B027
        """Restore a whole reply in place, if it holds any text of the model's."""

    def stream(self, body: JsonObject, restorer: Restorer, held_limit: int) -> Stream | None:
        """A rewriter in case the reply is streamed, if it can be."""
        return None


def cut_off() -> RefusalError:
    return RefusalError("upstream_failed", "The provider's stream ended before the reply did.")


def unresolved_flag(restorer: Restorer) -> str:
    """The value of X-Coatcheck-Unresolved."""
    return ", ".join(list(restorer.unresolved)[:_MOST_FLAGGED])


def first_user_turn(turns: Any, start: int = 0) -> JsonObject | None:
    """From the position `start` on."""
    later = jsonio.objects(turns[max(start, 0) :] if isinstance(turns, list) else None)
    return next((turn for turn in later if turn.get("role") == "user"), None)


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


def restore_text(holder: Any, key: str, restorer: Restorer | Answer) -> TextChannel:
    """Restore `holder[key]` if it is a string; the channel maps its offsets."""
    channel = restorer.channel()
    if isinstance(holder, dict) and isinstance(holder.get(key), str):
        holder[key] = channel.flush(holder[key])
    return channel


def restore_labels(holder: Any, keys: Sequence[str], restorer: Restorer) -> None:
    """Restore short texts beside the model's own, such as a cited file's name."""
    for key in keys:
        label = jsonio.member(holder, key)
        if label and isinstance(label, str):
            holder[key] = restored_label(label, restorer)


def restored_label(label: str, restorer: Restorer) -> str:
    """Where tokens did not fit, the provider got a keyed hash of the whole label."""
    original = restorer.identifier(label)
    return original if original != label else restorer.channel().flush(label)


def restore_strings(value: Any, restorer: Restorer) -> Any:
    """The client's own JSON as the provider echoes it, with each key and string restored."""
    if isinstance(value, str):
        return restored_label(value, restorer)
    if isinstance(value, dict):
        members = value.items()
        return {restored_label(k, restorer): restore_strings(v, restorer) for k, v in members}
    if isinstance(value, list):
        return [restore_strings(item, restorer) for item in value]
    return value


def remap(citation: Any, channel: TextChannel) -> bool:
    """Move a citation's offsets to the restored text, and say whether any moved."""
    moved = False
    for name in ("start_index", "end_index"):
        offset = jsonio.member(citation, name)
        if isinstance(offset, int):
            citation[name] = channel.offset(offset)
            moved |= citation[name] != offset
    return moved
