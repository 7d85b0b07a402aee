"""`coatcheck erase`: remove entries from the vault for good."""

from typing import TYPE_CHECKING, Annotated

import typer

from proxy.cli.options import ConfigOption
from proxy.cli.printing import counted, printable
from proxy.cli.stored import check_team, confirm_erasure, open_stored, read_value

if TYPE_CHECKING:
    from proxy.vault.erasure import Extent


def erase(
    team: Annotated[str, typer.Option(metavar="NAME", help="The team whose entries to remove.")],
    value: Annotated[
        str | None,
        typer.Option(
            metavar="VALUE", help="This value, in every scope; - reads it from standard input."
        ),
    ] = None,
    session: Annotated[
        str | None, typer.Option(metavar="NAME", help="Every caller's session of this name.")
    ] = None,
    corpus: Annotated[str | None, typer.Option(metavar="NAME", help="This whole corpus.")] = None,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Do not ask first.")] = False,
    config: ConfigOption = None,
) -> None:
    """Remove a value, a session or a corpus from the vault for good.

    Its tokens then restore to nothing, on every worker. To erase a person in every spelling and
    team, use `coatcheck subject erase`.

    \b
    coatcheck erase --team billing --value maria@example.com
    """
    from proxy.audit.record import Record
    from proxy.config.loading import load_config
    from proxy.vault.erasure import Erasure, ScopeErasure, ValueErasure

    choices = {"value": read_value(value), "session": session, "corpus": corpus}
    given = [(by, target) for by, target in choices.items() if target is not None]
    if len(given) != 1:
        raise typer.BadParameter("give exactly one of --value, --session and --corpus")
    by, target = given[0]
    teams = load_config(config, resolve_secrets=False).teams
    with open_stored(config) as state:
        erasure: Erasure = (
            ValueErasure(state.vault, team, target)
            if by == "value"
            else ScopeErasure(state.vault, team, "session" if by == "session" else "corpus", target)
        )
        extent = erasure.extent()
        if not extent.entries and not (extent.samples and by == "value"):
            check_team(team, teams)
        if extent:
            typer.echo(f"This removes {_describe(extent)}.")
            confirm_erasure(yes)
        record = Record(
            "erase",
            team,
            caller="cli",
            types=tuple(sorted(extent.entries)),
            fingerprint=state.trail.fingerprint(team, target),
            detail=f"by {by}: {_describe(extent)}",
        )
        state.trail.append([record])
        removed = erasure.run()  # even for no entries, to finish a run that was interrupted
    typer.echo(f"Erased {counted(removed, 'entry', 'entries')}." if removed else "Nothing matches.")


def _describe(extent: "Extent") -> str:
    samples = f" and {counted(extent.samples, 'review sample')}" if extent.samples else ""
    if not extent.entries:
        return f"no entries{samples}"
    types = ", ".join(f"{name}={count}" for name, count in extent.entries.most_common())
    scopes = ", ".join(
        counted(count, kind, "corpora" if kind == "corpus" else "")
        for kind, count in sorted(extent.scopes.items())
    )
    entries = counted(extent.entries.total(), "entry", "entries")
    return f"{entries} ({printable(types)}) from {scopes}{samples}"
