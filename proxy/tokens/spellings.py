"""Every way in which a restore can spell a value.

The restorer escapes values only with the functions here, and the masker looks for all that
`spellings_of` makes from the same functions. So whatever a restore wrote is recognised when the
client sends it back. A new way of escaping must join that function.
"""

import html
import re
from collections.abc import Callable
from json.encoder import encode_basestring, encode_basestring_ascii
from typing import Final
from urllib.parse import quote

Speller = Callable[[str], str]

_SURROGATE = re.compile("[\ud800-\udfff]")
_URL_ESCAPES = [quote(chr(code), safe="") for code in range(128)]
_NEEDS_ESCAPING = re.compile(r"[^ -~]|[\"'\\$`&<>]|^\{")
_SPECIAL_IN_SHELL_DOUBLE_QUOTES = re.compile(r'[\\"$`]')
_SPECIAL_IN_TEMPLATE = re.compile(r"[`$]|^\{")  # a `{` could follow a `$` of the script's own


def in_url(value: str) -> str:
    if value.isascii():
        return value.translate(_URL_ESCAPES)  # several times as fast, and done for every value
    return quote(value, safe="", errors="surrogatepass")


def in_json(value: str) -> str:
    """Also right between JavaScript's double quotes."""
    return in_ascii_json(value) if _SURROGATE.search(value) else encode_basestring(value)[1:-1]


def in_ascii_json(value: str) -> str:
    return encode_basestring_ascii(value)[1:-1]


def in_shell_single_quotes(value: str) -> str:
    return value.replace("'", "'\\''")


def in_shell_double_quotes(value: str) -> str:
    return _SPECIAL_IN_SHELL_DOUBLE_QUOTES.sub(r"\\\g<0>", value)


def in_shell_word(value: str) -> str:
    """Between the single quotes that a restore adds itself, as `shlex.quote` would."""
    return value.replace("'", "'\"'\"'")


def in_sql_string(value: str) -> str:
    return value.replace("'", "''")


def in_sql_identifier(value: str) -> str:
    """Also how CSV writes a quote."""
    return value.replace('"', '""')


def in_javascript_single_quotes(value: str) -> str:
    return in_json(value).replace("'", "\\'")


def in_javascript_template(value: str) -> str:
    return _SPECIAL_IN_TEMPLATE.sub(r"\\\g<0>", in_json(value))


JAVASCRIPT_QUOTES: Final[dict[str, Speller]] = {
    '"': in_json,
    "'": in_javascript_single_quotes,
    "`": in_javascript_template,
}

# A restore applies at most one speller of each layer, innermost first, and then a script's.
_LAYERS: Final[tuple[tuple[Speller, ...], ...]] = (
    (in_json, in_ascii_json),
    (
        in_shell_single_quotes,
        in_shell_double_quotes,
        in_shell_word,
        in_sql_string,
        in_sql_identifier,
    ),
)
# A longer value would have too many spellings, so it is written only into those of a script's
# strings that escape it as JSON does.
LONGEST_FOR_ANY_SCRIPT: Final = 256


def spellings_of(value: str) -> set[str]:
    """The value's other spellings, less any JSON strings around them, which the masker decodes."""
    spellings = {value}
    if _NEEDS_ESCAPING.search(value):
        in_script = (
            JAVASCRIPT_QUOTES.values() if len(value) <= LONGEST_FOR_ANY_SCRIPT else [in_json]
        )
        for layer in (*_LAYERS, in_script):
            spellings |= {spell(text) for text in spellings for spell in layer}
        spellings |= _as_markup(value)
    url = in_url(value)
    spellings.update((url, url.replace("%20", "+")))
    if "/" in value:
        spellings.add(in_ascii_json(value).replace("/", "\\/"))  # as PHP writes JSON
    spellings.discard(value)
    return spellings


def _as_markup(value: str) -> set[str]:
    """A restore copies these from a file that spelt the value so."""
    escaped = html.escape(value)
    apostrophes = {escaped.replace("&#x27;", mark) for mark in ("&apos;", "&#39;", "&#039;")}
    return {escaped, html.escape(value, quote=False), *apostrophes}
