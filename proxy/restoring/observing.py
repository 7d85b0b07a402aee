"""In observe mode the model saw real values; this judges its calls as if it had seen tokens."""

from collections.abc import Sequence

from proxy.apis import jsonio
from proxy.apis.base import Call
from proxy.detect.phrases import PhraseIndex
from proxy.masking.edits import edits_for
from proxy.masking.found import FoundValue, merged
from proxy.masking.locating import View
from proxy.masking.plan import MaskResult
from proxy.masking.spans import spliced
from proxy.policy.policy import Policy
from proxy.restoring.reply import ReplyRestorer


class WouldBeRestorer(ReplyRestorer):
    def __init__(self, masked: MaskResult, policy: Policy) -> None:
        super().__init__(masked, policy)
        self._tokens = {entry.value: entry.token for entry in masked.shown.values()}

    def calls(self, calls: Sequence[Call]) -> None:
        index = PhraseIndex((value, value) for value in self._tokens) if calls else PhraseIndex(())
        for call in calls:
            arguments = call.holder[call.key]
            text = arguments if isinstance(arguments, str) else jsonio.dumps(arguments).decode()
            view = View(text)
            mentions = (
                FoundValue(span, value, frozenset())
                for start, end, value in index.find(view.text)
                for span in view.spans(start, end, "")
            )
            known = [mention for mention in merged(mentions, text) if mention.value in self._tokens]
            text = spliced(text, edits_for(text, known, self._tokens))
            call.holder[call.key] = text if isinstance(arguments, str) else jsonio.loads(text)
        super().calls(calls)
