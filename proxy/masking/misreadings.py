"""Text that OCR read may be slightly wrong: in a trial, an `I` in an API key became `l`.

So a value that is known from real text is looked for in pictures loosely, and gets its real token.
A secret that only OCR has seen is redacted, since restoring a misread key would break something.
"""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from typing import Final

from ahocorasick_rs import AhoCorasick

from proxy.apis.prompt import Form
from proxy.masking.found import FoundValue, is_hidden, merged
from proxy.masking.scan import PromptScan, ScannedText, covering
from proxy.masking.spans import Span
from proxy.masking.token_map import TokenMap
from proxy.pacing import paced

_RECOGNISED: Final = Form.RECOGNISED
_LOOK_ALIKES: Final = str.maketrans("i1|!05", "llllos")
_SHORTEST: Final = 6  # letters and digits; a shorter value must be read exactly
_LONG: Final = 12  # so unlikely to occur by chance that it counts inside a word too
_NOT_PLAIN = re.compile(r"[\W_]")

_Known = tuple[str, str, frozenset[str]]  # a value, the type that its token names, and all types


def settle_misreadings(scan: PromptScan, known: TokenMap) -> set[str]:
    """Corrects the findings in recognised texts, and gives the secrets that only they hold."""
    recognised = [each for each in scan.texts if each.slot.form is _RECOGNISED and each.text]
    if not recognised:
        return set()
    exact = [scanned for scanned in scan.texts if scanned.slot.form is not _RECOGNISED]
    values: dict[str, _Known] = {
        entry.value: (entry.value, entry.type, entry.types) for entry in known.by_value.values()
    }
    for scanned in paced(exact):
        for span, value, types in (*scanned.found, *scanned.sources):
            values.setdefault(value, (value, span.type, types))
    by_outline = {_outline(value): each for value, each in paced(values.items())}
    outlines = [outline for outline in by_outline if len(outline) >= _SHORTEST]
    index = AhoCorasick(outlines)
    for scanned in paced(recognised):
        for start, end, number in _loose_matches(scanned.text, index):
            value, type_name, types = by_outline[outlines[number]]
            found = FoundValue(Span(start, end, type_name), value, types)
            if is_hidden(scan.policy, found):
                _correct(scanned, found, values)
    secrets = {
        found.value
        for scanned in recognised
        for found in (*scanned.found, *scanned.sources)
        if "secret" in found.types and found.value not in values
    }
    return {secret for secret in secrets if not any(secret in scanned.text for scanned in exact)}


@lru_cache(maxsize=4096)
def _plain(character: str) -> str:
    """Without case or accent, the same for look-alikes, and empty for spaces and punctuation."""
    base = unicodedata.normalize("NFKD", character)[:1].lower()[:1]
    return _NOT_PLAIN.sub("", base.translate(_LOOK_ALIKES))


def _outline(text: str) -> str:
    return "".join(map(_plain, text))


def _loose_matches(text: str, index: AhoCorasick) -> Iterator[tuple[int, int, int]]:
    """Start, end and the number of the outline that matches there."""
    matches = index.find_matches_as_indexes(_outline(text), overlapping=True)
    places = [at for at, character in enumerate(text) if _plain(character)] if matches else []
    for number, first, last in matches:
        start, end = places[first], places[last - 1] + 1
        splits_a_word = text[start - 1 : start].isalnum() or text[end : end + 1].isalnum()
        if last - first >= _LONG or not splits_a_word:
            yield start, end, number


def _correct(scanned: ScannedText, loose: FoundValue, values: dict[str, _Known]) -> None:
    """Put the known value in place of what was found there, unless that is known itself."""
    start, end = loose.span.start, loose.span.end
    if (at := covering(scanned.found, start, end)) is not None:
        outer = scanned.found[at]
        if outer.value in values or _outline(outer.value) != _outline(loose.value):
            return
        start, end = outer.span.start, outer.span.end  # with any bracket or sign before it

    def is_outside(found: FoundValue) -> bool:
        return found.span.start < start or found.span.end > end

    corrected = loose._replace(span=loose.span._replace(start=start, end=end))
    scanned.sources = list(filter(is_outside, scanned.sources))
    scanned.found = list(merged((*filter(is_outside, scanned.found), corrected), scanned.text))
