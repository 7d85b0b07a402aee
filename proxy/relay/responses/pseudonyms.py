"""Keeps the identifiers of a stored object, as vault entries so that erasure reaches them."""

from collections.abc import Iterable, Mapping

from proxy.scopes.access import VaultAccess
from proxy.scopes.chain_state import KEPT_SECONDS
from proxy.tokens.entry import Entry

_TYPE = "text"  # erasure looks inside entries of this type


def keep(access: VaultAccess, pseudonyms: Mapping[str, str]) -> None:
    """Each has a log of its own, which every response of that user shares. Blocks."""
    vault = access.vault
    for pseudonym, value in pseudonyms.items():
        log = access.own_log("chain", pseudonym)
        kept = vault.read(log, None, KEPT_SECONDS)
        if not kept.entries:
            entry = Entry(value, _TYPE, pseudonym, "", pseudonym, frozenset((_TYPE,)))
            vault.append(log, kept.cursor, [entry], {}, KEPT_SECONDS)


def recall(access: VaultAccess, pseudonyms: Iterable[str]) -> dict[str, str]:
    """Blocks."""
    vault = access.vault
    logs = (vault.read(access.own_log("chain", name), None, KEPT_SECONDS) for name in pseudonyms)
    return {entry.token: entry.value for log in logs for entry in log.entries}
