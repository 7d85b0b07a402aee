"""Summing up the trail by team, in memory that does not grow with its length."""

from collections import Counter, OrderedDict, defaultdict
from typing import Any, Final

from proxy.audit.query import Filter, list_records
from proxy.audit.trail import Trail

MAX_NAMES: Final = 1000  # models name destinations and clients name types, so both are unbounded
OPEN_REQUESTS: Final = 10_000  # how far apart one request's records may lie and still be added up


def report(trail: Trail, wanted: Filter) -> dict[str, Any]:
    """`{"teams": {name: sums}}`, ready for JSON. docs/audit.md lists the sums."""
    teams: defaultdict[str, _Team] = defaultdict(_Team)
    for record in list_records(trail, wanted):
        if team := record.get("team"):
            teams[team].add(record)
    return {"teams": {name: teams[name].sums() for name in sorted(teams)}}


class _Decisions:
    def __init__(self) -> None:
        self.kinds: Counter[str] = Counter()
        self.named: dict[str, Counter[str]] = {
            name: Counter() for name in ("masked", "restores", "denials", "denial_codes")
        }

    def add(self, record: dict[str, Any]) -> None:
        kind = record.get("kind", "")
        self.kinds[kind] += 1
        where = record.get("destination") or record.get("tool") or "request"
        if kind == "request":
            for type_, count in record.get("masked", {}).items():
                self._count("masked", type_, count)
        elif kind == "restore":
            self._count("restores", where)
        elif kind == "denial":
            self._count("denials", where)
            self._count("denial_codes", record.get("code") or record.get("action") or "block")

    def sums(self) -> dict[str, Any]:
        return {
            "requests": self.kinds["request"],
            **{name: dict(counts.most_common()) for name, counts in self.named.items()},
            "repairs": self.kinds["repair"],
            "unresolved": self.kinds["unresolved"],
        }

    def _count(self, group: str, name: str, count: int = 1) -> None:
        counts = self.named[group]
        counts[name if name in counts or len(counts) < MAX_NAMES else "(other)"] += count


class _AddedTime:
    """A histogram, to three digits, of the time that each request's records add up to."""

    def __init__(self) -> None:
        self._open: OrderedDict[object, float] = OrderedDict()
        self._histogram: Counter[float] = Counter()

    def add(self, request: object, milliseconds: float) -> None:
        self._open[request] = self._open.get(request, 0) + milliseconds
        self._close_all_but(OPEN_REQUESTS)

    def percentile(self, percent: int) -> float | None:
        self._close_all_but(0)
        rank = self._histogram.total() * percent / 100
        for milliseconds, count in sorted(self._histogram.items()):
            if (rank := rank - count) <= 0:
                return milliseconds
        return None

    def _close_all_but(self, keep: int) -> None:
        while len(self._open) > keep:
            self._histogram[float(f"{self._open.popitem(last=False)[1]:.3g}")] += 1


class _Team:
    def __init__(self) -> None:
        self._enforced, self._observed = _Decisions(), _Decisions()
        self._added = _AddedTime()
        self._hours: defaultdict[str, Counter[str]] = defaultdict(Counter)

    def add(self, record: dict[str, Any]) -> None:
        (self._observed if record.get("mode") == "observe" else self._enforced).add(record)
        if "added_ms" in record:
            self._added.add(record.get("request_id") or record["seq"], record["added_ms"])
        hour = self._hours[record["time"][:13]]
        hour[record.get("kind", "")] += 1
        if record.get("kind") == "request":
            hour["masked"] += sum(record.get("masked", {}).values())

    def sums(self) -> dict[str, Any]:
        enforced, observed = self._enforced.sums(), self._observed.sums()
        return {
            **enforced,
            "requests": enforced["requests"] + observed["requests"],
            "observed": observed,
            "added_ms": {"p50": self._added.percentile(50), "p99": self._added.percentile(99)},
            "hours": {
                f"{hour}:00:00Z": {
                    "requests": counts["request"],
                    "masked": counts["masked"],
                    "restores": counts["restore"],
                    "denials": counts["denial"],
                }
                for hour, counts in sorted(self._hours.items())
            },
        }
