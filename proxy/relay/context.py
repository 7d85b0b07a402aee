"""A request that has been let in: who sent it, under which policy, and where it is going."""

import time
from collections.abc import Awaitable, Callable, Mapping
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass
from typing import TypeVar

from proxy.apis import jsonio
from proxy.apis.base import Family
from proxy.apis.jsonio import JsonObject
from proxy.apis.prompt import Prompt
from proxy.errors import RefusalError
from proxy.masking.plan import MaskResult
from proxy.masking.scan import PromptScan
from proxy.policy.policy import Policy
from proxy.relay import headers, targets
from proxy.relay.bodies import decompressed, weight_of
from proxy.relay.client import ClientConnection
from proxy.relay.recording import AuditRecorder
from proxy.relay.upstream import Payload, Reply
from proxy.server.callers import Caller
from proxy.server.runtime import Runtime
from proxy.tokens.minting import Signer

T = TypeVar("T")

_ON_LOOP = 8 * 1024  # bytes; scanning these takes a few milliseconds at most
_JSON = {"content-type": "application/json"}


@dataclass(repr=False)
class RequestContext:
    runtime: Runtime
    client: ClientConnection
    caller: Caller
    policy: Policy  # one version, throughout
    recorder: AuditRecorder
    family: Family
    target: str  # the path below the upstream's base URL
    params: Mapping[str, str]  # the named parts of the route's path
    size: int = 0  # of the request, decompressed
    would_refuse: RefusalError | None = None  # for its headers, if the policy only observes
    # Set while a stream is open: the events that end it as an error.
    fail_stream: Callable[[RefusalError], bytes] | None = None

    def add_types(self, header: str) -> None:
        try:
            self.policy = self.policy.with_types(_header_text(header))
        except RefusalError as refusal:
            if not self.policy.observing:
                raise
            self.would_refuse = refusal
        self.recorder.has_request_types = True

    async def compute(self, work: Callable[[], T], size: int | None = None) -> T:
        """Run work that grows with the request, or with `size`, without stalling other streams."""
        size = self.size if size is None else size
        if size <= _ON_LOOP and self.policy.names != "thorough":
            return work()
        return await self.runtime.off_loop(work, size)

    async def read_body(self) -> bytes:
        """As it was sent, perhaps compressed."""
        body = await self.client.body(self.runtime.limits.body_size)
        self.recorder.body_arrived()
        return body

    async def parse(self, body: bytes, ready: "Ready | None" = None) -> JsonObject:
        if encoding := self.client.headers.get("content-encoding"):
            packed, limit = body, self.runtime.limits.body_size
            body = await self.runtime.off_loop(lambda: decompressed(packed, encoding, limit), 0)
            self.client.weigh(weight_of(body))
        self.size = len(body)
        # Parsing is some thirty times as fast as scanning.
        parsed = await self.compute(lambda: jsonio.parse_request(body), self.size // 32)
        if ready:
            await ready(self, parsed)
        return parsed

    def survey(self, prompt: Prompt) -> PromptScan:
        owner = f"{self.caller.team.name} {self.caller.name}"
        deadline = time.monotonic() + self.runtime.limits.scan_timeout
        return PromptScan(prompt, self.policy, self.runtime.spans, owner, deadline)

    def signer(self, *identity: str) -> Signer:
        return self.runtime.signer(self.caller.team.name, *identity)

    async def record(self, masked: MaskResult) -> None:
        """Write the request's audit record, which must precede its leaving."""
        record = await self.compute(
            lambda: self.recorder.request_record(masked), len(masked.shown) * 8
        )
        await self.recorder.request(record)
        self.report(masked)

    def report(self, masked: MaskResult) -> None:
        counts = ", ".join(f"{name}={count}" for name, count in sorted(masked.counts.items()))
        self.client.own_headers["x-coatcheck-masked"] = counts

    def call(
        self, body: Payload, content: Mapping[str, str] = _JSON, *, query: str | None = None
    ) -> AbstractAsyncContextManager[Reply]:
        """Send the request on. `content` are the headers that describe `body`."""
        team = self.caller.team
        upstream = team.upstreams.get(self.family)
        if upstream is None:
            problem = f"Team {team.name} has no `upstream` for the {self.family} APIs."
            raise RefusalError("unknown_route", problem)
        upstream = targets.based(upstream, self.family, self.target)
        query = headers.outbound_query(self.client.query) if query is None else query
        sent = headers.outbound(self.client.headers, upstream, self.family, self.target)
        return self.runtime.upstreams.call(
            upstream,
            self.client.method,
            f"{self.target}?{query}" if query else self.target,
            {**sent, **content} if body else sent,
            body or None,
        )


def _header_text(header: str) -> str:
    try:
        return header.encode("latin-1").decode()
    except UnicodeDecodeError:
        problem = "X-Coatcheck-Types is not UTF-8; write other characters as \\u escapes."
        raise RefusalError("invalid_request", problem) from None


Ready = Callable[[RequestContext, JsonObject], Awaitable[None]]
