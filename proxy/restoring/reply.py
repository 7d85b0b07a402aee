"""The one restorer behind every reply, whole or streamed."""

from collections.abc import Sequence

from proxy.apis.base import Call
from proxy.detect.finding import GUARDED_TYPES
from proxy.errors import RefusalError
from proxy.lazy import Lazy
from proxy.masking.locating import View
from proxy.masking.plan import MaskResult
from proxy.policy.policy import Policy
from proxy.restoring.destinations import Decision, Display
from proxy.restoring.text import TextRestorer
from proxy.restoring.tools import ToolJudge
from proxy.tokens.resolving import Resolver
from proxy.tokens.scanning import Scanner
from proxy.tokens.syntax import held_tokens

_MOST_UNRESOLVED = 1000  # a model can invent tokens without end


class ReplyRestorer:
    """Whoever sends restored text must first record `take_decisions()`."""

    def __init__(self, masked: MaskResult, policy: Policy) -> None:
        self.policy = policy
        self.numbers = {f.value for t in masked.edited for f in t.places if f.span.bare}
        self.unresolved: dict[str, None] = {}  # labels, in order
        self._masked = masked
        self._noted: set[Decision] = set()
        self._untaken: list[Decision] = []
        self._sent = _SentText(masked)
        self._resolver = Resolver(
            masked.shown.values(),
            masked.session,
            self._sent.without_tokens,
            short=policy.tokens.style == "short",
            guarded=frozenset(GUARDED_TYPES),
        )

    def take_decisions(self) -> list[Decision]:
        """Those not yet taken. A decision that repeats is reported once."""
        taken, self._untaken = self._untaken, []
        return taken

    def forget_restores(self) -> None:
        """The text that was restored since the last `take_decisions` will not be sent."""
        self._untaken = [decision for decision in self._untaken if decision.kind != "restore"]

    def channel(self) -> TextRestorer:
        display = Display(self, self._note, "display")
        return TextRestorer(Scanner(self._resolver), display, is_json=self._masked.json_output)

    def calls(self, calls: Sequence[Call]) -> None:
        scanner = Scanner(self._resolver, thorough=True)
        decisions: list[Decision] = []
        forced = self._masked.forced_tool
        try:
            restored = [
                ToolJudge(
                    call, self, scanner, decisions.append, forced=call.name == forced
                ).restored()
                for call in calls
            ]
        except RefusalError:
            decisions = [decision for decision in decisions if decision.kind != "restore"]
            raise
        finally:
            for decision in decisions:
                self._note(decision)
        for call, arguments in zip(calls, restored, strict=True):
            call.holder[call.key] = arguments

    def identifier(self, pseudonym: str) -> str:
        return self._masked.pseudonyms.get(pseudonym, pseudonym)

    def was_sent(self, url: str) -> bool:
        return url in self._sent.whole

    def _note(self, decision: Decision) -> None:
        if decision.kind == "unresolved":
            if len(self.unresolved) >= _MOST_UNRESOLVED:
                return
            self.unresolved[decision.label] = None
        if decision not in self._noted:
            self._noted.add(decision)
            self._untaken.append(decision)


class _SentText:
    """Apart from the restorer, since a cycle would keep its values until the next collection."""

    def __init__(self, masked: MaskResult) -> None:
        self._masked = masked

    @Lazy
    def whole(self) -> str:
        return "\n".join(View(text).text for text in self._masked.texts)

    def without_tokens(self) -> str:
        """The client's text without this scope's tokens."""
        text, kept, at = self.whole, [], 0
        for token in held_tokens(text):
            if token.token in self._masked.shown:
                kept.append(text[at : token.start])
                at = token.end
        return "\n".join((*kept, text[at:]))
