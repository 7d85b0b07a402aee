"""Email addresses, plain or spelled out as "mira [at] example [dot] com"."""

import re
from collections.abc import Iterator

from proxy.detect.finding import Finding
from proxy.detect.normalized import NormalizedText
from proxy.detect.rule import SHAPES, Rule
from proxy.detect.secrets.judge import looks_random
from proxy.detect.spoken import NUMBER_WORD

_LONGEST_LOCAL_PART = 256  # four times the standard's limit
_LOCAL = r"[a-z0-9_][\w.+'-]*"
_AT = r" ?[\[({<] ?(?:at|@) ?[\])}>] ?"
_DOT = r"(?: ?[\[({<] ?(?:dot|\.) ?[\])}>] ?| dot )"
_PROVIDER = r"(?:gmail|googlemail|yahoo|hotmail|outlook|icloud|protonmail|aol|gmx)"
_TRIGGER = (
    rf'(?i)(?:{_LOCAL}|"[\w .]+")\\?@(?:(?:[a-z0-9][\w-]*\.)+(?:xn--[a-z0-9-]+|[a-z]{{2,}})'
    rf"|\[[\d.]+\]|{_PROVIDER}\b)"
    rf"|{_LOCAL}(?:{_DOT}[\w-]+)*(?:{_AT}(?:[a-z0-9-]+(?:\.|{_DOT}))+[a-z]{{2,}}"
    rf"|(?: at | ?@ ?)(?:(?:[a-z0-9-]+{_DOT})+(?:com|org|net|edu|gov|io|[cdfinu][aeklrst])"
    rf"|{_PROVIDER}(?:\.[a-z]{{2,3}})+)\b)"
    rf"|{_LOCAL}\.\w+ @ [a-z0-9-]+\.(?:com|org|edu|gov)\b"
)
# Files, systemd units, SSH algorithms, versions and matrix products have the same shape.
_NOT_A_MAILBOX = re.compile(
    r"^git@|@(?:self|np|torch|openssh|libssh)\.|@v?\d+\.(?:\d|x\b)"
    r"|@[\d.]+x\.\w+$|@[^.]*_[^.]*\.\w+$"
    r"|\.(?:png|jpe?g|gif|svg|webp|js|mjs|ts|tsx|css|json|ya?ml|txt|html|tgz|gz|patch|lock"
    r"|service|socket|timer|target|slice|mount|weight|shape)$"
)
# Coding agents sign their commits with these, and must get them back as they wrote them.
_AGENT_MAILBOX = re.compile(
    r"(?:no-?reply@(?:anthropic|openai|github|google)\.com|codex@openai\.com|noreply@(?:aider\.chat|opencode\.ai)"
    r"|cursoragent@cursor\.com|openhands@all-hands\.dev|(?:\d+\+)?copilot@users\.noreply\.github\.com)"
)
# "mike underscore reyes seventy seven at …": the trigger begins only at the last of these words.
_DICTATED_BEFORE = re.compile(
    rf"\b(?:\w+ (?:dot|underscore|dash|hyphen) )*\w+ "
    rf"(?:(?:underscore|dash|hyphen) |(?:{NUMBER_WORD}[ -])+)\Z"
)
_URL_USER = re.compile(r"://[^\s/@:\"',]*:[^\s/@\"',]*\Z")
_PARTIAL_MASK = re.compile(r"\w\*{2,}\w{1,2}\Z")
# `NormalizedText.ascii` spells these as letters, for the sake of "n°" and "3º".
_SYMBOL = re.compile("[°ºª]")
_NEXT_SENTENCE = re.compile(r"@(?:[a-z0-9-]+\.)+[a-z]+(\.[A-Z][a-z]{2,})")


def _trimmed(text: str, start: int, at: int, end: int) -> tuple[int, int]:
    """The address around the "@" without the symbols, or the next sentence, that touch it."""
    for symbol in _SYMBOL.finditer(text, start, at - 1):
        start = symbol.end()
    if after := _SYMBOL.search(text, text.find(".", at, end) + 1 or at, end):
        end = after.start()
    run_on = _NEXT_SENTENCE.fullmatch(text, at, end)
    return start, run_on.start(1) if run_on else end


def _is_token_in_url(text: str, start: int, at: int) -> bool:
    return at - start >= 20 and text.endswith("://", 0, start) and looks_random(text[start:at])


def _read(source: NormalizedText, start: int, end: int) -> Iterator[Finding]:
    text = source.lower
    at = text.find("@", start, end)
    if at >= 0:
        start, end = _trimmed(source.text, max(start, at - _LONGEST_LOCAL_PART), at, end)
        if (dots := text.rfind("..", start, at - 1)) >= 0 and text[dots - 1] == ".":
            start = dots + 2  # after an ellipsis
        if text[start] in "bfnru" and text[start + 1] == "'" and text.startswith("'", end):
            start += 2  # after the prefix of a string literal
        while text[start] == "_" and text.startswith("_", end) and start < at - 1:
            start += 1  # Markdown's emphasis
        if (
            text[max(0, start - 1) : at] == "%s"
            or _is_token_in_url(source.ascii, start, at)
            or _NOT_A_MAILBOX.search(text[start:end])
            or _AGENT_MAILBOX.fullmatch(text, start, end)
            or _URL_USER.search(text, max(0, start - 80), start)
            or ("*" in text[at - 3 : at] and _PARTIAL_MASK.search(text, max(0, at - 40), at))
        ):
            return
    elif dictated := _DICTATED_BEFORE.search(text, max(0, start - 80), start):
        start = dictated.start()
    yield Finding(start, end, "email")


RULES = (Rule(_TRIGGER, _read, SHAPES),)
