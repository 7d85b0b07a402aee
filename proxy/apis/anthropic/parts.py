"""Spells masked attachments as content blocks."""

from collections.abc import Sequence

from proxy.apis.jsonio import JsonObject
from proxy.apis.media import Piece

_DOCUMENT_SETTINGS = ("title", "context", "citations")


def text_block(text: str) -> JsonObject:
    return {"type": "text", "text": text}


def blocks(original: JsonObject, pieces: Sequence[Piece]) -> list[JsonObject]:
    """A document stays a document, even as text, since citations number the documents."""
    written = [_block(piece) for piece in pieces]
    if original.get("type") == "document" and written[0]["type"] != "image":
        settings = {name: original[name] for name in _DOCUMENT_SETTINGS if name in original}
        written[0] = {"type": "document", "source": _source(pieces[0]), **settings}
    return written


def _block(piece: Piece) -> JsonObject:
    if isinstance(piece, str):
        return text_block(piece)
    return {"type": "image" if piece.is_image else "document", "source": _source(piece)}


def _source(piece: Piece) -> JsonObject:
    if isinstance(piece, str):
        return {"type": "text", "media_type": "text/plain", "data": piece}
    if piece.media_type.startswith("text/"):  # only a PDF may come as base64
        return _source(piece.data.decode(errors="replace"))
    return {"type": "base64", "media_type": piece.media_type, "data": piece.as_base64()}
