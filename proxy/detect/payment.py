"""Card numbers and IBANs, by their checksum or after a label."""

import re
from collections.abc import Iterator

from proxy.detect.context import is_in_dump, is_near, word_pattern
from proxy.detect.finding import Finding, WeakFinding
from proxy.detect.labels import Label
from proxy.detect.languages import words
from proxy.detect.normalized import NormalizedText
from proxy.detect.rule import DIGIT, LONG_NUMBER, Rule

_ISSUED = re.compile(
    r"4(?:\d{12}|\d{15}|\d{17,18})|(?:5[1-5]|2[2-7]|8[12])\d{14}|220\d{14,16}|3[47]\d{13}"
    r"|3[0689]\d{12,14}|35\d{14,17}|(?:2131|1800)\d{11}|(?:5[06-8]|6\d)\d{12,17}|9792\d{12}"
)
_DOUBLED = str.maketrans("0123456789", "0246813579")
_SEPARATOR = r"(?:[ \t]*[-._/][ \t]*|[ \t]+|[ \f]*\r?\n *|[+\x7f])"
_NOT_DIGIT = re.compile(r"\D")
_GROUP = re.compile(r"\d+")
_USUAL_GROUPS = tuple(
    re.compile(_SEPARATOR.join(rf"\d{{{size}}}" for size in sizes) + r"(?!\d)")
    for sizes in ((4, 4, 4, 4), (4, 4, 4, 4, 3), (4, 6, 5), (4, 6, 4), (4, 4, 4, 3))
)
_LONG_GROUP = re.compile(r"(?<!\d)(?<!\d\.)\d{13,19}(?!\d|\.\d{1,4}(?!\d))")
_INSIDE_IDENTIFIER = re.compile(r"(?:\d[a-z]{1,8}|\b0x[a-f]*|\b[a-f]+|[0-9a-f]{4}-|[\d[]\.|\+)\Z")
_WIDE_BEFORE = re.compile(r"(?<!\d)(\d{17,20})[\s,\[\]]{1,60}\Z")
_WIDE_AFTER = re.compile(r"[\s,\[\]]{1,60}(\d{17,20})")
_GOES_ON = re.compile(r"(?!exp|cv[cv])[a-z]|-[0-9a-f]*[a-f][0-9a-f]*\b")
_OTHER_NUMBER = re.compile(
    r"(?:time|stamp|_at|_ms|_ns|_us|size|seed|offset|bytes|imei|isbn|ean|gtin|hash|nonce"
    r"|(?:trace|span|tweet|message|channel|guild)[ _-]?id)\W{1,5}\Z"
)
_LABELLED_RUN = re.compile(rf"\d{{1,19}}+(?:{_SEPARATOR}\d{{1,15}}+){{0,18}}")
_LABELLED_IBAN = re.compile(
    r"[a-z]{2} ?\d\d(?:[ -]?[a-z]{4})?(?:[ -]?[a-z]{0,3}\d[a-z0-9]{0,30}+){1,9}"
)
_RUNS_ON = re.compile("(?!bic|swift)[a-z]")
_GROUP_BEFORE = re.compile(r"\b(?=[a-f]*\d)[0-9a-f]{4}[\s-]\Z")
_GROUP_AFTER = re.compile(r"[ -](?=[a-f]*\d)[0-9a-f]{4}\b")
_CARD_WORD = word_pattern([*words("labels.card"), "cvv", "cvc", "expiry", "debit"])
_GROUPED_CODE = re.compile(r"(?:\d{3}[ -]?\d{3}|\d{4,5}[ -]\d{4,5})(?!\w|[ ,./-]\d)")
_LETTERED_CODE = re.compile(r"(?=[A-Z-]*\d)(?=[\d-]*[A-Z])[A-Z\d-]{4,30}[A-Z\d](?![\w(.]\w|\w)")
_AFTER_PURPOSE = re.compile(
    r"(?:pin|code) (?:for|on|to) (?:my|his|her|your|our) [a-z ]+ (?:is|was) \Z"
)
_SHORT_CODE = re.compile(r"\d{3,8}(?!\w|[ ./-]\d| [*+<] ?[\d<])")

_IBAN_LENGTHS = {
    country: length
    for length, countries in {
        15: "no", 16: "be", 18: "dk fi fk fo gl nl sd", 19: "mk si",
        20: "at ba ee kz lt lu mn xk", 21: "ch hr li lv", 22: "bg bh cr de gb ge ie me rs va",
        23: "ae gi il iq om so tl", 24: "ad cz es md pk ro sa se sk tn vg", 25: "ly pt st",
        26: "is tr", 27: "bi dj fr gr it mc mr sm", 28: "al az by cy do gt hn hu lb ma ni pl sv",
        29: "br eg ps qa ua", 30: "jo kw mu ye", 31: "mt sc", 32: "lc", 33: "ru",
    }.items()
    for country in countries.split()
}  # fmt: skip
_IBAN_TRIGGER = rf"(?i)(?:\b|_|iban)(?:{'|'.join(_IBAN_LENGTHS)})[ -]?\d ?\d"


def digits_of(value: str) -> str:
    return _NOT_DIGIT.sub("", value)


def passes_luhn(digits: str) -> bool:
    weighted = digits[-1::-2] + digits[-2::-2].translate(_DOUBLED)
    return (sum(weighted.encode()) - ord("0") * len(digits)) % 10 == 0


def _is_card(value: str) -> bool:
    digits = digits_of(value)
    return bool(_ISSUED.fullmatch(digits)) and passes_luhn(digits)


def _cards_in_run(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    run = text[start:end]
    # Numbers side by side, such as two decimals or a column of figures, are not one odd grouping.
    if len(run) < 60 and _is_card(run) and len(set(run) - set("0123456789 ")) < 2:
        plain = not set(run) & set(".\n+/\x7f")
        if run.isdigit() or (plain and len(digits_of(run)) in (15, 16)):
            yield start, end
            return
    for group in _LONG_GROUP.finditer(text, start, end):
        if _is_card(group[0]):
            yield group.span()
    # An expiry date or another card may follow. Deep in a table of numbers, a hit would be chance.
    at, misses = start, 0
    while misses < 6 and (first := _GROUP.search(text, at, end)):
        fits = (shape.match(text, first.start(), end) for shape in _USUAL_GROUPS)
        card = next((fit for fit in fits if fit and _is_card(fit[0])), None)
        if card and card[0].count("\n") > 1 and card[0] != run:
            card = None  # a column of figures
        if card:
            yield card.span()
        at, misses = (card.end(), 0) if card else (first.end(), misses + 1)


def _is_wide_integer(text: str, start: int, end: int) -> bool:
    """Whether the number is a 64-bit integer in an id or a list. A tenth of them pass Luhn."""
    if end - start < 17 or not text[start:end].isdigit():
        return False
    if text.endswith(("_", "_-"), 0, start):
        return True
    found = (_WIDE_BEFORE.search(text, max(0, start - 80), start), _WIDE_AFTER.match(text, end))
    return any(other and not _is_card(other[1]) for other in found)


def _read_cards(source: NormalizedText, start: int, end: int) -> Iterator[Finding]:
    text = source.lower
    if not text[start:end].isdigit() and is_in_dump(text, start, end):
        return
    for first, last in _cards_in_run(text, start, end):
        before = text[max(0, first - 24) : first]
        if _OTHER_NUMBER.search(before) or _GOES_ON.match(text, last, last + 16):
            continue
        if _is_wide_integer(text, first, last):
            continue
        if not _INSIDE_IDENTIFIER.search(before) or before.endswith((" cc", "card+", "+card+")):
            yield Finding(first, last, "card")


def _iban_at(text: str, start: int) -> re.Match[str] | None:
    """As many characters as the country at `start` has in its IBANs, in any grouping."""
    length = _IBAN_LENGTHS.get(text[start : start + 2])
    if length is None:
        return None
    shape = rf"\w\w[ -]?\d ?\d(?:[\s.+-]{{0,3}}[a-z0-9]){{{length - 4}}}(?![0-9])"
    return re.compile(shape).match(text, start)


def _read_iban(source: NormalizedText, start: int, end: int) -> Iterator[Finding]:
    text = source.lower
    start += 4 if text.startswith("iban", start) else text.startswith("_", start)
    if not (found := _iban_at(text, start)):
        return
    compact = re.sub(r"\W", "", found[0])
    if _RUNS_ON.match(text, found.end()):
        return
    number = "".join(str(int(char, 36)) for char in compact[4:] + compact[:4])
    if int(number) % 97 == 1 and len(digits_of(compact)) >= 0.5 * len(compact):
        yield Finding(start, found.end(), "iban")


def _card_after_label(source: NormalizedText, at: int, beside: bool) -> Finding | None:
    """Any issuer, and right beside the label a mistyped number too."""
    text = source.lower
    run = _LABELLED_RUN.match(text, at)
    if not run:
        return None
    ends = [group.end() for group in _GROUP.finditer(text, at, run.end())]
    sizes = {len(digits_of(text[at:end])): end for end in ends}
    fitting = [sizes[size] for size in (16, 15, 19, 18, 17, 14, 13, 12) if size in sizes]
    end = next((end for end in fitting if passes_luhn(digits_of(text[at:end]))), None)
    if fitting and (beside or (16 in sizes and len(ends) > 3)):
        whole = ends[-1] in fitting and not text.startswith("/", ends[-2] if ends[1:] else at)
        end = (
            end if end and len(digits_of(text[at:end])) > 14 else ends[-1] if whole else fitting[0]
        )
    if end is None or _GOES_ON.match(text, end, end + 16):
        return None
    if not beside and _OTHER_NUMBER.search(text, max(0, at - 24), at):
        return None
    return Finding(at, end, "card")


def _iban_after_label(source: NormalizedText, at: int, beside: bool) -> Finding | None:
    found = _LABELLED_IBAN.match(source.lower, at) if beside else None
    exact = _iban_at(source.lower, at)
    if exact and not _RUNS_ON.match(source.lower, exact.end()):
        found = exact
    return Finding(*found.span(), "iban") if found and len(digits_of(found[0])) > 9 else None


def _code_after_label(source: NormalizedText, at: int, beside: bool) -> Finding | None:
    is_told = beside or _AFTER_PURPOSE.search(source.lower, max(0, at - 48), at)
    found = _SHORT_CODE.match(source.lower, at) if is_told else None
    if found and len(found[0]) < 4 and "pin" in source.lower[max(0, at - 16) : at]:
        return None  # a chip's pin
    return Finding(*found.span(), "secret") if found else None


def _one_time_code(source: NormalizedText, at: int, beside: bool) -> Finding | None:
    """A one-time code that has letters or a space, or stands a few words on."""
    found = _GROUPED_CODE.match(source.ascii, at)
    if not found and beside:
        found = _LETTERED_CODE.match(source.ascii, at)
    return WeakFinding(*found.span(), "secret") if found else None


def _read_mistyped_card(source: NormalizedText, start: int, end: int) -> Iterator[Finding]:
    """Four groups of four that fail the checksum, where the talk is of a card."""
    text = source.lower
    is_longer = _GROUP_BEFORE.search(text, max(0, start - 6), start) or _GROUP_AFTER.match(
        text, end
    )
    if not is_longer and is_near(_CARD_WORD, source, start, 400):
        yield WeakFinding(start, end, "card")


LABELS = (
    Label(words("labels.card"), _card_after_label),
    Label(words("labels.iban"), _iban_after_label),
    Label(words("labels.code"), _code_after_label),
    Label([word for word in words("labels.code") if " " in word], _one_time_code),
)
RULES = (
    Rule(_IBAN_TRIGGER, _read_iban, DIGIT),
    Rule(rf"\d(?:{_SEPARATOR}?\d){{12,}}", _read_cards, LONG_NUMBER),
    Rule(r"\b[2-6]\d{3}(?:(?: \d{4}){3}|(?:-\d{4}){3})\b", _read_mistyped_card, LONG_NUMBER),
)
