"""What Anthropic's and Converse's streams share: a message is a row of numbered blocks."""

from collections.abc import Collection, Iterable, Iterator

from proxy.apis import jsonio
from proxy.apis.framing.base import Event
from proxy.apis.jsonio import JsonObject


def without_blocks(
    waiting: Iterable[object], removed: Collection[int], index_key: str
) -> Iterator[tuple[Event, JsonObject]]:
    """The other blocks' events, parsed. Clients find a block by its index, so those move up."""
    for event in waiting:
        if not isinstance(event, Event):
            continue
        data = jsonio.parse_reply(event.data)
        index = data.get(index_key)
        if isinstance(index, int):
            if index in removed:
                continue
            data[index_key] = index - sum(other < index for other in removed)
        yield event._replace(data=jsonio.dumps(data)), data
