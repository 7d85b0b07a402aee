"""Runs a text or a tool call through the boundaries, storing and sending nothing."""

import hashlib
from dataclasses import replace
from typing import NamedTuple

from proxy.apis.base import Call
from proxy.apis.prompt import Prompt
from proxy.errors import RefusalError
from proxy.masking.cache import SpanCache
from proxy.masking.found import FoundValue
from proxy.masking.plan import mask_alone
from proxy.masking.scan import PromptScan
from proxy.policy.policy import Policy
from proxy.restoring.decisions import Decision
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
    text: str | None  # None if it was refused
    decisions: list[Decision]
    refusal: RefusalError | None = None


class Trial:
    def __init__(self, policy: Policy, text: str, *, fields: bool = True) -> None:
        """With `fields`, the text counts as a message, so field rules apply."""
        body = {"text": text}
        prompt = Prompt(body, message=0 if fields else None)
        prompt.add(text, body, "text")
        survey = PromptScan(prompt, policy, SpanCache())
        masking, self.masked = mask_alone(survey, SampleSigner())
        self.page = survey.pages[0]
        self.hidden: list[FoundValue] = masking.places[0]  # at offsets in `page.text`
        self.refusal = masking.refusal()
        self.for_model = body["text"]
        self._policy = policy

    def display(self) -> Delivery:
        """What a person reads if the model repeats the text."""
        restorer = ReplyRestorer(self.masked, self._policy)
        return Delivery(restorer.channel().flush(self.for_model), restorer.take_decisions())

    def call(self, tool: str) -> Delivery:
        """What a tool gets if the model calls it with the text, JSON, as its arguments."""
        # The client sent only the values. The links and tokens around them are the model's own.
        sent = [entry.value for entry in self.masked.shown.values()]
        restorer = ReplyRestorer(replace(self.masked, texts=sent), self._policy)
        call = {"arguments": self.for_model}
        try:
            restorer.calls([Call(tool, call, "arguments")])
        except RefusalError as refusal:
            return Delivery(None, restorer.take_decisions(), refusal)
        return Delivery(call["arguments"], restorer.take_decisions())

    def outcome(self, delivery: Delivery) -> str:
        """A call's fate in a policy test's words: the strictest thing done to any of its values."""
        if self.refusal or delivery.refusal:
            return "block"
        done = {decision.action for decision in delivery.decisions if decision.kind == "denial"}
        if self.masked.unnamed:
            done.add("redact")
        return next((form for form in ("redact", "token", "partial") if form in done), "allow")
