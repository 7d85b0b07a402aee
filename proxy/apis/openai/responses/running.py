"""One text of a stream, from its first delta to its `.done`."""

from proxy.apis.base import TextChannel
from proxy.apis.jsonio import JsonObject, member
from proxy.apis.openai.responses.held import Outgoing
from proxy.apis.openai.responses.reply import move_citation

_ADDRESS = ("item_id", "output_index", "content_index", "summary_index")


class RunningText:
    """Restores its deltas, and holds each citation until its offsets are known."""

    def __init__(self, family: str, first: Outgoing, channel: TextChannel) -> None:
        address = {name: first.data[name] for name in _ADDRESS if name in first.data}
        self._delta: JsonObject = {"type": f"{family}.delta", **address}
        if family == "response.output_text":
            self._delta["logprobs"] = []
        self._name = first.name and f"{family}.delta".encode()
        self._channel = channel
        self._received = self._sent = 0
        self._waiting: list[Outgoing] = []

    def feed(self, text: str) -> str:
        restored = self._channel.feed(text)
        self._received += len(text)
        self._sent += len(restored)
        return restored

    def cite(self, event: Outgoing) -> list[Outgoing]:
        """A citation waits until the text that it points into has been restored."""
        if self._waiting or not self._is_settled(event):
            self._waiting.append(event._replace(inserted=True))
            return []
        move_citation(event.data["annotation"], self._channel)
        return [event]

    def settled_citations(self, *, all_of_them: bool = False) -> list[Outgoing]:
        ready = []
        while self._waiting and (all_of_them or self._is_settled(self._waiting[0])):
            ready.append(self._waiting.pop(0))
            move_citation(ready[-1].data["annotation"], self._channel)
        return ready

    def flush(self) -> list[Outgoing]:
        tail = self._channel.flush()
        self._sent += len(tail)
        delta = Outgoing({**self._delta, "delta": tail}, self._name, inserted=True)
        citations = self.settled_citations(all_of_them=True)
        return [delta, *citations] if tail else citations

    def _is_settled(self, citation: Outgoing) -> bool:
        places = (member(citation.data, "annotation", name) for name in ("end_index", "index"))
        end = max((at for at in places if isinstance(at, int)), default=0)
        return end <= self._received and self._channel.offset(self._received) == self._sent
