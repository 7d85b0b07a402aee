"""A text as the detectors read it: with the escapes of its JSON strings decoded."""

import re
from bisect import bisect_left
from collections.abc import Iterator

from proxy.apis import jsonio
from proxy.formats.cells import Range
from proxy.formats.codec import json_codec
from proxy.formats.embedded import EscapeDecoder, may_hold_strings
from proxy.lazy import Lazy
from proxy.masking.spans import Span

_NUMBER_CHARACTERS = "0123456789.eE+-"
_NUMBER = re.compile(r"-?\d++(?:\.\d++)?(?:[eE][+-]?\d++)?(?=\s*[,\]}])")
_AFTER_KEY = re.compile(r'"\s*:\s*(?:\[[\s\d,.-]*)?\Z')
_LOOK_BEHIND = 200
_NO_STRINGS = EscapeDecoder()


class View:
    """A text with the escapes of its JSON strings decoded, and the way back to raw offsets."""

    def __init__(self, raw: str) -> None:
        self._raw = raw
        self.text = self._decoded[1] if "\\" in raw else raw

    @Lazy
    def _decoded(self) -> tuple[EscapeDecoder, str]:
        if not may_hold_strings(self._raw):
            return _NO_STRINGS, self._raw
        decoder = EscapeDecoder(is_json=self._raw.startswith('"') and self._is_json)
        return decoder, decoder.feed(self._raw, final=True)

    @property
    def _decoder(self) -> EscapeDecoder:
        return self._decoded[0]

    @Lazy
    def _is_json(self) -> bool:
        try:
            jsonio.loads(self._raw.removeprefix("\ufeff"))
        except (ValueError, RecursionError):
            return False
        return True

    def raw_offset(self, at: int) -> int:
        return self._decoder.raw_offset(at)

    def keeps_json_valid(self, span: Span) -> bool:
        """False if the text is JSON and this raw span takes in a quote that delimits a string."""
        if not self._is_json:
            return True
        return bisect_left(self._raw_quotes, span.start) == bisect_left(self._raw_quotes, span.end)

    @Lazy
    def _raw_quotes(self) -> list[int]:
        return list(map(self.raw_offset, self._decoder.quotes_within(0, len(self.text))))

    def spans(self, start: int, end: int, type_name: str) -> Iterator[Span]:
        """A finding as raw spans that leave the JSON around it valid."""
        decoder = self._decoder
        if decoder is _NO_STRINGS and self.text[start] not in _NUMBER_CHARACTERS:
            yield Span(start, end, type_name)
            return
        for piece in self._between_quotes(start, end):
            number = self._number_around(*piece)
            first, last = number or piece
            codec = json_codec(decoder.depth(first), bare=number is not None)
            yield Span(decoder.raw_offset(first), decoder.raw_offset(last), type_name, codec)

    def _between_quotes(self, start: int, end: int) -> list[Range]:
        """The range, cut wherever a JSON string opens or closes in it."""
        quotes = self._decoder.quotes_within(start, end)
        if not quotes:
            return [(start, end)]
        pieces = zip((start, *(quote + 1 for quote in quotes)), (*quotes, end), strict=True)
        return [piece for piece in pieces if any(map(str.isalnum, self.text[slice(*piece)]))]

    def _number_around(self, start: int, end: int) -> Range | None:
        """The JSON number that this range lies in, if it does."""
        text = self.text
        if text[start:end].strip(_NUMBER_CHARACTERS):
            return None
        before = text[max(0, start - _LOOK_BEHIND) : start]
        lead = before.rstrip(_NUMBER_CHARACTERS)
        number = _NUMBER.match(text, start - (len(before) - len(lead)))
        if not number or number.end() < end or not lead.rstrip().endswith((":", "[", ",")):
            return None
        if key := _AFTER_KEY.search(lead):
            key_end = number.start() - len(key[0])
            if self._decoder.quotes_within(key_end, key_end + 1):
                return number.span()
        is_outside_strings = self._decoder.depth(start) == 0
        return number.span() if is_outside_strings and self._is_json else None
