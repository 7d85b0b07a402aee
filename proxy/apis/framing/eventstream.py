"""AWS's binary event stream.

A frame is its total length, its headers' length, a CRC32 of those two, the headers, the payload,
and a CRC32 of all that. botocore can read frames but not write them, and a Bedrock API key must
work without it.
"""

import struct
from zlib import crc32

from proxy.apis.framing.base import Comment, Event, Framing
from proxy.errors import RefusalError

FAILURE = b"error"  # the name that an exception's or an error's frame is given

_LENGTHS = struct.Struct(">II")
_PRELUDE_SIZE, _CRC_SIZE = 12, 4
_STRING = 7
# By type: true, false, four sizes of integer, a time and a UUID. The others state their length.
_FIXED_SIZES = {0: 0, 1: 0, 2: 1, 3: 2, 4: 4, 5: 8, 8: 8, 9: 16}


def _headers(message_type: bytes, name: bytes) -> bytes:
    members = {
        b":" + message_type + b"-type": name,
        b":content-type": b"application/json",
        b":message-type": message_type,
    }
    return b"".join(
        bytes([len(key)]) + key + struct.pack(">BH", _STRING, len(value)) + value
        for key, value in members.items()
    )


def _frame(headers: bytes, payload: bytes) -> bytes:
    lengths = _LENGTHS.pack(_PRELUDE_SIZE + len(headers) + len(payload) + _CRC_SIZE, len(headers))
    body = lengths + _checksum(lengths) + headers + payload
    return body + _checksum(body)


def _checksum(data: bytes | bytearray) -> bytes:
    return crc32(data).to_bytes(_CRC_SIZE)


def exception(kind: str, payload: bytes) -> Event:
    """An event on which AWS's SDKs raise."""
    return Event(payload, FAILURE, _headers(b"exception", kind.encode()))


class EventStream(Framing):
    """Each frame is an event, named by its `:event-type`."""

    content_type = "application/vnd.amazon.eventstream"
    idle = _frame(_headers(b"event", b"ping"), b"{}")  # SDKs skip a type that they do not know

    def __init__(self, limit: int) -> None:
        super().__init__(limit)
        self._pending = bytearray()

    def feed(self, chunk: bytes) -> list[Event | Comment]:
        self._pending += chunk
        events: list[Event | Comment] = []
        while len(self._pending) >= _PRELUDE_SIZE:
            size, headers_size = _LENGTHS.unpack_from(self._pending)
            _verify(self._pending[:_PRELUDE_SIZE])
            if size < _PRELUDE_SIZE + headers_size + _CRC_SIZE:
                raise damaged()
            self._check_size(size)
            if len(self._pending) < size:
                break
            frame = bytes(self._pending[:size])
            del self._pending[:size]
            _verify(frame)
            headers = frame[_PRELUDE_SIZE : _PRELUDE_SIZE + headers_size]
            payload = frame[_PRELUDE_SIZE + headers_size : -_CRC_SIZE]
            events.append(Event(payload, _name_in(headers), headers))
        return events

    def encode(self, event: Event) -> bytes:
        return _frame(event.headers or _headers(b"event", event.name), event.data)

    def is_cut(self) -> bool:
        return bool(self._pending)


def damaged() -> RefusalError:
    return RefusalError("upstream_failed", "The provider sent a damaged frame.")


def _verify(checksummed: bytes | bytearray) -> None:
    if _checksum(checksummed[:-_CRC_SIZE]) != checksummed[-_CRC_SIZE:]:
        raise damaged()


def _name_in(headers: bytes) -> bytes:
    values, at = {}, 0
    while at < len(headers):
        type_at = at + 1 + headers[at]
        if type_at >= len(headers):
            raise damaged()
        key, start = headers[at + 1 : type_at], type_at + 1
        size = _FIXED_SIZES.get(headers[type_at])
        if size is None:
            size, start = int.from_bytes(headers[start : start + 2]), start + 2
        values[key] = headers[start : start + size]
        at = start + size
    is_event = values.get(b":message-type") == b"event"
    return values.get(b":event-type", b"") if is_event else FAILURE
