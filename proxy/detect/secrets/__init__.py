"""Keys, tokens and passwords."""

import re
from collections.abc import Iterator

from proxy.detect.finding import Finding
from proxy.detect.page import Page
from proxy.detect.rule import Rule

_KEY = "(?i)(?:password|passwd|secret|api[_-]?key|access[_-]?token)"
_VALUE = re.compile(r"""["']? ?[:=] ?["']?([^\s"'{$\[(]*[\d-][^\s"',()]*)""")
_URL = re.compile(r"://[^:]*:(.*)@")


def secret_field(key: str, value: str) -> bool:
    """Whether the whole string under this JSON key is a secret."""
    return bool(re.search(_KEY + "$", key) and re.match(r"[^{\[$<*]", value))


def _key(page: Page, start: int, end: int) -> Iterator[Finding]:
    yield Finding(start, end, "secret")


def _assigned(page: Page, start: int, end: int) -> Iterator[Finding]:
    if page.lower[start - 2 : start] != "{{" and (
        found := _VALUE.match(page.ascii, end, end + 999)
    ):
        yield Finding(*found.span(1), "secret")


def _url(page: Page, start: int, end: int) -> Iterator[Finding]:
    if found := _URL.match(page.ascii, start, end):
        yield Finding(*found.span(1), "secret")


RULES = (
    Rule(
        r"\b(?:sk-[\w-]{20,}|AKIA[A-Z0-9]{16}|gh[pousr]_\w{30,}|eyJ[\w-]+\.[\w-]+\.[\w-]+)"
        r"|-----BEGIN [A-Z ]*PRIVATE KEY-----[^-]+-----END [A-Z ]*-----",
        _key,
    ),
    Rule(r"://[\w.-]*:[^\s@/{$]+@", _url),
    Rule(_KEY, _assigned),
)
