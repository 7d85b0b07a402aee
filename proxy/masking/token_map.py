"""The entries that a scope held before a request, ready to be looked up and spread."""

from collections.abc import Iterable, Mapping

from proxy.masking.known import EARLIER_REQUEST, Known, KnownIndex
from proxy.tokens.entry import Entry
from proxy.tokens.styles import COUNTER, TokenStyle
from proxy.tokens.syntax import held_tokens


class TokenMap:
    """A scope's entries, by value and by token."""

    def __init__(self, entries: Iterable[Entry] = ()) -> None:
        self.by_value: dict[str, Entry] = {}
        self.by_token: dict[str, Entry] = {}
        self.labels: set[str] = set()
        self.counters: Mapping[str, int] = {}
        self.size = 0  # characters, for bounding a cache of maps
        self._batches: list[tuple[list[Known], KnownIndex]] = []
        self._unindexed: list[Known] = []
        self.add(entries)

    def add(self, entries: Iterable[Entry]) -> None:
        for entry in entries:
            self.by_value[entry.value] = self.by_token[entry.token] = entry
            self.labels.add(entry.label)
            self.size += len(entry.value)
            self._unindexed.append(Known(entry.value, entry.type, entry.types, EARLIER_REQUEST))

    def carried_by(self, texts: Iterable[str], style: TokenStyle = COUNTER) -> list[Entry]:
        """The entries whose exact tokens these texts hold: those with caps, and `style`'s."""
        if not self.by_token:
            return []
        words: list[str] = []
        for text in texts:
            words += (held.token for held in held_tokens(text))
            words += style.look_alikes(text)
        return [self.by_token[word] for word in words if word in self.by_token]

    def indexes(self) -> list[KnownIndex]:
        """An index cannot grow, so small ones are merged as in a binary counter."""
        if self._unindexed:
            batch, self._unindexed = self._unindexed, []
            while self._batches and len(self._batches[-1][0]) <= 2 * len(batch):
                batch += self._batches.pop()[0]  # the newer entry for a value comes first, and wins
            self._batches.append((batch, KnownIndex(batch)))
        return [index for _, index in self._batches]
