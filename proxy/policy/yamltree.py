"""Reads a YAML file into plain data, and remembers the line of every key and item.

Every scalar stays the text that was typed, and the schema says what it means. That is what keeps
`off`, `NO`, `007` and `1e3` as their author meant them.
"""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Final

import yaml

from proxy.errors import SetupError

MAX_BYTES: Final = 16 * 2**20  # half a million long terms
MAX_DEPTH: Final = 64
MAX_NODES: Final = 1_000_000

_NULLS: Final = ("", "~", "null", "Null", "NULL")
_QUOTE: Final = "put the value in 'single quotes'"
_SEPARATORS = re.compile(r"[\W_]+")
_PLAIN_KEY = re.compile(r"[a-z][a-z_:-]{0,31}")


def squash(name: str) -> str:
    """A name without its letter case and separators, however its accents are encoded."""
    return _SEPARATORS.sub("", unicodedata.normalize("NFKC", name).casefold())


def describe_key(key: str, value: object) -> str:
    """A key for a message, unless it may be a term or secret that a stray comma made a key."""
    return f"key '{key}'" if value is not None and _PLAIN_KEY.fullmatch(key) else "key"


@dataclass(slots=True)
class Place:
    """Where a value and its parts stand in their file."""

    line: int
    parts: dict[str | int, "Place"] | None = None

    def follow(self, keys: Sequence[str | int]) -> tuple[int, int]:
        """How many of `keys` lead somewhere, and the line where they end."""
        place = self
        for depth, key in enumerate(keys):
            part = place._part(key)
            if part is None:
                return depth, place.line
            place = part
        return len(keys), place.line

    def _part(self, key: str | int) -> "Place | None":
        parts = self.parts or {}
        if key in parts or isinstance(key, int):
            return parts.get(key)
        wanted = squash(key)
        return next((part for name, part in parts.items() if squash(str(name)) == wanted), None)


def read_yaml(path: Path) -> tuple[Any, Place]:
    """The file's one document; None if it has none."""
    text = _read_text(path)
    try:
        return _Builder(path, yaml.parse(text, yaml.CBaseLoader)).document()
    except yaml.MarkedYAMLError as error:
        raise SetupError(_syntax_message(path, text, error)) from None
    except yaml.reader.ReaderError as error:
        line = text.encode().count(b"\n", 0, error.position) + 1
        raise SetupError(f"{path}:{line}: a control character; save as UTF-8 text") from None


def _read_text(path: Path) -> str:
    try:
        with path.open("rb") as file:
            raw = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise SetupError(f"{path}: cannot be read ({error.strerror})") from None
    if len(raw) > MAX_BYTES:
        raise SetupError(f"{path}: larger than {MAX_BYTES >> 20} MB; split it with `extends`")
    try:
        return raw.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = raw.count(b"\n", 0, error.start) + 1
        raise SetupError(f"{path}:{line}: not UTF-8; save the file as UTF-8") from None


def _syntax_message(path: Path, text: str, error: yaml.MarkedYAMLError) -> str:
    lines = text.rstrip().split("\n")
    at = min(error.problem_mark.line if error.problem_mark else 0, len(lines) - 1)
    start = min(error.context_mark.line if error.context_mark else at, at)
    problem = error.problem or "cannot be parsed"
    if "\t" in lines[at][: len(lines[at]) - len(lines[at].lstrip())]:
        fix = "indent with spaces, not tabs"
    elif "\u00a0" in "".join(lines[max(at - 1, 0) : at + 1]):
        fix = "this line or the one before has a no-break space; retype its spaces"
    elif lines[at].startswith("```"):
        fix = "remove the Markdown fence"
    elif "nesting" in problem:
        fix = f"keep to {MAX_DEPTH} levels"
    elif "escape" in problem or "hexdecimal" in problem:
        fix = f"a backslash is special in double quotes, so {_QUOTE}"
    elif start < at and re.search("flow|quoted", error.context or ""):
        fix = f"close the bracket or quote that opens on line {start + 1}"
    else:
        fix = f"check the indentation and the colons; if it holds any of *[]{{}}:@%, {_QUOTE}"
        at = start if "expected ':'" in problem else at
    return f"{path}:{at + 1}: not valid YAML ({problem}); {fix}"


@dataclass
class _Builder:
    path: Path
    events: Iterator[Any]
    # An alias counts as all that it stands for, since whoever reads the data walks it again.
    nodes: int = 0
    characters: int = 0
    deepest: int = 0
    anchors: dict[str, tuple[Any, Place, int, int, int]] = field(default_factory=dict)

    def document(self) -> tuple[Any, Place]:
        found: tuple[Any, Place] = None, Place(1)
        for event in self.events:
            if isinstance(event, yaml.DocumentStartEvent):
                data, place = self._node(next(self.events), 0)
                if data is not None and found[0] is not None:
                    raise self._error(event, "a second document starts here; remove the ---")
                if data is not None:
                    found = data, place
        return found

    def _error(self, event: Any, message: str) -> SetupError:
        return SetupError(f"{self.path}:{event.start_mark.line + 1}: {message}")

    def _count(self, event: Any, nodes: int, characters: int, depth: int) -> None:
        if depth > MAX_DEPTH:
            raise self._error(event, f"nested over {MAX_DEPTH} levels; flatten it")
        self.deepest = max(self.deepest, depth)
        self.nodes += nodes
        self.characters += characters
        if self.nodes > MAX_NODES or self.characters > MAX_BYTES:
            raise self._error(
                event,
                f"over {MAX_NODES:,} values or {MAX_BYTES >> 20} MB, aliases included; use fewer",
            )

    def _node(self, event: Any, depth: int, nulls: Sequence[str] = _NULLS) -> tuple[Any, Place]:
        if isinstance(event, yaml.AliasEvent):
            return self._alias(event, depth)
        if event.tag not in (None, "tag:yaml.org,2002:str"):
            raise self._error(event, f"! starts a YAML tag, and none is supported; {_QUOTE}")
        nodes, characters, deepest = self.nodes, self.characters, self.deepest
        self.deepest = depth
        place = Place(event.start_mark.line + 1)
        data: Any
        if isinstance(event, yaml.ScalarEvent):
            data = None if not event.style and event.value in nulls else event.value
            self._count(event, 1, len(event.value), depth)
        else:
            self._count(event, 1, 0, depth)
            read = self._mapping if isinstance(event, yaml.MappingStartEvent) else self._sequence
            data, place.parts = read(depth + 1)
        if event.anchor:
            if data is None:
                raise self._error(event, f"& starts a YAML anchor, which needs a value; {_QUOTE}")
            size = self.nodes - nodes, self.characters - characters, self.deepest - depth
            self.anchors[event.anchor] = data, place, *size
        self.deepest = max(self.deepest, deepest)
        return data, place

    def _alias(self, event: Any, depth: int) -> tuple[Any, Place]:
        if event.anchor not in self.anchors:
            raise self._error(event, f"* starts a YAML alias, and this has no anchor; {_QUOTE}")
        data, place, nodes, characters, height = self.anchors[event.anchor]
        self._count(event, nodes, characters, depth + height)
        return data, Place(event.start_mark.line + 1, place.parts)

    def _sequence(self, depth: int) -> tuple[list[Any], dict[str | int, Place]]:
        items: list[Any] = []
        places: dict[str | int, Place] = {}
        while not isinstance(event := next(self.events), yaml.SequenceEndEvent):
            # An empty row is nothing, but Null can be a surname.
            item, place = self._node(event, depth, nulls=("",))
            if item is not None:
                places[len(items)] = place
                items.append(item)
        return items, places

    def _mapping(self, depth: int) -> tuple[dict[str, Any], dict[str | int, Place]]:
        items: dict[str, Any] = {}
        places: dict[str | int, Place] = {}
        while not isinstance(event := next(self.events), yaml.MappingEndEvent):
            key, key_place = self._node(event, depth, nulls=())
            if not isinstance(key, str):
                raise self._error(event, f"a key must be text; {_QUOTE}")
            value, place = self._node(next(self.events), depth)
            if key in items:
                raise self._error(
                    event,
                    f"duplicate {describe_key(key, value)}, first on line {places[key].line}; "
                    "join the two",
                )
            items[key], places[key] = value, Place(key_place.line, place.parts)
        if "<<" in items:
            _merge_into(items, places)
        return items, places


def _merge_into(items: dict[str, Any], places: dict[str | int, Place]) -> None:
    """Apply YAML's `<<` key. One that names no maps stays, and is then an unknown key."""
    value, place = items["<<"], places["<<"]
    sources = [(value, place)]
    if isinstance(value, list):
        sources = list(zip(value, (place.parts or {}).values(), strict=True))
    if all(isinstance(source, dict) for source, _ in sources):
        del items["<<"], places["<<"]
        for source, source_place in sources:
            for key, part in (source_place.parts or {}).items():
                items.setdefault(str(key), source[key])
                places.setdefault(key, part)
