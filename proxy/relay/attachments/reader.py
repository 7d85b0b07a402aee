"""Chooses how a file is read. Importing this loads the parsers."""

from proxy.attachments import images
from proxy.attachments.content import PictureMode
from proxy.attachments.kinds import Kind
from proxy.attachments.limits import UnreadableError
from proxy.attachments.office import read_office
from proxy.attachments.pixels import has_ocr
from proxy.attachments.texts import read_mail, read_text
from proxy.policy.attachments import AttachmentRules
from proxy.relay.attachments.documents import read_document, read_web_page
from proxy.relay.attachments.jobs import Jobs
from proxy.relay.attachments.pdfs import read_pdf
from proxy.relay.attachments.pictures import read_picture
from proxy.relay.attachments.readings import Reading, source_of
from proxy.relay.attachments.workers import Source

_DOCUMENT_READERS = {Kind.TEXT: read_text, Kind.MAIL: read_mail, Kind.OFFICE: read_office}


async def read(
    jobs: Jobs, source: Source, kind: Kind, rules: AttachmentRules, *, as_one_file: bool
) -> Reading:
    """With `as_one_file`, no pictures can follow a document's text. Raises UnreadableError."""
    pictures = picture_mode(rules)
    if kind is Kind.IMAGE:
        return await read_picture(jobs, source)
    if kind is Kind.PDF:
        return await read_pdf(jobs, source, pictures, rules)
    if kind is Kind.HTML:
        return await read_web_page(jobs, source)
    if kind not in _DOCUMENT_READERS:
        raise UnreadableError("it is not text, a PDF, an Office file, or a PNG, JPEG, WebP or GIF")
    document = await jobs.run_once(_DOCUMENT_READERS[kind], source)
    return await read_document(jobs, document, "blank" if as_one_file else pictures)


def picture_mode(rules: AttachmentRules) -> PictureMode:
    if rules.images == "allow":
        return "keep"
    return "read" if rules.images == "mask" and has_ocr() else "blank"


async def note_as_picture(jobs: Jobs, note: str) -> bytes:
    """A PNG, for a place where the API takes nothing but a picture."""
    return await jobs.run_once(images.written_note, source_of(note.encode()))
