"""Word, Excel and PowerPoint files, read as Markdown."""

from proxy.attachments.content import Document
from proxy.attachments.kinds import OLE_SIGNATURE
from proxy.attachments.limits import UnreadableError
from proxy.attachments.office.package import Package
from proxy.attachments.office.sheets import read_sheets
from proxy.attachments.office.slides import read_slides
from proxy.attachments.office.word import read_word


def read_office(data: bytes) -> Document:
    if data.startswith(OLE_SIGNATURE):
        return _read_legacy(data)
    package = Package(data)
    main = package.main_part()
    if main.root.tag == "document":
        text = read_word(main)
    elif main.root.tag == "presentation":
        text = read_slides(main)
    elif main.root.tag == "workbook":
        text = read_sheets(data, main)
    else:
        raise UnreadableError("it is not a Word, Excel or PowerPoint file")
    return package.with_pictures(text)


def _read_legacy(data: bytes) -> Document:
    """The container of files before Office 2007, and of any encrypted one since."""

    def has_stream(name: str) -> bool:
        return f"{name}\0".encode("utf-16-le") in data

    if has_stream("EncryptedPackage"):
        raise UnreadableError("it is encrypted")
    if has_stream("WordDocument") or not (has_stream("Workbook") or has_stream("Book")):
        raise UnreadableError("it is in an old Office format; save it as DOCX, PPTX or PDF")
    return Document(read_sheets(data, None))
