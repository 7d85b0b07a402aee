"""A picture on its way through the pipeline."""

from collections.abc import Sequence
from dataclasses import dataclass

from proxy.apis.media import File, Piece
from proxy.apis.prompt import Form, Slot
from proxy.attachments import images
from proxy.attachments.content import Patch
from proxy.attachments.layout.passages import Passage, mask_runs, passages
from proxy.attachments.limits import NEEDS_OCR, UnreadableError
from proxy.attachments.pixels import has_ocr
from proxy.relay.attachments.jobs import Jobs
from proxy.relay.attachments.messages import picture_legend
from proxy.relay.attachments.readings import Reading, Text, edits_key
from proxy.relay.attachments.workers import Source

PASSAGE_BYTES = 24  # in memory, for each character


@dataclass(repr=False)
class PictureReading(Reading):
    """Becomes a painted picture, and a text that gives the token for each label on it."""

    source: Source
    passage: Passage
    patches: list[Patch]

    def __post_init__(self) -> None:
        self.texts = [Text(self.passage.text, Form.RECOGNISED)]

    async def rebuild(self, jobs: Jobs, slots: Sequence[Slot]) -> list[Piece]:
        async def paint() -> tuple[list[Piece], int]:
            masked = mask_runs(self.passage, slots[0].edits)
            patches = self.patches + masked.patches
            picture = File(*await jobs.run(images.rebuild_image, self.source, patches))
            legend = [picture_legend(masked.tokens)] if masked.tokens else []
            return [picture, *legend], len(picture.data)

        return list(await jobs.once(("painted", self.source.digest, edits_key(slots)), paint))


@dataclass(repr=False)
class UnreadPicture(Reading):
    """A picture inside a document, under `images: allow`. Only its metadata is left behind."""

    source: Source
    texts = ()

    async def rebuild(self, jobs: Jobs, slots: Sequence[Slot]) -> list[Piece]:
        return [File(*await jobs.run_once(images.rebuild_image, self.source, ()))]


async def read_picture(jobs: Jobs, source: Source) -> PictureReading:
    if not has_ocr():
        raise UnreadableError(NEEDS_OCR)

    async def read() -> tuple[tuple[Passage, list[Patch]], int]:
        surface = await jobs.run(images.read_image, source)
        size = sum(len(run.text) for run in surface.recognised)
        [passage] = await jobs.compute(
            lambda: list(passages([surface.recognised], exact=False)), size
        )
        return (passage, surface.patches), PASSAGE_BYTES * len(passage.text)

    return PictureReading(source, *await jobs.once(("picture", source.digest), read))
