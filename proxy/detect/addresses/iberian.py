"""Spanish addresses, down to the door: "C/ Pedro Rico, 19 - 10º D", "Altos de Nava, s/n"."""

import re
from collections.abc import Iterator

from proxy.detect.addresses.tail import read_tail
from proxy.detect.addresses.words import PARTICLE
from proxy.detect.context import follows_address_label
from proxy.detect.finding import Finding, WeakFinding
from proxy.detect.languages import any_of, ascii_words
from proxy.detect.normalized import NormalizedText
from proxy.detect.rule import DIGIT, Rule

_STREET_WORD = any_of(ascii_words("addresses.street_opening", "es"))
_OPENING = rf"(?:(?i:{_STREET_WORD}|av)\.? |[Cc]\.?/\.? ?|P\.?o\.? )"
_NAME = r"[A-Z][A-Za-z'-]*\.?"
_NAMES = rf"(?:{PARTICLE} ){{0,2}}{_NAME}(?: (?:{PARTICLE} ){{0,2}}{_NAME}){{0,4}}"
_NO_NUMBER = r"(?i:s/n(?:o\b)?|sn\b|km\.? ?\d{1,3}(?:[.,']\d{1,3})?)"
_HOUSE = (
    r"(?:(?:(?i:no?|num|numero|#)\.? ?)?\d{1,4}(?:(?: ?- ?| y )\d{1,4}\b)?(?!\d)"
    rf"|{_NO_NUMBER})"
)
_SIDE = r"(?i:izq(?:da|uierda)?|izda?|d(?:er(?:echa)?|cha|ch)|centro|bis)\b"
_FLOOR = (
    r"(?:(?i:bajo|sotano|atico|entresuelo|principal|(?:piso|planta|portal|esc|pta|puerta|dto|bloque)\.?)"
    rf"(?: ?\d\d?)?|P?\d\d?(?!\d)(?:\.?[oa#])?)(?:[ ,.-]{{0,2}}(?:{_SIDE}|[A-J]\b)| ?[b-d](?=\.))?"
)
_DOOR = (
    rf"(?:[a-dA-J]\b|(?:[ ,-]{{1,3}}|\. (?=\d\d?[A-J]\b)){_FLOOR}"
    rf"(?![\w/]|[.,:]\d\d| (?!de |y |en )[a-z])){{0,4}}"
)

_AFTER_OPENING = re.compile(
    rf"{_OPENING}(?P<name>(?:[A-Za-z][\w'-]*\.? ){{0,6}}?[A-Za-z][\w'-]*)"
    rf"(?:, ?|\.? ){_HOUSE}{_DOOR}"
)
_BEFORE_POSTCODE = re.compile(
    rf"\b(?=[A-Z]){_NAMES}(?:,? {_NO_NUMBER}|,? {_HOUSE}{_DOOR}(?=[ .,-]{{1,4}}(?:E-)?\d{{5}}\Z))"
    r"(?=[ .,-]{0,4}(?:(?:E-)?\d{5})?\Z)"
)


def _read_opening(source: NormalizedText, start: int, end: int) -> Iterator[Finding]:
    text = source.ascii
    found = _AFTER_OPENING.match(text, start, start + 160)
    if not found:
        return
    # "Plaza", "Campus" and "Carrera" are everyday words, so a name in lower case needs more.
    is_named = re.fullmatch(_NAMES, found["name"]) and (text[start].isupper() or "," in found[0])
    is_street = found[0].startswith(("Calle ", "Avenida ", "Avda", "Paseo ", "C/"))
    is_street = is_street or follows_address_label(source.text, start)
    is_year = re.search(r"[a-z] (?:19|20)\d\d\Z", found[0]) and not is_street
    if (is_named or is_street) and not is_year:
        yield WeakFinding(start, read_tail(source, found.end()).end, "address")


def _read_before_postcode(source: NormalizedText, start: int, end: int) -> Iterator[Finding]:
    """A street with no word for "street", which "s/n" or a postcode and town give away."""
    hit = re.compile(r"(?i)s/n|\d{5}").search(source.ascii, start, end)
    found = hit and _BEFORE_POSTCODE.search(source.ascii, max(0, start - 90), hit.end())
    if found and hit and re.search(rf",| {PARTICLE} ", found[0]):
        tail = read_tail(source, found.end())
        if tail.has_town or not hit[0].isdigit():
            yield WeakFinding(found.start(), tail.end, "address")


RULES = (
    Rule(rf"\b{_OPENING}[A-Za-z]", _read_opening),
    Rule(r"[a-z],? s/n\b|[\w.][ .,-]+(?:E-)?[0-5]\d{4} [A-Z][a-z]", _read_before_postcode, DIGIT),
)
