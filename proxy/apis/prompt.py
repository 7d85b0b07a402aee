"""A request as masking sees it: texts in prompt order, whatever the wire format."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Any

from proxy.apis import jsonio
from proxy.apis.jsonio import JsonObject
from proxy.apis.media import Carrier, Kind, Media


class Form(Enum):
    """How a slot's text stands in the request's JSON."""

    STRING = auto()  # or a number, which becomes a string if it is masked
    DOCUMENT = auto()  # an object or array, read as one JSON text
    KEY = auto()
    IDENTIFIER = auto()  # the model never copies it, so it always becomes a keyed hash
    PRINTED = auto()  # an attachment's text that is laid out: nothing can be taken out of it
    RECOGNISED = auto()  # the same, but read by OCR, so it may be slightly wrong

    @property
    def is_laid_out(self) -> bool:
        return self in (Form.PRINTED, Form.RECOGNISED)


@dataclass(slots=True, repr=False)
class Slot:
    """One text, at `holder[key]`."""

    text: str
    holder: Any
    key: str | int
    form: Form
    message: int | None  # the position of the message that holds it; field rules apply only there
    by_model: bool
    by_tool: bool = False  # it lies in a tool's result
    label: str = ""  # a key that says what the value is, such as `password`
    limit: int | None = None  # the field's length limit, which tokens could overflow
    takes_tokens: bool = True  # False where the provider allows no braces
    edits: Sequence[tuple[int, int, str]] = ()  # what masking replaced, for moving offsets

    def fits(self, masked: str) -> bool:
        """Whether the masked text may stand here. If not, a keyed hash takes its place."""
        if self.form is Form.IDENTIFIER:
            return False
        overflows = self.limit is not None and len(self.text) <= self.limit < len(masked)
        return masked == self.text or (self.takes_tokens and not overflows)


@dataclass(slots=True, repr=False)
class Prompt:
    """All that a request gives the model, and what the request says about its reply."""

    body: JsonObject
    slots: list[Slot] = field(default_factory=list)
    signed: list[str] = field(default_factory=list)  # go out untouched, but may hold tokens
    media: list[Media] = field(default_factory=list)  # what is not text, in prompt order
    schemas: list[tuple[JsonObject, str]] = field(default_factory=list)  # that bind the model
    legends: dict[int, list[str]] = field(default_factory=dict)  # of pictures, by message
    agentic: bool = False  # has tools or reasoning
    json_output: bool = False
    forced_tool: str | None = None
    first_signed: int | None = None  # the first message whose reasoning is bound to all before it
    # Where the walk is now:
    message: int | None = None
    by_model: bool = False
    by_tool: bool = False

    def add(
        self,
        text: str,
        holder: Any,
        key: str | int,
        form: Form = Form.STRING,
        label: str = "",
        limit: int | None = None,
    ) -> Slot:
        slot = Slot(
            text, holder, key, form, self.message, self.by_model, self.by_tool, label, limit
        )
        self.slots.append(slot)
        return slot

    def mark_signed(self) -> None:
        """The walk has come to signed or encrypted reasoning."""
        if self.first_signed is None and self.by_model:
            self.first_signed = self.message

    def add_media(self, kind: Kind, carrier: Carrier, holder: Any, key: str | int) -> Media:
        media = Media(kind, carrier, holder, key, self.message, self.by_model, len(self.slots))
        self.media.append(media)
        return media

    def texts(self) -> list[str]:
        return [*self.signed, *(slot.text for slot in self.slots)]

    def write(self, changes: list[tuple[Slot, str]]) -> None:
        """Put masked texts into the body."""
        renames: dict[int, tuple[JsonObject, dict[Any, str]]] = {}
        for slot, text in changes:
            if slot.form is Form.KEY:
                renames.setdefault(id(slot.holder), (slot.holder, {}))[1][slot.key] = text
            else:
                slot.holder[slot.key] = jsonio.loads(text) if slot.form is Form.DOCUMENT else text
        for holder, names in renames.values():
            _rename(holder, names)


def _rename(holder: JsonObject, names: dict[Any, str]) -> None:
    members = list(holder.items())
    holder.clear()
    for position, (key, value) in enumerate(members):
        name = names.get(key, key)
        holder[f"{name} {position}" if name in holder else name] = value  # redactions can collide
