"""What a policy file may hold."""

import re
from collections.abc import Callable
from difflib import get_close_matches
from functools import partial
from typing import Annotated, Any, Final, Literal, Self

from phonenumbers import SUPPORTED_REGIONS
from pydantic import AfterValidator, BeforeValidator, Field, WithJsonSchema, model_validator

from proxy.detect.custom import check_pattern, compile_pattern
from proxy.policy import values
from proxy.policy.attachments import AttachmentRules, AttachmentSetting
from proxy.policy.document import Section
from proxy.policy.fields import WITHHOLD, field_segments
from proxy.policy.typenames import BUILT_IN_TYPES, CUSTOM, GROUPS, type_name
from proxy.policy.values import NO, YES, Map, Names, OptionalText, Phrases, Text, choice, text

# Both run from the weakest action to the strictest.
ModelAction = Literal["allow", "token", "redact", "block"]
DisplayAction = Literal["full", "partial", "token", "redact"]
ToolAccess = Literal["any", "listed"]
Denied = Literal["block", "redact", "partial", "token"]
Expectation = Literal["allow", "block", "redact", "partial", "token"]
Syntax = Literal["shell", "sql", "javascript"]
Refusals = Literal["error", "reply"]
ScanReplies = Literal["off", "display", "redact"]
NamesLevel = Literal["off", "fast", "thorough"]
NotePlace = Literal["system", "user"]
Style = Literal["capability", "short"]
Scope = Literal["request", "key"]
Hint = Literal["gender", "formality", "language", "part_of"]
Mode = Literal["enforce", "observe"]

FORCED: Final = "forced"  # in `output_tools`: whichever tool the request's `tool_choice` names
HOST: Final = re.compile(r"[\w-]+(\.[\w-]+)*")
_ROUTE = re.compile(r"(GET|POST|PUT|PATCH|DELETE|HEAD|OPTIONS|\*)\s+(/[^\s?#]*)", re.IGNORECASE)
_SLASHED = re.compile(r"/(?:[^/\\]|\\.)+/[gimsu]*")
_REGEX_FOR_GLOB = re.compile(r"^\^|\$$|(?:^|[_-])\.[*+]|\\")
_MOST_SAMPLES: Final = 10_000
_NOTES: Final = ("auto", "always", "never")


def _region(value: object) -> str:
    region = text(value).upper()
    if region not in SUPPORTED_REGIONS:
        fix = "did you mean 'GB'?" if region == "UK" else "use a country code such as US, GB or DE"
        raise ValueError(f"unknown region; {fix}")
    return region


def _note(value: object) -> str:
    note = text(value)
    word = note.lower()
    if word in (*NO, "none"):
        return "never"
    if word in YES:
        return "always"
    if word in _NOTES:
        return word
    if " " not in note and (close := get_close_matches(word[:20], _NOTES, n=1)):
        raise ValueError(f"too short to be a note; did you mean '{close[0]}'?")
    return note


def _without_slashes(value: object) -> str:
    pattern = text(value)
    if _SLASHED.fullmatch(pattern):
        raise ValueError(
            r"leave out the slashes around a pattern, and write (?i) before it to ignore case;"
            r" if the first slash is meant, write \/"
        )
    return pattern


def _sample_count(value: object) -> int:
    count = 0 if text(value).lower() in ("0", *NO) else values.count(value)
    if count > _MOST_SAMPLES:
        raise ValueError(f"expected at most {_MOST_SAMPLES}")
    return count


def _pattern(value: object) -> str:
    pattern = _without_slashes(value)
    check_pattern(pattern)
    return pattern


def _allow_pattern(value: object) -> str:
    pattern = _without_slashes(value)
    compile_pattern(pattern)
    return pattern


def _route(value: object) -> str:
    if not (match := _ROUTE.fullmatch(text(value))):
        raise ValueError("expected a method and a path, such as POST /v1/audio/transcriptions")
    return f"{match[1].upper()} {match[2].rstrip('/')}"


def _host(value: object) -> str:
    host = text(value).lower().removesuffix(".")
    if not HOST.fullmatch(host.removeprefix("*.")):
        raise ValueError(
            "expected a host with no scheme, port or path: crm.acme.example or '*.acme.example'"
        )
    return host


def _keyed_by(name_of: Callable[[str], str]) -> BeforeValidator:
    def read(value: object) -> dict[str, Any]:
        renamed: dict[str, Any] = {}
        for key, item in values.as_map(value).items():
            try:
                name = name_of(key)
            except ValueError as error:
                raise ValueError(error.args[0], key) from None
            if name in renamed:
                raise ValueError(f"duplicate key '{name}', in two spellings; join the two", key)
            renamed[name] = item
        return renamed

    return BeforeValidator(read)


def _field_name(name: str) -> str:
    if "*" in re.sub(r"\[\*\]|(?<=\.)\*(?=\.)", "", name) or "," in name:
        raise ValueError("a field rule takes no wildcard or list; give each field its own line")
    if not field_segments(name):
        raise ValueError("a field's name needs a letter")
    return name


def _field_action(value: object) -> str:
    if isinstance(value, dict):
        raise ValueError("expected a type; write a nested field as a dotted path: user.name")
    return type_name(value, also=(WITHHOLD,))


def _tool_name(name: str) -> str:
    if "," in name or "|" in name:
        raise ValueError("a rule is for one tool or glob; give each its own line")
    if _REGEX_FOR_GLOB.search(name):
        raise ValueError("a tool's rule takes a glob, not a regular expression: write send_*")
    return text(name)


def _argument_name(value: object) -> str:
    """A name that can never match would leave its argument unguarded."""
    name = text(value)
    if re.search(r"[*,]|\[\d+\]|^\$\.", name.replace("[*]", "")):
        raise ValueError(
            "expected one argument's name or dotted path, with no wildcard or index: items.card"
        )
    return name


def _allowed(entries: tuple[str, ...]) -> tuple[str, ...]:
    if any(re.match(r"\*?@[\w-]+\.|\*\.\w|[^@\s]+@\*", entry) for entry in entries):
        raise ValueError(
            "`allow` takes whole values, with no wildcard or domain; list each one, "
            "or write a pattern under `allow_patterns`"
        )
    return entries


def _type_schema(*also: str) -> dict[str, Any]:
    custom = {"type": "string", "pattern": f"^{CUSTOM}[a-z][a-z0-9_]{{0,31}}$"}
    return {"anyOf": [{"enum": [*BUILT_IN_TYPES, *also]}, custom]}


Pattern = Annotated[str | None, BeforeValidator(values.optional(_pattern))]
TypeList = Names[
    Annotated[
        str, BeforeValidator(partial(type_name, also=GROUPS)), WithJsonSchema(_type_schema(*GROUPS))
    ]
]
FieldAction = Annotated[
    str,
    BeforeValidator(_field_action),
    WithJsonSchema(_type_schema(WITHHOLD)),
]


class Detect(Section):
    """How hard to look."""

    names: Annotated[NamesLevel, choice(NamesLevel, dict.fromkeys(NO, "off"))] = "fast"
    regions: Names[Annotated[str, BeforeValidator(_region)]] = ("US", "GB", "DE")
    model: OptionalText = None


class Tokens(Section):
    """What tokens look like and how long they last."""

    style: Annotated[Style, choice(Style)] = "capability"
    scope: Annotated[Scope, choice(Scope)] = "request"
    corpus: OptionalText = None
    ttl: values.Duration = values.DAY
    note: Annotated[str, BeforeValidator(_note, json_schema_input_type=str | bool)] = "auto"
    note_in: Annotated[NotePlace, choice(NotePlace)] = "system"
    hints: Names[Annotated[Hint, choice(Hint, {"part-of": "part_of"})]] = ()


class Review(Section):
    """How many samples of findings are kept for `coatcheck review`, and for how long."""

    samples: Annotated[int, BeforeValidator(_sample_count)] = 0
    ttl: values.Duration = 7 * values.DAY


class TypeRule(Section):
    """What the model and a person get of one type, and for a custom type, how it is found."""

    model: Annotated[ModelAction, choice(ModelAction)] = "token"
    display: Annotated[DisplayAction, choice(DisplayAction)] = "full"
    tools: Annotated[ToolAccess | None, choice(ToolAccess)] = None
    pattern: Pattern = Field(None, repr=False)
    group: Annotated[
        str | None, BeforeValidator(values.optional(text), json_schema_input_type=str | int | None)
    ] = None
    terms: Phrases = Field((), repr=False)
    examples: Phrases = Field((), repr=False)


class Tool(Section):
    """The types that a tool gets."""

    restore: TypeList = ()
    arguments: Annotated[dict[str, TypeList], _keyed_by(_argument_name)] = Field(
        default_factory=dict
    )
    denied: Annotated[Denied, choice(Denied)] = "block"
    syntax: Annotated[dict[str, Annotated[Syntax, choice(Syntax)]], _keyed_by(_argument_name)] = (
        Field(default_factory=dict)
    )
    command_lists: Names[Annotated[str, BeforeValidator(_argument_name)]] = ()
    query_arguments: Names[Annotated[str, BeforeValidator(_argument_name)]] = ()
    scrub: values.Flag = True


class PolicyTest(Section):
    """A text with what must be `hidden` or `visible`, or a tool call with what to `expect`."""

    name: OptionalText = None
    text: OptionalText = Field(None, repr=False)
    hidden: Phrases = Field((), repr=False)
    visible: Phrases = Field((), repr=False)
    tool: OptionalText = None
    arguments: Map[Any] = Field({}, repr=False)
    expect: Annotated[Expectation | None, choice(Expectation)] = None

    @model_validator(mode="after")
    def _can_fail(self) -> Self:
        if self.text is None:
            if not (self.tool and self.expect) or self.hidden or self.visible:
                raise ValueError(_TEST_SHAPES)
            return self
        if not (self.hidden or self.visible) or self.tool or self.arguments or self.expect:
            raise ValueError(_TEST_SHAPES)
        for key, parts in (("hidden", self.hidden), ("visible", self.visible)):
            for index, part in enumerate(parts):
                if part not in self.text:
                    raise ValueError(f"a `{key}` entry is not in `text`; copy it", key, index)
        return self


_TEST_SHAPES: Final = (
    "a test has `text` with `hidden` or `visible`, or else `tool`, `arguments` and `expect`"
)


class PolicyFile(Section):
    """A Coatcheck policy."""

    version: values.Version = 1
    extends: Annotated[str | None, BeforeValidator(text)] = None
    mode: Annotated[Mode, choice(Mode)] = "enforce"
    detect: Detect = Detect()
    tokens: Tokens = Tokens()
    types: Annotated[dict[str, TypeRule], _keyed_by(type_name)] = Field(default_factory=dict)
    allow: Annotated[Phrases, AfterValidator(_allowed)] = Field((), repr=False)
    allow_patterns: Annotated[
        tuple[Annotated[str, BeforeValidator(_allow_pattern)], ...], BeforeValidator(values.as_list)
    ] = Field((), repr=False)
    fields: Annotated[dict[str, FieldAction], _keyed_by(_field_name)] = Field(default_factory=dict)
    tools: Annotated[dict[str, Tool], _keyed_by(_tool_name)] = Field(default_factory=dict)
    output_tools: Names[Annotated[str, BeforeValidator(_tool_name)]] = (FORCED, "final_result*")
    refusals: Annotated[Refusals, choice(Refusals)] = "error"
    scan_replies: Annotated[ScanReplies, choice(ScanReplies, dict.fromkeys(NO, "off"))] = "off"
    attachments: AttachmentSetting = AttachmentRules()
    review: Review = Review()
    pass_routes: Names[Annotated[str, BeforeValidator(_route)]] = ()
    corpora: Names[Text] = ()
    link_hosts: Names[Annotated[str, BeforeValidator(_host)]] = ()
    tests: Annotated[tuple[PolicyTest, ...], BeforeValidator(values.as_list)] = ()


def json_schema() -> dict[str, Any]:
    """The JSON Schema of a policy in its usual spelling, for editors and CI."""
    schema = PolicyFile.model_json_schema()
    schema["properties"]["types"]["propertyNames"] = _type_schema()
    # A YAML 1.1 reader makes `off` false.
    schema["$defs"]["Detect"]["properties"]["names"] = {
        "enum": ["off", False, "fast", "thorough"],
        "default": "fast",
    }
    schema["properties"]["scan_replies"] = {
        "enum": ["off", False, "display", "redact"],
        "default": "off",
    }
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        **schema,
        "title": "Coatcheck policy",
    }
