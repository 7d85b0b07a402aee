"""In a session, a value keeps its token and stays hidden from one request to the next."""

from proxy.masking.plan import Numbering, id_style
from proxy.masking.token_map import TokenMap
from proxy.scopes.access import VaultAccess
from proxy.scopes.log import LogScope
from proxy.tokens.entry import Entry


class SessionScope(LogScope):
    """One caller's session. That of `tokens.scope: key` has an empty name."""

    kind = "session"

    def __init__(self, access: VaultAccess, name: str) -> None:
        signer = access.signer("session", access.caller.name, name)
        numbering = Numbering(signer, id_style(access.policy))
        log = access.own_log("session", name)
        super().__init__(access, log, numbering, access.policy.tokens.ttl)
        self.name = name

    def shown_by(self, texts: list[str], known: TokenMap) -> list[Entry]:
        # A short token can be guessed, and a key's one session may serve many people.
        trusts_short_tokens = bool(self.name) and self.numbering.style == "short"
        return known.carried_by(texts, short_too=trusts_short_tokens)
