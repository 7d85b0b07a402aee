"""Numbers that a transcript writes as words: "four one five, double two, oh nine three"."""

import re
from collections.abc import Iterator

from proxy.detect.context import is_amount
from proxy.detect.finding import Finding, WeakFinding
from proxy.detect.labels import Labels, first_value
from proxy.detect.languages import any_of, ascii_words, languages_with
from proxy.detect.normalized import NormalizedText
from proxy.detect.payment import passes_luhn
from proxy.detect.rule import Rule

_DIGITS = {
    word: str(digit)
    for language in languages_with("numbers.digits")
    for digit, word in enumerate(ascii_words("numbers.digits", language))
} | {"oh": "0"}
_TEENS = ascii_words("numbers.teens")
_TENS = ascii_words("numbers.tens")
_VALUES = (
    _DIGITS
    | {word: str(10 + index) for index, word in enumerate(_TEENS)}
    | {word: str(20 + 10 * index) for index, word in enumerate(_TENS)}
    | {"hundred": "00", "thousand": "000"}
)
_REPEATS = {"double": 2, "triple": 3, "treble": 3}
NUMBER_WORD = any_of([*_VALUES, *_REPEATS])

_PAUSE = r"(?:(?:,|\.\.\.|\x7f)? |-| - )(?:(?:uh|um|er|dash|hyphen|slash|stroke|then|and then),? )?"
_SPELLING_WORD = any_of(ascii_words("numbers.spelling"))
_LETTER = rf"(?:{_SPELLING_WORD}|(?-i:[A-Z]|(?<!')[b-hj-z])(?: (?:as in|for) [a-z]+)?)"
_PART = rf"(?:{NUMBER_WORD}|{_LETTER}|\d{{1,6}}(?![.,:/]\d))\b"
_NEXT_GROUP = rf"{NUMBER_WORD} {NUMBER_WORD}\b"  # after a full stop, unlike "One moment"
RUN = rf"(?:plus )?{_PART}(?:{_PAUSE}{_PART}|\. {_NEXT_GROUP}){{2,40}}"
_RUN = re.compile(RUN, re.IGNORECASE)
_LETTERS_BEFORE = re.compile(rf"(?i)(?:\bplus |(?:\b(?!I |A ){_PART}{_PAUSE}){{1,6}})\Z")
_TOKEN = re.compile(rf"(?i)\b(?:({NUMBER_WORD})|(\d+|{_LETTER}))\b")
# Someone is speaking, as opposed to a sequence or a constant in a textbook.
_PERSONAL = re.compile(
    r"(?im)\b(?:my|me|you|your|it's|that's|mi|mon|meine?)\b|^[\w \[\]():]{1,24}(?::| -) |\A\Z"
)
_TOWN_BEFORE = re.compile(r"[,n] [A-Z][a-z]+(?: [A-Z][a-z]+)?[,.]? \Z")
_CODE_WAS_SENT = re.compile(r"(?i)\b(?:sen[dt]|text)[a-z]* (?:[a-z-]+ ){1,4}code\b")
_COUNTING = "0123456789101112 109876543210"
_LONGEST_NUMBER = 240  # in characters
_LABEL_REACH = 300
_LINES_BACK = 2  # the question, and perhaps an empty line


def _written(spoken: str) -> str:
    """The digits and letters that these words spell."""
    written, times, after_tens = "", 1, False
    for word, other in _TOKEN.findall(spoken):
        value = _VALUES.get(word.lower()) or (other if other.isdigit() else other[:1].upper())
        if after_tens and len(value) == 1 and value in "123456789":
            written = written[:-1]  # "forty-two"
        written += value * times
        times = _REPEATS.get(word.lower(), 1)
        after_tens = word.lower() in _TENS
    return written


def is_counting(digits: str) -> bool:
    return len(digits) > 4 and digits in _COUNTING


def _single_digits(spoken: str) -> int:
    return sum(word.lower() in _DIGITS or word in _REPEATS for word, _ in _TOKEN.findall(spoken))


def is_digit_by_digit(spoken: str) -> bool:
    """Whether a run gives a number as one reads out an id, unlike an amount or a time."""
    is_round = "hundred" in spoken or "thousand" in spoken
    return _single_digits(spoken) >= 3 and not is_round and _written(spoken) not in _COUNTING


def _type_by_shape(before: str, spoken: str, written: str) -> str | None:
    """Without a label, only a long string of single digits is taken for somebody's number."""
    single_digits = _single_digits(spoken)
    if single_digits == len(written) == 5 and _TOWN_BEFORE.search(before[-30:]):
        return "address"  # a ZIP code
    if single_digits == len(written) in (4, 5) and _CODE_WAS_SENT.search(before[-200:]):
        return "secret"
    has_figures_or_letters = len(written) > 6 and re.search(r"\d|\b[A-Z]\b", spoken)
    if single_digits < (3 if has_figures_or_letters else 6) or len(set(written)) < 3:
        return None
    if len(written) == 6:
        return "secret" if "code" in before else None
    if not written.isdigit():
        return "national_id"
    if len(written) > 12:
        return "card" if passes_luhn(written) else "bank_account"
    return "phone"


class SpokenNumbers:
    """Gives a spoken number the type that its label would give the same number in digits."""

    def __init__(self, labels: Labels) -> None:
        self._labels = labels

    def rule(self) -> Rule:
        third = rf"(?:{NUMBER_WORD}|{_SPELLING_WORD}|(?-i:[A-Zb-hj-z]))"
        in_words = rf"{NUMBER_WORD}{_PAUSE}{NUMBER_WORD}{_PAUSE}{third}"
        dictated = r"\d \d \d \d|\d+\.\.\. \d+|(?-i:[A-Z]) (?:as in|for) [a-z]+, \w+"
        dictated += r"|[b-hj-z] \d \d \d|(?-i:[A-Z] [A-Z] [A-Z]) \d|\d+ (?:double|triple) \d+"
        return Rule(
            rf"(?i)\b(?:{in_words}|{dictated})(?:{_PAUSE}(?:{NUMBER_WORD}|\d+))*\b", self._read
        )

    def _read(self, source: NormalizedText, start: int, end: int) -> Iterator[Finding]:
        if end - start > _LONGEST_NUMBER:
            return  # a row of figures
        text = source.ascii
        letters = _LETTERS_BEFORE.search(text, max(0, start - 60), start)
        run = _RUN.match(text, letters.start() if letters else start)
        if not run:
            return
        spoken = re.sub(r",? [IA]\Z", "", run[0])  # the next sentence begins
        written = _written(spoken)
        before = source.text[max(0, run.start() - _LABEL_REACH) : run.start()]
        if is_counting(written) or written.isalpha() or is_amount(source.text, run.end()):
            return
        type_name = self._type_by_label(before, written)
        if not type_name and _PERSONAL.search(before[-120:]) and not before.endswith("point "):
            type_name = _type_by_shape(before, spoken, written)
        if type_name:
            yield WeakFinding(run.start(), run.start() + len(spoken), type_name)

    def _type_by_label(self, before: str, written: str) -> str | None:
        rewritten = NormalizedText(before + written)
        at = len(rewritten.text) - len(written)
        last_lines = "\n".join(before.split("\n")[-_LINES_BACK - 1 :])
        for readers in reversed(self._labels.readers_in(NormalizedText(last_lines))):
            found = first_value(readers, rewritten, at, True)
            if found and found.end == len(rewritten.text):
                return found.type
        return None
