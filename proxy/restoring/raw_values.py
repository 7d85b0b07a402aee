"""Raw values in a reply: those that the model or a hosted tool wrote, and that were no token.

A tool that the policy names gets none of a type that its rule does not list. Reply text is scanned
for them only under `scan_replies`.
"""

import re
from typing import Final

from proxy.formats.embedded import escape
from proxy.masking.found import FoundValue, merged, value_at
from proxy.masking.locating import locate
from proxy.masking.scan import around_tokens
from proxy.masking.spans import spliced
from proxy.pacing import pause_point
from proxy.restoring.destinations import Destination, form_of
from proxy.restoring.held_text import HeldText, Shifts
from proxy.restoring.text import TextRestorer
from proxy.tokens.entry import Entry

MOST_HELD: Final = 8192  # above a private key of 8,192 bits

_STEP = 100  # how much text is decided at a time
_MARGIN = 100  # how much more is read, for the rest of a value
_BEFORE_NUMBER = re.compile(r'"\s*:\s*(?:\[[\s\d,.-]*)?\Z')
_SPACE = re.compile(r"[\s\u2e80-\ud7ff\uff00-\uffef]")  # or a script that has none


def without_raw_values(text: str, destination: Destination, label: str = "") -> str:
    """The text as this destination may get it. `label` is the key that it stands under."""
    found = _raw_values(text, destination, label)
    return spliced(text, [value.span.edit(_form(value, destination)) for value in found])


def _raw_values(text: str, destination: Destination, label: str = "") -> list[FoundValue]:
    context = destination.context
    spans = locate(text, context.policy, label=label, records=False)
    unwanted = [span for span in spans if not destination.keeps_raw(span.type)]
    if not unwanted:
        return []
    tokens, _ = context.call_scanner.scan(text, 0, final=True)
    parts = (part for span in unwanted for part in around_tokens(span, tokens, text))
    values = merged((value_at(part, text) for part in parts), text)
    return [found for found in values if not context.policy.allows_value(found.value, found.types)]


def _form(found: FoundValue, destination: Destination) -> str:
    """What takes the value's place. The decision is noted."""
    entry = Entry(found.value, found.span.type, "raw", "", "", found.types)
    action = destination.raw_action(found.types)
    destination.note(entry, action, "scrubbed")
    return form_of(entry, action)


class RawValueFilter:
    """Takes the raw values out of one run of reply text, and leaves its tokens.

    It is decided in steps whose ends depend on the text alone, so every split of a stream gives the
    same result. A step is scanned with what came just before it, and a margin after it. If a value
    runs past its end, the step is doubled until the value fits, up to `MOST_HELD` characters.
    """

    def __init__(self, destination: Destination) -> None:
        self._destination = destination
        self._held = HeldText(is_json=False)
        self._step = _STEP
        self._shifts = Shifts()

    def feed(self, text: str) -> str:
        return self._decided(text, final=False)

    def flush(self, text: str = "") -> str:
        return self._decided(text, final=True)

    def offset(self, at: int) -> int:
        return self._shifts.moved(at)

    def _decided(self, text: str, *, final: bool) -> str:
        decided = []
        for at in range(0, len(text) + 1, MOST_HELD):  # in parts, since each step copies the rest
            is_last = final and at + MOST_HELD > len(text)
            self._held.add(text[at : at + MOST_HELD], final=is_last)
            while window := self._window(final=is_last):
                pause_point()
                decided.append(self._next_step(window))
        return "".join(decided)

    def _window(self, *, final: bool) -> str:
        """The text to scan, up to a space past the margin. Empty if that has not arrived."""
        view, start = self._held.view, self._held.start
        limit = start + MOST_HELD
        space = _SPACE.search(view, start + self._step + _MARGIN, limit)
        if space:
            return view[: space.start()]
        is_all_there = len(view) >= limit or (final and len(view) > start)
        return view[:limit] if is_all_there else ""

    def _next_step(self, window: str) -> str:
        start = self._held.start
        is_last = len(window) < start + self._step + _MARGIN
        end = len(window) if is_last else len(window) - _MARGIN
        in_window = _raw_values(window, self._destination)
        in_step = [
            found for found in in_window if start < found.span.end and found.span.start < end
        ]
        if in_step and in_step[-1].span.end > end:
            if len(window) - start < MOST_HELD:
                self._step = min(2 * (end - start), MOST_HELD - _MARGIN)
                return ""
            end = in_step[-1].span.end
        self._step = _STEP
        return self._release(end, in_step)

    def _release(self, end: int, values: list[FoundValue]) -> str:
        held = self._held
        edits = []
        for found in values:
            start = max(found.span.start, held.start)
            form = _form(found, self._destination)
            is_json_number = found.value.isdigit() and _BEFORE_NUMBER.search(held.view, 0, start)
            form = escape(f'"{form}"' if is_json_number else form, held.depth(start))
            left, right = held.raw_offset(start), held.raw_offset(found.span.end)
            edits.append((left, right, form))
            self._shifts.add(held.raw_sent + right, len(form) - (right - left))
        text = spliced(held.raw[: held.raw_offset(end)], edits)
        held.release(end)
        return text


class ScannedChannel:
    """A run of reply text that loses its raw values, and then has its tokens restored."""

    def __init__(self, raw_values: RawValueFilter, restorer: TextRestorer) -> None:
        self._raw_values = raw_values
        self._restorer = restorer

    def feed(self, text: str) -> str:
        filtered = self._raw_values.feed(text)
        return self._restorer.feed(filtered) if filtered else ""

    def flush(self, text: str = "") -> str:
        return self._restorer.flush(self._raw_values.flush(text))

    def offset(self, at: int) -> int:
        return self._restorer.offset(self._raw_values.offset(at))
