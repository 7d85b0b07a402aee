"""`coatcheck audit`: query the trail, sum it up, check its chain."""

import json
import sys
from collections.abc import Iterable
from dataclasses import asdict, replace
from datetime import datetime
from typing import Annotated, Any, Final

import typer

from proxy.audit.times import parse_time
from proxy.cli.audit_output import record_lines, team_lines, write_csv
from proxy.cli.options import ConfigOption, JsonOption, TypeOption
from proxy.cli.printing import counted, printable
from proxy.cli.stored import open_stored, read_value

app = typer.Typer(help="Query and check the audit trail.", no_args_is_help=True)

DEFAULT_LIMIT: Final = 100
KINDS: Final = (
    *("request", "restore", "denial", "repair", "unresolved"),
    *("policy_load", "erase", "subject", "review"),
)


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


def _mode(text: str) -> str:
    if text.lower() not in ("enforce", "observe"):
        raise typer.BadParameter("use enforce or observe")
    return text.lower()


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
    type_: TypeOption = None,
    mode: Annotated[
        str | None,
        typer.Option("--mode", parser=_mode, metavar="MODE", help="Only enforce, or only observe."),
    ] = None,
    end_user: Annotated[
        str | None, typer.Option(metavar="ID", help="Only requests made for this end user.")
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
            help="The newest N; 0 for all. Default: 100, or all with --json or --csv.",
        ),
    ] = None,
    config: ConfigOption = None,
    as_json: JsonOption = False,
    as_csv: Annotated[bool, typer.Option("--csv", help="Print CSV, for a spreadsheet.")] = False,
) -> None:
    """List records, oldest first. With --json, one object on each line.

    \b
    coatcheck audit list --team billing --since 24h --kind denial
    coatcheck audit list --value "4111 1111 1111 1111"
    """
    from proxy.audit.query import Filter, list_records

    if as_json and as_csv:
        raise typer.BadParameter("give only one of --json and --csv")
    wanted = Filter(team, since, until, kind, caller, tool, type_, request_id, read_value(value))
    wanted = replace(wanted, mode=mode, end_user=end_user)
    is_for_people = not (as_json or as_csv)
    if limit is None:
        limit = DEFAULT_LIMIT if is_for_people else 0
    limit = min(limit, sys.maxsize - 1)
    with open_stored(config) as state:
        records: Iterable[dict[str, Any]] = list_records(state.trail, wanted)
        if limit:
            newest = list(list_records(state.trail, wanted, limit + 1, newest_first=True))
            records = reversed(newest[:limit])
        if as_csv:
            write_csv(records, sys.stdout)
            return
        for line in map(json.dumps, records) if as_json else record_lines(records):
            typer.echo(line)
        if limit and len(newest) > limit and is_for_people:
            typer.echo(f"These are the newest {limit:,}. For all, add --limit 0.", err=True)
        for each in state.trail.turned_away.newest(wanted, 1) if request_id else ():
            cause = f"{each['status']} {each['code']}: {each['detail']}"
            typer.echo(f"It was turned away at {each['time'][:19]} UTC, with {cause}", err=True)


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
    parts = ("\n".join(map(printable, team_lines(*item))) for item in sums["teams"].items())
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


@app.command()
def compact(config: ConfigOption = None) -> None:
    """Rewrite the trail's tables, to give back the space of removed records.

    Requests wait meanwhile, and get a 503 after five seconds. Run it in a quiet moment.

    \b
    coatcheck audit compact --config config.yaml
    """
    from proxy.audit.tables import TABLES

    with open_stored(config) as state:
        database = state.trail.chain.database
        before = database.size(TABLES)
        database.rewrite(TABLES)
        after = database.size(TABLES)
    typer.echo(f"The trail took {before / 1e6:,.1f} MB, and now takes {after / 1e6:,.1f} MB.")
