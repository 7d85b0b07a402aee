"""Passwords whose label says what they are for: "Password (VPN): …", "Senha do portal: …"."""

import re
from collections.abc import Iterator

from proxy.detect.context import is_near, word_pattern
from proxy.detect.dialogue import answer_to
from proxy.detect.finding import Finding, WeakFinding
from proxy.detect.labels import Label
from proxy.detect.languages import any_of, latin_words, words
from proxy.detect.normalized import NormalizedText
from proxy.detect.rule import DIGIT, LONG_NUMBER, Rule, ScriptRule
from proxy.detect.scripts import is_latin
from proxy.detect.secrets.judge import PASSWORD_WORDS, Kind, is_placeholder, is_secret
from proxy.detect.usernames.judge import is_in_code, looks_like_login

_LABEL = rf"(?:{PASSWORD_WORDS}|{any_of(latin_words('labels.loose_password'))})s?"
_LINK = r"(?: ?[:=]| -| \x7f|,| (?:is|was|to|as|be|it's|tried|using|ist|lautet|est|es|e|olarak):?)"
_LEAD = re.compile(
    rf"(?P<label>{_LABEL})\b(?P<purpose>(?:(?<!pass)[\f\r]*\n(?=\S+\s*$|\S+[\f\r]*\n))?[^\n=;{{}}]{{0,100}})"
)
_CANDIDATE = re.compile(
    r"""(?<=[ \n])["'`*]{0,2}([^\s"'`\x7f]{6,64}?)["'`*]{0,2}[.,;)]?(?=[\s\x7f]|\Z)"""
)
_AFTER_LINK = re.compile(rf"(?:{_LINK})(?: (?:now|still|just|[a-z]{{4,}}ly|uh,|um,))? +\Z")
# After these, the sentence is about passwords and gives none.
_ABOUT = re.compile(
    r"\b(?:polic|hash|length|file|expir|link|error|algorithm|manager|field|encrypt|format|rule"
    r"|require|ticket|see\b|version|example|must|contain|param|type|return|default|module|path"
    r"|user ?name|login is|email|host|server|ssid|network name|laptop is|ref|case\b|code\b)"
)
_TECHNICAL = re.compile(
    r"(?i)(?:sha|md|utf|base|aes|pbkdf|pkcs|rfc|argon|bcrypt|wpa|tls|ssl|oauth|cve|inc|req|kb|win"
    r"|office|ipv|x|v|u?int)[-#]?\d|\d+(?:-|[a-z]{1,7}$)|.*(?:[(\[{<=\\]|://|::|\.[a-z]{2,4}$|\d[.:/]\d)"
    r"|[$%@&*!-]|[a-z]+(?:_[a-z0-9]+)+$|(?-i:[A-Z]+[-_#]?\d+$)"
)
# Letters of both cases, a digit and a symbol, as password rules demand. No name or id is so spelt.
_TYPICAL = re.compile(r"(?=.*[a-z])(?=.*[A-Z])(?=.*\d)(?=.*[!#$%^&*@])[\w!#$%^&*@+?-]{8,}")
_GENERATED_PHRASE = re.compile(r"(?:[A-Z][a-z]{2,}-){2,}\d{1,4}!?")
_WORD_AND_NUMBER = re.compile(r"[A-Z][A-Za-z]{3,}\d{1,4}!?")
_TOLD_PHRASE = re.compile(
    r"(?: is| was| to|:) ([a-z]{3,}(?:-[a-z]{3,}){2,5}|(?:[A-Z][a-z]{2,} ){1,3}\d{2,4}!?)"
    r"(?=[.,]?(?:\s*\n|\s*\Z)|[.,] | (?:if|and|for|all) )"
)
_ACCOUNT_TALK = word_pattern([*words("accounts.help_desk"), *words("accounts.password_hints")])
_CODE_TALK = word_pattern(words("labels.code"))
_REACH = 300
_LATIN_VALUE = re.compile(r"""[^\s"'`,\\\x7f]+(?<![.)])""")
_ANSWER = re.compile(r"(?:[^\W_][\w'-]*)(?: [A-Z][a-z]+)?(?=[\"'.,!]|\s*$|\s*\n| and )")
_NO_ANSWER = frozenset(
    ["correct", "incorrect", "wrong", "required", "please", "set", "what", "too", "not", "invalid"]
)
_QUOTED_PHRASE = re.compile(
    r"""(?:, which)? (?:is|was|used to be) ["']([a-z]{3,}(?:[ -][a-z]+){0,7})["']"""
)
_IN_BRACKETS = re.compile(
    r"(?: [a-z]+){0,2} \(([A-Za-z]{4,}[^\s()]{0,40}\d[^\s()]{0,4})\)(?! ?[:=])"
)
_NATIVE_ANSWER = re.compile(
    rf"(?i){any_of(word for word in words('labels.security_answer') if not is_latin(word))}"
    r" ?[:—-] [«\"]?(\w{3,30})(?=[»\".,]|\s*$|\s*\n)"
)
_LOGIN_PAIR = re.compile(
    r"[\w ]{0,40}?:? \(?(?P<login>[\w.@\\-]{3,60})(?P<link> (?:/|with|and|using) |[:/])"
    r"""["'`]?(?P<password>[^\s"'`\x7f]{6,64}?)["'`]?[.,;)]{0,2}(?=[\s\x7f]|\Z)"""
)
_UP_TO_ANSWER = re.compile(
    r"""[^\n]{0,80}?\banswer(?:(?: [a-z]+){0,3}? (?:is|was)| ?[:=-]) ["']?"""
)


def _looks_like_password(value: str) -> bool:
    is_mixed = re.search(r"[A-Za-z]{2}", value) and re.search(r"\d|[!@#$%^&*]\w", value)
    is_passphrase = re.fullmatch(r"[A-Z][a-z]+(?:-?[A-Z][a-z]+){2,}[!?]?", value)
    if not (is_mixed or is_passphrase) or _TECHNICAL.match(value):
        return False
    return is_secret(Kind.PASSWORD, value, "")


def _read(source: NormalizedText, start: int, end: int) -> Iterator[Finding]:
    lead = _LEAD.match(source.lower, start)
    if not lead:
        return
    label_end = lead.start("purpose")
    for candidate in _CANDIDATE.finditer(source.ascii, label_end, lead.end() + 64):
        purpose = source.lower[label_end : candidate.start()]
        if candidate.start() > lead.end() or not _looks_like_password(candidate[1]):
            continue
        is_told = _AFTER_LINK.search(purpose) or (purpose == " " and lead["label"] != "pass")
        is_told = is_told and not (lead["label"] == "pass" and purpose.endswith(" to "))  # a verb
        if _TYPICAL.fullmatch(candidate[1]) or (is_told and not _ABOUT.search(purpose)):
            yield WeakFinding(*candidate.span(1), "secret")
    bracketed = _IN_BRACKETS.match(source.ascii, label_end)
    if bracketed and _looks_like_password(bracketed[1]):
        yield WeakFinding(*bracketed.span(1), "secret")
    quoted = _QUOTED_PHRASE.match(source.ascii, label_end)
    if quoted and not is_placeholder(quoted[1]) and _NO_ANSWER.isdisjoint(quoted[1].split()):
        yield WeakFinding(*quoted.span(1), "secret")
    phrase = _TOLD_PHRASE.match(source.ascii, label_end) if lead["label"] != "pass" else None
    if phrase and not is_placeholder(phrase[1]) and not _ABOUT.search(phrase[1].lower()):
        yield WeakFinding(*phrase.span(1), "secret")
    if answer := answer_to(source, label_end):
        for given in _CANDIDATE.finditer(source.ascii, answer[0], answer[1] + 64):
            if given.start() < answer[1] and _looks_like_password(given[1]):
                yield WeakFinding(*given.span(1), "secret")


def _read_after_login(source: NormalizedText, start: int, end: int) -> Iterator[Finding]:
    """ "Login: mholt / Sunny#2024" and "I log in as mholt with Sunny#2024" name only one value."""
    pair = _LOGIN_PAIR.match(source.ascii, end)
    if not pair or not _looks_like_password(pair["password"]):
        return
    if _TYPICAL.fullmatch(pair["password"]) or pair["link"] == " / ":
        yield WeakFinding(*pair.span("password"), "secret")
        if "@" not in pair["login"] and looks_like_login(pair["login"]):
            yield WeakFinding(*pair.span("login"), "username")


def _read_unlabelled(source: NormalizedText, start: int, end: int) -> Iterator[Finding]:
    """ "I've reset it to Harbour-Kite-62" and "the temp is Xk7!mQ22" need a telling value."""
    text = source.ascii
    given = _CANDIDATE.match(text, text.rindex(" ", start, end) + 1)
    if not given:
        return
    value, is_set = given[1], text.endswith(" to ", start, end)
    if value.isdigit():
        is_password = is_set and bool(_CODE_TALK.search(source.lower, max(0, start - 60), end))
    elif not _looks_like_password(value):
        return
    elif _TYPICAL.fullmatch(value) or _GENERATED_PHRASE.fullmatch(value):
        follows_verb = given.start() == end
        is_password = follows_verb or _is_in_talk_of_accounts(source, start)
    else:
        fits = is_set and _WORD_AND_NUMBER.fullmatch(value) is not None
        is_password = fits and _is_in_talk_of_accounts(source, start)
    if is_password:
        yield WeakFinding(*given.span(1), "secret")


def _is_in_talk_of_accounts(source: NormalizedText, at: int) -> bool:
    return is_near(_ACCOUNT_TALK, source, at, _REACH) and not is_in_code(source.ascii, at)


def _read_recovery_key(source: NormalizedText, start: int, end: int) -> Iterator[Finding]:
    yield WeakFinding(start, end, "secret")


def _after_native_label(source: NormalizedText, at: int, beside: bool) -> Finding | None:
    found = _LATIN_VALUE.match(source.ascii, at, at + 256) if beside else None
    if not found or not is_secret(Kind.PASSWORD, found[0], ""):
        return None
    is_assigned = source.text[max(0, at - 4) : at].rstrip(" \"'\\").endswith((":", "="))
    is_telling = len(found[0]) > 3 and re.search(r"\d.*\d|[A-Za-z!@#$]\d|\d[A-Za-z!@#$]", found[0])
    is_password = is_telling or (is_assigned and len(found[0]) > 3)
    return Finding(*found.span(), "secret") if is_password else None


def _security_answer(source: NormalizedText, at: int, beside: bool) -> Finding | None:
    found = _ANSWER.match(source.text, at, at + 60) if beside else None
    if not found or len(found[0]) < 3 or found[0].lower() in _NO_ANSWER:
        return None
    return WeakFinding(*found.span(), "secret")


def _find_native_answers(source: NormalizedText) -> Iterator[Finding]:
    """A label in another script is otherwise followed only to Latin letters or digits."""
    for found in _NATIVE_ANSWER.finditer(source.text):
        yield WeakFinding(*found.span(1), "secret")


def _answer_after_question(source: NormalizedText, at: int, beside: bool) -> Finding | None:
    lead = _UP_TO_ANSWER.match(source.lower, at) if beside else None
    return _security_answer(source, lead.end(), True) if lead else None


LABELS = (
    Label(words("labels.security_question"), _answer_after_question, needs_digit=False),
    Label([word for word in words("labels.password") if not is_latin(word)], _after_native_label),
    Label(words("labels.security_answer"), _security_answer, needs_digit=False),
)
RULES = (
    ScriptRule(frozenset(["cyrillic"]), _find_native_answers),
    Rule(r"\b(?:\d{6}-){7}\d{6}\b", _read_recovery_key, LONG_NUMBER),  # BitLocker's
    Rule(
        r"(?:(?:set|changed) (?:it|it back|\w+ (?:account|key)) to|reset to|tried|typed|entered) "
        r"|[a-z/,:] [A-Za-z]\w+[!#$%&*@]|(?:is|to) [A-Z][a-z]+-[A-Z][a-z]+-",
        _read_unlabelled,
        DIGIT,
    ),
    Rule(rf"(?i)\b{_LABEL}(?:[\s,:?]|\.\s)", _read),
    Rule(
        r"(?i)\b(?:login|credentials|creds|(?:log|sign)(?:s|g?ed|g?ing)? [io]n)\b",
        _read_after_login,
    ),
)
