"""Found once, hidden everywhere: looks for known values where no detector found them."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple
from urllib.parse import quote

from proxy.apis.prompt import Form
from proxy.boundary import quoting
from proxy.boundary.embedded import escape
from proxy.boundary.locating import View
from proxy.boundary.mentions import Mention, explains
from proxy.boundary.spans import WITHHELD, Span
from proxy.boundary.survey import Page, around_tokens, covering
from proxy.detect.names import is_common_word, name_parts
from proxy.detect.phrases import PhraseIndex

_SHORTEST = 4
_SHORTEST_UNSPACED = 2  # a Chinese, Japanese or Korean name has two or three characters
_UNSPACED = re.compile("[\u3040-\u9fff\uac00-\ud7a3]+")
_LONGEST_NAME = 100
_GROUPED_NUMBER = re.compile(r"\+?[\d ()./-]{8,40}")
_NEEDS_ESCAPING = re.compile(r"[^ -~]|[\"'\\$`]")
_UNREAD_ESCAPE = re.compile(r"\\[^nt\"]")  # the raw text's index knows only the others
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


class Hit(NamedTuple):
    mention: Mention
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
    return forms - {value}


def _spreads(phrase: str) -> bool:
    if len(phrase) < _SHORTEST:
        return len(phrase) >= _SHORTEST_UNSPACED and _UNSPACED.fullmatch(phrase) is not None
    return not (phrase.isalpha() and is_common_word(phrase))


def index_of(values: Iterable[Known]) -> PhraseIndex[Known]:
    whole: list[tuple[str, Known]] = []
    for known in values:
        value = known.value.strip()
        if not _spreads(value):
            if len(value) > (2 if value.isdigit() else 1) and known.type != WITHHELD:
                whole.append((value, known._replace(only_restored=True)))
            continue
        whole += ((form, known) for form in (value, *escaped_forms(value)))
        if _GROUPED_NUMBER.fullmatch(value) and len(digits := re.sub(r"\D", "", value)) >= 9:
            whole.append((digits, known))
        if known.type == "person" and len(value) <= _LONGEST_NAME:
            parts = filter(_spreads, name_parts(value))
            whole += ((part, Known(part, "person", _PERSON, known.page)) for part in parts)
    return PhraseIndex(whole)


def hits(page: Page, number: int, indexes: Sequence[PhraseIndex[Known]]) -> list[Hit]:
    """The known values in a page that its own findings do not already account for."""
    if not indexes:
        return []
    text = page.text
    found = _occurrences(page, number, text, indexes)
    unread = "\\" in text and _UNREAD_ESCAPE.search(text)
    if not unread and not any(_is_news(page, s, e, k) for s, e, k in found):
        return []
    view = View(text)
    if view.text != text:
        found = _occurrences(page, number, view.text, indexes)
    return [
        Hit(Mention(span, _value(page, span, known), known.types), known.page)
        for start, end, known in found
        for span in _spans(page, view, start, end, known)
    ]


def _occurrences(
    page: Page, number: int, text: str, indexes: Sequence[PhraseIndex[Known]]
) -> list[tuple[int, int, Known]]:
    slot = page.slot
    is_schema = slot.form is Form.DOCUMENT and slot.message is None

    def counts(start: int, end: int, known: Known) -> bool:
        if known.only_restored:
            return slot.by_model and known.page < number and text[start:end] == known.value
        # A record's `name` may well be `user_id`, which in a schema is the name of a property.
        is_word = is_schema and known.type in ("person", "text")
        return not (is_word and _IDENTIFIER.fullmatch(text, start, end))

    return [hit for index in indexes for hit in index.find(text) if counts(*hit)]


def _spans(page: Page, view: View, start: int, end: int, known: Known) -> Iterator[Span]:
    for whole in view.spans(start, end, known.type):
        for span in around_tokens(whole, page.tokens, page.text):
            if _is_news(page, span.start, span.end, known):
                yield span


def _is_news(page: Page, start: int, end: int, known: Known) -> bool:
    if (at := covering(page.found, start, end)) is not None:
        outer = page.found[at]
        return not known.types <= outer.types and not explains(outer.span, known.types)
    if (at := covering(page.allowed, start, end)) is not None:
        shield = page.allowed[at].span
        return shield[:2] == (start, end) or not explains(shield, known.types)
    return True


def _value(page: Page, span: Span, known: Known) -> str:
    """An escaped form that a restore wrote goes back to the token that the model had written."""
    value = span.value(page.text)
    restored = page.slot.by_model and value != known.value and value in escaped_forms(known.value)
    return known.value if restored else value
