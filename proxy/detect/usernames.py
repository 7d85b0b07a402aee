"""Logins and handles: after a label, in a home folder, in a profile's link or after an @."""

import re
from collections.abc import Iterator

from proxy.detect.context import is_near, word_pattern
from proxy.detect.finding import Finding, WeakFinding
from proxy.detect.labels import Label
from proxy.detect.languages import any_of, latin_words, words
from proxy.detect.normalized import NormalizedText
from proxy.detect.rule import AT_SIGN, Rule

# Accounts that are nobody's, and what manuals write in place of a name.
_IMPERSONAL = frozenset(words("accounts.impersonal"))
_SAMPLE_NAMES = frozenset(words("accounts.sample_names"))
_NAME = r"[A-Za-z0-9_](?:[\w.-]{0,38}[A-Za-z0-9_])?"
# `NormalizedText` reads the `\t` of `C:\Users\tom` as a tab, which stands where the letter did.
_AFTER_BACKSLASH = rf"(?:\\*\f(?=[\t\n\r])|\\+)(?P<escaped>[\t\n\r]?{_NAME})"
_HOME_FOLDER = re.compile(
    rf"(?:/Users|/home)/(?P<name>{_NAME})"
    rf"|(?i:users|documents and settings){_AFTER_BACKSLASH}(?P<surname> [A-Z][a-z]+(?=[\\\f]))?"
)
_ROOT_BEFORE = re.compile(r"(?:[^\w.}/)-]|\A|://|/mnt/[a-z]|/[a-z]|/(?:var|usr|export)| -[A-Z])\Z")
_PROFILE_SITES = (
    r"linkedin\.com/in/|(?:twitter|x|instagram|facebook|vk|calendly|pinterest)\.com/|t\.me/"
    r"|(?:tiktok|youtube|medium)\.com/@|threads\.net/@|reddit\.com/u(?:ser)?/|paypal\.me/"
    r"|venmo\.com/(?:u/)?|cash\.app/\$|twitch\.tv/|behance\.net/|bsky\.app/profile/"
)
_PROFILE = re.compile(
    rf"(?:{_PROFILE_SITES})(?P<name>{_NAME})"
    rf"|git(?:hub|lab)\.com/(?P<owner>{_NAME})(?![\w.-]*/[\w{{$<%*.])"
)
_SITE_PAGES = frozenset(
    [
        "i",
        "intent",
        "share",
        "sharer",
        "search",
        "hashtag",
        "explore",
        "p",
        "reel",
        "reels",
        "watch",
        "groups",
        "pages",
        "events",
        "settings",
        "about",
        "help",
        "features",
        "pricing",
        "marketplace",
        "sponsors",
        "orgs",
        "topics",
        "notifications",
        "privacy",
    ]
)
_IN_LOG_OR_COMMAND = re.compile(
    rf"\d - (?P<web>{_NAME}) \[\d\d/"
    rf"|(?:password|publickey) for (?:invalid user )?(?P<ssh>{_NAME}) from "
    rf"|uid=\d+\((?P<id>{_NAME})\)|(?:-u|--user) [\"']?(?P<curl>{_NAME}):(?![\d$])"
    rf"|ssh (?P<host>{_NAME})@|sudo: +(?P<sudo>{_NAME}) : "
)
_DOMAIN_LOGIN = re.compile(rf"[A-Z][A-Z0-9-]{{1,14}}{_AFTER_BACKSLASH}(?![\w\\\f])")

_LABEL = any_of(latin_words("labels.username") + latin_words("labels.social")).replace(
    " ", "[ _-]?"
)
_LINK = (
    r"""(?: ?\([\w ]{1,16}\))?(?: (?:name|id|handle|account))?"""
    r"""(?:[\\"'*]* ?[:=>][ \t*]*|(?: is| was| ist| es| est| e|'s| will be):? | - | )[\\"'`(]*"""
)
_LABELLED = re.compile(rf"(?i:(?P<label>{_LABEL})(?P<link>{_LINK}|))")
_ANSWER = re.compile(
    r"(?i),?(?: [a-z]+){0,8}\?\s+(?:\[[\d:]+\] )?[a-z ]{1,20}: "
    r"(?:(?:yes|yeah|sure|ok|okay|um|uh|it's|it is)[,.]? )*"
)
_VALUE = re.compile(
    rf"(?:[A-Za-z][\w-]{{1,14}}(?:\\*\f(?=[\t\n\r])[\t\n\r]|\\+))?[@$]?(?P<name>{_NAME})"
    r"(?:#\d{4})?(?![\w(\[@/]|[.-]\w|::| ?=|\.\.)"
)
_EXPLICIT_LABEL = re.compile(r"(?i).*(?:name|id|adi|adim|kennung| as)$|login|usuario|identifiant")
_TECHNICAL = re.compile(
    r"(?i)(?:self|this|cls|args?|opts?|req|request|ctx|config|cfg|conf|os|process|env|data|row|obj)\."
    r"|.*(?:user|name|login|uid|handle|passw|admin|_id$|_t$|test|example|token"
    r"|[a-z]\d?\.(?:\w\w|com|org|net|txt|html|json|yaml|php|exe|log|conf|cpp)$)"
    r"|(?:u?int|utf|sha|md|win|oauth|ipv|pop|base|ssh|tls|http|arg|x|v|u|i|py|python)[\d._-]+\w?$"
    r"|0x|[\d._-]+\w{0,2}$"
    r"|[0-9a-f]{8}-|[0-9a-f]{12,}$|(?-i:[A-Z]+(?:_[A-Z0-9]+)+$)|_|[a-z]{2,4}_(?-i:\w*[A-Z])"
)
_CODE = re.compile(
    r"[;{}]\s*$|\w\(\)|\w\([\w\"'$&*].*[,=]|\w = |=>|->|=="
    r"|^\s*(?:/?\*|//|#include|>>>|def |=\w)|[$@]_|\b[A-Z]<|``",
    re.MULTILINE,
)
_MENTION = re.compile(rf"@({_NAME})(?![\w(/@{{\[]|[.-]\w|::| ?=)")
_SOCIAL = word_pattern([*words("labels.social"), "handle", "follow", "dm", "tweet", "ping", "cc"])
_DOTTED = re.compile(
    r"(?<![\w./@\\$:-])[a-z]{2,20}\.[a-z]{2,20}(?:-[a-z]{2,20})?(?![\w(/@=\[]|[.-]\w)"
)


def _is_word(word: str) -> bool:
    from proxy.detect.names import is_common_word  # loads numpy

    return is_common_word(word)


def _is_personal(name: str) -> bool:
    first = re.split(r"[\d._-]", name.lower())[0]
    return len(name) > 2 and first not in _IMPERSONAL and name.lower() not in _SAMPLE_NAMES


def _looks_like_login(name: str) -> bool:
    """Whether the name could be neither a word of the sentence nor a variable."""
    if not _is_personal(name) or _TECHNICAL.match(name):
        return False
    parts = re.findall(r"[A-Z]?[a-z]+|[A-Z]+", name)
    return bool(re.search(r"\d", name)) or not all(len(p) < 3 or _is_word(p) for p in parts)


def _is_in_code(text: str, at: int) -> bool:
    return _CODE.search(text, max(0, at - 160), at + 160) is not None


def _username(start: int, end: int) -> Finding:
    return WeakFinding(start, end, "username")


def _read_home_folder(source: NormalizedText, start: int, end: int) -> Iterator[Finding]:
    text = source.ascii
    found = _HOME_FOLDER.search(text, start, end + 80)
    if not found or (found["name"] and not _ROOT_BEFORE.search(text, max(0, start - 8), start)):
        return
    group = "name" if found["name"] else "escaped"
    name = found[group].translate(str.maketrans("\t\n\r", "tnr"))
    if _is_personal(name) and not re.search(r"(?i)user|name$|\.(?:html?|php|js|txt|py)$", name):
        yield _username(found.start(group), found.end())


def _read_profile(source: NormalizedText, start: int, end: int) -> Iterator[Finding]:
    found = _PROFILE.match(source.lower, start)
    group = found.lastgroup if found else None
    if not found or not group or found[group] in _SITE_PAGES or found[group].endswith(".php"):
        return
    is_whole = not re.match(r"[\w-]", source.lower[found.end() : found.end() + 1])
    if is_whole and _is_personal(found[group]):
        yield _username(*found.span(group))


def _read_log_or_command(source: NormalizedText, start: int, end: int) -> Iterator[Finding]:
    found = _IN_LOG_OR_COMMAND.match(source.ascii, start)
    if not found or not found.lastgroup:
        return
    name = found[found.lastgroup]
    if _is_personal(name) and not _TECHNICAL.match(name):
        yield _username(*found.span(found.lastgroup))


def _read_domain_login(source: NormalizedText, start: int, end: int) -> Iterator[Finding]:
    found = _DOMAIN_LOGIN.match(source.ascii, start)
    if not found or source.ascii[max(0, start - 1) : start] in ("\\", "\t", "\n\f"):
        return
    name = found["escaped"]
    # "ERROR\nretrying" holds a written-out line break, and no login.
    is_doubtful = name[0].isspace() and not re.match(r"CORP|AD\b|DOMAIN|.\w*\.\w+$", found[0])
    if not is_doubtful and _looks_like_login(name.strip()) and not _is_in_code(source.ascii, start):
        yield _username(*found.span("escaped"))


def _read_labelled(source: NormalizedText, start: int, end: int) -> Iterator[Finding]:
    text = source.ascii
    lead = _LABELLED.match(text, start + text.startswith("_", start))
    if not lead:
        return
    answer = _ANSWER.match(text, lead.end("label"))
    value = _VALUE.match(text, (answer or lead).end())
    is_plain = value and source.text[value.start() : value.end()].isascii()
    if value and is_plain and _is_login_after(lead, value, is_answer=answer is not None):
        yield _username(*_without_domain(value))


def _is_login_after(lead: re.Match[str], value: re.Match[str], *, is_answer: bool) -> bool:
    text, name, link = lead.string, value["name"], lead["link"]
    if not _looks_like_login(name):
        return False
    is_quoted = link.endswith(('"', "'", ">"))
    if _is_in_code(text, lead.start()) and not (is_quoted and "=" not in link.replace('="', "")):
        return False
    is_marked = re.search(r"[A-Za-z].*\d|\w[._]\w", name) or value[0] != name
    is_explicit = _EXPLICIT_LABEL.match(lead["label"]) is not None
    ends_field = re.match(
        r"""[\\"'`<,;&|)]|\.?\s*(?:\n|\Z)|\. | [\w-]+[=:]| [(/|-]""",
        text[value.end() : value.end() + 24],
    )
    if link == " " and not is_answer:
        return bool(is_marked or (is_explicit and name.islower())) and not name.isupper()
    # "User: Hola, necesito ayuda" is a turn of a conversation.
    return bool(
        is_marked or (is_explicit and not name.istitle()) or (ends_field and name.islower())
    )


def _without_domain(value: re.Match[str]) -> tuple[int, int]:
    start = value.start("name")
    return start - value.string[start - 1 : start].isspace() * ("\f" in value[0]), value.end()


def _in_cell(source: NormalizedText, at: int, beside: bool) -> Finding | None:
    """A value in a column of logins, or after a label in another script."""
    value = _VALUE.match(source.ascii, at) if beside else None
    if not value or not source.text[at : value.end()].isascii():
        return None
    name = value["name"]
    is_name_or_acronym = name.isalpha() and (name.istitle() or name.isupper())
    if is_name_or_acronym or not _looks_like_login(name):
        return None
    return _username(*_without_domain(value))


def _read_mention(source: NormalizedText, start: int, end: int) -> Iterator[Finding]:
    text = source.ascii
    found = _MENTION.search(text, start, end + 44)
    if not found or not _is_personal(name := found[1]) or _TECHNICAL.match(name):
        return
    line_start = text.rfind("\n", max(0, start - 200), found.start()) + 1
    is_alone = not text[line_start : found.start()].strip() and re.match(
        r":|\s*(?:\n|\Z)", text[found.end() : found.end() + 8]
    )
    if is_alone or _is_in_code(text, start):
        return  # a decorator, or a tag of a documentation comment
    is_dotted = re.fullmatch(r"[a-z]+\.[a-z-]+", name)
    if (
        is_dotted
        or (_looks_like_login(name) and not name.isupper())
        or is_near(_SOCIAL, source, start, 24)
    ):
        yield _username(*found.span(1))


def with_whole_logins(
    source: NormalizedText, found: list[Finding], names: list[Finding]
) -> list[Finding]:
    """`found` without the logins that are just a name, plus each `first.last` that holds a name."""
    people = {name[:2] for name in names if name.type == "person"}
    kept = [each for each in found if each.type != "username" or each[:2] not in people]
    for start, end in people:
        if "." in (source.ascii[end : end + 1], source.ascii[start - 1 : start]):
            around = _DOTTED.finditer(source.ascii, max(0, start - 22), end + 44)
            kept += (
                _username(*each.span())
                for each in around
                if each.start() <= start
                and end <= each.end()
                and each.span() != (start, end)
                and not _TECHNICAL.match(each[0])
            )
    return kept


# The rule below reads these labels in running text, where they need far more care than others.
KEY_LABELS = (Label(words("labels.username"), _in_cell),)
RULES = (
    Rule(r"(?:/Users|/home)/\w|(?i:\\users|documents and settings)[\\\f]", _read_home_folder),
    Rule(rf"(?i)\b(?:{_PROFILE_SITES}|git(?:hub|lab)\.com/)\w", _read_profile),
    Rule(
        r"\d - [A-Za-z][\w.-]* \[\d\d/|(?:password|publickey) for [\w .-]+ from "
        r"|uid=\d+\(|(?:-u|--user) [\"']?[\w.-]+:|\bssh [\w.-]+@|sudo: +[\w.-]+ : ",
        _read_log_or_command,
    ),
    Rule(
        r"\b[A-Z][A-Z0-9-]+(?:\\{1,2}[a-z]|\\?\f[\t\n\r][a-z])[\w.]{2}",
        _read_domain_login,
        r"[A-Z\d-][\\\f]",
    ),
    Rule(rf"(?:\b|_)(?i:{_LABEL})(?:(?i:{_LINK})[@$]?\w|,?(?: [a-z]+)*\?\s)", _read_labelled),
    Rule(r"(?:^|[\s(\x7f,:])@\w{2}", _read_mention, AT_SIGN),
)
