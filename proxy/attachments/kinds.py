"""Tells what kind of file some bytes are, and whether that is what they were said to be."""

import mimetypes
import re
from enum import Enum
from pathlib import PurePosixPath
from typing import Final, Literal

from proxy.attachments.limits import UnreadableError


class Kind(Enum):
    """What Coatcheck can read. Each value is the kind's name in a message."""

    TEXT = "a text file"
    HTML = "an HTML file"
    MAIL = "an email"
    PDF = "a PDF"
    OFFICE = "an Office file"
    IMAGE = "an image"
    UNKNOWN = "a file of another kind"

    @property
    def group(self) -> Literal["documents", "images", "other"]:
        """The key under `attachments` that decides about it."""
        if self is Kind.UNKNOWN:
            return "other"
        return "images" if self is Kind.IMAGE else "documents"


OLE_SIGNATURE: Final = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"  # XLS, and any encrypted Office file
_TEXTS: Final = (Kind.TEXT, Kind.HTML, Kind.MAIL)
_SNIFFED: Final = 8 * 1024
_SIGNATURES: Final = (
    (re.compile(rb"(?:\xef\xbb\xbf)?\s*%PDF-"), Kind.PDF),
    (re.compile(rb"\x89PNG\r\n|\xff\xd8\xff|GIF8[79]a|RIFF....WEBP", re.DOTALL), Kind.IMAGE),
    (re.compile(rb"PK\x03\x04|" + OLE_SIGNATURE), Kind.OFFICE),
    (re.compile(rb"\s*(?:%!PS|\{\\rtf)"), Kind.UNKNOWN),  # these decode as text but encode theirs
    (re.compile(rb"\xff\xfe|\xfe\xff"), Kind.TEXT),  # UTF-16
)
_MEDIA_TYPES: Final = (
    (re.compile(r"application/(x-)?pdf"), Kind.PDF),
    (re.compile(r"image/(png|p?jpe?g|gif|webp)"), Kind.IMAGE),
    (re.compile(r"application/vnd\.(openxmlformats-officedocument\.|ms-excel).*"), Kind.OFFICE),
    (re.compile(r"text/html|application/xhtml\+xml"), Kind.HTML),
    (re.compile(r"message/rfc822"), Kind.MAIL),
    (re.compile(r"text/rtf|(image|audio|video)/.*"), Kind.UNKNOWN),
    (re.compile(r"text/.*|application/(.*\+)?(x-)?(json|jsonl|xml|yaml|csv|sql)"), Kind.TEXT),
    (re.compile(r"application/(zip|msword|epub\+zip|vnd\.(oasis|ms-powerp).*)"), Kind.UNKNOWN),
)
_OFFICE: Final = "application/vnd.openxmlformats-officedocument"
# Python's own list, and not the system's, so that every machine judges a name alike.
TYPE_BY_SUFFIX: Final = mimetypes.MimeTypes().types_map[True] | {
    ".docx": f"{_OFFICE}.wordprocessingml.document",
    ".pptx": f"{_OFFICE}.presentationml.presentation",
    ".xlsx": f"{_OFFICE}.spreadsheetml.sheet",
    ".jsonl": "application/jsonl",
    ".md": "text/markdown",
    ".webp": "image/webp",
}
_SUFFIX_BY_TYPE: Final = {
    "application/pdf": ".pdf",
    "image/jpeg": ".jpg",
    "image/png": ".png",
    "text/plain": ".txt",
}


def claimed_kind(media_type: str, filename: str) -> Kind | None:
    """What the sender says it is. A type as vague as `application/octet-stream` says nothing."""
    by_name = _kind_of_type(TYPE_BY_SUFFIX.get(PurePosixPath(filename).suffix.lower(), ""))
    by_type = _kind_of_type(media_type)
    if by_type is Kind.TEXT and by_name in _TEXTS:
        return by_name  # mail sent as text/plain still has encoded parts
    return by_type or by_name


def _kind_of_type(media_type: str) -> Kind | None:
    bare = media_type.partition(";")[0].strip().lower()
    return next((kind for pattern, kind in _MEDIA_TYPES if pattern.fullmatch(bare)), None)


def identify(data: bytes, media_type: str, filename: str) -> Kind:
    """Raises UnreadableError for a file that is not what its type or name says."""
    claimed, actual = claimed_kind(media_type, filename), sniff(data)
    if claimed is None or claimed is actual:
        return actual
    if claimed is Kind.UNKNOWN:
        return actual if actual in (Kind.PDF, Kind.IMAGE) else claimed
    if actual is Kind.TEXT and claimed in _TEXTS:
        return claimed
    if actual is Kind.TEXT and media_type.lower().startswith("application/vnd.ms-excel"):
        return actual  # what Windows calls a CSV file
    if claimed is Kind.PDF and b"%PDF-" in data[:1024]:
        return claimed  # viewers allow other bytes before the header
    if not data:
        raise UnreadableError("it is empty")
    raise UnreadableError(f"it is labelled as {claimed.value}, but its content is {actual.value}")


def sniff(data: bytes) -> Kind:
    """What its first bytes say that it is."""
    start = data[:_SNIFFED]
    for signature, kind in _SIGNATURES:
        if signature.match(start):
            return kind
    return Kind.UNKNOWN if b"\0" in start else Kind.TEXT


def named_for(name: str, media_type: str) -> str:
    """The name, with a suffix added if its own is that of another type. Providers go by it."""
    fits = TYPE_BY_SUFFIX.get(PurePosixPath(name).suffix.lower()) == media_type
    return name if fits else name + _SUFFIX_BY_TYPE[media_type]
