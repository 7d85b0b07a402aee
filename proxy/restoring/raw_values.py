"""Raw values in a reply: those that the model or a hosted tool wrote, and that were no token.

A tool that the policy names gets none of a type that its rule does not list. Reply text is scanned
for them only under `scan_replies`.
"""

import re
from typing import Final

from proxy.masking.found import FoundValue, mention_of, merged
from proxy.masking.locating import locate
from proxy.masking.scan import around_tokens
from proxy.masking.spans import Edit, spliced
from proxy.pacing import pause_point
from proxy.restoring.destinations import Destination, form_of
from proxy.restoring.held_text import Shifts
from proxy.restoring.text import TextRestorer
from proxy.tokens.entry import Entry

MOST_HELD: Final = 8192  # above a private key of 8,192 bits

_STEP = 100  # how much text is decided at a time
_MARGIN = 100  # how much more is read on either side, for a value's rest and its label
_SPACE = re.compile(r"[\s\u2e80-\ud7ff\uff00-\uffef]")  # or a script that has none


def without_raw_values(text: str, destination: Destination, label: str = "") -> str:
    """The text as this destination may get it. `label` is the key that it stands under."""
    found = _raw_values(text, destination, label)
    return spliced(text, [_replacing(value, destination) for value in found])


def _raw_values(text: str, destination: Destination, label: str = "") -> list[FoundValue]:
    context = destination.context
    spans = locate(text, context.policy, label=label, records=False)
    unwanted = [span for span in spans if not destination.keeps_raw(span.type)]
    if not unwanted:
        return []
    tokens, _ = context.call_scanner.scan(text, 0, final=True)
    parts = (part for span in unwanted for part in around_tokens(span, tokens, text))
    values = merged((mention_of(part, text) for part in parts), text)
    return [found for found in values if not context.policy.allows_value(found.value, found.types)]


def _replacing(found: FoundValue, destination: Destination) -> Edit:
    entry = Entry(found.value, found.span.type, "raw", "", "", found.types)
    action = destination.raw_action(found.types)
    destination.note(entry, action, "scrubbed")
    return found.span.edit(form_of(entry, action))


class ScannedChannel:
    """A run of reply text that loses its raw values before its tokens are restored.

    It is decided in steps whose ends depend on the text alone, so every split of a stream gives
    the same result. A step is scanned with a margin on either side. If a value runs past the
    step's end, the step is doubled until the value fits, up to `MOST_HELD` characters.
    """

    def __init__(self, restorer: TextRestorer, destination: Destination) -> None:
        self._restorer = restorer
        self._destination = destination
        self._text = ""  # `_start` characters that have been sent, and then what is held
        self._start = 0
        self._base = 0  # how much came before `_text`
        self._step = _STEP
        self._shifts = Shifts()

    def feed(self, text: str) -> str:
        decided = self._decided(text, final=False)
        return self._restorer.feed(decided) if decided else ""

    def flush(self, text: str = "") -> str:
        return self._restorer.flush(self._decided(text, final=True))

    def offset(self, at: int) -> int:
        return self._restorer.offset(self._shifts.moved(at))

    def _decided(self, text: str, *, final: bool) -> str:
        self._text += text
        decided = []
        while self._start < len(self._text):
            pause_point()
            window_end = self._window_end(final=final)
            if window_end is None:
                break
            decided.append(self._next_step(window_end))
        cut = max(0, self._start - _MARGIN)
        self._text, self._start, self._base = self._text[cut:], self._start - cut, self._base + cut
        return "".join(decided)

    def _window_end(self, *, final: bool) -> int | None:
        """Where scanning stops: at a space past the margin. None if that has not arrived."""
        limit = self._start + MOST_HELD
        space = _SPACE.search(self._text, self._start + self._step + _MARGIN, limit)
        if space:
            return space.start()
        if len(self._text) >= limit:
            return limit
        return len(self._text) if final else None

    def _next_step(self, window_end: int) -> str:
        origin = max(0, self._start - _MARGIN)
        window = self._text[origin:window_end]
        start = self._start - origin
        is_last = len(window) < start + self._step + _MARGIN
        end = len(window) if is_last else len(window) - _MARGIN
        found = [
            f
            for f in _raw_values(window, self._destination)
            if start < f.span.end and f.span.start < end
        ]
        if found and found[-1].span.end > end:
            if len(window) - start < MOST_HELD:
                self._step = min(2 * (end - start), MOST_HELD - _MARGIN)
                return ""
            end = found[-1].span.end

        edits = []
        for value in found:
            left, right, form = _replacing(value, self._destination)
            left = max(left, start)
            edits.append((left - start, right - start, form))
            self._shifts.add(self._base + origin + right, len(form) - (right - left))
        self._start, self._step = origin + end, _STEP
        return spliced(window[start:end], edits)
