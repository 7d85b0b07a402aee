"""Joins a policy file with those that it extends, and checks what only the whole can show."""

from collections.abc import Sequence
from fnmatch import fnmatchcase
from typing import Any, Final, NamedTuple

from proxy.detect.custom import CustomType, group_number
from proxy.detect.detector import Detector
from proxy.detect.finding import ANY_TOOL_TYPES
from proxy.errors import SetupError
from proxy.policy.document import Section, Source, suggest
from proxy.policy.fields import field_segments
from proxy.policy.schema import PolicyFile, TypeRule
from proxy.policy.tools import is_glob
from proxy.policy.typenames import CUSTOM, GROUPS
from proxy.tokens.styles import POLICY_STYLES

MAX_GLOBS: Final = 1000  # each is compared with all before it

Keys = Sequence[str | int]


class Layer(NamedTuple):
    source: Source
    content: PolicyFile


class Layers:
    """A policy's files, the one that was asked for first, and their `merged` content."""

    def __init__(self, layers: Sequence[Layer]) -> None:
        self._layers = layers
        self.files = tuple(layer.source.path for layer in layers)
        self.merged = layers[-1].content
        for layer in reversed(layers[:-1]):
            self.merged = _extend(self.merged, layer.content)
        for layer in layers:
            _check_fields(layer)
            _check_glob_order(layer)
        self._check_types()
        self._check_references()
        if self.merged.tokens.corpus and POLICY_STYLES[self.merged.tokens.style].guessable:
            raise self.error(
                "short tokens can be guessed, so they cannot be used with `tokens.corpus`; "
                "use `style: capability`",
                *("tokens", "style"),
            )

    def locate(self, keys: Keys) -> tuple[Source, int] | None:
        """The file and line that set `keys`, or else the nearest key above."""
        deepest, found = 0, None
        for source, content in self._layers:
            # Unlike other keys, two tool names that look alike are two tools.
            other_tool = len(keys) > 1 and keys[0] == "tools" and keys[1] not in content.tools
            depth, line = source.root.follow(keys[:1] if other_tool else keys)
            if depth > deepest:
                deepest, found = depth, (source, line)
        return found

    def error(self, message: str, *keys: str | int) -> SetupError:
        source, line = self.locate(keys) or (self._layers[0].source, 1)
        return SetupError(f"{source.path}:{line}: {message}")

    def _check_types(self) -> None:
        in_fields = set(self.merged.fields.values())
        for name, rule in self.merged.types.items():
            if rule.tools == "any" and name not in ANY_TOOL_TYPES:
                problem = f"only {', '.join(ANY_TOOL_TYPES)} take `tools: any`"
                fix = f"list {name} in the rule of each tool that needs it"
                raise self.error(f"{problem}; {fix}", "types", name, "tools")
            if not name.startswith(CUSTOM):
                for key in rule.model_fields_set & {"pattern", "group", "terms", "examples"}:
                    fix = "add a type named custom:NAME"
                    raise self.error(f"only a custom type takes `{key}`; {fix}", "types", name, key)
            elif not (rule.pattern or rule.terms or name in in_fields):
                fix = "give it a `pattern` or `terms`, or use it under `fields`"
                raise self.error(f"nothing finds {name}; {fix}", "types", name)
            else:
                self._check_group(name, rule)
                self._check_examples(name, rule)

    def _check_group(self, name: str, rule: TypeRule) -> None:
        try:
            group_number(rule.pattern or "", rule.group)
        except ValueError as error:
            raise self.error(f"{name}: {error}", "types", name, "group") from None

    def _check_examples(self, name: str, rule: TypeRule) -> None:
        if not rule.examples:
            return
        detector = detector_of([CustomType(name, rule.pattern, rule.terms, rule.group)])
        for index, example in enumerate(rule.examples):
            if not any(finding.type == name for finding in detector.find(f"see {example} here")):
                raise self.error(
                    f"{name} does not find its example {index + 1} in a sentence; "
                    "correct the pattern, the terms or the example",
                    *("types", name, "examples", index),
                )

    def _check_references(self) -> None:
        uses: list[tuple[str, Keys]] = [
            (action, ("fields", field)) for field, action in self.merged.fields.items()
        ]
        for key, tool in self.merged.tools.items():
            uses += [(name, ("tools", key, "restore")) for name in tool.restore]
            for argument, names in tool.arguments.items():
                uses += [(name, ("tools", key, "arguments", argument)) for name in names]
        declared = [name for name in self.merged.types if name.startswith(CUSTOM)]
        for name, keys in uses:
            if name.startswith(CUSTOM) and name not in GROUPS and name not in self.merged.types:
                fix = f", or {suggest(name, declared)}" if declared else ""
                raise self.error(f"unknown type {name}; add it under `types`{fix}", *keys)


def detector_of(custom: Sequence[CustomType]) -> Detector:
    """The cheapest detector that finds these types."""
    return Detector(names="off", regions=(), custom=custom, model=None)


def _merge(parent: Any, child: Any) -> Any:
    if isinstance(child, Section):
        keys = child.model_fields_set
        update = {key: _merge(getattr(parent, key), getattr(child, key)) for key in keys}
        return parent.model_copy(update=update)
    if isinstance(child, dict):
        return parent | {
            key: _merge(parent[key], value) if key in parent else value
            for key, value in child.items()
        }
    return child


def _extend(parent: PolicyFile, child: PolicyFile) -> PolicyFile:
    merged: PolicyFile = _merge(parent, child)
    # The child's new globs go first. One that it merely amends keeps its place, or amending a
    # parent's closing `*` would switch off every glob before that.
    order = list(child.tools)
    while order and (order[-1] in parent.tools or not is_glob(order[-1])):
        order.pop()
    restated = set(map(field_segments, child.fields))
    inherited = {k: v for k, v in parent.fields.items() if field_segments(k) not in restated}
    update = {
        "tools": {key: merged.tools[key] for key in order} | merged.tools,
        "fields": inherited | child.fields,
        "tests": child.tests,  # a parent's tests state what the child is there to change
    }
    return merged.model_copy(update=update)


def _check_fields(layer: Layer) -> None:
    fields = layer.content.fields
    first: dict[tuple[str, ...], str] = {}
    for name, action in fields.items():
        other = first.setdefault(field_segments(name), name)
        if fields[other] != action:
            message = f"'{name}' and '{other}' are one field with two rules; remove one"
            raise layer.source.error(message, "fields", name)


def _check_glob_order(layer: Layer) -> None:
    broad: list[str] = []
    globs = list(filter(is_glob, layer.content.tools))
    if len(globs) > MAX_GLOBS:
        raise layer.source.error(f"over {MAX_GLOBS:,} tool globs; use exact names", "tools")
    for glob in globs:
        for earlier in broad:
            if fnmatchcase(glob, earlier):
                message = f"'{glob}' never applies, as '{earlier}' matches first; move it up"
                raise layer.source.error(message, "tools", glob)
        if not is_glob(glob.replace("*", "")):
            broad.append(glob)
