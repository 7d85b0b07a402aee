"""A request that has been let in: who sent it, under which policy, and where it is going."""

from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from contextlib import asynccontextmanager
from functools import partial
from typing import TypeVar

from proxy.apis import jsonio
from proxy.apis.jsonio import JsonObject
from proxy.apis.prompt import Prompt
from proxy.config.caller import Caller
from proxy.errors import RefusalError
from proxy.masking.plan import MaskResult
from proxy.masking.scan import PromptScan, scan_prompt
from proxy.masking.short_texts import KnownValues, holds_value
from proxy.pacing import working_clock
from proxy.policy.policy import Policy
from proxy.relay import headers, targets
from proxy.relay.aws.signing import AwsSigning
from proxy.relay.bodies import decompressed, weight_of
from proxy.relay.client import ClientConnection
from proxy.relay.recording import AuditRecorder
from proxy.relay.services import Services
from proxy.relay.upstream import Payload, ProviderReply
from proxy.runtime.scheduler import Effort
from proxy.scopes import choosing
from proxy.scopes.access import VaultAccess
from proxy.scopes.base import Scope

T = TypeVar("T")

_JSON = {"content-type": "application/json"}
_NOTHING_KNOWN = KnownValues(MaskResult())
_FINGERPRINT_COST = 8  # a value's keyed hash costs as much as scanning this many bytes


class RequestContext:
    """One request's facts, and the few things that every handler does with them."""

    def __init__(
        self,
        services: Services,
        client: ClientConnection,
        caller: Caller,
        policy: Policy,
        recorder: AuditRecorder,
        destination: targets.Target,
    ) -> None:
        self.services = services
        self.client = client
        self.caller = caller
        self.policy = policy  # one version, throughout
        self.recorder = recorder
        self.provider = destination.provider
        self.target = destination.path
        self.params = destination.params
        self.limits = services.limits
        self.vault = services.state.vault
        self.span_cache = services.spans
        self.conversations = services.conversations
        self.size = 0  # of the request, decompressed; less if its conversation is remembered
        self._known = _NOTHING_KNOWN  # until the request is recorded
        self._would_refuse: RefusalError | None = None  # in observe mode, until it is recorded
        self._aws: AwsSigning | None = None
        if self.provider.signs_requests:
            credentials, is_known = services.aws_credentials, destination.is_known
            self._aws = AwsSigning(credentials, client, caller.team, is_known=is_known)

    @property
    def access(self) -> VaultAccess:
        services = self.services
        return VaultAccess(
            self.caller,
            self.policy,
            self.vault,
            services.logs,
            services.scheduler,
            services.signers,
        )

    def refuse_if(self, refusal: RefusalError | None) -> None:
        """Stop the request. A policy that only observes lets it go on, and records the refusal."""
        if refusal and not self.policy.observing:
            raise refusal
        self._would_refuse = self._would_refuse or refusal

    def compute(
        self, work: Callable[[], T], size: int | None = None, effort: Effort = Effort.SCAN
    ) -> Awaitable[T]:
        """Run work that grows with the request, or with `size`, without stalling other streams."""
        if effort is Effort.SCAN and self.policy.names == "thorough":
            effort = Effort.UNBOUNDED
        size = self.size if size is None else size
        return self.services.scheduler.compute(self.caller.team.name, work, size, effort)

    async def compute_on_body(self, work: Callable[[], T]) -> T:
        """Run work that does little with each JSON value of the body, and less with each byte."""
        return await self.compute(work, max(self.size, self.client.body_weight), Effort.ENCODE)

    async def stored(self, work: Callable[[], T]) -> T:
        """Run a blocking call to the vault."""
        return await self.services.scheduler.stored(work)

    async def read_body(self, *, is_upload: bool = False) -> bytes:
        """As it was sent, perhaps compressed."""
        limit_key = "upload_size" if is_upload else "body_size"
        body = await self.client.body(getattr(self.limits, limit_key), limit_key)
        if self._aws:
            await self._aws.admit(body)
        self.recorder.body_arrived()
        return body

    async def parse(self, raw: bytes) -> JsonObject:
        if encoding := self.client.headers.get("content-encoding"):
            unpack = partial(decompressed, raw, encoding, self.limits.body_size)
            raw = await self.compute(unpack, len(raw), Effort.UNBOUNDED)
            self.client.weigh(weight_of(raw))
        self.size = len(raw)
        body = await self.compute_on_body(partial(jsonio.parse_request, raw))
        self.recorder.body_parsed(body, self.size)
        return body

    def choose_scope(self, default_session: object = None) -> Scope:
        """The scope that the headers or the policy name."""
        scope = choosing.choose_scope(self.access, self.client.headers, default_session)
        self.recorder.scope = scope.kind
        return scope

    async def scan(self, prompt: Prompt) -> PromptScan:
        """Find the prompt's values, and count them against `limits.open_bodies`."""
        owner = f"{self.caller.team.name} {self.caller.name}"
        recall = partial(self.conversations.recall, f"{self.policy.digest} {owner}", prompt)
        conversation = await self.compute(recall, effort=Effort.ENCODE)
        if conversation:
            self.size = conversation.work_left(prompt, self.size)

        def find_values() -> PromptScan:
            deadline = working_clock() + self.limits.scan_timeout
            return scan_prompt(prompt, self.policy, self.span_cache, owner, deadline, conversation)

        scan = await self.compute(find_values)
        self.client.weigh_findings(scan.count)
        return scan

    async def record(self, masked: MaskResult | None = None) -> None:
        """Write the request's audit record, which must precede its leaving."""
        masked = masked or MaskResult()
        self._known = KnownValues(masked)
        refusal, self._would_refuse = self._would_refuse, None
        build = partial(self.recorder.request_record, masked)
        record = await self.compute(build, len(masked.shown) * _FINGERPRINT_COST)
        if refusal:
            await self.recorder.refused(refusal, record)
        else:
            await self.recorder.request(record)
        self.report_counts(masked)

    def report_counts(self, masked: MaskResult) -> None:
        counts = ", ".join(f"{name}={count}" for name, count in sorted(masked.counts.items()))
        self.client.own_headers["x-coatcheck-masked"] = counts

    async def holds_value(self, text: str) -> bool:
        """For a short text outside the body, such as a header."""
        size = len(text) + self._known.count * _FINGERPRINT_COST
        return await self.compute(partial(holds_value, text, self.policy, self._known), size)

    async def _fit_to_leave(self, header: str) -> str:
        """The header's own text, or its keyed hash if it holds a value."""
        text = header.encode("latin-1").decode(errors="replace")
        if not self.policy.observing and await self.holds_value(text):
            return self.access.signer("request", self.caller.name).pseudonym(header)
        return header

    async def _labels_fit_to_leave(self, header: str) -> str:
        """The same for each key and value of a header that is a JSON object."""
        if self.policy.observing:
            return header
        labels = {}
        for name, value in headers.labels_in(header).items():
            labels[await self._fit_to_leave(name)] = await self._fit_to_leave(value)
        return jsonio.dumps(labels).decode()

    @asynccontextmanager
    async def call_provider(
        self,
        body: Payload,
        content: Mapping[str, str] = _JSON,
        *,
        query: str | None = None,
        method: str | None = None,
        target: str | None = None,
    ) -> AsyncIterator[ProviderReply]:
        """Send the request on, by default as it came. `content` are the headers about `body`."""
        provider, path = self.provider, target or self.target
        upstream = targets.upstream_of(self.caller.team, provider)
        url = targets.url_of(upstream, provider, path)
        sent = headers.outbound(self.client.headers, provider, upstream)
        for name, value in sent.items():
            if name in headers.JSON_LABELS:
                sent[name] = await self._labels_fit_to_leave(value)
            elif headers.is_free_text(name, value, provider):
                sent[name] = await self._fit_to_leave(value)
        sent |= headers.keys_for(self.client.headers, upstream, provider, path)
        if body:
            sent |= content
        if query is None:
            query = headers.outbound_query(self.client.query, provider)
        if query:
            url = f"{url}?{query}"
        method = method or self.client.method
        if self._aws:
            assert isinstance(body, bytes | None), "a signature covers the whole body"
            url, sent = await self._aws.prepare(upstream, method, url, sent, body or b"")
        reply = await self.services.upstreams.send(upstream, method, url, sent, body or None)
        del body  # a long stream need not keep it
        try:
            yield reply
        finally:
            await reply.close()
