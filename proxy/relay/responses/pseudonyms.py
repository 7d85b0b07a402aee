"""Keeps the identifiers of a stored object, as vault entries so that erasure reaches them."""

from collections.abc import Iterable, Mapping

from proxy.relay.context import RequestContext
from proxy.relay.responses.scope import chain_log
from proxy.relay.responses.trace import KEPT_SECONDS
from proxy.tokens.entry import Entry

_TYPE = "text"  # erasure looks inside entries of this type


def keep(context: RequestContext, pseudonyms: Mapping[str, str]) -> None:
    """Each has a log of its own, which every response of that user shares. Blocks."""
    vault = context.runtime.state.vault
    for pseudonym, value in pseudonyms.items():
        log = chain_log(context, pseudonym)
        kept = vault.read(log, None, KEPT_SECONDS)
        if not kept.entries:
            entry = Entry(value, _TYPE, pseudonym, "", pseudonym, frozenset((_TYPE,)))
            vault.append(log, kept.cursor, [entry], {}, KEPT_SECONDS)


def recall(context: RequestContext, pseudonyms: Iterable[str]) -> dict[str, str]:
    """Blocks."""
    vault = context.runtime.state.vault
    logs = (vault.read(chain_log(context, name), None, KEPT_SECONDS) for name in pseudonyms)
    return {entry.token: entry.value for log in logs for entry in log.entries}
