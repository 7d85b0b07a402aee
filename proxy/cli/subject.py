"""`coatcheck subject`: find, export or erase all that is stored about one person."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Final

import typer

from proxy.cli.options import ConfigOption
from proxy.cli.printing import counted, in_columns, printable
from proxy.cli.stored import ask, check_team, confirm_erasure, open_stored, read_value

if TYPE_CHECKING:
    from proxy.subjects.in_trail import CarryingRequest
    from proxy.subjects.in_vault import Holding
    from proxy.subjects.inquiry import Inquiry

app = typer.Typer(help="Find, export or erase what is stored about a person.", no_args_is_help=True)

_MOST_REQUESTS: Final = 100  # that `find` lists
_LONGEST_SHOWN: Final = 70  # characters of a longer text
_PLACES: Final = {
    "session": ("session", "sessions"),
    "corpus": ("corpus", "corpora"),
    "chain": ("stored response or batch", "stored responses or batches"),
    "review": ("review sample", "review samples"),
}

Values = Annotated[
    list[str],
    typer.Option(
        "--value",
        metavar="VALUE",
        help="A name, email, phone or other value of theirs; repeat it for each."
        " - reads one from each line of standard input.",
    ),
]
Team = Annotated[str | None, typer.Option(metavar="NAME", help="Only this team. Default: all.")]


@app.command()
def find(values: Values, team: Team = None, config: ConfigOption = None) -> None:
    """List each spelling that the vault holds, and each request that carried one.

    \b
    coatcheck subject find --value "Maria Gonzalez" --value maria@example.com
    """
    with _inquire(values, team, config) as inquiry:
        inquiry.record("subject", "find", _outcome(inquiry))
        _print_holdings("In the vault", inquiry.holdings)
        _print_requests("Requests", inquiry.requests)
        if inquiry.doubtful_holdings or inquiry.doubtful_requests:
            typer.echo("\nDoubtful: these may be about someone else, and `export` leaves them out.")
            _print_holdings("In the vault", inquiry.doubtful_holdings)
            _print_requests("Requests", inquiry.doubtful_requests)
        for caveat in inquiry.caveats():
            typer.echo(f"\n{caveat}")


@app.command()
def export(values: Values, team: Team = None, config: ConfigOption = None) -> None:
    """Print the same as JSON, without the doubtful matches.

    \b
    coatcheck subject export --value "Maria Gonzalez" > maria.json
    """
    with _inquire(values, team, config) as inquiry:
        inquiry.record("subject", "export", _outcome(inquiry))
        typer.echo(json.dumps(inquiry.export(), indent=2))


@app.command()
def erase(
    values: Values,
    team: Team = None,
    yes: Annotated[
        bool, typer.Option("--yes", "-y", help="Do not ask, and leave the doubtful matches.")
    ] = False,
    config: ConfigOption = None,
) -> None:
    """Remove each spelling from the vault for good. It asks about each doubtful one.

    \b
    coatcheck subject erase --value "Maria Gonzalez" --value maria@example.com
    """
    with _inquire(values, team, config) as inquiry:
        _print_holdings("To erase", inquiry.holdings)
        picked = _pick_doubtful(inquiry.doubtful_holdings, yes)
        chosen = [*inquiry.holdings, *picked]
        if chosen:
            confirm_erasure(yes)
        inquiry.record("erase", "subject", f"by subject: {counted(len(chosen), 'spelling')}")
        removed = inquiry.erase(picked)  # even for none, to finish a run that was interrupted
    typer.echo(f"Erased {counted(removed, 'entry', 'entries')}.")
    left = len(inquiry.doubtful_holdings) - len(picked)
    if left:
        typer.echo(f"Left as doubtful: {left:,}. To erase one, give it as a --value.")


@contextmanager
def _inquire(typed: list[str], team: str | None, config: Path | None) -> Iterator["Inquiry"]:
    from proxy.config.loading import load_config
    from proxy.subjects.inquiry import Inquiry

    values: list[str] = []
    for each in typed:
        text = read_value(each) or ""
        values += filter(None, map(str.strip, text.splitlines() if each == "-" else [text]))
    teams = load_config(config, resolve_secrets=False).teams
    with open_stored(config) as state:
        inquiry = Inquiry(state, values, teams, team)
        if inquiry.is_empty:
            check_team(team, teams)
        yield inquiry


def _outcome(inquiry: "Inquiry") -> str:
    holdings, requests = len(inquiry.holdings), len(inquiry.requests)
    return f"{counted(holdings, 'spelling')}, {counted(requests, 'request')}"


def _pick_doubtful(holdings: list["Holding"], yes: bool) -> list["Holding"]:
    if holdings:
        _print_holdings("Doubtful, since they may be about someone else", holdings)
    return [] if yes else [each for each in holdings if ask(f"Erase {_shown(each)} too?")]


def _print_holdings(heading: str, holdings: list["Holding"]) -> None:
    typer.echo(f"{heading}: {counted(len(holdings), 'spelling')}")
    rows = [(_shown(each), ", ".join(sorted(each.types)), _places(each)) for each in holdings]
    for line in in_columns(rows):
        typer.echo(f"  {line}")


def _shown(holding: "Holding") -> str:
    if not holding.is_longer_text:
        return f'"{printable(holding.value)}"'
    text = holding.value.partition("\0")[0]  # a batch's map adds other spellings after it
    return f'inside "{printable(text[:_LONGEST_SHOWN])}{"…" * (len(text) > _LONGEST_SHOWN)}"'


def _places(holding: "Holding") -> str:
    places = sorted(holding.places.items())
    return ", ".join(f"{team}: {counted(len(ids), *_PLACES[kind])}" for (team, kind), ids in places)


def _print_requests(heading: str, requests: list["CarryingRequest"]) -> None:
    newest = f", of which the newest {_MOST_REQUESTS}" if len(requests) > _MOST_REQUESTS else ""
    typer.echo(f"{heading}: {len(requests):,}{newest}")
    for line in in_columns(map(_request_cells, requests[-_MOST_REQUESTS:])):
        typer.echo(f"  {line}")


def _request_cells(request: "CarryingRequest") -> tuple[str, ...]:
    record = request.record
    how = "sent masked" if request.was_masked else "SENT UNMASKED"
    return (
        record["time"][:19].replace("T", " "),
        *(record.get(name, "-") for name in ("request_id", "team", "upstream", "model")),
        how if request.was_sent else "not sent",
        f"tools: {', '.join(sorted(request.tools))}" if request.tools else "",
    )
