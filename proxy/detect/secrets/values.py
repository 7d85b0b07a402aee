"""Where a quoted or unquoted value ends."""

import re

from proxy.detect.normalized import ESCAPE, NormalizedText
from proxy.detect.secrets.judge import is_scrambled

Span = tuple[int, int]

_OPENING = re.compile(r"""(?:[bruBRLN@]|br)?(\\*)("{3}|'{3}|["'`])""")
_QUOTED = {
    quote: re.compile(rf"(?:[^{quote}\\\r\n{ESCAPE}]++|{ESCAPE}.|\\.|{quote}(?=\w))*+", re.DOTALL)
    for quote in "\"'`"
}
_QUOTED_TWICE = re.compile(r"""(?:[^"'\\\r\n]++|\\++(?!["']))*+""")
_BARE = re.compile(r"""(?:[^\s"'`\x7f]++|["'](?=\w))*+""")
_NEXT_FIELD = re.compile(r"[&;,|](?=[A-Za-z_][\w .\[\]-]{0,30}[=:])|</|&&")
_MORE_WORDS = re.compile(r"(?: [a-z]+){2,7}(?=[\r\n\f]|\Z)")
_REST_OF_SCALAR = re.compile(r"(?: [^\s#(:=|]{0,30}[\d!@$][^\s:=]{0,30}){1,3}(?=[\r\n\f]|\Z)")
_REST_OF_SETTING = re.compile(
    r'(?: \w[\w!@#$%^&*+?-]{0,30}+){1,7}+(?= +[#;]|"[,}]| *(?:[\r\n\f]|\Z))'
)
_SETTING = r"(?:(?:export )?[\w.-]++ ?=|\[[\w .-]++\])"
_SETTING_ABOVE = re.compile(rf"^{_SETTING}.*\n(?:(?:#.*|\s?)\n){{0,3}}.*\Z", re.MULTILINE)
_SETTING_BELOW = re.compile(rf".*\n(?:(?:#.*|\s?)\n){{0,3}}{_SETTING}")
_NEIGHBOURHOOD = 300
# After `PGPASSWORD=…`, a shell runs the rest of the line.
_COMMAND = re.compile(
    r" (?:psql|pg_\w+|mysql\w*|mongo\w*|redis-cli|npm|npx|yarn|pnpm|node|python\d?|pytest|uv|poetry"
    r"|make|go|cargo|java|mvn|gradle|bundle|rails|rake|php|dotnet|docker\S*|kubectl|helm|terraform"
    r"|bash|sh|sudo|exec|env|curl|git|gh|aws)(?!\S)"
)
_STATEMENT = re.compile(r"\b(?:or|and|if|not|in|is|as|await|new|yield|lambda|unless)\b")
_LINE_START = re.compile(r"(?:^|\n)[ \t]*(?:export |- )?\Z")
_OPENERS = {")": "(", "]": "[", "}": "{", ">": "<"}


def quoted_value(source: NormalizedText, at: int, reach: int) -> Span | None:
    """The inside of the string literal at `at`, up to the line's end if it is never closed."""
    opening = _OPENING.match(source.ascii, at)
    if not opening:
        return None
    body = (_QUOTED_TWICE if opening[1] else _QUOTED[opening[2][0]]).match(
        source.ascii, opening.end(), at + reach
    )
    assert body  # it may be empty
    start, end = body.span()
    # The quote closed a string such as "password=" + value.
    if re.match(r"\s*[+,%)]\s|[)\];,]+(?:\s|$)|\s|\.format|\+\w+\+", body[0][:20]):
        return start, end if is_scrambled(body[0]) else start
    return start, end


def bare_value(source: NormalizedText, link: re.Match[str], before: str, reach: int) -> Span:
    """The unquoted value after `link`, without the punctuation of what surrounds it."""
    text, start = source.ascii, link.end()
    whole_line = link["sign"] is not None and bool(_LINE_START.search(before))
    end = _run_end(source, start, start + reach, whole_line)
    if link["sign"] == "=" and not source.was_encoded(link.start()):
        # In a query string, an encoded space or quote belongs to the value.
        while (
            end < min(len(text), start + reach) and source.was_encoded(end) and text[end] in " \"'"
        ):
            end = _run_end(source, end + 1, start + reach, whole_line)
    is_setting = whole_line and link[0] == "=" and text[start:end].isalpha()
    if is_setting and (words := _MORE_WORDS.match(text, end)):
        return start, words.end()
    if whole_line and link["sign"] == "=" and (rest := _rest_of_setting(text, link, end)):
        return start, rest.end()
    is_yaml = whole_line and link["sign"] == ":" and re.search(r"[\d@!$]", text[start:end])
    if is_yaml and (words := _REST_OF_SCALAR.match(text, end)) and text[end - 1] not in ",;":
        return start, words.end()
    if "(" not in before and is_scrambled(text[start:end]):
        return start, end
    return start, start + len(_trimmed(text[start:end], whole_line))


def _rest_of_setting(text: str, link: re.Match[str], end: int) -> re.Match[str] | None:
    """The further words of a value in an env or ini file, which needs no quotes around them."""
    rest = _REST_OF_SETTING.match(text, end)
    if not rest or text[end - 1] in ",;)=" or _COMMAND.match(text, end):
        return None
    if link[0] != "=" and _STATEMENT.search(text, link.end(), rest.end()):
        return None
    above = _SETTING_ABOVE.search(text, max(0, end - _NEIGHBOURHOOD), end)
    return rest if above or _SETTING_BELOW.match(text, end, end + _NEIGHBOURHOOD) else None


def _run_end(source: NormalizedText, start: int, limit: int, whole_line: bool) -> int:
    """Looks no further than it must, since one line may hold thousands of fields."""
    reach = 256
    while True:
        run = _BARE.match(source.ascii, start, min(limit, start + reach))
        assert run  # it may be empty
        for field in _NEXT_FIELD.finditer(source.ascii, start, run.end()):
            is_data = source.was_encoded(field.start()) and not source.was_encoded(start - 1)
            if not is_data and not (whole_line and field[0] in ",|"):
                return field.start()
        if run.end() < start + reach:
            return run.end()
        reach *= 8


def _trimmed(value: str, whole_line: bool) -> str:
    punctuation = ",;\\" if whole_line else ",;\\.?&"
    for _ in range(8):
        value = value.rstrip(punctuation)
        if value[-1:] not in _OPENERS or _OPENERS[value[-1]] in value:
            break
        value = value[:-1]
    return value
