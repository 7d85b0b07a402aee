"""Logins that their place gives away: a home folder, a profile's link, a log line or a command."""

import re
from collections.abc import Iterator

from proxy.detect.finding import Finding
from proxy.detect.languages import words
from proxy.detect.normalized import NormalizedText
from proxy.detect.rule import Gate, Rule
from proxy.detect.usernames.judge import (
    BACKSLASH,
    NAME,
    NAME_AFTER_BACKSLASH,
    is_in_code,
    is_personal,
    is_technical,
    looks_like_login,
    username,
)

_WINDOWS_HOMES = r"(?i:users|documents and settings|homes?\$?|profiles)"
_HOME_FOLDER = re.compile(
    rf"(?:/Users|/home)/(?P<unix>{NAME})"
    rf"|{_WINDOWS_HOMES}{BACKSLASH}(?P<windows>{NAME_AFTER_BACKSLASH}(?: [A-Z][a-z]+(?=[\\\f]))?)"
)
# In "example.com/home/news" the folder belongs to a website.
_ROOT_BEFORE = re.compile(r"(?:[^\w.}/)-]|\A|://|/mnt/[a-z]|/[a-z]|/(?:var|usr|export)| -[A-Z])\Z")
_NOT_A_HOME = re.compile(r"(?i)user|name$|\.(?:html?|php|js|txt|py)$")

_PROFILE_SITES = (
    r"linkedin\.com/in/|(?:twitter|x|instagram|facebook|vk|calendly|pinterest)\.com/|t\.me/"
    r"|(?:tiktok|youtube|medium)\.com/@|threads\.net/@|reddit\.com/u(?:ser)?/|paypal\.me/"
    r"|venmo\.com/(?:u/)?|cash\.app/\$|twitch\.tv/|behance\.net/|bsky\.app/profile/"
)
# A link that goes on to a repository names a project, which the model needs.
_CODE_HOST_PROFILE = rf"git(?:hub|lab)\.com/(?P<owner>{NAME})(?![\w.-]*/[\w{{$<%*.])"
_PROFILE = re.compile(rf"(?:(?:{_PROFILE_SITES})(?P<name>{NAME})|{_CODE_HOST_PROFILE})(?![\w-])")
_SITE_PAGES = frozenset(words("accounts.site_pages"))

_IN_LOG_OR_COMMAND = re.compile(
    rf"\d - (?P<web>{NAME}) \[\d\d/"
    rf"|(?:password|publickey) for (?:invalid user )?(?P<sshd>{NAME}) from "
    rf"|uid=\d+\((?P<id>{NAME})\)|(?:-u|--user) [\"']?(?P<curl>{NAME}):(?![\d$])"
    rf"|ssh (?P<ssh>{NAME})@|sudo: +(?P<sudo>{NAME}) : "
)
_DOMAIN_LOGIN = re.compile(
    rf"[A-Z][A-Z0-9-]{{1,14}}{BACKSLASH}(?P<name>{NAME_AFTER_BACKSLASH})(?![\w\\\f])"
)


def _read_home_folder(source: NormalizedText, start: int, end: int) -> Iterator[Finding]:
    text = source.ascii
    found = _HOME_FOLDER.search(text, start, end + 80)
    if not found or (found["unix"] and not _ROOT_BEFORE.search(text, max(0, start - 8), start)):
        return
    system = "unix" if found["unix"] else "windows"
    if is_personal(found[system]) and not _NOT_A_HOME.search(found[system]):
        yield username(*found.span(system))


def _read_profile(source: NormalizedText, start: int, end: int) -> Iterator[Finding]:
    found = _PROFILE.match(source.lower, start)
    if not found or not found.lastgroup:
        return
    name = found[found.lastgroup]
    if is_personal(name) and name not in _SITE_PAGES and not name.endswith(".php"):
        yield username(*found.span(found.lastgroup))


def _read_log_or_command(source: NormalizedText, start: int, end: int) -> Iterator[Finding]:
    found = _IN_LOG_OR_COMMAND.match(source.ascii, start)
    if not found or not found.lastgroup:
        return
    name = found[found.lastgroup]
    if is_personal(name) and not is_technical(name):
        yield username(*found.span(found.lastgroup))


def _read_domain_login(source: NormalizedText, start: int, end: int) -> Iterator[Finding]:
    text = source.ascii
    found = _DOMAIN_LOGIN.match(text, start)
    if not found or text.endswith("\\", 0, start):
        return
    # "ERROR\nretrying" holds a written-out line break, and no login.
    may_be_escape = found["name"][0].isspace() and not re.match(r"CORP|AD\b|DOMAIN", found[0])
    if not may_be_escape and looks_like_login(found["name"]) and not is_in_code(text, start):
        yield username(*found.span("name"))


_BACKSLASH_GATE = Gate(r"[\\\f]")
RULES = (
    Rule(r"(?:/Users|/home)/\w", _read_home_folder),
    Rule(rf"\\{_WINDOWS_HOMES}[\\\f]", _read_home_folder, _BACKSLASH_GATE),
    Rule(
        r"\b[A-Z][A-Z0-9-]+(?:\\{1,2}[a-z]|\\?\f[\t\n\r][a-z])[\w.]{2}",
        _read_domain_login,
        _BACKSLASH_GATE,
    ),
    Rule(
        rf"(?i)\b(?:(?:{_PROFILE_SITES})\w|git(?:hub|lab)\.com/[\w-]+/?(?:[^\w/-]|$))",
        _read_profile,
    ),
    Rule(
        r"\d - [A-Za-z][\w.-]* \[\d\d/|(?:password|publickey) for [\w .-]+ from "
        r"|uid=\d+\(|(?:-u|--user) [\"']?[\w.-]+:|\bssh [\w.-]+@|sudo: +[\w.-]+ : ",
        _read_log_or_command,
    ),
)
