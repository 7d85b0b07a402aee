"""Names inside the names of documents and in URLs: `CV_Kevin_Murtagh.pdf`, `?last=Haddad`."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import Final

from proxy.detect.names.knowledge.lists import is_given_name, known_names, name_key
from proxy.detect.names.words import WORD, Span, common_words, could_be_name, is_common_word

# Source files are left out: an agent has to read their names, and few are named after people.
_EXTENSION: Final = re.compile(
    r"\.(?:pdf|PDF|docx?|xlsx?|pptx?|od[ts]|rtf|csv|eml|msg|vcf|jpe?g|JPG|heic|png|zip|mp[34])\b"
)
_STEM: Final = re.compile(r"(?<![\w.-])[\w.-]++\Z")
_LONGEST_STEM: Final = 100
_LONG_WORD: Final = 7  # shorter unknown words in lower case are mostly abbreviations
_WORD_OF_STEM: Final = re.compile(r"[^\W\d_a-z][^\W\d_A-Z]+|[^\W\d_]+")
_NAME_PARAMETER: Final = re.compile(
    rf"=(?:(?<=[?&]last=)|(?<=[?&]first=))({WORD}(?:\+{WORD}){{0,2}})(?![\w%])"
)


def _is_full_name(given: str, family: str) -> bool:
    if not is_given_name(given) or len(given) < 3 or len(family) < 3:
        return False
    is_listed = name_key(family) in known_names().family_names
    if is_common_word(given):
        return is_listed and not is_common_word(family)
    if is_listed:
        return family.casefold() not in common_words().never_names
    is_name_like = (given.istitle() and family.istitle()) or len(family) >= _LONG_WORD
    return is_name_like and not is_common_word(family)


def names_in_file_names(text: str) -> Iterator[Span]:
    for extension in _EXTENSION.finditer(text):
        end = extension.start()
        if stem := _STEM.search(text, max(end - _LONGEST_STEM, 0), end):
            for left, right in pairwise(_WORD_OF_STEM.finditer(text, *stem.span())):
                is_adjacent = right.start() - left.end() <= 1
                pair = left[0], right[0]
                if is_adjacent and (_is_full_name(*pair) or _is_full_name(*reversed(pair))):
                    yield left.start(), right.end()


def names_in_parameters(text: str) -> Iterator[Span]:
    if "st=" in text:
        for parameter in _NAME_PARAMETER.finditer(text):
            if parameter[1][0].isupper() and could_be_name(parameter[1]):
                yield parameter.span(1)
