"""Places smaller than a state, by the words around them. States and countries stay."""

import re
from collections.abc import Iterable, Iterator

from proxy.detect.addresses.words import POSTCODE_ALONE, US_STATE
from proxy.detect.finding import Finding, WeakFinding
from proxy.detect.labels import Label
from proxy.detect.languages import any_of, latin_words, words
from proxy.detect.normalized import NormalizedText
from proxy.detect.rule import DIGIT, Rule

_REGIONS = latin_words("clinical.regions")
_NO_PLACES = frozenset(
    [*_REGIONS, *latin_words("addresses.countries"), *latin_words("clinical.departments")]
)
_WORD = r"(?:(?:St|Mt|Ft|Sta)\. )?(?:[dlL]')?[A-Z][A-Za-z']+(?:-[A-Za-z]+)*\b(?![:@]|-mail|\.\w+@)"
_TOWN = rf"{_WORD}(?: (?:(?:de|del|la|las|los|el|am|an der|upon|on|sur) ){{0,2}}{_WORD}){{0,3}}"
# "Getafe (Madrid)", "Móstoles, Madrid"
_TOWNS = re.compile(rf"({_TOWN})(?:(?:,? ?\(|, | - | ?/ ?)({_TOWN}))?")
_POSTCODE = re.compile(rf"(?:{POSTCODE_ALONE})(?![\w/]|[.,]\d)")
_AFTER_POSTCODE = re.compile(r"[.,]? (?:- )?|-")
_ENDING = any_of(ending.title() for ending in latin_words("clinical.place_endings"))
_STATE_NAME = any_of(region.title() for region in _REGIONS)
_BEFORE_TAGGED = re.compile(
    r"(?:\b(?i:in|from|to|near|at|of|outside|visited|en|aus|nach) |[,.] )\Z"
)
# "Lyme disease" and "Glasgow Coma Scale" are named after places.
_OF_A_TERM = re.compile(r"(?i)'s| (?:disease|virus|fever|syndrome|coma|scale|score|criteria|class)")
_ON_A_RIVER = re.compile(r" (?:upon|am|sur) [A-Z][a-z]+")
_TOWN_BEFORE = re.compile(rf"(?<![\w'-])(?:{_WORD} ){{0,2}}{_WORD}\Z")
# After a name, these are far more often a doctor's letters or a diagnosis than a state.
_DEGREES = re.compile("MD|PA|MS|MA|DO|OR|IN|CT|MI|PR|GA|VT|ID|SC|DC|NC|CO|AL|OK|ME|AR")


def _town(text: str, start: int, end: int) -> Iterator[Finding]:
    """The town in this span, without the words at either end that name no place."""
    parts = list(re.compile(r"\S+").finditer(text, start, end))
    if text[start:end].lower() in _NO_PLACES:
        return
    while parts and parts[0][0].lower() in _NO_PLACES:
        parts.pop(0)
    while parts and parts[-1][0].lower() in _NO_PLACES:
        parts.pop()
    if parts and not re.fullmatch(US_STATE, text[parts[0].start() : parts[-1].end()]):
        yield WeakFinding(parts[0].start(), parts[-1].end(), "place")


def _towns_at(source: NormalizedText, at: int) -> list[Finding]:
    found = _TOWNS.match(source.ascii, at)
    spans = [found.span(group) for group in (1, 2) if found[group]] if found else []
    return [town for span in spans for town in _town(source.ascii, *span)]


def _after_label(source: NormalizedText, at: int, beside: bool) -> Finding | None:
    is_field = beside and re.search(r"[:=\"|,\t>][\s*\"']*\Z", source.ascii[max(0, at - 6) : at])
    towns = _towns_at(source, at) if is_field else []
    return WeakFinding(towns[0].start, towns[-1].end, "place") if towns else None


def _postcode_after_label(source: NormalizedText, at: int, beside: bool) -> Finding | None:
    found = (
        _POSTCODE.match(source.ascii, at) if beside and not source.ascii[at - 1].isalpha() else None
    )
    return WeakFinding(*found.span(), "place") if found else None


def _read_after_cue(source: NormalizedText, start: int, end: int) -> Iterator[Finding]:
    return iter(_towns_at(source, end - 1))


def _read_postcode(source: NormalizedText, start: int, end: int) -> Iterator[Finding]:
    """ "28046 Madrid", with no street before it."""
    postcode = _POSTCODE.match(source.ascii, start)
    gap = postcode and _AFTER_POSTCODE.match(source.ascii, postcode.end())
    towns = _towns_at(source, gap.end()) if gap else []
    if postcode and towns and source.ascii[towns[0].start + 1].islower():
        yield WeakFinding(*postcode.span(), "place")
        yield from towns


def _read_before_region(source: NormalizedText, start: int, end: int) -> Iterator[Finding]:
    """ "Dayton, Ohio", "Boise, ID" and "Cook County"."""
    text = source.ascii
    town = _TOWN_BEFORE.search(text, max(0, start - 50), start)
    if not town or text.startswith(":", end):
        return
    is_sure = re.search(
        r"\b(?:in|from|near|to|of) \Z", text[max(0, town.start() - 6) : town.start()]
    )
    if _DEGREES.fullmatch(text, end - 2, end) and not is_sure:
        return
    for found in _town(text, *town.span()):
        yield found._replace(end=end) if text[start] == " " and text[start + 1] != "(" else found


def towns_among(source: NormalizedText, tagged: Iterable[Finding]) -> Iterator[Finding]:
    """Those of the name tagger's places that the words around them bear out."""
    text = source.ascii
    for start, end, _ in tagged:
        is_led_to = _BEFORE_TAGGED.search(text, max(0, start - 12), start)
        if is_led_to and text[start].isupper() and not _OF_A_TERM.match(text, end):
            river = _ON_A_RIVER.match(text, end)
            yield from _town(text, start, river.end() if river else end)


LABELS = (
    Label(words("clinical.place_labels"), _after_label, needs_digit=False),
    Label(["c p"], _postcode_after_label),
)
RULES = (
    Rule(
        rf"\b(?i:{any_of(latin_words('clinical.before_place'))}) (?:rural |downtown )?[A-Z]",
        _read_after_cue,
    ),
    Rule(r"\b(?:E-)?\d{5},?[ -]+[A-Z]", _read_postcode, DIGIT),
    Rule(rf"(?:, (?:{US_STATE}|{_STATE_NAME})| \({_STATE_NAME}| {_ENDING})\b", _read_before_region),
)
