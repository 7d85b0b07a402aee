"""A file by itself, as the one attachment of a prompt: an upload, or what `scan` is given."""

from collections.abc import Sequence

from proxy.apis import media
from proxy.apis.media import Carrier, Media, Piece, kind_of
from proxy.apis.prompt import Prompt
from proxy.attachments.kinds import Kind, sniff

_KIND_BY_CONTENT: dict[Kind, media.Kind] = {Kind.IMAGE: "image", Kind.PDF: "file"}


class LoneFile(Media):
    """Once its `prompt` has been masked, `pieces` holds what takes its place, if anything does."""

    def __init__(self, data: bytes, media_type: str, filename: str, *, is_upload: bool) -> None:
        """An upload must stay one file: no note can take its place, and no picture follow it."""
        holder = {"data": "", "media_type": media_type}
        kind = _KIND_BY_CONTENT.get(sniff(data)) or kind_of(media_type)
        super().__init__(kind, Carrier.BASE64, holder, "data", 0, False, 0)
        self.is_upload = is_upload
        self.prompt = Prompt({}, media=[self])
        self.pieces: Sequence[Piece] = ()
        self.whole_size = len(data)  # more, if `data` is only the beginning of an upload
        self._data = data
        self._filename = filename

    @property
    def filename(self) -> str:
        return self._filename

    @property
    def size(self) -> int:
        return self.whole_size

    @property
    def is_replaceable(self) -> bool:
        return True

    def data(self) -> bytes:
        return self._data

    def replace(self, pieces: Sequence[Piece]) -> None:
        self.pieces = pieces
