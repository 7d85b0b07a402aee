"""Numbers read out digit by digit in scripts without letter case: "幺三九五三…"."""

import re
from collections.abc import Iterator

from proxy.detect.context import names_other_number
from proxy.detect.finding import Finding, WeakFinding
from proxy.detect.labels import first_value
from proxy.detect.languages import any_of, languages_with, words
from proxy.detect.native_labels import NativeLabels
from proxy.detect.normalized import NormalizedText
from proxy.detect.rule import ScriptRule
from proxy.detect.spoken import is_counting

_DIGITS = {
    spelling: str(digit)
    for language in languages_with("numbers.native_digits")
    for digit, spellings in enumerate(words("numbers.native_digits", language))
    for spelling in spellings.split("/")
}
_DIGIT = re.compile(any_of(_DIGITS))
_RUN = re.compile(rf"{_DIGIT.pattern}(?:[ ,、،-]{{0,2}}{_DIGIT.pattern}){{5,23}}")
_LABEL_REACH = 48
_MOBILE = re.compile(r"0\d{9,10}|1[3-9]\d{9}|[6-9]\d{9}")


class NativeSpokenNumbers:
    """Gives such a number the type that its label would give the same number in digits."""

    def __init__(self, labels: NativeLabels) -> None:
        self._labels = labels

    def rule(self) -> ScriptRule:
        return ScriptRule(frozenset(["han", "kana", "hangul", "arabic", "devanagari"]), self._find)

    def _find(self, source: NormalizedText) -> Iterator[Finding]:
        for run in _RUN.finditer(source.text):
            written = "".join(_DIGITS[word] for word in _DIGIT.findall(run[0]))
            before = source.text[max(0, run.start() - _LABEL_REACH) : run.start()]
            is_decimal = before.endswith(("点", "點", "점"))
            if is_decimal or is_counting(written) or names_other_number(before[-12:]):
                continue
            rewritten = NormalizedText(f"{before} {written}")
            at = len(rewritten.text) - len(written)
            if found := first_value(self._labels.readers_of_key(before), rewritten, at, True):
                yield WeakFinding(*run.span(), found.type)
            elif _MOBILE.fullmatch(written):
                yield WeakFinding(*run.span(), "phone")
