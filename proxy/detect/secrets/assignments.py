"""Secrets that follow their name: in settings, code, markup, flags and sentences."""

import re
from collections.abc import Iterator

from proxy.detect.finding import Finding
from proxy.detect.normalized import NormalizedText
from proxy.detect.rule import SHAPES, Rule
from proxy.detect.secrets.judge import (
    PASSWORD_WORDS,
    Kind,
    is_scrambled,
    is_secret,
    kind_of,
    looks_random,
    names_a_secret,
)
from proxy.detect.secrets.values import Span, bare_value, quoted_value

# These words are everywhere in code, so only a promising value makes them a hit.
_COMMON = r"token|key|auth|pass|pwd?|creds?|credentials?|sig|signature|jwt|sess(?:ion)?_?id"
_TRIGGER = (
    rf"(?i:{PASSWORD_WORDS}|secret|api[ _-]?key|requirepass|masterauth|storepass|keypass|bindpw)"
    r"|_(?:TOKEN|KEY|PASS|PWD?|PAT|AUTH|SALT|PEPPER)\b|(?i:[_.-](?:pass|pwd?)\b|\b(?:psk|pwd)\b)"
    rf"""|(?i:(?:{_COMMON})(?:[_-]\w+)?[\\"'*\]]*(?: ?[:=>(]+| +[:=]+| is:?|: \w+ =|)"""
    r"""[ \t\\"'`*]*(?:[:=> "'][a-z_!@#$%^+/.~-]*\d|[:= "'][a-z]{20}))"""
)
# A value is judged by its beginning, and read to its end only if it is a secret.
_JUDGED = 256
_NAME_START = re.compile(r"[\w.-]*")
_NAME_REST = re.compile(r"(?i)mot de passe|api key|[\w-]{1,60}")
_QUALIFIER = re.compile(r"(?i)[a-z]+ \Z")
_TYPE = r"(?:\??:[ ]?&?[\w.]{1,40}(?:\[[\w, ]{1,40}\])?(?:[ ]\|[ ]\w{1,20})?|[ ]string|\[\d{0,4}\])"
_LINK = re.compile(
    rf"""
    (?P<typed>{_TYPE}[ ]=[ ])
    |\\*["']?(?:,?\s{{1,40}}\\*["']?(?i:value)\\*["']?[ ]?[:=][ ]?)(?P<paired>)
    |(?:\\*["'`]|\*\*)?\]?[ \t]{{0,40}}(?P<sign>:=|=>|[?:]=|={{1,3}}|:(?!:))
        (?:\*\*(?=\s))?[ \t]{{0,40}}
        (?:[|>][-+]?(?P<block>[ \f\r]*\n[ ]+)|(?P<below>[\f\r]*\n[ \t]*))?
    |(?P<tag>(?:[ ][^<>\n]{{0,60}})?>(?:<!\[CDATA\[)?)(?=[^<\n]{{1,999}}(?:\]\]>)?</)
    |(?P<call>\(|["'],[ ]?|["']\)[ ](?:or|\|\||\?\?)[ ]|[ ](?:\|\||\?\?)[ ])(?=[bu]?["'])
    |(?P<told>(?:[ ](?:for|of|on|to|fur|von|para|de|du)(?:[ ][\w@.'-]{{1,40}}){{1,4}}?)?
        (?:[ ](?:is|was|ist|lautet|est|es|e|to|as|used[ ]to[ ]be
            |(?:has[ ]been|is|was)[ ](?:re)?set[ ]to)
        (?:[ ](?:now|still|just))?:?|:|[ ]-|'s)[ ]{{1,3}})
    |(?P<space>[ \t]{{1,40}})
    """,
    re.VERBOSE,
)
_SETTER = re.compile(r"(?i)(?:\b|_)(?:set|with)_?[a-z_]*$|^\.?(?:password|apikey)$|\.password$")
_WITH_DEFAULT = re.compile(
    r"""(?i)(?:getenv|environ\.get|\benv|define|setdefault|set\w*|put|header|fetch)\(\s*["']\Z"""
)
# kubectl quotes a Secret's name, and not its content.
_KUBERNETES_SECRET = re.compile(
    r"""[sS]ecret \\?["'][a-z\d.-]{1,253}+\\?["'](?:>| (?:not found|deleted|already exists))"""
)
_DIRECTIVE = re.compile(r"(?:^|\n)[ \t]*(?:ENV |ARG |setx? |setenv |.*configure set )\Z")
_IDENTIFIER = re.compile(r"[*&!@$-]*[A-Za-z_][\w$]*(?:(?:\??\.|->|::)[A-Za-z_]\w*)*[?!]?")
_EXPRESSION = re.compile(r"[*&!@$]?[A-Za-z_][\w$.:>?-]*!?[(\[<]|[(\[{<|\\]|[-!~]+[a-z_(]")
_CODE_WORD = re.compile(
    r"(?:[iuf]\d+|u?int\d*|bool|boolean|bytes|bytearray|char|float|number|object|any|unknown|never"
    r"|list|dict|self|this|new|await|async|lambda|function|not|if|the|a|an|read|write|var|let|args?"
    r"|\w*(?:Str|String|Type|Field|Input|Bytes|Ref|Config|Options|Error|Callback|Key|Token|Info))",
    re.IGNORECASE,
)
_LIST = re.compile(r"""[\[,-]\s{0,40}(?:\\*["'])?([\w+/=-]{20,512})(?:\\*["'])?\s{0,40}""")
_DEFAULT = re.compile(r":?[-=]([^\s{}]{1,200})\}")  # `${DB_PASSWORD:-…}`
_TECHNICAL = re.compile(
    r"(?i)(?:sha|md|utf|base|aes|pbkdf|pkcs|rfc|argon)[-#]?\d|\d+-|(?:\d:)?\d+\.\d+[.+~-]"
)
_LINE_END = re.compile(r"[ \t]*(?:[\r\n\f]|\Z|#)")
_DESCRIPTION = re.compile(
    r"\w+(?:ed|ing|ly|ble|ive|ent|ect|lid|ory|ary|less|ious)|wrong|weak"
    r"|strong|secure|safe|short|long"
    r"|bad|good|fine|ok|okay|right|blank|gone|lost|same|set|reset|old|new|known|given|shown|stolen"
    r"|here|there|below|above|secret|private|simple|easy|hard|this|that|it|one|unique|forgotten"
    r"|falsch|abgelaufen|sicher|weg|korrekt|ungultig"
)


def _name_at(text: str, at: int) -> Span:
    lead = _NAME_START.match(text[max(0, at - 60) : at][::-1])
    rest = _NAME_REST.match(text, at + (text[at] == "."))
    return at - (lead.end() if lead else 0), rest.end() if rest else at


def _read(source: NormalizedText, start: int, end: int) -> Iterator[Finding]:
    text = source.ascii
    first, last = _name_at(text, start)
    link = _LINK.match(text, last)
    if not link:
        return
    name = text[first:last]
    before = text[max(0, first - 40) : first]
    if name.lower() in ("key", "token") and (qualifier := _QUALIFIER.search(before)):
        name = qualifier[0] + name
    if name[-1] in "sS" and link["sign"] and _LIST.match(text, link.end()):
        yield from _listed(text, link.end(), name[:-1])
    kind = kind_of(name)
    if kind and before.endswith("${") and (default := _DEFAULT.match(text, last)):
        if is_secret(kind, default[1], name):
            yield Finding(*default.span(1), "secret")
        return
    if kind is None or before.endswith(("{{", "${")) or name.startswith("--no-"):
        return
    if _KUBERNETES_SECRET.match(text, first):
        return
    if link["call"] and not (
        _SETTER.search(name) if link["call"] == "(" else _has_default(link["call"], before)
    ):
        return
    if link["tag"]:
        span = (link.end(), _tag_end(text, link.end())) if before.endswith(("<", ":")) else None
    else:
        span = _value(source, link, kind, name, before)
    if span and is_secret(kind, text[span[0] : span[1]], name):
        if span[1] - span[0] > _JUDGED - 16 and not link["tag"]:
            whole = quoted_value(source, link.end(), len(text))
            span = whole or bare_value(source, link, before, len(text))
        yield Finding(*span, "secret")


def _listed(text: str, at: int, name: str) -> Iterator[Finding]:
    """The generated values in a list such as `"api_keys": ["…", "…"]`."""
    if kind_of(name) in (None, Kind.KEY):
        return
    while (item := _LIST.match(text, at)) and is_secret(Kind.KEY, item[1], name.upper()):
        yield Finding(*item.span(1), "secret")
        at = item.end()


def _has_default(call: str, before: str) -> bool:
    return "," not in call or bool(_WITH_DEFAULT.search(before))


def _tag_end(text: str, start: int) -> int:
    return start + len(text[start : text.index("<", start)].removesuffix("]]>").rstrip())


def _value(
    source: NormalizedText, link: re.Match[str], kind: Kind, name: str, before: str
) -> Span | None:
    """The literal after `link`, unless it is code or the next word of a sentence."""
    text = source.ascii
    if link["below"] and not re.search(r"(?:^|\n)[ \t]*\Z|(?i:my|your|the) \Z", before):
        return None
    if quoted := quoted_value(source, link.end(), _JUDGED):
        opens_string = before.endswith(text[quoted[0] - 1]) and text[link.start()] not in "\"'\\"
        return None if opens_string and link["paired"] is None else quoted
    if link["typed"] or link["call"] or link["sign"] in ("==", "===", ":=", "=>"):
        return None
    span = bare_value(source, link, before, _JUDGED)
    value = text[span[0] : span[1]]
    if kind is Kind.PASSWORD and not value.startswith("-") and is_scrambled(value):
        return span
    if link["space"] and (name.startswith("-") or _DIRECTIVE.search(before)):
        found = not value.startswith(("-", "[")) and not (value.isupper() and value.isalpha())
        found = found and not (value.isalpha() and _is_plain_word(text, span))
    elif link["space"] or link["told"] or link["below"]:
        found = _is_spoken(text, span, kind, link, before)
    else:
        found = _is_literal(text, span, name, link, before)
    return span if found else None


def _is_plain_word(text: str, span: Span) -> bool:
    """A word after a flag that goes on as a sentence: "use --password to log in"."""
    is_about_flag = text.startswith(("option", "argument", "parameter", "flags"), span[0])
    goes_on = re.match(r" [a-z]", text[span[1] : span[1] + 2])
    return is_about_flag or bool(goes_on) or span[1] - span[0] < 5


def _is_spoken(text: str, span: Span, kind: Kind, link: re.Match[str], before: str) -> bool:
    value = text[span[0] : span[1]]
    if _EXPRESSION.match(value) or re.search(r"=.|:$|://|``", value.rstrip("=")):
        return False
    if kind is not Kind.PASSWORD:
        return looks_random(value) and not re.fullmatch(r"[\w.]*\.[a-z_]+", value)
    if value.isdigit():
        return len(value) > 3 and (not link["space"] or len(value) > 5)
    if re.search(r"[A-Za-z].*[\d!@#$%^&*]|[\d!@#$%^&].*[A-Za-z]{3}", value.rstrip("!*")):
        return len(value) > 5 and not _TECHNICAL.match(value)
    # A plain word counts only where someone states their password and stops.
    stated = link["told"] and re.search(
        r"(?i)\b(?:my|our|his|her|mein|wi-?fi|admin) (\w+ )?\Z", before
    )
    stops = re.match(r"[.,!]|\s*$| and |[\r\n]", text[span[1] : span[1] + 5])
    return bool(stated and stops and len(value) > 4 and not _DESCRIPTION.fullmatch(value.lower()))


def _is_literal(text: str, span: Span, name: str, link: re.Match[str], before: str) -> bool:
    """Whether an unquoted value is data, as in an env or YAML file, and not code."""
    value = text[span[0] : span[1]]
    tight = link[0] == "="
    if tight and (name.isupper() or name.startswith("-") or before.endswith(("?", "&", ";"))):
        return not re.match(r"[\w.]+[(\[](?:[\"')]|\w*[)\]]?$)|[a-z_]+\.[\w.]*[A-Za-z_]$", value)
    if re.match(r"(?:null|true|false|undefined);|[A-Z][a-z]+\.(?!\d)", text[span[0] : span[1] + 1]):
        return False
    if _EXPRESSION.match(value) and not re.search(r"\d.*[!#$%@^]|[!#$%@^].*\d", value):
        return False
    if not _IDENTIFIER.fullmatch(value):
        return not re.fullmatch(r"-?\d{1,3}|0x[0-9a-fA-F]{1,8}|.*[=:]", value) or looks_random(
            value
        )
    if looks_random(value) and "." not in value:
        return True
    if re.search(r"\.[A-Za-z_]\w*[A-Za-z_]$|::|->|^[*&_]", value) or _CODE_WORD.fullmatch(value):
        return False
    in_code = text[span[1] : span[1] + 1] in (",", ")", ";") or name.startswith(("self.", "this."))
    is_numbered = value[-1].isdigit() and (not in_code or _is_numbered_word(value, link))
    if re.search(r"\d\d|\d[A-Za-z]|!$", value) or is_numbered:
        return "_" not in value or not (in_code or names_a_secret(value.rstrip("0123456789")))
    return not in_code and _is_plain_setting(text, span, name, link, before)


def _is_numbered_word(value: str, link: re.Match[str]) -> bool:
    """As in "password: hunter2, user: me", where a variable would be named for what it holds."""
    word = value[:-1]
    return link["sign"] == ":" and len(word) > 5 and word.isalpha() and not names_a_secret(word)


def _is_plain_setting(text: str, span: Span, name: str, link: re.Match[str], before: str) -> bool:
    """Whether a plain word is all that its line assigns, and does not read as a variable."""
    value = text[span[0] : span[1]]
    if not _LINE_END.match(text, span[1]) or len(value) < 4:
        return False
    is_property = link[0] == "=" and "." in name and before[-1:] in ("", "\n")
    if is_property and re.fullmatch(r"[a-z]+[A-Z][A-Za-z]+", value):
        return not names_a_secret(value)
    if _DESCRIPTION.fullmatch(value.lower()):
        return False
    if link["sign"] == "=" and link[0] != "=" and before.endswith((" ", "\t")):
        return False  # indented, as a statement is
    if re.search(r"\b(?:if|not|for|in|and|or|param|type|case|lambda) \Z", before):
        return False
    is_variable = "_" in value or re.match(r"[a-z]+[A-Z]", value)
    return not (is_variable and (names_a_secret(value) or link["sign"] == "="))


RULES = (Rule(_TRIGGER, _read, SHAPES),)
