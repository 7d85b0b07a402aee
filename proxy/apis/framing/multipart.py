"""`multipart/form-data`, read as it arrives and written anew."""

import logging
import secrets
from typing import NamedTuple

from python_multipart.exceptions import FormParserError
from python_multipart.multipart import MultipartParser, parse_options_header

from proxy.errors import RefusalError

logging.getLogger("python_multipart").setLevel(logging.CRITICAL)  # its warnings quote the input

_PLAIN_ENCODINGS = (b"binary", b"8bit", b"7bit")
_ESCAPES = str.maketrans({'"': "%22", "\r": "%0D", "\n": "%0A", "\\": "\\\\"})


class Part(NamedTuple):
    """The start of a part. The bytes that follow, up to the next part, are its content."""

    name: str
    filename: str | None = None
    content_type: str = ""

    def __repr__(self) -> str:
        return f"<{type(self).__name__}>"  # it can hold a value


def invalid_form(problem: str) -> RefusalError:
    return RefusalError("invalid_request", f"The upload {problem}.")


def decoded(raw: bytes) -> str:
    try:
        return raw.decode()
    except UnicodeDecodeError:
        raise invalid_form("has a field or a file name that is not UTF-8") from None


class FormReader:
    def __init__(self, content_type: str) -> None:
        kind, options = parse_options_header(content_type)
        if kind.strip() != b"multipart/form-data" or not options.get(b"boundary"):
            raise invalid_form("must be multipart/form-data, with a boundary")
        self._events: list[Part | bytes] = []
        self._headers: dict[bytes, bytes] = {}
        self._name, self._value = bytearray(), bytearray()
        self._ended = False
        try:
            self._parser = MultipartParser(
                options[b"boundary"],
                {
                    "on_header_field": lambda data, start, end: self._name.extend(data[start:end]),
                    "on_header_value": lambda data, start, end: self._value.extend(data[start:end]),
                    "on_header_end": self._end_header,
                    "on_headers_finished": self._begin_part,
                    "on_part_data": lambda data, start, end: self._events.append(data[start:end]),
                    "on_end": self._end,
                },
            )
        except FormParserError:
            raise invalid_form("has a boundary that is too long") from None

    def feed(self, chunk: bytes) -> list[Part | bytes]:
        try:
            self._parser.write(chunk)
        except FormParserError:
            raise invalid_form("is not valid multipart/form-data") from None
        events, self._events = self._events, []
        return events

    def finish(self) -> None:
        if not self._ended:
            raise invalid_form("ends before its closing boundary")

    def _end_header(self) -> None:
        self._headers[bytes(self._name).lower()] = bytes(self._value)
        self._name.clear()
        self._value.clear()

    def _begin_part(self) -> None:
        headers, self._headers = self._headers, {}
        _, options = parse_options_header(headers.get(b"content-disposition"))
        if b"name" not in options:
            raise invalid_form("has a part without a name")
        if headers.get(b"content-transfer-encoding", b"binary").lower() not in _PLAIN_ENCODINGS:
            raise invalid_form("has a part with a Content-Transfer-Encoding; send it plain")
        filename = decoded(options[b"filename"]) if b"filename" in options else None
        kind, _ = parse_options_header(headers.get(b"content-type"))
        self._events.append(Part(decoded(options[b"name"]), filename, kind.decode("latin-1")))

    def _end(self) -> None:
        self._ended = True


class FormWriter:
    def __init__(self) -> None:
        boundary = secrets.token_hex(16)
        self.content_type = f"multipart/form-data; boundary={boundary}"
        self.end = f"\r\n--{boundary}--\r\n".encode()
        self._delimiter = f"--{boundary}\r\n"
        self._gap = ""

    def begin(self, part: Part) -> bytes:
        head = f'Content-Disposition: form-data; name="{part.name.translate(_ESCAPES)}"'
        if part.filename is not None:
            head += f'; filename="{part.filename.translate(_ESCAPES)}"'
            head += f"\r\nContent-Type: {part.content_type}"
        gap, self._gap = self._gap, "\r\n"
        return f"{gap}{self._delimiter}{head}\r\n\r\n".encode()
