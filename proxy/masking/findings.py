"""What scanning finds in one text, whatever request that text stands in."""

from collections.abc import Sequence
from typing import NamedTuple

from proxy.apis.prompt import Form, Slot
from proxy.masking.found import FoundValue
from proxy.tokens.syntax import HeldToken

_LAID_OUT = tuple(form for form in Form if form.is_laid_out)

TextKey = tuple[str, str, bool, bool]


class Findings(NamedTuple):
    """The tokens and the values in a text."""

    text: str  # the slot's, less what is withheld
    tokens: list[HeldToken]  # that it holds already
    found: list[FoundValue]  # to be hidden; those that overlap are merged
    sources: list[FoundValue]  # the same before merging, since each is hidden elsewhere too
    allowed: list[FoundValue]  # the model may see these
    # What it held before withholding, which is hidden elsewhere. Offsets are in the slot's text.
    before_withholding: Sequence[FoundValue]

    def __repr__(self) -> str:
        return f"<Findings of {len(self.found)} values>"


def key_of(slot: Slot) -> TextKey:
    """All that scanning reads of a slot. Under one policy, equal keys have equal findings."""
    return slot.text, slot.label, slot.message is None, slot.form in _LAID_OUT
