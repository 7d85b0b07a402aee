"""A file that reaches the model as text, on its way through the pipeline."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from itertools import count, islice

from proxy.apis.media import Piece
from proxy.apis.prompt import Form, Slot
from proxy.attachments.content import PICTURE_MARK, Document, PictureMode
from proxy.attachments.limits import MOST_CHARACTERS, MOST_PICTURES, UnreadableError, check_limit
from proxy.attachments.texts import read_html
from proxy.attachments.webpages import Rendered, with_shown_edits
from proxy.masking.spans import spliced
from proxy.relay.attachments.jobs import Jobs
from proxy.relay.attachments.pictures import UnreadPicture, read_picture
from proxy.relay.attachments.readings import Reading, Text, source_of
from proxy.relay.attachments.workers import Source
from proxy.runtime.scheduler import Effort


@dataclass(repr=False)
class DocumentReading(Reading):
    """Becomes its masked text, and then its pictures in order."""

    text: str
    pictures: list[Reading]

    def __post_init__(self) -> None:
        in_pictures = (text for picture in self.pictures for text in picture.texts)
        self.texts = [Text(self.text, Form.STRING), *in_pictures]

    async def rebuild(self, jobs: Jobs, slots: Sequence[Slot]) -> list[Piece]:
        remaining = iter(slots)
        own = next(remaining)
        pieces: list[Piece] = [own.holder[own.key]]
        for number, picture in enumerate(self.pictures, 1):
            pieces.append(f"[Picture {number}]")
            pieces += await picture.rebuild(jobs, list(islice(remaining, len(picture.texts))))
        return pieces


@dataclass(repr=False)
class WebPageReading(Reading):
    """Becomes its masked source. What it shows is scanned too, as a value may run across tags."""

    source: str
    shown: Rendered

    def __post_init__(self) -> None:
        self.texts = [Text(self.source, Form.PRINTED), Text(self.shown.text, Form.PRINTED)]

    async def rebuild(self, jobs: Jobs, slots: Sequence[Slot]) -> list[Piece]:
        def masked() -> str:
            edits = with_shown_edits(slots[0].edits, self.shown, slots[1].edits)
            return spliced(self.source, edits)

        return [await jobs.compute(masked, len(self.source), Effort.PARSE)]


async def read_web_page(jobs: Jobs, source: Source) -> WebPageReading:
    return WebPageReading(*await jobs.run_once(read_html, source))


async def read_document(jobs: Jobs, document: Document, mode: PictureMode) -> DocumentReading:
    check_limit(len(document.text), MOST_CHARACTERS, "characters")
    # A logo may be on every slide, and is sent once.
    distinct = [] if mode == "blank" else list(dict.fromkeys(document.pictures))[:MOST_PICTURES]
    readings = await jobs.each(partial(_read_if_possible, jobs, mode), distinct)
    sent = {data: reading for data, reading in zip(distinct, readings, strict=True) if reading}
    marks = {data: f"[Picture {number}]" for data, number in zip(sent, count(1))}
    first, *after_pictures = document.text.split(PICTURE_MARK)
    parts = [first]
    for data, text in zip(document.pictures, after_pictures, strict=True):
        parts += (marks.get(data, "[Picture left out]"), text)
    return DocumentReading("".join(parts), list(sent.values()))


async def _read_if_possible(jobs: Jobs, mode: PictureMode, data: bytes) -> Reading | None:
    """Office files also hold drawings in formats of their own, which become notes."""
    source = await jobs.compute(partial(source_of, data), len(data), Effort.ENCODE)
    try:
        if mode == "read":
            return await read_picture(jobs, source)
        await UnreadPicture(source).rebuild(jobs, ())
    except UnreadableError:
        return None
    return UnreadPicture(source)
