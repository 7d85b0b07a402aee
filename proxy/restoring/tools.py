"""What a tool gets: judges one call's arguments and restores what the policy allows there."""

import re
from collections.abc import Callable, Iterator

from proxy.apis import jsonio
from proxy.apis.base import Call
from proxy.errors import RefusalError
from proxy.formats.embedded import escape, unescape
from proxy.formats.structure import Path, nodes
from proxy.masking.forms import redacted
from proxy.masking.found import mention_of, merged
from proxy.masking.locating import locate
from proxy.masking.scan import around_tokens
from proxy.masking.spans import Edit, spliced
from proxy.restoring.destinations import Context, Decision, Destination, Display
from proxy.restoring.quoting import UnsafeValueError, quote_into
from proxy.restoring.text import Piece, TextRestorer, joined
from proxy.tokens.entry import Entry
from proxy.tokens.resolving import Match
from proxy.tokens.scanning import Scanner

_PLAIN_NAME = re.compile(r"[A-Za-z_][\w.-]{0,127}", re.ASCII)
_URL_ARGUMENT = re.compile(r"(?:url|uri|href|link|endpoint|src|webhook)s?$", re.IGNORECASE)
_ONLY_A_URL = re.compile(r"\s*+https?://\S++\s*+", re.IGNORECASE)
_WEB_ADDRESS = re.compile(r"\s*(?:https?:|//|[\w.-]+\.\w+[/?])", re.IGNORECASE)


def _printable(name: str) -> str:
    """The model chooses tool and argument names, and could put anything in them."""
    return name if _PLAIN_NAME.fullmatch(name) and not re.search(r"\d{6}", name) else "?"


def _is_link(text: str, path: Path) -> bool:
    """Whether a tool would take all of the text as a URL, past what ends one in prose."""
    named = path and _URL_ARGUMENT.search(path[-1]) and _WEB_ADDRESS.match(text)
    return bool(named or _ONLY_A_URL.fullmatch(text))


class ToolJudge:
    def __init__(
        self,
        call: Call,
        context: Context,
        scanner: Scanner,
        note: Callable[[Decision], None],
        *,
        forced: bool,
    ) -> None:
        self.context = context
        self.rule = context.policy.tool(call.name)
        self.name = _printable(call.name)
        self.note = note
        self._call = call
        self._scanner = scanner
        self._structured_output = forced and not self.rule.named

    def restored(self) -> object:
        """The call's arguments, in the shape that they came in. Raises RefusalError."""
        arguments = self._call.holder[self._call.key]
        if not isinstance(arguments, str):
            return jsonio.loads(self._json(jsonio.dumps(arguments).decode()))
        if self._call.free_text:
            return self._text(arguments, (self._call.key,))
        return self._json(arguments)

    def destination(self, path: Path) -> str:
        return ".".join((self.name, *map(_printable, path[:8])))

    def refusal(
        self, code: str, path: Path, problem: str, entry: Entry | None = None
    ) -> RefusalError:
        label = entry.label if entry else ""
        advice = f"The model's call to {self.name} was withheld: {problem}"
        destination = self.destination(path)
        self.note(Decision("denial", destination, label, entry, self.name, "block", code, advice))
        return RefusalError(code, advice)

    def _json(self, text: str) -> str:
        """Splices each string in place, so that all else keeps its spelling."""
        return spliced(text, self._edits(text))

    def _edits(self, text: str) -> Iterator[Edit]:
        if not text.lstrip().startswith(("{", "[", '"')) or text.lstrip().startswith("{{"):
            yield 0, len(text), self._unquoted(text, ())
            return
        at = 0
        for node in nodes(text, whole=True):
            if node.kind not in ("key", "string", "word"):
                continue
            raw = text[node.start : node.end]
            if node.kind == "word":
                if _is_number(raw) and (scrubbed := self._scrubbed(raw, node.path)) != raw:
                    yield node.start, node.end, f'"{scrubbed}"'
                    at = node.end
                continue
            yield at, node.start, self._between(text[at : node.start])
            value = unescape(raw)
            follows = node.member_start is None and text[at : node.start].rstrip('" \n').endswith(
                ","
            )
            restored = self._text(
                value, node.path, is_key=node.kind == "key", is_later_item=follows
            )
            yield node.start, node.end, raw if restored == value else escape(restored)
            at = node.end
        yield at, len(text), self._between(text[at:])

    def _between(self, gap: str) -> str:
        """Outside its strings, valid JSON holds no token."""
        return self._unquoted(gap, ()) if "_" in gap else gap

    def _unquoted(self, text: str, path: Path) -> str:
        """Text that should have been JSON. Which argument it belongs to cannot be told."""
        place = self._place(path)
        pieces = TextRestorer(self._scanner, place, is_json=False).pieces(text, final=True)
        if len(pieces) > 1 and self.rule.named:
            raise self.refusal("invalid_token", path, "its arguments are not valid JSON.")
        if len(pieces) == 1:
            return self._scrubbed(text, path)
        return "".join(p if isinstance(p, str) else f'"{escape(p.text)}"' for p in pieces)

    def _place(self, path: Path) -> Destination:
        if self._structured_output:
            return Display(self.context, self.note, "display", self.name)
        return _Argument(self, path)

    def _text(
        self, text: str, path: Path, *, is_key: bool = False, is_later_item: bool = False
    ) -> str:
        if self.rule.is_query(path) and (field := self.context.policy.names_hidden_field(text)):
            problem = f"its query names the field {field}, which the model cannot see"
            raise self.refusal(
                "unknown_field", path, f"{problem} ({self.where('query_arguments')})."
            )
        is_link = _is_link(text, path)
        channel = TextRestorer(self._scanner, self._place(path), is_json=False, is_link=is_link)
        pieces = channel.pieces(self._scrubbed(text, path, is_key=is_key), final=True)
        syntax = self.rule.syntax(path)
        if syntax is None or is_key:
            return joined(_with_numbers(pieces, self.context.numbers))
        if syntax == "shell" and is_later_item and _is_argv_word(pieces, path):
            return joined(pieces)
        try:
            return quote_into(pieces, syntax)
        except UnsafeValueError as error:
            problem = f"a value cannot be safely quoted in {error} ({self.where('syntax')})."
            raise self.refusal("unsafe_value", path, problem) from None

    def _scrubbed(self, text: str, path: Path, *, is_key: bool = False) -> str:
        """A tool that the policy names gets no raw value of a type that it does not list."""
        if not self.rule.named or not text:
            return text
        policy = self.context.policy
        spans = locate(text, policy, label=path[-1] if path and not is_key else "", records=False)
        spans = tuple(span for span in spans if not self.rule.allows(path, span.type))
        tokens = self._scanner.scan(text, 0, final=True)[0] if spans else []
        raw = (
            mention_of(part, text) for span in spans for part in around_tokens(span, tokens, text)
        )
        typed = [m for m in merged(raw, text) if not policy.allows_value(m.value, m.types)]
        for span, value, types in typed:
            entry = Entry(value, span.type, "raw", "", "", types)
            _Argument(self, path).note(entry, "redact", "scrubbed")
        return spliced(text, [span.edit(redacted(span.type)) for span, _, _ in typed])

    def where(self, *keys: str) -> str:
        policy = self.context.policy
        return policy.where("tools", self.rule.key or "", *keys) or f"policy {policy.name}"


def _is_argv_word(pieces: list[Piece], path: Path) -> bool:
    """In `["grep", VALUE]` no shell reads the value, unless the list is one of commands."""
    alone = len(pieces) == 3 and not pieces[0] and not pieces[2]
    return alone and not path[-1].endswith("s") and not joined(pieces).startswith("-")


def _with_numbers(pieces: list[Piece], numbers: set[str]) -> list[Piece]:
    """A number in a JSON file was masked as a string, and is written back as a number."""
    for at in range(1, len(pieces), 2):
        before, value, after = str(pieces[at - 1]), joined([pieces[at]]), str(pieces[at + 1])
        if value in numbers and before.endswith('"') and after.startswith('"'):
            pieces[at - 1], pieces[at + 1] = before[:-1], after[1:]
    return pieces


def _is_number(word: str) -> bool:
    return word.lstrip("-").replace(".", "", 1).isdigit()


class _Argument(Destination):
    def __init__(self, judge: ToolJudge, path: Path) -> None:
        super().__init__(judge.context, judge.note, judge.destination(path), judge.name)
        self._judge = judge
        self._path = path

    def decide(self, entry: Entry) -> tuple[str, str | None]:
        judge = self._judge
        denied = sorted(name for name in entry.types if not judge.rule.allows(self._path, name))
        if not denied:
            return "full", None
        if judge.rule.denied != "block":
            return judge.rule.denied, "tool_not_authorized"
        types = ", ".join(sorted(entry.types))
        argument = ".".join(map(_printable, self._path[:8]))
        lines = f"arguments: {{{argument}: [{types}]}}" if argument else f"restore: [{types}]"
        problem = (
            f"it may not receive a value of type {', '.join(denied)} there. "
            f"To allow it, add `tools: {{{judge.name}: {{{lines}}}}}` ({judge.where()})."
        )
        raise judge.refusal("tool_not_authorized", self._path, problem, entry)

    def unresolved(self, match: Match) -> None:
        super().unresolved(match)
        if match.how == "unknown":
            problem = f"its arguments hold the token {match.label}, which stands for no value here."
            raise self._judge.refusal("invalid_token", self._path, problem)

    def takes_in_links(self, types: frozenset[str]) -> bool:
        rule = self._judge.rule
        return rule.names_argument(self._path) or types <= rule.unlisted_types
