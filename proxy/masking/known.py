"""The values that a request or its scope knows, indexed under every spelling to look for."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any, Final, NamedTuple, TypeVar

from proxy.detect.names import is_common_word, name_parts
from proxy.detect.phrases import PhraseIndex
from proxy.masking.spans import WITHHELD
from proxy.pacing import paced
from proxy.tokens.spellings import spellings_of

T = TypeVar("T")

EARLIER_REQUEST: Final = -1  # as `Known.first_text`

_SHORTEST = 4
# A Chinese, Japanese or Korean name has two or three characters, and many names in Arabic,
# Cyrillic or Devanagari have three.
_SHORT_BUT_TELLING = re.compile(
    "[\u3040-\u9fff\uac00-\ud7a3][ \u3040-\u9fff\uac00-\ud7a3]+|[\u0370-\u1dff]{3}"
)
_IN_EVERY_TEXT = re.compile(r"[ -~]?|\d\d")  # even in the model's turns, these are not looked for
_QUOTED = re.compile(r"['\"\\$`\x00-\x1f]")
_NEVER_ESCAPED = re.compile(r"[A-Za-z0-9]+(?:[ .,:_-]+[A-Za-z0-9]+)*")
_LONGEST_CORE = 32
_LONGEST_NAME = 100
_GROUPED_NUMBER = re.compile(r"\+?[\d ()./-]{8,40}")
_FEWEST_DIGITS = 9
_NOT_DIGITS = re.compile(r"\D+")
_PERSON = frozenset(("person",))
_NO_PHRASES: PhraseIndex[Any] = PhraseIndex(())


class Known(NamedTuple):
    """A value to hide wherever else it stands."""

    value: str
    type: str
    types: frozenset[str]
    first_text: int  # the position of the text in which it was first found
    spelt_as: tuple[str, ...] = ()  # in the client's own text, which a restore may copy

    def __repr__(self) -> str:
        return f"<Known {self.type}>"


Occurrence = tuple[int, int, Known]


class KnownIndex:
    """Finds known values in any letter case, inside words too. The caller judges each occurrence.

    A *faint* value is too short or too common to hide everywhere, like the names Li and Will. It
    is kept apart, and looked for only where a restore may have written it.
    """

    def __init__(self, values: Iterable[Known], base: "KnownIndex | None" = None) -> None:
        """With `base`, it is the index of that one's values followed by these."""
        self.exact: dict[str, Known] = dict(base.exact) if base else {}  # by spelling, as cased
        self.faint: dict[str, Known] = dict(base.faint) if base else {}
        self.cores: dict[str, None] = dict(base.cores) if base else {}  # see `_core`
        self.has_line_breaks: bool = base.has_line_breaks if base else False  # in any value
        for known in paced(values):
            self._add(known)
        bases = (base._phrases, base._faint_phrases, base._core_phrases) if base else (None,) * 3
        self._phrases: PhraseIndex[Known] = _indexed(self.exact, bases[0])
        self._faint_phrases: PhraseIndex[Known] = _indexed(self.faint, bases[1])
        self._core_phrases: PhraseIndex[None] = _indexed(self.cores, bases[2])
        self.size = len(self.exact) + len(self.faint) + len(self.cores)
        self.is_empty = not self.size
        self.is_ascii = self._phrases.is_ascii and self._faint_phrases.is_ascii

    def find(self, text: str) -> list[Occurrence]:
        return self._phrases.find_anywhere(text)

    def find_faint(self, text: str) -> list[Occurrence]:
        """In their exact letter case only."""
        return [
            (start, end, self.faint[text[start:end]])
            for start, end, _ in self._faint_phrases.find_anywhere(text)
            if text[start:end] in self.faint
        ]

    def may_hold_quoted(self, text: str) -> bool:
        """False if no value with a quote, backslash or line break is there, however escaped."""
        return bool(self._core_phrases.find_anywhere(text))

    def _add(self, known: Known) -> None:
        value = known.value.strip()
        if _QUOTED.search(value):
            self.has_line_breaks |= "\n" in value
            self.cores.update(dict.fromkeys(map(_core, _quoted_parts(known))))
        if _is_faint(value):
            if not _IN_EVERY_TEXT.fullmatch(value) and known.type != WITHHELD:
                for spelling in (value, *spellings_of(value), *known.spelt_as):
                    self.faint.setdefault(spelling, known)
            return
        for spelling in (value, *spellings_of(value), *known.spelt_as, *_ungrouped(value)):
            self.exact.setdefault(spelling, known)
        if known.type == "person" and len(value) <= _LONGEST_NAME:
            for part in name_parts(value):
                if part not in self.exact and not _is_faint(part):
                    known_part = Known(part, "person", _PERSON, known.first_text)
                    for spelling in (part, *spellings_of(part)):
                        self.exact.setdefault(spelling, known_part)


def _indexed(spellings: dict[str, T], base: PhraseIndex[T] | None) -> PhraseIndex[T]:
    """`base` has the first of them already."""
    base = base or _NO_PHRASES
    if len(spellings) == base.size:
        return base
    return PhraseIndex(islice(spellings.items(), base.size, None), base)


def _quoted_parts(known: Known) -> list[str]:
    is_name = known.type == "person" and len(known.value) <= _LONGEST_NAME
    parts = name_parts(known.value) if is_name else []
    return [known.value, *filter(_QUOTED.search, parts)]


def _core(value: str) -> str:
    """Its longest stretch that no quoting changes."""
    stretches: list[str] = _NEVER_ESCAPED.findall(value)
    return max(stretches, key=len, default="\\")[:_LONGEST_CORE]


def _is_faint(value: str) -> bool:
    if len(value) < _SHORTEST and not _SHORT_BUT_TELLING.fullmatch(value):
        return True
    return value.isalpha() and is_common_word(value)


def _ungrouped(value: str) -> Iterator[str]:
    """A card or phone number without its spaces and dashes."""
    if _GROUPED_NUMBER.fullmatch(value):
        digits = _NOT_DIGITS.sub("", value)
        if len(digits) >= _FEWEST_DIGITS:
            yield digits
