"""What one worker's requests share."""

from functools import lru_cache, partial

from proxy.config.loading import Config
from proxy.masking.cache import SpanCache
from proxy.masking.conversations import ConversationCache
from proxy.relay.attachments.jobs import FileServices
from proxy.relay.aws.credentials import AwsCredentials
from proxy.relay.bodies import OpenBodies
from proxy.relay.upstream import Upstreams
from proxy.runtime.digest_store import DigestStore
from proxy.runtime.metrics import Metrics
from proxy.runtime.scheduler import Scheduler
from proxy.runtime.state import State
from proxy.scopes.cache import LogCache
from proxy.tokens.minting import Signer

_CACHED_SIGNERS = 1024


class Services:
    """A worker's storage, threads, caches and connections to providers."""

    upstreams: Upstreams  # once the event loop runs

    def __init__(self, config: Config, state: State) -> None:
        self.config = config
        self.limits = config.limits
        self.state = state
        self.scheduler = Scheduler(len(config.teams))
        self.metrics = Metrics()
        self.signers = lru_cache(_CACHED_SIGNERS)(partial(Signer, state.keys.cap))
        self.spans = SpanCache()
        self.conversations = ConversationCache()
        self.files = FileServices(self.scheduler)
        self.aws_credentials = AwsCredentials()
        self.digests = DigestStore(state.vault, self.scheduler)
        self.logs = LogCache()
        self.bodies = OpenBodies(config.limits.open_bodies, len(config.teams))
