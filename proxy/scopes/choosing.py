"""Picks a request's scope from its headers and its policy."""

import re
from collections.abc import Mapping
from typing import Final

from proxy.errors import RefusalError
from proxy.scopes.access import VaultAccess
from proxy.scopes.base import Scope, request_scope
from proxy.scopes.corpus import CorpusScope
from proxy.scopes.session import SessionScope

SESSION_HEADER: Final = "x-coatcheck-session"
CORPUS_HEADER: Final = "x-coatcheck-corpus"
_NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9_.:@=+-]{0,199}")
_NAME_RULE = "up to 200 letters, digits and _.:@=+-, starting with a letter or digit"


def choose_scope(
    access: VaultAccess, headers: Mapping[str, str], default_session: object = None
) -> Scope:
    """A corpus wins over a session, and a session over the request scope."""
    if default_session is None:
        default_session = access.caller.team.session
    session = _session_name(headers.get(SESSION_HEADER, default_session))
    if corpus := named_corpus(access, headers):
        return corpus
    if session or access.policy.tokens.scope == "key":
        return SessionScope(access, session)
    return request_scope(access)


def _session_name(given: object) -> str:
    if given is None:
        return ""
    if isinstance(given, str) and _NAME.fullmatch(given):
        return given
    problem = f"A session's name (X-Coatcheck-Session) is {_NAME_RULE}."
    raise RefusalError("invalid_request", problem)


def named_corpus(access: VaultAccess, headers: Mapping[str, str]) -> CorpusScope | None:
    """The corpus that the header or the policy names, if either does."""
    policy = access.policy
    name: str | None = headers.get(CORPUS_HEADER, policy.tokens.corpus)
    if name is None:
        return None
    is_listed = _NAME.fullmatch(name) and policy.allows_corpus(name)
    if name != policy.tokens.corpus and not is_listed:
        problem = f"X-Coatcheck-Corpus is not one of the `corpora` of policy {policy.name}."
        raise RefusalError("unknown_corpus", problem)
    if not access.caller.team.keys:
        raise RefusalError("unknown_corpus", "A corpus needs a team with `keys`.")
    if policy.token_style.guessable:
        problem = "A corpus cannot be used with `tokens.style: short`, whose tokens can be guessed."
        raise RefusalError("invalid_request", problem)
    return CorpusScope(access, name)
