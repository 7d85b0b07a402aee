"""A loaded policy: the decisions that the boundaries ask for."""

import copy
import hashlib
import json
from functools import lru_cache
from typing import Final, get_args
from urllib.parse import unquote

from proxy.detect.custom import CustomType
from proxy.detect.detector import Detector
from proxy.detect.finding import ANY_TOOL_TYPES, CLINICAL_TYPES, DETECTED_TYPES
from proxy.errors import SetupError
from proxy.policy.allow import AllowList, Stretches
from proxy.policy.attachments import AttachmentAction, AttachmentRules
from proxy.policy.fields import WITHHOLD, FieldRules, field_segments
from proxy.policy.header import header_types
from proxy.policy.layers import Layers, detector_of
from proxy.policy.schema import HOST, DisplayAction, ModelAction, PolicyFile
from proxy.policy.tools import OutputTools, ToolRule, ToolRules, compile_globs
from proxy.tokens.styles import POLICY_STYLES

_MODEL_ORDER: Final = get_args(ModelAction)
_DISPLAY_ORDER: Final = get_args(DisplayAction)
_CACHED_HEADERS: Final = 64


def _digest(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()


def _model_actions(content: PolicyFile) -> dict[str, ModelAction]:
    stated = {n: r.model for n, r in content.types.items() if "model" in r.model_fields_set}
    return {"public_figure": "allow", **stated}


def _for_any_tool(content: PolicyFile) -> frozenset[str]:
    listed = {name for name, rule in content.types.items() if rule.tools == "listed"}
    return frozenset(ANY_TOOL_TYPES) - listed


def _types_off(content: PolicyFile) -> frozenset[str]:
    """The types that are not looked for, because nothing would be done with them."""
    allowed = {name for name, rule in content.types.items() if rule.model == "allow"}
    unnamed = set(CLINICAL_TYPES) - content.types.keys()
    return (_for_any_tool(content) | set(CLINICAL_TYPES)) & (allowed | unnamed)


def _detector(layers: Layers) -> Detector:
    custom = [
        CustomType(name, rule.pattern, rule.terms, rule.group)
        for name, rule in layers.merged.types.items()
        if rule.pattern or rule.terms
    ]
    detect = layers.merged.detect
    try:
        return Detector(
            names=detect.names,
            regions=detect.regions,
            custom=custom,
            model=detect.model,
            types_off=_types_off(layers.merged),
        )
    except SetupError as error:
        raise layers.error(str(error), "detect", "model" if detect.model else "names") from None


class Policy:
    """Never changes once built, so a request can hold one version throughout."""

    def __init__(self, name: str, layers: Layers) -> None:
        content = layers.merged
        self.name = name
        self.files = layers.files
        self.settings = content  # as its files give them
        self.observing = content.mode == "observe"
        self.names = content.detect.names
        self.attachments = content.attachments
        self.tokens = content.tokens
        self.token_style = POLICY_STYLES[content.tokens.style]
        self.output_tools = OutputTools(content.output_tools)
        self.refusals = content.refusals
        self.scan_replies = content.scan_replies
        self.review = content.review
        self.pass_routes = content.pass_routes
        self.tests = content.tests
        self.tools = content.tools
        self.types = content.types
        self.has_fields = bool(content.fields)
        self.field_words = frozenset(
            word for name in content.fields for word in field_segments(name)
        )
        self._layers = layers
        self._model = _model_actions(content)
        self._display = {name: rule.display for name, rule in content.types.items()}
        shows_less = any(action != "full" for action in self._display.values())
        self.scans_replies = content.scan_replies == "redact" or (
            content.scan_replies == "display" and shows_less
        )
        self._allow = AllowList(content.allow, content.allow_patterns)
        self._corpora = compile_globs(content.corpora)
        self._routes = compile_globs(content.pass_routes)
        self._hosts = compile_globs(content.link_hosts)
        self._fields = FieldRules(content.fields, self._hides)
        figures = () if self._hides("public_figure") else ("public_figure",)
        self._tools = ToolRules(content.tools, frozenset(figures), _for_any_tool(content))
        self._added: tuple[CustomType, ...] = ()
        self._added_detector: Detector | None = None
        self.detector = _detector(layers)
        self.digest = _digest(
            content.model_dump(mode="json", exclude={"extends", "tests"}),
            list(content.tools),  # their order counts
            self._model["public_figure"],
        )
        self._with_types = lru_cache(_CACHED_HEADERS)(self._add_types)

    def __repr__(self) -> str:
        return f"Policy({self.name!r}, {self.digest[:12]})"

    def looks_for(self, type_name: str) -> bool:
        """Whether a detector, a custom type or a field rule can give a value this type."""
        if type_name in self.settings.fields.values():
            return True
        if type_name in DETECTED_TYPES:
            return type_name not in _types_off(self.settings)
        return type_name in self.types

    def model_action(self, types: frozenset[str]) -> ModelAction:
        if len(types) == 1:
            [name] = types
            return self._model.get(name, "token")
        actions = [self._model.get(name, "token") for name in types]
        return max(actions, key=_MODEL_ORDER.index, default="token")

    def display_action(self, types: frozenset[str]) -> DisplayAction:
        actions = (self._display.get(name, "full") for name in types)
        return max(actions, key=_DISPLAY_ORDER.index, default="full")

    def allows_value(self, value: str, types: frozenset[str] | None = None) -> bool:
        """Whether `allow` lists the value or, given its types, `allow_patterns` matches it."""
        if self._allow.is_empty:
            return False
        is_allowed = self._allow.lists(value) or (types and self._allow.matches(value, types))
        return bool(is_allowed) and not self._request_hides(value, types or frozenset())

    def allowed_phrases(self, text: str) -> Stretches:
        """Where the entries of `allow` stand in the text. Nothing inside them is hidden."""
        return self._allow.phrases_in(text)

    def is_request_type(self, name: str) -> bool:
        """Whether the type comes from `X-Coatcheck-Types`."""
        return any(custom.name == name for custom in self._added)

    def _request_hides(self, value: str, types: frozenset[str]) -> bool:
        """What a request asks to hide stays hidden, although the policy would let it through."""
        if self._added_detector is None:
            return False
        found = {finding.type for finding in self._added_detector.find(value)}
        return any(map(self.is_request_type, found | types))

    def left_to_any_tool(self) -> list[str]:
        """The tokenised types that tools get unlisted, only because no file says otherwise."""
        decided = {name for name, rule in self.types.items() if rule.tools or rule.model != "token"}
        return [name for name in ANY_TOOL_TYPES if name not in decided]

    def allows_corpus(self, name: str) -> bool:
        return name == self.tokens.corpus or bool(self._corpora.match(name))

    def allows_link_host(self, host: str) -> bool:
        host = host.lower().removesuffix(".")
        return bool(self._hosts.match(host) and HOST.fullmatch(host))

    def passes_route(self, method: str, path: str) -> bool:
        # A glob must not let `/v1/audio/../chat/completions` through unread.
        decoded = unquote(path)
        if ".." in decoded or "%" in decoded or " " in decoded:
            return False
        return bool(self._routes.match(f"{method.upper()} {path.rstrip('/')}"))

    def field_rule(self, path: tuple[str, ...]) -> str | None:
        """A type or "withhold" for the value that these JSON keys lead to."""
        return self._fields.action(path)

    def names_hidden_field(self, text: str) -> str | None:
        """The rule's name, if a query mentions a masked or withheld field."""
        return self._fields.hidden_in(text)

    def tool(self, name: str) -> ToolRule:
        return self._tools.find(name)

    def output_entry(self, name: str, *, forced: bool) -> str | None:
        """The entry of `output_tools` that makes this tool follow `display`. A rule outranks it."""
        if self.tool(name).named:
            return None
        return self.output_tools.entry_for(name, forced=forced)

    def where(self, *keys: str) -> str | None:
        """`file:line` of what set `keys`, or else of the nearest key above."""
        if not (found := self._layers.locate(keys)):
            return None
        path = found[0].path
        # Your billing.yaml may extend the shipped billing.yaml.
        shadowed = any(file.name == path.name for file in self.files[: self.files.index(path)])
        return f"{'inherited ' * shadowed}{path.name}:{found[1]}"

    def with_attachments(self, action: AttachmentAction) -> "Policy":
        """This policy as if its file said `attachments: ACTION`."""
        rules = AttachmentRules.for_all(action)
        if rules == self.attachments:
            return self
        policy = self._variant(("attachments", action))
        policy.attachments = rules
        return policy

    def with_types(self, header: str) -> "Policy":
        """This policy with the types of an `X-Coatcheck-Types` header added."""
        return self._with_types(header) if header.strip() else self

    def _add_types(self, header: str) -> "Policy":
        taken = {*self._display, *(custom.name for custom in self._added)}
        added = header_types(header, taken)
        if not added:
            return self
        policy = self._variant(
            [(custom.name, custom.pattern, custom.terms, custom.group) for custom in added]
        )
        policy._added = (*self._added, *added)
        policy._added_detector = None if self._allow.is_empty else detector_of(policy._added)
        policy.detector = self.detector.with_custom(added)
        return policy

    def _variant(self, change: object) -> "Policy":
        policy = copy.copy(self)
        policy.digest = _digest(self.digest, change)
        policy._with_types = lru_cache(_CACHED_HEADERS)(policy._add_types)
        return policy

    def _hides(self, action: str) -> bool:
        return action == WITHHOLD or self._model.get(action) != "allow"
