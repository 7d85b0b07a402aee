"""Makes the entry for a value: its cap, its id and its token."""

import hmac
import json
from collections.abc import Container, Mapping

from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.hmac import HMAC

from proxy.tokens.entry import Entry
from proxy.tokens.ids import Ids
from proxy.tokens.styles import TokenStyle
from proxy.tokens.syntax import CAP_LENGTH, HASH_ID_LENGTH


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
        """The part of a token that cannot be forged."""
        return self._digest(f"cap {type_name}", value)[:CAP_LENGTH]

    def hash_id(self, value: str) -> str:
        return self._digest("id", value)[:HASH_ID_LENGTH]

    def pseudonym(self, value: str) -> str:
        """Fits the strictest identifier field: 64 characters of `[a-zA-Z0-9_-]`."""
        return "id_" + self._digest("pseudonym", value)[:24]


class Minter:
    """Makes entries in the order given, going on from a scope's counters and stored labels."""

    def __init__(
        self,
        signer: Signer,
        style: TokenStyle,
        counters: Mapping[str, int],
        stored: Container[str],
        earlier: Mapping[str, Entry] | None = None,
    ) -> None:
        """`earlier` is what the same signer and style `minted` before. It only saves work."""
        self.ids = Ids(counters, stored, signer.hash_id)
        self.minted: dict[str, Entry] = {}  # by value
        self._signer = signer
        self._style = style
        self._earlier = earlier or {}

    def mint(self, value: str, type_name: str, types: frozenset[str], field: str = "") -> Entry:
        entry = self._earlier.get(value)
        if entry and (entry.type != type_name or entry.types != types):
            entry = None
        cap = entry.cap if entry else self._signer.cap(type_name, value)
        token_id = self._style.new_id(self.ids, value, type_name, cap, field)
        if entry is None or entry.id != token_id:
            token = self._style.token(type_name, token_id, cap)
            entry = Entry(value, type_name, token_id, cap, token, types)
        self.minted[value] = entry
        return entry
