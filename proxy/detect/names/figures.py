"""Decides whether a found name is a private person's, a public figure's or a program's."""

import re
import unicodedata
from functools import cache
from typing import Final

from proxy.detect.finding import Finding
from proxy.detect.names.words import DATA, HONORIFICS, Span, word_set

# On their own, these are far more often software than people.
_SOFTWARE: Final = word_set("claude cortana gemini jenkins siri") | {
    f"claude {product}" for product in ("code", "haiku", "opus", "sonnet")
}
# "You are Aria, a support agent" names the assistant.
_PERSONA: Final = re.compile(r"(?:(?<=You are )|(?<=You're )|(?<=Du bist ))\w+, (?:an?|the|eine?) ")
_TITLES: Final = HONORIFICS - {"sir", "dame"}
# After these, even a famous name belongs to someone who writes, is written to or is on file.
_PERSONAL_CUE: Final = re.compile(
    r"(?:name\W{0,6}|\b(?:name ist?|i am|i['’]m|ich bin|ich heiße|dear|regards|sincerely"
    r"|customer|patient|client|employee|my (?:son|daughter|wife|husband|friend|colleague|boss)"
    rf"|(?:from|to|cc):|{'|'.join(sorted(_TITLES))})\W{{1,6}})\Z",
    re.IGNORECASE,
)
_CUE_REACH: Final = 24
_LETTERS: Final = re.compile(r"[^\W_]+")
_ACCENTS: Final = re.compile("[\u0300-\u036f]")


def _key(name: str) -> str:
    unaccented = _ACCENTS.sub("", unicodedata.normalize("NFD", name.lower()))
    return " ".join(_LETTERS.findall(unaccented)).removesuffix(" jr")


@cache
def public_figures() -> frozenset[str]:
    lines = (DATA / "public-figures.txt").read_text(encoding="utf-8").splitlines()
    return frozenset(
        _key(name) for line in lines if line[:1] != "#" for name in line.split(",") if name
    )


def classify(text: str, spans: list[Span]) -> list[Finding]:
    def is_personal(start: int) -> bool:
        return _PERSONAL_CUE.search(text, max(start - _CUE_REACH, 0), start) is not None

    named = [(start, end, _key(text[start:end])) for start, end in spans]
    software = _SOFTWARE | {key for start, _, key in named if _PERSONA.match(text, start)}
    named = [
        (start, end, key) for start, end, key in named if key not in software or is_personal(start)
    ]
    famous = {key for _, _, key in named} & public_figures()
    # "Curie" after "Marie Curie" is the same person, unless someone else here shares it.
    famous |= {key.rpartition(" ")[2] for key in famous}
    private = {key for start, _, key in named if key not in famous or is_personal(start)}
    famous -= private | {part for key in private for part in key.split()}
    return [
        Finding(start, end, "public_figure" if key in famous else "person")
        for start, end, key in named
    ]
