"""Makes the entry for a value: its cap, its id and its token."""

import hmac
import json
from collections.abc import Container, Mapping
from typing import Literal

from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.hmac import HMAC

from proxy.tokens.entry import Entry
from proxy.tokens.syntax import (
    CAP_LENGTH,
    HASH_ID_LENGTH,
    ID_PREFIXES,
    capability_token,
    family,
    shout,
)

IdStyle = Literal["counter", "hash", "short"]
_SHORT_COUNTER = "*"


class Signer:
    """Keyed digests under one scope's identity."""

    def __init__(self, cap_key: bytes, *identity: str) -> None:
        key = hmac.digest(cap_key, json.dumps(identity).encode(), "sha256")
        self._mac = HMAC(key, SHA256())  # copies twice as fast as the standard library's

    def _digest(self, purpose: str, value: str) -> str:
        mac = self._mac.copy()
        mac.update(f"{purpose}\0{value}".encode("utf-8", "surrogatepass"))
        return mac.finalize().hex()

    def cap(self, type_name: str, value: str) -> str:
        return self._digest(f"cap {type_name}", value)[:CAP_LENGTH]

    def hash_id(self, value: str) -> str:
        return self._digest("id", value)[:HASH_ID_LENGTH]

    def pseudonym(self, value: str) -> str:
        """Fits the strictest identifier field: 64 characters of `[a-zA-Z0-9_-]`."""
        return "id_" + self._digest("pseudonym", value)[:24]


class Minter:
    """Numbers new values in the order given, going on from a scope's counters."""

    def __init__(
        self, signer: Signer, style: IdStyle, counters: Mapping[str, int], used: Container[str]
    ) -> None:
        self.counters = dict(counters)
        self.cap = signer.cap
        self._signer = signer
        self._style = style
        self._used = used  # labels of the scope's stored entries
        self._taken: set[str] = set()
        self._pinned: dict[str, str] = {}

    def reserve(self, name: str) -> None:
        """Never mint this label (`email:e_001`) or short token (`EMAIL_1`) from now on."""
        self._taken.add(name)

    def pin(self, type_name: str, token_id: str, cap: str) -> None:
        """Let the value behind an existing token keep its id, unless another value has it."""
        label = f"{type_name}:{token_id}"
        if label not in self._taken and label not in self._used:
            self._taken.add(label)
            self._pinned.setdefault(cap, token_id)

    def mint(self, value: str, type_name: str, types: frozenset[str], field: str = "") -> Entry:
        cap = self.cap(type_name, value)
        prefix = ID_PREFIXES[family(type_name)]
        if self._style == "short":
            token = self._next_short(shout(field) or shout(type_name))
            return Entry(value, type_name, token, cap, token, types)
        if self._style == "hash":
            token_id = f"{prefix}_{self._signer.hash_id(value)}"
        else:
            token_id = self._pinned.get(cap) or self._next_id(type_name, prefix)
        token = capability_token(type_name, token_id, cap)
        return Entry(value, type_name, token_id, cap, token, types)

    def _count(self, counter: str) -> int:
        self.counters[counter] = self.counters.get(counter, 0) + 1
        return self.counters[counter]

    def _next_id(self, type_name: str, prefix: str) -> str:
        while True:
            token_id = f"{prefix}_{self._count(type_name):03}"
            label = f"{type_name}:{token_id}"
            if label not in self._taken and label not in self._used:
                self._taken.add(label)
                return token_id

    def _next_short(self, stem: str) -> str:
        while (token := f"{stem}_{self._count(_SHORT_COUNTER)}") in self._taken:
            pass
        return token
