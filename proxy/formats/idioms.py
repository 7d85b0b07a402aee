"""Set phrases of code and tools that give one value its key, such as `setLastName("Frey")`."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from proxy.formats.cells import Cell, Format, Source, line_end, line_start, trimmed
from proxy.formats.literals import Literal, is_code, is_filled_in, quoted
from proxy.formats.records import PART_OF_NAME_HINT, TELLING_KEY_HINT

_KEY = r"(?<![\w-])(?P<key>[A-Za-z_][\w-]{0,63}+)"
_QUOTED_KEY = r"""["'](?P<key>[\w -]{1,64}+)["']"""
_STRING_NEXT = r"""b?(?=["'])"""
# These calls take the value itself. Most others, like `form.get("password")`, take its name.
_WRAPPER = (
    r"(?:(?:\w+(?:\.|::))?(?i:(?:(?:get_|generate_)?password_)?hash(?:_?password|pw|sync)?|b?crypt"
    r"|encrypt|(?<=encoder\.)encode|make_password|secretstr|md5|sha1|sha256)|Hash::make|BCrypt::Password\.create"
    r"|String::from|Some|Optional\.of|(?:aws\.|new )String|\[\]byte)\("
)
_ASKS = "(?i:get|read|ask|prompt|fetch|load|require)"  # these take a name or a question
_FILLS_IN = r"(?:fill|type|send_?[kK]eys|setValue)"
# The last word of a selector or a label: `#user-password`, `[name="dob"]`, `Date of birth`.
_FIELD = r"""["'#.=](?P<key>\w[\w -]{0,63}+)["'\]]{1,3}+"""


class _Idiom(NamedTuple):
    hint: str  # for RE2
    lead: str  # has the group `key`, and ends where the value or its quote begins


_IDIOMS = (
    # password: await bcrypt.hash('…'), last_name: String::from("…")
    _Idiom(
        rf"""{TELLING_KEY_HINT}\w*["']? ?(?:[:=]|=>|:=) ?(?:await |new )?[\w.:(\[\]]+\(b?["']""",
        rf"""{_KEY}["']? ?(?::=|=>|[:=]) ?(?:await )?(?:{_WRAPPER}){{1,3}}{_STRING_NEXT}""",
    ),
    # user.setLastName("…"), builder.lastName("…"), and FactoryBot's last_name { "…" }
    _Idiom(
        rf"""(?:{PART_OF_NAME_HINT}|Password|[sS]sn|[dD]ob)(?:\(| \{{ )["']""",
        rf"""(?:\.(?!{_ASKS})(?:[sS]et_?|[wW]ith_?)?|(?<![\w.])(?=\w++ \{{))"""
        rf"(?P<key>\w{{1,64}}+)(?:\(| \{{ ){_STRING_NEXT}",
    ),
    # 'last_name' => '…', and user["last_name"] = "…"
    _Idiom(
        rf"""{PART_OF_NAME_HINT}["'](?: *=>|\] =) *["']""",
        rf"{_QUOTED_KEY}(?: *+=>|\] =) *+{_STRING_NEXT}",
    ),
    # map.put("last_name", "…"), and ["last_name", "…"] as Rails logs it; a list of keys is neither
    _Idiom(
        rf"""{PART_OF_NAME_HINT}", "[A-Z?]""",
        rf"""[(\[]{_QUOTED_KEY}, (?="[^\W\d_a-z][^"]{{0,80}}+"[)\]])""",
    ),
    # ["serve", "--password", "…"]
    _Idiom(
        rf"""["']--[\w-]*{TELLING_KEY_HINT}["'], ?["']""",
        r"""["']--(?P<key>[\w-]{1,64}+)["'], ?(?=["'][^-])""",
    ),
    # A browser test: getByLabel('Password').fill('…'), page.fill('#dob', '…'), and Capybara
    _Idiom(
        rf"""\)\.{_FILLS_IN}\(["']""",
        rf"{_FIELD}(?: ?\}})?\){{1,2}}\.{_FILLS_IN}\({_STRING_NEXT}",
    ),
    _Idiom(
        r"""\.(?:fill|type)\(["']|fill_in ["']""",
        rf"(?:\.(?:fill|type)\(|fill_in )[^,]{{0,60}}?{_FIELD}, (?:with: )?{_STRING_NEXT}",
    ),
    # A browser's snapshot: textbox "Date of birth" [ref=e14]: …
    _Idiom(
        r'textbox "',
        r'textbox "(?P<key>[^"*:]{1,64}+)[*:]?"(?: \[[^\]]{1,30}+\])*+(?:: | value=)',
    ),
    # Terraform's plan: password = "old" -> "new"
    _Idiom(r'[^(\s]" -> "', rf'{_KEY}"? ++= "[^"]{{0,500}}+" -> (?=")'),
    # PHP's print_r: [password] => …
    _Idiom(r"\w\] => ", r"^ *+\[(?P<key>\w{1,64}+)(?::\w++)?\] => (?!Array|\w++ Object)"),
    # LDIF, with a value in base64: userPassword:: …
    _Idiom(r"Password:: ", r"^(?P<key>\w{1,64}+):: "),
    # MySQL: Duplicate entry '…' for key 'users.phone'
    _Idiom(
        r"Duplicate entry '",
        r"entry (?='[^']{1,200}+' for key '(?:\w++\.)?(?P<key>\w{1,64}?)(?i:_unique|_key|_idx)?')",
    ),
    # SELECT '…' AS dob
    _Idiom(
        rf"' (?:AS|as) \w*{TELLING_KEY_HINT}",
        r"(?<=[ ,(])(?='[^']{1,200}+' (?:AS|as) (?P<key>\w{1,64}+))",
    ),
)
# These are matched from the start of a line, and have their value on a later one.
_LONG_IDIOMS = (
    # Terraform: variable "db_password" { default = "…" }
    _Idiom(
        rf'^variable "[\w-]*{TELLING_KEY_HINT}',
        r'variable "(?P<key>[\w-]++)" \{[^{}]{0,500}?\n[ \t]*+default *+= ',
    ),
    # PHP's var_dump: ["password"]=> above string(9) "…"
    _Idiom(r'"\]=>\r?\n *string\(', r' *+\["(?P<key>\w++)"\]=>\r?\n *+string\(\d++\) '),
    # Pydantic's error, under the name of its field
    _Idiom(
        r"^[\w.]+\r?\n  [A-Z].*input_value='",
        r"(?:\w++\.)*+(?P<key>\w++)\r?\n  [^\n]{0,300}?input_value=(?=')",
    ),
    # A field of a multipart form
    _Idiom(
        r'form-data; name="',
        r'(?i:content-disposition): form-data; name="(?P<key>[\w-]++)"\r?\n\r?\n(?!--)',
    ),
)
_LEADS = [re.compile(idiom.lead, re.MULTILINE) for idiom in _IDIOMS]
_LONG_LEADS = [re.compile(idiom.lead) for idiom in _LONG_IDIOMS]
_GIT_USER_HINT = r"""(?:^|\s)user\.name(?:=| ["'])[A-Z?]"""
_GIT_USER = re.compile(r"""\buser\.name(?:=| (?=["']))(?=["']?[^\W\d_a-z]\w*+ \w)""")


def _read(source: Source) -> Iterator[Cell]:
    text, at = source.text, 0
    while (hint := source.next_hint(at)) is not None:
        start, end = line_start(text, hint), line_end(text, hint)
        at = end + 1
        for key, value_start, limit in _keys_in_line(text, start, end):
            if source.is_heading(key) and (value := _value(text, value_start, limit)):
                yield Cell(value.start, value.end, (key,), value.codec)


def _keys_in_line(text: str, start: int, end: int) -> Iterator[tuple[str, int, int]]:
    """Each key, where its value starts, and how far that may reach."""
    for pattern in _LEADS:
        for lead in pattern.finditer(text, start, end):
            yield lead["key"].strip(), lead.end(), end
    for pattern in _LONG_LEADS:
        if found := pattern.match(text, start):
            yield found["key"], found.end(), line_end(text, found.end())
    if user := _GIT_USER.search(text, start, end):
        yield "full name", user.end(), end


def _value(text: str, start: int, limit: int) -> Literal | None:
    string = quoted(text, start, limit)
    value = string or Literal(*trimmed(text, start, limit))
    written = text[value.start : value.end]
    return value if is_filled_in(written) and (string or not is_code(written)) else None


_HINTS = [idiom.hint for idiom in (*_IDIOMS, *_LONG_IDIOMS)]
FORMAT = Format(_read, "|".join([*_HINTS, _GIT_USER_HINT]))
