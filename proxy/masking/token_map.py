"""The entries that a scope held before a request, ready to be looked up and spread."""

from collections.abc import Iterable, Mapping

from proxy.detect.phrases import PhraseIndex
from proxy.masking.spreading import Known, index_of
from proxy.tokens.entry import Entry
from proxy.tokens.syntax import SHORT_WORD, held_tokens


class TokenMap:
    def __init__(self, entries: Iterable[Entry] = ()) -> None:
        self.by_value: dict[str, Entry] = {}
        self.by_token: dict[str, Entry] = {}
        self.labels: set[str] = set()
        self.counters: Mapping[str, int] = {}
        self.size = 0  # characters, for bounding a cache of memories
        self._batches: list[tuple[list[Known], PhraseIndex[Known]]] = []
        self._unindexed: list[Known] = []
        self.add(entries)

    def add(self, entries: Iterable[Entry]) -> None:
        for entry in entries:
            self.by_value[entry.value] = self.by_token[entry.token] = entry
            self.labels.add(entry.label)
            self.size += len(entry.value)
            self._unindexed.append(Known(entry.value, entry.type, entry.types, -1))

    def carried_by(self, texts: Iterable[str], *, short_too: bool) -> list[Entry]:
        """The entries whose exact tokens these texts hold."""
        words: list[str] = []
        for text in texts if self.by_token else ():
            words += (held.token for held in held_tokens(text))
            if short_too and "_" in text:
                words += SHORT_WORD.findall(text)
        return [self.by_token[word] for word in words if word in self.by_token]

    def indexes(self) -> list[PhraseIndex[Known]]:
        """An index cannot grow, so small ones are merged as in a binary counter."""
        if self._unindexed:
            batch, self._unindexed = self._unindexed, []
            while self._batches and len(self._batches[-1][0]) <= 2 * len(batch):
                batch += self._batches.pop()[0]  # the newer entry for a value comes first, and wins
            self._batches.append((batch, index_of(batch)))
        return [index for _, index in self._batches]
