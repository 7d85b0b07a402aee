"""How Markdown, HTML, CSS and linkifiers write a web link: what opens one, and what then ends it.

An *opening* is the text up to the start of a URL, such as `](` or `src="`, or that start itself.
"""

import re
from collections.abc import Iterator

_GAP = r"[\x00-\x20]*+"
_IGNORED = r"[\t\n\r]*+"  # browsers drop these anywhere in a URL
_SCHEMES = ("https", "http", "wss", "ws", "ftp")
_SCHEME = "|".join(_IGNORED.join(scheme) for scheme in _SCHEMES)
_START_OF_SCHEME = rf"(?:[hwf](?:{_IGNORED}[tps]){{0,4}}{_IGNORED})?"
_ENTITY_OR_ESCAPE = r"&[#a-z]|\\[0-9a-f:/\\hps]"
# The start of an address on another host, or of one that is disguised so that it may be.
_ELSEWHERE = (
    rf"(?:{_SCHEME}){_IGNORED}:|[/\\]{_IGNORED}[/\\&]|{_START_OF_SCHEME}(?:{_ENTITY_OR_ESCAPE})"
)
_ESCAPED_URL = r"\\(?:[0-9a-f]{2,6}\s?|[url])[rl]{0,2}"  # CSS reads `\75rl(` as `url(`
_URL_ATTRIBUTES = "src|srcset|imagesrcset|srcdoc|href|formaction|poster"
_SOMETIMES_URL_ATTRIBUTES = "action|background|cite|codebase|data|manifest|ping"  # also in code
_IN_MARKUP = (
    r"\]\([\x00-\x20>]*+(?P<markdown>[^)\"'])",
    rf"(?<![\w-])(?:(?:{_URL_ATTRIBUTES}){_GAP}={_GAP}(?=[\"'][^\"'])"
    rf"|style{_GAP}={_GAP}(?=[\"'][^\"'(&\\]{{0,200}}+[(&\\])"
    rf"|content{_GAP}={_GAP}(?=[\"']{_GAP}[\d.]++{_GAP}[;,]{_GAP}(?:url|{_ELSEWHERE}))"
    r")(?P<attribute>[\"'])",
    rf"(?:(?P<unquoted>(?<![\w-])(?:{_URL_ATTRIBUTES}|{_SOMETIMES_URL_ATTRIBUTES}){_GAP}=)"
    rf"|(?P<css>(?:(?<!\w)(?:url|image-set)|{_ESCAPED_URL})\(|@import)"
    r"|\]:[\x00-\x20>]*+)"
    rf"{_GAP}(?P<quote>[\"'<]?){_GAP}(?P<elsewhere>{_ELSEWHERE})",
    rf"<(?P<autolink>(?:{'|'.join(_SCHEMES)}):)",
)
_IN_PLAIN_TEXT = (
    rf"(?:{'|'.join(_SCHEMES)}):[/\\]",
    r"(?<![\w:/])//[\w-]{1,63}\.",
    r"(?<![\w./\\@-])(?:www\.|(?:[a-z0-9-]{1,63}+\.){1,5}"
    r"(?:[a-z]{2,24}+|(?<=\d\.)\d{1,3}+)(?::\d{1,5}+)?(?:[/?]|&#))",
)
OPENING = re.compile("|".join((*_IN_MARKUP, *_IN_PLAIN_TEXT)), re.IGNORECASE | re.ASCII)
_MARKUP_OPENING = re.compile("|".join(_IN_MARKUP), re.IGNORECASE | re.ASCII)
# These attributes can hold several URLs, so the first says nothing of where a value goes.
_HOLDS_SEVERAL = re.compile(r"(?:image)?srcset|srcdoc|style|content|ping", re.IGNORECASE)

_SPACE = r" |(?<!\\)[\t\n\r]"  # a renderer reads on past any other, such as a no-break space
AT_SPACE = re.compile(_SPACE)
AT_BRACKET = re.compile(rf"{_SPACE}|[()\\]")  # after ( or a backslash, a ) may not be the end
_AT_CLOSING_BRACKET = re.compile(r"(?<!\\)\)")  # in CSS, an escape may end with a space
AT_END_OF_TAG = re.compile(r"[ \t\n\r>]")
AT_CLOSER = {
    "<": re.compile(r"(?<!\\)[>\n]"),
    '"': re.compile(r'(?<!\\)"'),
    "'": re.compile(r"(?<!\\)'"),
}
IN_PROSE = re.compile(r"[\s<>\"`|。，、]")
IN_SINGLE_QUOTES = re.compile(r"[\s<>\"`|']")


def markup_openings(text: str, start: int = 0) -> Iterator[re.Match[str]]:
    """Every opening that Markdown, HTML or CSS could act on, even one that overlaps another."""
    while opening := _MARKUP_OPENING.search(text, start):
        is_query_parameter = opening["unquoted"] and text.endswith(("?", "&"), 0, opening.start())
        if not is_query_parameter:
            yield opening
        start = opening.start() + 1


def holds_opening(link: str) -> bool:
    """Whether a renderer could take a part of this link for a link of its own."""
    return any(markup_openings(link))


def start_and_end(opening: re.Match[str]) -> tuple[int, re.Pattern[str]]:
    """Where the URL of this opening starts, and what will end it."""
    start, end = _url_start_and_end(opening)
    # With the attribute's name in front, such a link matches no host that is allowed.
    holds_several = not _is_in_plain_text(opening) and _HOLDS_SEVERAL.match(opening[0])
    return opening.start() if holds_several else start, end


def _is_in_plain_text(opening: re.Match[str]) -> bool:
    return opening.lastgroup is None


def _url_start_and_end(opening: re.Match[str]) -> tuple[int, re.Pattern[str]]:
    if first := opening["markdown"]:
        if first == "<":
            return opening.end(), AT_CLOSER["<"]
        return opening.start("markdown"), AT_SPACE if first in "(\\" else AT_BRACKET
    if quote := opening["attribute"]:
        return opening.end(), AT_CLOSER[quote]
    if opening["autolink"]:
        return opening.start("autolink"), AT_END_OF_TAG
    if _is_in_plain_text(opening):
        return opening.start(), end_in_prose(opening.string, opening.start())
    start = opening.start("elsewhere")
    if opening["quote"]:
        return start, AT_CLOSER[opening["quote"]]
    if opening["unquoted"]:
        return start, AT_END_OF_TAG
    if opening["css"]:
        return start, _AT_CLOSING_BRACKET
    return start, AT_SPACE


def end_in_prose(text: str, start: int) -> re.Pattern[str]:
    return IN_SINGLE_QUOTES if text[start - 1 : start] == "'" else IN_PROSE
