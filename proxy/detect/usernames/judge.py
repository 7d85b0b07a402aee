"""Tells a person's login from a word, a variable and an account that is nobody's."""

import re
from functools import cache
from typing import TYPE_CHECKING

from proxy.detect.finding import Finding, WeakFinding
from proxy.detect.languages import words

if TYPE_CHECKING:
    from proxy.detect.names.knowledge.lists import KnownNames

NAME = r"[A-Za-z0-9_](?:[\w.-]{0,38}[A-Za-z0-9_])?"
# `NormalizedText` reads the `\t` of `C:\Users\tom` as a tab, which stands where the letter did.
BACKSLASH = r"(?:\\*\f(?=[\t\n\r])|\\+)"
NAME_AFTER_BACKSLASH = rf"[\t\n\r]?{NAME}"

_IMPERSONAL = frozenset(words("accounts.impersonal"))
_SAMPLE_NAMES = frozenset(words("accounts.sample_names"))
_UNESCAPED = str.maketrans("\t\n\r", "tnr")
_TECHNICAL = re.compile(
    r"""(?ix)
    (?:self|this|cls|args?|opts?|req|request|ctx|config|cfg|conf|os|process|env|data|row|obj)\.
    | .*(?:user|name|login|uid|handle|passw|admin|_id$|_t$|test|example|token)  # a variable
    | .*[a-z]\d?\.(?:py|js|ts|sh|md|go|rs|rb|db|id|io|co|de|uk|com|org|net)$  # a file or host
    | .*\.(?:txt|html|json|yaml|php|exe|log|conf|cpp)$
    | (?:u?int|utf|sha|md|win|oauth|ipv|pop|base|ssh|tls|http|arg|[xvui]|py|python)[\d._-]{1,4}\w?$
    | 0x | [\d._-]+\w{0,2}$ | [0-9a-f]{8}- | [0-9a-f]{12,}$  # a number or a hash
    | _ | (?-i:[A-Z]+(?:_[A-Z0-9]+)+$) | [a-z]{2,4}_(?-i:\w*[A-Z])  # a constant or a generated id
    """
)
_CODE = re.compile(
    r"[;{}]\s*$|\w\(\)|\w\([\w\"'$&*].*[,=]"
    r"|^\s*(?:\w+,? )?[\w.\[\]]+ = |=>|\w->|\) ->| == "
    r"|^\s*(?:/?\*[ *]|//|#include|>>>|def |=\w)|[$@]_|\b[A-Z]<|``(?!`)",
    re.MULTILINE,
)
_CODE_REACH = 160
_FROM_NAME = re.compile(
    r"(?P<first>[a-z]+?)(?:(?P<mark>[._])(?P<last>[a-z]+(?:-[a-z]+)?))?(?P<digits>[._]?\d{1,4})?"
)


def username(start: int, end: int) -> Finding:
    return WeakFinding(start, end, "username")


def is_personal(name: str) -> bool:
    """Whether the account can be a person's, unlike `root` and the `alice` of a manual."""
    name = name.translate(_UNESCAPED).lower()
    first = re.split(r"[\d._-]", name)[0]
    return len(name) > 2 and first not in _IMPERSONAL and name not in _SAMPLE_NAMES


def is_technical(name: str) -> bool:
    return _TECHNICAL.match(name) is not None


def is_in_code(text: str, at: int) -> bool:
    return _CODE.search(text, max(0, at - _CODE_REACH), at + _CODE_REACH) is not None


def looks_like_login(name: str) -> bool:
    """Whether the name could be neither a word of the sentence nor a variable."""
    name = name.translate(_UNESCAPED)
    if not is_personal(name) or is_technical(name):
        return False
    parts = re.findall(r"[A-Z]?[a-z]+|[A-Z]+", name)
    is_wording = all(len(part) < 3 or _is_word(part.lower()) for part in parts)
    return not is_wording or re.search(r"\d", name) is not None or is_made_from_name(name)


@cache
def _word_lists() -> tuple["KnownNames", frozenset[str], frozenset[str]]:
    """Names, ordinary words that are no names, and those that are. Their package loads numpy."""
    from proxy.detect.names.knowledge.lists import known_names
    from proxy.detect.names.words import common_words

    return known_names(), *common_words()


def _is_word(word: str) -> bool:
    _, never_names, also_names = _word_lists()
    return word in never_names or word in also_names


def is_made_from_name(login: str) -> bool:
    """Whether it reads as `mira.holt`, `m.holt`, `mholt` or `holt84`."""
    known, never_names, _ = _word_lists()
    parts = None if login in never_names else _FROM_NAME.fullmatch(login)
    if not parts or not is_personal(login):
        return False
    first, last = parts["first"], parts["last"]
    if last is None:
        is_surname = len(first) > 3 and first[1:] in known.family_names
        is_surname = is_surname or (len(first) > 6 and first[1:] in known.given_names)
        is_word = _is_word(first) or first in known.ordinary_nouns
        is_word = is_word or first[1:] in never_names
        if known.is_usual_name(first):
            return bool(parts["digits"]) and len(first) > 4 and not is_word
        return is_surname and not is_word
    if len(last) == 1:
        return bool(parts["digits"]) and first in known.given_names and not _is_word(first)
    surname = last.partition("-")[0]
    if surname not in known.family_names or surname in never_names:
        return False
    return len(first) == 1 or (first in known.given_names and first not in never_names)
