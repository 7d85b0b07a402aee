"""What a heading or a key says about the values under it: a column `ssn` holds SSNs."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from enum import Enum, auto
from functools import lru_cache
from itertools import compress
from typing import Final, NamedTuple

from proxy.detect import languages
from proxy.detect.addresses.words import STREET_ENDING
from proxy.detect.finding import Finding
from proxy.detect.labels import ValueReader, first_value
from proxy.detect.normalized import NormalizedText, to_ascii
from proxy.detect.secrets import secret_field
from proxy.detect.secrets.judge import kind_of
from proxy.detect.spreadsheets import as_date, as_typed
from proxy.pacing import paced

_LONGEST_HEADING: Final = 80
_MOST_WORDS: Final = 7
_WORDS_OF_A_SENTENCE: Final = 5
_SHORTEST_PART: Final = 3
_LONGEST_READ: Final = 300  # of a cell; no labelled value but a secret is longer

_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+")
_REMARK = re.compile(r" *[(\[].*[)\]]$")  # "DOB (dd/mm/yyyy)"
_WRAPPING = re.compile(r"""=?["'`*]*+(?P<value>.*?)["'`*]*""", re.DOTALL)
_NAME = re.compile(
    r"(?:[^\W\d_]|[\u0300-\u036f\u0900-\u097f])(?:[^\d_@/\\:;(){}\[\]<>=+*?!|\n]){0,80}"
)
_STREET = re.compile(r"(?=.*(?:\d|, [A-Z]))(?=.*[^\W\d_]{3})[^\s@=:]* [^@=:]*", re.DOTALL)
_STREET_ALONE = re.compile(
    rf"[A-Z][\w.' -]{{2,40}}(?:{STREET_ENDING}| (?:Street|St|Road|Rd|Avenue|Ave|Lane|Drive))\.?"
)
_SENTENCE = re.compile(r"\S+ [a-z]+ [a-z]+[ .]")
_FEWEST_DIGITS: Final = 5
_MARKS: Final = "\"'`*"  # of quoting and emphasis
_MARKUP = re.compile(r"</?(?:b|i|em|strong|br ?/?)>|&nbsp;")
_HEX_ESCAPE = re.compile(r"\\x[0-9a-fA-F]{2}")  # as PyYAML and Python write an accent


def _spellings(*lists: str) -> frozenset[str]:
    return frozenset(_squeezed(word) for name in lists for word in languages.words(name))


def _squeezed(words: str) -> str:
    return re.sub(r"[\W_]", "", words.casefold())


_NAME_HEADINGS: Final = _spellings("names.labels", "columns.names") | {
    f"{kind}name" for kind in _spellings("names.kinds")
}
_PEOPLE_HEADINGS: Final = _spellings("columns.people")
_OTHER_HEADINGS: Final = _spellings("names.other_columns")
_STREET_HEADINGS: Final = _spellings("labels.address", "columns.streets")
_PASSWORD_HEADINGS: Final = _spellings("columns.passwords")
_QUALIFIERS: Final = _spellings("columns.qualifiers")
_FIRST_WORDS: Final = _spellings("columns.first_words")
_LAST_WORDS: Final = _spellings("columns.last_words")
_ABBREVIATIONS: Final = dict(
    pair.split(" for ") for pair in languages.words("columns.abbreviations")
)


class People(Enum):
    """Whether a column holds names of people."""

    ALWAYS = auto()  # `first_name`
    PERHAPS = auto()  # `name` may be of products, so it counts only if most cells are people
    NEVER = auto()  # `city`, where "Florence" is no person


class Heading(NamedTuple):
    """What can stand under one heading."""

    readers: Sequence[ValueReader] = ()
    secret_key: str = ""  # the heading, if it names a secret
    people: People | None = None
    is_street: bool = False


class HeadingReader:
    """Knows the headings that announce values, and reads the cells under them."""

    def __init__(
        self,
        readers_of_key: Callable[[str], Sequence[ValueReader]],
        types_off: frozenset[str],
        *,
        finds_names: bool,
    ) -> None:
        self._readers_of_key = readers_of_key
        self._types_off = types_off
        self._finds_names = finds_names
        self._heading_of = lru_cache(maxsize=4096)(self._work_out)

    def heading(self, key: str) -> Heading | None:
        is_short = len(key) <= _LONGEST_HEADING and key.count(" ") < _MOST_WORDS
        return self._heading_of(key) if is_short else None

    def heading_under(self, outer: str, key: str) -> Heading | None:
        """The heading of a key that means little by itself: `home` under `phone`, or an index."""
        if key.isdigit() or _squeezed(key) in _QUALIFIERS:
            return self.heading(outer)
        is_part_of_name = _squeezed(outer) == "name" and f"{_squeezed(key)}name" in _NAME_HEADINGS
        return self.heading(f"{key} name") if is_part_of_name else None

    def announces_values(self, key: str) -> bool:
        heading = self.heading(key)
        return heading is not None and heading.people is not People.NEVER

    def _work_out(self, key: str) -> Heading | None:
        key = _REMARK.sub("", key)
        if heading := self._exactly(key):
            return heading
        words = _WORD.findall(to_ascii(key))
        in_full = _in_full(words)
        if in_full != words and (heading := self._exactly("_".join(in_full))):
            return heading
        while len(words) > 1 and (words[-1].isdigit() or words[-1].lower() in _QUALIFIERS):
            words.pop()  # "Phone 1 - Value"
            heading = self._exactly(" ".join(words))
            if heading and heading.people in (None, People.ALWAYS):
                return heading
        return None

    def _exactly(self, key: str) -> Heading | None:
        """The last words of a heading say what it holds: "Customer phone no."."""
        words = [word.lower() for word in _WORD.findall(key)] if key.isascii() else key.split()
        endings = [_squeezed("".join(words[first:])) for first in range(len(words))]
        readers, people = self._readers_of_key(key), self._people(endings)
        heading = Heading(
            readers,
            _secret_key(key, words),
            None if readers and people is People.NEVER else people,
            not _STREET_HEADINGS.isdisjoint(endings),
        )
        return heading if any(heading) else None

    def _people(self, endings: list[str]) -> People | None:
        if not endings or not self._finds_names:
            return None
        if any(ending.removesuffix("s") in _NAME_HEADINGS for ending in endings[:2]):
            return People.ALWAYS
        if not _PEOPLE_HEADINGS.isdisjoint(endings):
            return People.PERHAPS
        return People.NEVER if endings[0] in _OTHER_HEADINGS else None

    def find(self, heading: Heading, values: Sequence[str], named: int) -> list[Finding | None]:
        """The finding in each cell of a column, of which `named` hold a name already."""
        findings = [_read(heading, value) for value in paced(values)]
        findings = _with_odd_ones(findings, values)
        if heading.people:
            findings = _with_names(findings, values, heading.people, named)
        return [f if f and f.type not in self._types_off else None for f in findings]


def _in_full(words: list[str]) -> list[str]:
    """The words of a column that a database names `BRTH_DT` or `HOMEPHONE`."""
    if len(words) == 1:
        words = _taken_apart(words[0])
    return [_ABBREVIATIONS.get(word.lower(), word) for word in words]


def _taken_apart(word: str) -> list[str]:
    lower = word.lower()
    for cut in range(_SHORTEST_PART, len(word) - 1):
        if lower[:cut] in _FIRST_WORDS or lower[cut:] in _LAST_WORDS:
            return [lower[:cut], lower[cut:]]
    return [word]


def _secret_key(key: str, words: list[str]) -> str:
    if words and words[-1] in _PASSWORD_HEADINGS:
        return "password"
    if len(words) >= _WORDS_OF_A_SENTENCE and " " not in key:
        key = key.rpartition(".")[2]  # `javax.jdo.option.ConnectionPassword`
        words = _WORD.findall(key)
    return key if len(words) < _WORDS_OF_A_SENTENCE and kind_of(to_ascii(key)) else ""


def _whole(value: str, type_name: str) -> Finding:
    return Finding(0, len(value), type_name)


def _unwrapped(value: str, type_name: str) -> Finding:
    start = len(value) - len(value.lstrip(_MARKS))
    return Finding(start, len(value.rstrip(_MARKS)), type_name)


def _with_names(
    findings: list[Finding | None], values: Sequence[str], people: People, named: int
) -> list[Finding | None]:
    from proxy.detect.names.words import could_be_name  # its package loads numpy and a model

    are_names = [_is_spelt_like_a_name(value.strip(_MARKS)) for value in paced(values)]
    if people is People.PERHAPS and 2 * named < max(sum(are_names), 1):
        return findings
    bare = [value.strip(_MARKS) for value in values]
    likely = sum(map(could_be_name, paced(compress(bare, are_names))))
    among_names = people is People.ALWAYS and 2 * likely >= sum(are_names)
    return [
        _unwrapped(value, "person")
        if is_name and could_be_name(words, among_names=among_names)
        else finding
        for value, words, is_name, finding in zip(values, bare, are_names, findings, strict=True)
    ]


def _is_spelt_like_a_name(value: str) -> bool:
    value = " ".join(_MARKUP.sub(" ", _HEX_ESCAPE.sub("x", value[:_LONGEST_READ])).split())
    if value in _PEOPLE_HEADINGS or value in _NAME_HEADINGS:
        return False  # `first_name: person` says what the field is
    return _NAME.fullmatch(value) is not None and value.count(" ") < 6 and value != "NaN"


def _read(heading: Heading, value: str) -> Finding | None:
    if (
        heading.secret_key
        and not _SENTENCE.match(value)
        and secret_field(heading.secret_key, value)
    ):
        return _whole(value, "secret")
    if not (heading.readers or heading.is_street):
        return None
    wrapped = _WRAPPING.fullmatch(value[:_LONGEST_READ])
    assert wrapped  # every part is optional
    start, end = wrapped.span("value")
    for meant in as_typed(wrapped["value"]):
        if found := _read_text(heading.readers, meant):
            return found._replace(start=start, end=end)
    if found := _read_text(heading.readers, wrapped["value"]):
        return found._replace(start=start + found.start, end=start + found.end)
    date = as_date(wrapped["value"])
    if date and (found := _read_text(heading.readers, date)) and found.type == "dob":
        return found._replace(start=start, end=end)
    if heading.is_street and len(value) < _LONGEST_READ and _is_street(value):
        return _whole(value, "address")
    return None


def _is_street(value: str) -> bool:
    """A street with its number, or without one where the number has a column of its own."""
    return bool(_STREET.fullmatch(value) or _STREET_ALONE.fullmatch(to_ascii(value)))


def _read_text(readers: Sequence[ValueReader], value: str) -> Finding | None:
    """What a reader finds at the start of a value, as if its label stood right before it."""
    source = NormalizedText(f" {value}\n")
    found = first_value(readers, source, 1, True)
    if found is None or found.end <= 1:
        return None
    start, end = source.original_span(max(found.start, 1), found.end)
    start, end = start - 1, min(end - 1, len(value))
    return found._replace(start=start, end=end) if start < end else None


def _with_odd_ones(findings: list[Finding | None], values: Sequence[str]) -> list[Finding | None]:
    """Where most cells are of one type, so is a number that is mistyped or cut off."""
    types = Counter(finding.type for finding in findings if finding)
    if not types or 2 * types.total() < len(values) or types.total() == len(values):
        return findings
    [(commonest, _)] = types.most_common(1)
    model = next(finding for finding in findings if finding and finding.type == commonest)
    return [
        finding or (model._replace(start=0, end=len(value)) if _is_number(value) else None)
        for finding, value in zip(findings, values, strict=True)
    ]


def _is_number(value: str) -> bool:
    digits = sum(map(str.isdigit, value[:_LONGEST_READ]))
    return digits >= _FEWEST_DIGITS and 2 * digits >= len(value)
