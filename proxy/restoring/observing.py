"""In observe mode the model saw real values; this judges its calls as if it had seen tokens."""

from collections.abc import Sequence

from proxy.apis import jsonio
from proxy.apis.base import Call
from proxy.detect.phrases import PhraseIndex
from proxy.lazy import Lazy
from proxy.masking import word_edges
from proxy.masking.edits import edits_for
from proxy.masking.found import FoundValue, merged
from proxy.masking.plan import MaskResult
from proxy.masking.spans import spliced
from proxy.masking.view import View
from proxy.policy.policy import Policy
from proxy.restoring.reply import ReplyRestorer


class WouldBeRestorer(ReplyRestorer):
    """Works on a copy of the reply, for the sake of its decisions."""

    def __init__(self, masked: MaskResult, policy: Policy) -> None:
        super().__init__(masked, policy)
        self._tokens = {entry.value: entry.token for entry in masked.shown.values()}

    def calls(self, calls: Sequence[Call]) -> None:
        for call in calls:
            arguments = call.holder[call.key]
            if isinstance(arguments, str):
                call.holder[call.key] = self._with_tokens(arguments)
            else:
                text = self._with_tokens(jsonio.dumps(arguments).decode())
                call.holder[call.key] = jsonio.loads(text)
        super().calls(calls)

    @Lazy
    def _values(self) -> PhraseIndex[str]:
        return PhraseIndex((value, value) for value in self._tokens)

    def _with_tokens(self, text: str) -> str:
        view = View(text)
        places = (
            FoundValue(span, value, frozenset())
            for start, end, value in self._values.find_anywhere(view.text)
            if word_edges.is_recognisable_at(view.text, start, end)
            for span in view.spans(start, end, "")
        )
        whole_values = [found for found in merged(places, text) if found.value in self._tokens]
        return spliced(text, edits_for(text, whole_values, self._tokens))
