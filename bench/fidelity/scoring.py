"""Judges an answer from its text alone, with none of the proxy's own token parsing."""

import re
from typing import Literal

from bench.fidelity.arms import Answer
from bench.fidelity.tasks import Value

Outcome = Literal["right", "wrong", "unresolved", "missing"]
OUTCOMES: tuple[Outcome, ...] = ("right", "wrong", "unresolved", "missing")
_GREETING = re.compile(r"^\W*(?:Dear|Hi|Hello|Hey) ([^,!\n]+)", re.MULTILINE)


def before_repair(answer: Answer) -> list[Outcome]:
    """As if only exactly copied tokens were restored."""
    text = answer.written
    for value, token in answer.tokens.items():
        whole = re.escape(token) if token.startswith("{") else rf"\b{token}\b"
        text = value.join(re.split(whole, text))
    return _outcomes(answer, text, set())


def after_repair(answer: Answer) -> list[Outcome]:
    return _outcomes(answer, answer.delivered, misrestored(answer))


def misrestored(answer: Answer) -> set[str]:
    """Values that the proxy put where the model had written part of another value's token."""
    if not answer.tokens:
        return set()
    parts = re.split(f"({'|'.join(map(re.escape, answer.tokens))})", answer.delivered)
    pattern = re.escape(parts[0]) + "".join(
        f"({re.escape(answer.tokens[value])}|.+?){re.escape(after)}"
        for value, after in zip(parts[1::2], parts[2::2], strict=True)
    )
    aligned = re.fullmatch(pattern, answer.written, re.DOTALL)
    if aligned is None:
        raise ValueError(f"{answer.task.name}: the proxy changed more than tokens")
    return {
        value
        for value, replaced in zip(parts[1::2], aligned.groups(), strict=True)
        for other, token in answer.tokens.items()
        if other != value and _has_trace(replaced, token)
    }


def _outcomes(answer: Answer, text: str, swapped: set[str]) -> list[Outcome]:
    return [
        "wrong" if value.text in swapped else _outcome(answer, text, value)
        for value in answer.task.values
        if value.wanted or value.text in swapped
    ]


def _outcome(answer: Answer, text: str, value: Value) -> Outcome:
    place = _at_place(text, value.place)
    if _holds(text if place is None else place, value.text):
        return "right"
    if place and any(_holds(place, other.text) for other in answer.task.values):
        return "wrong"
    token = answer.tokens.get(value.text)
    return "unresolved" if token and _has_trace(text, token) else "missing"


def _at_place(text: str, place: str | None) -> str | None:
    """What stands in a labelled place; None if the reply has no such place."""
    if place == "greeting":
        match = _GREETING.search(text)
    else:
        match = re.search(rf'"{place}"\s*:\s*"([^"]*)', text, re.IGNORECASE) if place else None
    return match[1] if match else None


def _holds(text: str, value: str) -> bool:
    """Lenient, so as not to mark plain text down for "Dear Ann" or a respaced number."""
    if value.replace(" ", "").isalpha():
        return value in text or any(re.search(rf"\b{name}\b", text) for name in value.split())
    if "@" in value:
        return value in text
    return _squeezed(value) in _squeezed(text)


def _squeezed(text: str) -> str:
    return re.sub(r"\W", "", text).lower()


def _has_trace(text: str, token: str) -> bool:
    """Whether the text has a token's id or the start of its cap, or a short token respelt."""
    if token.startswith("{"):
        *_, token_id, cap = token.strip("{}").split(":")
    else:
        token_id, cap = token, ""
    stem, _, number = token_id.rpartition("_")
    respelt = rf"(?<![a-z]){stem}\\?[-_ ]?0*{int(number)}(?![0-9a-z])"
    return bool(re.search(respelt, text, re.IGNORECASE) or (cap and cap[:6] in text.lower()))
