"""A PDF on its way through the pipeline. Each page is read, and later painted, as its own job."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from proxy.apis.media import File, Piece
from proxy.apis.prompt import Form, Slot
from proxy.attachments.content import PictureMode
from proxy.attachments.layout.passages import Passage, mask_runs, passages
from proxy.attachments.limits import MOST_CHARACTERS, NEEDS_OCR, UnreadableError, check_limit
from proxy.attachments.pdf.page import count_pages
from proxy.attachments.pdf.reading import PageReading, read_page
from proxy.attachments.pdf.writing import NewPage, paint_page, write_pdf
from proxy.attachments.pixels import has_ocr
from proxy.policy.attachments import AttachmentRules
from proxy.relay.attachments.jobs import Jobs
from proxy.relay.attachments.pictures import PASSAGE_BYTES
from proxy.relay.attachments.readings import Reading, Text, edits_key
from proxy.relay.attachments.workers import Source

_SCANS_NOT_ALLOWED = (
    "it is a scan, and the policy sends no images. To have it read by OCR and masked, set "
    "`attachments: {images: mask}` or pass `--attachments mask`"
)


class _Page(NamedTuple):
    reading: PageReading
    exact: Passage
    recognised: Passage


@dataclass(repr=False)
class PdfReading(Reading):
    """Becomes a new PDF with the same pages. Each page has two texts: exact, and recognised."""

    source: Source
    pictures: PictureMode
    pages: list[_Page]

    def __post_init__(self) -> None:
        self.texts = [
            text
            for _, exact, recognised in self.pages
            for text in (Text(exact.text, Form.PRINTED), Text(recognised.text, Form.RECOGNISED))
        ]

    async def rebuild(self, jobs: Jobs, slots: Sequence[Slot]) -> list[Piece]:
        async def write() -> tuple[File, int]:
            numbers = range(len(self.pages))
            pages = await jobs.each(partial(self._new_page, jobs, slots), numbers)
            size = sum(len(text.content) for text in self.texts)
            data = await jobs.compute(partial(write_pdf, pages), size)
            return File(data, "application/pdf"), len(data)

        key = "painted", self.source.digest, self.pictures, edits_key(slots)
        return [await jobs.once(key, write)]

    async def _new_page(self, jobs: Jobs, slots: Sequence[Slot], number: int) -> NewPage:
        page = self.pages[number]
        exact, recognised = await jobs.compute(
            lambda: (
                mask_runs(page.exact, slots[2 * number].edits),
                mask_runs(page.recognised, slots[2 * number + 1].edits),
            ),
            len(page.exact.text) + len(page.recognised.text),
        )
        surface = page.reading.surface
        patches = surface.patches + exact.patches + recognised.patches
        image = await jobs.run(
            paint_page, self.source, number, self.pictures, patches, surface.notes
        )
        return NewPage(page.reading.points, image, exact.texts + recognised.texts)


async def read_pdf(
    jobs: Jobs, source: Source, pictures: PictureMode, rules: AttachmentRules
) -> PdfReading:
    characters = 0

    async def read_one(number: int) -> PageReading:
        nonlocal characters
        page = await jobs.run_once(read_page, source, number, pictures, has_ocr())
        if problem := _why_unreadable(page, pictures, rules):
            raise UnreadableError(f"on page {number + 1}, {problem}")
        characters += sum(len(run.text) for run in page.surface.exact)
        check_limit(characters, MOST_CHARACTERS, "characters")
        return page

    async def read_all() -> tuple[list[_Page], int]:
        readings = await jobs.each(read_one, range(await jobs.run(count_pages, source)))
        pages = await jobs.compute(partial(_with_passages, readings), characters)
        return pages, PASSAGE_BYTES * sum(len(p.exact.text + p.recognised.text) for p in pages)

    return PdfReading(source, pictures, await jobs.once(("pdf", source.digest, rules), read_all))


def _why_unreadable(page: PageReading, pictures: PictureMode, rules: AttachmentRules) -> str | None:
    """Under `unreadable: omit`, such a page is sent blank and the others are kept."""
    if rules.unreadable == "omit":
        return None
    if page.is_scanned and pictures == "blank" and rules.images != "omit":
        return _SCANS_NOT_ALLOWED if rules.images == "block" else f"it is a scan, and {NEEDS_OCR}"
    if page.needs_ocr:
        return f"the text is drawn as outlines or in a font that cannot be decoded, and {NEEDS_OCR}"
    return None


def _with_passages(readings: list[PageReading]) -> list[_Page]:
    exact = passages((page.surface.exact for page in readings), exact=True)
    recognised = passages((page.surface.recognised for page in readings), exact=False)
    return list(map(_Page, readings, exact, recognised))
