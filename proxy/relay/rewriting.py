"""Turns the bytes of a provider's stream into the bytes of the client's."""

from proxy.apis.base import Stream
from proxy.apis.framing import sse
from proxy.errors import RefusalError
from proxy.restoring.reply import ReplyRestorer

_MOST_FLAGGED = 32


def unresolved_flag(restorer: ReplyRestorer) -> str:
    """The value of X-Coatcheck-Unresolved."""
    return ", ".join(list(restorer.unresolved)[:_MOST_FLAGGED])


class StreamRewriter:
    """Cuts bytes into events, and has the API's `Stream` restore each."""

    def __init__(self, stream: Stream, restorer: ReplyRestorer, event_limit: int) -> None:
        self.stream = stream
        self.done = False
        self.failure: RefusalError | None = None  # the client has been given its error event
        self._restorer = restorer
        self._parser = sse.Parser(event_limit)

    def feed(self, chunk: bytes) -> bytes:
        """An empty chunk says that the provider has closed the stream."""
        stream, out = self.stream, []
        try:
            for item in self._parser.feed(chunk):
                out.append(item.encode() if isinstance(item, sse.Comment) else stream.feed(item))
                if stream.ended:
                    break
            if not chunk:
                out.append(stream.finish())
        except RefusalError as refusal:
            self.failure = refusal
            out.append(stream.held_text() + stream.error(refusal))
        self.done = not chunk or stream.ended or self.failure is not None
        if self.done and self._restorer.unresolved:
            out.append(self._with_flag(out.pop()))
        return b"".join(out)

    def _with_flag(self, ending: bytes) -> bytes:
        """Clients stop reading at the last event, so the closing comment goes before it."""
        flag = unresolved_flag(self._restorer).encode()
        comment = sse.Comment(b" X-Coatcheck-Unresolved: " + flag).encode()
        before, gap, last_event = ending.removesuffix(b"\n\n").rpartition(b"\n\n")
        return before + gap + comment + (last_event + b"\n\n" if last_event else b"")
