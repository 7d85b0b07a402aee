"""Secrets that their own format gives away."""

import re
from collections.abc import Iterator

from proxy.detect.finding import Finding
from proxy.detect.normalized import NormalizedText
from proxy.detect.rule import SHAPES, Rule
from proxy.detect.secrets.judge import is_sample_key, looks_random
from proxy.detect.secrets.providers import AMBIGUOUS_KEY_FORMATS, KEY_FORMATS

_JWT = r"eyJ[\w-]{8,}=*\.[\w-]{2,}=*(?:\.[\w-]*[^\W_][\w-]*){0,3}"
_PASSWORD_HASH = (
    r"\$(?:2[abxy]\$\d\d|argon2(?:id|i|d)|[156y]|apr1|scrypt|pbkdf2[\w-]*)\$[\w./+=,$]{20,}"
)
_PREFIXES = "|".join(prefix for _, prefix, _ in (*KEY_FORMATS, *AMBIGUOUS_KEY_FORMATS[1:]))
_KEY = re.compile(
    "|".join([_JWT, *(f"(?:{prefix}){body}" for _, prefix, body in KEY_FORMATS)])
    + f"|(?P<ambiguous>{'|'.join(f'{prefix}{body}' for _, prefix, body in AMBIGUOUS_KEY_FORMATS)})"
)
_KEY_TRIGGER = (
    rf"(?:\b|_)(?:eyJ[\w-]+=*\.|(?:{_PREFIXES})[\w+/.=-]{{8}}|pat[A-Za-z0-9]+\.[0-9a-f]{{8}})"
)
# The secret half of an AWS key has no prefix, but travels with its id.
_AWS_SECRET = re.compile(r"(?<![\w+/])[A-Za-z0-9+/]{40}(?![\w+/=])")
_INSIDE_BASE64 = re.compile(r"[A-Za-z0-9+/]{60}[+/]")

# Keys with the telling part in the middle, at the end or in the URL before them: lead, key.
_EMBEDDED = (
    ("", r"\b\d{8,10}:AA[\w-]{30,}"),  # Telegram
    ("/bot", r"\d{8,10}:[\w-]{30,}"),
    ("", r"\b[MNO][TDjz][\w-]{21,25}\.[\w-]{6}\.[\w-]{27,}"),  # Discord
    ("", r"\b[0-9a-f]{32}-us\d\d?\b"),  # Mailchimp
    ("", r"[\w~.-]{3}\dQ~[\w~.-]{30,}[\w~-]"),  # Microsoft Entra
    ("", r"\w+\.atlasv1\.[\w=-]{40,}"),  # Terraform
    ("", _PASSWORD_HASH),
    ("", r"\b(?:pbkdf2[_:]sha\d++|scrypt)[:$][\d:]++\$[\w./+=$]{16,}"),  # Django, Werkzeug
    ("", r"\$[PHS]\$[\w./]{31,}"),  # WordPress, phpBB, Drupal
    (r"hooks\.slack\.com/(?:services|workflows|triggers)/", r"T\w+/\w+/[\w/]{16,}"),
    (r"discord(?:app)?\.com/api/webhooks/", r"\d+/[\w-]{30,}"),
    (r"webhook\.office\.com/webhookb2/", r"[\w@/-]{60,}"),
    ("", r"LS0tLS1CRUdJTiB(?:SU0EgUFJJVkFURS|QUklWQVRF|FQyBQUklWQVRF|PUEVOU1NI)[\w+/=]+"),  # PEM
    (r"Private-Lines: \d+\s+", r"(?:[\w+/=]{64}\s+)*[\w+/=]{16,}"),  # PuTTY
)
_EMBEDDED_KEY = re.compile("|".join(f"{lead}({key})" for lead, key in _EMBEDDED))
_EMBEDDED_TRIGGER = (
    r"\d:AA[\w-]{8}|/bot\d+:|\.[\w-]{6}\.[\w-]{27}|[0-9a-f]-us\d|\dQ~|\.atlasv1\.|LS0tLS1CRUdJTiB"
    r"|\$(?:2[abxy]|argon2[id]*|[156y]|apr1|scrypt|pbkdf2[\w-]*)\$|hooks\.slack\.com/"
    r"|discord(?:app)?\.com/api/webhooks/|webhook\.office\.com/|Private-Lines: "
    r"|pbkdf2[_:]sha\d+[:$]|scrypt[:$]\d|\$[PHS]\$"
)

_ARMOUR = r"-{4,5} ?{} [A-Z0-9 ]*(?:PRIVATE|SECRET|STATIC) KEY(?: BLOCK| V1)? ?-{4,5}"
# Between the lines of a key stand line breaks and, in source code or mail, quotes and prefixes.
_BREAK = r"""[\s"'\\,>#*;`-]"""
_KEY_BODY = re.compile(
    rf"(?:{_BREAK}*+(?:Proc-Type|DEK-Info|Version|Comment|Charset): [^\n\f]{{0,200}})*+"
    rf"(?P<lines>(?:(?:{_BREAK}|\+(?=\s)){{0,200}}+[A-Za-z0-9+/=]{{16,}}+)*+)"
    r"(?:\s{1,80}[A-Za-z0-9+/]{1,15}=*(?=[\r\n\f]|\Z))?"
)
_KEY_END = re.compile(_ARMOUR.replace("{}", "END"), re.IGNORECASE)


def _is_key_body(key: str) -> bool:
    """Generated, or made up as someone would for a first try."""
    return looks_random(key[3:]) or "abcdefg" in key.lower() or "1234567" in key


def _read_key(source: NormalizedText, start: int, end: int) -> Iterator[Finding]:
    text = source.ascii
    start += text.startswith("_", start)
    found = _KEY.match(text, start, end + 256)
    if not found or is_sample_key(found[0]):
        return
    if found["ambiguous"] and (text[start - 1 : start] in ("-", "_") or not _is_key_body(found[0])):
        return
    if start > 60 and _INSIDE_BASE64.fullmatch(text, start - 61, start):
        return
    found = _KEY.match(text, start) or found
    yield Finding(start, found.end(), "secret")
    if found[0].startswith(("AKIA", "ASIA")):
        partner = _AWS_SECRET.search(text, found.end(), found.end() + 160)
        if partner and not partner[0].islower() and looks_random(partner[0]):
            yield Finding(*partner.span(), "secret")


def _read_embedded(source: NormalizedText, start: int, end: int) -> Iterator[Finding]:
    text = source.ascii
    for near in _EMBEDDED_KEY.finditer(text, max(0, start - 32), end + 160):
        if near.start() <= start < near.end():
            found = _EMBEDDED_KEY.match(text, near.start()) or near
            yield Finding(*found.span(found.lastindex or 0), "secret")


def _read_private_key(source: NormalizedText, start: int, end: int) -> Iterator[Finding]:
    text = source.ascii
    body = _KEY_BODY.match(text, end)
    assert body  # every part is optional
    last = body.end() if body["lines"] else end
    # A log's prefix on each line breaks the body up, so the footer may be a long way off.
    following = text.find("BEGIN ", last, last + 16384)
    footer = _KEY_END.search(text, last, following if following >= 0 else last + 16384)
    if footer and _holds_key_material(text[end : footer.start()]):
        yield Finding(start, footer.end(), "secret")
    elif body["lines"]:
        yield Finding(start, last, "secret")


def _holds_key_material(body: str) -> bool:
    """As opposed to code that names both armour lines, or a template with a gap between them."""
    if re.fullmatch(r"\s*[A-Za-z0-9+/=]{4}[A-Za-z0-9+/=.\s]*", body):
        return True
    return any(map(looks_random, re.findall(r"[A-Za-z0-9+/]{32,64}", body[:4096])))


RULES = (
    Rule("(?i)" + _ARMOUR.replace("{}", "BEGIN"), _read_private_key),
    Rule(_KEY_TRIGGER, _read_key, SHAPES),
    Rule(_EMBEDDED_TRIGGER, _read_embedded, SHAPES),
)
