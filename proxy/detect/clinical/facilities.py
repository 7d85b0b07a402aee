"""Hospitals, clinics, care homes and pharmacies, by the word that says what they are."""

import re
from collections.abc import Iterator

from proxy.detect.addresses.words import STREET_OPENING
from proxy.detect.finding import Finding, WeakFinding
from proxy.detect.languages import any_of, latin_words
from proxy.detect.normalized import NormalizedText
from proxy.detect.rule import Rule

_OPENING = any_of(latin_words("clinical.facility_openings"))
_ENDING = any_of(latin_words("clinical.facility_endings"))
# "Cardiology Clinic" and "The Hospital" name no particular place.
_GENERIC = frozenset(latin_words("clinical.departments"))
_GENERIC_WORD = any_of(_GENERIC)

_SHORT_TITLE = r"(?:Dra?|Prof|Sta?|Mt|Univ|Gral|Ntra|Sra|[A-Z])\."
_LINKS = (
    r"(?:(?:universitario|general|de|del|la|las|los|el|i|y|e|da|do|di|der|am|of|the|for) ){0,2}"
)
# "Hospital Universitario 12 de Octubre", up to a street, a department or a label.
_NAME_AFTER = re.compile(
    rf"""\.?(?: {_LINKS}["']?(?!(?i:{_GENERIC_WORD}(?<!general)|e-?mail)\b"""
    rf"""|(?<!del )(?<!de )(?i:{STREET_OPENING})\b|C/|\w+:|\w-\d)"""
    rf"""(?:{_SHORT_TITLE}|(?:[dl]')?[A-Z][\w'-]*|\d\d? de [A-Z]\w+)"?){{1,9}}"""
)
_NAME_BEFORE = re.compile(
    rf"(?<![\w'-])(?:(?:{_SHORT_TITLE}|[A-Z][\w'-]*)(?: (?:of|and|&|the))? ){{1,5}}\Z"
)
_MORE_ENDINGS = re.compile(
    rf"(?: (?:(?:and|&) )?(?=[A-Z])(?i:{_ENDING})\b){{0,3}}"
    rf"(?: (?:of|for) (?:the )?[A-Z]\w+(?: [A-Z]\w+){{0,2}})?"
)
_ENGLISH = re.compile(r"\b(?:the|and|was|with|at|to|of|for|patient)\b")
_HEADINGS = frozenset(["course", "day", "stay", "admission", "discharge", "number", "no"])
_BARE_NAME = re.compile(r"(?:(?:St|Mt)\. )?[A-Z][\w'-]+(?: [A-Z][\w'-]+){0,3}")
_MONTHS = frozenset(latin_words("dates.months"))
_CARED_FOR = (
    r"(?:treated|seen|hospitali[sz]ed|followed|evaluated|diagnosed|delivered|managed) at"
    r"|(?:admitted|transferred|discharged|taken|brought|airlifted) (?:at|to|from)"
)


def _read_opening(source: NormalizedText, start: int, end: int) -> Iterator[Finding]:
    name = _NAME_AFTER.match(source.ascii, end)
    starts_sentence = source.ascii.startswith(".", end) and end - start > len("Hosp")
    if (
        name
        and not starts_sentence
        and source.ascii[start].isupper()
        and name[0].split()[0].lower() not in _HEADINGS
    ):
        yield WeakFinding(start, name.end(), "facility")


def _read_ending(source: NormalizedText, start: int, end: int) -> Iterator[Finding]:
    text = source.ascii
    name = _NAME_BEFORE.search(text, max(0, start - 80), start)
    if not name or not text[start].isupper():
        return
    if not _ENGLISH.search(source.lower, max(0, start - 200), end + 200) and _NAME_AFTER.match(
        text, end
    ):
        return  # other languages put the name after the word
    words = list(re.finditer(r"\S+", name[0]))
    particular = [word for word in words if word[0].lower() not in _GENERIC]
    more = _MORE_ENDINGS.match(text, end)
    assert more  # it may be empty
    if particular and not text.startswith(":", more.end()):
        yield WeakFinding(name.start() + particular[0].start(), more.end(), "facility")


def _read_after_verb(source: NormalizedText, start: int, end: int) -> Iterator[Finding]:
    """ "Treated at Cedars-Sinai" and "admitted to St. Mary's" leave out the word "hospital"."""
    found = _BARE_NAME.match(source.ascii, end - 1)
    if not found or found[0].isupper() or found[0].lower() in _MONTHS:
        return
    if _GENERIC.isdisjoint(found[0].lower().replace(".", "").split()):
        yield WeakFinding(*found.span(), "facility")


RULES = (
    Rule(rf"(?i)\b{_OPENING}\b", _read_opening),
    Rule(rf"(?i)\b{_ENDING}\b", _read_ending),
    Rule(rf"\b(?i:{_CARED_FOR}) [A-Z]", _read_after_verb),
)
