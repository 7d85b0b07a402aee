"""Phone numbers: international, national for the given regions, or any after a label."""

import re
from collections.abc import Iterator, Sequence
from functools import cache, partial
from typing import NamedTuple

from phonenumbers import COUNTRY_CODE_TO_REGION_CODE, PhoneMetadata

from proxy.detect.context import follows_other_label, stands_alone
from proxy.detect.finding import Finding, WeakFinding
from proxy.detect.identity import is_written_id
from proxy.detect.labels import Label
from proxy.detect.languages import words
from proxy.detect.normalized import NormalizedText
from proxy.detect.payment import digits_of
from proxy.detect.rule import LONG_NUMBER, Rule
from proxy.errors import SetupError

_GAP = r"(?: ?[./-] ?| ?\(|\)[ .-]?|\) - |  ?)"
_NUMBER = re.compile(rf"\(?(?:\+ ?\(?)?\d{{1,17}}+(?:{_GAP}\d{{1,12}}+(?![:,]\d\d?\b)){{0,14}}")
_GROUP = re.compile(r"\d+")
_EXTENSION = re.compile(r",? ?(?:x|ext\.?|extension|durchwahl|dw) ?\d{1,6}\b")
_OTHER_SHAPE = re.compile(
    r"(?:19|20)\d\d([-/.])[01]?\d\1[0-3]?\d(?!\d)"
    r"|[0-3]?\d([-/.])[0-3]?\d\2(?:(?:19|20)\d\d\b|\d\d(?: |$))"
    r"|(?:19|20)\d\d ?[-/] ?(?:19|20)\d\d$|[0-2]?\d\d?(?:\.\d{1,3}){3}(?:/\d+)?$"
    r"|\d\d?\.\d\d?\.\d\d? \(|\d\d[01]\d[0-3]\d [0-2]\d[0-5]\d[0-5]\d\b"
)
# Code points, and the page and year of a citation.
_LISTING = re.compile(r"(?:00\d\d[ .]\d{4}|\d{4}[ .]0\d{3})(?:[ .]\d{4})+$|\d+ \((?:19|20)\d\d$")
_DECIMAL = re.compile(r"\+?\d+\.\d+$")
_TIMESTAMP = re.compile(r"1[4-9]\d{8}(?:\d{3})?$|20[0-3]\d[01]\d[0-3]\d")
_NORTH_AMERICAN = (
    r"(?:\b1[ .-]?)?(?:\(\d{3}\)[ -]? ?\d{3}[ .-]?\d{4}|\b\d{3}(?: ?[./-] ?"
    r"| )\d{3}(?: ?[.-] ?| )\d{4}"
    r"|\b\d{3}[ -]\d{7}|\b\d{6}-\d{4})|\b1?[2-9]\d\d[2-9]\d{6}"
)
_IN_PROSE = re.compile(r"(?:[a-z]{2}[,:]? |\x7f ?|[a-z] [(<]|[a-z]{2} - )\Z")
_IN_TABLE_BEFORE = re.compile(r"\d[ \t]{1,2}\Z")
_COUNTED = re.compile(
    r";| (?:bytes|bits|[kmg]b|[mnu]s|seconds|rows|records|times|people|dollars)\b"
)
_THOUSANDS = re.compile(
    r"[1-9]\d{0,2}(?:[ .]\d{3})*[ .]?000|[1-9]\d?(?:[ .]\d{3})+|\d{3}(?:\.\d{3})+"
)
_GLUED_NUMBER = (
    r"\(\d{3}\) ?\d{3}-\d{4}|\d{3}[-.]\d{3}[-.]\d{4}|(?:\+\d\d? |0)\d{2,4} \d{3,4} ?\d{3,4}"
)
_GLUED = re.compile(rf"(?<!\d)(?:{_GLUED_NUMBER})(?![\d_]|[-.]\d|[a-z]{{1,2}}\d)")
_TOUCHING_WORDS = re.compile("[a-z]{2,3}")
_KIND_OF_LINE = r"(?:office|mobile|cell|home|work|fax|direct|desk|main|tel|phone|landline)"
_ENDS_ENTRY = re.compile(r"\)|\s*(?:[\n\f,;|/.(+\d\x7f]|\Z)| (?:or|and|line|number|phone)\b")
_INTEGER_LIMITS = ("214748364", "429496729", "2654435", "3735928559")


class _Plan(NamedTuple):
    """A region's numbering plan."""

    trunk: str
    trunk_is_optional: bool
    valid: re.Pattern[str]
    mobile: re.Pattern[str]


@cache
def _plan(region: str) -> _Plan:
    data = PhoneMetadata.metadata_for_region(region)
    if data is None:
        raise SetupError(f"unknown phone region {region!r}; use a two-letter code such as US or GB")
    kinds = (data.fixed_line, data.mobile, data.toll_free, data.voip, data.uan, data.shared_cost)
    patterns = [kind.national_number_pattern or "" for kind in kinds if kind]
    if data.country_code == 1:
        patterns.append(r"[2-9]\d\d555\d{4}")
    trunk = data.national_prefix or ""
    styles = data.number_format
    without_trunk = sum(
        bool(style.national_prefix_optional_when_formatting)
        or trunk not in (style.national_prefix_formatting_rule or "").replace("\\1", "")
        for style in styles
    )
    optional = not trunk or 2 * without_trunk > len(styles)
    mobile = re.compile((data.mobile and data.mobile.national_number_pattern) or "(?!)")
    return _Plan(trunk, optional, re.compile("|".join(filter(None, patterns))), mobile)


@cache
def _lengths(country_code: int) -> frozenset[int]:
    lengths: set[int] = set()
    for region in COUNTRY_CODE_TO_REGION_CODE.get(country_code, ())[:1]:
        data = PhoneMetadata.metadata_for_region_or_calling_code(country_code, region)
        if data and data.general_desc:
            lengths.update(data.general_desc.possible_length)
    return frozenset(lengths)


def _prefixes(text: str, at: int) -> list[tuple[int, str]]:
    """Each place where the number at `at` could end, last first, with its digits up to there."""
    number = _NUMBER.match(text, at)
    ends: list[tuple[int, str]] = []
    digits = ""
    for group in _GROUP.finditer(text, at, number.end() if number else at):
        digits += group[0]
        if len(digits) > 17:
            break
        # Only a space, a slash or a bracket can part a number from whatever comes next.
        if not re.match(r"[-.]\d", text[group.end() : group.end() + 2]):
            ends.append((group.end(), digits))
    return ends[::-1]


def _finding(text: str, start: int, end: int) -> Finding | None:
    if extension := _EXTENSION.match(text, end):
        end = extension.end()
    if text[end : end + 1].isalnum() or text.startswith(("_", "%"), end):
        return None
    value = text[start:end]
    if value.count("(") > value.count(")"):
        if value[0] == "(":
            start += 1
        elif text.startswith(")", end):
            end += 1
    return Finding(start, end, "phone")


def _international(text: str, at: int, exit_code: int = 0) -> Finding | None:
    for end, digits in _prefixes(text, at):
        digits = digits[exit_code:]
        size = next((n for n in (1, 2, 3) if _lengths(int(digits[:n] or 0))), 0)
        national = digits[size:]
        fits = {len(national), len(national.removeprefix("0"))} & _lengths(int(digits[:size] or 0))
        if fits and len(digits) > 7 and digits[0] != "0" and (found := _finding(text, at, end)):
            return found
    return None


def _read_international(source: NormalizedText, start: int, end: int) -> Iterator[Finding]:
    text = source.lower
    plus = "+" in text[start : start + 2]
    number = _NUMBER.match(text, start)
    if not number or text[start - 1 : start].isdigit():
        return
    value = number[0].lstrip("(+ ")
    if _DECIMAL.match(value) and not re.fullmatch(r"\d{1,3}\.\d{9,10}", value):
        return
    if re.search(r"(?:19|20)\d\d-[01]\d-[0-3]\d\b", value):
        return
    if plus:
        is_sum = value.isdigit() and (text[start + 1] == " " or len(value) < 10)
        if is_sum or re.search(r"[\d)\]]e?\Z|\.\w+\Z", text[max(0, start - 4) : start]):
            return
    elif value.isdigit() or _LISTING.match(value) or not _is_isolated(text, start, number.end()):
        return
    exit_code = 0 if plus else 3 if value.startswith("011") else 2
    found = _international(text, start, exit_code)
    if (
        not found
        and plus
        and 9 < len(digits_of(value)) < 16
        and re.match(r"[1-9]\d{0,2}[ -]", value)
    ):
        found = _finding(text, start, number.end())  # mistyped, but plainly meant as one
    if found:
        yield found


def _is_isolated(text: str, start: int, end: int) -> bool:
    return (
        stands_alone(text, start, end)
        and not _IN_TABLE_BEFORE.search(text, max(0, start - 3), start)
        and not follows_other_label(text, start)
    )


def _is_valid(plans: Sequence[_Plan], digits: str) -> bool:
    return any(
        (digits.startswith(plan.trunk) and plan.valid.fullmatch(digits, len(plan.trunk)))
        or (plan.trunk_is_optional and plan.valid.fullmatch(digits))
        for plan in plans
    )


def _read_north_american(source: NormalizedText, start: int, end: int) -> Iterator[Finding]:
    text = source.lower
    value = text[start:end]
    found = _finding(text, start, end)
    if not found or not stands_alone(text, start, found.end) or follows_other_label(text, start):
        return
    if value.isdigit():
        prose = _IN_PROSE.search(text, max(0, start - 5), start)
        if not prose or value.startswith(_INTEGER_LIMITS) or _COUNTED.match(text, end):
            return
    elif "(" in value or value.count("-") > 1 or value.count(".") > 1:
        yield found
        return
    elif not _is_isolated(text, start, found.end) or re.match(r" \d+\b", text[end : end + 6]):
        return
    if _is_valid((_plan("US"), _plan("CA")), digits_of(value)[-10:]) or value.startswith("555 "):
        yield found


def _read_national(
    plans: Sequence[_Plan], source: NormalizedText, start: int, end: int
) -> Iterator[Finding]:
    text = source.lower
    number = _NUMBER.match(text, start)
    if not number or not _is_isolated(text, start, start):
        return
    while found := _national(plans, text, start):
        yield found
        if not (gap := re.match(r"[ /]{1,3}(?=[(\d])", text[found.end : found.end + 4])):
            return
        start = found.end + gap.end()


def _national(plans: Sequence[_Plan], text: str, start: int) -> Finding | None:
    for end, digits in _prefixes(text, start):
        value = text[start:end]
        if not 7 < len(digits) < 14 or (digits[0] == "0" and len(digits) < 9):
            continue
        if not _is_valid(plans, digits) or not _is_written_as_phone(text, value, start):
            continue
        if stands_alone(text, start, end) and (found := _finding(text, start, end)):
            # Many more figures after it make it a row of a table or a dump.
            row = re.match(r"(?: [0-9a-f]{2,8}\b){3}", text[end : end + 30])
            return None if row and not text.startswith(" 0", end) else found
    return None


def _is_written_as_phone(text: str, value: str, start: int) -> bool:
    if value.isdigit():
        if value in "01234567890123456789" or _TIMESTAMP.match(value):
            return False
        is_long = value[0] == "0" and len(value) > 10
        quoted = is_long and text[start - 1 : start] in ('"', ",", "\n", "\t", "")
        return len(value) > 8 and bool(quoted or _IN_PROSE.search(text, max(0, start - 5), start))
    if _OTHER_SHAPE.match(value) or _DECIMAL.match(value) or re.fullmatch(r"\d{5}-\d{4}", value):
        return False
    in_path = "/" in value and (value.count("/") > 2 or text[start - 1 : start] == "/")
    if in_path or _LISTING.match(value):
        return False
    sizes = [len(group) for group in _GROUP.findall(value)]
    return sizes[0] > 1 and sizes.count(1) < 2 and (len(sizes) < 6 or "+" in value)


def local_number(text: str, start: int, countries: Sequence[str]) -> Finding | None:
    """A number of one of these countries. Bare digits must begin with 0 or be a mobile's."""
    plans = [_plan(country) for country in countries]
    for end, digits in _prefixes(text, start):
        value = text[start:end]
        if not 7 < len(digits) < 14 or _OTHER_SHAPE.match(value) or _DECIMAL.match(value):
            continue
        if _THOUSANDS.fullmatch(value) or (value.isdigit() and len(value) < 9):
            continue
        is_mobile = any(plan.mobile.fullmatch(digits.removeprefix(plan.trunk)) for plan in plans)
        is_landline = (
            (not value.isdigit() or digits[0] == "0")
            and len(digits) > 8
            and _is_valid(plans, digits)
        )
        if (is_mobile or is_landline) and (found := _finding(text, start, end)):
            return found
    return None


def _read_glued(source: NormalizedText, start: int, end: int) -> Iterator[Finding]:
    """A number that has lost its spaces to a scanner: "desk415-867-2093ask"."""
    found = _GLUED.search(source.lower, max(0, start - 4), end + 4)
    if not found or follows_other_label(source.lower, found.start()):
        return
    touching = _TOUCHING_WORDS.fullmatch(source.lower, max(0, found.start() - 3), found.start())
    is_word_edge = touching or not source.lower[found.start() - 1 : found.start()].isalnum()
    is_possible = (
        "+" in found[0]
        or found[0][0] == "0"
        or _is_valid((_plan("US"), _plan("CA")), digits_of(found[0]))
    )
    if is_word_edge and is_possible:
        yield WeakFinding(*found.span(), "phone")


def _read_labelled_after(source: NormalizedText, start: int, end: int) -> Iterator[Finding]:
    """As in a signature: "781 1704 office"."""
    text = source.lower
    number = _NUMBER.match(text, start)
    is_label = _ENDS_ENTRY.match(text, end)  # and no noun, as in "1 200 000 office workers"
    if not number or not is_label or _THOUSANDS.fullmatch(number[0]):
        return
    if _is_isolated(text, start, start) and (found := _after_label(7, source, start, True)):
        yield WeakFinding(*found)


def _is_figure(text: str, start: int, end: int, beside: bool) -> bool:
    """Whether bare digits are an amount or a time, unlike those of "call 39150128"."""
    value = text[start:end]
    if not value.isdigit():
        return False
    is_dialled = beside and _IN_PROSE.search(text, max(0, start - 3), start) and value[-3:] != "000"
    return bool(
        _TIMESTAMP.match(value)
        or (len(value) < 9 and (not is_dialled or _COUNTED.match(text, end)))
    )


def _after_label(least: int, source: NormalizedText, at: int, beside: bool) -> Finding | None:
    text = source.lower
    if not beside and not stands_alone(text, at, at):
        return None
    for end, digits in _prefixes(text, at):
        value = text[at:end]
        if not least <= len(digits) <= 15 + 2 * value.startswith("00") or _OTHER_SHAPE.match(value):
            continue
        if not beside or least > 6:
            if (
                _is_figure(text, at, end, beside)
                or _DECIMAL.match(value)
                or follows_other_label(text, at)
            ):
                return None
            if not value.isdigit() and is_written_id(value):
                return None
            if not beside and (len(digits) < 8 or value.startswith(_INTEGER_LIMITS)):
                return None
        if found := _finding(text, at, end):
            return (text[at] == "+" and _international(text, at)) or found
    return None


LABELS = (
    Label(words("labels.phone"), partial(_after_label, 6)),
    Label(words("labels.call"), partial(_after_label, 7)),
)


def rules(regions: Sequence[str]) -> list[Rule]:
    plans = {region: _plan(region) for region in regions}
    abroad = rf"(?:\(?\+ ?\(?[1-9]|\b00 ?[1-9]|\b011[ -][1-9])(?:{_GAP}?\d){{7}}"
    labelled_after = rf"(?i)\(?\b\d(?:{_GAP}?\d){{6,14}}(?: | ?[-(] ?){_KIND_OF_LINE}\b"
    found = [
        Rule(abroad, _read_international, LONG_NUMBER),
        Rule(
            rf"[A-Za-z]{{2}}(?:{_GLUED_NUMBER})|(?:{_GLUED_NUMBER})[A-Za-z]{{2}}",
            _read_glued,
            LONG_NUMBER,
        ),
        Rule(labelled_after, _read_labelled_after, LONG_NUMBER),
    ]
    others = [
        plan for region, plan in plans.items() if region not in COUNTRY_CODE_TO_REGION_CODE[1]
    ]
    if len(others) < len(plans):
        found.append(Rule(_NORTH_AMERICAN, _read_north_american, LONG_NUMBER))
    if others:
        all_dial_zero = all(plan.trunk == "0" and not plan.trunk_is_optional for plan in others)
        first = "0[1-9]" if all_dial_zero else r"\d"
        found.append(
            Rule(rf"\(?\b{first}(?:{_GAP}?\d){{7,}}", partial(_read_national, others), LONG_NUMBER)
        )
    return found
