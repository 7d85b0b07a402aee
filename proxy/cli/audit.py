"""`coatcheck audit`: query the trail, sum it up, check its chain."""

import json
import sys
from collections.abc import Iterable, Iterator
from dataclasses import asdict
from datetime import datetime
from itertools import chain, islice
from typing import Annotated, Any, Final

import typer

from proxy.audit.times import parse_time
from proxy.cli.options import ConfigOption, JsonOption
from proxy.cli.printing import counted, printable
from proxy.cli.stored import open_stored, read_value

app = typer.Typer(help="Query and check the audit trail.", no_args_is_help=True)

DEFAULT_LIMIT: Final = 100
KINDS: Final = ("request", "restore", "denial", "repair", "unresolved", "policy_load", "erase")
_HEADINGS: Final = ("TIME (UTC)", "KIND", "TEAM", "CALLER", "REQUEST", "WHAT")


def _time(text: str) -> datetime:
    try:
        return parse_time(text)
    except ValueError as error:
        raise typer.BadParameter(str(error)) from None


def _kind(text: str) -> str:
    kind = text.lower().replace("-", "_")
    if kind not in KINDS:
        raise typer.BadParameter(f"use one of: {', '.join(KINDS)}")
    return kind


def _type(text: str) -> str:
    from proxy.policy.typenames import type_name

    try:
        return type_name(text)
    except ValueError as error:
        raise typer.BadParameter(str(error)) from None


Team = Annotated[str | None, typer.Option(metavar="NAME", help="Only this team.")]
Since = Annotated[
    datetime | None,
    typer.Option(parser=_time, metavar="TIME", help="From this age (24h, 7d) or UTC date or time."),
]
Until = Annotated[
    datetime | None, typer.Option(parser=_time, metavar="TIME", help="Before this age or time.")
]


@app.command("list")
def list_(
    team: Team = None,
    since: Since = None,
    until: Until = None,
    kind: Annotated[
        str | None,
        typer.Option("--kind", parser=_kind, metavar="KIND", help=f"One of: {', '.join(KINDS)}."),
    ] = None,
    caller: Annotated[
        str | None, typer.Option(metavar="NAME", help="Only this key's name.")
    ] = None,
    tool: Annotated[
        str | None, typer.Option(metavar="NAME", help="Only calls of this tool.")
    ] = None,
    type_: Annotated[
        str | None,
        typer.Option("--type", parser=_type, metavar="TYPE", help="Only this type, such as card."),
    ] = None,
    request_id: Annotated[
        str | None,
        typer.Option("--request-id", "--request", metavar="ID", help="One request's story."),
    ] = None,
    value: Annotated[
        str | None,
        typer.Option(
            metavar="VALUE", help="Where did this value go? - reads it from standard input."
        ),
    ] = None,
    limit: Annotated[
        int | None,
        typer.Option(
            min=0,
            metavar="N",
            help="The newest N; 0 for all. Default: 100, or all with --json.",
        ),
    ] = None,
    config: ConfigOption = None,
    as_json: JsonOption = False,
) -> None:
    """List records, oldest first. With --json, one object on each line.

    \b
    coatcheck audit list --team billing --since 24h --kind denial
    coatcheck audit list --value "4111 1111 1111 1111"
    """
    from proxy.audit.query import Filter, list_records

    wanted = Filter(team, since, until, kind, caller, tool, type_, request_id, read_value(value))
    if limit is None:
        limit = 0 if as_json else DEFAULT_LIMIT
    limit = min(limit, sys.maxsize - 1)
    with open_stored(config) as state:
        records: Iterable[dict[str, Any]] = list_records(state.trail, wanted)
        if limit:
            newest = list(list_records(state.trail, wanted, limit + 1, newest_first=True))
            records = reversed(newest[:limit])
        for line in map(json.dumps, records) if as_json else _lines(records):
            typer.echo(line)
        if limit and len(newest) > limit and not as_json:
            typer.echo(f"These are the newest {limit:,}. For all, add --limit 0.", err=True)


@app.command()
def report(
    team: Team = None,
    since: Since = None,
    until: Until = None,
    config: ConfigOption = None,
    as_json: JsonOption = False,
) -> None:
    """Sum up the trail by team, with what observe mode would have done.

    \b
    coatcheck audit report --since 7d
    """
    from proxy.audit.query import Filter
    from proxy.audit.report import report as sum_up

    with open_stored(config) as state:
        sums = sum_up(state.trail, Filter(team, since, until))
    if as_json:
        typer.echo(json.dumps(sums, indent=2))
        return
    parts = ("\n".join(map(printable, _team_lines(*item))) for item in sums["teams"].items())
    typer.echo("\n\n".join(parts) or "No records match.")


@app.command()
def verify(config: ConfigOption = None, as_json: JsonOption = False) -> None:
    """Check that no record was edited, removed or reordered. Exits with 1 if one was.

    \b
    coatcheck audit verify --config config.yaml
    """
    from proxy.audit.verify import verify as check

    with open_stored(config) as state:
        verdict = check(state.trail)
    if as_json:
        typer.echo(json.dumps({"ok": verdict.ok, **asdict(verdict)}, indent=2))
    elif verdict.ok:
        typer.echo(f"The chain is intact: {counted(verdict.records, 'record')}.")
        if verdict.records:
            typer.echo(f"The last is number {verdict.last_seq}, with MAC {verdict.last_mac}.")
    else:
        typer.echo("\n  ".join(["The chain is broken.", *verdict.problems]))
    if not verdict.ok:
        raise typer.Exit(1)


def _lines(records: Iterable[dict[str, Any]]) -> Iterator[str]:
    """Plain lines, not a table, so that a long trail streams and each record can be grepped."""
    rows = map(_cells, records)
    first = [_HEADINGS, *islice(rows, DEFAULT_LIMIT)]
    if len(first) == 1:
        yield "No records match."
        return
    widths = [max(map(len, column)) for column in zip(*first, strict=True)]
    for row in chain(first, rows):
        yield "  ".join(map(str.ljust, row, widths)).rstrip()


def _cells(record: dict[str, Any]) -> tuple[str, ...]:
    moment = record["time"][:19].replace("T", " ")
    names = (str(record.get(name, "-")) for name in ("kind", "team", "caller", "request_id"))
    return tuple(map(printable, (moment, *names, _what(record))))


def _what(record: dict[str, Any]) -> str:
    destination = record.get("destination") or record.get("tool")
    parts = [
        record.get("route"),
        _counts(record.get("masked", {})),
        record.get("token") or ", ".join(record.get("types", ())),
        destination and f"-> {destination}",
        record.get("action"),
        record.get("code"),
        record.get("detail"),
        record.get("kind") == "policy_load" and record.get("policy", "")[:12],
        record.get("mode") == "observe" and "(observed)",
    ]
    return " ".join(str(part) for part in parts if part)


def _team_lines(name: str, sums: dict[str, Any]) -> Iterator[str]:
    yield f"{name}: {counted(sums['requests'], 'request')}"
    observed, added = sums["observed"], sums["added_ms"]
    if sums["requests"] > observed["requests"] or not sums["requests"]:
        yield from _decision_lines(sums, "  ")
    if added["p50"] is not None:
        yield f"  Added time  p50 {added['p50']:g} ms, p99 {added['p99']:g} ms"
    if any(observed.values()):
        yield f"  Observed {counted(observed['requests'], 'request')}. Enforcing would have:"
        yield from _decision_lines(observed, "    ")


def _decision_lines(sums: dict[str, Any], indent: str) -> Iterator[str]:
    yield f"{indent}Masked      {_counts(sums['masked']) or 0}"
    yield f"{indent}Restored    {_counts(sums['restores']) or 0}"
    yield f"{indent}Denied      {_counts(sums['denials']) or 0}"
    if sums["denials"]:
        yield f"{indent}Denied as   {_counts(sums['denial_codes'])}"
    yield f"{indent}Repaired    {sums['repairs']}"
    yield f"{indent}Unresolved  {sums['unresolved']}"


def _counts(counts: dict[str, int]) -> str:
    return ", ".join(f"{name}={count}" for name, count in counts.items())
