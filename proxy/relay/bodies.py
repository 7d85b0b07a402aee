"""Keeps request bodies within their limits, singly and together."""

import gzip
import io
import zlib

import numpy as np
import zstandard

from proxy.errors import RefusalError
from proxy.runtime.shared_limit import SharedLimit

_VALUE_WEIGHT = 20  # a parsed value takes some 80 bytes, and a byte of text about 4 in all
_BEFORE_A_VALUE = b",[{"
_WORTH_AN_ARRAY = 16 * 1024  # numpy counts ten times as fast, once it has started
_SMALL = 64 * 1024  # `open_requests` bounds these, and large bodies must not crowd them out


class OpenBodies:
    """The bytes of the bodies that a worker's open requests hold in memory."""

    def __init__(self, limit: int, teams: int) -> None:
        self._room = SharedLimit(limit, teams)
        self._sizes: dict[object, int] = {}

    @property
    def total(self) -> int:
        return self._room.total

    def check(self, holder: object, team: str, size: int) -> None:
        held = self._sizes.get(holder, 0)
        is_alone = self.total == held  # then only `body_size` bounds it
        needs_room = size > max(held, _SMALL) and not is_alone
        if needs_room and not self._room.has_room(team, size - held, own=held):
            raise overloaded("too many large requests open (limits.open_bodies)")

    def hold(self, holder: object, team: str, size: int) -> None:
        """The holder's body now has this size."""
        if size > _SMALL:
            self.check(holder, team, size)
            self._room.add(team, size - self._sizes.get(holder, 0))
            self._sizes[holder] = size

    def release(self, holder: object, team: str) -> None:
        self._room.add(team, -self._sizes.pop(holder, 0))


def weight_of(data: bytes) -> int:
    """Its size, or more if it may parse into so many tiny values that they outweigh their text."""
    if len(data) < _WORTH_AN_ARRAY:
        values = sum(map(data.count, _BEFORE_A_VALUE))
    else:
        codes = np.frombuffer(data, np.uint8)
        values = sum(int(np.count_nonzero(codes == mark)) for mark in _BEFORE_A_VALUE)
    return max(len(data), _VALUE_WEIGHT * values)


def overloaded(cause: str) -> RefusalError:
    return RefusalError("overloaded", f"Coatcheck has {cause}; try again.", retry_after=1)


def too_large(limit: int, key: str = "body_size") -> RefusalError:
    return RefusalError("request_too_large", f"The body is over {limit} bytes (limits.{key}).")


def decompressed(body: bytes, encoding: str, limit: int) -> bytes:
    encoding = encoding.strip().lower()
    if encoding in ("", "identity"):
        return body
    if encoding not in ("gzip", "x-gzip", "zstd"):
        message = "The body's Content-Encoding is not supported: send it plain, gzip or zstd."
        raise RefusalError("unsupported_encoding", message)
    try:
        if encoding == "zstd":
            reader = zstandard.ZstdDecompressor().stream_reader(body, read_across_frames=True)
            plain = reader.read(limit + 1)
        else:
            plain = gzip.GzipFile(fileobj=io.BytesIO(body)).read(limit + 1)
    except (OSError, EOFError, zlib.error, zstandard.ZstdError):
        raise RefusalError("invalid_request", f"The body is not valid {encoding}.") from None
    if len(plain) > limit:
        raise too_large(limit)
    return plain
