"""The client's own words. A reply that repeats one of them has not bent a token."""

from collections.abc import Container, Sequence

from proxy.lazy import Lazy
from proxy.tokens.parsing import plain
from proxy.tokens.syntax import SHORT_WORD, held_tokens


class OwnText:
    """A request's texts before masking. The scope's `tokens` in them are not the client's words."""

    def __init__(self, texts: Sequence[str], tokens: Container[str]) -> None:
        self.texts = texts
        self._tokens = tokens
        self._answers: dict[str, bool] = {}

    def holds(self, look_alike: str) -> bool:
        """In any letter case, and as a part of a longer word too."""
        if look_alike not in self._answers:
            self._answers[look_alike] = plain(look_alike) in self._plain
        return self._answers[look_alike]

    def holds_word(self, word: str) -> bool:
        """For a word that has the shape of a short token."""
        return word in self._short_words

    @Lazy
    def whole(self) -> str:
        return "\n".join(self.texts)

    @Lazy
    def _plain(self) -> str:
        return plain(self._without_tokens())

    @Lazy
    def _short_words(self) -> frozenset[str]:
        return frozenset(SHORT_WORD.findall(self._without_tokens()))

    def _without_tokens(self) -> str:
        text, kept, at = self.whole, [], 0
        for held in held_tokens(text):
            if held.token in self._tokens:
                kept.append(text[at : held.start])
                at = held.end
        return "\n".join((*kept, text[at:]))
