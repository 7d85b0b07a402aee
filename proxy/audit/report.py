"""Summing up the trail by team, from the blocks' sums and the records at the period's edges."""

from collections import Counter
from dataclasses import replace
from typing import Any

import orjson

from proxy.audit.filter import Filter
from proxy.audit.query import Search
from proxy.audit.record import parsed
from proxy.audit.scanning import bounds, scan
from proxy.audit.summaries import Summary
from proxy.audit.sums import Sums, TeamSums
from proxy.audit.trail import Trail


def report(trail: Trail, wanted: Filter) -> dict[str, Any]:
    """`{"teams": {name: sums}}`, ready for JSON. docs/audit.md lists the sums."""
    parts = sum_up(trail, wanted).parts
    teams = sorted({team for team, _ in parts})
    return {
        "teams": {team: _team(parts[team, "enforce"], parts[team, "observe"]) for team in teams}
    }


def sum_up(trail: Trail, wanted: Filter) -> Sums:
    sums = Sums()
    if replace(wanted, team=None, mode=None, since=None, until=None) == Filter():
        _add_blocks(sums, trail, wanted)
    else:  # a block's sums are split by team and mode, and by nothing else
        for record in Search(trail, wanted).records():
            sums.add(record)
    for part in sums.parts.values():
        part.trim()
    return sums


def _add_blocks(sums: Sums, trail: Trail, wanted: Filter) -> None:
    period = wanted.period()
    for stretch, summary in trail.summaries.blocks(bounds(trail.chain, period), "sums"):
        if summary and _lies_within(summary, stretch, period):
            for team, mode, counts in orjson.loads(summary.content):
                if wanted.team in (None, team) and wanted.mode in (None, mode):
                    sums.parts[team, mode].merge(counts)
        elif summary is None or _overlaps(summary, period):
            records = (parsed(*row) for row in scan(trail.chain, stretch, wanted))
            for record in filter(wanted.admits, records):
                sums.add(record)


def _lies_within(summary: Summary, stretch: range, period: range) -> bool:
    return summary.seqs == stretch and summary.earliest in period and summary.latest in period


def _overlaps(summary: Summary, period: range) -> bool:
    return summary.earliest < period.stop and summary.latest >= period.start


def _team(enforced: TeamSums, observed: TeamSums) -> dict[str, Any]:
    def both(group: str) -> Counter[str]:
        return enforced.groups[group] + observed.groups[group]

    added = both("added_ms")
    hourly = {
        "requests": both("hourly request"),
        "masked": both("hourly masked"),
        "restores": both("hourly restore"),
        "denials": both("hourly denial"),
    }
    return {
        **_figures(enforced),
        "requests": both("totals")["request"],
        "observed": _figures(observed),
        "added_ms": {"p50": _percentile(added, 50), "p99": _percentile(added, 99)},
        "hours": {
            f"{hour}:00:00Z": {name: counts[hour] for name, counts in hourly.items()}
            for hour in sorted(both("hourly records"))
        },
    }


def _figures(sums: TeamSums) -> dict[str, Any]:
    groups, totals = sums.groups, sums.groups["totals"]
    named = ("masked", "restores", "denials", "denial_codes", "unread", "upstreams", "models")
    return {
        "requests": totals["request"],
        **{group: dict(groups[group].most_common()) for group in named},
        "repairs": totals["repair"],
        "unresolved": totals["unresolved"],
        "refused": totals["refused"],
        "bytes": totals["bytes"],
        "attachments": {
            kind: {"count": count, "bytes": groups["attachment_bytes"][kind]}
            for kind, count in groups["attachments"].most_common()
        },
        "end_users": len(groups["end_users"]),
    }


def _percentile(histogram: Counter[str], percent: int) -> float | None:
    rank = histogram.total() * percent / 100
    for milliseconds in sorted(histogram, key=float):
        rank -= histogram[milliseconds]
        if rank <= 0:
            return float(milliseconds)
    return None
