"""Masks an attachment's file name, in which `_` and `-` often stand for spaces."""

import re
from typing import NamedTuple

from proxy.apis.media import Media
from proxy.apis.prompt import Form, Slot
from proxy.attachments.edits import widest
from proxy.masking.spans import spliced

_SEPARATORS = re.compile(r"[_.+-]")


class FileName(NamedTuple):
    """A name's own slot, and another that holds it as words, with every offset the same."""

    own: Slot
    in_words: Slot

    @classmethod
    def of(cls, medium: Media) -> "FileName | None":
        own = medium.name_slot
        if own is None or own.limit or not own.takes_tokens:
            return None  # such a name is hashed whole if it holds a value
        words = _SEPARATORS.sub(" ", own.text)
        return cls(own, Slot(words, [words], 0, Form.PRINTED, None, by_model=False))

    def write(self) -> str:
        """Hide what either slot found, and return the name unless its part keeps it anyway."""
        if self.in_words.edits:
            edits = widest([*self.in_words.edits, *self.own.edits])
            self.own.holder[self.own.key] = spliced(self.own.text, edits)
        return "" if self.own.key == "title" else str(self.own.holder[self.own.key])
