"""Text in a language brings the phone numbers, ids and plates of its countries with it."""

import re
from collections.abc import Callable, Iterator
from functools import cache
from itertools import chain
from typing import NamedTuple

from stdnum import luhn
from stdnum.jp import in_ as my_number
from stdnum.tr import tckimlik

from proxy.detect import phones
from proxy.detect.context import follows_other_label, is_amount, names_other_number, stands_alone
from proxy.detect.finding import Finding, WeakFinding
from proxy.detect.languages import ascii_words, languages_with, words
from proxy.detect.normalized import NormalizedText
from proxy.detect.rule import DIGIT, Rule, ScriptRule
from proxy.detect.scripts import HAN, HIRAGANA, SCRIPTS, scripts_of


class Format(NamedTuple):
    """A value that needs no label in text of this language. `pattern` reads the text as written."""

    language: str
    type: str
    pattern: str
    is_valid: Callable[[str], bool] = bool


_PROVINCES = "京津沪渝冀豫云辽黑湘皖鲁新苏浙赣鄂桂甘晋蒙陕吉闽贵粤青藏川宁琼"
_PLATE_LETTER = "[АВЕКМНОРСТУХABEKMHOPCTYXавекмнорстух]"
_PLATE_SYLLABLES = (
    "가나다라마거너더러머버서어저고노도로모보소오조구누두루무부수우주하허호바사아자배"
)
_BIRTH_DAY = r"\d\d(?:0[1-9]|1[0-2])[0-3]\d"
_ARABIC_LETTER = r"[\u0621-\u064a]ـ?"

FORMATS = (
    Format("zh", "national_id", rf"[1-8]\d{{5}} ?(?:19|20){_BIRTH_DAY} ?\d{{3}}[\dXx]"),
    Format("zh", "national_id", r"[A-Z][12]\d{8}|[A-Z]{1,2}\d{6}\([\dA]\)"),  # Taiwan, Hong Kong
    Format("zh", "bank_account", r"62\d\d(?: ?\d{4}){3}(?: ?\d{1,3})?"),
    Format("zh", "device", rf"[{_PROVINCES}][A-Z][ ·•・.-]?[A-Z0-9]{{5,6}}"),
    Format("ja", "national_id", r"\d{4}[ -]\d{4}[ -]\d{4}", my_number.is_valid),
    Format("ja", "bank_account", r"1\d{3}0(?:-| ?番号:? ?)\d{7}1"),  # Japan Post Bank
    Format("ja", "device", rf"[{HAN}]{{1,4}} ?\d{{3}} ?[{HIRAGANA}] ?(?:\d\d-?\d\d|・+\d+)"),
    Format("ko", "national_id", rf"{_BIRTH_DAY} ?- ?[1-8](?:\d{{6}}|\*{{6}})"),
    Format("ko", "dob", rf"{_BIRTH_DAY}(?=년? ?생)"),
    Format("ko", "national_id", r"\d\d-\d\d-\d{6}-\d\d"),  # a driving licence
    Format("ko", "bank_account", r"(?!0)\d{3,6}-\d{2,6}-\d{5,7}(?:-\d{1,3})?"),
    Format("ko", "device", rf"(?:서울|경기|인천|부산)?\d{{2,3}} ?[{_PLATE_SYLLABLES}] ?\d{{4}}"),
    Format("ar", "national_id", r"[12]\d{9}", luhn.is_valid),  # Saudi Arabia
    Format("ar", "national_id", r"784-?\d{4}-?\d{7}-?\d"),  # the Emirates
    Format("ar", "national_id", rf"[23]{_BIRTH_DAY}\d{{7}}"),  # Egypt
    Format("ar", "device", rf"(?<!\w)(?:{_ARABIC_LETTER} ){{3}}\d{{3,4}}"),
    Format("ar", "device", rf"\d{{3,4}}(?: {_ARABIC_LETTER}){{3}}(?!\w)"),
    Format("hi", "national_id", r"[2-9]\d{3}[ -]\d{4}[ -]\d{4}|[A-Z]{3}\d{7}|[A-Z]{5}\d{4}[A-Z]"),
    Format("hi", "device", r"[A-Z]{2}[ -]?\d\d?[ -]?[A-Z]{1,3}[ -]?\d{4}"),
    Format("ru", "national_id", r"\d{3}-\d{3}-\d{3}[ -]\d\d|\d\d ?\d\d (?:№ ?|номер )?\d{6}"),
    Format("ru", "national_id", r"[IVX]{1,4}-[А-Я]{2} №? ?\d{6}"),  # a birth certificate
    Format("ru", "device", rf"(?<!\w){_PLATE_LETTER} ?\d{{3}} ?{_PLATE_LETTER}{{2}} ?\d{{2,3}}"),
    Format("tr", "national_id", r"[1-9]\d{10}", tckimlik.is_valid),
    Format("tr", "device", r"(?:0[1-9]|[1-7]\d|8[01]) (?!TL|USD|EUR|GB|KG)[A-Z]{1,3} \d{2,4}"),
)  # fmt: skip

_BY_SCRIPT = {words("locale.script", code)[0]: code for code in languages_with("locale.script")}
_LETTERS = {code: set(words("locale.letters", code)) for code in languages_with("locale.letters")}
_COMMON_WORDS = {
    code: frozenset(ascii_words("locale.common_words", code))
    for code in languages_with("locale.common_words")
}
_FIGURES = re.compile(r"[0-9](?:[ ().-]{0,2}[0-9]){7,}|[0-9]+")
_YEAR = re.compile(r"(?<!\S )(?:1\d|20)\d\d(?![\d -]\d)|(?:1\d|20)\d\d[年년]")
_REACH = 200
_FEWEST_COMMON_WORDS = 2


@cache
def _formats(language: str) -> list[tuple[Format, re.Pattern[str]]]:
    alone = r"(?<![A-Za-z0-9])(?:{})(?![A-Za-z0-9]| \d{{3}})"
    return [(f, re.compile(alone.format(f.pattern))) for f in FORMATS if f.language == language]


def _script_languages(source: NormalizedText, at: int) -> list[str]:
    scripts = scripts_of(source.text[max(0, at - _REACH) : at + _REACH])
    if "kana" in scripts:
        scripts -= {"han"}  # Japanese is written in both
    return [_BY_SCRIPT[script] for script in sorted(scripts)]


def _latin_languages(source: NormalizedText, at: int) -> list[str]:
    start, end = max(0, at - _REACH), at + _REACH
    around = set(source.lower[start:end].replace(",", " ").split())
    found = [
        code
        for code, common in _COMMON_WORDS.items()
        if len(common & around) >= _FEWEST_COMMON_WORDS
    ]
    written = source.text[start:end]
    if not written.isascii():
        found += (code for code, letters in _LETTERS.items() if not letters.isdisjoint(written))
    return found


def _is_other_number(source: NormalizedText, start: int, end: int) -> bool:
    before = source.text[max(0, start - 24) : start]
    clause = re.split(r"[\d,。、،।\n]|\. ", before)[-1]
    if names_other_number(clause) or is_amount(source.text, end):
        return True
    is_glued = not stands_alone(source.lower, start, end)
    return is_glued or follows_other_label(source.lower, start) or bool(re.search(r"\d \Z", before))


def _local_value(
    source: NormalizedText, start: int, end: int, languages: list[str]
) -> Finding | None:
    """The value of one of these languages that holds the figures from `start` to `end`."""
    for form, pattern in chain.from_iterable(map(_formats, languages)):
        for found in pattern.finditer(source.text, max(0, start - 16), end + 16):
            is_here = found.start() < end and start < found.end()
            if is_here and form.is_valid(found[0]) and not _is_other_number(source, *found.span()):
                return WeakFinding(*found.span(), form.type)
    countries = [country for code in languages for country in words("locale.countries", code)]
    phone = phones.local_number(source.lower, start, countries) if end - start > 7 else None
    if phone and not _is_other_number(source, phone.start, phone.end):
        return WeakFinding(*phone)
    return None


def _read_latin(source: NormalizedText, start: int, end: int) -> Iterator[Finding]:
    first = next(at for at in range(start, end) if source.ascii[at] in "(0123456789")
    languages = _latin_languages(source, start)
    if languages and (found := _local_value(source, first, end, languages)):
        yield found


def _read_turkish_plate(source: NormalizedText, start: int, end: int) -> Iterator[Finding]:
    yield WeakFinding(start, end - len(" plaka"), "device")


def _find_in_scripts(source: NormalizedText) -> Iterator[Finding]:
    read_to = 0
    for figures in _FIGURES.finditer(source.ascii):
        start, end = figures.span()
        is_small = end - start < 3 and not source.ascii[start - 1 : end + 1].isupper()
        if start < read_to or is_small or _YEAR.match(source.text, start):
            continue
        start -= source.ascii.endswith("(", 0, start)
        if found := _local_value(source, start, end, _script_languages(source, start)):
            read_to = found.end
            yield found


RULES = (
    ScriptRule(SCRIPTS, _find_in_scripts),
    Rule(r"\b\d\d [A-Z]{1,3} \d{2,4} plaka", _read_turkish_plate, DIGIT),
    Rule(
        r"(?:^|[a-z][,:.]? |\n)(?:\(?\d(?:[ ().-]{0,2}\d){7,}|\d\d [A-Z]{1,3} \d{2,4}\b)",
        _read_latin,
        DIGIT,
    ),
)
