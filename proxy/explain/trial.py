"""Runs a text or a tool call through the steps of relay/pipeline.py. Nothing is stored or sent."""

import hashlib
from collections.abc import Callable
from typing import NamedTuple

from proxy.apis.base import Call
from proxy.apis.openai.chat import Chat
from proxy.apis.prompt import Form, Prompt
from proxy.errors import RefusalError
from proxy.masking.cache import SpanCache
from proxy.masking.found import FoundValue, merged
from proxy.masking.plan import Numbering, plan_masking
from proxy.masking.scan import PromptScan, covering, scan_prompt
from proxy.masking.token_map import TokenMap
from proxy.policy.policy import Policy
from proxy.restoring.context import ClientText
from proxy.restoring.decisions import Decision
from proxy.restoring.reply import ReplyRestorer
from proxy.tokens.minting import Signer
from proxy.tokens.styles import HASH
from proxy.tokens.syntax import CAP_LENGTH, HASH_ID_LENGTH


class SampleSigner(Signer):
    """Needs no key. A cap depends on a value's turn, not on the value, so it gives nothing away."""

    def __init__(self) -> None:
        super().__init__(b"")
        self._turns: dict[str, int] = {}

    def cap(self, type_name: str, value: str) -> str:
        return self._digest_of_turn(value)[:CAP_LENGTH]

    def hash_id(self, value: str) -> str:
        return self._digest_of_turn(value)[-HASH_ID_LENGTH:]

    def _digest_of_turn(self, value: str) -> str:
        turn = self._turns.setdefault(value, len(self._turns))
        return hashlib.sha256(b"%d" % turn).hexdigest()


class Delivery(NamedTuple):
    """What reaches a reader or a tool, and each decision on the way."""

    text: str | None  # None if it was refused
    decisions: list[Decision]
    refusal: RefusalError | None = None

    def __repr__(self) -> str:
        return f"<{type(self).__name__}>"  # it can hold a value


class Trial:
    """One text, masked as the only message of a chat request would be."""

    def __init__(
        self,
        policy: Policy,
        text: str,
        *,
        fields: bool = True,
        form: Form = Form.STRING,
        after_scan: Callable[[PromptScan], None] = lambda _: None,
    ) -> None:
        """Without `fields` the text is a call's arguments, to whose keys no field rule applies."""
        message = {"role": "user", "content": text}
        prompt = Prompt({"messages": [message]}, message=0 if fields else None)
        prompt.add(text, message, "content", form)

        scan = scan_prompt(prompt, policy, SpanCache())
        after_scan(scan)
        style = HASH if policy.tokens.corpus else policy.token_style
        plan = plan_masking(scan, TokenMap(), Numbering(SampleSigner(), style))
        self.refusal = plan.refusal()
        self.masked = plan.apply()
        self.for_model = message["content"]
        plan.tell_model(Chat(), self.masked)

        self.scanned = scan.texts[0]
        self.hidden: list[FoundValue] = plan.places[0]  # at offsets in `scanned.text`
        self.hints = "\n".join(prompt.legends.get(0, ()))
        self.withholds = self.scanned.text != text
        self._policy = policy
        self._text = text

    def allowed(self) -> list[FoundValue]:
        """The findings that the model gets as they are."""
        return [
            found
            for found in self.scanned.allowed
            if covering(self.hidden, found.span.start, found.span.end) is None
        ]

    def places(self) -> list[FoundValue]:
        """Every finding, hidden or allowed, in order."""
        allowed = merged(self.allowed(), self.scanned.text)
        return sorted((*self.hidden, *allowed), key=lambda found: found.span)

    def in_place(self) -> "Trial":
        """The same with withheld fields masked where they stand, so that no offset moves."""
        return Trial(self._policy, self._text, form=Form.PRINTED) if self.withholds else self

    def display(self) -> Delivery:
        """What a person reads if the model repeats the text."""
        restorer = ReplyRestorer(self.masked, self._policy)
        return Delivery(restorer.channel().flush(self.for_model), restorer.take_decisions())

    def call(self, tool: str, *, forced: bool = False) -> Delivery:
        """What a tool gets if the model calls it with the text, JSON, as its arguments."""
        self.masked.forced_tool = tool if forced else None
        # The client sent only the values. The links and tokens around them are the model's own.
        shown = self.masked.shown
        sent = ClientText([entry.value for entry in shown.values()], shown)
        restorer = ReplyRestorer(self.masked, self._policy, sent)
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
        done = {decision.action for decision in delivery.decisions}
        if self.masked.unnamed:
            done.add("redact")
        return next((form for form in ("redact", "token", "partial") if form in done), "allow")
