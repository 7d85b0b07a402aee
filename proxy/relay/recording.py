"""One request's audit records and metrics."""

import time
from collections.abc import Iterable
from functools import cache
from typing import Final
from urllib.parse import unquote, urlsplit

from proxy.apis.jsonio import JsonObject
from proxy.audit.record import Record
from proxy.config.caller import Caller
from proxy.config.loading import Upstream
from proxy.errors import RefusalError
from proxy.masking.plan import MaskResult
from proxy.pacing import paced
from proxy.policy.policy import Policy
from proxy.relay.request_facts import UNDECLARED, DeclaredKeys, end_user_of, model_holds_value
from proxy.relay.services import Services
from proxy.restoring.advice import TO_ALLOW, how_to_allow
from proxy.restoring.decisions import Decision
from proxy.tokens.syntax import family

# A refusal with one of these codes is the policy's decision, and its message says what to change.
_POLICY_REFUSALS: Final = ("not_inspectable", "unknown_chain", "unknown_corpus", "unknown_route")


class AuditRecorder:
    """Each `await` here returns only once its records are committed, or raises StorageError."""

    def __init__(
        self, services: Services, caller: Caller, policy: Policy, request_id: str, route: str
    ) -> None:
        self.scope = "request"
        self.upstream: Upstream | None = None  # unless the proxy answers by itself
        self.size = 0  # bytes of the body that no record has counted yet
        self.model: str | None = None
        self.recorded = False  # the request's own record
        # A header can name custom types without end, which a metric's labels must not follow.
        self.has_request_types = False
        self._trail = services.state.trail
        self._metrics = services.metrics
        self._team = caller.team.name
        self._policy = policy
        self._common = (self._team, caller.name, policy.digest, request_id)
        self._mode = "observe" if policy.observing else "enforce"
        self._route = route
        self._end_user: str | None = None
        self._declared = DeclaredKeys(policy)
        self._arrived = time.perf_counter()

    def body_arrived(self) -> None:
        self._arrived = time.perf_counter()

    def body_parsed(self, body: JsonObject, size: int) -> None:
        """Notes what the records need of it, before masking changes it."""
        self.size = size
        self._end_user = end_user_of(body)
        self._declared = DeclaredKeys(self._policy, body)
        if not self.model and isinstance(body.get("model"), str):
            self.model = body["model"]

    def request_record(self, masked: MaskResult | None = None, action: str | None = None) -> Record:
        """Costs a keyed hash for each value, so a large request builds it off the event loop."""
        record = self._record("request")
        record.route, record.scope, record.action = self._route, self.scope, action
        record.size = self.size
        if self._end_user:
            record.end_user = self._trail.fingerprint(self._team, self._end_user)
        if self.upstream:
            record.upstream, record.host = self.upstream.name, _host_of(self.upstream.url)
        if masked:
            record.model = self._model_name(masked)
            record.masked, record.unread = dict(masked.counts), dict(masked.unread)
            for kind, size in masked.attachments:
                record.attachments.setdefault(kind, []).append(size)
            self._add_tokens(record, masked)
            if masked.changed_history:
                self._metrics.history_changes(self._team).inc()
        return record

    async def request(self, record: Record, *others: Record) -> None:
        record.added_ms = round((time.perf_counter() - self._arrived) * 1000, 3)
        await self._trail.write([record, *others])
        self.recorded, self.size = True, 0
        self._metrics.added(self._team).observe(time.perf_counter() - self._arrived)
        for name, count in record.masked.items():
            label = family(name) if self.has_request_types else name
            self._metrics.findings(self._team, label).inc(count)

    async def refused(self, refusal: RefusalError, record: Record | None = None) -> None:
        """The request was refused before it left or, in observe mode, would have been."""
        record = record or self.request_record()
        record.action, record.code = "refused", refusal.code
        denials = [self._denial(refusal, name, value) for name, value in refusal.blocked]
        if refusal.code in _POLICY_REFUSALS:
            denials.append(self._denial(refusal))
        if denials:
            record.detail = self._without_private_model(refusal.message)
        await self.request(record, *denials)

    async def stopped(self, refusal: RefusalError) -> None:
        """The request did not leave. A limit, say, is enforced under an observing policy too."""
        self._mode = "enforce"
        await self.refused(refusal)

    async def decisions(self, decisions: Iterable[Decision]) -> None:
        await self._trail.write([self._decision(decision) for decision in decisions])

    def _model_name(self, masked: MaskResult) -> str:
        model = unquote(self.model or "")  # some APIs name it in the path
        if model and model_holds_value(model, self._policy, masked):
            return f"hash:{self._trail.fingerprint(self._team, model)}"
        return model

    def _without_private_model(self, message: str) -> str:
        """A refusal may quote the end of the model's name."""
        name = unquote(self.model or "").rpartition("/")[2]
        if name and name in message and model_holds_value(name, self._policy, MaskResult()):
            return message.replace(name, UNDECLARED)
        return message

    def _add_tokens(self, record: Record, masked: MaskResult) -> None:
        for entry in paced(masked.shown.values()):
            fingerprint = self._fingerprint(record, entry.value, "person" in entry.types)
            record.tokens.append((entry.label, fingerprint))
        for type_name, value in paced(masked.unnamed):
            fingerprint = self._fingerprint(record, value, type_name == "person")
            record.tokens.append((f"{type_name}:redacted", fingerprint))

    def _denial(self, refusal: RefusalError, type_name: str = "", value: str = "") -> Record:
        record = self._record("denial")
        record.destination, record.action, record.code = "model", "block", refusal.code
        if type_name:
            record.types = (type_name,)
            record.fingerprint = self._fingerprint(record, value, type_name == "person")
        self._metrics.denials(self._team, refusal.code).inc()
        return record

    def _decision(self, decision: Decision) -> Record:
        record = self._record(decision.kind)
        record.token, record.tool = decision.label, decision.tool
        record.action, record.code = decision.action, decision.code
        record.destination, record.detail = self._without_undeclared_keys(decision)
        if entry := decision.entry:
            record.types = tuple(sorted(entry.types))
            record.fingerprint = self._fingerprint(record, entry.value, "person" in entry.types)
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

    def _without_undeclared_keys(self, decision: Decision) -> tuple[str, str]:
        """The decision's destination and its advice, each of which can quote an argument."""
        tool, destination = decision.tool, decision.destination
        if tool is None or not destination.startswith(f"{tool}."):
            return destination, decision.advice
        keys = self._declared.only_declared(tool, destination.removeprefix(f"{tool}.")).split(".")
        advice = decision.advice
        if UNDECLARED in keys and TO_ALLOW in advice and decision.entry:
            nearest = tuple(keys[: keys.index(UNDECLARED)])
            grants = {tool: {nearest: set(decision.entry.types)}}
            advice = f"{advice.partition(TO_ALLOW)[0]}{how_to_allow(self._policy, grants)}."
        return ".".join((tool, *keys)), advice

    def _record(self, kind: str) -> Record:
        return Record(kind, *self._common, mode=self._mode, policy_name=self._policy.name)

    def _fingerprint(self, record: Record, value: str, is_name: bool) -> str:
        """For a name, it also adds the fingerprints of its normal forms to the record."""
        fingerprint = self._trail.fingerprint(self._team, value)
        if is_name:
            record.forms[fingerprint] = self._trail.fingerprints.of_name(self._team, value)
        return fingerprint


@cache
def _host_of(configured_url: str) -> str | None:
    return urlsplit(configured_url).hostname
