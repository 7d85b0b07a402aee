"""Keyed hashes that stand for values in the trail."""

from collections.abc import Sequence
from functools import cache, partial
from typing import Final

from proxy.storage.hashing import canonical, keyed_hash, keyed_hasher
from proxy.storage.name_forms import name_forms

_REMEMBERED: Final = 50_000  # about 8 MB for each of the two memos


class Fingerprints:
    """Remembers recent results, since each turn of a conversation repeats its values.

    It files them under Python's own 64-bit keyed hash of the value, and so keeps no value.
    """

    def __init__(self, key: bytes) -> None:
        self._value_hasher = cache(partial(keyed_hasher, keyed_hash(key, "fingerprint")))
        self._form_hasher = cache(partial(keyed_hasher, keyed_hash(key, "name form")))
        self._of_values: dict[int, str] = {}
        self._of_names: dict[int, Sequence[str]] = {}

    def of_value(self, team: str, value: str) -> str:
        """The same in any letter case, spacing or grouping of digits, but not for another team."""
        key = hash((team, value, len(value)))  # texts of different widths can have equal bytes
        fingerprint = self._of_values.get(key)
        if fingerprint is None:
            if len(self._of_values) >= _REMEMBERED:
                self._of_values.clear()
            fingerprint = self._value_hasher(team)(canonical(value))[:8].hex()
            self._of_values[key] = fingerprint
        return fingerprint

    def of_name(self, team: str, name: str) -> Sequence[str]:
        """One for each of the name's normal forms."""
        key = hash((team, name, len(name)))
        fingerprints = self._of_names.get(key)
        if fingerprints is None:
            if len(self._of_names) >= _REMEMBERED:
                self._of_names.clear()
            fingerprints = tuple([self.of_form(team, form) for form in name_forms(name)])
            self._of_names[key] = fingerprints
        return fingerprints

    def of_form(self, team: str, form: str) -> str:
        return self._form_hasher(team)(form)[:8].hex()
