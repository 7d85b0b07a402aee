import pytest
from hypothesis import given

from proxy.apis.framing.base import Comment, Event
from proxy.apis.framing.sse import ServerSentEvents
from proxy.errors import RefusalError
from tests.support.splits import split_anywhere

STREAM = (
    b"\xef\xbb\xbfdata:one\r\n\r\n: ping\r\n\r\nid: 7\nretry: 1\n\nevent: only\n\ndata:\n\n"
    b"event: two\rdata:  a\rdata: \xe2\x80\xa8b\r\rdata: never finished\n"
)


@given(split_anywhere(STREAM))
def test_any_split_gives_the_same_events(chunks):
    parser = ServerSentEvents(limit=100)

    assert [item for chunk in chunks for item in parser.feed(chunk)] == [
        Event(b"one"),
        Comment(b" ping"),
        Event(b" a\n\xe2\x80\xa8b", b"two"),
    ]


def test_an_event_survives_encoding():
    event = Event(b" a\nb", b"name")

    assert ServerSentEvents(limit=100).feed(ServerSentEvents(limit=100).encode(event)) == [event]


@pytest.mark.parametrize("piece", [b"x" * 10, b"data: x\n"])
def test_an_endless_event_is_refused(piece):
    parser = ServerSentEvents(limit=100)
    with pytest.raises(RefusalError, match="sse_event"):
        for _ in range(100):
            parser.feed(piece)
