"""Finds a street by its own words, by the postcode or flat beside it, or by a label."""

import re
from collections.abc import Iterator

from proxy.detect import languages
from proxy.detect.addresses import parts
from proxy.detect.addresses.tail import EIRCODE, POSTCODE, UNIT_AND_NUMBER, read_tail
from proxy.detect.addresses.words import (
    HOUSE_NAME_ENDING,
    MONTH,
    NOT_A_NAME,
    OPENING_IN_LOWER_CASE,
    PARTICLE,
    STREET,
    STREET_ENDING,
    STREET_ENDING_WITH_TOWN,
    STREET_IF_CAPITALISED,
    STREET_OPENING,
    UNIT,
    US_STATE,
)
from proxy.detect.finding import Finding, WeakFinding
from proxy.detect.labels import Label
from proxy.detect.normalized import NormalizedText
from proxy.detect.rule import DIGIT, Gate, Rule
from proxy.detect.spoken import NUMBER_WORD

_HOUSE = r"\d{1,5}(?:[A-Za-z]|[ -]?(?:bis|ter))?(?:[-/](?:\d{1,4}[A-Za-z]?|[IVH]{1,3}\b)){0,2}"
_HALF = r"(?: 1/2|\x7f)?"  # "448½"
_HOUSE_LAST = (
    rf"(?:(?i:no?|nr|num)\.? ?)?{_HOUSE}(?: [a-hA-H](?: \d{{1,3}}(?=,))?(?=[,\n]| \d|$))?"
    r"\b(?![.,:]\d\d?\b|%)"
)
_WORD = r"(?:[A-Za-z][A-Za-z'-]*\.?|\d{1,3}(?i:st|nd|rd|th))"
_NAME_WORD = r"(?:[dl]')?[A-Z][A-Za-z'-]{0,30}\.?"
_NAME = rf"(?:{PARTICLE} ){{0,2}}{_NAME_WORD}(?: (?:{PARTICLE} ){{0,2}}{_NAME_WORD}){{0,4}}"
_SUFFIX = f"(?:{STREET}|{STREET_IF_CAPITALISED})"
_NAME_AND_SUFFIX = rf",? (?:{_WORD} ){{0,4}}(?i:{_SUFFIX})\b"
_COMPASS = r"(?: (?:[NS][EW]|[NSEW]|North|South|East|West)\b(?!'))?"

_ENGLISH = re.compile(
    rf"(?<![\w.$/])(?<!\d:|U\+)(?:{_HOUSE}{_HALF}|One),? (?P<name>(?:{_WORD} ){{1,4}}?)"
    rf"(?P<suffix>(?i:{_SUFFIX}))"
    rf"\b(?: (?i:{STREET})\b)?(?![-'_(]\w){_COMPASS}"
    rf"|\b{_HOUSE} (?:[NSEW]\.? )?"
    r"(?:(?P<known>Broadway)|Avenue of the (?P<of>[A-Z][a-z]+))\b"
)
_COMPOUND = re.compile(
    rf"(?<![\w.-])(?:(?:Alte|Neue|Gro(?:s|ss)e|Kleine|Lange|Obere|Untere|Nieuwe|Oude)r? )?"
    rf"(?P<name>(?:[A-Z][\w.-]{{1,30}} ){{1,2}}?|[A-Za-z][A-Za-z.-]{{2,40}}?)"
    rf"(?i:{STREET_ENDING}|(?P<weak>{STREET_ENDING_WITH_TOWN}))(?:\. ?| ){_HOUSE_LAST}"
)
_OPENING = rf"(?P<opening>(?i:{STREET_OPENING})\.?|[CR][./]|c/) ?(?<=[ ./])"
_DATE_AS_NAME = rf"(?:{PARTICLE} )?\d\d?(?:er|\.)? {_NAME}(?: 1[789]\d\d(?=,))?"
_ROMANCE = re.compile(
    rf"(?P<first>{_HOUSE},? )?\b{_OPENING}(?:(?P<name>{_DATE_AS_NAME}|{_NAME})(?<!\.)"
    rf"|(?:{PARTICLE} ){{0,2}}(?:\d\d? )?[a-z'-]{{3,20}}(?: [a-z'-]{{2,20}}(?=,? \d|,))?)"
    rf"(?P<last>,? (?:{_HOUSE_LAST}(?<!\d{{5}})|(?i:s/n)\b))?"
)
_ANY_STREET = (
    rf"(?:{_HOUSE},? {_NAME}(?<!\.)(?: {_HOUSE_LAST}(?<!\d{{5}}))?|{_NAME},? {_HOUSE_LAST})"
)
_ANY_STREET_BEFORE = re.compile(rf"(?<![\w.$/:-]){_ANY_STREET}\.?(?=[ ,]*[\f\r\n,]|\s*\Z)")
_ANY_STREET_AFTER_LABEL = re.compile(_ANY_STREET)
# "The Old Rectory, Church Street", "Knockroe, Ballyvary, Co. Mayo", "twelve mill lane"
_WITHOUT_FIGURES = re.compile(
    rf"{_NAME}(?<!\.), (?:(?:{_NAME_WORD} ){{1,3}}(?=[A-Z])(?i:{_SUFFIX})\b"
    rf"|(?:{_NAME}, ){{1,2}}(?:Co\.?|County) [A-Z][a-z]+)"
    rf"|{NUMBER_WORD}(?:[ -]{NUMBER_WORD}){{0,5}} (?P<spoken>(?:[a-z']+ ){{1,3}}){_SUFFIX}\b"
)
_LOWER_CASE_STREET = re.compile(
    rf"{_HOUSE},?(?: [a-z'.-]+){{1,4}}|(?:[a-z'.-]+ ){{1,4}}{_HOUSE_LAST}"
)
_BOX = (
    r"(?i)\b(?:p\.? ?o\.? ?box|post office box|private bag|locked bag"
    r"|postfach|postbus|postboks|postbox"
    r"|boite postale|apartado(?: de correos)?|caixa postal|casella postale)  ?[#x]?\d+(?: \d\d\b)*"
    r"|\b(?:rr|hc|(?:rural )?route) ?\d+,? box \d+"
    r"|\b\d+ (?:[nsew] )?(?:state|county|us|farm) (?:route|road|rd|highway|hwy) \d+(?: [nsew]\b)?"
    r"|\b(?:(?:psc|unit|cmr) \d+,? box \d+|us(?:s|ns|nv|cgc) [a-z]+)[\s,]+[adf]po,? a[aep] \d{5}"
)
# A flat, a building or a second number that stands before the street.
_LEAD = re.compile(
    rf"(?:(?i:\b{UNIT_AND_NUMBER})(?:,\s{{0,2}}|\s{{1,2}})(?:{_NAME}(?:,\s{{0,2}}|\n))?"
    r"|(?<![\w.:/,-])(?<!\d )\d{1,5}[ /])\Z"
)
_WITH_COMPASS = re.compile(r"\d{2,5} (?:[NSEW]\.? [A-Z][a-z]+|(?:East|West|[EW]\.?) \d+[a-z]{2})\b")
_HOME_BEFORE = re.compile(
    rf"\b{languages.any_of(languages.words('addresses.home_words'))}"
    r"(?: with [^.\n\d]{1,40}| now| out| here| still)? at \Z"
)
_TOWN_BEFORE = re.compile(rf"\b{_NAME_WORD}(?: {_NAME_WORD}){{0,2}},? \Z")
_ENDS_IN_TOWN = re.compile(r"[,\n] ?(?:Co\.? |County )?[A-Z][a-z]+(?: \d\d?)?[,\s]{1,4}\Z")
# "Rose Cottage, Mill Lane, Little Snoring, Norfolk": many British and Irish houses have no number.
_UNNUMBERED_BEFORE = re.compile(
    rf"\b(?:(?:{_NAME_WORD} ){{1,3}}(?=[A-Z])(?i:{_SUFFIX}|{HOUSE_NAME_ENDING})"
    rf"|The(?: {_NAME_WORD}){{1,2}}(?=[,\f\r\n])|(?:(?<=\bof )|(?<=\bat )){_NAME_WORD}(?=,))"
    rf"(?:[,\s]{{1,4}}{_NAME_WORD}){{1,9}}[,\s]{{1,4}}\Z"
)
_POSTCODE = re.compile(rf"(?i)(?:\d{{3}}-\d{{4}}|{EIRCODE}|{POSTCODE})\b(?![-.]\d)")
# A label that is followed by a postal address for certain, and not by that of a machine.
_FIELD_BEFORE = re.compile(
    r"(?<!ip )(?<!mac )(?<!web )(?<!mail )(?<!base )(?<!memory )(?<!wallet )\b[a-z]+"
    r"(?:[*\"']*: *[*\"']* *\n?| is:? )\Z|\x7f:? ?\Z"
)
# What follows a vCard's `ADR`: its parameters, the box, flat, street, town, region and postcode.
_CONTACT_CARD_KEY = re.compile(r"^(?:item\d+\.)?adr:?\Z", re.MULTILINE)
_CONTACT_CARD_FIELDS = re.compile(
    r"(?:;[^:\n]{1,60}:)?;{1,2}(\w[^;\n]{0,80}(?:;[^;\n]{0,40}){2,3};[\w -]{0,10}\w)"
)
_NAMES_IF_CAPITALISED = ("The", "Am", "An", "Mile")
_NOT_A_STREET = re.compile(
    rf"(?i)\b(?:{MONTH}|apt|suite|may|copyright|version|page|chapter|section|step|table|figure|item|room|rfc"
    r"|speaker|python|windows|test|issue|port|inc|ltd|gmbh|foundation|corporation|[gt]b|google|hard|flash|usb)\b"
)


def _is_name(words: str) -> bool:
    """Whether these can be a street's name. "The" and initials can, if they are capitalised."""
    return not any(
        word.lower() in NOT_A_NAME and not (word.isupper() or word in _NAMES_IF_CAPITALISED)
        for word in words.replace(",", " ").split()
    )


def _address(source: NormalizedText, start: int, end: int) -> Finding:
    lead = _LEAD.search(source.ascii, max(0, start - 60), start)
    return Finding(lead.start() if lead else start, end, "address")


def _read_english(source: NormalizedText, start: int, end: int) -> Iterator[Finding]:
    found = _ENGLISH.search(source.ascii, start, end + 24)
    if not found:
        return
    name, suffix = found["name"] or found["known"] or found["of"], found["suffix"] or "Street"
    if not _is_name(name) or name in ("lane ", "way "):
        return
    # "Court" in "12 Court View Road" is part of the name.
    more = re.compile(rf" (?=[A-Z])(?i:{_SUFFIX})\b").match(source.ascii, found.end())
    tail = read_tail(source, (more or found).end())
    capitalised = not name[0].islower() and not name.split()[-1][0].islower()
    if re.fullmatch(STREET, suffix.lower()):
        is_clear = capitalised or len(suffix) > 2 or found[0].islower()
    else:
        is_clear = capitalised and suffix[0].isupper() and not _NOT_A_STREET.search(name)
        is_clear = (is_clear and not re.match(r"One|(?:19|20)\d\d ", found[0])) or (
            is_clear and tail.has_town
        )
    if is_clear or tail.has_postcode or tail.has_unit:
        yield _address(source, found.start(), tail.end)


def _read_compound(source: NormalizedText, start: int, end: int) -> Iterator[Finding]:
    for found in _COMPOUND.finditer(source.ascii, max(0, start - 60), end + 16):
        if found.end() <= start:
            continue
        first, words = found.start(), found["name"].split()
        if len(words) > 1 and not words[0].endswith(("er", ".")):
            first += len(words.pop(0)) + 1
        tail = read_tail(source, found.end())
        is_clear = not found["weak"] and (
            found[0][0].isupper() or re.search("stra|gasse", found[0])
        )
        if _is_name(" ".join(words)) and (is_clear or (tail.has_postcode and tail.has_town)):
            yield _address(source, first, tail.end)


def _read_romance(source: NormalizedText, start: int, end: int) -> Iterator[Finding]:
    found = _ROMANCE.match(source.ascii, start, start + 200)
    if not found:
        return
    opening = found["opening"].rstrip(".")
    tail = read_tail(source, found.end())
    has_number = found["first"] or found["last"]
    if re.fullmatch(OPENING_IN_LOWER_CASE, opening.lower()):
        is_clear = has_number
    elif opening.lower() in ("place", "route", "pl", "al", "c", "r", "cours", "largo", "av"):
        is_clear = found["first"] and found["name"] and found["name"][0].islower()
        is_clear = is_clear or (found["opening"] == "Av." and found["name"] and found["last"])
    elif opening in ("via", "str"):  # in lower case, mostly English or code
        is_clear = found["last"] and tail.has_town and source.lower.endswith(" in ", 0, start)
    else:
        is_clear = has_number and found["name"] and (opening[0].isupper() or found["first"])
    is_named = has_number or opening[0].isupper() or found["name"]
    if is_clear or (is_named and tail.has_postcode and tail.has_town):
        yield _address(source, start, tail.end)


def _read_box(source: NormalizedText, start: int, end: int) -> Iterator[Finding]:
    yield _address(source, start, read_tail(source, end).end)


def _read_without_street_word(source: NormalizedText, start: int, end: int) -> Iterator[Finding]:
    """As in "sent to 1903 W Belmont #3F, Chicago" and "we are staying at 6 Orchard Dene"."""
    at = start + len("to ")
    if street := _WITH_COMPASS.match(source.ascii, at):
        tail = read_tail(source, street.end())
        if tail.has_town or tail.has_unit:
            yield WeakFinding(at, tail.end, "address")
            return
    is_home = _HOME_BEFORE.search(source.lower, max(0, start - 60), at)
    if is_home and (found := _street_after_label(source, at, True)):
        yield WeakFinding(*found)


def _read_before_tail(source: NormalizedText, start: int, end: int) -> Iterator[Finding]:
    """A street with none of the usual words, given away by the flat or postcode after it."""
    text = source.ascii
    for street in _ANY_STREET_BEFORE.finditer(text, max(0, start - 100), start + 1):
        if _NOT_A_STREET.search(street[0]) or not _is_name(street[0]):
            continue
        tail = read_tail(source, street.end())
        if tail.end >= end - 1 and tail.has_town and (tail.has_postcode or tail.has_unit):
            article = re.match(f"(?:{PARTICLE} )+", street[0])
            yield _address(source, street.start() + (article.end() if article else 0), tail.end)
            return


def _read_postcode(source: NormalizedText, start: int, end: int) -> Iterator[Finding]:
    """A US state with its ZIP code, or a British or Canadian postcode, is telling by itself."""
    if with_street := list(_read_before_tail(source, start, end)):
        yield from with_street
        return
    text = source.ascii
    town = _TOWN_BEFORE.search(text, max(0, start - 50), start)
    if text[start:end].replace(" ", "").isalnum() and any(
        map(str.isdigit, text[start : start + 3])
    ):
        if not re.fullmatch(r"[0-9A-F ]+", text[start:end]) or town:
            street = _UNNUMBERED_BEFORE.search(text, max(0, start - 120), start)
            yield (
                _address(source, street.start(), end) if street else Finding(start, end, "address")
            )
    elif town and ("," in town[0] or text[start : start + 2] not in "ID IN OK OR PR ME HI"):
        if "," in town[0] and text.startswith(("ID", "PR"), start):
            return
        yield Finding(town.start(), end, "address")


def _read_any_postcode(source: NormalizedText, start: int, end: int) -> Iterator[Finding]:
    """A part number can have an Eircode's form, so that one must follow a town."""
    if not re.fullmatch(EIRCODE, source.ascii[start:end]):
        yield from _read_postcode(source, start, end)
    elif _ENDS_IN_TOWN.search(source.ascii, max(0, start - 32), start):
        yield from (WeakFinding(*found) for found in _read_postcode(source, start, end))


def _street_after_label(source: NormalizedText, at: int, beside: bool) -> Finding | None:
    if not beside or source.ascii[at - 1] == "_":
        return None
    street = _ANY_STREET_AFTER_LABEL.match(source.ascii, at, at + 120)
    named = None if street else _WITHOUT_FIGURES.match(source.ascii, at, at + 120)
    if named and _is_name(named["spoken"] or ""):
        return WeakFinding(at, read_tail(source, named.end()).end, "address")
    if street and (_NOT_A_STREET.search(street[0]) or not _is_name(street[0])):
        return None
    if street and re.match(r"The \d", street[0]):
        return None
    found = street or _LOWER_CASE_STREET.match(source.ascii, at, at + 120)
    if not found or not _is_name(found[0]) or not re.search("[a-z]{2}|[A-Z]{4}", found[0]):
        return None
    tail = read_tail(source, found.end())
    return (
        Finding(at, tail.end, "address")
        if street or tail.has_postcode or _ENGLISH.match(found[0])
        else None
    )


def _after_label(source: NormalizedText, at: int, beside: bool) -> Finding | None:
    street = _street_after_label(source, at, beside)
    if not beside or not _FIELD_BEFORE.search(source.lower, max(0, at - 40), at):
        return street
    field = parts.after_label(source, at)
    if not field or (_NOT_A_STREET.search(source.ascii, at, at + 12) and not street):
        return street
    has_more_figures = street and re.search(r"\d", source.ascii[street.end : field.end])
    return field if not street or has_more_figures else street


def _postcode_after_label(source: NormalizedText, at: int, beside: bool) -> Finding | None:
    found = _POSTCODE.match(source.ascii, at) if beside else None
    return Finding(*found.span(), "address") if found else None


def _in_contact_card(source: NormalizedText, at: int, beside: bool) -> Finding | None:
    opens_line = _CONTACT_CARD_KEY.search(source.lower, max(0, at - 16), at)
    found = _CONTACT_CARD_FIELDS.match(source.ascii, at) if opens_line else None
    return WeakFinding(*found.span(1), "address") if found else None


LABELS = (
    Label(["adr"], _in_contact_card, needs_digit=False),
    Label(languages.words("labels.address"), _after_label, needs_digit=False),
    Label(languages.words("labels.postcode"), _postcode_after_label),
)
RULES = (
    Rule(rf"\b{_HOUSE}{_HALF}{_NAME_AND_SUFFIX}", _read_english, DIGIT),
    Rule(rf"\bOne{_NAME_AND_SUFFIX}", _read_english, Gate(r"\bOne,? ")),
    Rule(
        rf"(?i:{STREET_ENDING})(?:\. ?| )(?:Nr\.? ?)?\d"
        rf"|{STREET_ENDING_WITH_TOWN}\.? \d+[a-z]?(?: [A-H](?: \d+)?)?[,.\s]+\d{{4}}",
        _read_compound,
        DIGIT,
    ),
    Rule(
        rf"\b{_HOUSE},? (?i:{STREET_OPENING})\.? \w|\b(?i:{OPENING_IN_LOWER_CASE})(?:\. ?| )\w"
        rf"|\b(?:(?:(?i:{STREET_OPENING})\.?|R\.) |[Cc]/ ?)(?:{PARTICLE} )*"
        r"(?:\d\d?\.? |[dl]')?[A-Z][a-z]",
        _read_romance,
    ),
    Rule(
        r"\b(?:to|at) \d{1,5}[a-z]? (?:[A-Z][a-z]|[NSEW]\.? [A-Z\d])",
        _read_without_street_word,
        DIGIT,
    ),
    Rule(_BOX, _read_box, DIGIT),
    Rule(
        rf"\b{US_STATE},? +\d{{5}}(?:-\d{{4}})?\b"
        r"|\b(?:[A-Z]{1,2}\d[A-Z\d]? \d[ABD-HJLNP-UW-Z]{2}|[A-Z]\d[A-Z] \d[A-Z]\d)\b"
        rf"|\b{EIRCODE}\b",
        _read_any_postcode,
        DIGIT,
    ),
    Rule(
        rf"[\w.](?:,\s*|[ \f\r]*\n\W*)(?:[A-Z]{{1,2}}-)?(?:\d{{4,5}}"
        rf"|\d{{3}} \d\d|\d\d-\d{{3}}|\d{{4}}-\d{{3}}"
        rf"|\d{{4}} ?[A-Z]{{2}}) [A-Z][A-Za-z]|[,\s](?i:{UNIT})\.? #?\d|, \d+[a-z]{{2}} [Ff]loor",
        _read_before_tail,
        DIGIT,
    ),
)
