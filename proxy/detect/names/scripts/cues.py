"""Names after a label or an introduction in a script without letter case: `姓名：`, "اسمي".

The models learn these cues too. The patterns here catch the names that they have no faith in.
"""

import re
from collections.abc import Iterator
from typing import Final

from proxy.detect import languages
from proxy.detect.names.words import Span, caseless_words
from proxy.detect.scripts import ARABIC, DEVANAGARI, HAN, HANGUL, UNSPACED


def _any(listed: str) -> str:
    return languages.any_of(caseless_words(f"names.{listed}"))


_SPACED: Final = f"[{ARABIC}{DEVANAGARI}]{{2,20}}+"
_UNSPACED: Final = f"[{UNSPACED}]"
_NEVER: Final = f"(?!{_any('never_start_names')}(?![{ARABIC}{DEVANAGARI}]))"
_ENDS: Final = f"""(?= ?{_any("after_name")}| *(?:[,.;:!()"'|/<。、،।\\f\\r\\n\\t]|\\Z))"""
# Compiled on first use, which costs too much for a process that meets no such script.
_LABELLED: Final = (
    # "फ़ाइल का नाम" and "상품 이름" are the names of things.
    f"(?<![{HANGUL}{DEVANAGARI}] )(?<![{HAN}{HANGUL}{DEVANAGARI}の的]){_any('labels')}"
    f"""["']? ?[:=] ?["']?{_NEVER}"""
    f"({_SPACED}(?: {_SPACED}){{0,3}}?|{_UNSPACED}{{1,8}}?(?:[ ·・]{_UNSPACED}{{1,8}}?)??){_ENDS}"
)
_INTRODUCED: Final = (
    f"(?<![{ARABIC}]){_any('introductions')} ?{_NEVER}"
    f"({_SPACED}(?: {_SPACED}){{0,2}}?|{_UNSPACED}{{2,4}}?){_ENDS}"
)


def cued_names(text: str, found: list[Span]) -> Iterator[Span]:
    """The cued names. An introduction's end is a guess, so there a name already `found` wins."""
    for label in re.finditer(_LABELLED, text):
        yield label.span(1)
    starts = {start for start, _ in found}
    for introduction in re.finditer(_INTRODUCED, text):
        if starts.isdisjoint(range(*introduction.span(1))):
            yield introduction.span(1)
