"""What a tool gets: restores, in each text of a call, what the tool's rule allows there."""

import re

from proxy.errors import RefusalError
from proxy.formats.embedded import escape
from proxy.policy.policy import Policy
from proxy.policy.tools import Argument
from proxy.restoring.advice import Grants, destination_name, how_to_allow, printable
from proxy.restoring.context import ReplyContext
from proxy.restoring.decisions import Decision, DecisionLog
from proxy.restoring.destinations import Destination, Display
from proxy.restoring.quoting import CodeReader, UnknownCode, UnsafeValueError, quoted
from proxy.restoring.raw_values import without_raw_values
from proxy.restoring.shell import ShellCommand
from proxy.restoring.sql import SqlStatement
from proxy.restoring.text import Piece, TextRestorer, joined
from proxy.tokens.entry import Entry
from proxy.tokens.resolving import Match

_URL_ARGUMENT = re.compile(r"(?:url|uri|href|link|endpoint|webhook|host|hostname|domain)s?$", re.I)
_URL_OR_FILE_ARGUMENT = re.compile(r"srcs?$", re.IGNORECASE)
_ONLY_A_URL = re.compile(r"\s*+https?://\S++\s*+", re.IGNORECASE)
_HOST = r"(?:[\w.@:%-]|\{\{?[\w: ]*+\}\}?){1,260}\.\w++"  # tokens may be a part of it
_WEB_ADDRESS = re.compile(rf"[\x00-\x20]*+(?:https?:|[/\\]{{2}}|{_HOST}(?::\d++)?[/?#])", re.I)
_ONLY_A_HOST = re.compile(rf"\s*+{_HOST}\.?(?::\d++)?\s*+")
_LANGUAGES: dict[str, type[CodeReader]] = {
    "shell": ShellCommand,
    "sql": SqlStatement,
    "javascript": UnknownCode,  # a script that another script hands on
}
_MOST_DENIALS = 1000


def _is_link(text: str, path: Argument) -> bool:
    """Whether a tool would take all of the text as a URL, past what ends one in prose."""
    key = path[-1] if path else ""
    if _URL_ARGUMENT.search(key) and (_WEB_ADDRESS.match(text) or _ONLY_A_HOST.fullmatch(text)):
        return True
    if _URL_OR_FILE_ARGUMENT.search(key) and _WEB_ADDRESS.match(text):
        return True
    return _ONLY_A_URL.fullmatch(text) is not None


def _withheld(tool: str, problem: str) -> str:
    return f"The model's call to {printable(tool)} was withheld: {problem}"


def _rule_line(policy: Policy, tool: str, *keys: str) -> str:
    return policy.where("tools", policy.tool(tool).key or "", *keys) or f"policy {policy.name}"


class Denials:
    """The values that a turn's calls may not receive. All are gathered, so one advice fits."""

    def __init__(self, policy: Policy, log: DecisionLog) -> None:
        self._policy = policy
        self._log = log
        self._grants: dict[str, Grants] = {}
        self._noted: set[tuple[str, Argument, Entry]] = set()

    def __bool__(self) -> bool:
        return bool(self._grants)

    def add(self, tool: str, path: Argument, entry: Entry, denied: set[str]) -> None:
        self._grants.setdefault(tool, {}).setdefault(path, set()).update(denied)
        if (tool, path, entry) in self._noted or len(self._noted) >= _MOST_DENIALS:
            return
        self._noted.add((tool, path, entry))
        self._log.add(
            Decision(
                *("denial", destination_name(tool, path), entry.label, entry, printable(tool)),
                action="block",
                code="tool_not_authorized",
                advice=self._message({tool: {path: denied}}),
            )
        )

    def refusal(self) -> RefusalError:
        return RefusalError("tool_not_authorized", self._message(self._grants))

    def _message(self, grants: dict[str, Grants]) -> str:
        tool = next(iter(grants))
        types = ", ".join(sorted(set().union(*grants[tool].values())))
        advice = f"{how_to_allow(self._policy, grants)} ({_rule_line(self._policy, tool)})."
        return _withheld(tool, f"it may not receive a value of type {types} there. {advice}")


class ToolJudge:
    """Applies one tool's rule. Its methods raise RefusalError, or add to the turn's denials."""

    def __init__(
        self,
        name: str,
        context: ReplyContext,
        log: DecisionLog,
        denials: Denials,
        *,
        is_output: bool = False,
    ) -> None:
        self.name = name
        self.context = context
        self.log = log
        self.denials = denials
        self.rule = context.policy.tool(name)
        self._is_output = is_output  # its arguments are the answer itself, and follow `display`

    def for_tool(self, name: str) -> "ToolJudge":
        """The judge of another tool, which this one's script calls."""
        return ToolJudge(name, self.context, self.log, self.denials)

    def scrubbed(self, text: str, path: Argument, *, is_key: bool = False) -> str:
        """The text without the raw values that the model typed and that may not go there."""
        scrubs = self.context.policy.scans_replies if self._is_output else self.rule.scrubs
        if not (text and scrubs):
            return text
        label = path[-1] if path and not is_key else ""
        return without_raw_values(text, self._destination(path), label)

    def restored(self, text: str, path: Argument, *, is_later_item: bool = False) -> list[Piece]:
        """One string of the arguments. `is_later_item` says that it follows another in a list."""
        return self.quoted(self.filled(text, path), path, is_later_item=is_later_item)

    def restored_key(self, key: str, path: Argument) -> str:
        return joined(self.filled(self.scrubbed(key, path, is_key=True), path))

    def restored_outside_json(self, text: str) -> str:
        """Text that should have been JSON. Which argument it belongs to cannot be told."""
        restorer = TextRestorer(self.context.call_scanner, self._destination(()), copies=False)
        pieces = restorer.pieces(text, final=True)
        if len(pieces) == 1:
            return self.scrubbed(text, ())
        if self.rule.named:
            raise self.refusal("invalid_token", (), "its arguments are not valid JSON.")
        return "".join(p if isinstance(p, str) else f'"{escape(p.text)}"' for p in pieces)

    def filled(self, text: str, path: Argument) -> list[Piece]:
        """The text with its values, which are not yet quoted."""
        self._check_query(text, path)
        syntax = self.rule.syntax(path)
        writes_file = syntax in (None, "javascript") or (syntax == "shell" and "<<" in text)
        restorer = TextRestorer(
            self.context.call_scanner,
            self._destination(path),
            is_link=_is_link(text, path),
            copies=writes_file and not self._is_output,
        )
        return restorer.pieces(text, final=True)

    def quoted(
        self, pieces: list[Piece], path: Argument, *, is_later_item: bool = False
    ) -> list[Piece]:
        """The same pieces, with each value quoted as the argument's `syntax` needs."""
        syntax = self.rule.syntax(path)
        if syntax is None or len(pieces) == 1:
            return pieces
        is_word_of_command = is_later_item and not self.rule.is_command_list(path)
        if syntax == "shell" and is_word_of_command and _is_one_value(pieces):
            return pieces  # in `["grep", VALUE]`, no shell reads it
        return self.quoted_as(_LANGUAGES[syntax], pieces, path)

    def quoted_as(
        self, language: type[CodeReader], pieces: list[Piece], path: Argument
    ) -> list[Piece]:
        try:
            return quoted(pieces, language)
        except UnsafeValueError as place:
            raise self.unsafe(path, str(place)) from None

    def unsafe(self, path: Argument, place: str) -> RefusalError:
        line = _rule_line(self.context.policy, self.name, "syntax")
        problem = f"a value cannot be safely quoted in {place} ({line})."
        return self.refusal("unsafe_value", path, problem)

    def refusal(self, code: str, path: Argument, problem: str) -> RefusalError:
        message = _withheld(self.name, problem)
        destination, tool = destination_name(self.name, path), printable(self.name)
        self.log.add(Decision("denial", destination, "", None, tool, "block", code, message))
        return RefusalError(code, message)

    def _destination(self, path: Argument) -> Destination:
        if self._is_output:
            return Display(self.context, self.log, printable(self.name))
        return _Argument(self, path)

    def _check_query(self, text: str, path: Argument) -> None:
        policy = self.context.policy
        field = policy.names_hidden_field(text) if self.rule.is_query(path) else None
        if field:
            line = _rule_line(policy, self.name, "query_arguments")
            problem = f"its query names the field {field}, which the model cannot see ({line})."
            raise self.refusal("unknown_field", path, problem)


def _is_one_value(pieces: list[Piece]) -> bool:
    """Whether the text is a value alone, and one that no program would take for an option."""
    is_alone = len(pieces) == 3 and not pieces[0] and not pieces[2]
    return is_alone and not joined(pieces).startswith("-")


class _Argument(Destination):
    """One argument of a call, which gets the types that the tool's rule lists for it."""

    def __init__(self, judge: ToolJudge, path: Argument) -> None:
        name = destination_name(judge.name, path)
        super().__init__(judge.context, judge.log, name, printable(judge.name))
        self._judge = judge
        self._path = path

    def keeps_raw(self, type_name: str) -> bool:
        return self._judge.rule.allows(self._path, type_name)

    def decide(self, entry: Entry) -> tuple[str, str | None]:
        judge = self._judge
        denied = {name for name in entry.types if not judge.rule.allows(self._path, name)}
        if not denied:
            return "full", None
        if judge.rule.denied == "block":
            judge.denials.add(judge.name, self._path, entry, denied)
        return judge.rule.denied, "tool_not_authorized"

    def unresolved(self, match: Match) -> None:
        super().unresolved(match)
        if match.how == "unknown":
            problem = f"its arguments hold the token {match.label}, which stands for no value here."
            raise self._judge.refusal("invalid_token", self._path, problem)

    def takes_in_links(self, types: frozenset[str]) -> bool:
        rule = self._judge.rule
        return rule.names_argument(self._path) or types <= rule.unlisted_types
