"""Prometheus metrics. Every label comes from the config or a fixed list, never from a request."""

import os
from collections.abc import Callable
from functools import cache

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, generate_latest
from prometheus_client.multiprocess import MultiProcessCollector

SHARED_FOLDER_VARIABLE = "PROMETHEUS_MULTIPROC_DIR"
_SECONDS = (0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1, 5, 30)


class Metrics:
    def __init__(self) -> None:
        self._registry = registry = CollectorRegistry()

        def counter(name: str, meaning: str, *labels: str) -> Callable[..., Counter]:
            """Gives the series for a team and its labels; `labels()` alone is slow."""
            family = Counter(f"coatcheck_{name}", meaning, ("team", *labels), registry=registry)
            return cache(family.labels)

        self.requests = counter("requests", "Requests that have ended.", "route", "status")
        self.errors = counter("errors", "Requests or streams that Coatcheck ended.", "code")
        self.findings = counter("findings", "Distinct values hidden in each request.", "type")
        self.restores = counter("restores", "Tokens replaced in replies.", "action")
        self.denials = counter("denials", "Values or calls that a policy held back.", "code")
        self.repairs = counter("repairs", "Tokens restored although the model bent them.", "kind")
        self.unresolved = counter("unresolved_tokens", "Tokens in replies left as they were.")
        self.history_changes = counter(
            "history_changes", "Requests in which a later finding changed an earlier message."
        )
        self.policy_loads = counter("policy_loads", "Policies loaded or rejected.", "result")
        rejected = Gauge(
            "coatcheck_policy_rejected",
            "1 while the last edit of a team's policy is rejected, and an older one is in force.",
            ("team",),
            multiprocess_mode="livemax",
            registry=registry,
        )
        self.policy_rejected = cache(rejected.labels)
        added = Histogram(
            "coatcheck_added_seconds",
            "Time from a request's last byte to its leaving for the provider.",
            ("team",),
            buckets=_SECONDS,
            registry=registry,
        )
        self.added = cache(added.labels)
        self.open_requests = Gauge(
            "coatcheck_open_requests",
            "Requests and streams under way.",
            multiprocess_mode="livesum",
            registry=registry,
        )

    def render(self) -> bytes:
        if SHARED_FOLDER_VARIABLE not in os.environ:
            return generate_latest(self._registry)
        all_workers = CollectorRegistry()
        MultiProcessCollector(all_workers)  # type: ignore[no-untyped-call]
        return generate_latest(all_workers)
