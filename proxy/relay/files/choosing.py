"""Chooses what becomes of an upload, from its purpose, its name and its first bytes."""

import codecs
from typing import Final

from proxy.apis.framing.multipart import Part
from proxy.attachments.kinds import TYPE_BY_SUFFIX, Kind, claimed_kind, identify
from proxy.attachments.limits import UnreadableError
from proxy.errors import RefusalError
from proxy.relay.attachments.lone import LoneFile
from proxy.relay.files.contents import BatchInput, Content, Document, Records, Unread, suffix_of
from proxy.relay.files.masker import UploadMasker
from proxy.relay.files.whole import WholeFile

SNIFFED: Final = 8 * 1024  # bytes that decide what kind a file is
_ENCODED_IN_ASCII = (b"%PDF", b"%!PS", b"{\\rtf")  # they decode as text, but do not read as it


async def content_for(masker: UploadMasker, purpose: str, file: Part, start: bytes) -> Content:
    """`start` is the file's first `SNIFFED` bytes, or all of it."""
    if purpose.strip().lower() == "batch":
        return BatchInput(masker)
    policy, name = masker.context.policy, file.filename or ""
    kind, suffix = _kind(file, start), suffix_of(name)
    is_masked = kind is not Kind.UNKNOWN and policy.attachments.action(kind.group) == "mask"
    is_records = kind is Kind.TEXT and suffix == ".jsonl"
    if is_masked and not is_records:
        return WholeFile(masker, file, kind)
    if not _is_text(start, (file.content_type, TYPE_BY_SUFFIX.get(suffix, ""))):
        beginning = LoneFile(start, file.content_type, name, is_upload=True)
        beginning.whole_size = int(masker.context.client.headers.get("content-length", len(start)))
        await masker.mask(beginning.prompt)  # refused, unless the policy allows its kind
        return Unread(masker)
    if masker.corpus is None:
        raise RefusalError(
            "not_inspectable",
            "A text file outlives its request, so it is masked in a corpus. Set `tokens.corpus` in "
            f"policy {policy.name}, or name one of its `corpora` in X-Coatcheck-Corpus.",
        )
    return Records(masker) if suffix == ".jsonl" else Document(masker)


def _kind(file: Part, start: bytes) -> Kind:
    """A mislabelled file counts as what it claims to be. Masking then names the fault."""
    try:
        return identify(start, file.content_type, file.filename or "")
    except UnreadableError:
        return claimed_kind(file.content_type, file.filename or "") or Kind.UNKNOWN


def _is_text(start: bytes, claimed_types: tuple[str, str]) -> bool:
    """Text in another encoding counts, so that it is refused rather than sent as an attachment."""
    if start.lstrip().startswith(_ENCODED_IN_ASCII):
        return False
    if any(kind.startswith(("text/", "application/json")) for kind in claimed_types):
        return True
    try:
        return "\0" not in codecs.getincrementaldecoder("utf-8")().decode(start)
    except UnicodeDecodeError:
        return False
