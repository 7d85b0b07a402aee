"""Logins that no label announces: `@mholt` in a chat, and `mira.holt` or `mholt` in a ticket."""

import re
from collections.abc import Iterator
from itertools import islice

from proxy.detect.context import is_near, word_pattern
from proxy.detect.finding import Finding
from proxy.detect.languages import any_of, latin_words, words
from proxy.detect.normalized import NormalizedText
from proxy.detect.rule import AT_SIGN, Rule
from proxy.detect.usernames.judge import (
    NAME,
    is_in_code,
    is_made_from_name,
    is_personal,
    is_technical,
    looks_like_login,
    username,
)

_MENTION = re.compile(rf"@({NAME})(?![\w(/@{{\[]|[.-]\w|::| ?=)")
_ENDS_TAG = re.compile(r":|\s*(?:\n|\Z)")
_SOCIAL = word_pattern([*words("labels.social"), "handle", "follow", "dm", "tweet", "ping", "cc"])

_ALONE_BEFORE = r"(?<![\w./@\\$-])"
_ALONE_AFTER = r"(?![\w(/@=\[]|[.-]\w)"
_DOTTED = re.compile(rf"{_ALONE_BEFORE}[a-z]{{1,20}}\.[a-z-]{{2,30}}\d{{0,4}}{_ALONE_AFTER}")
_LOWER_CASE_WORD = re.compile(rf"{_ALONE_BEFORE}[a-z][a-z._]{{3,30}}\d{{0,4}}(?<!\.){_ALONE_AFTER}")
_INITIAL_AND_WORD = re.compile(r"[a-z]\.[a-z]{4,}\d{0,4}")
_WORD_BEFORE = re.compile(r"(?<![\w.-])[a-z]+[._]?\Z")
_LOGIN_ENDING = re.compile(r"\d{0,4}(?![\w@+]|[.-]\w)")
_MOST_PEOPLE = 40  # in one window; each costs a pass over it
_HELP_DESK_REACH = 160


def _read_mention(source: NormalizedText, start: int, end: int) -> Iterator[Finding]:
    text = source.ascii
    found = _MENTION.search(text, start, end + 44)
    if not found or not is_personal(found[1]) or is_technical(found[1]):
        return
    name = found[1]
    opens_line = not text[max(0, start - 40) : found.start()].rpartition("\n")[2].strip()
    if (opens_line and _ENDS_TAG.match(text, found.end())) or is_in_code(text, start):
        return  # a decorator, or a tag of a documentation comment
    is_telling = "." in name or (looks_like_login(name) and not name.isupper())
    if is_telling or is_near(_SOCIAL, source, start, 24):
        yield username(*found.span(1))


def _read_dotted(source: NormalizedText, start: int, end: int) -> Iterator[Finding]:
    text = source.ascii
    found = _DOTTED.search(text, start, end + 1)
    if not found or not is_made_from_name(found[0]) or is_technical(found[0]):
        return
    # `other.gens` is an attribute, whereas `git blame` prints logins beside code.
    if text.startswith("  ", found.end()) or not is_in_code(text, start):
        yield username(*found.span())


def _read_around_help_desk_word(source: NormalizedText, start: int, end: int) -> Iterator[Finding]:
    """Where the talk is of accounts, an initial with a surname is a login."""
    text = source.ascii
    reach = max(0, start - _HELP_DESK_REACH), end + _HELP_DESK_REACH
    for word in _LOWER_CASE_WORD.finditer(text, *reach):
        is_whole = word.end() < reach[1]
        is_login = is_made_from_name(word[0]) or _has_initial(word[0])
        if is_whole and is_login and not is_in_code(text, word.start()):
            yield username(*word.span())


def _has_initial(word: str) -> bool:
    """`c.mbeki` is a login even if no list has the surname."""
    is_shaped = _INITIAL_AND_WORD.fullmatch(word) is not None
    return is_shaped and looks_like_login(word) and looks_like_login(word[2:])


def with_whole_logins(
    source: NormalizedText, found: list[Finding], names: list[Finding]
) -> list[Finding]:
    """`found` without the logins that are just a name, plus the logins that the names give away."""
    people = {name[:2] for name in names if name.type == "person"}
    if not people:
        return found
    text = source.ascii
    kept = [each for each in found if each.type != "username" or each[:2] not in people]
    kept += (login for person in sorted(people) for login in _login_around(text, *person))
    full_names = dict.fromkeys(source.lower[start:end] for start, end in sorted(people))
    for name in islice(full_names, _MOST_PEOPLE):
        logins = (login for login in _logins_of(name, text) if login[:2] not in people)
        # In `text`, every Greek word is a row of x's, and so looks like any Greek name.
        kept += (login for login in logins if source.text[login.start : login.end].isascii())
    return kept


def _login_around(text: str, start: int, end: int) -> Iterator[Finding]:
    """The `first.last` of which only this part was taken for a name."""
    if "." not in (text[end : end + 1], text[start - 1 : start]):
        return
    for dotted in _DOTTED.finditer(text, max(0, start - 22), end + 44):
        holds_name = dotted.start() <= start and end <= dotted.end()
        if holds_name and dotted.span() != (start, end) and not is_technical(dotted[0]):
            yield username(*dotted.span())


def _logins_of(name: str, text: str) -> Iterator[Finding]:
    """Each `mholt` and `mira.holt` in a text that speaks of Mira Holt."""
    first, _, others = name.partition(" ")
    last = others.rpartition(" ")[2]
    if "-" in last:
        yield from _logins_of(name.replace("-", ""), text)
    if len(last) < 3 or not first:
        return
    beginnings = {lead + mark for lead in (first, first[0]) for mark in ("", ".", "_")}
    at = 0
    while (at := text.find(last, at) + 1) > 0:
        word = _WORD_BEFORE.search(text, max(0, at - 24), at - 1)
        ending = _LOGIN_ENDING.match(text, at - 1 + len(last))
        if word and ending and word[0] in beginnings and looks_like_login(word[0] + last):
            yield username(word.start(), ending.end())


RULES = (
    Rule(r"(?:^|[\n(\x7f,:]|\S )@\w{2}", _read_mention, AT_SIGN),
    Rule(r"(?:^|[ (])[a-z]{3,}\.[a-z]{3,}\d*(?:  | [a-z]{3}|\)|$)", _read_dotted),
    Rule(rf"(?i)\b{any_of(latin_words('accounts.help_desk'))}s?\b", _read_around_help_desk_word),
)
