"""Logins after a label. Code is full of `user` and `login`, so the value must look like one too."""

import re
from collections.abc import Iterator

from proxy.detect.dialogue import answer_to
from proxy.detect.finding import Finding
from proxy.detect.labels import Label
from proxy.detect.languages import any_of, latin_words, words
from proxy.detect.normalized import NormalizedText
from proxy.detect.rule import Rule
from proxy.detect.usernames.judge import (
    BACKSLASH,
    NAME,
    NAME_AFTER_BACKSLASH,
    is_in_code,
    looks_like_login,
    username,
)

_LABEL_WORDS = latin_words("labels.username") + latin_words("labels.social")
_LISTED_LABEL = any_of(_LABEL_WORDS).replace(" ", "[ _-]?")
_LABEL = rf"(?:{_LISTED_LABEL}|(?-i:[A-Z]{{3}} ID))"  # the second as in "FSA ID"
_PURPOSE = r"(?: ?\([\w ]{1,16}\)| (?:name|id|handle|account)| (?:for|on)(?: [\w-]+){1,3})?"
_VERB = r"(?: is| was| ist| es| est| e|'s| (?:will|should|must|might) be)"
_LINK = rf"""{_PURPOSE}(?:[\\"'*]* ?[:=>][ \t*]*|{_VERB}:? | - |, )[\\"'`(]*| [\\"'`(]*|\x7f ?"""
_LABELLED = re.compile(rf"(?i:(?P<label>{_LABEL})(?P<link>{_LINK}|))")
_VALUE = re.compile(
    rf"(?:[A-Za-z][\w-]{{1,14}}{BACKSLASH}(?P<in_domain>{NAME_AFTER_BACKSLASH})"
    rf"|[@$]?(?P<name>{NAME}(?:#\d{{4}})?))(?![\w(\[/]|@[\w-]*\.\w|[.-]\w|::| ?=|\.\.)"
)
_EXPLICIT_LABEL = re.compile(r"(?i).*(?:name|id|adi|adim|kennung| as)$|login|usuario|identifiant")
_ENDS_FIELD = re.compile(r"""[\\"'`<,;&|)]|\.?\s*(?:\n|\Z)|\. | [\w-]+[=:]| [(/|-]""")
_OWNER_BEFORE = re.compile(r"(?i)\b(?:my|your|his|her) (?:\w+ )?\Z")
_NOT_JUST_LETTERS = re.compile(r"[A-Za-z].*\d|\w[._]\w|[@$\\\f]")


def _value_at(source: NormalizedText, at: int) -> re.Match[str] | None:
    """What could be a login: spelt in plain ASCII, and no word or variable."""
    value = _VALUE.match(source.ascii, at)
    if not value or not value.lastgroup or not source.text[at : value.end()].isascii():
        return None
    return value if looks_like_login(value[value.lastgroup]) else None


def _finding(value: re.Match[str]) -> Finding:
    return username(*value.span(value.lastgroup or 0))


def _read(source: NormalizedText, start: int, end: int) -> Iterator[Finding]:
    text = source.ascii
    lead = _LABELLED.match(text, start + text.startswith("_", start))
    if not lead:
        return
    value = _value_at(source, lead.end()) if lead["link"] else None
    if value and _fits_label(lead, value):
        yield _finding(value)
        return
    answer = answer_to(source, lead.end("label"))
    value = _value_at(source, answer[0]) if answer else None
    if value and not (value[0].istitle() and value[0].isalpha()):
        yield _finding(value)


def _fits_label(lead: re.Match[str], value: re.Match[str]) -> bool:
    text, link, name = lead.string, lead["link"], value[0]
    is_data = link.endswith(('"', "'", ">")) and "=" not in link.replace('="', "")
    if not is_data and is_in_code(text, lead.start()):
        return False
    if link.endswith(", "):  # "your old login, mholt, is closed", unlike a list of fields
        return _OWNER_BEFORE.search(text, max(0, lead.start() - 16), lead.start()) is not None
    is_marked = _NOT_JUST_LETTERS.search(name) is not None
    is_explicit = _EXPLICIT_LABEL.match(lead["label"]) is not None
    is_explicit = is_explicit or lead[0].lower().startswith("handle is ")
    if link == " ":
        return is_marked or (is_explicit and name.islower())
    # "User: Hola, necesito ayuda" is a turn of a conversation.
    ends_field = _ENDS_FIELD.match(text, value.end(), value.end() + 24) is not None
    return is_marked or (is_explicit and not name.istitle()) or (ends_field and name.islower())


def _in_cell(source: NormalizedText, at: int, beside: bool) -> Finding | None:
    """A value in a column of logins, or after a label in another script."""
    value = _value_at(source, at) if beside else None
    if not value:
        return None
    is_name_or_acronym = value[0].isalpha() and (value[0].istitle() or value[0].isupper())
    return None if is_name_or_acronym else _finding(value)


KEY_LABELS = (Label(words("labels.username"), _in_cell, needs_digit=False),)
RULES = (Rule(rf"(?:\b|_)(?i:{_LABEL})(?:(?i:{_LINK})[@$]?\w|[?.]\s)", _read),)
