"""Secrets that their place gives away: in URLs, HTTP headers, command lines and SQL."""

import re
from collections.abc import Iterator

from proxy.detect.finding import Finding
from proxy.detect.normalized import NormalizedText
from proxy.detect.rule import Rule
from proxy.detect.secrets.judge import Kind, is_placeholder, is_secret, looks_random

_USER_INFO = re.compile(
    r"""://([^\s/:"'<>]*)(?::([^\s"<>`]+?))?@(?=[\w\[{$/-][^\s@/?"',;]*+(?!@)|\s)"""
)
_GO_DSN = re.compile(r"""\b(\w+):(?!//)([^\s"'`:]+)\Z""")
_SAMPLE_PASSWORD = re.compile(
    r"(?i)pass(?:word|wd)?|pwd?|secret|token|x-oauth-basic|\d{1,5}[/?#].*"
)

_CREDENTIALS = re.compile(
    r"""(?i)[a-z-]*[\\"'\]]*[ :=,]*[\\"']*(?:[a-z-]{3,12} +)?([\w.~+/|:-]+=*)"""
)
_LONGEST_COOKIE = 8192  # twice what browsers keep
_COOKIE = re.compile(r"""[ \t]*([\w.-]+)="?([^\s;"'\\]*+)"?;?""")
_SESSION_COOKIE = re.compile(r"(?i)sess|sid|auth|token|jwt|login|remember")

_ARGUMENT = r"""(?:'([^'\n]+)'|"([^"\n]+)"|([^\s'"`;|&-][^\s'"`]*))"""
_OPTIONS = r"[^\n|;]{0,200}?(?:\\\r?\n[^\n|;]{0,200}?){0,4}?\s"
_USER = r"""[^\s:'"]*:"""
# What starts the command, then what leads from there to the password.
_COMMANDS = (
    ("mysql|mysqldump|mysqladmin|mariadb", rf"{_OPTIONS}-p{_ARGUMENT}"),
    (
        "sshpass|(?:docker|podman|az|oc|cf|registry) login|mongo(?:sh|dump|restore)?|twine",
        rf"{_OPTIONS}-p ?{_ARGUMENT}",
    ),
    ("redis-cli", rf"{_OPTIONS}-a {_ARGUMENT}"),
    ("sqlcmd|bcp|mosquitto_[ps]ub|ipmitool|zip|unzip", rf"{_OPTIONS}-P ?{_ARGUMENT}"),
    ("ldap(?:search|add|modify)", rf"{_OPTIONS}-w {_ARGUMENT}"),
    ("openssl", rf"{_OPTIONS}(?:-pass(?:in|out|word)? pass:|-k ){_ARGUMENT}"),
    ("htpasswd", rf" -\w*b\w* (?:\S+ ){{1,2}}{_ARGUMENT}"),
    ("echo", r""" ["']?\w+:([^\s"']+)["']? ?\| ?(?:sudo )?chpasswd"""),
    ("echo|printf", rf" (?:-n )?{_ARGUMENT} ?\| ?(?:sudo -S|[^\n|]{{0,200}}--(?:password-)?stdin)"),
    ("net user", r""" [^\s/]+ "?([^\s"/*]+)"? /"""),
    ("smbclient|rpcclient", rf"""{_OPTIONS}-U ?["']?[^\s%]+%([^\s"']+)"""),
    ("ssh-keygen", rf"{_OPTIONS}-N {_ARGUMENT}"),
    ("gh secret set", rf"{_OPTIONS}(?:-b ?|--body[ =]){_ARGUMENT}"),
    ("""type=["']password["']""", r"""[^<>]{0,200}? value=["']([^"'<>]+)"""),
    ("sqlplus", r" (?:-\w )?\w+/([^\s@]+)"),
    (
        "curl",
        rf"""{_OPTIONS}(?:-[a-zA-Z]*u|--user|--proxy-user)[ =]?"""
        rf"""(?:'{_USER}([^'\n]+)'|"{_USER}([^"\n]+)"|{_USER}(?!//)([^\s'"`]+))""",
    ),
    ("(?i:identified)", r"""(?i: (?:with \w+ )?by )(?:'([^'\n]+)'|"([^"\n]+)"|(\w*\d\w*))"""),
    ("ConvertTo-SecureString", rf" (?:-String )?{_ARGUMENT}"),
    (
        r"auth ?= ?\(|BasicAuth\(|login\(|NetworkCredential\(|getConnection\(",
        r"""\s*(?:(?:"[^"\n]*"|'[^'\n]*'|\w+), ?){1,2}(?:'([^'\n]+)'|"([^"\n]+)")\s*\)""",
    ),
)
_COMMAND = re.compile("|".join(f"(?:{start}){rest}" for start, rest in _COMMANDS))
_PROGRAMS = "|".join(start for start, _ in _COMMANDS[:-1])
_COMMAND_TRIGGER = rf"""\b(?:(?:{_PROGRAMS}) |(?:HTTP)?(?:{_COMMANDS[-1][0]}))"""


def _read_url(source: NormalizedText, start: int, end: int) -> Iterator[Finding]:
    if source.ascii[start] == "@":
        found = _GO_DSN.search(source.ascii, max(0, start - 120), start)
    else:
        found = _USER_INFO.match(source.ascii, start, start + 2000)
    if not found:
        return
    password = found[2]
    if password and not _SAMPLE_PASSWORD.fullmatch(password):
        if not is_placeholder(password) and not found[1].startswith(("{{", "[")):
            yield Finding(*found.span(2), "secret")
    elif len(found[1]) >= 20 and looks_random(found[1]):
        yield Finding(*found.span(1), "secret")


def _read_authorization(source: NormalizedText, start: int, end: int) -> Iterator[Finding]:
    found = _CREDENTIALS.match(source.ascii, start, start + 256)
    if not found or source.ascii.startswith(("(", "["), found.end()):
        return
    value = found[1].rstrip(".:")
    is_basic = "basic " in found[0].lower() and re.search(r"[a-z][A-Z].*[a-z][A-Z]|=$", value)
    if is_basic or is_secret(Kind.TOKEN, value, ""):
        whole = _CREDENTIALS.match(source.ascii, start) or found
        yield Finding(whole.start(1), whole.start(1) + len(whole[1].rstrip(".:")), "secret")


def _read_cookies(source: NormalizedText, start: int, end: int) -> Iterator[Finding]:
    at = end - 1
    for _ in range(64):
        if not (cookie := _COOKIE.match(source.ascii, at, at + _LONGEST_COOKIE)):
            return
        name, value = cookie.groups()
        is_session = _SESSION_COOKIE.search(name) and is_secret(Kind.TOKEN, value, name)
        if is_session or (len(value) >= 20 and looks_random(value)):
            yield Finding(*cookie.span(2), "secret")
        at = cookie.end()


def _read_command(source: NormalizedText, start: int, end: int) -> Iterator[Finding]:
    text = source.ascii
    found = _COMMAND.match(text, start + 4 * text.startswith("HTTP", start), start + 2000)
    if not found or not found.lastindex:
        return
    value = found[found.lastindex]
    is_port = re.fullmatch(r"[\d.]+:\d+|\d+/\S*", value)
    if (
        not (is_port or is_placeholder(value) or _SAMPLE_PASSWORD.fullmatch(value))
        or value.isdigit()
    ):
        yield Finding(*found.span(found.lastindex), "secret")


RULES = (
    Rule(r"""://[^\s/@"]*(?::[^\s@":]*)?@|@tcp\(""", _read_url),
    Rule(r"""(?i)authorization[\\"'\]]* ?[:=,]|\bbearer [\w.~+/-]{6}""", _read_authorization),
    Rule(r"""(?i)\bcookie[\\"']*:[ \\"']+\w| (?:-b|--cookie) ["']?\w""", _read_cookies),
    Rule(_COMMAND_TRIGGER, _read_command),
)
