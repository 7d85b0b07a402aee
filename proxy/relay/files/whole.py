"""An uploaded document or picture, which is masked as an attachment once all of it has come."""

from proxy.apis.framing.multipart import Part
from proxy.apis.media import File
from proxy.attachments.kinds import Kind, named_for
from proxy.relay.attachments.lone import LoneFile
from proxy.relay.files.contents import Buffered
from proxy.relay.files.maps import CONTENT, Kept
from proxy.relay.files.masker import UploadMasker
from proxy.relay.files.owners import MaskedContent
from proxy.scopes.files import upload_scope


class WholeFile(Buffered):
    """After `finish`, `part` describes the new file, and `masked` is what to keep with its id."""

    masked: MaskedContent | None = None

    def __init__(self, masker: UploadMasker, part: Part, kind: Kind) -> None:
        super().__init__(masker)
        self.part = part
        self._kind = kind

    async def finish(self) -> bytes:
        masker, name = self._masker, self.part.filename or "upload"
        file = LoneFile(bytes(self._raw), self.part.content_type, name, is_upload=True)
        masked = await masker.mask(file.prompt, scope=upload_scope(self._context.access))
        tokens = masker.new_map()
        await masker.keep(tokens, [Kept(CONTENT, "", masked)])
        self.masked = MaskedContent(self._kind.group, tokens.ref)
        if self._context.policy.observing:
            return b""  # the original is sent
        new = file.pieces[0]
        if isinstance(new, str):
            if self._kind in (Kind.TEXT, Kind.HTML):
                return new.encode(errors="replace")
            new = File(new.encode(errors="replace"), "text/plain")
        self.part = Part("file", named_for(name, new.media_type), new.media_type)
        return new.data
