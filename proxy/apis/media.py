"""What a request holds besides text: pictures, files and sound, and how to put others in place."""

import base64
import binascii
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from typing import TYPE_CHECKING, Any, Literal, NamedTuple
from urllib.parse import unquote_to_bytes

from proxy.apis.jsonio import JsonObject
from proxy.errors import RefusalError

if TYPE_CHECKING:
    from proxy.apis.prompt import Slot

# What the request says that it is. Only the bytes can tell what it really is.
Kind = Literal["image", "document", "file", "audio", "video", "archive", "vectors"]

_DESCRIPTIONS: dict[Kind, str] = {
    "image": "an image",
    "document": "a document",
    "file": "a file",
    "audio": "audio",
    "video": "a video",
    "archive": "a skill archive",
    "vectors": "a prompt as vectors",
}
_MEDIA_TYPE_KEYS = ("media_type", "mime_type", "mimeType")
_URL_SAFE_TO_STANDARD = bytes.maketrans(b"-_", b"+/")


class Carrier(Enum):
    """How a request gives a medium."""

    DATA_URL = auto()
    BASE64 = auto()
    URL = auto()
    FILE_ID = auto()
    UNKNOWN = auto()  # a shape that no provider documents


class File(NamedTuple):
    """New bytes for the provider."""

    data: bytes
    media_type: str

    def __repr__(self) -> str:
        return f"<{type(self).__name__}>"  # it can hold a value

    @property
    def is_image(self) -> bool:
        return self.media_type.startswith("image/")

    def as_base64(self) -> str:
        return base64.b64encode(self.data).decode()

    def as_data_url(self) -> str:
        return f"data:{self.media_type};base64,{self.as_base64()}"


Piece = File | str
# Spells pieces as a wire format's content parts, given the part that they replace.
PartWriter = Callable[[JsonObject, Sequence[Piece]], list[JsonObject]]


class Part(NamedTuple):
    """The content part that a medium is, and the list that holds it."""

    siblings: list[Any]
    original: JsonObject
    writer: PartWriter

    def __repr__(self) -> str:
        return f"<{type(self).__name__}>"  # it can hold a value


@dataclass(slots=True, repr=False, eq=False)
class Media:
    """One thing that is not text, at `holder[key]`."""

    kind: Kind
    carrier: Carrier
    holder: Any
    key: str | int
    message: int | None  # the position of the message that holds it
    by_model: bool
    position: int  # how many of the prompt's slots come before it
    is_stray: bool = False  # a data: URL in a field that is not meant for media
    url_slot: "Slot | None" = None  # an address is scanned like any text
    name_slot: "Slot | None" = None  # and so is a file's name or title
    part: Part | None = None

    def __str__(self) -> str:
        """For a message, such as "an image"."""
        return "a data: URL" if self.is_stray else _DESCRIPTIONS[self.kind]

    @property
    def is_inline(self) -> bool:
        """Whether the request holds its bytes."""
        return self.carrier in (Carrier.DATA_URL, Carrier.BASE64)

    @property
    def value(self) -> str:
        """As the request spells it: the encoded bytes, the URL or the file id."""
        value = self.holder[self.key]
        return value if isinstance(value, str) else ""

    @property
    def size(self) -> int:
        """The bytes that the request holds of it, reckoned without decoding them."""
        if not self.is_inline:
            return 0
        start = self.value.find(",") + 1 if self.carrier is Carrier.DATA_URL else 0
        digits = len(self.value) - start - self.value[-2:].count("=")
        return digits * 3 // 4

    @property
    def file_id(self) -> str | None:
        return self.value if self.carrier is Carrier.FILE_ID else None

    @property
    def filename(self) -> str:
        """Before masking; empty if the request gives none."""
        return self.name_slot.text if self.name_slot else ""

    @property
    def media_type(self) -> str:
        """As declared, in lower case, with any `;charset=`; empty if the request gives none."""
        if self.carrier is Carrier.DATA_URL:
            return _data_url_header(self.value).removesuffix("base64").rstrip("; ")
        key = self._media_type_key()
        return self.holder[key].strip().lower() if key else ""

    def data(self) -> bytes:
        """The bytes of an inline medium."""
        encoded = self.value
        if self.carrier is Carrier.DATA_URL:
            is_base64 = _data_url_header(encoded).endswith("base64")
            encoded = encoded.partition(",")[2]
            if not is_base64:
                return unquote_to_bytes(encoded.encode(errors="replace"))
        try:
            return decode_base64(encoded)
        except ValueError:
            problem = f"The request holds {self} that is not valid base64."
            raise RefusalError("not_inspectable", problem) from None

    def write(self, file: File) -> None:
        """Put other bytes in place of an inline medium's. The rest of its part stays."""
        is_data_url = self.carrier is Carrier.DATA_URL
        self.holder[self.key] = file.as_data_url() if is_data_url else file.as_base64()
        if key := self._media_type_key():
            self.holder[key] = file.media_type

    @property
    def is_replaceable(self) -> bool:
        """False where the API takes one medium and nothing else, as for a computer's screenshot."""
        return self.part is not None

    def replace(self, pieces: Sequence[Piece]) -> None:
        """Put texts and files in place of the whole part. Call it after `Prompt.write`."""
        assert self.part, "check `is_replaceable` first"
        siblings, original, writer = self.part
        parts = writer(original, pieces)
        if "cache_control" in original:  # it marks the end of what is cached
            parts[-1]["cache_control"] = original["cache_control"]
        at = next(index for index, sibling in enumerate(siblings) if sibling is original)
        siblings[at : at + 1] = parts

    def _media_type_key(self) -> str | None:
        if not isinstance(self.holder, dict):
            return None
        return next((k for k in _MEDIA_TYPE_KEYS if isinstance(self.holder.get(k), str)), None)


def decode_base64(encoded: str) -> bytes:
    """Either alphabet, padded or not, with or without line breaks. Raises ValueError."""
    digits = encoded.encode("ascii").translate(_URL_SAFE_TO_STANDARD, b" \t\r\n").rstrip(b"=")
    return binascii.a2b_base64(digits + b"=" * (-len(digits) % 4), strict_mode=True)


def is_data_url(value: str) -> bool:
    return value[:5].lower() == "data:"


def kind_of(media_type: str) -> Kind:
    kinds: dict[str, Kind] = {"image": "image", "audio": "audio", "video": "video"}
    return kinds.get(media_type.partition("/")[0].strip().lower(), "file")


def _data_url_header(url: str) -> str:
    """What stands between `data:` and the comma."""
    return url[:300].partition(",")[0].strip().lower().removeprefix("data:")
