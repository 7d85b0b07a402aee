"""What becomes of a prompt's attachments, before and after its texts are masked.

`read` decides about each one, and adds the texts of those to be masked to the prompt as slots. So
they meet the same detectors, rules and tokens as the rest. `write` then puts new files in place.
"""

import re
from dataclasses import dataclass, field
from functools import partial
from typing import Final

from proxy.apis.media import Carrier, File, Media, Piece
from proxy.apis.prompt import Prompt, Slot
from proxy.attachments.kinds import Kind, claimed_kind, identify
from proxy.attachments.limits import MOST_CHARACTERS, UnreadableError, check_limit
from proxy.errors import RefusalError
from proxy.masking.plan import MaskResult
from proxy.policy.attachments import AttachmentGroup
from proxy.policy.policy import Policy
from proxy.relay.attachments import messages
from proxy.relay.attachments.jobs import Jobs
from proxy.relay.attachments.lone import LoneFile
from proxy.relay.attachments.names import FileName
from proxy.relay.attachments.readings import Reading, source_of
from proxy.relay.attachments.uploaded import MaskedUpload, masked_uploads
from proxy.relay.attachments.workers import Source
from proxy.relay.context import RequestContext
from proxy.runtime.scheduler import Effort
from proxy.scopes.base import Scope
from proxy.scopes.files import ScopeWithFiles
from proxy.tokens.entry import Entry

# As S3, Google Cloud Storage, Azure, CloudFront, Firebase and Supabase sign them.
_PRESIGNED: Final = re.compile(r"[?&](?:x-[a-z]+-signature|signature|sig|token)=", re.IGNORECASE)


@dataclass(repr=False)
class _Attachment:
    medium: Media
    upload: MaskedUpload | None  # what its id stands for
    note: str | None = None  # goes in its place
    reading: Reading | None = None
    slots: list[Slot] = field(default_factory=list)  # one for each of the reading's texts
    name: FileName | None = None

    @property
    def is_unread(self) -> bool:
        """Whether it leaves as it is, if the request is sent."""
        return not (self.upload or self.note or self.reading)


async def read_attachments(context: RequestContext, prompt: Prompt) -> "Attachments":
    jobs = Jobs(context.services.files, context.caller.team.name, context.caller.name)
    uploads = await masked_uploads(context, prompt)
    is_enforced = not context.policy.observing  # or else the original is sent
    attachments = Attachments(prompt, context.policy, jobs, uploads, rebuilds=is_enforced)
    await attachments.read()
    context.size += attachments.characters
    context.refuse_if(attachments.refusal)
    return attachments


class Attachments:
    """The attachments of one prompt."""

    def __init__(
        self,
        prompt: Prompt,
        policy: Policy,
        jobs: Jobs,
        uploads: dict[str, MaskedUpload],
        *,
        rebuilds: bool = True,
    ) -> None:
        """`uploads` are the files, by id, that the prompt names and Coatcheck has masked."""
        self._prompt = prompt
        self._policy = policy
        self._rules = policy.attachments
        self._jobs = jobs
        self._rebuilds = rebuilds
        self._all = [_Attachment(each, uploads.get(each.file_id or "")) for each in prompt.media]
        self.characters = 0  # that the files add to the prompt
        self._named_entries: list[Entry] = []  # whose tokens the model sees in uploaded files
        self.refusal: RefusalError | None = None

    async def read(self) -> None:
        """Sets `refusal` if the request may not be sent. Only observe mode goes on after that."""
        try:
            await self._jobs.each(self._decide, self._all)
        except RefusalError as refusal:
            self.refusal = refusal
        for attachment in reversed(self._all):  # so that the earlier ones' positions hold
            self._add_slots(attachment)
        for attachment in self._all:
            if attachment.upload and not attachment.note:
                self._note_upload(attachment.medium, attachment.upload)

    def with_uploaded_values(self, scope: Scope) -> Scope:
        """The scope, with the values of the uploaded files that the prompt names."""
        return ScopeWithFiles(scope, self._named_entries) if self._named_entries else scope

    async def write(self, masked: MaskResult) -> None:
        """Call it once the prompt's slots are masked."""
        masked.unread.update(each.medium.kind for each in self._all if each.is_unread)
        if not self._rebuilds:
            return
        rebuilt = await self._jobs.each(self._rebuild, self._all)
        for attachment, pieces in zip(self._all, rebuilt, strict=True):
            if pieces:
                self._put(attachment.medium, pieces)

    async def _decide(self, attachment: _Attachment) -> None:
        medium = attachment.medium
        try:
            await self._follow_rule(attachment)
        except UnreadableError as error:
            can_omit = _can_be_omitted(medium)
            if self._rules.unreadable == "block" or not can_omit:
                cause = str(error)
                raise messages.unreadable(medium, cause, self._policy, can_omit=can_omit) from None
            attachment.note = messages.omitted_as_unreadable(medium)

    async def _follow_rule(self, attachment: _Attachment) -> None:
        medium, upload = attachment.medium, attachment.upload
        group = upload.group if upload else _claimed_group(medium)
        source, kind = None, Kind.UNKNOWN
        if _may_be_a_file(medium) and self._needs_a_look(group):
            source = await self._jobs.compute(partial(_load, medium), medium.size, Effort.PARSE)
            kind = identify(source.data, medium.media_type, medium.filename)
            group = kind.group
        action = self._rules.action(group or "other")
        if action == "omit" and _can_be_omitted(medium):
            attachment.note = messages.omitted(medium)
        elif action in ("omit", "block"):
            raise messages.blocked(medium, group or "other", self._policy)
        elif action == "mask" and not upload:
            attachment.reading = await self._read_file(medium, source, kind)

    def _needs_a_look(self, claimed: AttachmentGroup | None) -> bool:
        """Whether its bytes could change what becomes of it."""
        rules = self._rules
        if rules.documents == rules.images == rules.other != "mask":
            return False
        return claimed is None or rules.action(claimed) in ("mask", "allow")

    async def _read_file(self, medium: Media, source: Source | None, kind: Kind) -> Reading:
        if source is None:
            raise UnreadableError(messages.why_no_bytes(medium))
        from proxy.relay.attachments import reader

        reading = await reader.read(
            self._jobs, source, kind, self._rules, as_one_file=not _takes_several(medium)
        )
        self.characters += sum(len(text.content) for text in reading.texts)
        check_limit(self.characters, MOST_CHARACTERS, "characters, with the request's other files")
        return reading

    def _add_slots(self, attachment: _Attachment) -> None:
        medium, slots = attachment.medium, self._prompt.slots
        if attachment.is_unread and medium.url_slot and _PRESIGNED.search(medium.value):
            del slots[medium.position]  # a token in place of its signature would spoil it
        message = -1 if medium.message is None else medium.message
        attachment.slots = [
            Slot(text.content, [text.content], 0, text.form, message, by_model=False)
            for text in (attachment.reading.texts if attachment.reading else ())
        ]
        attachment.name = FileName.of(medium)
        name_slots = [attachment.name.in_words] if attachment.name else []
        slots[medium.position : medium.position] = attachment.slots + name_slots

    def _note_upload(self, medium: Media, upload: MaskedUpload) -> None:
        self._named_entries += upload.entries
        if upload.group == "images" and upload.entries:
            tokens = {entry.id: entry.token for entry in upload.entries}
            self._add_legend(medium, messages.picture_legend(tokens))

    async def _rebuild(self, attachment: _Attachment) -> list[Piece]:
        medium = attachment.medium
        name = attachment.name.write() if attachment.name else ""
        if attachment.note and not (medium.is_replaceable or medium.is_stray):
            from proxy.relay.attachments.reader import note_as_picture

            return [File(await note_as_picture(self._jobs, attachment.note), "image/png")]
        if attachment.note:
            return [attachment.note]
        if attachment.reading is None:
            return []
        try:
            first, *others = await attachment.reading.rebuild(self._jobs, attachment.slots)
        except UnreadableError as error:
            raise messages.unreadable(medium, str(error), self._policy, can_omit=False) from None
        if isinstance(first, str) and not isinstance(medium, LoneFile):
            first = messages.as_text_part(first, name)
        return [first, *others]

    def _put(self, medium: Media, pieces: list[Piece]) -> None:
        if medium.is_replaceable:
            medium.replace(pieces)
            return
        first, *legends = pieces
        if medium.is_stray and isinstance(first, str):
            medium.holder[medium.key] = first
            return
        medium.write(File(first.encode(), "text/plain") if isinstance(first, str) else first)
        for legend in legends:
            self._add_legend(medium, str(legend))

    def _add_legend(self, medium: Media, legend: str) -> None:
        """For a picture that no text part can follow. It comes after the picture's message."""
        message = -1 if medium.message is None else medium.message
        self._prompt.legends.setdefault(message, []).append(legend)


def _may_be_a_file(medium: Media) -> bool:
    return medium.is_inline and medium.kind in ("image", "document", "file")


def _claimed_group(medium: Media) -> AttachmentGroup | None:
    """None if only its bytes can tell."""
    if not _may_be_a_file(medium):
        return "other"
    claimed = claimed_kind(medium.media_type, medium.filename)
    return claimed.group if claimed else None


def _can_be_omitted(medium: Media) -> bool:
    if isinstance(medium, LoneFile):
        return not medium.is_upload
    takes_any_type = (
        medium.kind == "file" and medium.carrier is Carrier.BASE64 and medium.media_type
    )
    takes_a_picture = medium.is_inline and bool(medium.kind == "image" or takes_any_type)
    return medium.is_replaceable or medium.is_stray or takes_a_picture


def _load(medium: Media) -> Source:
    try:
        return source_of(medium.data())
    except RefusalError:
        raise UnreadableError("it is not valid base64") from None


def _takes_several(medium: Media) -> bool:
    """Whether any number of texts and pictures can take its place."""
    return medium.is_replaceable and not (isinstance(medium, LoneFile) and medium.is_upload)
