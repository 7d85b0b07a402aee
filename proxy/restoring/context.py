"""What restoring one reply may draw on: the policy, and what its request held."""

from proxy.detect.finding import GUARDED_TYPES
from proxy.lazy import Lazy
from proxy.masking.plan import MaskResult
from proxy.masking.view import View
from proxy.policy.policy import Policy
from proxy.restoring.originals import Originals
from proxy.tokens.own_text import OwnText
from proxy.tokens.resolving import Resolver
from proxy.tokens.scanning import Scanner


class ClientText(OwnText):
    """All that the client sent, with JSON's escapes decoded."""

    @Lazy
    def whole(self) -> str:
        return "\n".join(View(text).text for text in self.texts)

    def holds_link(self, url: str) -> bool:
        """Whether the client itself sent this URL, byte for byte."""
        return url in self.whole


class ReplyContext:
    """Shared by every text and call of one reply."""

    def __init__(self, masked: MaskResult, policy: Policy, client_text: ClientText) -> None:
        self.policy = policy
        self.client_text = client_text
        self.inside_words = masked.inside_words
        self.originals = Originals(masked.edited)
        resolver = Resolver(
            masked.shown.values(),
            masked.session,
            client_text,
            policy.token_style,
            guarded=frozenset(GUARDED_TYPES),
        )
        self.text_scanner = Scanner(resolver)
        self.call_scanner = Scanner(resolver, thorough=True)
