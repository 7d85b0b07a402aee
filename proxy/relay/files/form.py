"""Turns the client's upload form into the provider's, piece by piece."""

import re
from collections.abc import AsyncIterator, Mapping

from proxy.apis import walk
from proxy.apis.framing.multipart import FormReader, FormWriter, Part, decoded, invalid_form
from proxy.attachments.kinds import TYPE_BY_SUFFIX
from proxy.errors import RefusalError
from proxy.masking.plan import MaskResult
from proxy.relay.files.choosing import SNIFFED, content_for
from proxy.relay.files.contents import BatchInput, Content, suffix_of
from proxy.relay.files.maps import MapRef
from proxy.relay.files.masker import UploadMasker
from proxy.relay.files.owners import MaskedContent
from proxy.relay.files.spool import Spool
from proxy.relay.files.whole import WholeFile

_MOST_FIELDS, _LONGEST_FIELD = 64, 64 * 1024
_FIELDS = walk.fields({}, kept="expires_after[seconds] expires_in_seconds")
_SEPARATORS = re.compile(r"[_.+-]")


class MaskedForm:
    """The provider gets the fields that came before the file's turn, the file, then the rest."""

    def __init__(self, masker: UploadMasker, headers: Mapping[str, str]) -> None:
        if headers.get("content-encoding", "identity").lower() != "identity":
            raise RefusalError("unsupported_encoding", "Send an upload without Content-Encoding.")
        self.labels: MapRef | None = None
        self._masker = masker
        self._reader = FormReader(headers.get("content-type", ""))
        self._writer = FormWriter()
        self.content_type = self._writer.content_type
        self._fields: dict[str, bytearray] = {}
        self._sent_fields = 0
        self._field: bytearray | None = None  # the one that is arriving, unless the file is
        self._file: Part | None = None
        self._start = b""  # of the file
        self._spool = Spool()  # the file so far, until its kind is known
        self._content: Content | None = None

    @property
    def lines(self) -> MapRef | None:
        return self._content.map.ref if isinstance(self._content, BatchInput) else None

    @property
    def masked(self) -> MaskedContent | None:
        return self._content.masked if isinstance(self._content, WholeFile) else None

    async def feed(self, chunk: bytes) -> AsyncIterator[bytes]:
        for event in self._reader.feed(chunk):
            if isinstance(event, Part):
                self._begin(event)
            elif self._field is not None:
                self._field += event
                if len(self._field) > _LONGEST_FIELD:
                    raise invalid_form(f"has a field of over {_LONGEST_FIELD} bytes besides `file`")
            elif self._content:
                yield await self._content.feed(event)
            else:
                self._start += event[: SNIFFED - len(self._start)]
                self._spool.write(event)
                if self._purpose() is not None and len(self._start) == SNIFFED:
                    async for piece in self._open():
                        yield piece

    async def finish(self) -> AsyncIterator[bytes]:
        self._reader.finish()
        if self._content is None:
            async for piece in self._open():
                yield piece
        if isinstance(self._content, WholeFile):
            data = await self._content.finish()  # which decides the new file's type and name
            yield await self._opening(self._content.part) + data
        elif self._content:
            yield await self._content.finish()
        if len(self._fields) > self._sent_fields:
            last_fields = await self._new_fields()
            await self._masker.record()
            yield last_fields
        yield self._writer.end

    def close(self) -> None:
        self._spool.close()

    def _begin(self, part: Part) -> None:
        if part.name in self._fields or (part.name == "file" and self._file):
            raise invalid_form("has two parts of one name")
        if part.name == "file":
            self._file, self._field = part, None
        elif len(self._fields) >= _MOST_FIELDS:
            raise invalid_form(f"has over {_MOST_FIELDS} fields")
        else:
            self._field = self._fields[part.name] = bytearray()

    def _purpose(self) -> str | None:
        if self._masker.context.provider.name == "anthropic":  # its uploads have none
            return ""
        return decoded(bytes(self._fields["purpose"])) if "purpose" in self._fields else None

    async def _open(self) -> AsyncIterator[bytes]:
        file, purpose = self._file, self._purpose()
        if file is None or purpose is None:
            raise invalid_form("needs the fields `purpose` and `file`")
        self._content = await content_for(self._masker, purpose, file, self._start)
        if not isinstance(self._content, WholeFile):
            yield await self._opening(file)
        for piece in self._spool.pieces():
            yield await self._content.feed(piece)
        self._spool.close()

    async def _opening(self, file: Part) -> bytes:
        """All that comes before the file's bytes."""
        opening = await self._new_fields() + self._writer.begin(await self._masked_part(file))
        await self._masker.record()
        return opening

    async def _new_fields(self) -> bytes:
        unsent = list(self._fields.items())[self._sent_fields :]
        self._sent_fields = len(self._fields)
        fields = {name: decoded(bytes(value)) for name, value in unsent}
        await self._masker.mask(walk.read(_FIELDS, fields))
        return b"".join(self._writer.begin(Part(n)) + text.encode() for n, text in fields.items())

    async def _masked_part(self, file: Part) -> Part:
        name = file.filename or "upload"
        suffix = suffix_of(name)
        readings = [name, _SEPARATORS.sub(" ", name[: len(name) - len(suffix)])]
        scanned = list(readings)
        await self._masker.mask(walk.read(walk.anything, {"filename": scanned}))
        if scanned != readings:
            labels = MaskResult()
            name = self._masker.conceal(name, labels, suffix)
            self.labels = await self._masker.keep_labels(labels)
        known = file.content_type in TYPE_BY_SUFFIX.values()
        return Part("file", name, file.content_type if known else "application/octet-stream")
