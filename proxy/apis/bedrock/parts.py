"""Converse's media, which name a `format` where other APIs give a MIME type."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from proxy.apis.jsonio import JsonObject, member
from proxy.apis.media import File, Media, Piece

_OFFICE = "application/vnd.openxmlformats-officedocument"
_TYPE_BY_FORMAT = {
    **{name: f"image/{name}" for name in ("png", "jpeg", "gif", "webp")},
    "pdf": "application/pdf",
    "txt": "text/plain",
    "csv": "text/csv",
    "html": "text/html",
    "md": "text/markdown",
    "doc": "application/msword",
    "xls": "application/vnd.ms-excel",
    "docx": f"{_OFFICE}.wordprocessingml.document",
    "xlsx": f"{_OFFICE}.spreadsheetml.sheet",
}
_FORMAT_BY_TYPE = {media_type: name for name, media_type in _TYPE_BY_FORMAT.items()}


@dataclass(slots=True, repr=False, eq=False)
class ConverseMedia(Media):
    """Its `format` stands one level above its bytes."""

    block: JsonObject = field(default_factory=dict)

    @property
    def media_type(self) -> str:
        return _TYPE_BY_FORMAT.get(str(self.block.get("format")).lower(), "")

    def write(self, file: File) -> None:
        self.block.update(_format_and_source(file))


def blocks(original: JsonObject, pieces: Sequence[Piece]) -> list[JsonObject]:
    """A document stays a document, even as text, since citations number the documents."""
    written = [_block(piece) for piece in pieces]
    document = original.get("document")
    if isinstance(document, dict) and "image" not in written[0]:
        written[0] = {"document": {**document, **_document_content(pieces[0], document)}}
    return written


def _block(piece: Piece) -> JsonObject:
    if isinstance(piece, str):
        return {"text": piece}
    if piece.is_image:
        return {"image": _format_and_source(piece)}
    return {"document": {"name": "attachment", **_format_and_source(piece)}}


def _document_content(piece: Piece, document: JsonObject) -> JsonObject:
    if not isinstance(piece, str):
        return _format_and_source(piece)
    if member(document, "citations", "enabled"):  # only models that can cite take `source.text`
        return {"format": "txt", "source": {"text": piece}}
    return _format_and_source(File(piece.encode(errors="replace"), "text/plain"))


def _format_and_source(file: File) -> JsonObject:
    name = _FORMAT_BY_TYPE.get(file.media_type.partition(";")[0], "txt")
    return {"format": name, "source": {"bytes": file.as_base64()}}
