"""Turns the bytes of a provider's stream into the bytes of the client's."""

from proxy.apis.base import Stream, cut_off, unresolved_flag
from proxy.apis.framing.base import Comment
from proxy.errors import RefusalError


class StreamRewriter:
    """Cuts bytes into events, and has the API's `Stream` restore each."""

    def __init__(self, stream: Stream) -> None:
        self.stream = stream
        self.done = False
        self.failure: RefusalError | None = None  # the client has been given its error event

    def feed(self, chunk: bytes) -> bytes:
        """An empty chunk says that the provider has closed the stream."""
        stream, framing, out = self.stream, self.stream.framing, []
        try:
            for item in framing.feed(chunk):
                if isinstance(item, Comment):
                    out.append(framing.encode_comment(item))
                else:
                    out.append(stream.feed(item))
                if stream.ended:
                    break
            if not chunk:
                out.append(self._finish())
        except RefusalError as refusal:
            self.failure = refusal
            out.append(stream.held_text() + stream.error(refusal))
        self.done = not chunk or stream.ended or self.failure is not None
        if self.done:
            out[-1] = self._with_flag(out[-1]) + framing.end()
        return b"".join(out)

    def abort(self, refusal: RefusalError) -> bytes:
        """End the stream as an error, for a cause outside it."""
        return self.stream.error(refusal) + self.stream.framing.end()

    def _finish(self) -> bytes:
        if self.stream.framing.is_cut():
            raise cut_off()
        return self.stream.finish()

    def _with_flag(self, ending: bytes) -> bytes:
        """Clients stop reading at the last event, so the closing comment goes before it."""
        restorer, framing = self.stream.restorer, self.stream.framing
        if not (restorer.unresolved and framing.has_comments):
            return ending
        flag = Comment(b" X-Coatcheck-Unresolved: " + unresolved_flag(restorer).encode())
        before, gap, last_event = ending.removesuffix(b"\n\n").rpartition(b"\n\n")
        last_event += b"\n\n" if last_event else b""
        return before + gap + framing.encode_comment(flag) + last_event
