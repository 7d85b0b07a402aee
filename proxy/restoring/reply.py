"""The one restorer behind every reply, whole or streamed."""

from collections.abc import Sequence
from weakref import WeakKeyDictionary

from proxy.apis.base import Call, TextChannel
from proxy.errors import RefusalError
from proxy.masking.own_words import AnyOf, outline_digest
from proxy.masking.plan import MaskResult
from proxy.policy.policy import Policy
from proxy.restoring.calls import judged_arguments
from proxy.restoring.context import ClientText, ReplyContext
from proxy.restoring.decisions import Decision, DecisionLog
from proxy.restoring.destinations import Display
from proxy.restoring.raw_values import RawValueFilter, ScannedChannel
from proxy.restoring.text import TextRestorer
from proxy.restoring.transcript import Transcript

_VERDICTS = ("tool_not_authorized", "invalid_token", "unknown_field", "unsafe_value")


class ReplyRestorer:
    """Restores a reply's texts and calls. Whoever sends them first records `take_decisions()`."""

    def __init__(
        self, masked: MaskResult, policy: Policy, client_text: ClientText | None = None
    ) -> None:
        client_text = client_text or ClientText(masked.texts, masked.shown)
        self.policy = policy
        self.scans_text = policy.scans_replies
        self._masked = masked
        self._context = ReplyContext(masked, policy, client_text)
        self._log = DecisionLog()
        self._behind: WeakKeyDictionary[TextChannel, TextRestorer] = WeakKeyDictionary()
        self.unresolved = self._log.unresolved
        self.transcript = Transcript()

    def take_decisions(self) -> list[Decision]:
        """Those not yet taken. A decision that repeats is reported once."""
        return self._log.take()

    def forget_restores(self) -> None:
        """The text that was restored since the last `take_decisions` will not be sent."""
        self._log.forget_restores()

    def channel(self, after: TextChannel | None = None) -> TextChannel:
        """For one run of text that a person reads, perhaps right `after` another."""
        restorer = self.text_restorer()
        if after:
            restorer.go_on_from(self._behind[after])
        scanned = ScannedChannel(self.scanning_channel(), restorer) if self.scans_text else None
        channel = self.transcript.listen(scanned or restorer)
        self._behind[channel] = restorer
        return channel

    def scanning_channel(self) -> RawValueFilter:
        """The part of a channel that applies `scan_replies`."""
        return RawValueFilter(Display(self._context, self._log))

    def text_restorer(self) -> TextRestorer:
        """The part of a channel that resolves tokens."""
        display = Display(self._context, self._log)
        return TextRestorer(self._context.text_scanner, display, is_json=self._masked.json_output)

    def calls(self, calls: Sequence[Call]) -> None:
        """Restore these calls in place, or raise RefusalError and change none of them."""
        log = DecisionLog()
        try:
            restored = judged_arguments(calls, self._context, log, self._masked.forced_tool)
        except RefusalError as refusal:
            log.forget_restores()
            if self.policy.refusals == "reply":
                refusal.as_reply = _as_reply(refusal, len(calls))
            raise
        finally:
            for decision in log.take():
                self._log.add(decision)
        for call, arguments in zip(calls, restored, strict=True):
            self.transcript.add_arguments(call.holder[call.key])
            call.holder[call.key] = arguments

    def leave(self, block: object) -> None:
        """Note a block that goes to the client as it is, such as a hosted tool's result."""
        self.transcript.add_strings(block)

    def digests(self) -> set[bytes]:
        """Of the reply's texts so far, by which they are recognised when they come back."""
        tokens = AnyOf(self._masked.shown, self._masked.session)
        return {outline_digest(text, tokens) for text in self.transcript.texts()}

    def identifier(self, pseudonym: str) -> str:
        """The client's own value for an identifier field that the provider echoes."""
        return self._masked.pseudonyms.get(pseudonym, pseudonym)


def _as_reply(refusal: RefusalError, calls: int) -> str | None:
    """Only the policy's verdicts become replies. A failed detector, say, stays an error."""
    if refusal.code not in _VERDICTS:
        return None
    outcome = "The call was not run." if calls == 1 else "None of this turn's calls was run."
    return f"Coatcheck refused a tool call ({refusal.code}). {refusal.message} {outcome}"
