"""Runs a text or a tool call through the boundaries, storing and sending nothing."""

import hashlib
from typing import NamedTuple

from proxy.apis.base import Call
from proxy.apis.prompt import Prompt
from proxy.errors import RefusalError
from proxy.masking.cache import SpanCache
from proxy.masking.found import FoundValue
from proxy.masking.plan import mask_alone
from proxy.masking.scan import PromptScan
from proxy.policy.policy import Policy
from proxy.restoring.calls import judged_arguments
from proxy.restoring.context import ClientText, ReplyContext
from proxy.restoring.decisions import Decision, DecisionLog
from proxy.restoring.reply import ReplyRestorer
from proxy.tokens.minting import Signer
from proxy.tokens.syntax import CAP_LENGTH


class SampleSigner(Signer):
    """Needs no key. A cap depends on a value's turn, not on the value, so it gives nothing away."""

    def __init__(self) -> None:
        super().__init__(b"")
        self._turns: dict[str, int] = {}

    def cap(self, type_name: str, value: str) -> str:
        turn = self._turns.setdefault(value, len(self._turns))
        return hashlib.sha256(b"%d" % turn).hexdigest()[:CAP_LENGTH]


class Delivery(NamedTuple):
    """What reaches a reader or a tool, and each decision on the way."""

    text: str | None  # None if it was refused
    decisions: list[Decision]
    refusal: RefusalError | None = None


class Trial:
    """One text, masked as a request of its own would be."""

    def __init__(self, policy: Policy, text: str, *, fields: bool = True) -> None:
        """With `fields`, the text counts as a message, so field rules apply."""
        body = {"text": text}
        prompt = Prompt(body, message=0 if fields else None)
        prompt.add(text, body, "text")
        scan = PromptScan(prompt, policy, SpanCache())
        plan, self.masked = mask_alone(scan, SampleSigner())
        self.page = scan.texts[0]
        self.hidden: list[FoundValue] = plan.places[0]  # at offsets in `page.text`
        self.refusal = plan.refusal()
        self.for_model = body["text"]
        self._policy = policy

    def display(self) -> Delivery:
        """What a person reads if the model repeats the text."""
        restorer = ReplyRestorer(self.masked, self._policy)
        return Delivery(restorer.channel().flush(self.for_model), restorer.take_decisions())

    def call(self, tool: str) -> Delivery:
        """What a tool gets if the model calls it with the text, JSON, as its arguments."""
        # The client sent only the values. The links and tokens around them are the model's own.
        shown = self.masked.shown
        sent = ClientText([entry.value for entry in shown.values()], shown)
        context, log = ReplyContext(self.masked, self._policy, sent), DecisionLog()
        call = Call(tool, {"arguments": self.for_model}, "arguments")
        try:
            [arguments] = judged_arguments([call], context, log, forced_tool=None)
        except RefusalError as refusal:
            return Delivery(None, log.take(), refusal)
        return Delivery(str(arguments), log.take())

    def outcome(self, delivery: Delivery) -> str:
        """A call's fate in a policy test's words: the strictest thing done to any of its values."""
        if self.refusal or delivery.refusal:
            return "block"
        done = {decision.action for decision in delivery.decisions}
        if self.masked.unnamed:
            done.add("redact")
        return next((form for form in ("redact", "token", "partial") if form in done), "allow")
