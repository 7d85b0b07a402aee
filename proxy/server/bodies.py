"""Decompresses a request's body, under a limit."""

import gzip
import io
import zlib

import zstandard

from proxy.errors import RefusalError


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
