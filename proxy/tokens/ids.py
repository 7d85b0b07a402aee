"""Hands out the ids of one scope, so that no two values share one."""

from collections.abc import Callable, Container, Mapping

from proxy.tokens.syntax import ID_PREFIXES, family

_WORD_COUNTER = "*"  # short tokens of all types count together


class Ids:
    """Goes on from a scope's counters. `stored` holds the labels of its entries: `email:e_001`."""

    def __init__(
        self, counters: Mapping[str, int], stored: Container[str], hash_id: Callable[[str], str]
    ) -> None:
        self.counters = dict(counters)
        self._stored = stored
        self._hash_id = hash_id
        self._taken: set[str] = set()
        self._ids_by_cap: dict[str, str] = {}

    def reserve(self, name: str) -> None:
        """Never hand out this label (`email:e_001`) or short token (`EMAIL_1`) from now on."""
        self._taken.add(name)

    def pin(self, type_name: str, token_id: str, cap: str) -> None:
        """Let the value behind an existing token keep its id, unless another value has it."""
        if self._take(f"{type_name}:{token_id}"):
            self._ids_by_cap.setdefault(cap, token_id)

    def pinned(self, cap: str) -> str | None:
        return self._ids_by_cap.get(cap)

    def next_counter(self, type_name: str) -> str:
        while True:
            token_id = f"{ID_PREFIXES[family(type_name)]}_{self._count(type_name):03}"
            if self._take(f"{type_name}:{token_id}"):
                return token_id

    def hashed(self, type_name: str, value: str) -> str:
        return f"{ID_PREFIXES[family(type_name)]}_{self._hash_id(value)}"

    def next_word(self, stem: str) -> str:
        while True:
            word = f"{stem}_{self._count(_WORD_COUNTER)}"
            if word not in self._taken:
                return word

    def _take(self, label: str) -> bool:
        """Claim a label, and say whether it was free."""
        if label in self._taken or label in self._stored:
            return False
        self._taken.add(label)
        return True

    def _count(self, counter: str) -> int:
        self.counters[counter] = self.counters.get(counter, 0) + 1
        return self.counters[counter]
