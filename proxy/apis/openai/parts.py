"""Spells masked attachments as the content parts of Chat Completions and of Responses."""

import mimetypes
from collections.abc import Sequence
from typing import Any

from proxy.apis.jsonio import JsonObject, member
from proxy.apis.media import File, Piece


def chat_parts(original: JsonObject, pieces: Sequence[Piece]) -> list[JsonObject]:
    parts: list[JsonObject] = []
    for piece in pieces:
        if isinstance(piece, str):
            parts.append({"type": "text", "text": piece})
        elif piece.is_image:
            image = {"url": piece.as_data_url()}
            if detail := member(original, "image_url", "detail"):
                image["detail"] = detail
            parts.append({"type": "image_url", "image_url": image})
        else:
            parts.append({"type": "file", "file": _file(member(original, "file"), piece)})
    return parts


def responses_parts(original: JsonObject, pieces: Sequence[Piece]) -> list[JsonObject]:
    parts: list[JsonObject] = []
    for piece in pieces:
        if isinstance(piece, str):
            parts.append({"type": "input_text", "text": piece})
        elif piece.is_image:
            url, detail = piece.as_data_url(), original.get("detail") or "auto"
            parts.append({"type": "input_image", "image_url": url, "detail": detail})
        else:
            detail = {"detail": original["detail"]} if "detail" in original else {}
            parts.append({"type": "input_file", **_file(original, piece), **detail})
    return parts


def _file(original: Any, file: File) -> JsonObject:
    """OpenAI wants a name beside a file's bytes."""
    extension = mimetypes.guess_extension(file.media_type) or ""
    name = member(original, "filename") or f"attachment{extension}"
    return {"filename": name, "file_data": file.as_data_url()}
