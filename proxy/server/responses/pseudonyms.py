"""Keeps the identifiers of a stored object, as vault entries so that erasure reaches them."""

from collections.abc import Iterable, Mapping

from proxy.server.exchange import Exchange
from proxy.server.responses.scope import chain_log
from proxy.server.responses.trace import KEPT_SECONDS
from proxy.tokens.entry import Entry

_TYPE = "text"  # erasure looks inside entries of this type


def keep(exchange: Exchange, pseudonyms: Mapping[str, str]) -> None:
    """Each has a log of its own, which every response of that user shares. Blocks."""
    vault = exchange.runtime.state.vault
    for pseudonym, value in pseudonyms.items():
        log = chain_log(exchange, pseudonym)
        kept = vault.read(log, None, KEPT_SECONDS)
        if not kept.entries:
            entry = Entry(value, _TYPE, pseudonym, "", pseudonym, frozenset((_TYPE,)))
            vault.append(log, kept.cursor, [entry], {}, KEPT_SECONDS)


def recall(exchange: Exchange, pseudonyms: Iterable[str]) -> dict[str, str]:
    """Blocks."""
    vault = exchange.runtime.state.vault
    logs = (vault.read(chain_log(exchange, name), None, KEPT_SECONDS) for name in pseudonyms)
    return {entry.token: entry.value for log in logs for entry in log.entries}
