"""The edits that put tokens and marks into one text."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from proxy.masking.found import FoundValue
from proxy.masking.spans import Edit, Span
from proxy.pacing import paced

_WORD_EDGE = re.compile(r"\w|\\_", re.ASCII)


@dataclass(slots=True, repr=False)
class EditedText:
    """A text as the client sent it, with one edit for each place that held a value."""

    text: str
    places: list[FoundValue]
    edits: list[Edit]


def edits_for(text: str, places: Iterable[FoundValue], stand_ins: Mapping[str, str]) -> list[Edit]:
    """`stand_ins` has each value's token, or its mark such as `[CARD]`."""
    edits = []
    previous_end = -1
    for span, value, _ in paced(places):
        stand_in = stand_ins[value]
        is_plain_word = stand_in[-1].isalnum()  # `EMAIL_1` resolves only as a whole word
        if is_plain_word and (span.start == previous_end or _needs_braces(text, span)):
            stand_in = "{{" + stand_in + "}}"
        edits.append(span.edit(stand_in))
        previous_end = span.end
    return edits


def _needs_braces(text: str, span: Span) -> bool:
    before, after = text[max(0, span.start - 2) : span.start], text[span.end : span.end + 2]
    if (before, after) == ("{{", "}}"):
        return True  # or a restore would take the text's own braces away
    follows_escape = span.depth > 0 and before in ("\\n", "\\r", "\\t")
    follows_word = _WORD_EDGE.match(before[-1:]) is not None and not follows_escape
    return follows_word or _WORD_EDGE.match(after) is not None
