"""In a session, a value keeps its token and stays hidden from one request to the next."""

from proxy.masking.plan import Numbering
from proxy.masking.token_map import TokenMap
from proxy.scopes.access import VaultAccess
from proxy.scopes.log import LogScope
from proxy.tokens.entry import Entry


class SessionScope(LogScope):
    """One caller's session. That of `tokens.scope: key` has an empty name."""

    kind = "session"

    def __init__(self, access: VaultAccess, name: str) -> None:
        signer = access.signer("session", access.caller.name, name)
        numbering = Numbering(signer, access.policy.token_style)
        log = access.own_log("session", name)
        super().__init__(access, log, numbering, access.policy.tokens.ttl)
        self.name = name

    def shown_by(self, texts: list[str], known: TokenMap) -> list[Entry]:
        if not self.name:  # a key's one session may serve many people, who could guess tokens
            return known.carried_by(texts)
        return known.carried_by(texts, self.numbering.style)
