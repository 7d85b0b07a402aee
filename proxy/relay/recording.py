"""One request's audit records and metrics."""

import time
from collections.abc import Iterable

from proxy.audit.record import Record
from proxy.config.caller import Caller
from proxy.errors import RefusalError
from proxy.masking.plan import MaskResult
from proxy.policy.policy import Policy
from proxy.relay.services import Services
from proxy.restoring.destinations import Decision
from proxy.tokens.syntax import family


class AuditRecorder:
    """Each `await` here returns only once its records are committed, or raises StorageError."""

    def __init__(
        self, services: Services, caller: Caller, policy: Policy, request_id: str, route: str
    ) -> None:
        self.scope = "request"
        self.recorded = False  # the request's own record
        self._trail = services.state.trail
        self._metrics = services.metrics
        self._team = caller.team.name
        self._common = (self._team, caller.name, policy.digest, request_id)
        self._mode = "observe" if policy.observing else "enforce"
        self._route = route
        # A header can name custom types without end, which a metric's labels must not follow.
        self.has_request_types = False
        self._arrived = time.perf_counter()

    def body_arrived(self) -> None:
        self._arrived = time.perf_counter()

    def request_record(self, masked: MaskResult | None = None, action: str | None = None) -> Record:
        """Costs a keyed hash for each value, so a large request builds it off the event loop."""
        record = self._record("request")
        record.route, record.scope, record.action = self._route, self.scope, action
        if masked:
            named = ((entry.label, entry.value) for entry in masked.shown.values())
            unnamed = ((f"{name}:redacted", value) for name, value in masked.unnamed)
            record.tokens = [(label, self._fingerprint(v)) for label, v in (*named, *unnamed)]
            record.masked = dict(masked.counts)
            if masked.changed_history:
                self._metrics.history_changes(self._team).inc()
        return record

    async def request(self, record: Record, *others: Record) -> None:
        record.added_ms = round((time.perf_counter() - self._arrived) * 1000, 3)
        await self._trail.write([record, *others])
        self.recorded = True
        self._metrics.added(self._team).observe(time.perf_counter() - self._arrived)
        for name, count in record.masked.items():
            label = family(name) if self.has_request_types else name
            self._metrics.findings(self._team, label).inc(count)

    async def refused(self, refusal: RefusalError, record: Record | None = None) -> None:
        """The request was refused before it left or, in observe mode, would have been."""
        record = record or self.request_record()
        record.action, record.code = "refused", refusal.code
        denials = [self._denial(refusal, (name,), value) for name, value in refusal.blocked]
        if refusal.code in ("not_inspectable", "unknown_chain", "unknown_corpus", "unknown_route"):
            denials.append(self._denial(refusal, (), None))
        await self.request(record, *denials)

    def _denial(self, refusal: RefusalError, types: tuple[str, ...], value: str | None) -> Record:
        record = self._record("denial")
        record.destination, record.action, record.code = "model", "block", refusal.code
        record.types, record.fingerprint = types, value and self._fingerprint(value)
        self._metrics.denials(self._team, refusal.code).inc()
        return record

    async def decisions(self, decisions: Iterable[Decision]) -> None:
        await self._trail.write([self._decision(decision) for decision in decisions])

    def _decision(self, decision: Decision) -> Record:
        record = self._record(decision.kind)
        record.token, record.destination = decision.label or None, decision.destination
        record.tool, record.action, record.code = decision.tool, decision.action, decision.code
        if entry := decision.entry:
            record.types = tuple(sorted(entry.types))
            record.fingerprint = self._fingerprint(entry.value)
        match decision.kind:
            case "restore":
                self._metrics.restores(self._team, decision.action).inc()
            case "denial":
                self._metrics.denials(self._team, decision.code).inc()
            case "repair":
                self._metrics.repairs(self._team, decision.action).inc()
            case "unresolved":
                self._metrics.unresolved(self._team).inc()
        return record

    def _record(self, kind: str) -> Record:
        return Record(kind, *self._common, mode=self._mode)

    def _fingerprint(self, value: str) -> str:
        return self._trail.fingerprint(self._team, value)
