"""Found once, hidden everywhere: looks for known values where no detector found them."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple
from urllib.parse import quote

from proxy.apis.prompt import Form, Slot
from proxy.detect.names import is_common_word, name_parts
from proxy.detect.phrases import PhraseIndex
from proxy.formats.embedded import escape
from proxy.masking.found import FoundValue, explains
from proxy.masking.locating import View
from proxy.masking.scan import ScannedText, around_tokens, covering
from proxy.masking.spans import WITHHELD, Span
from proxy.restoring import quoting

_SHORTEST = 4
_SHORTEST_UNSPACED = 2  # a Chinese, Japanese or Korean name has two or three characters
_UNSPACED = re.compile("[\u3040-\u9fff\uac00-\ud7a3]+")
_LONGEST_NAME = 100
_GROUPED_NUMBER = re.compile(r"\+?[\d ()./-]{8,40}")
_NOT_DIGITS = re.compile(r"\D+")
_NEEDS_ESCAPING = re.compile(r"[^ -~]|[\"'\\$`]")
_UNREAD_ESCAPE = re.compile(r"\\[^nt\"]")  # the raw text's index knows only the others
# Of those, the ones that can spell part of an ASCII phrase, once letter case and spaces are folded.
_UNREAD_ASCII = re.compile(r'\\(?:[^nt"u]|u(?i:00[0-7]|00a0|0130|200[79]|202f|212a|d))')
_URL_ESCAPES = [quote(chr(code), safe="") for code in range(128)]
_IDENTIFIER = re.compile(r"[a-z]+(?:_[a-z0-9]+|[A-Z][a-z0-9]+)+")
_PERSON = frozenset(("person",))


class Known(NamedTuple):
    value: str
    type: str
    types: frozenset[str]
    page: int  # where it was first found; -1 if before this request
    only_restored: bool = False  # too short or common to hide, except where a restore wrote it

    def __repr__(self) -> str:
        return f"<Known {self.type}>"


Occurrence = tuple[int, int, Known]


class Hit(NamedTuple):
    mention: FoundValue
    page: int


def url_escaped(value: str) -> str:
    if value.isascii():
        return value.translate(_URL_ESCAPES)  # several times as fast, and done for every value
    return quote(value, safe="", errors="surrogatepass")


def escaped_forms(value: str) -> set[str]:
    """Every other spelling that a restore can write."""
    forms = {in_url := url_escaped(value), in_url.replace("%20", "+")}
    if _NEEDS_ESCAPING.search(value):
        forms |= {escape(value), json.dumps(value)[1:-1]}
        quoters = quoting.shell_single, quoting.shell_double, quoting.sql_single, quoting.sql_double
        forms.update(quoter(text) for quoter in quoters for text in (value, escape(value)))
    forms.discard(value)
    return forms


def _spreads(phrase: str) -> bool:
    if len(phrase) < _SHORTEST:
        return len(phrase) >= _SHORTEST_UNSPACED and _UNSPACED.fullmatch(phrase) is not None
    return not (phrase.isalpha() and is_common_word(phrase))


def index_of(values: Iterable[Known]) -> PhraseIndex[Known]:
    whole: list[tuple[str, Known]] = []
    parts: set[str] = set()
    for known in values:
        value = known.value.strip()
        if not _spreads(value):
            if len(value) > (2 if value.isdigit() else 1) and known.type != WITHHELD:
                whole.append((value, known._replace(only_restored=True)))
            continue
        whole.append((value, known))
        for form in escaped_forms(value):
            whole.append((form, known))
        if _GROUPED_NUMBER.fullmatch(value) and len(digits := _NOT_DIGITS.sub("", value)) >= 9:
            whole.append((digits, known))
        if known.type == "person" and len(value) <= _LONGEST_NAME:
            for part in name_parts(value):
                if part not in parts and _spreads(part):
                    parts.add(part)
                    whole.append((part, Known(part, "person", _PERSON, known.page)))
    return PhraseIndex(whole)


def hits(page: ScannedText, number: int, indexes: Sequence[PhraseIndex[Known]]) -> list[Hit]:
    """The known values in a page that its own findings do not already account for."""
    if not indexes:
        return []
    text = page.text
    found = None
    if "\\" not in text or not _escapes_hide(text, indexes):
        found = _occurrences(text, indexes)
        if not (found and _any_news(page, number, found)):
            return []
    view = View(text)
    if found is None or view.text != text:
        found = _occurrences(view.text, indexes)
    return [
        Hit(FoundValue(span, _value(page, span, known), known.types), known.page)
        for start, end, known in found
        if not _is_accounted_for(page, view.raw_offset(start), view.raw_offset(end), known)
        and _counts(page.slot, number, view.text[start:end], known)
        for span in _spans(page, view, start, end, known)
    ]


def _any_news(page: ScannedText, number: int, found: list[Occurrence]) -> bool:
    # Most occurrences are the page's own findings, met again.
    own = {span[:2]: types for span, _, types in page.found}
    for start, end, known in found:
        if (
            own.get((start, end)) != known.types
            and _is_news(page, start, end, known)
            and _counts(page.slot, number, page.text[start:end], known)
        ):
            return True
    return False


def _escapes_hide(text: str, indexes: Sequence[PhraseIndex[Known]]) -> bool:
    """Whether a phrase could be in the text and yet be found only once its escapes are decoded."""
    unread = _UNREAD_ASCII if all(index.is_ascii for index in indexes) else _UNREAD_ESCAPE
    return unread.search(text) is not None


def _occurrences(text: str, indexes: Sequence[PhraseIndex[Known]]) -> list[Occurrence]:
    found: list[Occurrence] = []
    for index in indexes:
        found += index.find(text)
    return found


def _counts(slot: Slot, number: int, written: str, known: Known) -> bool:
    if known.only_restored:
        return slot.by_model and known.page < number and written == known.value
    # A record's `name` may well be `user_id`, which in a schema is the name of a property.
    is_schema = slot.message is None and slot.form is Form.DOCUMENT
    return not (is_schema and known.type in ("person", "text") and _IDENTIFIER.fullmatch(written))


def _spans(page: ScannedText, view: View, start: int, end: int, known: Known) -> Iterator[Span]:
    for whole in view.spans(start, end, known.type):
        for span in around_tokens(whole, page.tokens, page.text):
            if _is_news(page, span.start, span.end, known):
                yield span


def _is_accounted_for(page: ScannedText, start: int, end: int, known: Known) -> bool | None:
    """Whether the page's own finding here covers the value too; None if it has none here."""
    if (at := covering(page.found, start, end)) is None:
        return None
    outer = page.found[at]
    return known.types <= outer.types or explains(outer.span, known.types)


def _is_news(page: ScannedText, start: int, end: int, known: Known) -> bool:
    if (accounted := _is_accounted_for(page, start, end, known)) is not None:
        return not accounted
    if (at := covering(page.allowed, start, end)) is not None:
        shield = page.allowed[at].span
        return shield[:2] == (start, end) or not explains(shield, known.types)
    return True


def _value(page: ScannedText, span: Span, known: Known) -> str:
    """An escaped form that a restore wrote goes back to the token that the model had written."""
    value = span.value(page.text)
    restored = page.slot.by_model and value != known.value and value in escaped_forms(known.value)
    return known.value if restored else value
