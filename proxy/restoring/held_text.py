"""The part of a streamed text that has arrived and has not been sent on."""

from bisect import bisect_right

from proxy.formats.embedded import EscapeDecoder
from proxy.restoring.originals import LONGEST_LEAD
from proxy.tokens.scanning import LOOK_BEHIND


class HeldText:
    """Kept twice: `raw` as it came, and `view` with the escapes of its JSON strings decoded.

    Tokens are found in the view and replaced in the raw text. Places are those of the view, whose
    first `start` characters have been sent already and are kept only for looking back.
    """

    def __init__(self, *, is_json: bool) -> None:
        self.raw = ""
        self.view = ""
        self.start = 0
        self.raw_sent = 0  # how much raw text came before `raw`
        self._decoder = EscapeDecoder(is_json=is_json)
        self._view_base = 0
        self._last_sent = ""

    def add(self, text: str, *, final: bool) -> None:
        self.raw += text
        self.view += self._decoder.feed(text, final=final)

    def raw_offset(self, at: int) -> int:
        return self._decoder.raw_offset(self._view_base + at) - self.raw_sent

    def depth(self, at: int) -> int:
        """How many JSON strings lie around this place."""
        return self._decoder.depth(self._view_base + at)

    def raw_before(self, at: int) -> str:
        end = self.raw_offset(at)
        return (self._last_sent + self.raw[max(0, end - LONGEST_LEAD) : end])[-LONGEST_LEAD:]

    def raw_between(self, start: int, end: int) -> str:
        return self.raw[self.raw_offset(start) : self.raw_offset(end)]

    def release(self, end: int) -> None:
        """The text up to here has been sent."""
        sent = self.raw_offset(end)
        self._last_sent = self.raw_before(end)
        self.raw = self.raw[sent:]
        self.raw_sent += sent
        self.start = min(end, LOOK_BEHIND)
        self.view = self.view[end - self.start :]
        self._view_base += end - self.start
        self._decoder.forget(self._view_base)


class Shifts:
    """Maps places in a text to places in its edited form, for a reply's citations."""

    def __init__(self) -> None:
        self._edited_at = [0]  # from these places in the original on ...
        self._growth = [0]  # ... the edited text is this much ahead

    def add(self, end: int, growth: int) -> None:
        """An edit that ends here made the text longer by this much."""
        self._edited_at.append(end)
        self._growth.append(self._growth[-1] + growth)

    def moved(self, at: int) -> int:
        return max(0, at + self._growth[bisect_right(self._edited_at, at) - 1])
